//! Checks of monsters and NPCs, and of where they are put.

use super::{At, Table, ai, lands, limits, looks, statuses};
use crate::content::{Camps, Content, Loot, MonsterKind, NpcKind, Prize, Spawn};
use crate::{Length, MonsterKindId, Point, Ratio};

pub(super) fn check(root: &mut At<'_>) {
    let content = root.content;
    let signals = ai::Signals::of(content);
    for (id, row) in &content.monsters {
        monster(&mut root.table(Table::Monster).key(id), row, &signals);
    }
    for (index, row) in content.spawns.iter().enumerate() {
        spawn(&mut root.table(Table::Spawn).key(index), row);
    }
    for (index, row) in content.camps.iter().enumerate() {
        camps(&mut root.table(Table::Camps).key(index), row, &content.camps[..index]);
    }
    for (id, row) in &content.npcs {
        npc(&mut root.table(Table::Npc).key(id), row);
    }
    for (index, row) in content.npc_spawns.iter().enumerate() {
        let mut table = root.table(Table::NpcSpawn);
        let mut at = table.key(index);
        at.key("npc").refers(Table::Npc, row.npc.0, content.npcs.get(&row.npc));
        at.key("land").land(row.land);
        lands::place(&mut at.key("at"), row.at);
    }
}

fn monster(at: &mut At<'_>, kind: &MonsterKind, signals: &ai::Signals) {
    at.name(&kind.name);
    at.key("level").amount(kind.level, 1);
    at.key("health").amount(kind.health, 1);
    at.key("shield").amount(kind.shield, 0);
    at.key("armour").amount(kind.armour, 0);
    at.key("experience").amount(kind.experience, 0);
    at.key("attack").weapon(&kind.attack);
    at.key("sight").millimetres(kind.sight, 0..=32_000);
    if at.key("leash").millimetres(kind.leash, 0..=32_000)
        && at.key("wander").millimetres(kind.wander, 0..=32_000)
    {
        let rule = format_args!("is past its leash of {} m", kind.leash);
        at.key("wander").require(kind.wander <= kind.leash, rule);
    }
    if at.key("rest_min_ms").time(kind.rest_min, 1) & at.key("rest_max_ms").time(kind.rest_max, 1) {
        let rule = format_args!("is less than its rest_min_ms of {}", kind.rest_min.to_millis());
        at.key("rest_max_ms").require(kind.rest_min <= kind.rest_max, rule);
    }
    at.pace(kind.pace);
    at.key("respawn_ms").time(kind.respawn, 1);
    at.each("loot", &kind.loot, limits::LIST, loot);
    looks::figure(&mut at.key("look"), &kind.look);
    at.size(kind.size);
    at.each("skills", &kind.skills, limits::PARTS, |at, &skill| _ = at.skill(skill));
    at.each("immune", &kind.immune, limits::LIST, |at, &status| _ = at.status(status));
    statuses::innate(at, &kind.statuses);
    kind.credit.into_iter().for_each(|share| at.key("credit").share(share));
    at.each("rule", &kind.rules, limits::LIST, |at, rule| {
        ai::rule(at, rule, ai::Owner::Monster(kind), signals)
    });
}

pub(super) fn loot(at: &mut At<'_>, row: &Loot) {
    at.key("chance").range(row.chance, Ratio(0)..=Ratio::ONE);
    let (key, most) = match row.prize {
        Prize::Gold => ("gold", limits::AMOUNT),
        Prize::Item(id) if at.key("item").item(id) => {
            ("count", at.content.stack_limit(id).saturating_mul(crate::inventory::BAG_SLOTS as u32))
        }
        Prize::Item(_) => return,
    };
    let mut at = at.key(key);
    let (min, max) = (row.min, row.max);
    _ = at.require(min <= max, format_args!("the least, {min}, exceeds the most, {max}"))
        && at.range(min, 1..=most)
        && at.range(max, 1..=most);
}

fn kind_of<'a>(at: &mut At<'a>, id: MonsterKindId) -> Option<&'a MonsterKind> {
    let kind = at.content.monsters.get(&id);
    at.key("monster").refers(Table::Monster, id.0, kind)
}

