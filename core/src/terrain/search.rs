//! Searches of the half-metre grid: the way round walls, and whether there still is one.

use super::solids::{CLEARANCE, SIDE, cell, edge};
use super::{Ground, Square, Terrain};
use crate::content::Barrier;
use crate::{Length, Point, Rect};

/// A cell of the grid, or the corner at its north-west: a column and a row.
type Node = (i32, i32);

const STEPS: [Node; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
/// A corner this far from a tree's centre has clear lines to its neighbours.
const TREE_BERTH: Length = Length::millimetres(530);
/// A route's lines keep this far from walls, so that whoever follows one does not snag.
const WALL_BERTH: Length = Length::millimetres(450);
/// The most corners that one line of a route passes over.
const LONGEST_LINE: usize = 48;

/// What a search has found out about each node, in pages that are made as they are needed.
struct Marks {
    pages: [u16; Self::PAGES * Self::PAGES],
    marks: Vec<u8>,
}

impl Marks {
    const PAGE: usize = 32;
    const PAGES: usize = SIDE as usize / Self::PAGE;
    const UNSEEN: u8 = 0;
    /// Those from 1 to 4 say by which of [`STEPS`] the node was reached.
    const FIRST: u8 = 5;

    fn new() -> Self {
        Self { pages: [0; Self::PAGES * Self::PAGES], marks: Vec::new() }
    }

    #[inline]
    fn at(&mut self, (column, row): Node) -> &mut u8 {
        let (column, row, size) = (column as usize, row as usize, Self::PAGE);
        let page = &mut self.pages[row / size * Self::PAGES + column / size];
        if *page == 0 {
            self.marks.resize(self.marks.len() + size * size, Self::UNSEEN);
            *page = (self.marks.len() / (size * size)) as u16;
        }
        &mut self.marks[(usize::from(*page) - 1) * size * size + row % size * size + column % size]
    }
}

/// The nodes from one corner to the other, both included.
#[derive(Clone, Copy)]
struct Block(Node, Node);

impl Block {
    #[inline]
    fn gaps(self, (column, row): Node) -> Node {
        let gap = |at: i32, low: i32, high: i32| (low - at).max(at - high).max(0);
        (gap(column, self.0.0, self.1.0), gap(row, self.0.1, self.1.1))
    }

    #[inline]
    fn distance(self, node: Node) -> i32 {
        let (across, down) = self.gaps(node);
        across + down
    }

    fn grown(self, by: i32) -> Self {
        Self((self.0.0 - by, self.0.1 - by), (self.1.0 + by, self.1.1 + by))
    }

    /// Each node of its rim, once for each side that it is on, clockwise, with the step outward.
    fn rim(self) -> impl Iterator<Item = (Node, Node)> {
        let Self((west, north), (east, south)) = self;
        let top = (west..=east).map(move |column| ((column, north), (0, -1)));
        let right = (north..=south).map(move |row| ((east, row), (1, 0)));
        let bottom = (west..=east).rev().map(move |column| ((column, south), (0, 1)));
        let left = (north..=south).rev().map(move |row| ((west, row), (-1, 0)));
        top.chain(right).chain(bottom).chain(left)
    }
}

/// How a search ended.
struct Found {
    marks: Marks,
    /// The node that it reached nearest to its goal.
    end: Node,
    is_whole: bool,
    /// How many nodes it reached.
    cost: u32,
}

/// A* over at most `most` nodes. A step takes the estimate up by nothing or by two, so two stacks do
/// the work of a heap (Hadlock's algorithm). `starts` must be passable, and not empty.
#[inline]
fn search(starts: &[Node], goal: Block, most: u32, passable: impl Fn(Node) -> bool) -> Found {
    let mut found = Found { marks: Marks::new(), end: starts[0], is_whole: false, cost: 0 };
    let mut open = Vec::from_iter(starts.iter().map(|&node| (node, Marks::FIRST)));
    let mut detours = Vec::new();
    while let Some((node, came)) = open.pop().or_else(|| {
        std::mem::swap(&mut open, &mut detours);
        open.pop()
    }) {
        let mark = found.marks.at(node);
        if *mark != Marks::UNSEEN {
            continue;
        }
        *mark = came;
        let (across, down) = goal.gaps(node);
        if found.cost == 0 || across + down < goal.distance(found.end) {
            (found.end, found.is_whole) = (node, across + down == 0);
        }
        found.cost += 1;
        if found.is_whole || found.cost >= most {
            break;
        }
        // The longer way is tried first, which keeps the path near the straight line.
        for way in if across > down { [2, 3, 0, 1] } else { [0, 1, 2, 3] } {
            let next = (node.0 + STEPS[way].0, node.1 + STEPS[way].1);
            let is_back = usize::from(came) == (way ^ 1) + 1;
            if !is_back && passable(next) && *found.marks.at(next) == Marks::UNSEEN {
                let list =
                    if goal.distance(next) < across + down { &mut open } else { &mut detours };
                list.push((next, way as u8 + 1));
            }
        }
    }
    found
}

#[inline]
fn place((column, row): Node) -> Point {
    Point { x: edge(column), z: edge(row) }
}

fn node(place: Point) -> Node {
    let inside = |length: Length| cell(length).clamp(0, SIDE - 1);
    (inside(place.x), inside(place.z))
}

/// The corners of the cells that `rect` touches.
fn corners(rect: Rect) -> Block {
    let last = node(rect.max - Point { x: Length::from_bits(1), z: Length::from_bits(1) });
    Block(node(rect.min), (last.0 + 1, last.1 + 1))
}

/// The way from one place toward another.
#[derive(Default)]
pub(crate) struct Way {
    /// Places with a clear line from each to the next. There may be more after the last.
    pub(crate) turns: Vec<Point>,
    /// Whether it gets there. If not, it goes as near as the search did.
    pub(crate) is_whole: bool,
    /// How long all of it is, along the grid.
    pub(crate) length: Length,
    /// How many places the search looked at.
    pub(crate) cost: u32,
}

impl Terrain {
    /// Searches at most `most` places for a way a metre wide, and gives its first `turns` turns.
    pub(crate) fn way(&self, from: Point, goal: Rect, most: u32, turns: usize) -> Way {
        let passable = |node: Node| self.is_wide_at(node);
        let is_near = |&corner: &Node| {
            passable(corner) && !self.solids.crosses(from, place(corner), CLEARANCE, Barrier::FEET)
        };
        let ring = |by: i32| {
            Vec::from_iter(corners(from.into()).grown(by).rim().map(|it| it.0).filter(is_near))
        };
        let Some(mut starts) = (0..4).map(ring).find(|starts| !starts.is_empty()) else {
            return Way { cost: 1, ..Way::default() };
        };
        // A goal that is solid, or hard by something that is, is reached from beside it.
        let blocks = (0..4).map(|by| corners(goal).grown(by));
        let goal = blocks
            .clone()
            .find(|block| block.rim().any(|it| passable(it.0)))
            .unwrap_or(corners(goal));
        starts.sort_by_key(|&start| std::cmp::Reverse(goal.distance(start)));
        let Found { mut marks, end, is_whole, cost } = search(&starts, goal, most, passable);
        let back = |&node: &Node| {
            let step = STEPS.get(usize::from(*marks.at(node)) - 1)?;
            Some((node.0 - step.0, node.1 - step.1))
        };
        let mut path = Vec::from_iter(std::iter::successors(Some(end), back).map(place));
        path.reverse();
        let length = Rect::GRID.scaled(path.len() as i32, 1);
        Way { turns: self.straighten(from, &path, turns), is_whole, length, cost }
    }

    /// Whether everything that is joined round `rect` would still be, were it solid, by a way that
    /// `most` places of search find. A place must be open here and in `also`.
    pub(crate) fn stays_joined(&self, rect: Rect, also: &Self, most: u32) -> bool {
        let Block(first, last) = corners(rect);
        let cells = Block(first, (last.0 - 1, last.1 - 1));
        // Monsters and bots need a metre. A player can be in a gap of half that.
        joins_round(Block(first, last), most / 2, |at| self.is_wide_at(at) && also.is_wide_at(at))
            && joins_round(cells, most / 2, |at| self.is_free(at) && also.is_free(at))
    }

    /// If `from` is in a pocket of fewer than `most` cells that does not hold `out`, how many.
    pub(crate) fn pocket(&self, from: Point, out: Point, most: u32) -> Option<u32> {
        let found = search(&[node(from)], Block(node(out), node(out)), most, |at| self.is_free(at));
        (!found.is_whole && found.cost < most).then_some(found.cost)
    }

    /// A bit for each cell that can be walked to from one of `starts`.
    pub(super) fn flood(&self, starts: impl Iterator<Item = Point>) -> Vec<u64> {
        let mut reached = vec![0_u64; (SIDE * SIDE) as usize / 64];
        let mut open = Vec::from_iter(starts.map(node).filter(|&at| self.is_free(at)));
        let bit = |(column, row): Node| ((row * SIDE + column) as usize / 64, 1 << (column % 64));
        while let Some(at) = open.pop() {
            for next in STEPS.map(|step| (at.0 + step.0, at.1 + step.1)) {
                if self.is_free(next) && reached[bit(next).0] & bit(next).1 == 0 {
                    reached[bit(next).0] |= bit(next).1;
                    open.push(next);
                }
            }
        }
        reached
    }

    /// Whether [`Self::flood`] reached `place`.
    #[inline]
    pub(super) fn is_flooded(reached: &[u64], place: Point) -> bool {
        let (column, row) = node(place);
        reached[(row * SIDE + column) as usize / 64] & 1 << (column % 64) != 0
    }

    /// Leaves out the places of `path` that a straight line can skip.
    fn straighten(&self, from: Point, path: &[Point], most: usize) -> Vec<Point> {
        let (mut turns, mut at, mut next) = (Vec::new(), from, 0);
        while next < path.len() && turns.len() < most {
            let berth = if turns.is_empty() { CLEARANCE } else { WALL_BERTH };
            let is_clear = |index: usize| {
                !self.solids.crosses(at, path[index], berth, Barrier::FEET)
                    && self.is_clear_of_nature(at, path[index])
            };
            // Doubles its reach while the line is clear, and then halves it.
            let (end, mut reach, mut is_growing) = (path.len().min(next + LONGEST_LINE), 1, true);
            while reach > 0 {
                let is_further = next + reach < end && is_clear(next + reach);
                next += if is_further { reach } else { 0 };
                is_growing &= is_further;
                reach = if is_growing { reach * 2 } else { reach / 2 };
            }
            at = path[next];
            turns.extend((at != from).then_some(at));
            next += 1;
        }
        turns
    }

    /// Whether a cell holds nothing solid, and no deep water.
    #[inline]
    fn is_free(&self, (column, row): Node) -> bool {
        !self.deep(Square { column: column >> 2, row: row >> 2 })
            && !self.solids.get(column, row).stops(Barrier::FEET)
    }

    /// Whether there is a square metre of open ground round a corner.
    #[inline]
    fn is_wide_at(&self, corner @ (column, row): Node) -> bool {
        let inside = 1..SIDE;
        if !inside.contains(&column)
            || !inside.contains(&row)
            || self.solids.round(column, row).stops(Barrier::FEET)
        {
            return false;
        }
        let [west, east, north, south] =
            [column - 1, column, row - 1, row].map(|cell| cell as usize / 4);
        let ground = |column: usize, row: usize| self.cells[row * Self::CELLS as usize + column];
        let grounds =
            [ground(west, north), ground(east, north), ground(west, south), ground(east, south)];
        let tree = || self.tree(Square { column: column >> 2, row: row >> 2 });
        grounds == [Ground::OPEN; 4]
            || !grounds.contains(&Ground::DEEP)
                && tree().is_none_or(|tree| !tree.within(TREE_BERTH, place(corner)))
    }
}

/// Whether the nodes from which `block` could be entered can all reach each other without it.
fn joins_round(block: Block, mut most: u32, passable: impl Fn(Node) -> bool) -> bool {
    let outside = block.rim().map(|(at, step)| (at, (at.0 + step.0, at.1 + step.1)));
    let doors = outside.filter(|&(at, out)| passable(at) && passable(out)).map(|(_, out)| out);
    let is_open = |at: Node| block.distance(at) > 0 && passable(at);
    Vec::from_iter(doors).windows(2).all(|pair| {
        let goal = Block(pair[1], pair[1]);
        goal.distance(pair[0]) == 1 || {
            let found = search(&pair[..1], goal, most, is_open);
            most = most.saturating_sub(found.cost);
            found.is_whole
        }
    })
}
