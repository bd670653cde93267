//! Pathfinding: straight where that is clear, round trees by their edge, round water and walls by search.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::{LINE_CLEARANCE, Square, Terrain};
use crate::content::Barrier;
use crate::{Angle, Length, Point, Rect};

/// Lines keep this far from a tree's centre, so that rounding never puts a walker inside one.
const TREE_CLEARANCE: Length = Length::millimetres(460);
/// From this far, a tree blocks only a fifth of all directions. No tree is this near the edge of
/// its cell.
const ROOMY_DISTANCE: Length = Length::millimetres(740);
/// How far ahead a traveller looks for water.
const WATER_AHEAD: Length = Length::metres(24);
/// How far ahead a traveller looks for trees.
const TREES_AHEAD: Length = Length::millimetres(1_500);
/// The most cells that one search looks at, which bounds its cost in a tick.
const SEARCH_CELLS: usize = 600;
/// The most places that a search among walls looks at for a player, which no rule waits for.
pub(crate) const FAR_SEARCH: u32 = 1 << 18;
/// The radius of a trunk, for sight and blows. It is less than anyone can stand from one.
const TRUNK: Length = Length::millimetres(300);
/// Its radius for what flies: a little less, since a heading is rounded. A shot that may be aimed must get past.
const TRUNK_TO_A_SHOT: Length = Length::millimetres(280);

impl Terrain {
    /// Whether every place on the straight line between two places is walkable. It may say no
    /// for a line that only passes close to deep water.
    #[inline]
    pub fn clear_line(&self, from: Point, to: Point) -> bool {
        self.is_clear_of_nature(from, to)
            && !self.solids.crosses(from, to, LINE_CLEARANCE, Barrier::FEET)
    }

    /// Whether a tree's trunk stands between two places. It is the same from either end.
    pub(crate) fn is_shaded(&self, a: Point, b: Point) -> bool {
        let (a, b) = if (a.x, a.z) <= (b.x, b.z) { (a, b) } else { (b, a) };
        !Self::all_along(a, b, |square| {
            self.tree(square).is_none_or(|tree| {
                // A blow that is aimed at a tree strikes round it.
                !tree.within(TRUNK, tree.nearest_on_line(a, b))
                    || tree.within(TRUNK, a)
                    || tree.within(TRUNK, b)
            })
        })
    }

    /// Whether someone can go from one place to another with no search.
    pub(crate) fn is_direct(&self, from: Point, to: Point) -> bool {
        !self.stops_feet(from, to) && Self::all_along(from, to, |square| !self.deep(square))
    }

    pub(super) fn is_clear_of_nature(&self, from: Point, to: Point) -> bool {
        Self::all_along(from, to, |square| {
            !self.deep(square) && self.tree_across(square, from, to).is_none()
        })
    }

    /// How far something that flies from `from` toward `to` gets before it is stopped.
    pub(crate) fn line_of_fire(&self, from: Point, to: Point) -> Point {
        let to = self.solids.cut(from, to, Barrier::PROJECTILES);
        let trunks = Square::between(from, to).filter_map(|square| self.tree(square));
        let meetings = trunks.filter_map(|tree| {
            let nearest = tree.nearest_on_line(from, to);
            (nearest != from && tree.within(TRUNK_TO_A_SHOT, nearest)).then_some(nearest)
        });
        meetings.min_by_key(|&place| from.distance_squared(place)).unwrap_or(to)
    }

    /// Goes straight in short steps, and stops before the first that is blocked.
    pub(crate) fn sweep(&self, from: Point, heading: Angle, distance: Length) -> Point {
        let steps = distance.to_millimetres() / 100 + 1;
        let places = (1..=steps).map(|step| from + heading.step(distance.scaled(step, steps)));
        places.take_while(|&place| self.reachable(place)).last().unwrap_or(from)
    }

    /// Whether `place` is well clear of every tree.
    pub(crate) fn is_roomy(&self, place: Point) -> bool {
        self.tree(Square::of(place)).is_none_or(|tree| !tree.within(ROOMY_DISTANCE, place))
    }

