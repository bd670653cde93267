//! Kinds of tile, and what a tile, a prop or a structure stops.

use waystone_core::content::{Barrier, Colour, TileKind, TileShape};
use waystone_core::{Length, Word};

use super::filled;
use crate::read::{choices, table};

table! {
    /// A kind of tile that maps are drawn with.
    Tile {
        /// The name by which a Tiled map picks this kind of tile: a layer's name or Class, or a tile's Class.
        id: Word,
        /// How the tile is drawn: `floor`, `water`, `wall`, `fence` or `roof`. If left out, the shape that its id names, or else `floor`.
        shape: Option<TileShape>,
        /// What the tile stops: `feet` (movement), `sight`, `blows` (attacks other than projectiles) and `projectiles`. If left out, a wall stops all four, water or a fence `feet`, and the rest nothing.
        blocks: Option<Vec<Blocked>>,
        /// The tile's colour. If left out, the default for its `shape`.
        colour: Option<Colour>,
        /// How high a wall or a fence stands, or a roof's eaves are, in metres. If left out, 3, or 1 for a fence.
        height: Option<Length>,
    }
}

/// The kinds that need no row. The first name of each is its id.
pub(crate) const BUILT_IN_TILES: [(&[&str], TileShape); 5] = [
    (&["floor", "floors"], TileShape::Floor),
    (&["water"], TileShape::Water),
    (&["wall", "walls", "collision"], TileShape::Wall),
    (&["fence", "fences"], TileShape::Fence),
    (&["roof", "roofs"], TileShape::Roof),
];

fn built_in_shape(id: Word) -> Option<TileShape> {
    let is_named = |names: &[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(id.as_str()));
    BUILT_IN_TILES.into_iter().find(|(names, _)| is_named(names)).map(|(_, shape)| shape)
}

impl From<Tile> for TileKind {
    fn from(Tile { id, shape, blocks, colour, height }: Tile) -> Self {
        let shape = shape.or(built_in_shape(id)).unwrap_or_default();
        let (stops, [red, green, blue], metres) = match shape {
            TileShape::Wall => (Barrier::ALL, [0x9a, 0x94, 0x8a], 3),
            TileShape::Fence => (Barrier::FEET, [0x8a, 0x66, 0x42], 1),
            TileShape::Water => (Barrier::FEET, [0x3f, 0x7f, 0xb0], 0),
            TileShape::Roof => (Barrier::NONE, [0xa8, 0x4f, 0x3a], 3),
            _ => (Barrier::NONE, [0xa3, 0x98, 0x82], 0),
        };
        filled!(Self {
            blocks: blocks.map_or(stops, barrier),
            shape,
            colour: colour.unwrap_or(Colour([red, green, blue])),
            height: height.unwrap_or(Length::metres(metres)),
        })
    }
}

/// One thing that can be stopped.
#[derive(Clone, Copy)]
pub(crate) enum Blocked {
    Feet,
    Sight,
    Blows,
    Projectiles,
}

choices! {
    TileShape { "floor" => Floor, "water" => Water, "wall" => Wall, "fence" => Fence, "roof" => Roof }
    Blocked { "feet" => Feet, "sight" => Sight, "blows" => Blows, "projectiles" => Projectiles }
}

impl Blocked {
    fn barrier(self) -> Barrier {
        match self {
            Self::Feet => Barrier::FEET,
            Self::Sight => Barrier::SIGHT,
            Self::Blows => Barrier::BLOWS,
            Self::Projectiles => Barrier::PROJECTILES,
        }
    }

    /// All that `barrier` stops.
    pub(super) fn by(barrier: Barrier) -> Vec<Self> {
        let all = [Self::Feet, Self::Sight, Self::Blows, Self::Projectiles];
        all.into_iter().filter(|it| barrier.stops(it.barrier())).collect()
    }
}

pub(super) fn barrier(list: Vec<Blocked>) -> Barrier {
    list.into_iter().map(Blocked::barrier).fold(Barrier::NONE, |all, one| all | one)
}
