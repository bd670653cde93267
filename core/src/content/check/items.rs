//! Checks of items, and of how their parts go together.

use super::{At, Table, limits, looks};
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
    let signed = -(limits::AMOUNT as i32)..=limits::AMOUNT as i32;
    at.name(&item.name);
    if at.key("stack").range(item.stack, 1..=limits::STACK) && item.stack > 1 {
        at.key("stack").require(item.equip.is_none(), "an item that is worn cannot stack");
        at.key("stack").require(item.rolls.is_empty(), "an item that rolls cannot stack");
    }
    if let Some(weapon) = &item.weapon {
        at.key("weapon").weapon(weapon);
        let held = item.equip.as_ref().is_some_and(|equip| equip.slot == WornSlot::MainHand);
        at.key("weapon").require(held, "a weapon must be worn in the main hand");
    }
    for (stat, &amount) in item.equip.iter().flat_map(|equip| &equip.modifiers) {
        at.key("equip").key(stat).range(amount, signed.clone());
    }
    if at.key("rolls").count(item.rolls.len(), limits::LIST) {
        for (index, roll) in item.rolls.iter().enumerate() {
            let mut at = at.key(format_args!("rolls.{index}"));
            let (min, max) = (roll.min, roll.max);
            if at.key("min").range(min, signed.clone()) & at.key("max").range(max, signed.clone()) {
                at.key("min").require(min <= max, format_args!("min, {min}, exceeds max, {max}"));
            }
        }
    }
    if let Some(on_use) = &item.on_use {
        at.key("use.heal").amount(on_use.heal, 1);
        at.key("use.cooldown_ms").time(on_use.cooldown, 0);
    }
    item.value.map(|value| at.key("value").amount(value, 0));
    looks::item(&mut at.key("look"), &item.look);
}
