//! Effects, with their amounts and conditions.

use waystone_core::content::{self, Op};
use waystone_core::{AreaId, Length, MonsterKindId, Ratio, SkillId, StatusId, Word};

use super::{filled, the_one};
use crate::read::{Either, choices, table};

table! {
    /// One thing that is done to a unit, or at a place.
    Effect {
        /// Deals this much damage, before armour: a number, or a table such as `{ weapon = 1.5 }`.
        damage: Option<Amount>,
        /// Restores this much health: a number, or a table such as `{ health = 0.2 }`.
        heal: Option<Amount>,
        /// Gives this much shield, even past the target's maximum: a number, or a table such as `{ health = 0.2 }`.
        shield: Option<Amount>,
        /// Gives the target the status with this id.
        apply: Option<Word>,
        /// Removes the status with this id from the target.
        remove: Option<Word>,
        /// Moves the target this many metres away, at once.
        push: Option<Length>,
        /// Moves the target up to this many metres nearer, at once.
        pull: Option<Length>,
        /// Flings the target this many metres away. Its cast is interrupted, and it cannot act until it lands.
        throw: Option<Length>,
        /// Moves the caster this many metres in the direction of their aim, passing through players and monsters.
        dash: Option<Length>,
        /// Summons monsters with this id.
        summon: Option<Word>,
        /// Leaves the `[[area]]` with this id on the ground.
        area: Option<Word>,
        /// Adds this much to the casting player's threat (aggro) with the target monster. It may be negative.
        threat: Option<i32>,
        /// Makes the target monster attack the casting player, whose threat rises to match the highest.
        taunt: bool = false,
        /// Interrupts the target's cast.
        interrupt: bool = false,
        /// Casts the skill with this id instantly, with no cost or cooldown.
        cast: Option<Word>,
        /// Adds this much to the target player's resource, such as mana. It may be negative.
        resource: Option<i32>,
        /// How many monsters `summon` brings. If left out, 1.
        count: Option<u32>,
        /// The chance that the effect happens, from 0 to 1. If left out, 1.
        chance: Option<Ratio>,
        /// A condition that the target must meet for the effect to happen.
        r#if: Option<Test>,
        /// Who receives the effect: the `target`, or the player or monster that it comes from (`self`).
        on: Receiver = "target",
    }
    unless Effect::unclear
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Receiver {
    Target,
    Source,
}

choices! { Receiver { "target" => Target, "self" => Source } }

impl Effect {
    fn op(&self) -> Option<Op> {
        the_one([
            self.damage.as_ref().map(|amount| Op::Damage(compile_amount(amount))),
            self.heal.as_ref().map(|amount| Op::Heal(compile_amount(amount))),
            self.shield.as_ref().map(|amount| Op::Shield(compile_amount(amount))),
            self.apply.map(|id| Op::Apply(StatusId(id))),
            self.remove.map(|id| Op::Remove(StatusId(id))),
            self.push.map(Op::Push),
            self.pull.map(Op::Pull),
            self.throw.map(Op::Throw),
            self.dash.map(Op::Dash),
            self.summon.map(|id| Op::Summon(MonsterKindId(id), self.count.unwrap_or(1))),
            self.area.map(|id| Op::Area(AreaId(id))),
            self.threat.map(Op::Threat),
            self.taunt.then_some(Op::Taunt),
            self.interrupt.then_some(Op::Interrupt),
            self.cast.map(|id| Op::Cast(SkillId(id))),
            self.resource.map(Op::Resource),
        ])
    }

    fn unclear(&self) -> Option<&'static str> {
        match self.op() {
            None => {
                Some("needs exactly one effect in each entry, as in [{ damage = 5 }, { push = 2 }]")
            }
            Some(_) => count_without_summon(self.count, self.summon),
        }
    }
}

pub(super) fn count_without_summon(
    count: Option<u32>,
    summon: Option<Word>,
) -> Option<&'static str> {
    (count.is_some() && summon.is_none())
        .then_some("has a `count`, which does nothing without `summon`")
}

pub(super) fn compile_effects(effects: Vec<Effect>) -> Vec<content::Effect> {
    let compile = |effect: Effect| {
        filled!(content::Effect {
            op: effect.op().unwrap_or_default(),
            chance: effect.chance,
            only_if: effect.r#if.and_then(|test| test.compile()),
            on_self: effect.on == Receiver::Source,
        })
    };
    effects.into_iter().map(compile).collect()
}

type Amount = Either<u32, Share>;

fn compile_amount(amount: &Amount) -> content::Amount {
    match amount {
        Either::Short(points) => content::Amount::Points(*points),
        Either::Table(share) => share.compile().unwrap_or(content::Amount::Points(1)),
    }
}

table! {
    /// An amount that follows from something else, where 1 is all of it.
    Share {
        /// This multiple of the caster's basic attack damage, bonuses included.
        weapon: Option<Ratio>,
        /// This multiple of the damage done by the hit that triggered the effect.
        hit: Option<Ratio>,
        /// This fraction of the maximum health of whoever receives the effect.
        health: Option<Ratio>,
    }
    unless Share::unclear
}

impl Share {
    fn compile(&self) -> Option<content::Amount> {
        use content::Amount::{Health, Hit, Weapon};
        the_one([self.weapon.map(Weapon), self.hit.map(Hit), self.health.map(Health)])
    }

    fn unclear(&self) -> Option<&'static str> {
        self.compile().is_none().then_some("needs exactly one of `weapon`, `hit` and `health`")
    }
}

table! {
    /// A condition on a unit.
    Test {
        /// The id of a status that the target must have.
        has: Option<Word>,
        /// The id of a status that the target must not have.
        lacks: Option<Word>,
        /// The target's health must be below this fraction of its maximum.
        health_below: Option<Ratio>,
        /// The target's health must be above this fraction of its maximum.
        health_above: Option<Ratio>,
    }
    unless Test::unclear
}

impl Test {
    fn compile(&self) -> Option<content::Test> {
        the_one([
            self.has.map(|id| content::Test::Has(StatusId(id))),
            self.lacks.map(|id| content::Test::Lacks(StatusId(id))),
            self.health_below.map(content::Test::HealthBelow),
            self.health_above.map(content::Test::HealthAbove),
        ])
    }

    fn unclear(&self) -> Option<&'static str> {
        let why = "needs exactly one of `has`, `lacks`, `health_below` and `health_above`";
        self.compile().is_none().then_some(why)
    }
}
