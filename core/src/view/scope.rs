//! How much of a zone a player sees.

use crate::{Length, Point};

/// How much of a zone a view holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// Everything.
    Zone,
    /// What a client is sent: the player's [`Cell`], and two each way.
    Cells,
    /// What is this near the player.
    Within(Length),
}

impl Scope {
    /// Whether someone at `eye` has `place` in view.
    #[inline]
    pub fn holds(self, eye: Point, place: Point) -> bool {
        match self {
            Self::Zone => true,
            Self::Cells => Cell::of(eye).sees(Cell::of(place)),
            Self::Within(range) => eye.within(range, place),
        }
    }
}

/// A 32 m square of interest, counted from the one south-east of the middle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    /// Eastward.
    pub column: i32,
    /// Southward.
    pub row: i32,
}

impl Cell {
    /// The side of a cell.
    pub const SIDE: Length = Length::metres(32);
    /// How many cells each way a player sees.
    pub const SIGHT: u32 = 2;

    /// The cell that holds `place`.
    #[inline]
    pub fn of(place: Point) -> Self {
        let index = |length: Length| length.bits().div_euclid(Self::SIDE.bits());
        Self { column: index(place.x), row: index(place.z) }
    }

    /// Whether a player in this cell is told of what is in `other`.
    #[inline]
    pub fn sees(self, other: Self) -> bool {
        self.column.abs_diff(other.column).max(self.row.abs_diff(other.row)) <= Self::SIGHT
    }
}
