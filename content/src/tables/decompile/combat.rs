//! Skills, statuses, areas, effects and rules.

use waystone_core::Word;
use waystone_core::content::{self, AiRule, Amount, Op, Pick, Trigger};

use super::goods::item_look;
use super::places::needs;
use super::{each, name, set, unless};
use crate::read::{Either, OneOrMore, Read};
use crate::tables::ai::{Deed, Rule, When};
use crate::tables::effect::{Effect, Receiver, Share, Test};
use crate::tables::item::landing;
use crate::tables::skill::{Combo, Outline, Skill, Step, Upset};
use crate::tables::status::{Area, Block, Status};

pub(super) fn skill(id: Word, row: &content::Skill) -> Skill {
    let step = |row: &content::SkillStep| Step {
        lands_ms: row.lands,
        shape: row.targeting.shape.map(shape),
        at: row.targeting.at,
        aims_at: row.targeting.aims_at,
        follows: row.targeting.follows,
        effects: effects(&row.effects),
    };
    Skill {
        id,
        name: name(id, &row.name),
        level: row.level,
        innate: row.innate,
        price: row.price,
        cooldown_ms: row.cooldown,
        cast_ms: row.cast,
        lands_ms: unless(row.lands, landing(None, row.cast)),
        reach: row.reach,
        area: row.area,
        damage: row.damage,
        knockback: row.knockback,
        heal: row.heal,
        shield: row.shield,
        shape: row.targeting.shape.map(shape),
        at: row.targeting.at,
        aims_at: row.targeting.aims_at,
        follows: row.targeting.follows,
        effects: effects(&row.effects),
        step: each(&row.steps, step),
        cost: row.cost,
        weapon_time: row.weapon_time,
        combo: row.combo.as_ref().map(|it| Combo { next: it.next.0, within_ms: it.within }),
        broken_by: set([(row.broken_by_moving, Upset::Move), (row.broken_by_hits, Upset::Hit)]),
        classes: each(&row.classes, |id| id.0),
        look: item_look(&row.look),
    }
}

fn shape(shape: content::Shape) -> Either<content::Shape, Outline> {
    let mut table = Outline::guess();
    match shape {
        content::Shape::Circle(radius) => table.circle = Some(radius),
        content::Shape::Cone(degrees) => table.cone = Some(degrees),
        content::Shape::Line(width) => table.line = Some(width),
        content::Shape::Projectile(speed) => table.projectile = Some(speed),
        word => return Either::Short(word),
    }
    Either::Table(table)
}

pub(super) fn status(id: Word, row: &content::Status) -> Status {
    Status {
        id,
        name: name(id, &row.name),
        lasts_ms: row.lasts,
        every_ms: row.every,
        effects: effects(&row.effects),
        stacks: row.stacks,
        damage: row.damage,
        armour: row.armour,
        pace: row.pace,
        deals: row.deals,
        takes: row.takes,
        haste: row.haste,
        blocks: set([
            (row.blocks.moving, Block::Move),
            (row.blocks.acting, Block::Act),
            (row.blocks.skills, Block::Skills),
            (row.blocks.pushes, Block::Push),
            (row.blocks.damage, Block::Damage),
        ]),
        immune: each(&row.immune, |id| id.0),
        on_hit: effects(&row.on_hit),
        on_hurt: effects(&row.on_hurt),
        on_death: effects(&row.on_death),
        on_end: effects(&row.on_end),
        look: item_look(&row.look),
    }
}

pub(super) fn area(id: Word, row: &content::Area) -> Area {
    Area {
        id,
        name: name(id, &row.name),
        radius: row.radius,
        lasts_ms: row.lasts,
        every_ms: row.every,
        aims_at: row.aims_at,
        effects: effects(&row.effects),
        tint: row.tint,
    }
}

