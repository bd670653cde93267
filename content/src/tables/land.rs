//! Lands and gates.

use waystone_core::content::{self, LandKind, Map, Relief};
use waystone_core::{Angle, GateId, LandId, Length, Point, Ratio, Word};

use super::look::LandLook;
use super::prop::Needs;
use super::{filled, name_or_id};
use crate::read::{Row, table};

table! {
    /// An open land or a dungeon, either generated or drawn as a map.
    Land {
        /// The land's unique id, which other rows refer to.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// Whether all players share the land (`open`), or each player or party gets their own copy (`dungeon`).
        kind: LandKind = "open",
        /// A number added to the world's seed, so that this land's generated terrain differs from the others'.
        offset: u64 = 0,
        /// A map drawn in Tiled: the path of a `.tmx` file, from this file's folder.
        map: Option<Row<String>>,
        /// The side of one of the map's tiles, in metres: a multiple of 0.5. If left out, 1.
        tile: Option<Length>,
        /// Where the map's centre lies: [east, south] of the land's middle, in metres. If left out, the middle.
        map_at: Option<Point>,
        /// The path of a greyscale PNG that is stretched over the map as its heightmap. White is as high as `hills`.
        heights: Option<Row<String>>,
        /// The rough radius of the generated island, in metres. If left out, 230, but a land with a `map` then has no island.
        radius: Option<Length>,
        /// How high the highest hill may be, in metres. If left out, 20, or 0 with a map, or 8 with `heights`.
        hills: Option<Length>,
        /// How dense the woods are: the fraction of 2 m cells that hold a tree where a wood is thickest, from 0 to 1. If left out, 0.2, or 0 with a map.
        woods: Option<Ratio>,
        /// The deepest water that players and monsters can walk through, in metres.
        wading: Length = 0.6,
        /// Extra trees, each at [east, south] of the land's middle, in metres. Each snaps to the centre of its 2 m grid cell.
        trees: Vec<Point>,
        /// Whether players may attack each other in this land, unless they are in the same party.
        pvp: bool = false,
        /// Where new characters, and dead players with no respawn point, appear on the land's `map`: [east, south] of the middle, in metres. If left out, the middle.
        start: Option<Point>,
        /// Whether players may build structures in this land. They never may in a dungeon.
        building: bool = true,
        /// The land's colours, fog and ambient sound.
        look: LandLook = {},
    }
    unless lacks_a_map
}

fn lacks_a_map(land: &Land) -> Option<String> {
    let keys = [land.tile.and(Some("tile")), land.map_at.and(Some("map_at"))];
    let key = keys.into_iter().flatten().chain(land.heights.as_ref().map(|_| "heights")).next()?;
    land.map.is_none().then(|| format!("has `{key}`, which does nothing without a `map`"))
}

impl Land {
    pub(crate) fn compile(self, map: Option<Map>) -> content::Land {
        let (hills, woods) = match (&self.map, &self.heights) {
            (None, _) => (20, 200),
            (Some(_), None) => (0, 0),
            (Some(_), Some(_)) => (8, 0),
        };
        let relief = filled!(Relief {
            radius: self.radius.or(map.as_ref().map(radius_round)).unwrap_or(Length::metres(230)),
            hills: self.hills.unwrap_or(Length::metres(hills)),
            woods: self.woods.unwrap_or(Ratio(woods)),
            wading: self.wading,
            trees: self.trees,
        });
        filled!(content::Land {
            name: name_or_id(self.name, self.id),
            kind: self.kind,
            offset: self.offset,
            relief,
            pvp: self.pvp,
            map,
            start: self.start.unwrap_or_default(),
            no_building: !self.building,
            look: self.look.into()
        })
    }
}

/// Half a map's diagonal, within what a radius may be.
fn radius_round(map: &Map) -> Length {
    let size = map.rect().size();
    let [x, z] = [size.x, size.z].map(|side| i64::from(side.to_millimetres()));
    Length::millimetres(((x * x + z * z).isqrt() / 2).clamp(30_000, 240_000) as i32)
}

table! {
    /// A place that takes players to another land.
    Gate {
        /// The gate's unique id, which the gate at the other end names as its `twin`.
        id: Word,
        /// The id of the land that the gate stands in.
        land: Word,
        /// Where the gate stands: [east, south] of the land's middle, in metres.
        at: Point,
        /// The id of the gate that this one leads to. That gate must lead back to this one.
        twin: Word,
        /// The direction in which players come out of this gate, in degrees: 0 is south and 90 east. If left out, the way that they were going, or near a wall the most open way.
        facing: Option<Angle>,
        /// What a player needs in order to take the gate, such as a level or a key.
        needs: Needs = {},
    }
}

impl From<Gate> for content::Gate {
    fn from(Gate { id: _, land, at, twin, facing, needs }: Gate) -> Self {
        filled!(Self { land: LandId(land), at, twin: GateId(twin), facing, needs: needs.into() })
    }
}
