//! The world's numbers, players, classes, monsters and NPCs.

use waystone_core::content::{self, Figure, PlayerRules};
use waystone_core::{Content, Word};

use super::combat::rule;
use super::goods::{loot, model, weapon};
use super::{each, name, unless};
use crate::tables::creature::{
    Camps, Healer, Merchant, Monster, Npc, NpcSpawn, Spawn, Trainer, Ware, usual_within,
};
use crate::tables::look::FigureLook;
use crate::tables::player::{Class, KitItem, Player, Resource, World};

pub(super) fn world(row: &content::WorldRules) -> World {
    World {
        start: Some(row.start.0),
        gate_reach: row.gate_reach,
        gate_exit: row.gate_exit,
        copy_kept_ms: row.copy_kept,
        npc_reach: row.npc_reach,
        trade_reach: row.trade_reach,
        pickup_reach: row.pickup_reach,
        pile_owned_ms: row.pile_owned,
        pile_kept_ms: row.pile_kept,
        party_size: row.party_size,
        party_reach: row.party_reach,
        chat_burst: row.chat_burst,
        chat_interval_ms: row.chat_interval,
        shield_refill_ms: row.shield_refill,
        return_limit_ms: row.return_limit,
        logout_wait_ms: row.logout_wait,
        gate_wait_ms: row.gate_wait,
        slots: row.slots.clone(),
    }
}

pub(super) fn player(row: &PlayerRules) -> Player {
    Player {
        health: row.health,
        health_per_level: row.health_per_level,
        damage_per_level: row.damage_per_level,
        shield: row.shield,
        experience_per_level: row.experience_per_level,
        walk: row.pace.walk,
        run: row.pace.run,
        respawn_wait_ms: row.respawn_wait,
        unarmed: weapon(&row.unarmed),
        kit: kit(row),
        gold: row.gold,
        size: row.size,
        regen: row.regen,
        resource: row.resource.as_ref().map(resource),
        statuses: each(&row.statuses, |id| id.0),
        look: figure(&row.look, Figure::Person),
    }
}

pub(super) fn class(id: Word, class: &content::PlayerClass, usual: &PlayerRules) -> Class {
    let row = &class.rules;
    let own_statuses = row.statuses.strip_suffix(&usual.statuses[..]).unwrap_or(&row.statuses);
    Class {
        id,
        name: name(id, &class.name),
        about: unless(class.about.clone(), String::new()),
        skills: each(&class.skills, |id| id.0),
        kit: kit(row),
        gold: row.gold,
        statuses: each(own_statuses, |id| id.0),
        health: unless(row.health, usual.health),
        health_per_level: unless(row.health_per_level, usual.health_per_level),
        damage_per_level: unless(row.damage_per_level, usual.damage_per_level),
        shield: unless(row.shield, usual.shield),
        walk: unless(row.pace.walk, usual.pace.walk),
        run: unless(row.pace.run, usual.pace.run),
        unarmed: unless(&row.unarmed, &usual.unarmed).map(weapon),
        size: unless(row.size, usual.size),
        regen: unless(row.regen, usual.regen),
        resource: unless(row.resource.as_ref(), usual.resource.as_ref()).flatten().map(resource),
        look: unless(&row.look, &usual.look).map(|look| figure(look, Figure::Person)),
    }
}

fn kit(row: &PlayerRules) -> Vec<KitItem> {
    each(&row.kit, |it| KitItem { item: it.item.0, count: it.count, worn: it.worn })
}

fn resource(row: &content::Resource) -> Resource {
    let content::Resource { most, per_level, regen, tint, .. } = *row;
    Resource { name: row.name.clone(), most, per_level, regen, tint }
}

pub(super) fn monster(id: Word, row: &content::MonsterKind) -> Monster {
    Monster {
        id,
        name: name(id, &row.name),
        level: row.level,
        health: row.health,
        shield: row.shield,
        armour: row.armour,
        experience: row.experience,
        attack: weapon(&row.attack),
        sight: row.sight,
        leash: row.leash,
        wander: Some(row.wander),
        rest_min_ms: row.rest_min,
        rest_max_ms: row.rest_max,
        walk: row.pace.walk,
        run: row.pace.run,
        respawn_ms: row.respawn,
        stays_dead: row.stays_dead,
        loot: loot(&row.loot),
        size: row.size,
        skills: each(&row.skills, |id| id.0),
        rule: each(&row.rules, rule),
        statuses: each(&row.statuses, |id| id.0),
        immune: each(&row.immune, |id| id.0),
        credit: row.credit,
        boss: row.boss,
        look: figure(&row.look, Figure::Skeleton),
    }
}

pub(super) fn spawn(row: &content::Spawn) -> Spawn {
    Spawn {
        monster: row.monster.0,
        land: Some(row.land.0),
        at: row.at,
        patrol: row.patrol.map(|id| id.0),
        label: row.label,
    }
}

pub(super) fn camps(row: &content::Camps, game: &Content) -> Camps {
    Camps {
        monster: row.monster.0,
        land: Some(row.land.0),
        count: row.count,
        size: row.size,
        // The usual one need not be a whole number of millimetres, so it must be left out.
        within: unless(row.within, usual_within(row.land, game)),
        apart: row.apart,
    }
}

pub(super) fn npc(id: Word, row: &content::NpcKind) -> Npc {
    let ware = |it: &content::Ware| Ware { item: it.item.0, price: it.price };
    Npc {
        id,
        name: name(id, &row.name),
        talk: row.talk.clone(),
        merchant: row.merchant.as_ref().map(|wares| Merchant { sells: each(wares, ware) }),
        healer: row.healer.as_ref().map(|it| Healer { price: it.price }),
        trainer: unless(each(&row.trainer, |id| id.0), Vec::new())
            .map(|teaches| Trainer { teaches }),
        look: figure(&row.look, Figure::Ball),
    }
}

pub(super) fn npc_spawn(row: &content::NpcSpawn) -> NpcSpawn {
    NpcSpawn { npc: row.npc.0, land: Some(row.land.0), at: row.at, yaw: row.yaw }
}

fn figure(look: &content::FigureLook, usual: Figure) -> FigureLook {
    FigureLook {
        figure: unless(look.figure, usual),
        colour: look.colour,
        height: look.height,
        radius: look.radius,
        model: look.model.as_ref().map(model),
        sound: look.sound.clone(),
        accent: look.accent,
        holds: each(&look.holds, super::goods::item_look),
    }
}
