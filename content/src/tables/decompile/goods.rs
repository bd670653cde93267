//! Items, loot, recipes and quests.

use waystone_core::Word;
use waystone_core::content::{self, Goal, Prize, Stat};

use super::combat::effects;
use super::{each, name, unless};
use crate::read::{Between, Icon, Read};
use crate::tables::craft::{Items, Recipe};
use crate::tables::creature::Loot;
use crate::tables::item::{Equip, Item, Roll, Use, Weapon, landing};
use crate::tables::look::{Clips, ItemLook, Model};
use crate::tables::quest::{Quest, Reward, RewardItem, Task};

pub(super) fn item(id: Word, row: &content::Item) -> Item {
    Item {
        id,
        name: name(id, &row.name),
        stack: row.stack,
        weapon: row.weapon.as_ref().map(weapon),
        equip: row.equip.as_ref().map(equip),
        rolls: each(&row.rolls, |it| Roll { stat: it.stat, min: it.min, max: it.max }),
        r#use: row.on_use.as_ref().map(|it| Use {
            heal: it.heal,
            cooldown_ms: it.cooldown,
            effects: effects(&it.effects),
            skill: it.skill.map(|id| id.0),
        }),
        value: row.value,
        look: item_look(&row.look),
    }
}

pub(super) fn weapon(row: &content::Weapon) -> Weapon {
    Weapon {
        damage: row.damage,
        reach: row.reach,
        swing_ms: row.swing,
        lands_ms: unless(row.lands, landing(None, row.swing)),
        projectile: row.projectile,
    }
}

fn equip(row: &content::Equip) -> Equip {
    let [damage, health, armour, shield] = [Stat::Damage, Stat::Health, Stat::Armour, Stat::Shield]
        .map(|stat| row.modifiers.get(&stat).copied().unwrap_or(0));
    Equip {
        slot: row.slot,
        damage,
        health,
        armour,
        shield,
        statuses: each(&row.statuses, |id| id.0),
    }
}

pub(super) fn item_look(look: &content::ItemLook) -> ItemLook {
    let (icon, model) = (Icon::named(&look.icon), look.model.as_ref().map(model));
    let (image, sound) = (look.image.clone(), look.sound.clone());
    ItemLook { icon, tint: look.tint, scale: look.scale, model, image, sound }
}

pub(super) fn model(row: &content::Model) -> Model {
    let content::Clips { idle, walk, run, attack, death, .. } = row.clips.clone();
    let clips = Clips { idle, walk, run, attack, death };
    Model { file: row.file.clone(), clips, hide: row.hide.clone(), turn: row.turn }
}

pub(super) fn loot(rows: &[content::Loot]) -> Vec<Loot> {
    each(rows, |row| {
        let (between, chance) = (Some(Between(row.min, row.max)), row.chance);
        match row.prize {
            Prize::Item(id) => {
                let count = between.filter(|_| (row.min, row.max) != (1, 1));
                Loot { item: Some(id.0), count, gold: None, chance }
            }
            _ => Loot { item: None, count: None, gold: between, chance },
        }
    })
}

pub(super) fn items(row: &content::ItemCount) -> Items {
    Items { item: row.item.0, count: row.count }
}

pub(super) fn recipe(id: Word, row: &content::Recipe) -> Recipe {
    Recipe {
        id,
        name: name(id, &row.name),
        takes: each(&row.takes, items),
        makes: items(&row.makes),
        craft_ms: row.time,
        level: row.level,
        station: row.station,
        experience: row.experience,
    }
}

pub(super) fn quest(id: Word, row: &content::Quest) -> Quest {
    let items = each(&row.items, |it| RewardItem { item: it.item.0, count: it.count });
    Quest {
        id,
        name: name(id, &row.name),
        giver: row.giver.0,
        text: unless(row.text.clone(), String::new()),
        level: row.level,
        after: each(&row.after, |id| id.0),
        repeatable: row.repeatable,
        tasks: each(&row.tasks, task),
        reward: Reward { experience: row.experience, gold: row.gold, items },
    }
}

fn task(row: &content::Task) -> Task {
    let mut it = Task { count: row.count, ..Task::guess() };
    match row.goal {
        Goal::Kill(id) => it.kill = Some(id.0),
        Goal::Bring(id) => it.bring = Some(id.0),
        Goal::Reach(id) => it.reach = Some(id.0),
        Goal::Use(id) => it.r#use = Some(id.0),
        Goal::Talk(id) => it.talk = Some(id.0),
        _ => {}
    }
    it
}
