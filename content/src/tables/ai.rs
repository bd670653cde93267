//! The rules of monsters and props.

use waystone_core::content::{self, AiRule, Pick, Trigger};
use waystone_core::{Length, MonsterKindId, Ratio, SkillId, StatusId, Ticks, Word};

use super::effect::count_without_summon;
use super::prop::Needs;
use super::{filled, the_one};
use crate::read::{Either, OneOrMore, choices, table};

table! {
    /// A rule of a monster or a prop: a trigger, and the actions that it sets off.
    Rule {
        /// The rule's trigger: `engaged` (a fight starts), `spawned`, `hit` or `death` for a monster; `used`, `entered` or `exited` for a prop; or a table such as `{ health_below = 0.5 }`.
        when: Either<Trigger, When>,
        /// The action that the rule takes, such as `{ say = "Ha!" }`, or a list of actions.
        r#do: OneOrMore<Deed>,
        /// The phase of the fight in which the rule may fire, or a list of phases. A monster starts in phase 1. If left out, every phase.
        phase: Option<OneOrMore<u32>>,
        /// The chance that the rule fires when it is triggered, from 0 to 1. If left out, 1.
        chance: Option<Ratio>,
        /// How long after firing the rule cannot fire again.
        cooldown_ms: Ticks = 0,
        /// Conditions that must hold for the rule to fire, such as an item on the player who triggered it.
        needs: Needs = {},
        /// Whether the rule fires only once. A monster's rule is ready again when the monster respawns or gets home from a fight.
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
        /// Fires at this interval while the monster is fighting.
        every_ms: Option<Ticks>,
        /// Fires once, this long after the fight starts, or after the rule's `phase` does.
        after_ms: Option<Ticks>,
        /// Fires at this interval while the monster is out of combat.
        resting_ms: Option<Ticks>,
        /// Fires once a fight, when the monster's health falls below this fraction of its maximum.
        health_below: Option<Ratio>,
        /// Fires each second while the monster's target is within this many metres.
        within: Option<Length>,
        /// Fires each second while the monster's target is more than this many metres away.
        beyond: Option<Length>,
        /// Fires each second of a fight while the monster, or another within 20 m, is below this fraction of its maximum health.
        ally_below: Option<Ratio>,
        /// Fires each second of a fight while the monster lacks the status with this id.
        missing: Option<Word>,
        /// Fires when a rule sends the signal with this name. A monster hears signals within 20 m, and a prop hears them anywhere in its land.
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
        /// Makes the monster cast the skill with this id as soon as it can, ignoring the skill's cooldown.
        cast: Option<Word>,
        /// Says this text to nearby players.
        say: Option<String>,
        /// Says this text to every player in the world.
        announce: Option<String>,
        /// Makes the monster run away from its target for this long.
        flee_ms: Option<Ticks>,
        /// For the rest of the fight, makes the monster back away between attacks from a target within this many metres.
        keep_range: Option<Length>,
        /// Moves the monster into this phase of its fight, which decides which of its rules may fire.
        phase: Option<u32>,
        /// Summons monsters with this id. A monster's summons vanish when it dies or gives up the fight.
        summon: Option<Word>,
        /// Removes the monster, giving no experience or loot.
        despawn: bool = false,
        /// Brings the idle monsters within this many metres into the monster's fight.
        call_for_help: Option<Length>,
        /// Sends a signal with this name, which triggers the rules that wait for it. The name may be any id.
        signal: Option<Word>,
        /// Gives the status with this id to the monster or, in a prop's rule, to the player who triggered it.
        apply: Option<Word>,
        /// Removes the status with this id from the monster or, in a prop's rule, from the player who triggered it.
        remove: Option<Word>,
        /// Opens every prop in the land that has this id or label.
        open: Option<Word>,
        /// Shuts every prop in the land that has this id or label. Anyone in a doorway is moved out of it.
        shut: Option<Word>,
        /// Opens or shuts every prop in the land that has this id or label, reversing the state of each.
        toggle: Option<Word>,
        /// Whom `cast` is aimed at: the monster's `target`, its `self`, or a `random` or the `furthest` enemy in range. If left out, `cause`: whoever triggered the rule.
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
