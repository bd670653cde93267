//! What new content would change, and who would lose what by it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::sync::Arc;

use serde_json::{Value, json};
use waystone_core::inventory::Place;
use waystone_core::{Atlas, Character, Content, Event, Input, Name, Realm, Sheet, Zone};

use crate::Error;
use crate::engine::prepare_reload;

/// A loss names this many of its characters, and counts the rest.
const MOST_NAMED: usize = 100;

/// Tries `atlas` on a copy of the world. `saved` is the store's characters.
pub(super) fn of(
    mut realm: Realm,
    atlas: &Arc<Atlas>,
    saved: Vec<Character>,
) -> Result<Value, Error> {
    let old = Arc::clone(realm.atlas());
    let online = realm.players().iter().filter_map(|&player| realm.character(player));
    let characters =
        BTreeMap::from_iter(saved.into_iter().chain(online).map(|it| (it.sheet.name, it)));
    let mut losses: BTreeMap<String, BTreeSet<Name>> = BTreeMap::new();
    let mut lose = |name, what| _ = losses.entry(what).or_default().insert(name);
    for (&name, character) in &characters {
        lost(&character.sheet, old.content(), atlas.content())
            .into_iter()
            .for_each(|it| lose(name, it));
        let stands = |atlas: &Atlas| {
            atlas
                .island(character.land)
                .is_some_and(|it| it.terrain().reachable(character.position))
        };
        if stands(&old) && !stands(atlas) {
            lose(
                name,
                format!("loses their place in `{}`, and is put at its start", character.land),
            );
        }
    }
    prepare_reload(&mut realm, Arc::clone(atlas))?;
    for happened in realm.step(&[Input::Reload(Arc::clone(atlas.content()))]) {
        if let Event::StructureStowed { owner, kind, is_stowed: true, .. } = happened.event {
            lose(owner, format!("has the structure `{kind}` stowed"));
        }
    }
    let stowed = realm.zones().flat_map(Zone::structures).filter(|(_, it)| it.is_stowed).count();
    let losses = losses.iter().map(|(what, names)| {
        let named = Vec::from_iter(names.iter().take(MOST_NAMED));
        json!({ "what": what, "count": names.len(), "characters": named })
    });
    let Changes { added, removed, altered } = Changes::between(old.content(), atlas.content());
    Ok(json!({
        "added": added,
        "removed": removed,
        "altered": altered,
        "characters": characters.len(),
        "losses": Vec::from_iter(losses),
        "stowed": stowed,
    }))
}

/// What a character has under `old`, and not under `new`.
fn lost(sheet: &Sheet, old: &Content, new: &Content) -> Vec<String> {
    let (was, is) = (sheet.level(old), sheet.level(new));
    let mut lost = Vec::from_iter((is < was).then(|| format!("falls from level {was} to {is}")));
    for (place, stack) in sheet.bag.iter() {
        let fits = |game: &Content| {
            let equip = game.items.get(&stack.item).and_then(|item| item.equip.as_ref());
            equip.is_some_and(|equip| Place::Worn(equip.slot) == place)
        };
        let is_gone = old.items.contains_key(&stack.item) && !new.items.contains_key(&stack.item);
        match (fits(old) && !fits(new), is_gone) {
            (true, _) => lost.push(format!("loses the use of `{}`, which they wear", stack.item)),
            (_, true) => lost.push(format!("loses the use of `{}`, in their bag", stack.item)),
            _ => {}
        }
    }
    let skills = old.skills.keys().filter(|&&id| sheet.knows(old, id) && !sheet.knows(new, id));
    lost.extend(skills.map(|id| format!("loses the skill `{id}`")));
    let class =
        sheet.class.filter(|id| old.classes.contains_key(id) && !new.classes.contains_key(id));
    lost.extend(class.map(|id| format!("loses the class `{id}`")));
    let quests = sheet
        .quests
        .taken()
        .filter(|id| old.quests.contains_key(id) && !new.quests.contains_key(id));
    lost.extend(quests.map(|id| format!("loses the quest `{id}`, which is under way")));
    lost
}

/// Rows, each as its table and its id.
#[derive(Default)]
struct Changes {
    added: Vec<String>,
    removed: Vec<String>,
    altered: Vec<String>,
}

impl Changes {
    fn between(old: &Content, new: &Content) -> Self {
        let mut changes = Self::default();
        macro_rules! compare {
            ($($whole:ident $name:literal),+; $($keyed:ident $table:literal),+) => {
                $(changes.altered.extend((old.$whole != new.$whole).then(|| $name.into()));)+
                $(changes.compare($table, &old.$keyed, &new.$keyed);)+
            };
        }
        compare!(
            world "world", player "player", retired "retired", spawns "spawns", camps "camps",
            npc_spawns "NPC spawns", prop_spawns "prop spawns";
            lands "land", gates "gate", monsters "monster", npcs "npc", items "item", skills "skill",
            quests "quest", statuses "status", areas "area", classes "class", tiles "tile",
            paths "path", props "prop", recipes "recipe", structures "structure"
        );
        changes
    }

    fn compare<K: Ord + Display, V: PartialEq>(
        &mut self,
        table: &str,
        old: &BTreeMap<K, V>,
        new: &BTreeMap<K, V>,
    ) {
        for id in BTreeSet::from_iter(old.keys().chain(new.keys())) {
            let list = match (old.get(id), new.get(id)) {
                (None, _) => &mut self.added,
                (_, None) => &mut self.removed,
                (was, is) if was != is => &mut self.altered,
                _ => continue,
            };
            list.push(format!("{table} `{id}`"));
        }
    }
}
