//! The sizes past which content is refused. Journals hold content, so a limit may only rise.

use super::{At, Table};
use crate::Ticks;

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
    ] {
        root.table(table).count(count, most);
    }
}
