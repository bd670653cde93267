//! Recipes and structures.

use waystone_core::content::{self, Barrier, ItemCount, PropShape, StructureKind};
use waystone_core::{ItemId, Point, PropKindId, Ratio, Ticks, Word};

use super::prop::PropLook;
use super::tile::{Blocked, barrier};
use super::{filled, ids, name_or_id};
use crate::read::table;

table! {
    /// So many of one item.
    Items {
        /// The item's id.
        item: Word,
        /// How many.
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
        /// What commands call it.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// The materials, which must be in the bag.
        takes: Vec<Items>,
        /// The product, up to what a slot holds.
        makes: Items,
        /// How long the crafter must stand still.
        craft_ms: Ticks = 1_000,
        /// The level that it needs.
        level: u32 = 1,
        /// The kind of prop or structure that must be in reach. If left out, it is made anywhere.
        station: Option<Word>,
        /// The experience for making it.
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
        /// What commands, and saved worlds, call it.
        id: Word,
        /// What players call one. If left out, it is made from the id.
        name: Option<String>,
        /// The materials, which must be in the bag.
        takes: Vec<Items>,
        /// How far one runs [east, south] before it is turned, in whole or half metres.
        size: Point = [1, 1],
        /// How much damage destroys one.
        health: u32 = 100,
        /// Which of `feet`, `sight`, `blows` and `projectiles` it stops. If left out, all.
        blocks: Option<Vec<Blocked>>,
        /// How long the builder must stand still.
        build_ms: Ticks = 0,
        /// The level that it needs.
        level: u32 = 1,
        /// How many of them one player may have in one land.
        limit: u32 = 10,
        /// The kinds of region that it must be built inside. If left out, it may be built anywhere.
        regions: Vec<Word>,
        /// The share of its materials that taking down a whole one gives back, from 0 to 1.
        refund: Ratio = 0.5,
        /// Whether other players may damage it in any land, and not only in one with `pvp`.
        raidable: bool = false,
        /// How it is drawn.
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
