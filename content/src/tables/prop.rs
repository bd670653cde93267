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
    /// A kind of prop, such as a door, a lever or a chest.
    Prop {
        /// The prop's unique id, which other rows refer to.
        id: Word,
        /// What players call one. If left out, it is made from the id.
        name: Option<String>,
        /// The prop's footprint before it is rotated: [east-west, north-south], in metres, rounded to half metres.
        size: Point = [1, 1],
        /// What the prop stops: `feet` (movement), `sight`, `blows` (attacks other than projectiles) and `projectiles`. If left out, a door stops all four, a `look.shape` of `none` or `plate` nothing, and the rest `feet`.
        blocks: Option<Vec<Blocked>>,
        /// Whether the prop is a door, which blocks nothing while it is open.
        door: bool = false,
        /// Whether the prop starts open.
        open: bool = false,
        /// Lets players use the prop, and sets what that needs and gives.
        r#use: Option<Use>,
        /// The prop's scripted reactions, each a trigger (`when`) and its actions (`do`).
        rule: Vec<Rule>,
        /// Whether players may build structures on the ground that the prop covers.
        building: bool = true,
        /// Whether generated trees and monster camps are kept off the ground that the prop covers.
        clearing: bool = false,
        /// How the prop is drawn.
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
        /// How long a player must stand still to use the prop.
        time_ms: Ticks = 0,
        /// What a player needs in order to use the prop, such as a key or a tool. Shutting a door needs nothing.
        needs: Needs = {},
        /// Whether using the prop consumes one of the item in `needs`. A door then stays unlocked until it resets.
        spends: bool = false,
        /// The items and gold that each use of the prop may give. Each row is rolled separately.
        loot: Vec<Loot>,
        /// The experience for each use of the prop.
        experience: u32 = 0,
        /// How many times the prop can be used, by all players together. The last use opens it. If left out, there is no limit.
        uses: Option<u32>,
        /// How long after its latest use the prop resets to its starting state. If left out, it never resets.
        respawn_ms: Option<Ticks>,
        /// Whether each use switches the prop between open and shut. If left out, true only for a door.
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
    /// Requirements, all of which must be met.
    Needs {
        /// The lowest level that the player may have.
        level: Option<u32>,
        /// The id of an item that the player must carry or wear.
        item: Option<Word>,
        /// The id of a quest that the player must have finished.
        quest: Option<Word>,
        /// A prop id or label. Every such prop in the land must be open.
        open: Option<Word>,
        /// A monster id. Every such monster in the land must be dead.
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
        /// The id of the prop to place.
        prop: Word,
        /// The id of the land to place the prop in. If left out, the land where new characters begin.
        land: Option<Word>,
        /// Where the prop's centre is: [east, south] of the land's middle, in metres.
        at: Point,
        /// The direction that the prop faces, in degrees: 0 is south and 90 east. Its footprint turns to the nearest 90.
        facing: Angle = 0,
        /// This prop's footprint before it is rotated: [east-west, north-south], in metres. If left out, the `size` in its `[[prop]]` row.
        size: Option<Point>,
        /// A name by which rules and requirements can tell this prop from others with the same id.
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
        /// The built-in shape, stretched to fill the footprint. `none` draws nothing, as for a region. If left out, `crate`, or `door` for a door and `palisade` for a structure.
        shape: Option<PropShape>,
        /// The shape's main colour. If left out, the default for that shape.
        colour: Option<Colour>,
        /// The shape's height, in metres. If left out, the default for that shape.
        height: Option<Length>,
        /// Whether the prop's name is shown on the player's map.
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
