//! The tables as designers write them, and how each becomes the core's type.
//!
//! The doc comments here are what an editor shows beside a key.

mod ai;
mod craft;
mod creature;
mod decompile;
mod effect;
mod item;
mod land;
mod look;
mod player;
mod prop;
mod quest;
mod skill;
mod status;
mod tile;

pub(crate) use craft::{Recipe, Structure};
pub(crate) use creature::{Camps, Monster, Npc, NpcSpawn, Path, Spawn};
pub(crate) use decompile::{decompile, rule};
pub(crate) use item::Item;
pub(crate) use land::{Gate, Land};
pub(crate) use player::{Class, Player, World};
pub(crate) use prop::{Prop, PropSpawn};
pub(crate) use quest::Quest;
pub(crate) use skill::Skill;
pub(crate) use status::{Area, Status};
pub(crate) use tile::{BUILT_IN_TILES, Tile};
use waystone_core::Word;

use crate::read::{Row, table};

/// Builds one of the core's `non_exhaustive` structs, which cannot be written as literals here.
macro_rules! filled {
    ($type:path { $($field:ident $(: $value:expr)?),+ $(,)? }) => {{
        let mut row = <$type>::default();
        $(row.$field = $crate::tables::filled!(@ $field $($value)?);)+
        row
    }};
    (@ $field:ident) => { $field };
    (@ $field:ident $value:expr) => { $value };
}
pub(crate) use filled;

table! {
    /// One file of a Waystone game. Any table may be in any file.
    File {
        /// The version of the content format that this file is written in.
        format: u32 = 1,
        /// The ids of removed items. No item may take one again, because saved bags may still hold the old item.
        retired: Vec<Word>,
        /// Settings for the whole world. Only one file may have this table.
        world: Option<Row<World>>,
        /// The stats and starting items of every player. Only one file may have this table.
        player: Option<Row<Player>>,
        /// The game's places: open lands, which everyone shares, and dungeons.
        land: Vec<Row<Land>>,
        /// The portals that take players from one land to another.
        gate: Vec<Row<Gate>>,
        /// The kinds of monster.
        monster: Vec<Row<Monster>>,
        /// Single monsters, each placed at a fixed point.
        spawn: Vec<Row<Spawn>>,
        /// Groups of monsters, placed at random by the world's seed.
        camps: Vec<Row<Camps>>,
        /// The kinds of NPC.
        npc: Vec<Row<Npc>>,
        /// Where NPCs stand.
        npc_spawn: Vec<Row<NpcSpawn>>,
        /// The items.
        item: Vec<Row<Item>>,
        /// The skills.
        skill: Vec<Row<Skill>>,
        /// The buffs and debuffs.
        status: Vec<Row<Status>>,
        /// The kinds of lasting ground effect, such as a pool of fire.
        area: Vec<Row<Area>>,
        /// The character classes that players choose from.
        class: Vec<Row<Class>>,
        /// The quests.
        quest: Vec<Row<Quest>>,
        /// The kinds of tile that maps are drawn with.
        tile: Vec<Row<Tile>>,
        /// The paths that monsters patrol.
        path: Vec<Row<Path>>,
        /// The kinds of placed object: doors, levers, chests, gathering nodes, crafting stations, scenery and trigger regions.
        prop: Vec<Row<Prop>>,
        /// Where props stand.
        prop_spawn: Vec<Row<PropSpawn>>,
        /// The crafting recipes.
        recipe: Vec<Row<Recipe>>,
        /// What players may build.
        structure: Vec<Row<Structure>>,
    }
}

/// The name that was written, or one made from the id: `ash_blade` gives `Ash Blade`.
fn name_or_id(name: Option<String>, id: Word) -> String {
    // Only ASCII changes case, since Unicode's tables differ between compilers.
    let capitalised = |word: &str| {
        let mut word = word.to_owned();
        word.get_mut(..1).map(str::make_ascii_uppercase);
        word
    };
    name.unwrap_or_else(|| Vec::from_iter(id.as_str().split('_').map(capitalised)).join(" "))
}

fn ids<T>(words: Vec<Word>, id: fn(Word) -> T) -> Vec<T> {
    words.into_iter().map(id).collect()
}

/// The one that was written, of keys that rule each other out.
fn the_one<T>(keys: impl IntoIterator<Item = Option<T>>) -> Option<T> {
    let mut written = keys.into_iter().flatten();
    written.next().filter(|_| written.next().is_none())
}
