//! The ground that a unit has covered since its body was last sent.
//!
//! A client moves a body over the ground as it knows it, and starts again from that body whenever
//! it learns more. Three rules make that exact, however late it hears of a door or a structure:
//!
//! - When the ground changes under a trail, the body is sent afresh. So the newest body is always
//!   true of the newest ground.
//! - When a door or a structure makes a difference to a step, the body is sent afresh soon after. So
//!   it does not depend on ground that is far behind it, or that the client has yet to be sent.
//! - A turn starts from where the client thinks the unit is, and would make an error last. So a
//!   body goes in its place in both cases, and while the client may hold ground that is out of date.

use waystone_core::{Length, Point, Rect};

use super::fixtures::Fixtures;

/// Nothing further from a unit than this can affect its next step.
const REACH: Length = Length::metres(2);

#[derive(Clone, Copy, Debug)]
pub(super) struct Trail {
    /// Round its places since its last record.
    leg: Rect,
    /// The same since the record before, if the last was a turn.
    whole: Rect,
    /// Whether a client that lacks some door or structure may have this leg wrong.
    pub(super) is_diverted: bool,
}

impl Trail {
    /// A unit that is diverted is sent afresh within this long.
    pub(super) const DIVERTED_TICKS: u64 = 10;

    pub(super) fn at(place: Point) -> Self {
        Self { leg: place.into(), whole: place.into(), is_diverted: false }
    }

    /// Begins a new leg.
    pub(super) fn restart(&mut self, place: Point, is_turn: bool) {
        let whole = if is_turn { self.leg } else { place.into() };
        *self = Self { whole: spanning(whole, place), ..Self::at(place) };
    }

    /// Takes in this tick's place, and says whether the ground has just changed under the trail.
    #[inline]
    pub(super) fn extend(&mut self, place: Point, fixtures: &Fixtures) -> bool {
        (self.leg, self.whole) = (spanning(self.leg, place), spanning(self.whole, place));
        self.is_diverted |= fixtures.unsent.touches(self.leg.grown(REACH));
        fixtures.reshaped.touches(self.whole.grown(REACH))
    }
}

#[inline]
fn spanning(Rect { min, max }: Rect, place: Point) -> Rect {
    Rect {
        min: Point { x: min.x.min(place.x), z: min.z.min(place.z) },
        max: Point { x: max.x.max(place.x), z: max.z.max(place.z) },
    }
}
