//! Checks of items, and of how their parts go together.

use super::effects::{self, Setting};
use super::{At, Table, limits, looks, statuses};
use crate::content::{Item, WornSlot};

pub(super) fn check(root: &mut At<'_>) {
    let content = root.content;
    for (id, row) in &content.items {
        let mut table = root.table(Table::Item);
        let mut at = table.key(id);
        let rule = format_args!("`{id}` is retired, and may never be used again");
        at.key("id").require(!content.retired.contains(id), rule);
        item(&mut at, row);
    }
}

fn item(at: &mut At<'_>, item: &Item) {
    at.name(&item.name);
    if at.key("stack").range(item.stack, 1..=limits::STACK) && item.stack > 1 {
        at.key("stack").require(item.equip.is_none(), "an item that is worn cannot stack");
        at.key("stack").require(item.rolls.is_empty(), "an item that rolls cannot stack");
    }
    if let Some(weapon) = &item.weapon {
        at.key("weapon").weapon(weapon);
        let held = item.equip.as_ref().is_some_and(|equip| equip.slot == WornSlot::MainHand);
        let rule = "a weapon must be worn in the main hand; write `equip.slot = \"main_hand\"`";
        at.key("weapon").require(held, rule);
    }
    for (stat, &amount) in item.equip.iter().flat_map(|equip| &equip.modifiers) {
        at.key("equip").key(stat).signed(amount);
    }
    if let Some(equip) = &item.equip {
        let is_named = at.content.worn_slots().any(|(slot, _)| slot == equip.slot);
        at.key("equip.slot").require(is_named, "is not one of the world's `slots`");
        statuses::innate(&mut at.key("equip"), &equip.statuses);
    }
    at.each("rolls", &item.rolls, limits::LIST, |at, roll| {
        let (min, max) = (roll.min, roll.max);
        if at.key("min").signed(min) & at.key("max").signed(max) {
            at.key("min").require(min <= max, format_args!("min, {min}, exceeds max, {max}"));
        }
    });
    if let Some(on_use) = &item.on_use {
        let does_more = !on_use.effects.is_empty() || on_use.skill.is_some();
        at.key("use.heal").amount(on_use.heal, (!does_more).into());
        effects::list(&mut at.key("use"), "effects", &on_use.effects, Setting::OnItself);
        on_use.skill.map(|skill| at.key("use.skill").skill(skill));
        at.key("use.cooldown_ms").time(on_use.cooldown, 0);
    }
    item.value.map(|value| at.key("value").amount(value, 0));
    looks::item(&mut at.key("look"), &item.look);
}
