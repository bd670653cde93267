//! Checks of skills.

use super::effects::{self, Setting};
use super::{At, Table, limits, looks};
use crate::Ratio;
use crate::content::{Effect, Op, Shape, Side, Skill, Strike, Targeting};

pub(super) fn check(root: &mut At<'_>) {
    for (id, row) in &root.content.skills {
        skill(&mut root.table(Table::Skill).key(id), row);
    }
}

fn skill(at: &mut At<'_>, skill: &Skill) {
    let content = at.content;
    at.name(&skill.name);
    at.key("level").amount(skill.level, 1);
    at.key("price").amount(skill.price, 0);
    at.key("cooldown_ms").time(skill.cooldown, 0);
    at.key("cast_ms").time(skill.cast, 1);
    at.landing(skill.lands, skill.cast, "cast");
    if skill.strikes() || !skill.is_plain() {
        at.key("reach").reach(skill.reach);
    }
    for (key, amount) in [("damage", skill.damage), ("heal", skill.heal), ("shield", skill.shield)]
    {
        amount.map(|amount| at.key(key).range(amount, 1..=limits::AMOUNT));
    }
    skill.knockback.map(|distance| at.key("knockback").millimetres(distance, 100..=16_000));
    let rule = "a skill needs an effect: damage, knockback, heal, shield, `effects` or a step";
    at.require(skill.all_steps().next().is_some(), rule);
    looks::item(&mut at.key("look"), &skill.look);

    if at.key("cost").amount(skill.cost, 0) && skill.cost > 0 {
        let mut rules = content.classes.values().map(|class| &class.rules).chain([&content.player]);
        let rule = "cannot be paid, as neither [player] nor any class has a `resource`";
        at.key("cost").require(rules.any(|rules| rules.resource.is_some()), rule);
    }
    skill.weapon_time.map(|share| at.key("weapon_time").range(share, Ratio(50)..=Ratio(20_000)));
    if let Some(combo) = skill.combo {
        at.key("combo.next").skill(combo.next);
        at.key("combo.within_ms").time(combo.within, 1);
    }
    at.each("classes", &skill.classes, limits::LIST, |at, id| {
        at.refers(Table::Class, id.0, content.classes.get(id));
    });
    steps(at, skill);
}

fn steps(at: &mut At<'_>, skill: &Skill) {
    let mut usual = skill.targeting;
    if skill.area {
        at.key("area").require(usual.shape.is_none(), "cannot go with a `shape`");
        usual.shape = Some(Shape::Circle(skill.reach));
    }
    step(at, skill.targeting, usual, &skill.effects);
    let has_blow = skill.damage.is_some() || skill.knockback.is_some();
    let is_harmless = usual.aims_at == Some(Side::Allies);
    at.key("aims_at").require(!(has_blow && is_harmless), "rules out `damage` and `knockback`");
    let is_used = has_blow
        || !skill.effects.is_empty()
        || skill.steps.iter().any(|step| step.targeting.shape.is_none());
    let rule = "does nothing, as the skill has no `effects` and no step takes it";
    at.key("shape").require(skill.targeting.shape.is_none() || is_used, rule);

    at.each("step", &skill.steps, limits::PARTS, |at, row| {
        at.landing(row.lands, skill.cast, "cast");
        at.key("effects").require(!row.effects.is_empty(), "a step needs an effect");
        step(at, row.targeting, row.targeting.or(usual), &row.effects);
    });
    let side = skill.side();
    let agree = skill.all_steps().filter(Strike::needs_target).all(|step| step.side == side);
    at.require(agree, "a cast has one target, so its steps cannot need an enemy and an ally");
    let all_effects = skill.all_steps().flat_map(|step| step.effects());
    let dashes = all_effects.filter(|effect| matches!(effect.op, Op::Dash(_))).count();
    at.require(dashes <= 1, "a skill may dash only once");
    let rule = "cannot hold `move` in a skill that dashes";
    at.key("broken_by").require(dashes == 0 || !skill.broken_by_moving, rule);
}

/// `written` is what the step itself says, and `whole` has what it takes from its skill too.
fn step(at: &mut At<'_>, written: Targeting, whole: Targeting, effects: &[Effect]) {
    let mut own = at.key("shape");
    match written.shape {
        Some(Shape::Circle(radius)) => _ = own.key("circle").millimetres(radius, 100..=32_000),
        Some(Shape::Cone(degrees)) => _ = own.key("cone").range(degrees, 1..=360),
        Some(Shape::Line(width)) => _ = own.key("line").millimetres(width, 100..=32_000),
        Some(Shape::Projectile(speed)) => own.projectile_speed(speed),
        Some(Shape::Caster | Shape::Unit) | None => {}
    }
    let shape = whole.shape.unwrap_or(Shape::Unit);
    let is_circle = matches!(shape, Shape::Circle(_));
    at.key("at")
        .require(written.at.is_none() || is_circle, "does nothing unless the shape is a circle");
    let covers_ground = is_circle || matches!(shape, Shape::Cone(_) | Shape::Line(_));
    let rule = "does nothing unless the shape is a circle, a cone or a line";
    at.key("follows").require(!written.follows || covers_ground, rule);

    let only_helps =
        |effect: &Effect| matches!(effect.op, Op::Heal(_) | Op::Shield(_)) && !effect.on_self;
    let helps_enemies = whole.aims_at.is_none()
        && shape != Shape::Caster
        && !effects.is_empty()
        && effects.iter().all(only_helps);
    let rule = "would help enemies: set aims_at = \"allies\", or \"enemies\" if that is meant";
    at.key("effects").require(!helps_enemies, rule);
    let side = whole.aims_at.unwrap_or_default();
    effects::list(at, "effects", effects, Setting::Step(shape, side));
}
