//! Changes to a game that bring its fights within a short run.

use waystone_core::content::Trigger;
use waystone_core::{Content, TICKS_PER_SECOND, Ticks};

use crate::Checked;

/// Leaves only the first land and its first boss, so that bots who hunt all go there. The boss has
/// its health once for each party's worth of `players`, and is back a second after it falls.
pub(crate) fn gather_at_boss(content: &mut Content, players: u32) -> Checked {
    let start = content.world.start;
    let is_boss = |id| content.monsters.get(id).is_some_and(|kind| kind.boss);
    let spawn = content.spawns.iter().find(|spawn| spawn.land == start && is_boss(&spawn.monster));
    let spawn = spawn.cloned().ok_or(format!("no [[spawn]] puts a boss in the land `{start}`"))?;
    let parties = players.div_ceil(content.world.party_size.max(1));
    content.monsters.entry(spawn.monster).and_modify(|boss| {
        (boss.health, boss.respawn) =
            (boss.health.saturating_mul(parties), Ticks(TICKS_PER_SECOND));
    });
    content.spawns = vec![spawn];
    content.lands.retain(|&id, _| id == start);
    content.npc_spawns.retain(|npc| npc.land == start);
    content.gates.clear();
    content.camps.clear();
    Ok(())
}

/// Divides each monster's health by one number, and the timers of its rules by another.
pub(crate) fn shorten_fights(content: &mut Content, health_by: u32, time_by: u32) {
    for kind in content.monsters.values_mut() {
        kind.health = kind.health.div_ceil(health_by);
        for rule in &mut kind.rules {
            if let Trigger::Every(time) | Trigger::After(time) | Trigger::Resting(time) =
                &mut rule.when
            {
                time.0 = time.0.div_ceil(time_by);
            }
        }
    }
}
