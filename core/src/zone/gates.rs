//! Phase: players in a gate leave for its twin.

use super::{Outgoing, Step};
use crate::{Character, Event};

impl Step<'_> {
    pub(super) fn pass_gates(&mut self) {
        let world = &self.content.world;
        let mut index = 0;
        while let Some(player) = self.state.players.rows().get(index) {
            let mut gates = self.island.gates().iter();
            let gate = gates.find(|gate| gate.at.within(world.gate_reach, player.body.position));
            let Some(gate) = gate.filter(|_| player.is_alive()) else {
                index += 1;
                continue;
            };
            let (seat, intent) = (self.state.seat_at(index), player.intent);
            let position = gate.twin_at + player.body.yaw.step(world.gate_exit);
            let character = Character { land: gate.leads_to, position, ..self.depart(seat) };
            self.emit(Event::Travelled {
                player: seat.id,
                from: self.island.id(),
                to: gate.leads_to,
            });
            self.out.outbox.push(Outgoing::Travel(seat.id, Box::new(character), intent));
        }
    }
}
