use serde::{Deserialize, Serialize};

use super::{Content, LandLook};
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
        Some((gate.land, gate.at + Angle::SOUTH.step(self.world.gate_exit)))
    }

    /// Whether a leash round `home` would reach the middle, or anywhere that a traveller arrives.
    pub(crate) fn covers_arrival(&self, land: LandId, home: Point, leash: Length) -> bool {
        home.within(leash, Point::MIDDLE)
            || self.gates_in(land).any(|gate| home.within(leash + self.world.gate_exit, gate.at))
    }
}
