//! Checks of the world's and the players' numbers, classes and kits.

use super::{At, Table, limits, looks, statuses};
use crate::content::{KitItem, LandKind, PlayerRules, WornSlot};
use crate::inventory::BAG_SLOTS;

pub(super) fn check(root: &mut At<'_>) {
    world(&mut root.table(Table::World));
    let content = root.content;
    player(&mut root.table(Table::Player), &content.player);
    for (id, class) in &content.classes {
        let mut table = root.table(Table::Class);
        let mut at = table.key(id);
        at.name(&class.name);
        if !class.about.is_empty() {
            at.key("about").text(&class.about, limits::TEXT_BYTES);
        }
        player(&mut at, &class.rules);
        at.each("skills", &class.skills, limits::LIST, |at, &skill| {
            let rule = format_args!("`{skill}` does not have `{id}` among its classes");
            _ = at.skill(skill) && at.require(content.skills[&skill].suits(Some(*id)), rule);
        });
    }
}

fn world(at: &mut At<'_>) {
    let content = at.content;
    let world = &content.world;
    if at.key("start").land(world.start) {
        let open = content.lands[&world.start].kind == LandKind::Open;
        at.key("start").require(open, "new characters must start in an open land, not a dungeon");
    }
    at.key("gate_reach").millimetres(world.gate_reach, 500..=8_000);
    if at.key("gate_exit").millimetres(world.gate_exit, 1_000..=16_000) {
        // The margin covers rounding in the step along a traveller's facing.
        let clear = world.gate_exit - world.gate_reach >= crate::Length::millimetres(99);
        at.key("gate_exit")
            .require(clear, "must exceed gate_reach by 0.1 m, or travellers come out in the gate");
    }
    at.key("copy_kept_ms").time(world.copy_kept, 1);
    at.key("npc_reach").reach(world.npc_reach);
    at.key("trade_reach").reach(world.trade_reach);
    at.key("pickup_reach").reach(world.pickup_reach);
    at.key("pile_owned_ms").time(world.pile_owned, 0);
    at.key("pile_kept_ms").time(world.pile_kept, 1);
    at.key("party_size").range(world.party_size, 2..=40);
    at.key("party_reach").millimetres(world.party_reach, 0..=1_000_000);
    at.key("chat_burst").range(world.chat_burst, 1..=100);
    at.key("chat_interval_ms").time(world.chat_interval, 1);
    at.key("shield_refill_ms").time(world.shield_refill, 1);
    at.key("return_limit_ms").time(world.return_limit, 1);
    for (key, wait) in [("logout_wait_ms", world.logout_wait), ("gate_wait_ms", world.gate_wait)] {
        wait.into_iter().for_each(|wait| _ = at.key(key).time(wait, 0));
    }
    at.each("slots", &world.slots, WornSlot::EXTRA.len(), |at, slot| {
        let alike = content.worn_slots().filter(|other| other.1 == slot.as_str()).count();
        at.require(alike == 1, format_args!("there is already a slot called `{slot}`"));
    });
}

fn player(at: &mut At<'_>, player: &PlayerRules) {
    at.key("health").amount(player.health, 1);
    at.key("health_per_level").amount(player.health_per_level, 0);
    at.key("damage_per_level").amount(player.damage_per_level, 0);
    at.key("shield").amount(player.shield, 0);
    at.key("experience_per_level").amount(player.experience_per_level, 1);
    at.pace(player.pace);
    at.key("respawn_wait_ms").time(player.respawn_wait, 0);
    at.key("unarmed").weapon(&player.unarmed);
    at.key("gold").amount(player.gold, 0);
    looks::figure(&mut at.key("look"), &player.look);
    at.size(player.size);
    at.key("regen").amount(player.regen, 0);
    statuses::innate(at, &player.statuses);
    if let Some(resource) = &player.resource {
        let mut at = at.key("resource");
        at.name(&resource.name);
        at.key("most").amount(resource.most, 1);
        at.key("per_level").amount(resource.per_level, 0);
        at.key("regen").signed(resource.regen);
    }
    if at.key("kit").count(player.kit.len(), BAG_SLOTS) {
        for (index, row) in player.kit.iter().enumerate() {
            kit_item(&mut at.key("kit").key(index), row, &player.kit[..index]);
        }
    }
}

fn kit_item(at: &mut At<'_>, row: &KitItem, earlier: &[KitItem]) {
    let (content, id) = (at.content, row.item);
    if !at.stack(id, row.count) {
        return;
    }
    let slot = |row: &KitItem| Some(content.items.get(&row.item)?.equip.as_ref()?.slot);
    let rule = format_args!(
        "`{id}` has no equip part; give that item a slot, as in `equip.slot = \"main_hand\"`"
    );
    if row.worn && at.key("worn").require(slot(row).is_some(), rule) {
        let free = !earlier.iter().any(|other| other.worn && slot(other) == slot(row));
        at.key("worn").require(free, "the kit already wears something in that slot");
    }
}
