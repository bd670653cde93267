//! How a bot of [`Profile::Extra`] keeps out of the way of human players.

use super::{Context, Profile};
use crate::{Length, Name, Point, Tick};

/// The monsters this near where new characters begin are theirs.
const OPENING: Length = Length::metres(30);
/// An extra keeps away from NPCs until this much of its own time has passed, and a little more for
/// each after the first, so that they never come all at once.
const FIRST_VISIT: u64 = 2_400;
const STAGGER: u64 = 300;

impl Context<'_> {
    fn is_extra(&self) -> bool {
        self.bot.profile == Profile::Extra
    }

    /// Whether it is to leave alone a monster at `place`.
    pub(super) fn is_reserved(&self, place: Point) -> bool {
        let island = &self.view.island;
        self.is_extra()
            && island.id() == self.content.world.start
            && place.within(OPENING, island.land().start)
    }

    /// Whether it is an extra that has only just joined, and so hunts and visits no NPC.
    pub(super) fn is_making_way(&self) -> bool {
        let wait = FIRST_VISIT + u64::from(self.bot.number % 16) * STAGGER;
        self.is_extra() && self.bot.now < Tick(wait)
    }

    /// Whether it may invite this player, or ask them to trade. An extra asks only other bots.
    pub(super) fn may_prompt(&self, name: Name) -> bool {
        let number = name.0.as_str().strip_prefix(&self.bot.prefix);
        !self.is_extra() || number.is_some_and(|number| number.parse::<u32>().is_ok())
    }
}
