//! Checks of statuses and of areas.

use super::effects::{self, Setting};
use super::{At, Table, limits, looks};
use crate::content::{Area, Status};
use crate::{Ratio, StatusId, Ticks};

pub(super) fn check(root: &mut At<'_>) {
    for (id, row) in &root.content.statuses {
        status(&mut root.table(Table::Status).key(id), row);
    }
    for (id, row) in &root.content.areas {
        area(&mut root.table(Table::Area).key(id), row);
    }
}

/// The `statuses` that a unit always has. They have no clock, so that they cost nothing at rest.
pub(super) fn innate(at: &mut At<'_>, statuses: &[StatusId]) {
    at.each("statuses", statuses, limits::PARTS, |at, &id| {
        if at.status(id) {
            let status = &at.content.statuses[&id];
            let rule = format_args!(
                "`{id}` has `lasts_ms` or `every_ms`, which do nothing for one who always has it"
            );
            at.require(status.lasts.is_none() && status.every.is_none(), rule);
        }
    });
}

fn status(at: &mut At<'_>, status: &Status) {
    at.name(&status.name);
    status.lasts.map(|lasts| at.key("lasts_ms").time(lasts, 1));
    match status.every {
        Some(every) => period(at, every, status.lasts, !status.effects.is_empty()),
        None => {
            _ = at.key("effects").require(status.effects.is_empty(), "need `every_ms` to happen")
        }
    }
    let can_end = status.on_end.is_empty() || status.lasts.is_some();
    at.key("on_end").require(can_end, "never happens without `lasts_ms`");
    at.key("stacks").range(status.stacks, 1..=100);
    at.key("damage").signed(status.damage);
    at.key("armour").signed(status.armour);
    for (key, factor, least) in [
        ("pace", status.pace, 0),
        ("deals", status.deals, 0),
        ("takes", status.takes, 0),
        ("haste", status.haste, 100),
    ] {
        factor.map(|factor| at.key(key).range(factor, Ratio(least)..=Ratio(10_000)));
    }
    let rule = "does nothing, as the status blocks `move`";
    at.key("pace").require(status.pace.is_none() || !status.blocks.moving, rule);
    at.each("immune", &status.immune, limits::LIST, |at, &other| _ = at.status(other));
    for (key, list) in status.effect_lists() {
        let setting = match key {
            "on_hit" | "on_hurt" => Setting::AfterHit,
            "on_death" => Setting::AfterDeath,
            _ => Setting::OnHolder,
        };
        effects::list(at, key, list, setting);
    }
    looks::item(&mut at.key("look"), &status.look);
}

fn area(at: &mut At<'_>, area: &Area) {
    at.name(&area.name);
    at.key("radius").millimetres(area.radius, 100..=32_000);
    at.key("lasts_ms").time(area.lasts, 1);
    period(at, area.every, Some(area.lasts), !area.effects.is_empty());
    effects::list(at, "effects", &area.effects, Setting::Area(area.aims_at));
}

fn period(at: &mut At<'_>, every: Ticks, lasts: Option<Ticks>, has_effects: bool) {
    let mut at = at.key("every_ms");
    _ = at.time(every, 1)
        && at.require(has_effects, "does nothing without `effects`")
        && at.require(lasts.is_none_or(|lasts| every <= lasts), "never comes within `lasts_ms`");
}
