//! What skills, statuses and effects do, in words.

use egui_macroquad::egui::Color32;
use waystone_core::content::{
    Amount, Anchor, Area, Content, Effect, Op, Shape, Side, Skill, Status, Strike, Test,
};
use waystone_core::{Length, Ratio, Ticks};

use super::theme;

/// A coloured line of a tooltip.
pub(crate) type Line = (Color32, String);

pub(crate) fn seconds(ticks: Ticks) -> String {
    format!("{} s", ticks.to_millis() as f64 / 1000.0)
}

fn percent(share: Ratio) -> String {
    format!("{}%", f64::from(share.0) * 100.0 / f64::from(Ratio::ONE.0))
}

fn list(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts).join(", ")
}

/// Makes a capital of the first letter.
pub(crate) fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn amount(amount: Amount) -> String {
    match amount {
        Amount::Points(points) => points.to_string(),
        Amount::Weapon(share) => format!("{} of weapon damage", percent(share)),
        Amount::Hit(share) => format!("{} of the hit", percent(share)),
        Amount::Health(share) => format!("{} of full health", percent(share)),
        _ => "some".into(),
    }
}

fn effect(content: &Content, effect: Effect) -> String {
    let does = match effect.op {
        Op::Damage(Amount::Points(points)) => format!("{points} damage"),
        Op::Damage(share) => format!("deals {}", amount(share)),
        Op::Heal(points) => format!("heals {}", amount(points)),
        Op::Shield(points) => format!("shields {}", amount(points)),
        Op::Apply(id) => format!("gives {}", content.status_name(&id)),
        Op::Remove(id) => format!("removes {}", content.status_name(&id)),
        Op::Push(far) => format!("knocks back {far} m"),
        Op::Pull(far) => format!("pulls {far} m"),
        Op::Throw(far) => format!("throws {far} m"),
        Op::Dash(far) => format!("dashes {far} m"),
        Op::Summon(kind, count) => format!("summons {} × {count}", content.monster_name(&kind)),
        Op::Area(id) => format!("leaves {}", content.area_name(&id)),
        Op::Threat(by) => format!("{by:+} threat"),
        Op::Cast(id) => format!("casts {}", content.skill_name(&id)),
        Op::Resource(by) => format!("{by:+} resource"),
        Op::Taunt => "taunts".into(),
        Op::Interrupt => "interrupts".into(),
        other => other.kind().key().replace('_', " "),
    };
    let test = effect.only_if.map(|test| match test {
        Test::Has(id) => format!("if it has {}", content.status_name(&id)),
        Test::Lacks(id) => format!("unless it has {}", content.status_name(&id)),
        Test::HealthBelow(share) => format!("below {} health", percent(share)),
        Test::HealthAbove(share) => format!("above {} health", percent(share)),
        _ => "at times".into(),
    });
    let chance = effect.chance.map(|chance| format!("{} chance", percent(chance)));
    let notes = list([effect.on_self.then(|| "self".into()), chance, test].into_iter().flatten());
    if notes.is_empty() { does } else { format!("{does} ({notes})") }
}

pub(crate) fn effects(content: &Content, all: impl IntoIterator<Item = Effect>) -> String {
    list(all.into_iter().map(|each| effect(content, each)))
}

/// Whom a step reaches, unless that is its caster.
fn whom(step: &Strike<'_>, reach: Length) -> Option<String> {
    let (one, all) =
        if step.side == Side::Allies { ("ally", "allies") } else { ("enemy", "enemies") };
    Some(match (step.shape, step.at) {
        (Shape::Caster, _) => return None,
        (Shape::Circle(radius), Anchor::Caster) => format!("all {all} within {radius} m"),
        (Shape::Circle(radius), at) => {
            let centre = if at == Anchor::Point { "a spot" } else { "a target" };
            format!("{all} within {radius} m of {centre} up to {reach} m off")
        }
        (Shape::Cone(degrees), _) => format!("{all} in a {degrees}° cone of {reach} m"),
        (Shape::Line(_), _) => format!("{all} in a line of {reach} m"),
        (Shape::Projectile(_), _) => format!("the first {one} in a shot of {reach} m"),
        _ => format!("an {one} within {reach} m"),
    })
}

/// A line for each step of a skill. Steps in a row that are alike share one.
pub(crate) fn steps(content: &Content, skill: &Skill) -> Vec<String> {
    let lines = Vec::from_iter(skill.all_steps().map(|step| {
        let does = effects(content, step.effects());
        sentence(&whom(&step, skill.reach).map_or(does.clone(), |whom| format!("{whom}: {does}")))
    }));
    let counted = lines.chunk_by(|a, b| a == b).map(|alike| match alike.len() {
        1 => alike[0].clone(),
        times => format!("{}, {times} times", alike[0]),
    });
    counted.collect()
}

/// A line on each status and area that these effects name.
pub(crate) fn glossary(content: &Content, all: impl IntoIterator<Item = Effect>) -> Vec<Line> {
    let mut lines = Vec::new();
    for effect in all {
        let entry = match effect.op {
            Op::Apply(id) => content.statuses.get(&id).map(|it| (&it.name, status(content, it))),
            Op::Area(id) => content.areas.get(&id).map(|it| (&it.name, area(content, it))),
            _ => None,
        };
        let line = entry.map(|(name, does)| (theme::SHIELD, format!("{name}: {does}")));
        lines.extend(line.filter(|line| !lines.contains(line)));
    }
    lines
}

