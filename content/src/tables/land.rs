//! Lands and gates.

use waystone_core::content::{self, LandKind, Relief};
use waystone_core::{Angle, GateId, LandId, Length, Point, Ratio, Word};

use super::look::LandLook;
use super::prop::Needs;
use super::{filled, name_or_id};
use crate::read::table;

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
        /// About how far the coast is from the middle, in metres.
        radius: Length = 230,
        /// How high the highest hill may be, in metres.
        hills: Length = 20,
        /// The share of 2 m cells that hold a tree in the thick of a wood, from 0 to 1.
        woods: Ratio = 0.2,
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
}

impl From<Land> for content::Land {
    fn from(land: Land) -> Self {
        let Land {
            id,
            name,
            kind,
            offset,
            radius,
            hills,
            woods,
            wading,
            trees,
            pvp,
            start,
            building,
            look,
        } = land;
        let relief = filled!(Relief { radius, hills, woods, wading, trees });
        filled!(Self {
            name: name_or_id(name, id),
            kind,
            offset,
            relief,
            pvp,
            start: start.unwrap_or_default(),
            no_building: !building,
            look: look.into()
        })
    }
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
