use serde::{Deserialize, Serialize};

use super::{Content, LandLook, Map, Requirement};
use crate::{Angle, GateId, LandId, Length, Point, Ratio};
use waystone_kernel::tagged;

tagged! {
    /// An island.
    pub struct Land {
        /// What players call it.
        1 => pub name: String,
        /// Whether everyone shares one copy.
        2 => pub kind: LandKind,
        /// Added to the world's seed, so that lands differ.
        3 => pub offset: u64,
        /// The shape of the ground.
        4 => pub relief: Relief,
        /// How it is drawn.
        5 => pub look: LandLook,
        /// Whether players who are not in one party may harm each other here.
        6 => pub pvp: bool,
        /// Its tiles, if it is drawn.
        7 => pub map: Option<Map>,
        /// Where players appear who have no other place. It is the middle, or on its map.
        8 => pub start: Point,
        /// Whether nothing may be built here.
        9 => pub no_building: bool,
    }
}

/// How many copies of a land run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LandKind {
    /// One copy, which always runs.
    #[default]
    Open,
    /// A copy for each player or party that enters.
    Dungeon,
}

tagged! {
    /// What the terrain is generated from, beside the seed.
    pub struct Relief {
        /// About how far the coast is from the middle.
        1 => pub radius: Length,
        /// How high the highest hill may be.
        2 => pub hills: Length,
        /// The share of the ground's cells that hold a tree, in the thick of a wood.
        3 => pub woods: Ratio,
        /// Water deeper than this blocks.
        4 => pub wading: Length,
        /// Trees put down by hand. Each grows near the middle of the 2 m cell that holds its place.
        5 => pub trees: Vec<Point>,
    }
}

tagged! {
    /// A place that takes players to another land.
    pub struct Gate {
        /// The land it stands in.
        1 => pub land: LandId,
        /// Where it stands.
        2 => pub at: Point,
        /// The gate that players come out of, which leads back to this one.
        3 => pub twin: GateId,
        /// Which way travellers come out of it. With none, the way that they were going.
        4 => pub facing: Option<Angle>,
        /// What those who go in need.
        5 => pub needs: Requirement,
    }
}

impl Content {
    /// The gates that stand in `land`.
    pub(crate) fn gates_in(&self, land: LandId) -> impl Iterator<Item = &Gate> {
        self.gates.values().filter(move |gate| gate.land == land)
    }

    /// Whether `land` exists, and everyone shares it.
    pub(crate) fn is_open(&self, land: LandId) -> bool {
        self.lands.get(&land).is_some_and(|land| land.kind == LandKind::Open)
    }

    /// The gate in an open land that a dungeon's exit leads to.
    pub(crate) fn way_out(&self, dungeon: LandId) -> Option<&Gate> {
        let mut twins = self.gates_in(dungeon).filter_map(|gate| self.gates.get(&gate.twin));
        twins.find(|twin| self.is_open(twin.land))
    }

    /// Where to put a player who must leave `dungeon`.
    pub(crate) fn outside(&self, dungeon: LandId) -> Option<(LandId, Point)> {
        let gate = self.way_out(dungeon).filter(|_| !self.is_open(dungeon))?;
        Some((gate.land, gate.at + gate.facing.unwrap_or(Angle::SOUTH).step(self.world.gate_exit)))
    }

    /// Where players appear in `land` who have no other place.
    #[doc(hidden)]
    pub fn start_of(&self, land: LandId) -> Point {
        self.lands.get(&land).map_or(Point::MIDDLE, |land| land.start)
    }

    /// Whether `land` has a map, or may have props.
    pub(crate) fn is_laid_out(&self, land: LandId) -> bool {
        !self.prop_spawns.is_empty() || self.lands.get(&land).is_some_and(|it| it.map.is_some())
    }

    /// Each place where players arrive in `land`, and how far from it they may.
    pub(crate) fn arrivals(&self, land: LandId) -> impl Iterator<Item = (Point, Length)> {
        let gates = self.gates_in(land).map(|gate| (gate.at, self.world.gate_exit));
        gates.chain([(self.start_of(land), Length::ZERO)])
    }

    /// Whether a leash round `home` would reach any of those.
    pub(crate) fn covers_arrival(&self, land: LandId, home: Point, leash: Length) -> bool {
        self.arrivals(land).any(|(place, spread)| home.within(leash + spread, place))
    }
}
