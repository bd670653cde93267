//! Turns the core's types back into tables. Each is built whole, so a new key does not compile until
//! it is here too.

mod combat;
mod creatures;
mod goods;
mod places;

use std::collections::BTreeMap;

use waystone_core::{Content, Word};

pub(crate) use self::combat::rule;
use super::{File, name_or_id};
use crate::read::Row;

/// All of `game` as one file, which names its maps as [`crate::export`] does.
pub(crate) fn decompile(game: &Content) -> File {
    File {
        format: 1,
        retired: game.retired.iter().map(|id| id.0).collect(),
        world: Some(creatures::world(&game.world).into()),
        player: Some(creatures::player(&game.player).into()),
        land: by_id(&game.lands, places::land),
        gate: by_id(&game.gates, |id, row| places::gate(id.0, row)),
        monster: by_id(&game.monsters, |id, row| creatures::monster(id.0, row)),
        spawn: rows(&game.spawns, creatures::spawn),
        camps: rows(&game.camps, |row| creatures::camps(row, game)),
        npc: by_id(&game.npcs, |id, row| creatures::npc(id.0, row)),
        npc_spawn: rows(&game.npc_spawns, creatures::npc_spawn),
        item: by_id(&game.items, |id, row| goods::item(id.0, row)),
        skill: by_id(&game.skills, |id, row| combat::skill(id.0, row)),
        status: by_id(&game.statuses, |id, row| combat::status(id.0, row)),
        area: by_id(&game.areas, |id, row| combat::area(id.0, row)),
        class: by_id(&game.classes, |id, row| creatures::class(id.0, row, &game.player)),
        quest: by_id(&game.quests, |id, row| goods::quest(id.0, row)),
        tile: by_id(&game.tiles, |id, row| places::tile(id.0, row)),
        path: by_id(&game.paths, |id, row| places::path(id.0, row)),
        prop: by_id(&game.props, |id, row| places::prop(id.0, row)),
        prop_spawn: rows(&game.prop_spawns, places::prop_spawn),
        recipe: by_id(&game.recipes, |id, row| goods::recipe(id.0, row)),
        structure: by_id(&game.structures, |id, row| places::structure(id.0, row)),
    }
}

fn by_id<K: Copy, V, T>(table: &BTreeMap<K, V>, row: impl Fn(K, &V) -> T) -> Vec<Row<T>> {
    table.iter().map(|(&id, value)| row(id, value).into()).collect()
}

fn rows<V, T>(list: &[V], row: impl Fn(&V) -> T) -> Vec<Row<T>> {
    list.iter().map(|value| row(value).into()).collect()
}

fn each<V, T>(list: &[V], convert: impl Fn(&V) -> T) -> Vec<T> {
    list.iter().map(convert).collect()
}

/// `value`, unless it is what leaving its key out would give.
fn unless<T: PartialEq>(value: T, usual: T) -> Option<T> {
    (value != usual).then_some(value)
}

fn name(id: Word, name: &str) -> Option<String> {
    unless(name.into(), name_or_id(None, id))
}

/// Those of `choices` that are set.
fn set<T, const N: usize>(choices: [(bool, T); N]) -> Vec<T> {
    choices.into_iter().filter_map(|(is_set, choice)| is_set.then_some(choice)).collect()
}
