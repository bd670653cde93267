//! The rules of monsters and props.

use waystone_core::content::{self, AiRule, Pick, Trigger};
use waystone_core::{Length, MonsterKindId, Ratio, SkillId, StatusId, Ticks, Word};

use super::effect::count_without_summon;
use super::prop::Needs;
use super::{filled, the_one};
use crate::read::{Either, OneOrMore, choices, table};

table! {
    /// When something happens, a monster or a prop does something.
    Rule {
        /// What sets it off: a monster's `engaged`, `spawned`, `hit` or `death`, a prop's `used`, `entered` or `exited`, or a table.
        when: Either<Trigger, When>,
        /// What it then does: one thing, or a list.
        r#do: OneOrMore<Deed>,
        /// The phase in which it holds, or a list of them. If left out, all. A fight begins in 1.
        phase: Option<OneOrMore<u32>>,
        /// How often it fires when it is set off, from 0 to 1. If left out, always.
        chance: Option<Ratio>,
        /// The least time between two firings.
        cooldown_ms: Ticks = 0,
        /// What must hold for it to fire, of the zone and of the player who set it off.
        needs: Needs = {},
        /// Whether it fires only once: for a monster, until it is next at home.
        once: bool = false,
    }
}

choices! {
    Trigger { "engaged" => Engaged, "spawned" => Spawned, "hit" => Hit, "death" => Death,
        "used" => Used, "entered" => Entered, "exited" => Exited
    }
    Pick {
        "cause" => Cause, "target" => Target, "self" => Itself, "random" => Random, "furthest" => Furthest
    }
}

impl From<Rule> for AiRule {
    fn from(rule: Rule) -> Self {
        filled!(Self {
            when: match rule.when {
                Either::Short(trigger) => trigger,
                Either::Table(when) => when.compile().unwrap_or_default(),
            },
            deeds: rule.r#do.0.iter().map(|deed| deed.compile().unwrap_or_default()).collect(),
            phases: rule.phase.map(|phases| phases.0).unwrap_or_default(),
            chance: rule.chance,
            cooldown: rule.cooldown_ms,
            needs: rule.needs.into(),
            once: rule.once,
        })
    }
}

table! {
    /// A trigger that needs a number or a name.
    When {
        /// Each time that this much more of a fight has passed.
        every_ms: Option<Ticks>,
        /// Once, this long into a fight.
        after_ms: Option<Ticks>,
        /// Each time that this much more has passed at rest.
        resting_ms: Option<Ticks>,
        /// Once a fight, when it has less than this share of its health.
        health_below: Option<Ratio>,
        /// While its target is within this many metres.
        within: Option<Length>,
        /// While its target is more than this many metres away.
        beyond: Option<Length>,
        /// While it, or a monster within 20 m, has less than this share of its health.
        ally_below: Option<Ratio>,
        /// While it fights without this status.
        missing: Option<Word>,
        /// When this signal is given: within 20 m of a monster, or anywhere in a prop's zone.
        signal: Option<Word>,
    }
    unless When::unclear
}

impl When {
    fn compile(&self) -> Option<Trigger> {
        the_one([
            self.every_ms.map(Trigger::Every),
            self.after_ms.map(Trigger::After),
            self.resting_ms.map(Trigger::Resting),
            self.health_below.map(Trigger::HealthBelow),
            self.within.map(Trigger::Within),
            self.beyond.map(Trigger::Beyond),
            self.ally_below.map(Trigger::AllyBelow),
            self.missing.map(|id| Trigger::Missing(StatusId(id))),
            self.signal.map(Trigger::Signal),
        ])
    }

    fn unclear(&self) -> Option<&'static str> {
        self.compile()
            .is_none()
            .then_some("needs exactly one trigger, as in { health_below = 0.5 }")
    }
}

table! {
    /// One thing that a monster or a prop does.
    Deed {
        /// Casts this skill as soon as it can, whatever the skill's cooldown.
        cast: Option<Word>,
        /// Says this to those near.
        say: Option<String>,
        /// Says this to the whole world.
        announce: Option<String>,
        /// Runs from its target for this long.
        flee_ms: Option<Ticks>,
        /// From now on, backs away between attacks from a target within this many metres.
        keep_range: Option<Length>,
        /// Enters this phase.
        phase: Option<u32>,
        /// Brings monsters of this kind, which go when it resets or falls.
        summon: Option<Word>,
        /// Goes, and pays nobody.
        despawn: bool = false,
        /// Brings the resting monsters within this many metres into its fight.
        call_for_help: Option<Length>,
        /// Gives this signal, which may be any id.
        signal: Option<Word>,
        /// Takes this status. A prop gives it to the player who set the rule off.
        apply: Option<Word>,
        /// Loses this status, or takes it from that player.
        remove: Option<Word>,
        /// Opens each prop in the zone that has this kind or label.
        open: Option<Word>,
        /// Shuts them. Whoever is in a doorway is moved out of it.
        shut: Option<Word>,
        /// Opens those that are shut, and shuts those that are open.
        toggle: Option<Word>,
        /// Whom `cast` is aimed at: `target`, `self`, `random` or `furthest`. If left out, the rule's `cause`.
        at: Option<Pick>,
        /// How many monsters `summon` brings. If left out, 1.
        count: Option<u32>,
    }
    unless Deed::unclear
}

impl Deed {
    fn compile(&self) -> Option<content::Deed> {
        use content::Deed::*;
        the_one([
            self.cast.map(|id| Cast(SkillId(id), self.at.unwrap_or_default())),
            self.say.clone().map(Say),
            self.announce.clone().map(Announce),
            self.flee_ms.map(Flee),
            self.keep_range.map(KeepRange),
            self.phase.map(Phase),
            self.summon.map(|id| Summon(MonsterKindId(id), self.count.unwrap_or(1))),
            self.despawn.then_some(Despawn),
            self.call_for_help.map(CallForHelp),
            self.signal.map(Signal),
            self.apply.map(|id| Apply(StatusId(id))),
            self.remove.map(|id| Remove(StatusId(id))),
            self.open.map(Open),
            self.shut.map(Shut),
            self.toggle.map(Toggle),
        ])
    }

    fn unclear(&self) -> Option<&'static str> {
        if self.compile().is_none() {
            Some(
                "needs exactly one thing to do in each entry, as in [{ say = \"Ha!\" }, { phase = 2 }]",
            )
        } else if self.at.is_some() && self.cast.is_none() {
            Some("has an `at`, which does nothing without `cast`")
        } else {
            count_without_summon(self.count, self.summon)
        }
    }
}
