//! Who did what an event tells of, and to whom.

use crate::UnitId::{Monster, Player};
use crate::{Event, Holder, UnitId};

/// The units that an [`Event`] is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Roles {
    /// Who did it, or its only subject.
    pub actor: Option<UnitId>,
    /// To whom, or with whom.
    pub target: Option<UnitId>,
}

impl Roles {
    /// Those that there are, the actor first.
    pub fn units(self) -> impl Iterator<Item = UnitId> {
        self.actor.into_iter().chain(self.target)
    }
}

impl Event {
    /// The units that it is about. Monsters' ids are those of its zone.
    pub fn roles(&self) -> Roles {
        let by = |actor| Roles { actor: Some(actor), target: None };
        let between = |actor, target| Roles { actor: Some(actor), target: Some(target) };
        let holding =
            |holder| if let Holder::Player(id) = holder { Some(Player(id)) } else { None };
        match *self {
            Self::Hit { instigator: actor, target, .. }
            | Self::Died { killer: actor, unit: target }
            | Self::StatusApplied { source: actor, unit: target, .. }
            | Self::HealedBy { healer: actor, unit: target, .. }
            | Self::Immune { source: actor, unit: target, .. }
            | Self::Interrupted { source: actor, unit: target, .. }
            | Self::Shoved { source: actor, unit: target, .. }
            | Self::Thrown { source: actor, unit: target } => between(actor, target),
            Self::Engaged { monster, player } => between(Monster(monster), Player(player)),
            Self::Threatened { player, monster, .. } | Self::LockedOut { player, monster, .. } => {
                between(Player(player), Monster(monster))
            }
            Self::TradeAsked { player, with }
            | Self::TradeOpened { player, with }
            | Self::Traded { player, with }
            | Self::TradeEnded { player, with }
            | Self::DuelAsked { player, with }
            | Self::DuelAgreed { player, with, .. }
            | Self::Whispered { player, to: with, .. }
            | Self::PartyInvited { by: player, player: with } => {
                between(Player(player), Player(with))
            }
            Self::DuelEnded { player, with, winner } if winner == Some(with) => {
                between(Player(with), Player(player))
            }
            Self::DuelEnded { player, with, .. } => between(Player(player), Player(with)),
            Self::Passed { from, to, .. } => Roles { actor: holding(from), target: holding(to) },
            Self::Made { holder, .. } | Self::Destroyed { holder, .. } => {
                Roles { actor: holding(holder), target: None }
            }
            Self::Refused { player, .. } => Roles { actor: player.map(Player), target: None },
            Self::Intervened { player, .. } => Roles { actor: None, target: Some(Player(player)) },
            Self::PropSaid { to, .. } => Roles { actor: None, target: Some(to) },
            Self::Swung { unit, .. }
            | Self::Missed { unit }
            | Self::Shielded { unit, .. }
            | Self::StatusEnded { unit, .. }
            | Self::Dashed { unit }
            | Self::Launched { unit, .. }
            | Self::AreaMade { source: unit, .. }
            | Self::Nudged { unit, .. }
            | Self::StructureHit { instigator: unit, .. } => by(unit),
            Self::GaveUp { monster }
            | Self::CameHome { monster }
            | Self::Revived { monster }
            | Self::KnockedBack { monster, .. }
            | Self::Evading { monster, .. }
            | Self::Spawned { monster, .. }
            | Self::Despawned { monster, .. }
            | Self::MonsterSaid { monster, .. }
            | Self::MonsterAnnounced { monster, .. }
            | Self::PhaseBegan { monster, .. }
            | Self::Fled { monster }
            | Self::CalledForHelp { monster }
            | Self::Signalled { monster, .. } => by(Monster(monster)),
            Self::Joined { player, .. }
            | Self::Left { player, .. }
            | Self::Arrived { player, .. }
            | Self::Travelled { player, .. }
            | Self::Healed { player, .. }
            | Self::Gained { player, .. }
            | Self::Levelled { player, .. }
            | Self::Respawned { player, .. }
            | Self::Equipped { player, .. }
            | Self::Talked { player, .. }
            | Self::Bound { player, .. }
            | Self::Learned { player, .. }
            | Self::PartyJoined { player, .. }
            | Self::PartyLeft { player, .. }
            | Self::Said { player, .. }
            | Self::QuestTaken { player, .. }
            | Self::QuestAdvanced { player, .. }
            | Self::QuestProgressed { player, .. }
            | Self::QuestFinished { player, .. }
            | Self::QuestAbandoned { player, .. }
            | Self::RewardHeld { player, .. }
            | Self::RewardCollected { player, .. }
            | Self::LogoutDelayed { player, .. }
            | Self::Expelled { player }
            | Self::ClassChosen { player, .. }
            | Self::WorkBegan { player, .. }
            | Self::WorkStopped { player, .. }
            | Self::PropUsed { player, .. }
            | Self::Entered { player, .. }
            | Self::Exited { player, .. }
            | Self::Barred { player, .. }
            | Self::Crafted { player, .. }
            | Self::Built { player, .. } => by(Player(player)),
            Self::CopyMade { .. }
            | Self::CopyDropped { .. }
            | Self::Announced { .. }
            | Self::Reloaded
            | Self::Capped { .. }
            | Self::PropSwitched { .. }
            | Self::PropReset { .. }
            | Self::PropAnnounced { .. }
            | Self::PropSignalled { .. }
            | Self::StructureRemoved { .. }
            | Self::StructureStowed { .. } => Roles::default(),
        }
    }
}
