//! Checks of props, recipes and structures.

use std::collections::BTreeSet;

use super::ai::{Owner, Signals};
use super::{At, Table, ai, creatures, lands, limits, maps};
use crate::content::{
    Barrier, ItemCount, PropKind, PropLook, PropUse, Recipe, Requirement, StructureKind,
};
use crate::inventory::BAG_SLOTS;
use crate::{Length, Point, PropKindId, Ratio, StructureKindId, Word, caps};

/// The longest side of a solid prop.
const LARGEST_SOLID: Length = Length::metres(32);

pub(super) fn check(root: &mut At<'_>) {
    let (content, signals) = (root.content, Signals::of(root.content));
    for (id, row) in &content.props {
        prop(&mut root.table(Table::Prop).key(id), row, &signals);
    }
    for (index, row) in content.prop_spawns.iter().enumerate() {
        let mut table = root.table(Table::PropSpawn);
        let mut at = table.key(index);
        at.key("land").land(row.land);
        lands::place(&mut at.key("at"), row.at);
        if let Some(kind) =
            at.key("prop").refers(Table::Prop, row.prop.0, content.props.get(&row.prop))
        {
            row.size.into_iter().for_each(|own| size(&mut at, own, kind.blocks));
        }
    }
    for (id, row) in &content.recipes {
        recipe(&mut root.table(Table::Recipe).key(id), row);
    }
    for (id, row) in &content.structures {
        structure(&mut root.table(Table::Structure).key(id), row);
    }
}

/// A kind of prop, or the label of one.
pub(super) fn named(at: &mut At<'_>, name: Word) {
    let is_known = at.content.props.contains_key(&PropKindId(name)) || at.labels.contains(&name);
    at.refers(Table::Prop, name, is_known.then_some(()));
}

pub(super) fn requirement(row: &mut At<'_>, needs: &Requirement) {
    let (content, mut at) = (row.content, row.key("needs"));
    at.key("level").amount(needs.level, 0);
    needs.item.map(|item| at.key("item").item(item));
    needs.quest.map(|id| at.key("quest").refers(Table::Quest, id.0, content.quests.get(&id)));
    needs.open.into_iter().for_each(|name| named(&mut at.key("open"), name));
    needs.slain.map(|id| at.key("slain").refers(Table::Monster, id.0, content.monsters.get(&id)));
}

fn prop(at: &mut At<'_>, kind: &PropKind, signals: &Signals) {
    at.name(&kind.name);
    size(at, kind.size, kind.blocks);
    maps::blocks(at, kind.blocks);
    at.key("door")
        .require(!kind.is_door || kind.blocks != Barrier::NONE, "a door must block something");
    kind.on_use.iter().for_each(|part| on_use(&mut at.key("use"), part));
    at.each("rule", &kind.rules, limits::LIST, |at, rule| {
        ai::rule(at, rule, Owner::Prop(kind), signals)
    });
    look(at, &kind.look);
}

fn size(at: &mut At<'_>, size: Point, blocks: Barrier) {
    let most = if blocks == Barrier::NONE { Length::metres(512) } else { LARGEST_SOLID };
    let (mut at, sides) = (at.key("size"), Length::millimetres(100)..=most);
    _ = at.range(size.x, sides.clone()) && at.range(size.z, sides);
}

fn on_use(at: &mut At<'_>, part: &PropUse) {
    at.key("time_ms").time(part.time, 0);
    requirement(at, &part.needs);
    at.key("spends").require(
        !part.spends || part.needs.item.is_some(),
        "does nothing unless it `needs` an `item`",
    );
    at.each("loot", &part.loot, limits::LIST, creatures::loot);
    at.key("experience").amount(part.experience, 0);
    part.uses.map(|uses| at.key("uses").amount(uses, 1));
    part.respawn.map(|wait| at.key("respawn_ms").time(wait, 1));
}

fn look(at: &mut At<'_>, look: &PropLook) {
    look.height.map(|height| at.key("look.height").millimetres(height, 10..=20_000));
}

fn recipe(at: &mut At<'_>, recipe: &Recipe) {
    at.name(&recipe.name);
    materials(at, &recipe.takes);
    at.key("makes").stack(recipe.makes.item, recipe.makes.count);
    at.key("craft_ms").time(recipe.time, 1);
    at.key("level").amount(recipe.level, 1);
    at.key("experience").amount(recipe.experience, 0);
    if let Some(station) =
        recipe.station.filter(|&id| !at.content.structures.contains_key(&StructureKindId(id)))
    {
        named(&mut at.key("station"), station);
    }
}

fn structure(at: &mut At<'_>, kind: &StructureKind) {
    at.name(&kind.name);
    materials(at, &kind.takes);
    _ = [kind.size.x, kind.size.z]
        .into_iter()
        .all(|side| maps::on_the_grid(&mut at.key("size"), side, StructureKind::LARGEST));
    at.key("health").amount(kind.health, 1);
    maps::blocks(at, kind.blocks);
    at.key("build_ms").time(kind.time, 0);
    at.key("level").amount(kind.level, 1);
    at.key("limit").range(kind.limit, 1..=caps::STRUCTURES);
    at.each("regions", &kind.regions, limits::PARTS, |at, id| {
        _ = at.refers(Table::Prop, id.0, at.content.props.get(id))
    });
    at.key("refund").range(kind.refund, Ratio(0)..=Ratio::ONE);
    look(at, &kind.look);
}

fn materials(row: &mut At<'_>, takes: &[ItemCount]) {
    let content = row.content;
    row.key("takes").require(!takes.is_empty(), "needs at least one material");
    row.each("takes", takes, limits::SHORT_LIST, |at, row| {
        _ = at.key("item").item(row.item) & at.key("count").amount(row.count, 1);
    });
    let mut at = row.key("takes");
    let items = BTreeSet::from_iter(takes.iter().map(|row| row.item));
    at.require(items.len() == takes.len(), "names an item twice; add up its counts");
    let known = takes.iter().filter(|row| content.items.contains_key(&row.item));
    let slots: u64 =
        known.map(|row| u64::from(row.count.div_ceil(content.stack_limit(row.item).max(1)))).sum();
    at.require(
        slots <= BAG_SLOTS as u64,
        format_args!("needs {slots} slots in all, and a bag has {BAG_SLOTS}"),
    );
}
