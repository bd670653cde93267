//! The ground of one land: heights on a 2 m grid, and what blocks each cell.
//!
//! Deep water blocks a whole cell. A tree is a circle that lies wholly inside its cell, with room
//! to pass on every side, so trees never cut one part of an island off from another.
//!
//! Walls, props and structures are [`Solids`], on a finer grid. A land with none pays nothing for it.

mod generate;
mod mapped;
mod noise;
mod route;
mod search;
mod solids;

use std::fmt;
use std::sync::Arc;

pub(crate) use self::generate::Plan;
pub(crate) use self::route::FAR_SEARCH;
use self::solids::CLEARANCE;
pub(crate) use self::solids::{LINE_CLEARANCE, Solids};
use crate::content::Barrier;
use crate::{Length, Point, Rect};

/// The ground of one land. The sea is at height zero.
#[derive(Clone, PartialEq, Eq)]
pub struct Terrain {
    /// At the corners of cells, row by row from the north-west.
    heights: Arc<[Length]>,
    cells: Arc<[Ground]>,
    /// For each cell, whether one can walk there from the middle.
    joined: Arc<[bool]>,
    pub(crate) solids: Solids,
    /// In place of `joined` where content has solids: a bit for each of their cells.
    flooded: Option<Arc<[u64]>>,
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
            && !self.solids.touches(Rect::from(place).grown(CLEARANCE), Barrier::FEET)
    }

    /// Whether someone can walk to `place` from where players arrive, if doors let them.
    pub fn reachable(&self, place: Point) -> bool {
        self.walkable(place)
            && match &self.flooded {
                Some(flooded) => Self::is_flooded(flooded, place),
                None => Square::of(place).index().is_some_and(|index| self.joined[index]),
            }
    }

    /// What the wall, prop or structure at `place` stops.
    pub fn barrier(&self, place: Point) -> Barrier {
        let all = [Barrier::FEET, Barrier::SIGHT, Barrier::BLOWS, Barrier::PROJECTILES].into_iter();
        all.filter(|&what| self.solids.touches(place.into(), what))
            .fold(Barrier::NONE, |a, b| a | b)
    }

    /// The same ground, with other things standing on it.
    pub(crate) fn with_solids(&self, solids: Solids) -> Self {
        Self { solids, ..self.clone() }
    }

    /// Whether no wall is between a place and the nearest side of a thing.
    pub(crate) fn can_touch(&self, from: Point, thing: Rect) -> bool {
        // The line stops short, since the thing may be solid itself.
        let surface = thing.grown(Length::millimetres(20)).nearest(from);
        !self.solids.parts(from, surface, Barrier::to_attack(false))
    }

    /// The ground where nobody can stand while `solid` is there.
    pub(crate) fn berth(solid: Rect) -> Rect {
        solid.grown(LINE_CLEARANCE + Length::millimetres(1))
    }

    /// Whether `rect` is all open ground, with room to pass between it and any tree.
    pub(crate) fn has_room_for(&self, rect: Rect) -> bool {
        let (inside, near) = (rect.grown(-Length::from_bits(1)), rect.grown(mapped::TREE_GAP));
        let mut trees = Square::between(near.min, near.max).filter_map(|square| self.tree(square));
        !Square::between(inside.min, inside.max).any(|square| self.deep(square))
            && !self.solids.touches(inside, Barrier::FEET)
            && !trees.any(|tree| near.contains(tree))
    }

    /// The nearest place just outside `berth` that someone at `from` can be moved to: in a straight
    /// line, if they are not inside something already.
    pub(crate) fn way_out_of(&self, berth: Rect, from: Point) -> Option<Point> {
        let Rect { min, max } = berth.grown(Length::millimetres(20));
        let ways = [
            Point { x: min.x, ..from },
            Point { x: max.x, ..from },
            Point { z: min.z, ..from },
            Point { z: max.z, ..from },
        ];
        let is_open =
            |&to: &Point| self.reachable(to) && !(self.walkable(from) && self.stops_feet(from, to));
        ways.into_iter().filter(is_open).min_by_key(|&to| from.distance_squared(to))
    }

    /// Where someone at `from` ends up who tries to take `step`, sliding along what is in the way.
    /// The step must be shorter than a tree is wide.
    #[inline]
    pub(crate) fn slide(&self, from: Point, step: Point) -> Point {
        let to = from + step;
        let is_bare = self.solids.is_empty() && self.ground(Square::of(to)) == Ground::OPEN;
        if is_bare || self.can_step(from, to) {
            return to;
        }
        self.slide_along(from, step)
    }

    /// The whole line is tested, so that no speed cuts a corner.
    #[inline]
    fn can_step(&self, from: Point, to: Point) -> bool {
        self.walkable(to) && !self.stops_feet(from, to)
    }

    #[inline]
    fn stops_feet(&self, from: Point, to: Point) -> bool {
        self.solids.crosses(from, to, CLEARANCE, Barrier::FEET)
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
            .find(|&place| self.can_step(from, place))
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
