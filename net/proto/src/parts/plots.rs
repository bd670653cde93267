//! The squares by which fixtures are found and sent.

use waystone_core::{Cell, Length, Point, Rect};

/// The raw steps in a plot's side of 8 m, as a shift.
const SHIFT: u32 = 19;
const PLOTS_IN_CELL: i32 = Cell::SIDE.bits() >> SHIFT;
/// A client is sent this many plots past its cells, since a unit that it sees may walk into a thing
/// whose centre it does not.
const MARGIN: i32 = 2;

/// An 8 m square, counted as a [`Cell`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Plot([i32; 2]);

impl Plot {
    pub(super) fn of(place: Point) -> Self {
        Self([place.x, place.z].map(|length| length.bits() >> SHIFT))
    }

    /// The place in it that is nearest to `place`.
    pub(super) fn nearest(self, place: Point) -> Point {
        let [min, max] = [0, 1].map(|side| {
            let [x, z] = self.0.map(|index| Length::from_bits((index + side) << SHIFT));
            Point { x, z }
        });
        Rect { min, max }.nearest(place)
    }
}

/// A rectangle of plots: the first and the last along each axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Window([(i32, i32); 2]);

impl Window {
    /// What someone in `cell` must be sent.
    pub(super) fn around(cell: Cell) -> Self {
        let sight = Cell::SIGHT as i32 * PLOTS_IN_CELL + MARGIN;
        let firsts = [cell.column, cell.row].map(|index| index * PLOTS_IN_CELL);
        Self(firsts.map(|first| (first - sight, first + PLOTS_IN_CELL - 1 + sight)))
    }

    /// This, and up to a cell more of `old`, so that pacing over a cell's edge sends nothing twice.
    pub(super) fn keeping(self, old: Self) -> Self {
        Self([0, 1].map(|axis| {
            let ((first, last), (old_first, old_last)) = (self.0[axis], old.0[axis]);
            (
                old_first.clamp(first - PLOTS_IN_CELL, first),
                old_last.clamp(last, last + PLOTS_IN_CELL),
            )
        }))
    }

    pub(super) fn contains(self, plot: Plot) -> bool {
        self.0.into_iter().zip(plot.0).all(|((first, last), at)| (first..=last).contains(&at))
    }

    pub(super) fn plots(self) -> impl Iterator<Item = Plot> {
        let [(west, east), (north, south)] = self.0;
        (west..=east).flat_map(move |x| (north..=south).map(move |z| Plot([x, z])))
    }
}
