//! Sets of a scene's slots, as bits. A client's work is a few passes over these, 64 things at a
//! time, and then only the records that it is sent.

use waystone_core::{Cell, Length, Point};

#[derive(Clone, Debug, Default)]
pub(super) struct Slots(pub(super) Vec<u64>);

impl Slots {
    pub(super) fn insert(&mut self, slot: usize) {
        self.0[slot / 64] |= 1 << (slot % 64);
    }

    pub(super) fn reset(&mut self, words: usize) {
        self.0.clear();
        self.0.resize(words, 0);
    }
}

/// The positions of the set bits of `word`, which holds the slots from `64 * index`.
#[inline]
pub(super) fn slots_in(index: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(64 * index + bit)
    })
}

/// Strips along each axis; each is 4 m wide, so eight make a [`Cell`].
const STRIPS: usize = 128;
const STRIPS_IN_CELL: usize = 8;

fn strip(length: Length) -> usize {
    ((length.bits() >> 18) + STRIPS as i32 / 2).clamp(0, STRIPS as i32 - 1) as usize
}

/// Where things are. For each axis and strip it holds the things before that strip, so the things
/// in any box are four lookups away.
#[derive(Debug, Default)]
pub(super) struct Map {
    words: usize,
    before: [Vec<u64>; 2],
}

/// The things in a box.
#[derive(Clone, Copy)]
pub(super) struct Area<'a>([&'a [u64]; 4]);

impl Area<'_> {
    #[inline]
    pub(super) fn word(&self, index: usize) -> u64 {
        let [west, east, north, south] = self.0.map(|words| words[index]);
        (east ^ west) & (south ^ north)
    }

    pub(super) fn contains(&self, slot: usize) -> bool {
        self.word(slot / 64) >> (slot % 64) & 1 == 1
    }
}

impl Map {
    pub(super) fn redraw(&mut self, words: usize, things: impl Iterator<Item = (usize, Point)>) {
        self.words = words;
        for axis in &mut self.before {
            axis.clear();
            axis.resize((STRIPS + 1) * words, 0);
        }
        for (slot, at) in things {
            for (axis, along) in self.before.iter_mut().zip([at.x, at.z]) {
                axis[(strip(along) + 1) * words + slot / 64] |= 1 << (slot % 64);
            }
        }
        for axis in &mut self.before {
            (words..axis.len()).for_each(|index| axis[index] |= axis[index - words]);
        }
    }

    /// What is in the cells that someone at `eye` sees.
    pub(super) fn cells(&self, eye: Point) -> Area<'_> {
        let sight = Cell::SIGHT as usize * STRIPS_IN_CELL;
        self.area(eye, |strip| {
            let first = strip - strip % STRIPS_IN_CELL;
            (first.saturating_sub(sight), first + STRIPS_IN_CELL + sight)
        })
    }

    /// At least what is within `metres` of `eye`, which is a multiple of four.
    pub(super) fn around(&self, eye: Point, metres: usize) -> Area<'_> {
        self.area(eye, |strip| (strip.saturating_sub(metres / 4), strip + 1 + metres / 4))
    }

    fn area(&self, eye: Point, span: impl Fn(usize) -> (usize, usize)) -> Area<'_> {
        let ((west, east), (north, south)) = (span(strip(eye.x)), span(strip(eye.z)));
        let before = |(axis, strip): (usize, usize)| {
            &self.before[axis][strip.min(STRIPS) * self.words..][..self.words]
        };
        Area([(0, west), (0, east), (1, north), (1, south)].map(before))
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
        map.redraw(5, places.iter().copied().enumerate());
        for &eye in &places {
            for (slot, &place) in places.iter().enumerate() {
                assert_eq!(map.cells(eye).contains(slot), Scope::Cells.holds(eye, place));
                assert!(
                    map.around(eye, 20).contains(slot) || !eye.within(Length::metres(20), place)
                );
            }
        }
    }
}
