//! Where a scene's things are.

use std::ops::Range;

use waystone_core::{Cell, Length, Point};

use super::slots::{BLOCK, Slots};

/// Strips along each axis; each is 4 m wide, so eight make a [`Cell`].
const STRIPS: usize = 128;
const STRIPS_IN_CELL: usize = 8;

#[inline]
fn strip(length: Length) -> usize {
    ((length.bits() >> 18) + STRIPS as i32 / 2).clamp(0, STRIPS as i32 - 1) as usize
}

/// For each axis and strip it holds the things before that strip, so the things in any box are four
/// lookups away.
#[derive(Debug, Default)]
pub(super) struct Map {
    blocks: usize,
    before: [Vec<Slots>; 2],
}

/// The things in a box.
pub(super) struct Area<'a> {
    columns: Band<'a>,
    rows: Band<'a>,
}

/// Some strips along one axis, and the things before each end of them.
struct Band<'a> {
    strips: Range<usize>,
    start: &'a [Slots],
    end: &'a [Slots],
}

impl Area<'_> {
    #[inline(always)]
    pub(super) fn slots(&self, block: usize) -> Slots {
        let Self { columns, rows } = self;
        (columns.start[block] ^ columns.end[block]) & (rows.start[block] ^ rows.end[block])
    }

    #[inline]
    pub(super) fn holds(&self, place: Point) -> bool {
        self.columns.strips.contains(&strip(place.x)) & self.rows.strips.contains(&strip(place.z))
    }
}

impl Map {
    pub(super) fn redraw(&mut self, blocks: usize, things: impl Iterator<Item = (usize, Point)>) {
        self.blocks = blocks;
        for axis in &mut self.before {
            axis.clear();
            axis.resize((STRIPS + 1) * blocks, Slots::default());
        }
        for (slot, at) in things {
            for (axis, along) in self.before.iter_mut().zip([at.x, at.z]) {
                axis[(strip(along) + 1) * blocks + slot / BLOCK].insert_if(slot, true);
            }
        }
        for axis in &mut self.before {
            (blocks..axis.len()).for_each(|index| axis[index] = axis[index] | axis[index - blocks]);
        }
    }

    /// What is in the cells that someone at `eye` sees.
    #[inline]
    pub(super) fn cells(&self, eye: Point) -> Area<'_> {
        let sight = Cell::SIGHT as usize * STRIPS_IN_CELL;
        self.area(eye, |strip| {
            let first = strip - strip % STRIPS_IN_CELL;
            first.saturating_sub(sight)..first + STRIPS_IN_CELL + sight
        })
    }

    /// At least what is within `metres` of `eye`, which is a multiple of four.
    #[inline]
    pub(super) fn around(&self, eye: Point, metres: usize) -> Area<'_> {
        self.area(eye, |strip| strip.saturating_sub(metres / 4)..strip + 1 + metres / 4)
    }

    #[inline(always)]
    fn area(&self, eye: Point, span: impl Fn(usize) -> Range<usize>) -> Area<'_> {
        Area { columns: self.band(0, span(strip(eye.x))), rows: self.band(1, span(strip(eye.z))) }
    }

    #[inline]
    fn band(&self, axis: usize, strips: Range<usize>) -> Band<'_> {
        let before =
            |strip: usize| &self.before[axis][strip.min(STRIPS) * self.blocks..][..self.blocks];
        Band { start: before(strips.start), end: before(strips.end), strips }
    }
}

#[cfg(test)]
mod tests {
    use waystone_core::{Rng, Scope};

    use super::*;

    #[test]
    fn the_map_agrees_with_the_core_about_what_a_player_sees() {
        let mut rng = Rng::new(1, 0);
        let places: Vec<Point> =
            (0..300).map(|_| rng.point_near(Point::MIDDLE, Length::metres(255))).collect();
        let mut map = Map::default();
        map.redraw(2, places.iter().copied().enumerate());
        for &eye in &places {
            for (slot, &place) in places.iter().enumerate() {
                let holds = |area: Area<'_>| {
                    assert_eq!(area.slots(slot / BLOCK).has(slot), area.holds(place));
                    area.holds(place)
                };
                assert_eq!(holds(map.cells(eye)), Scope::Cells.holds(eye, place));
                assert!(holds(map.around(eye, 20)) || !eye.within(Length::metres(20), place));
            }
        }
    }
}
