//! Phase: what the realm sends in.

use serde::{Deserialize, Serialize};

use super::Step;
use super::units::PlayerRef;
use crate::content::Barrier;
use crate::inventory::{Goods, Stack};
use crate::permission::{Asker, Surroundings, may_command, require};
use crate::{
    Adjustment, Cause, Character, Command, CommandKind, Edit, Event, Intent, Job, Length,
    MonsterId, NpcId, PartyId, Pile, PileId, PlayerClassId, PlayerId, Point, Prop, PropState,
    QuestId, RecipeId, Rect, Refusal, Request, Structure, StructureId, Terrain, Ticks, Unit,
    UnitDetails, UnitId,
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
    /// As [`Input::LogOut`](crate::Input::LogOut).
    LogOut(PlayerId),
    /// A player has no right to this dungeon copy any more, and is put outside.
    Expel(PlayerId),
    /// These monsters have paid a player who has just arrived, and cannot again for so long.
    LockOut(PlayerId, Vec<(MonsterId, Ticks)>),
    /// As [`Input::Edit`](crate::Input::Edit).
    Edit(Box<Edit>),
    /// An operator changes a player's sheet. The realm knows its input by the number.
    Adjust(PlayerId, Box<Adjustment>, u32),
    /// A player wants this class, whose kit the realm has numbered and rolled in case they can.
    /// Each stack says whether it is to be worn.
    TakeClass(PlayerId, PlayerClassId, Vec<(Stack, bool)>),
    /// The product of a recipe that a player is finishing, which the realm has numbered and rolled.
    Product(PlayerId, RecipeId, Stack),
}

impl<'a> Step<'a> {
    pub(super) fn apply_inputs(&mut self, inputs: &[ZoneInput]) {
        for input in inputs {
            if let Err((player, request, reason)) = self.apply_input(input) {
                self.emit(Event::Refused { player, request, reason });
            }
        }
    }

