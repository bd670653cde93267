//! All that decides where a unit's movement takes it, beside its own [`Body`].

use waystone_kernel::tagged;

use crate::content::{Content, MonsterKind, Pace};
use crate::{Body, Gait, Island, Length, Tick, Ticks};

tagged! {
    /// How a unit can move just now. The server, prediction and extrapolation all move a body
    /// through this, and it is replicated, so whatever is added here reaches all three alike.
    #[derive(Copy)]
    pub struct Mobility {
        /// Its speeds. A unit with none is rooted.
        1 => pub pace: Pace,
    }
}

impl Mobility {
    /// Moving freely at these speeds.
    pub fn at(pace: Pace) -> Self {
        Self { pace }
    }

    /// How far it goes in a second at `gait`.
    #[inline]
    pub fn speed(&self, gait: Gait) -> Length {
        match gait {
            Gait::Still => Length::ZERO,
            Gait::Walk => self.pace.walk,
            Gait::Run => self.pace.run,
        }
    }

    /// Moves `body` on by so many ticks, the last of which is `now`.
    #[inline]
    pub fn advance(&self, body: &mut Body, ticks: Ticks, now: Tick, island: &Island) {
        body.advance_by(ticks, now, self.pace, island.terrain());
    }

    /// What was `set` for a unit, or else what content says of a monster of this kind, or of a
    /// player. Nothing else looks a speed up.
    #[inline]
    pub(crate) fn of(set: Option<&Self>, kind: Option<&MonsterKind>, content: &Content) -> Self {
        set.copied().unwrap_or_else(|| Self::at(kind.map_or(content.player.pace, |kind| kind.pace)))
    }

    pub(crate) fn is_possible(&self) -> bool {
        let speeds = Length::ZERO..=Pace::MOST;
        speeds.contains(&self.pace.walk) && speeds.contains(&self.pace.run)
    }
}