    /// The direction to take now, to get from one place to another. Ask again every tick or so.
    pub fn steer(&self, from: Point, to: Point) -> Angle {
        if !self.solids.is_empty() {
            return self.steer_past_trees(from, self.waypoint(from, to).0);
        }
        let dry = Self::all_along(from, ahead(from, to, WATER_AHEAD), |square| !self.deep(square));
        self.steer_past_trees(from, if dry { to } else { self.round_water(from, to) })
    }

    /// Where to go straight to first, on the way round any walls to `goal` or to its side, and
    /// whether a way was found. Asking may take a millisecond in a maze.
    #[doc(hidden)]
    pub fn waypoint(&self, from: Point, goal: impl Into<Rect>) -> (Point, bool) {
        let goal = goal.into();
        let to = goal.nearest(from);
        if self.solids.is_empty() || self.is_direct(from, to) {
            return (to, true);
        }
        let way = self.way(from, goal, FAR_SEARCH, 1);
        (way.turns.first().copied().unwrap_or(to), way.is_whole)
    }

    /// The direction toward a place that only trees may be in the way of.
    pub(crate) fn steer_past_trees(&self, from: Point, aim: Point) -> Angle {
        let near = ahead(from, aim, TREES_AHEAD);
        let trees =
            Square::between(from, near).filter_map(|square| self.tree_across(square, from, near));
        // A tree that is behind is no obstacle, even to someone touching it.
        let in_the_way = trees.filter(|&tree| (tree - from).dot(near - from) > 0);
        match in_the_way.min_by_key(|&tree| from.distance_squared(tree)) {
            None => Angle::toward(from, aim),
            Some(tree) => {
                let beside =
                    (tree - from).sideways().with_length(TREE_CLEARANCE + Length::millimetres(200));
                let pass = if beside.dot(aim - from) >= 0 { tree + beside } else { tree - beside };
                Angle::toward(from, pass)
            }
        }
    }

    /// Whether every cell near a line `passes`. A long line is cut up, so that few cells far from
    /// it are included.
    #[inline]
    fn all_along(from: Point, to: Point, passes: impl Fn(Square) -> bool) -> bool {
        let line = to - from;
        let pieces = (line.x.abs().max(line.z.abs()).bits() >> 18) + 1;
        let cut = move |piece: i32| match piece {
            0 => from,
            _ if piece == pieces => to,
            _ => from + line.scaled(piece, pieces),
        };
        // Every wanderer's walk comes here, and plain loops are quicker than nested iterators.
        for piece in 0..pieces {
            let (a, b) = (Square::of(cut(piece)), Square::of(cut(piece + 1)));
            for row in a.row.min(b.row)..a.row.max(b.row) + 1 {
                for column in a.column.min(b.column)..a.column.max(b.column) + 1 {
                    if !passes(Square { column, row }) {
                        return false;
                    }
                }
            }
        }
        true
    }

    #[inline]
    fn tree_across(&self, square: Square, from: Point, to: Point) -> Option<Point> {
        self.tree(square).filter(|tree| tree.within(TREE_CLEARANCE, tree.nearest_on_line(from, to)))
    }

    /// The next place on a path round deep water to `to`, or to as near it as the search gets (A*).
    fn round_water(&self, from: Point, to: Point) -> Point {
        let (start, goal) = (Square::of(from), Square::of(to));
        let left =
            |square: Square| square.column.abs_diff(goal.column) + square.row.abs_diff(goal.row);
        let mut came_from = BTreeMap::from([(start, start)]);
        let mut open = BinaryHeap::from([Reverse((left(start), left(start), start))]);
        let mut best = start;
        while let Some(Reverse((whole, remaining, square))) = open.pop() {
            if remaining < left(best) {
                best = square;
            }
            if remaining == 0 || came_from.len() >= SEARCH_CELLS {
                break;
            }
            for next in square.neighbours() {
                if !self.deep(next) && !came_from.contains_key(&next) {
                    came_from.insert(next, square);
                    open.push(Reverse((whole - remaining + 1 + left(next), left(next), next)));
                }
            }
        }
        while came_from[&best] != start {
            best = came_from[&best];
        }
        if best == start { to } else { best.centre() }
    }
}

/// `to`, or as far toward it as `most`.
fn ahead(from: Point, to: Point, most: Length) -> Point {
    if from.within(most, to) { to } else { from + (to - from).with_length(most) }
}
