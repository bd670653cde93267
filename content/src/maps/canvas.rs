//! Where layers are painted, one over another.

use waystone_core::TileId;
use waystone_core::content::{Map, TileShape};

use super::Flaw;
use super::kinds::Kind;
use crate::report::Span;
use crate::tables::filled;

const SIDE: i64 = Map::MOST_TILES as i64;

/// It wraps round at the size of the largest map, so an infinite map may be painted anywhere.
pub(super) struct Canvas {
    /// Floors, walls and roofs: 0, or a position in `palette` from 1.
    levels: [Vec<u8>; 3],
    palette: Vec<TileId>,
    /// The first and last column and row. An infinite map's are those of what is painted.
    bounds: Option<[[i64; 2]; 2]>,
    is_infinite: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Brush {
    level: usize,
    number: u8,
}

impl Canvas {
    /// With no `size`, it is for an infinite map.
    pub(super) fn new(size: Option<[u32; 2]>) -> Self {
        let bounds = size.map(|size| size.map(|side| [0, i64::from(side) - 1]));
        Self { levels: <_>::default(), palette: Vec::new(), bounds, is_infinite: size.is_none() }
    }

    pub(super) fn is_infinite(&self) -> bool {
        self.is_infinite
    }

    /// What paints `kind`, for the layer at `span`.
    pub(super) fn brush(&mut self, kind: Kind, span: &Span) -> Result<Brush, Flaw> {
        let position = self.palette.iter().position(|&id| id == kind.id).unwrap_or_else(|| {
            self.palette.push(kind.id);
            self.palette.len() - 1
        });
        let too_many = |_| Flaw::new(span, "a map may use 255 kinds of tile");
        let level = match kind.shape {
            TileShape::Wall | TileShape::Fence => 1,
            TileShape::Roof => 2,
            _ => 0,
        };
        self.levels[level].resize((SIDE * SIDE) as usize, 0);
        Ok(Brush { level, number: u8::try_from(position + 1).map_err(too_many)? })
    }

    pub(super) fn paint(&mut self, place: [i64; 2], brush: Brush, span: &Span) -> Result<(), Flaw> {
        let bounds = self.bounds.get_or_insert(place.map(|at| [at, at]));
        for ([first, last], at) in bounds.iter_mut().zip(place) {
            if !self.is_infinite && !(*first..=*last).contains(&at) {
                return Ok(());
            }
            (*first, *last) = (at.min(*first), at.max(*last));
            if *last - *first >= SIDE {
                let why = format!("the map's tiles are spread over more than {SIDE} by {SIDE}");
                let help = format!("erase those that are far away, such as at {place:?}");
                return Err(Flaw::new(span, why).help(help));
            }
        }
        self.levels[brush.level][index(place)] = brush.number;
        Ok(())
    }

    /// The map, and Tiled's column and row for its north-west tile. `None` if it has no size.
    pub(super) fn finish(self) -> Option<(Map, [i64; 2])> {
        let [[west, east], [north, south]] = self.bounds?;
        // Sorted, so that the order of painting leaves no trace in the content's hash.
        let mut palette = self.palette.clone();
        palette.sort();
        let sorted = self.palette.iter().map(|id| palette.partition_point(|it| it <= id) as u8);
        let numbers = Vec::from_iter([0].into_iter().chain(sorted));
        let [floors, walls, roofs] = self.levels.map(|level| {
            let places = (north..=south).flat_map(|y| (west..=east).map(move |x| [x, y]));
            let tiles = places.map_while(|place| level.get(index(place)));
            Vec::from_iter(tiles.map(|&number| numbers[usize::from(number)]))
        });
        let [columns, rows] = [east - west, south - north].map(|span| span as u32 + 1);
        Some((filled!(Map { columns, rows, palette, floors, walls, roofs }), [west, north]))
    }
}

fn index([x, y]: [i64; 2]) -> usize {
    (y.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as usize
}
