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
        /// The number of the file's format, which a later release may need to raise.
        format: u32 = 1,
        /// Item ids that may never be used again, because old bags may hold them.
        retired: Vec<Word>,
        /// Numbers that hold everywhere. One file may have this.
        world: Option<Row<World>>,
        /// Numbers that hold for every player. One file may have this.
        player: Option<Row<Player>>,
        /// The islands.
        land: Vec<Row<Land>>,
        /// The ways between them.
        gate: Vec<Row<Gate>>,
        /// The kinds of monster.
        monster: Vec<Row<Monster>>,
        /// Monsters with a fixed home.
        spawn: Vec<Row<Spawn>>,
        /// Groups of monsters at places that the seed picks.
        camps: Vec<Row<Camps>>,
        /// The kinds of NPC.
        npc: Vec<Row<Npc>>,
        /// Where NPCs stand.
        npc_spawn: Vec<Row<NpcSpawn>>,
        /// The items.
        item: Vec<Row<Item>>,
        /// The skills.
        skill: Vec<Row<Skill>>,
        /// The statuses.
        status: Vec<Row<Status>>,
        /// The kinds of area that last on the ground.
        area: Vec<Row<Area>>,
        /// The classes.
        class: Vec<Row<Class>>,
        /// The quests.
        quest: Vec<Row<Quest>>,
        /// The kinds of tile that maps are drawn with.
        tile: Vec<Row<Tile>>,
        /// The paths that monsters patrol.
        path: Vec<Row<Path>>,
        /// The kinds of prop: doors, levers, chests, nodes, stations, scenery and regions.
        prop: Vec<Row<Prop>>,
        /// Where props stand.
        prop_spawn: Vec<Row<PropSpawn>>,
        /// The recipes.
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
