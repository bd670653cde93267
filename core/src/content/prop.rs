//! Props: doors, levers, chests, nodes, stations, scenery and regions.

use serde::{Deserialize, Serialize};
use waystone_kernel::tagged;

use super::{AiRule, Barrier, Colour, Loot};
use crate::{
    Angle, ItemId, LandId, Length, MonsterKindId, Point, PropKindId, QuestId, Ticks, Word,
};

tagged! {
    /// What the props of one kind share. What they do is the parts that they have.
    pub struct PropKind {
        /// What players call one.
        1 => pub name: String,
        /// How far one runs east and south, before it is turned.
        2 => pub size: Point,
        /// What it stops.
        3 => pub blocks: Barrier,
        /// Whether it stops nothing while it is open.
        4 => pub is_door: bool,
        /// Whether it begins open.
        5 => pub starts_open: bool,
        /// What using it takes and gives, if players can use it.
        6 => pub on_use: Option<PropUse>,
        /// What it does, and what sets each off.
        7 => pub rules: Vec<AiRule>,
        /// Whether nothing may be built on the ground that it covers.
        8 => pub no_building: bool,
        /// How it is drawn.
        9 => pub look: PropLook,
        /// Whether it keeps wild trees and camps off its ground.
        10 => pub is_clearing: bool,
    }
}

tagged! {
    /// The part that lets players use a prop. One that has only so many uses opens with the last.
    pub struct PropUse {
        /// How long its user must stand still.
        1 => pub time: Ticks,
        /// What its user needs. Shutting a door needs nothing.
        2 => pub needs: Requirement,
        /// Whether one of the item that it needs is used up. A door then needs nothing more.
        3 => pub spends: bool,
        /// What each use may give. Clients never see these.
        4 => pub loot: Vec<Loot>,
        /// The experience for each use.
        5 => pub experience: u32,
        /// How many uses it has, unless there is no end to them.
        6 => pub uses: Option<u32>,
        /// How long after a use it is as it began, if it ever is.
        7 => pub respawn: Option<Ticks>,
        /// Whether each use opens it, or shuts it if it is open.
        8 => pub toggles: bool,
    }
}

tagged! {
    /// What must all hold, for a gate, a prop or a rule.
    #[derive(Copy)]
    pub struct Requirement {
        /// The least level.
        1 => pub level: u32,
        /// An item that is carried or worn.
        2 => pub item: Option<ItemId>,
        /// A quest that has been finished.
        3 => pub quest: Option<QuestId>,
        /// Each prop in the zone that has this kind or label is open.
        4 => pub open: Option<Word>,
        /// Each monster of this kind that has a home in the zone is dead.
        5 => pub slain: Option<MonsterKindId>,
    }
}

tagged! {
    /// Where one prop stands.
    #[derive(Copy)]
    pub struct PropSpawn {
        /// Its kind.
        1 => pub prop: PropKindId,
        /// Its land.
        2 => pub land: LandId,
        /// Its middle.
        3 => pub at: Point,
        /// Where it faces. Its ground turns by the nearest quarter.
        4 => pub yaw: Angle,
        /// Its size before it is turned, if not its kind's.
        5 => pub size: Option<Point>,
        /// A name by which rules can tell it from others of its kind.
        6 => pub label: Option<Word>,
    }
}

tagged! {
    /// How a prop or a structure is drawn. The shape is stretched to fill its ground.
    #[derive(Copy)]
    pub struct PropLook {
        /// The built-in shape.
        1 => pub shape: PropShape,
        /// Its main colour, if not the shape's own.
        2 => pub colour: Option<Colour>,
        /// How tall it stands, if not as the shape does.
        3 => pub height: Option<Length>,
        /// Whether maps show its name.
        4 => pub landmark: bool,
    }
}

/// The built-in shapes of props and structures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is what its name says")]
pub enum PropShape {
    #[default]
    Crate,
    /// It is not drawn, as a region is not.
    None,
    Door,
    Portcullis,
    Lever,
    Chest,
    /// A pressure plate.
    Plate,
    Barrel,
    Table,
    Anvil,
    Fire,
    Well,
    Sign,
    Lamp,
    Pillar,
    Rock,
    Bush,
    Tree,
    Palisade,
    Wall,
    Tent,
    Grave,
    Stall,
    Cauldron,
    Brazier,
}