    fn apply_input(
        &mut self,
        input: &ZoneInput,
    ) -> Result<(), (Option<PlayerId>, Request, Refusal)> {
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
                self.living(id).and_then(|who| self.buy(who, npc, stack)),
            ),
            ZoneInput::TurnIn(id, npc, quest, ref items) => (
                id,
                Request::Command(CommandKind::QuestTurnIn),
                self.living(id).and_then(|who| self.turn_in(who, npc, quest, items)),
            ),
            ZoneInput::TakeClass(id, class, ref kit) => (
                id,
                Request::Command(CommandKind::ChooseClass),
                self.living(id).and_then(|who| self.take_class(who, class, kit)),
            ),
            ZoneInput::Party(id, party) => {
                self.state.players.get_mut(id).into_iter().for_each(|player| player.party = party);
                return Ok(());
            }
            ZoneInput::Grant(id, ref goods, at, cause) => {
                (id, Request::Give, self.grant(id, goods, at, cause))
            }
            ZoneInput::LogOut(id) => (id, Request::Leave, self.log_out(id)),
            ZoneInput::Product(id, recipe, ref product) => {
                self.take_product(id, recipe, product);
                return Ok(());
            }
            ZoneInput::Expel(id) => {
                self.expel(id);
                return Ok(());
            }
            ZoneInput::LockOut(id, ref waits) => {
                self.lock_out(id, waits);
                return Ok(());
            }
            ZoneInput::Adjust(id, ref adjustment, number) => (
                id,
                Request::Intervene,
                self.present(id).and_then(|who| self.adjust(who, adjustment, number)),
            ),
            ZoneInput::Edit(ref edit) => {
                return self.edit(edit).map_err(|reason| (None, Request::Edit, reason));
            }
        };
        result.map_err(|reason| (Some(player), request, reason))
    }

    fn command(&mut self, id: PlayerId, command: &Command) -> Result<(), Refusal> {
        let who = self.present(id)?;
        may_command(command, self.is_alive(who), self.rules)?;
        match *command {
            Command::Target(monster) => self.target(who, monster),
            Command::Cast(skill) => self.cast_skill(who, skill, None),
            Command::CastAt(skill, aim) => self.cast_skill(who, skill, Some(aim)),
            Command::TargetPlayer(player) => self.target_player(who, player),
            Command::DuelAsk(with) => self.ask_duel(who, with),
            Command::DuelCancel => self.cancel_duel(id),
            Command::Respawn => self.respawn(who),
            Command::Move { from, to, count } => self.shift(who, from, to, count),
            Command::Use(place) => self.use_item(who, place, None),
            Command::UseAt(place, aim) => self.use_item(who, place, Some(aim)),
            Command::Drop { place, count } => self.drop_item(who, place, count),
            Command::Destroy { place, count } => self.discard(who, place, count),
            Command::PickUp(pile) => self.pick_up(who, pile),
            Command::Talk(npc) => self.talk(who, npc),
            Command::Sell { npc, place, count } => self.sell(who, npc, place, count),
            Command::Heal(npc) => self.visit_healer(who, npc),
            Command::Bind(npc) => self.bind(who, npc),
            Command::Learn { npc, skill } => self.learn(who, npc, skill),
            Command::TradeAsk(with) => self.ask_trade(who, with),
            Command::TradeOffer { ref items, gold } => self.offer(who, items, gold),
            Command::TradeAccept(version) => self.accept_trade(who, version),
            Command::TradeCancel => self.cancel_trade(who),
            Command::QuestTake { npc, quest } => self.take_quest(who, npc, quest),
            Command::QuestAbandon(quest) => self.abandon_quest(who, quest),
            Command::QuestCollect(quest) => self.collect_reward(who, quest),
            Command::UseProp(prop) => self.begin_job(who, Job::Use(prop)),
            Command::Craft(recipe) => self.begin_job(who, Job::Craft(recipe)),
            Command::Build { kind, at, facing } => {
                self.begin_job(who, Job::Build(kind, at, facing))
            }
            Command::Dismantle(structure) => self.dismantle(who, structure),
            Command::SetAppearance(appearance) => {
                self.state.sheet_mut(who).appearance = Some(appearance);
                Ok(())
            }
            // The realm keeps these to itself.
            Command::Buy { .. }
            | Command::QuestTurnIn { .. }
            | Command::ChooseClass(_)
            | Command::PartyInvite(_)
            | Command::PartyAccept
            | Command::PartyDecline
            | Command::PartyLeave
            | Command::Say(..)
            | Command::Whisper(..) => Err(Refusal::NotOffered),
        }
    }

    fn present(&self, id: PlayerId) -> Result<PlayerRef, Refusal> {
        self.state.find_player(id).ok_or(Refusal::NotOnline)
    }

    fn living(&self, id: PlayerId) -> Result<PlayerRef, Refusal> {
        let who = self.present(id)?;
        require(self.is_alive(who), Refusal::Dead).map(|()| who)
    }

    /// A player, for asking what they may do.
    pub(super) fn asker(&self, who: PlayerRef) -> Asker<'a, '_, Self> {
        let (unit, sheet) =
            (self.state.player_unit(self.island, self.derived, who), self.state.sheet(who));
        Asker { island: self.island, now: self.now, id: who.id, unit, sheet, around: self }
    }
}

impl Surroundings for Step<'_> {
    fn unit(&self, id: UnitId) -> Option<Unit> {
        Some(self.state.unit(self.island, self.derived, self.state.find(id)?))
    }

    fn details(&self, id: UnitId) -> UnitDetails {
        self.state.find(id).map(|unit| self.reading().details(unit)).unwrap_or_default()
    }

    fn pile(&self, id: PileId) -> Option<&Pile> {
        self.state.piles.get(id)
    }

    fn piles_of(&self, owner: PlayerId) -> usize {
        self.state.piles.rows().iter().filter(|pile| pile.owner == owner).count()
    }

    fn target_within(&self, player: PlayerId, reach: Length, barrier: Barrier) -> Option<UnitId> {
        self.aim(self.state.find_player(player)?, reach, barrier)
    }

    fn terrain(&self) -> &Terrain {
        self.terrain()
    }

    fn prop_state(&self, prop: &Prop) -> PropState {
        self.state.prop_state(prop)
    }

    fn is_working(&self, player: PlayerId) -> bool {
        self.state.work.get(player).is_some()
    }

    fn is_occupied(&self, rect: Rect) -> bool {
        self.state.is_occupied(rect)
    }

    fn structure(&self, id: StructureId) -> Option<Structure> {
        self.state.structures.get(id).map(|built| built.seen)
    }

    fn structures_near(&self, rect: Rect) -> Vec<Structure> {
        self.structures_in(rect).into_iter().map(|(_, it)| it).collect()
    }

    fn count_structures(&self, counts: &dyn Fn(&Structure) -> bool) -> usize {
        self.state.structures.rows().iter().filter(|built| counts(&built.seen)).count()
    }
}
