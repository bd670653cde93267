//! Maps: a land's tiles, baked to integers.

use std::ops::BitOr;

use serde::{Deserialize, Serialize};
use waystone_kernel::tagged;

use super::{Colour, Content};
use crate::{Length, Point, Rect, TileId};

/// A set of things that a wall, a prop or a structure stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Barrier(pub(crate) u8);

impl Barrier {
    /// Nothing.
    pub const NONE: Self = Self(0);
    /// Walking, and being pushed.
    pub const FEET: Self = Self(1);
    /// A monster's noticing, and anyone's aim.
    pub const SIGHT: Self = Self(2);
    /// Swings, skills that are not projectiles, and reaching for things.
    pub const BLOWS: Self = Self(4);
    /// Projectiles.
    pub const PROJECTILES: Self = Self(8);
    /// All four.
    pub const ALL: Self = Self(15);

    /// Whether it stops any of `other`.
    #[inline]
    pub fn stops(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// What stands in the way of an attack.
    #[inline]
    pub(crate) fn to_attack(is_projectile: bool) -> Self {
        Self::SIGHT | if is_projectile { Self::PROJECTILES } else { Self::BLOWS }
    }
}

impl BitOr for Barrier {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

tagged! {
    /// A kind of tile.
    pub struct TileKind {
        /// What it stops.
        1 => pub blocks: Barrier,
        /// How it is drawn.
        2 => pub shape: TileShape,
        /// Its colour.
        3 => pub colour: Colour,
        /// How high a wall or a fence stands, or a roof's eaves are.
        4 => pub height: Length,
    }
}

/// How a tile is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TileShape {
    /// Flat on the ground.
    #[default]
    Floor,
    /// A pool.
    Water,
    /// A block that fills the tile.
    Wall,
    /// Posts and rails, joined to their neighbours.
    Fence,
    /// Overhead, and hidden from whoever is under it.
    Roof,
}

tagged! {
    /// The tiles of one land. Each layer has a byte for each tile, row by row from the north-west:
    /// 0 for none, or else a position in `palette`, from 1. A layer with no tile may be empty.
    pub struct Map {
        /// Where its middle is.
        1 => pub at: Point,
        /// The side of a tile, which is a multiple of [`Rect::GRID`].
        2 => pub tile: Length,
        /// How many tiles it runs east.
        3 => pub columns: u32,
        /// How many tiles it runs south.
        4 => pub rows: u32,
        /// The kinds of tile that it uses.
        5 => pub palette: Vec<TileId>,
        /// Floors and water.
        6 => pub floors: Vec<u8>,
        /// Walls and fences.
        7 => pub walls: Vec<u8>,
        /// Roofs.
        8 => pub roofs: Vec<u8>,
        /// The height of its ground, if it gives any.
        9 => pub heights: Option<Heightmap>,
        /// Whether it is set into a generated island. If not, it is the whole land.
        10 => pub is_inset: bool,
    }
}

tagged! {
    /// A grey picture that is stretched over a map. White is as high as the land's `hills`.
    pub struct Heightmap {
        /// Its width.
        1 => pub columns: u32,
        /// Its pixels, row by row from the north-west.
        2 => pub greys: Vec<u8>,
    }
}

impl Map {
    /// The most tiles along a side.
    #[doc(hidden)]
    pub const MOST_TILES: u32 = 512;

    /// The ground that it covers.
    pub fn rect(&self) -> Rect {
        let along = |tiles: u32| self.tile.scaled(tiles.min(Self::MOST_TILES) as i32, 1);
        Rect::placed(self.at, Point { x: along(self.columns), z: along(self.rows) }, <_>::default())
    }

    /// Each tile that is drawn, floors first and roofs last.
    pub fn tiles<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = (Rect, &'a TileKind)> {
        let (corner, side) = (self.rect().min, Point { x: self.tile, z: self.tile });
        let kinds = Vec::from_iter(self.palette.iter().map(|id| content.tiles.get(id)));
        let layers = [&self.floors, &self.walls, &self.roofs].into_iter();
        layers.flat_map(|layer| layer.iter().zip(0..)).filter_map(
            move |(&number, index): (_, u32)| {
                let kind = (*kinds.get(usize::from(number.checked_sub(1)?))?)?;
                let (column, row) = (index.checked_rem(self.columns)?, index / self.columns);
                let [x, z] = [column, row].map(|tiles| self.tile.scaled(tiles as i32, 1));
                let min = corner + Point { x, z };
                Some((Rect { min, max: min + side }, kind))
            },
        )
    }
}

impl Heightmap {
    /// The most pixels along a side: one for each corner of the ground's cells.
    #[doc(hidden)]
    pub const MOST_PIXELS: u32 = 257;

    /// How high it makes `place`, when it is stretched over `rect` and white is `top`.
    pub(crate) fn height(&self, rect: Rect, place: Point, top: Length) -> Length {
        let (columns, inside) = (self.columns as i32, rect.nearest(place) - rect.min);
        let rows = self.greys.len() as i32 / columns;
        // In 256ths of a pixel.
        let along = |part: Length, whole: Length, pixels: i32| {
            part.scaled((pixels - 1) << 8, whole.bits()).bits()
        };
        let (x, z) =
            (along(inside.x, rect.size().x, columns), along(inside.z, rect.size().z, rows));
        let grey = |column: i32, row: i32| {
            i32::from(self.greys[(row.min(rows - 1) * columns + column.min(columns - 1)) as usize])
        };
        let blend = |a: i32, b: i32, at: i32| a * (256 - (at & 255)) + b * (at & 255);
        let edge = |row: i32| blend(grey(x >> 8, row), grey((x >> 8) + 1, row), x);
        top.scaled(blend(edge(z >> 8), edge((z >> 8) + 1), z), 255 << 16)
    }
}
