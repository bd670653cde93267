//! Phase: what the realm sends in.

use serde::{Deserialize, Serialize};

use super::Step;
use super::state::Seat;
use crate::inventory::{Goods, Stack};
use crate::{
    Cause, Character, Command, CommandKind, Event, Intent, NpcId, PartyId, PlayerId, Point,
    QuestId, Refusal, Request,
};

/// Something that happens to one zone. The realm makes these from its own inputs and from what
/// zones asked of it the tick before. They are all that is needed to step the zone alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ZoneInput {
    /// As [`Input::Intent`](crate::Input::Intent).
    Intent(PlayerId, Intent),
    /// As [`Input::Command`](crate::Input::Command), for the commands that stay within a zone.
    Command(PlayerId, Command),
    /// A player appears, with what they were holding down, and their party.
    Arrive(PlayerId, Box<Character>, Intent, Option<PartyId>),
    /// A player goes offline.
    Leave(PlayerId),
    /// A player's party has changed.
    Party(PlayerId, Option<PartyId>),
    /// A player wants to buy this, which the realm has numbered and rolled in case they can.
    Purchase(PlayerId, NpcId, Stack),
    /// Goods for a player. What does not fit lies at the place, or else at their feet.
    Grant(PlayerId, Vec<Goods>, Option<Point>, Cause),
    /// A player wants to turn in a quest, whose items the realm has numbered and rolled in case
    /// they can.
    TurnIn(PlayerId, NpcId, QuestId, Vec<Stack>),
}

impl Step<'_> {
    pub(super) fn apply_inputs(&mut self, inputs: &[ZoneInput]) {
        for input in inputs {
            if let Err((player, request, reason)) = self.apply(input) {
                self.emit(Event::Refused { player: Some(player), request, reason });
            }
        }
    }

    fn apply(&mut self, input: &ZoneInput) -> Result<(), (PlayerId, Request, Refusal)> {
        let (player, request, result) = match *input {
            ZoneInput::Intent(id, intent) => (id, Request::Intent, self.hold(id, intent)),
            ZoneInput::Command(id, ref command) => {
                (id, Request::Command(command.kind()), self.command(id, command))
            }
            ZoneInput::Arrive(id, ref character, intent, party) => {
                (id, Request::Join, self.arrive(id, character, intent, party))
            }
            ZoneInput::Leave(id) => (id, Request::Leave, self.leave(id)),
            ZoneInput::Purchase(id, npc, ref stack) => (
                id,
                Request::Command(CommandKind::Buy),
                self.living(id).and_then(|seat| self.buy(seat, npc, stack)),
            ),
            ZoneInput::TurnIn(id, npc, quest, ref items) => (
                id,
                Request::Command(CommandKind::QuestTurnIn),
                self.living(id).and_then(|seat| self.turn_in(seat, npc, quest, items)),
            ),
            ZoneInput::Party(id, party) => {
                self.state.players.get_mut(id).into_iter().for_each(|player| player.party = party);
                return Ok(());
            }
            ZoneInput::Grant(id, ref goods, at, cause) => {
                (id, Request::Give, self.grant(id, goods, at, cause))
            }
        };
        result.map_err(|reason| (player, request, reason))
    }

    fn command(&mut self, id: PlayerId, command: &Command) -> Result<(), Refusal> {
        let seat = if *command == Command::Respawn { self.present(id)? } else { self.living(id)? };
        match *command {
            Command::Target(monster) => self.pick(seat, monster),
            Command::Cast(skill) => self.cast(seat, skill),
            Command::Respawn => self.respawn(seat),
            Command::Move { from, to, count } => self.shift(seat, from, to, count),
            Command::Use(place) => self.use_item(seat, place),
            Command::Drop { place, count } => self.drop_item(seat, place, count),
            Command::Destroy { place, count } => self.discard(seat, place, count),
            Command::PickUp(pile) => self.pick_up(seat, pile),
            Command::Talk(npc) => self.talk(seat, npc),
            Command::Sell { npc, place, count } => self.sell(seat, npc, place, count),
            Command::Heal(npc) => self.visit_healer(seat, npc),
            Command::Bind(npc) => self.bind(seat, npc),
            Command::Learn { npc, skill } => self.learn(seat, npc, skill),
            Command::TradeAsk(with) => self.ask_trade(seat, with),
            Command::TradeOffer { ref items, gold } => self.offer(seat, items, gold),
            Command::TradeAccept(version) => self.accept_trade(seat, version),
            Command::TradeCancel => self.cancel_trade(seat),
            Command::QuestTake { npc, quest } => self.take_quest(seat, npc, quest),
            Command::QuestAbandon(quest) => self.abandon_quest(seat, quest),
            Command::QuestCollect(quest) => self.collect_reward(seat, quest),
            // The realm keeps these to itself.
            Command::Buy { .. }
            | Command::QuestTurnIn { .. }
            | Command::PartyInvite(_)
            | Command::PartyAccept
            | Command::PartyDecline
            | Command::PartyLeave
            | Command::Say(..) => Err(Refusal::NotOffered),
        }
    }

    fn present(&self, id: PlayerId) -> Result<Seat, Refusal> {
        self.state.seat(id).ok_or(Refusal::NotOnline)
    }

    fn living(&self, id: PlayerId) -> Result<Seat, Refusal> {
        let seat = self.present(id)?;
        if self.state.player(seat).is_alive() { Ok(seat) } else { Err(Refusal::Dead) }
    }
}
