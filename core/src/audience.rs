//! Who is told of each event.

use crate::{Cause, Channel, Event, Holder, PlayerId, UnitId};

/// Which players should be told of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audience {
    /// None.
    Nobody,
    /// One.
    Player(PlayerId),
    /// Two.
    Pair(PlayerId, PlayerId),
    /// A player, and whoever is in their party.
    PartyOf(PlayerId),
    /// Those who can see a unit.
    Near(UnitId),
    /// All.
    Everyone,
}

impl Event {
    /// Who should be told. What a [`View`](crate::View) already shows is told to nobody.
    pub fn audience(&self) -> Audience {
        use Holder::Player as Held;
        match *self {
            Self::Hit { target: unit, .. } | Self::Died { unit, .. } => Audience::Near(unit),
            Self::Healed { player, .. } | Self::Levelled { player, .. } => {
                Audience::Near(UnitId::Player(player))
            }
            Self::Immune { unit, .. }
            | Self::Interrupted { unit, .. }
            | Self::HealedBy { unit, .. }
            | Self::PropSaid { to: unit, .. }
            | Self::StructureHit { instigator: unit, .. } => Audience::Near(unit),
            Self::Evading { monster, .. } | Self::MonsterSaid { monster, .. } => {
                Audience::Near(UnitId::Monster(monster))
            }
            Self::Made { cause: Cause::Login, .. }
            | Self::Destroyed { cause: Cause::Logout, .. } => Audience::Nobody,
            // The first release's clients cannot read these causes, and their sheets show the change.
            Self::Made { cause, .. } | Self::Destroyed { cause, .. }
                if matches!(cause, Cause::Confiscated | Cause::Restored | Cause::Erased) =>
            {
                Audience::Nobody
            }
            Self::Passed { from: Held(player), to: Held(with), .. }
            | Self::TradeAsked { player, with }
            | Self::TradeOpened { player, with }
            | Self::Traded { player, with }
            | Self::TradeEnded { player, with }
            | Self::DuelAsked { player, with }
            | Self::DuelAgreed { player, with, .. }
            | Self::DuelEnded { player, with, .. }
            | Self::Whispered { player, to: with, .. }
            | Self::PartyInvited { player, by: with } => Audience::Pair(player, with),
            Self::Made { holder: Held(player), .. }
            | Self::Destroyed { holder: Held(player), .. }
            | Self::Passed { from: Held(player), .. }
            | Self::Passed { to: Held(player), .. }
            | Self::Missed { unit: UnitId::Player(player) }
            | Self::Refused { player: Some(player), .. }
            | Self::Gained { player, .. }
            | Self::Respawned { player, .. }
            | Self::Talked { player, .. }
            | Self::Bound { player, .. }
            | Self::Learned { player, .. }
            | Self::QuestTaken { player, .. }
            | Self::QuestAdvanced { player, .. }
            | Self::QuestFinished { player, .. }
            | Self::QuestAbandoned { player, .. }
            | Self::RewardHeld { player, .. }
            | Self::RewardCollected { player, .. }
            | Self::LogoutDelayed { player, .. }
            | Self::LockedOut { player, .. }
            | Self::Expelled { player }
            | Self::ClassChosen { player, .. }
            | Self::WorkStopped { player, .. }
            | Self::PropUsed { player, .. }
            | Self::Barred { player, .. }
            | Self::QuestProgressed { player, .. }
            | Self::Crafted { player, .. }
            | Self::Built { player, .. }
            | Self::PartyJoined { player, .. }
            | Self::PartyLeft { player, .. } => Audience::Player(player),
            Self::Said { player, channel: Channel::Party, .. } => Audience::PartyOf(player),
            Self::Said { .. }
            | Self::Announced { .. }
            | Self::MonsterAnnounced { .. }
            | Self::PropAnnounced { .. } => Audience::Everyone,
            // No wildcard, so that a new event does not compile until it has an audience.
            Self::Refused { .. }
            | Self::Joined { .. }
            | Self::Left { .. }
            | Self::Arrived { .. }
            | Self::Travelled { .. }
            | Self::CopyMade { .. }
            | Self::CopyDropped { .. }
            | Self::Engaged { .. }
            | Self::GaveUp { .. }
            | Self::CameHome { .. }
            | Self::Revived { .. }
            | Self::Swung { .. }
            | Self::Missed { .. }
            | Self::KnockedBack { .. }
            | Self::Shielded { .. }
            | Self::Made { .. }
            | Self::Destroyed { .. }
            | Self::Passed { .. }
            | Self::Equipped { .. }
            | Self::Reloaded
            | Self::Spawned { .. }
            | Self::Intervened { .. }
            | Self::StatusApplied { .. }
            | Self::StatusEnded { .. }
            | Self::Shoved { .. }
            | Self::Thrown { .. }
            | Self::Dashed { .. }
            | Self::Launched { .. }
            | Self::AreaMade { .. }
            | Self::Threatened { .. }
            | Self::PhaseBegan { .. }
            | Self::Fled { .. }
            | Self::CalledForHelp { .. }
            | Self::Signalled { .. }
            | Self::Capped { .. }
            | Self::WorkBegan { .. }
            | Self::PropSwitched { .. }
            | Self::PropReset { .. }
            | Self::PropSignalled { .. }
            | Self::Entered { .. }
            | Self::Exited { .. }
            | Self::Nudged { .. }
            | Self::StructureRemoved { .. }
            | Self::StructureStowed { .. }
            | Self::Despawned { .. } => Audience::Nobody,
        }
    }

    /// Of an event for those [near](Audience::Near), whether it goes ahead of the numbers of a fight
    /// when there is not room for all.
    #[doc(hidden)]
    pub fn is_urgent(&self) -> bool {
        matches!(self, Self::MonsterSaid { .. } | Self::PropSaid { .. })
    }

    /// Of an event for those [near](Audience::Near), the players who did it or to whom it was done.
    /// They must be told, even if others miss it.
    #[doc(hidden)]
    pub fn participants(&self) -> [Option<PlayerId>; 2] {
        let Audience::Near(subject) = self.audience() else { return [None; 2] };
        let actor = self.roles().actor.filter(|&actor| actor != subject);
        [Some(subject), actor].map(|unit| unit?.player())
    }
}
