//! Recipes and structures.

use waystone_core::content::{self, Barrier, ItemCount, PropShape, StructureKind};
use waystone_core::{ItemId, Point, PropKindId, Ratio, Ticks, Word};

use super::prop::PropLook;
use super::tile::{Blocked, barrier};
use super::{filled, ids, name_or_id};
use crate::read::table;

table! {
    /// An item and a count.
    Items {
        /// The item's id.
        item: Word,
        /// How many of the item.
        count: u32 = 1,
    }
}

impl From<Items> for ItemCount {
    fn from(Items { item, count }: Items) -> Self {
        filled!(Self { item: ItemId(item), count })
    }
}

table! {
    /// A way to turn items into another.
    Recipe {
        /// The recipe's unique id, which a command to craft refers to.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// The materials that crafting consumes from the player's bag.
        takes: Vec<Items>,
        /// The item that the recipe makes, and how many, up to the item's `stack` size.
        makes: Items,
        /// How long the crafter must stand still.
        craft_ms: Ticks = 1_000,
        /// The level that a player needs to craft the recipe.
        level: u32 = 1,
        /// The id of the prop or structure, or the label of the prop, that the crafter must be near. If left out, the recipe can be crafted anywhere.
        station: Option<Word>,
        /// The experience for crafting the recipe.
        experience: u32 = 0,
    }
}

impl From<Recipe> for content::Recipe {
    fn from(
        Recipe { id, name, takes, makes, craft_ms, level, station, experience }: Recipe,
    ) -> Self {
        filled!(Self {
            name: name_or_id(name, id),
            takes: takes.into_iter().map(Into::into).collect(),
            makes: makes.into(),
            time: craft_ms,
            level,
            station,
            experience,
        })
    }
}

table! {
    /// Something that players may build in open lands.
    Structure {
        /// The structure's unique id, which saved worlds and a command to build refer to.
        id: Word,
        /// What players call one. If left out, it is made from the id.
        name: Option<String>,
        /// The materials that building consumes from the player's bag.
        takes: Vec<Items>,
        /// The structure's footprint before it is rotated: [east-west, north-south], in whole or half metres.
        size: Point = [1, 1],
        /// How much damage destroys the structure.
        health: u32 = 100,
        /// What the structure stops: `feet` (movement), `sight`, `blows` (attacks other than projectiles) and `projectiles`. If left out, all four.
        blocks: Option<Vec<Blocked>>,
        /// How long the builder must stand still.
        build_ms: Ticks = 0,
        /// The level that a player needs to build the structure.
        level: u32 = 1,
        /// How many of this structure one player may have in one land.
        limit: u32 = 10,
        /// The ids of region props, one of which the structure must be built inside. If left out, it may be built anywhere.
        regions: Vec<Word>,
        /// The fraction of the materials that the owner gets back for taking down an undamaged structure, from 0 to 1.
        refund: Ratio = 0.5,
        /// Whether other players may damage the structure even in a land without `pvp`.
        raidable: bool = false,
        /// How the structure is drawn.
        look: PropLook = {},
    }
}

impl From<Structure> for StructureKind {
    fn from(row: Structure) -> Self {
        filled!(Self {
            name: name_or_id(row.name, row.id),
            takes: row.takes.into_iter().map(Into::into).collect(),
            size: row.size,
            health: row.health,
            blocks: row.blocks.map_or(Barrier::ALL, barrier),
            time: row.build_ms,
            level: row.level,
            limit: row.limit,
            regions: ids(row.regions, PropKindId),
            refund: row.refund,
            raidable: row.raidable,
            look: row.look.compile(PropShape::Palisade),
        })
    }
}
