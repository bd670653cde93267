//! Props: doors, levers, chests, nodes, stations, scenery and regions.

use waystone_core::content::{self, Barrier, Colour, PropKind, PropShape, PropUse, Requirement};
use waystone_core::{
    Angle, Content, ItemId, Length, MonsterKindId, Point, PropKindId, QuestId, Ticks, Word,
};

use super::ai::Rule;
use super::creature::{Loot, land_or_start};
use super::tile::{Blocked, barrier};
use super::{filled, name_or_id};
use crate::read::{choices, table};

table! {
    /// What the props of one kind share. What they do is the parts they have.
    Prop {
        /// What other rows call it.
        id: Word,
        /// What players call one. If left out, it is made from the id.
        name: Option<String>,
        /// How far one runs [east, south] before it is turned, in metres. It is rounded to halves.
        size: Point = [1, 1],
        /// Which of `feet`, `sight`, `blows` and `projectiles` it stops. If left out: a door all, a region or a plate none, and any other `feet`.
        blocks: Option<Vec<Blocked>>,
        /// Whether it stops nothing while it is open.
        door: bool = false,
        /// Whether it begins open.
        open: bool = false,
        /// Lets players use it.
        r#use: Option<Use>,
        /// What it does when.
        rule: Vec<Rule>,
        /// Whether players may build on the ground that it covers.
        building: bool = true,
        /// Whether it keeps wild trees and camps off its ground.
        clearing: bool = false,
        /// How it is drawn.
        look: PropLook = {},
    }
}

impl From<Prop> for PropKind {
    fn from(prop: Prop) -> Self {
        let look = prop.look.compile(if prop.door { PropShape::Door } else { PropShape::Crate });
        let usual = match look.shape {
            _ if prop.door => Barrier::ALL,
            PropShape::None | PropShape::Plate => Barrier::NONE,
            _ => Barrier::FEET,
        };
        filled!(Self {
            name: name_or_id(prop.name, prop.id),
            size: prop.size,
            blocks: prop.blocks.map_or(usual, barrier),
            is_door: prop.door,
            starts_open: prop.open,
            on_use: prop.r#use.map(|part| part.compile(prop.door)),
            rules: prop.rule.into_iter().map(Into::into).collect(),
            no_building: !prop.building,
            is_clearing: prop.clearing,
            look,
        })
    }
}

table! {
    /// The part that lets players use a prop.
    Use {
        /// How long its user must stand still.
        time_ms: Ticks = 0,
        /// What its user needs, such as a key or a tool. Shutting a door needs nothing.
        needs: Needs = {},
        /// Whether one of the item that it needs is used up. A door then needs nothing more.
        spends: bool = false,
        /// What each use may give. Each row is rolled by itself.
        loot: Vec<Loot>,
        /// The experience for each use.
        experience: u32 = 0,
        /// How many uses it has. It opens with the last. If left out, there is no end to them.
        uses: Option<u32>,
        /// How long after a use it is as it began. If left out, never.
        respawn_ms: Option<Ticks>,
        /// Whether each use opens it, or shuts it if it is open. If left out, only a door's does.
        toggles: Option<bool>,
    }
}

impl Use {
    fn compile(self, is_door: bool) -> PropUse {
        filled!(PropUse {
            time: self.time_ms,
            needs: self.needs.into(),
            spends: self.spends,
            loot: self.loot.into_iter().map(Into::into).collect(),
            experience: self.experience,
            uses: self.uses,
            respawn: self.respawn_ms,
            toggles: self.toggles.unwrap_or(is_door),
        })
    }
}

table! {
    /// What must all hold.
    Needs {
        /// The player's least level.
        level: Option<u32>,
        /// An item that the player carries or wears.
        item: Option<Word>,
        /// A quest that the player has finished.
        quest: Option<Word>,
        /// A kind or label of prop, all of which in the zone are open.
        open: Option<Word>,
        /// A kind of monster, all of which that live in the zone are dead.
        slain: Option<Word>,
    }
}

impl From<Needs> for Requirement {
    fn from(Needs { level, item, quest, open, slain }: Needs) -> Self {
        filled!(Self {
            level: level.unwrap_or(0),
            item: item.map(ItemId),
            quest: quest.map(QuestId),
            open,
            slain: slain.map(MonsterKindId),
        })
    }
}

table! {
    /// Where one prop stands.
    PropSpawn {
        /// Its kind.
        prop: Word,
        /// Its land. If left out, the land where new characters begin.
        land: Option<Word>,
        /// Its middle: [east, south] of the land's, in metres.
        at: Point,
        /// Where it faces, in degrees from south toward east. Its ground turns by the nearest quarter.
        facing: Angle = 0,
        /// Its size before it is turned. If left out, its kind's.
        size: Option<Point>,
        /// A name by which rules can tell it from others of its kind.
        label: Option<Word>,
    }
}

impl PropSpawn {
    pub(crate) fn compile(self, game: &Content) -> content::PropSpawn {
        let Self { prop, land, at, facing, size, label } = self;
        let land = land_or_start(land, game);
        filled!(content::PropSpawn { prop: PropKindId(prop), land, at, yaw: facing, size, label })
    }
}

table! {
    /// How a prop or a structure is drawn.
    PropLook {
        /// The built-in shape, which is stretched to fill its ground. A region's is `none`.
        shape: Option<PropShape>,
        /// Its main colour. If left out, the shape's own.
        colour: Option<Colour>,
        /// How tall it stands, in metres. If left out, as the shape does.
        height: Option<Length>,
        /// Whether maps show its name.
        landmark: bool = false,
    }
}

impl PropLook {
    pub(super) fn compile(self, usual: PropShape) -> content::PropLook {
        let Self { shape, colour, height, landmark } = self;
        filled!(content::PropLook { shape: shape.unwrap_or(usual), colour, height, landmark })
    }
}

choices! {
    PropShape {
        "crate" => Crate, "none" => None, "door" => Door, "portcullis" => Portcullis, "lever" => Lever,
        "chest" => Chest, "plate" => Plate, "barrel" => Barrel, "table" => Table, "anvil" => Anvil,
        "fire" => Fire, "well" => Well, "sign" => Sign, "lamp" => Lamp, "pillar" => Pillar, "rock" => Rock,
        "bush" => Bush, "tree" => Tree, "palisade" => Palisade, "wall" => Wall, "tent" => Tent,
        "grave" => Grave, "stall" => Stall, "cauldron" => Cauldron, "brazier" => Brazier
    }
}