fn spawn(at: &mut At<'_>, row: &Spawn) {
    at.key("land").land(row.land);
    lands::place(&mut at.key("at"), row.at);
    let paths = &at.content.paths;
    row.patrol.map(|id| at.key("patrol").refers(Table::Path, id.0, paths.get(&id)));
    let content = at.content;
    // Where there are walls, it is asked later whether one is between.
    if let Some(kind) = kind_of(at, row.monster)
        && !content.is_laid_out(row.land)
        && let Some(danger) =
            danger(content, row, |(place, spread)| row.at.within(kind.leash + spread, place))
    {
        let rule = format_args!(
            "its {} m leash covers the land's middle or where travellers arrive: {danger}",
            kind.leash
        );
        at.key("at").require(false, rule);
    }
}

/// The first place of arrival that `is_exposed` to the monster of `row`, and the ways out, in words.
pub(super) fn danger(
    content: &Content,
    row: &Spawn,
    is_exposed: impl Fn((Point, Length)) -> bool,
) -> Option<String> {
    let (monster, land) = (row.monster, row.land);
    let (at, _) = content.arrivals(land).find(|&arrival| is_exposed(arrival))?;
    let gate = content.gates.iter().find(|(_, gate)| (gate.land, gate.at) == (land, at));
    let has_map = content.lands.get(&land).is_some_and(|land| land.map.is_some());
    let appear = "where players appear and respawn";
    let (place, other_way) = match gate {
        Some((id, _)) => (format!("the gate `{id}`"), " or the gate"),
        None if at != Point::MIDDLE => {
            (format!("the start of `{land}` at {at}, {appear}"), " or the start")
        }
        None if has_map => (
            format!("the middle of `{land}`, which is its start by default, {appear}"),
            ", give the map a `start` object elsewhere",
        ),
        None => (format!("the middle of `{land}`, {appear}"), ""),
    };
    Some(format!(
        "`{monster}` is too near {place}; move the spawn{other_way}, or shorten the monster's `leash`"
    ))
}

fn camps(at: &mut At<'_>, row: &Camps, earlier: &[Camps]) {
    kind_of(at, row.monster);
    at.key("land").land(row.land);
    if at.key("count").range(row.count, 1..=limits::CAMPS) {
        let in_land = earlier.iter().filter(|other| other.land == row.land);
        let total = in_land.fold(row.count, |total, other| total + other.count.min(limits::CAMPS));
        let rule =
            format_args!("makes {total} camps in one land, and the most is {}", limits::CAMPS);
        at.key("count").require(total <= limits::CAMPS, rule);
    }
    at.key("size").range(row.size, 1..=limits::LIST as u32);
    at.key("within").millimetres(row.within, 10_000..=240_000);
    at.key("apart").millimetres(row.apart, 0..=240_000);
}

fn npc(at: &mut At<'_>, kind: &NpcKind) {
    let content = at.content;
    at.name(&kind.name);
    looks::figure(&mut at.key("look"), &kind.look);
    at.each("talk", &kind.talk, limits::LIST, |at, line| at.text(line, limits::TEXT_BYTES));
    if let Some(wares) = &kind.merchant
        && at.key("merchant.sells").count(wares.len(), limits::LIST)
    {
        for (index, ware) in wares.iter().enumerate() {
            let mut at = at.key(format_args!("merchant.sells.{index}"));
            if at.key("item").item(ware.item) && at.key("price").amount(ware.price, 0) {
                let value = content.items[&ware.item].value.unwrap_or(0);
                let rule = format_args!(
                    "is below the {value} gold that merchants pay, which is free money"
                );
                at.key("price").require(ware.price >= value, rule);
            }
            let first = wares[..index].iter().all(|other| other.item != ware.item);
            at.key("item").require(first, format_args!("`{}` is already sold here", ware.item));
        }
    }
    kind.healer.as_ref().map(|healer| at.key("healer.price").amount(healer.price, 0));
    at.each("trainer.teaches", &kind.trainer, limits::LIST, |at, &skill| _ = at.skill(skill));
}