/// What casting a skill does, whether a player casts it or an item does.
pub(crate) fn cast(content: &Content, skill: &Skill) -> Vec<Line> {
    let mut lines = Vec::from_iter(steps(content, skill).into_iter().map(|it| (theme::TEXT, it)));
    lines.extend(glossary(content, skill.all_steps().flat_map(|step| step.effects())));
    let breakers = match (skill.broken_by_moving, skill.broken_by_hits) {
        (true, true) => Some("Moving or being hit"),
        (true, false) => Some("Moving"),
        (false, hits) => hits.then_some("Being hit"),
    };
    lines.extend(breakers.map(|what| (theme::DIM, format!("{what} breaks it off"))));
    lines
}

/// The lines of a skill's tooltip, for a caster who pays in `resource`.
pub(crate) fn skill(content: &Content, skill: &Skill, resource: Option<&str>) -> Vec<Line> {
    let time = skill.weapon_time.map(|share| format!("{} of a swing", percent(share)));
    let terms = [
        resource.filter(|_| skill.cost > 0).map(|name| format!("{} {name}", skill.cost)),
        Some(format!("takes {}", time.unwrap_or_else(|| seconds(skill.cast)))),
        once_in(skill.cooldown),
    ];
    let mut lines = vec![(theme::DIM, sentence(&list(terms.into_iter().flatten())))];
    lines.extend(cast(content, skill));
    lines.extend(skill.combo.map(|combo| {
        let (next, soon) = (content.skill_name(&combo.next), seconds(combo.within));
        (theme::GOLD, format!("Cast again within {soon} for {next}"))
    }));
    lines
}

pub(crate) fn once_in(cooldown: Ticks) -> Option<String> {
    (cooldown.0 > 0).then(|| format!("once in {}", seconds(cooldown)))
}

pub(crate) fn status(content: &Content, status: &Status) -> String {
    let when = |when: &str, all: &[Effect]| {
        (!all.is_empty()).then(|| format!("{} {when}", effects(content, all.iter().copied())))
    };
    let share = |share: Option<Ratio>, of: &str| share.map(|it| format!("{} {of}", percent(it)));
    let added = |by: i32, to: &str| (by != 0).then(|| format!("{by:+} {to}"));
    let (blocks, flag) =
        (status.blocks, |is_so: bool, words: &str| is_so.then(|| words.to_owned()));
    let immune = status.immune.iter().map(|id| format!("immune to {}", content.status_name(id)));
    let parts = [
        status.every.and_then(|every| when(&format!("every {}", seconds(every)), &status.effects)),
        added(status.damage, "damage"),
        added(status.armour, "armour"),
        share(status.pace, "speed"),
        share(status.deals, "damage dealt"),
        share(status.takes, "damage taken"),
        share(status.haste, "attack speed"),
        flag(blocks.moving, "cannot move"),
        flag(blocks.acting, "cannot act"),
        flag(blocks.skills, "cannot cast"),
        flag(blocks.pushes, "cannot be moved"),
        flag(blocks.damage, "takes no damage"),
        when("on each hit", &status.on_hit),
        when("to attackers", &status.on_hurt),
        when("on death", &status.on_death),
        when("as it ends", &status.on_end),
    ];
    let terms = [
        (status.stacks > 1).then(|| format!("stacks {} times", status.stacks)),
        status.lasts.map(|lasts| format!("lasts {}", seconds(lasts))),
    ];
    sentence(&list(parts.into_iter().flatten().chain(immune).chain(terms.into_iter().flatten())))
}

fn area(content: &Content, area: &Area) -> String {
    let whom = if area.aims_at == Side::Allies { "allies" } else { "enemies" };
    let (does, radius) = (effects(content, area.effects.iter().copied()), area.radius);
    let (every, lasts) = (seconds(area.every), seconds(area.lasts));
    sentence(&format!("{does} every {every} to {whom} within {radius} m, lasts {lasts}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skill_tells_its_terms_its_steps_and_the_statuses_that_it_gives() {
        let game = waystone_content::parse(
            r#"land = [{ id = "field" }]
            player.resource = { name = "Mana" }
            status = [{ id = "venom", lasts_ms = 6000, every_ms = 1000, stacks = 3, pace = 0.5, effects = [{ damage = 4 }] }]
            [[skill]]
            id = "spray"
            innate = true
            cost = 20
            cast_ms = 1500
            lands_ms = 500
            cooldown_ms = 8000
            reach = 4
            shape = { cone = 90 }
            broken_by = ["move"]
            effects = [{ apply = "venom", chance = 0.25, if = { health_below = 0.5 } }]
            step = [{ lands_ms = 1000, effects = [{ damage = 5 }] }, { lands_ms = 1500, effects = [{ damage = 5 }] }]"#,
        );
        let game = game.unwrap_or_else(|report| panic!("{report}"));
        let lines = skill(&game, game.skills.values().next().unwrap(), Some("Mana"));
        assert_eq!(
            Vec::from_iter(lines.into_iter().map(|line| line.1)),
            [
                "20 Mana, takes 1.5 s, once in 8 s",
                "Enemies in a 90° cone of 4 m: gives Venom (25% chance, below 50% health)",
                "Enemies in a 90° cone of 4 m: 5 damage, 2 times",
                "Venom: 4 damage every 1 s, 50% speed, stacks 3 times, lasts 6 s",
                "Moving breaks it off",
            ]
        );
    }
}
