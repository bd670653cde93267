//! Checks of effects, which turn on where each is written.

use super::{At, Table, limits};
use crate::content::{Amount, Effect, Op, Shape, Side, Test};
use crate::{MonsterKindId, Ratio, caps};

/// Where a list of effects is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    /// In a step of a skill.
    Step(Shape, Side),
    /// In an area.
    Area(Side),
    /// In a status, for its holder.
    OnHolder,
    /// In a status, for when a hit lands.
    AfterHit,
    /// In a status, for when its holder dies.
    AfterDeath,
    /// In an item, for its user.
    OnItself,
}

pub(super) fn list(at: &mut At<'_>, key: &str, effects: &[Effect], setting: Setting) {
    at.each(key, effects, limits::PARTS, |at, row| effect(at, row, setting));
}

pub(super) fn summons(at: &mut At<'_>, kind: MonsterKindId, count: u32) {
    let content = at.content;
    at.key("summon").refers(Table::Monster, kind.0, content.monsters.get(&kind));
    at.key("count").range(count, 1..=caps::ADDS as u32);
}

fn effect(at: &mut At<'_>, effect: &Effect, setting: Setting) {
    let Effect { op, chance, only_if, on_self } = *effect;
    chance.into_iter().for_each(|chance| at.key("chance").share(chance));
    only_if.into_iter().for_each(|only_if| test(&mut at.key("if"), only_if));
    value(at, op, setting);

    let is_own = on_self || matches!(setting, Setting::Step(Shape::Caster, _) | Setting::OnItself);
    let is_for_allies =
        matches!(setting, Setting::Step(_, Side::Allies) | Setting::Area(Side::Allies));
    if op.is_for_a_place() {
        let rule = "does nothing here, as this effect happens once and to no unit";
        at.key("on").require(!on_self, rule);
        let has_a_target = !matches!(setting, Setting::Step(..) | Setting::Area(_));
        at.key("if").require(only_if.is_none() || has_a_target, rule);
    }
    let mut at = at.key(op.kind().key());
    if is_own {
        let needs_another = matches!(op, Op::Threat(_) | Op::Taunt | Op::Pull(_));
        at.require(!needs_another, "does nothing to the unit that it comes from");
    } else {
        let needs_life = !op.is_for_a_place() && !matches!(op, Op::Cast(_));
        let rule = "does nothing to a holder who has just died";
        at.require(!(setting == Setting::AfterDeath && needs_life), rule);
        let rule = "does nothing to allies, whom nobody may harm";
        at.require(!(is_for_allies && op.is_harmful()), rule);
    }
    if matches!(op, Op::Dash(_)) {
        at.require(matches!(setting, Setting::Step(..)), "may only be in a skill");
        at.require(chance.is_none(), "cannot have a chance, since the dasher's client predicts it");
    }
}

fn value(at: &mut At<'_>, op: Op, setting: Setting) {
    let content = at.content;
    let mut own = at.key(op.kind().key());
    match op {
        Op::Damage(how_much) | Op::Heal(how_much) | Op::Shield(how_much) => {
            amount(&mut own, how_much, setting);
        }
        Op::Apply(status) | Op::Remove(status) => _ = own.status(status),
        Op::Push(distance) | Op::Pull(distance) | Op::Throw(distance) | Op::Dash(distance) => {
            own.millimetres(distance, 100..=32_000);
        }
        Op::Summon(kind, count) => summons(at, kind, count),
        Op::Area(id) => _ = own.refers(Table::Area, id.0, content.areas.get(&id)),
        Op::Threat(change) | Op::Resource(change) => {
            _ = own.signed(change) && own.require(change != 0, "does nothing at 0")
        }
        Op::Cast(id) => {
            let dashes = content.skills.get(&id).is_some_and(|skill| skill.dashes());
            let rule = format_args!("`{id}` has a dash, which only a cast with a wind-up can make");
            _ = own.skill(id) && own.require(!dashes, rule);
        }
        Op::Interrupt | Op::Taunt => {}
    }
}

fn amount(at: &mut At<'_>, amount: Amount, setting: Setting) {
    let factor = Ratio(1)..=Ratio(1_000_000);
    match amount {
        Amount::Points(points) => _ = at.amount(points, 1),
        Amount::Weapon(share) => _ = at.key("weapon").range(share, factor),
        Amount::Health(share) => at.key("health").share(share),
        Amount::Hit(share) => {
            let rule = "is nothing here: only `on_hit` and `on_hurt` follow a hit";
            let mut at = at.key("hit");
            _ = at.range(share, factor) && at.require(setting == Setting::AfterHit, rule);
        }
    }
}

fn test(at: &mut At<'_>, test: Test) {
    match test {
        Test::Has(status) => _ = at.key("has").status(status),
        Test::Lacks(status) => _ = at.key("lacks").status(status),
        Test::HealthBelow(share) => at.key("health_below").share(share),
        Test::HealthAbove(share) => _ = at.key("health_above").range(share, Ratio(1)..=Ratio(999)),
    }
}
