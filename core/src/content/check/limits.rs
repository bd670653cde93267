//! The sizes past which content is refused. Journals hold content, so a limit may only rise.

use super::{At, Table};
use crate::content::{Barrier, Map};
use crate::{Length, Point, Ticks};

/// The most lands.
pub(super) const LANDS: usize = 64;
/// The most gates.
pub(super) const GATES: usize = 256;
/// The most rows in each of the tables of items, monster kinds, NPC kinds and NPC spawns, and the
/// most retired ids.
pub(super) const ROWS: usize = 4_096;
/// The most skills, statuses, areas, classes, quests and rows of camps.
pub(super) const FEW_ROWS: usize = 256;
/// The most monsters in all lands together.
pub(super) const MONSTERS: usize = 200_000;
/// The most camps in one land.
pub(super) const CAMPS: u32 = 256;
/// The most entries in a list inside a row, such as loot, wares or lines of talk.
pub(super) const LIST: usize = 64;
/// The most tasks of a quest, stacks in its reward, and quests that it comes after.
pub(super) const SHORT_LIST: usize = 8;
/// The most effects in one list, steps of a skill, deeds of a rule, and statuses or skills that one
/// row names.
pub(super) const PARTS: usize = 16;
/// The most bytes in a monster's line, which shares a datagram with the fight.
pub(super) const SHOUT_BYTES: usize = 120;
/// The most trees put down by hand in one land.
pub(super) const TREES: usize = 4_096;
/// The most props in all lands together.
const PROPS: usize = 16_384;
/// The most tiles in all maps together, and the most square metres of maps and of solid props.
const TILES: u64 = 1 << 20;
/// The most monsters that patrol.
const PATROLS: usize = 4_096;
/// The most bytes in a name.
pub(super) const NAME_BYTES: usize = 64;
/// The most bytes in a line of talk, or in a path.
pub(super) const TEXT_BYTES: usize = 400;
/// The largest health, damage, price or other amount.
pub(super) const AMOUNT: u32 = 1_000_000_000;
/// The largest stack.
pub(super) const STACK: u32 = 1_000_000;
/// The longest time: a day.
pub(super) const TIME: Ticks = Ticks::from_millis(24 * 60 * 60 * 1000);

pub(super) fn check(root: &mut At<'_>) {
    let content = root.content;
    let in_camps = content.camps.iter().map(|row| {
        // A count or size out of range has a fault of its own.
        (row.count.min(CAMPS) * row.size.min(LIST as u32)) as usize
    });
    let monsters = in_camps.fold(content.spawns.len(), usize::saturating_add);
    let rule =
        format_args!("spawns and camps make {monsters} monsters, and the most is {MONSTERS}");
    root.table(Table::Spawn).require(monsters <= MONSTERS, rule);
    ground(root);
    let patrols = content.spawns.iter().filter(|row| row.patrol.is_some()).count();
    let rule = format_args!("{patrols} monsters patrol, and the most is {PATROLS}");
    root.table(Table::Spawn).require(patrols <= PATROLS, rule);
    for (table, count, most) in [
        (Table::Land, content.lands.len(), LANDS),
        (Table::Gate, content.gates.len(), GATES),
        (Table::Monster, content.monsters.len(), ROWS),
        (Table::Camps, content.camps.len(), FEW_ROWS),
        (Table::Npc, content.npcs.len(), ROWS),
        (Table::NpcSpawn, content.npc_spawns.len(), ROWS),
        (Table::Item, content.items.len().max(content.retired.len()), ROWS),
        (Table::Skill, content.skills.len(), FEW_ROWS),
        (Table::Quest, content.quests.len(), FEW_ROWS),
        (Table::Status, content.statuses.len(), FEW_ROWS),
        (Table::Area, content.areas.len(), FEW_ROWS),
        (Table::Class, content.classes.len(), FEW_ROWS),
        (Table::Tile, content.tiles.len(), FEW_ROWS),
        (Table::Path, content.paths.len(), ROWS),
        (Table::Prop, content.props.len(), ROWS),
        (Table::PropSpawn, content.prop_spawns.len(), PROPS),
        (Table::Recipe, content.recipes.len(), ROWS),
        (Table::Structure, content.structures.len(), FEW_ROWS),
    ] {
        root.table(table).count(count, most);
    }
}

/// Working out what is solid takes time in proportion to these.
fn ground(root: &mut At<'_>) {
    let content = root.content;
    let area = |size: Point| {
        let metres =
            |side: Length| u64::from(side.to_millimetres().unsigned_abs().div_ceil(1_000).min(512));
        metres(size.x) * metres(size.z)
    };
    let (mut tiles, mut metres) = (0, 0);
    for (id, map) in content.lands.iter().filter_map(|(id, land)| Some((id, land.map.as_ref()?))) {
        let (Map { columns, rows, .. }, most) = (map, Map::MOST_TILES);
        let rule =
            format_args!("is {columns} by {rows} tiles, and each side must be from 1 to {most}");
        let fits = [columns, rows].into_iter().all(|side| (1..=most).contains(side));
        root.table(Table::Land).key(id).key("map").require(fits && map.palette.len() < 256, rule);
        tiles += u64::from(*columns.min(&most)) * u64::from(*rows.min(&most));
        metres += area(map.rect().size());
    }
    let rule = format_args!(
        "the maps have {tiles} tiles and {metres} square metres in all, and the most of each is {TILES}"
    );
    root.table(Table::Land).require(tiles.max(metres) <= TILES, rule);
    let kinds =
        content.prop_spawns.iter().filter_map(|row| Some((row, content.props.get(&row.prop)?)));
    let solid = kinds.filter(|(_, kind)| kind.blocks != Barrier::NONE);
    let metres: u64 = solid.map(|(row, kind)| area(row.size.unwrap_or(kind.size))).sum();
    let rule = format_args!("solid props cover {metres} square metres, and the most is {TILES}");
    root.table(Table::PropSpawn).require(metres <= TILES, rule);
}
