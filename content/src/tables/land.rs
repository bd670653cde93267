//! Lands and gates.

use waystone_core::content::{self, LandKind, Map, Relief};
use waystone_core::{Angle, GateId, LandId, Length, Point, Ratio, Word};

use super::look::LandLook;
use super::prop::Needs;
use super::{filled, name_or_id};
use crate::read::{Row, table};

table! {
    /// An island.
    Land {
        /// What other rows call it.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// An open land has one copy. A dungeon has one for each player or party.
        kind: LandKind = "open",
        /// Added to the world's seed, so that lands differ.
        offset: u64 = 0,
        /// A map drawn in Tiled: the path of a `.tmx` file, from this file's folder.
        map: Option<Row<String>>,
        /// The side of one of the map's tiles, in metres: a multiple of 0.5. If left out, 1.
        tile: Option<Length>,
        /// Where the map's centre is: [east, south] of the middle, in metres. If left out, the middle.
        map_at: Option<Point>,
        /// The path of a grey PNG that is stretched over the map. White is as high as `hills`.
        heights: Option<Row<String>>,
        /// About how far the coast is from the middle, in metres. If left out, 230, or with a map no island round it.
        radius: Option<Length>,
        /// How high the highest hill may be, in metres. If left out, 20, or 0 with a map, or 8 with `heights`.
        hills: Option<Length>,
        /// The share of 2 m cells that hold a tree in the thick of a wood, from 0 to 1. If left out, 0.2, or 0 with a map.
        woods: Option<Ratio>,
        /// Water deeper than this blocks, in metres.
        wading: Length = 0.6,
        /// More trees, each at [east, south]. One grows in the middle of the 2 m cell there.
        trees: Vec<Point>,
        /// Whether players who are not in one party may harm each other there.
        pvp: bool = false,
        /// Where players appear who have no other place, on its map. If left out, the middle.
        start: Option<Point>,
        /// Whether players may build there, if it is open.
        building: bool = true,
        /// How it is drawn.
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
        /// What its twin calls it.
        id: Word,
        /// The land it stands in.
        land: Word,
        /// Where it stands: [east, south] of the middle, in metres.
        at: Point,
        /// The gate that players come out of, which must lead back to this one.
        twin: Word,
        /// Which way travellers come out, in degrees from south toward east. If left out, the way that they were going, or near a wall the most open way.
        facing: Option<Angle>,
        /// What those who go in need.
        needs: Needs = {},
    }
}

impl From<Gate> for content::Gate {
    fn from(Gate { id: _, land, at, twin, facing, needs }: Gate) -> Self {
        filled!(Self { land: LandId(land), at, twin: GateId(twin), facing, needs: needs.into() })
    }
}
