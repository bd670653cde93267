//! The ground of one land: heights on a 2 m grid, and what blocks each cell.
//!
//! Deep water blocks a whole cell. A tree is a circle that lies wholly inside its cell, with room
//! to pass on every side, so trees never cut one part of an island off from another.

mod generate;
mod noise;
mod route;

use std::fmt;

use crate::{Length, Point};

/// The ground of one land. The sea is at height zero.
#[derive(PartialEq, Eq)]
pub struct Terrain {
    /// At the corners of cells, row by row from the north-west.
    heights: Vec<Length>,
    cells: Vec<Ground>,
    /// For each cell, whether one can walk there from the middle.
    joined: Vec<bool>,
}

/// What is in a cell, in a byte: open ground, deep water, or a tree and where it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Ground(u8);

impl Ground {
    const OPEN: Self = Self(0);
    const DEEP: Self = Self(1);
    const TREE: u8 = 0x80;
}

/// A cell, counted from the north-west corner. It may lie outside the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Square {
    column: i32,
    row: i32,
}

impl Square {
    #[inline]
    fn of(place: Point) -> Self {
        let index = |length: Length| (length.bits() >> 17) + Terrain::CELLS / 2;
        Self { column: index(place.x), row: index(place.z) }
    }

    #[inline]
    fn index(self) -> Option<usize> {
        let inside = |index: i32| (0..Terrain::CELLS).contains(&index);
        (inside(self.column) && inside(self.row))
            .then(|| (self.row * Terrain::CELLS + self.column) as usize)
    }

    #[inline]
    fn centre(self) -> Point {
        Terrain::corner(self.column, self.row) + Point::metres(1, 1)
    }

    fn neighbours(self) -> [Self; 4] {
        [(1, 0), (-1, 0), (0, 1), (0, -1)]
            .map(|(east, south)| Self { column: self.column + east, row: self.row + south })
    }

    /// Every cell that the box with these opposite corners touches.
    #[inline]
    fn between(a: Point, b: Point) -> impl Iterator<Item = Self> {
        let (a, b) = (Self::of(a), Self::of(b));
        let columns = a.column.min(b.column)..a.column.max(b.column) + 1;
        (a.row.min(b.row)..a.row.max(b.row) + 1)
            .flat_map(move |row| columns.clone().map(move |column| Self { column, row }))
    }
}

impl Terrain {
    /// Cells along each side. Corners run from 0 to this, included.
    pub const CELLS: i32 = 256;
    /// The side of a cell.
    pub const CELL: Length = Length::metres(2);
    /// How near a tree's centre anyone can stand.
    const TREE_RADIUS: Length = Length::millimetres(450);

    /// Where a corner of the grid is.
    #[inline]
    pub fn corner(column: i32, row: i32) -> Point {
        let along =
            |index: i32| Length::saturate((i64::from(index) - i64::from(Self::CELLS / 2)) << 17);
        Point { x: along(column), z: along(row) }
    }

    /// The height at a corner of the grid. Past the edge, the edge's height goes on.
    pub fn corner_height(&self, column: i32, row: i32) -> Length {
        let [column, row] = [column, row].map(|index| index.clamp(0, Self::CELLS));
        self.heights[(row * (Self::CELLS + 1) + column) as usize]
    }

    /// The height of the ground at `place`, blended from the four corners round it.
    pub fn height(&self, place: Point) -> Length {
        let Square { column, row } = Square::of(place);
        let inside = place - Self::corner(column, row);
        let blend = |a: Length, b: Length, along: Length| {
            a + (b - a).scaled(along.bits(), Self::CELL.bits())
        };
        let edge = |row: i32| {
            blend(self.corner_height(column, row), self.corner_height(column + 1, row), inside.x)
        };
        blend(edge(row), edge(row + 1), inside.z)
    }

    /// Where every tree stands.
    pub fn trees(&self) -> impl Iterator<Item = Point> {
        let last = Self::CELLS - 1;
        Square::between(Self::corner(0, 0), Self::corner(last, last))
            .filter_map(|square| self.tree(square))
    }

    /// Whether someone can stand at `place`.
    #[inline]
    pub fn walkable(&self, place: Point) -> bool {
        let square = Square::of(place);
        !self.deep(square)
            && self.tree(square).is_none_or(|tree| !tree.within(Self::TREE_RADIUS, place))
    }

    /// Whether someone can walk to `place` from the middle.
    pub fn reachable(&self, place: Point) -> bool {
        self.walkable(place) && Square::of(place).index().is_some_and(|index| self.joined[index])
    }

    /// Where someone at `from` ends up who tries to take `step`, sliding along what is in the way.
    /// The step must be shorter than a tree is wide.
    #[inline]
    pub(crate) fn slide(&self, from: Point, step: Point) -> Point {
        let to = from + step;
        if self.ground(Square::of(to)) == Ground::OPEN || self.walkable(to) {
            return to;
        }
        self.slide_along(from, step)
    }

    #[cold]
    fn slide_along(&self, from: Point, step: Point) -> Point {
        let to = from + step;
        let round_tree = self
            .tree(Square::of(to))
            .map(|tree| tree + (to - tree).with_length(Self::TREE_RADIUS + Length::millimetres(1)));
        let along_shore = [Point { z: from.z, ..to }, Point { x: from.x, ..to }];
        round_tree
            .into_iter()
            .chain(along_shore)
            .find(|&place| self.walkable(place))
            .unwrap_or(from)
    }

    #[inline]
    fn ground(&self, square: Square) -> Ground {
        square.index().map_or(Ground::DEEP, |index| self.cells[index])
    }

    #[inline]
    fn deep(&self, square: Square) -> bool {
        self.ground(square) == Ground::DEEP
    }

    #[inline]
    fn tree(&self, square: Square) -> Option<Point> {
        let Ground(bits) = self.ground(square);
        // Up to a quarter of a metre off centre, each way.
        let shift = |bits: u8| Length::from_bits((i32::from(bits & 7) - 4) << 12);
        (bits & Ground::TREE != 0)
            .then(|| square.centre() + Point { x: shift(bits), z: shift(bits >> 3) })
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terrain").finish_non_exhaustive()
    }
}