pub(super) fn effects(list: &[content::Effect]) -> Vec<Effect> {
    each(list, |row| {
        let on = if row.on_self { Receiver::Source } else { Receiver::Target };
        let mut it =
            Effect { chance: row.chance, r#if: row.only_if.map(test), on, ..Effect::guess() };
        match row.op {
            Op::Damage(points) => it.damage = Some(amount(points)),
            Op::Heal(points) => it.heal = Some(amount(points)),
            Op::Shield(points) => it.shield = Some(amount(points)),
            Op::Apply(id) => it.apply = Some(id.0),
            Op::Remove(id) => it.remove = Some(id.0),
            Op::Push(far) => it.push = Some(far),
            Op::Pull(far) => it.pull = Some(far),
            Op::Throw(far) => it.throw = Some(far),
            Op::Dash(far) => it.dash = Some(far),
            Op::Summon(id, count) => (it.summon, it.count) = (Some(id.0), unless(count, 1)),
            Op::Area(id) => it.area = Some(id.0),
            Op::Threat(by) => it.threat = Some(by),
            Op::Taunt => it.taunt = true,
            Op::Interrupt => it.interrupt = true,
            Op::Cast(id) => it.cast = Some(id.0),
            Op::Resource(by) => it.resource = Some(by),
            _ => {}
        }
        it
    })
}

fn amount(amount: Amount) -> Either<u32, Share> {
    let mut table = Share::guess();
    match amount {
        Amount::Points(points) => return Either::Short(points),
        Amount::Weapon(share) => table.weapon = Some(share),
        Amount::Hit(share) => table.hit = Some(share),
        Amount::Health(share) => table.health = Some(share),
        _ => {}
    }
    Either::Table(table)
}

fn test(test: content::Test) -> Test {
    let mut table = Test::guess();
    match test {
        content::Test::Has(id) => table.has = Some(id.0),
        content::Test::Lacks(id) => table.lacks = Some(id.0),
        content::Test::HealthBelow(share) => table.health_below = Some(share),
        content::Test::HealthAbove(share) => table.health_above = Some(share),
        _ => {}
    }
    table
}

pub(crate) fn rule(row: &AiRule) -> Rule {
    Rule {
        when: trigger(row.when),
        r#do: OneOrMore(each(&row.deeds, deed)),
        phase: unless(row.phases.clone(), Vec::new()).map(OneOrMore),
        chance: row.chance,
        cooldown_ms: row.cooldown,
        needs: needs(&row.needs),
        once: row.once,
    }
}

fn trigger(trigger: Trigger) -> Either<Trigger, When> {
    let mut table = When::guess();
    match trigger {
        Trigger::Every(time) => table.every_ms = Some(time),
        Trigger::After(time) => table.after_ms = Some(time),
        Trigger::Resting(time) => table.resting_ms = Some(time),
        Trigger::HealthBelow(share) => table.health_below = Some(share),
        Trigger::Within(range) => table.within = Some(range),
        Trigger::Beyond(range) => table.beyond = Some(range),
        Trigger::AllyBelow(share) => table.ally_below = Some(share),
        Trigger::Missing(id) => table.missing = Some(id.0),
        Trigger::Signal(word) => table.signal = Some(word),
        word => return Either::Short(word),
    }
    Either::Table(table)
}

fn deed(deed: &content::Deed) -> Deed {
    use content::Deed::*;
    let mut it = Deed::guess();
    match *deed {
        Cast(id, pick) => (it.cast, it.at) = (Some(id.0), unless(pick, Pick::default())),
        Say(ref text) => it.say = Some(text.clone()),
        Announce(ref text) => it.announce = Some(text.clone()),
        Flee(time) => it.flee_ms = Some(time),
        KeepRange(range) => it.keep_range = Some(range),
        Phase(phase) => it.phase = Some(phase),
        Summon(id, count) => (it.summon, it.count) = (Some(id.0), unless(count, 1)),
        Despawn => it.despawn = true,
        CallForHelp(range) => it.call_for_help = Some(range),
        Signal(word) => it.signal = Some(word),
        Apply(id) => it.apply = Some(id.0),
        Remove(id) => it.remove = Some(id.0),
        Open(word) => it.open = Some(word),
        Shut(word) => it.shut = Some(word),
        Toggle(word) => it.toggle = Some(word),
        _ => {}
    }
    it
}
