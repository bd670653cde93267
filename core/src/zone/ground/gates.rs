//! Phase: players in a gate leave for its twin. Also how they are put out of a dungeon.

use crate::content::Barrier;
use crate::zone::units::PlayerRef;
use crate::zone::{Outgoing, Step};
use crate::{Character, Cooldown, Event, Gateway, Intent, LandId, PlayerId, Point, Ticks};

const BARRED_WAIT: Ticks = Ticks::from_millis(3_000);

impl<'a> Step<'a> {
    pub(crate) fn pass_gates(&mut self) {
        let mut index = 0;
        while index < self.state.players.len() {
            let who = self.state.player_at(index);
            match self.gate_taken_by(who) {
                Some(gate) if self.admits_through(who, gate) => self.pass_gate(who, gate),
                _ => index += 1,
            }
        }
    }

    /// Puts a player outside this dungeon, if they are still in it.
    pub(crate) fn expel(&mut self, player: PlayerId) {
        let outside = self.content.outside(self.island.id());
        if let Some((who, (land, position))) = self.state.find_player(player).zip(outside) {
            self.emit(Event::Expelled { player });
            self.travel(who, land, position, Intent::default());
        }
    }

    #[inline]
    fn gate_taken_by(&self, who: PlayerRef) -> Option<&'a Gateway> {
        let (at, reach) = (self.state.player(who).body.position, self.content.world.gate_reach);
        let gate = self.island.gates().iter().find(|gate| gate.at.within(reach, at))?;
        let is_ready = self.state.sheet(who).wait(Cooldown::Gate, self.now) == Ticks(0);
        let is_staying = self.state.logouts.get(who.id).is_none();
        let is_open = !self.terrain().solids.parts(at, gate.at, Barrier::FEET);
        (is_ready && is_staying && is_open && self.is_alive(who)).then_some(gate)
    }

    /// If not, it says why, and does not ask again for a while.
    fn admits_through(&mut self, who: PlayerRef, gate: &Gateway) -> bool {
        let Err(reason) = self.asker(who).meets(&gate.needs) else { return true };
        self.state.sheet_mut(who).cooldowns.insert(Cooldown::Gate, self.now + BARRED_WAIT);
        self.emit(Event::Barred { player: who.id, to: gate.leads_to, reason });
        false
    }

    fn pass_gate(&mut self, who: PlayerRef, gate: &Gateway) {
        let (player, world) = (*self.state.player(who), &self.content.world);
        if self.rules.gates_do_not_bounce() {
            self.state
                .sheet_mut(who)
                .cooldowns
                .insert(Cooldown::Gate, self.now + world.gate_wait());
        }
        let exit = gate.twin_at + gate.twin_facing.unwrap_or(player.body.yaw).step(world.gate_exit);
        self.travel(who, gate.leads_to, exit, player.intent);
    }

    fn travel(&mut self, who: PlayerRef, land: LandId, position: Point, intent: Intent) {
        let character = Character { land, position, ..self.depart(who) };
        self.emit(Event::Travelled { player: who.id, from: self.island.id(), to: land });
        self.out.outbox.push(Outgoing::Travel(who.id, Box::new(character), intent));
    }
}
