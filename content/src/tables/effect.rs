//! Effects, with their amounts and conditions.

use waystone_core::content::{self, Op};
use waystone_core::{AreaId, Length, MonsterKindId, Ratio, SkillId, StatusId, Word};

use super::{filled, the_one};
use crate::read::{Either, choices, table};

table! {
    /// One thing that is done to a unit, or at a place.
    Effect {
        /// A blow, before armour: points, or a share.
        damage: Option<Amount>,
        /// Restores health: points, or a share.
        heal: Option<Amount>,
        /// Gives shield, on top of the most: points, or a share.
        shield: Option<Amount>,
        /// Gives this status.
        apply: Option<Word>,
        /// Takes this status away.
        remove: Option<Word>,
        /// Moves the target this many metres away, at once.
        push: Option<Length>,
        /// Moves the target up to this many metres nearer, at once.
        pull: Option<Length>,
        /// Flings the target this many metres away. It loses its cast, and cannot act until it lands.
        throw: Option<Length>,
        /// Carries the caster this many metres along their aim, through any unit.
        dash: Option<Length>,
        /// Brings monsters of this kind.
        summon: Option<Word>,
        /// Leaves this area on the ground.
        area: Option<Word>,
        /// Adds to a player's threat with the monster. It may be negative.
        threat: Option<i32>,
        /// Puts a player at the top of the monster's threat table, and turns it on them.
        taunt: bool = false,
        /// Breaks off the target's cast.
        interrupt: bool = false,
        /// Lands this skill at once, for nothing.
        cast: Option<Word>,
        /// Adds to a player's resource. It may be negative.
        resource: Option<i32>,
        /// How many monsters `summon` brings. If left out, 1.
        count: Option<u32>,
        /// How often it happens, from 0 to 1. If left out, always.
        chance: Option<Ratio>,
        /// What must hold of the target.
        r#if: Option<Test>,
        /// Who receives it: the `target`, or the unit that it comes from, `self`.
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
        /// A share of the source's plain swing.
        weapon: Option<Ratio>,
        /// A share of the hit that set the effect off.
        hit: Option<Ratio>,
        /// A share of the most health of whoever receives it.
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
        /// It has this status.
        has: Option<Word>,
        /// It does not have this status.
        lacks: Option<Word>,
        /// It has less than this share of its health.
        health_below: Option<Ratio>,
        /// It has more than this share of its health.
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
