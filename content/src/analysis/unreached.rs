//! Says why each row that no player can reach is so.

use waystone_core::content::Table;
use waystone_core::{Content, ItemId, LandId, Word};

use super::reach::{Lack, Reach};
use super::{homes, sources};

pub(super) fn warnings(game: &Content, reach: &Reach) -> Vec<String> {
    let mut lines = Vec::new();
    let mut warn = |verb: &str, table: Table, id: Word, why: &dyn Fn() -> String| {
        if !reach.has(table, id) {
            lines.push(format!("no player can {verb} the {table} `{id}`: {}", why()));
        }
    };
    let needs = |lack: Lack| format!("it needs {}", lack.err().unwrap_or_default());
    for &id in game.lands.keys() {
        warn("enter", Table::Land, id.0, &|| why_no_land(game, reach, id));
    }
    for &id in game.monsters.keys() {
        let land = || homes(game).find(|home| home.0 == id).map(|home| home.1);
        warn("meet", Table::Monster, id.0, &|| placed(land(), "`spawn`, `camps` or summons"));
    }
    for &id in game.npcs.keys() {
        let land = || game.npc_spawns.iter().find(|row| row.npc == id).map(|row| row.land);
        warn("meet", Table::Npc, id.0, &|| placed(land(), "`npc_spawn`"));
    }
    for &id in game.props.keys() {
        let land = || game.prop_spawns.iter().find(|row| row.prop == id).map(|row| row.land);
        warn("meet", Table::Prop, id.0, &|| placed(land(), "`prop_spawn`"));
    }
    for &id in game.items.keys() {
        warn("get", Table::Item, id.0, &|| why_no_item(game, id));
    }
    for (&id, skill) in &game.skills {
        let why = || match reach.has_level(skill.level) {
            Ok(()) => {
                "it is not innate, and no class, trainer, item or monster in reach gives it".into()
            }
            lack => needs(lack),
        };
        warn("meet", Table::Skill, id.0, &why);
    }
    for id in game.statuses.keys() {
        warn("meet", Table::Status, id.0, &|| "nothing in reach applies it".into());
    }
    for id in game.areas.keys() {
        warn("meet", Table::Area, id.0, &|| "nothing in reach makes it".into());
    }
    for &id in game.quests.keys() {
        warn("finish", Table::Quest, id.0, &|| needs(reach.can_finish(game, id)));
    }
    for &id in game.recipes.keys() {
        warn("craft", Table::Recipe, id.0, &|| needs(reach.can_craft(game, id)));
    }
    for &id in game.structures.keys() {
        warn("build", Table::Structure, id.0, &|| needs(reach.can_build(game, id)));
    }
    for &id in game.props.keys().filter(|id| reach.has(Table::Prop, id.0)) {
        let lack = reach.can_use(game, id).err();
        lines
            .extend(lack.map(|lack| format!("no player can use the prop `{id}`: it needs {lack}")));
    }
    lines
}

fn placed(land: Option<LandId>, rows: &str) -> String {
    land.map_or(format!("no {rows} in reach places it"), |land| {
        format!("it is only in lands such as `{land}`")
    })
}

fn why_no_land(game: &Content, reach: &Reach, land: LandId) -> String {
    let ways_in = game.gates.iter().filter(|(_, gate)| game.gates[&gate.twin].land == land);
    let mut near = ways_in.filter(|(_, gate)| reach.has(Table::Land, gate.land.0));
    let barred = near.find_map(|(id, gate)| Some((id, reach.meets(&gate.needs).err()?)));
    barred.map_or("no gate in reach leads there".into(), |(id, lack)| {
        format!("the gate `{id}` needs {lack}")
    })
}

fn why_no_item(game: &Content, item: ItemId) -> String {
    match sources(game, item).first() {
        Some((table, id)) => format!("they cannot get it from the {table} `{id}`"),
        None => "no kit, loot, merchant, quest or recipe gives it".into(),
    }
}
