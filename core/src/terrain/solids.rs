//! What walls, props and structures stop, on a half-metre grid.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::content::Barrier;
use crate::{Length, Point, Rect};

/// Cells along each side of a land.
pub(super) const SIDE: i32 = 1_024;
/// The raw steps in a cell, as a shift.
const SHIFT: u32 = 15;
/// Cells along each side of a chunk.
const CHUNK: usize = 32;
const CHUNKS: usize = SIDE as usize / CHUNK;
/// A box of up to this many cells each way is quicker to read whole than to trace a line through.
const FEW_CELLS: i32 = 3;

/// How far a unit's centre keeps from what stops feet. It lets one through a gap of one cell.
pub(crate) const CLEARANCE: Length = Length::millimetres(240);
/// A planned line keeps this far, so that rounding along it never breaks [`CLEARANCE`].
pub(crate) const LINE_CLEARANCE: Length = Length::millimetres(245);

type Chunk = [Barrier; CHUNK * CHUNK];

/// A [`Barrier`] for each cell. Copies share their chunks until one is written to, so that a zone
/// can change a door or add a structure, and still be saved in no time.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Solids {
    /// Empty until something is added.
    chunks: Vec<Option<Arc<Chunk>>>,
}

/// The column or row that holds a length.
#[inline]
pub(super) fn cell(length: Length) -> i32 {
    (length.bits() >> SHIFT) + SIDE / 2
}

/// Where a column or row begins.
#[inline]
pub(super) fn edge(cell: i32) -> Length {
    Length::from_bits((cell - SIDE / 2) << SHIFT)
}

#[inline]
fn span(low: Length, high: Length) -> RangeInclusive<i32> {
    cell(low).max(0)..=cell(high).min(SIDE - 1)
}

/// The chunk that holds a cell of the grid, and the cell's place in it.
#[inline]
fn address(column: i32, row: i32) -> (usize, usize) {
    let (column, row) = (column as usize, row as usize);
    (row / CHUNK * CHUNKS + column / CHUNK, row % CHUNK * CHUNK + column % CHUNK)
}

impl Solids {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// Makes the cells of `rect` stop `blocks` too.
    pub(crate) fn add(&mut self, rect: Rect, blocks: Barrier) {
        if blocks != Barrier::NONE {
            self.write(rect, |_, _, old| old | blocks);
        }
    }

    /// Makes the cells of `rect` as they are in `base`.
    pub(crate) fn restore(&mut self, rect: Rect, base: &Self) {
        self.write(rect, |column, row, _| base.get(column, row));
    }

    /// What a cell of the grid stops.
    #[inline]
    pub(super) fn get(&self, column: i32, row: i32) -> Barrier {
        let (chunk, inside) = address(column, row);
        match self.chunks.get(chunk) {
            Some(Some(chunk)) => chunk[inside],
            _ => Barrier::NONE,
        }
    }

    /// What the four cells round a corner stop. All must be in the grid.
    #[inline]
    pub(super) fn round(&self, column: i32, row: i32) -> Barrier {
        let ((chunk, last), (other, first)) = (address(column, row), address(column - 1, row - 1));
        match self.chunks.get(chunk) {
            _ if chunk != other => {
                let cells = [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter();
                cells.fold(Barrier::NONE, |all, (west, north)| {
                    all | self.get(column - west, row - north)
                })
            }
            Some(Some(cells)) => cells[first] | cells[first + 1] | cells[last - 1] | cells[last],
            _ => Barrier::NONE,
        }
    }

    /// Whether any cell that `rect` touches stops `what`.
    #[inline]
    pub(crate) fn touches(&self, rect: Rect, what: Barrier) -> bool {
        !self.is_empty()
            && span(rect.min.z, rect.max.z)
                .any(|row| self.in_row(row, rect.min.x, rect.max.x, what))
    }

    /// Whether a square that reaches `margin` each way meets `what` as it goes from `a` to `b`. The
    /// answer is the same from either end.
    #[inline]
    pub(crate) fn crosses(&self, a: Point, b: Point, margin: Length, what: Barrier) -> bool {
        !self.is_empty() && self.may_cross(a, b, margin, what) && self.traces(a, b, margin, what)
    }

    /// A quick look at the box round two places. Most lines are one step, whose box has few cells.
    fn may_cross(&self, a: Point, b: Point, margin: Length, what: Barrier) -> bool {
        let min = Point { x: a.x.min(b.x) - margin, z: a.z.min(b.z) - margin };
        let max = Point { x: a.x.max(b.x) + margin, z: a.z.max(b.z) + margin };
        let (columns, rows) = (span(min.x, max.x), span(min.z, max.z));
        if columns.end() - columns.start() < FEW_CELLS && rows.end() - rows.start() < FEW_CELLS {
            return self.touches(Rect { min, max }, what);
        }
        // Out of doors few chunks exist.
        let chunks = |cells: &RangeInclusive<i32>| {
            cells.start() / CHUNK as i32..cells.end() / CHUNK as i32 + 1
        };
        let exists = |column: i32, row: i32| {
            self.chunks.get(row as usize * CHUNKS + column as usize).is_some_and(Option::is_some)
        };
        chunks(&rows).any(|row| chunks(&columns).any(|column| exists(column, row)))
    }

    /// Whether `what` lies on the line between two places. Nothing slips between two cells that
    /// meet at a corner.
    #[inline]
    pub(crate) fn parts(&self, a: Point, b: Point, what: Barrier) -> bool {
        self.crosses(a, b, Length::from_bits(2), what)
    }

    /// How far along the line from `from` to `to` one gets before `what`, to within a centimetre.
    pub(crate) fn cut(&self, from: Point, to: Point, what: Barrier) -> Point {
        if !self.parts(from, to, what) {
            return to;
        }
        let (mut clear, mut blocked) = (from, to);
        while !clear.within(Length::millimetres(10), blocked) {
            let middle = clear + (blocked - clear).scaled(1, 2);
            if self.parts(clear, middle, what) { blocked = middle } else { clear = middle }
        }
        clear
    }

    fn traces(&self, a: Point, b: Point, margin: Length, what: Barrier) -> bool {
        let (a, b) = if (a.z, a.x) <= (b.z, b.x) { (a, b) } else { (b, a) };
        let x_at = |z: Length, level: Length| match z {
            _ if a.z == b.z => level,
            z if z <= a.z => a.x,
            z if z >= b.z => b.x,
            z => a.x + (b.x - a.x).scaled((z - a.z).bits(), (b.z - a.z).bits()),
        };
        span(a.z - margin, b.z + margin).any(|row| {
            let (one, other) = (x_at(edge(row) - margin, a.x), x_at(edge(row + 1) + margin, b.x));
            self.in_row(row, one.min(other) - margin, one.max(other) + margin, what)
        })
    }

    #[inline]
    fn in_row(&self, row: i32, west: Length, east: Length, what: Barrier) -> bool {
        span(west, east).any(|column| self.get(column, row).stops(what))
    }

    fn write(&mut self, rect: Rect, new: impl Fn(i32, i32, Barrier) -> Barrier) {
        self.chunks.resize(CHUNKS * CHUNKS, None);
        let inside = rect.grown(-Length::from_bits(1));
        for row in span(inside.min.z, inside.max.z) {
            for column in span(inside.min.x, inside.max.x) {
                let (chunk, place) = address(column, row);
                let blank = || Arc::new([Barrier::NONE; CHUNK * CHUNK]);
                let cell = &mut Arc::make_mut(self.chunks[chunk].get_or_insert_with(blank))[place];
                *cell = new(column, row, *cell);
            }
        }
    }
}
