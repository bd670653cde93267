//! A monster's rules: what sets each off. `deeds.rs` has what it then does.

use std::collections::BTreeMap;

use waystone_kernel::tagged;

use super::Verdict;
use super::tactics::Waiting;
use crate::content::{AiRule, Part, Test, Trigger};
use crate::permission::meets;
use crate::zone::Step;
use crate::zone::state::Mind;
use crate::zone::timers::is_a_beat;
use crate::zone::units::{MonsterRef, UnitRef};
use crate::{Length, MonsterId, OpenCombo, Ratio, Refusal, SkillId, Tick, Ticks, UnitId, caps};

/// How near a monster must be to hear a signal, or to count as an ally who is hurt.
pub(super) const EARSHOT: Length = Length::metres(20);
/// A rule whose trigger goes on holding fires at most this often.
const REPEAT: Ticks = Ticks::from_millis(1_000);
/// Looking for a hurt ally reads other monsters, so it is done only this often.
const GLANCE: Ticks = Ticks::from_millis(250);
const NEVER: Tick = Tick(u64::MAX);

tagged! {
    /// What a monster with rules or skills keeps, from when it is at home to the end of its fight.
    pub(crate) struct Memory {
        /// When its `spawned` rules were run.
        1 => born: Option<Tick>,
        2 => fight_began: Option<Tick>,
        3 => pub(in crate::zone) phase: Option<u32>,
        4 => pub(super) phase_began: Tick,
        /// When each rule, by its position, may next fire.
        5 => ready: BTreeMap<u8, Tick>,
        6 => pub(super) cooldowns: BTreeMap<SkillId, Tick>,
        7 => pub(super) combo: Option<OpenCombo>,
        /// The casts that its rules have asked for.
        8 => pub(super) waiting: Vec<Waiting>,
        9 => pub(super) flees_until: Tick,
        /// How far it likes to be from its target, and until when it is backing away.
        10 => pub(super) keeps: Length,
        11 => pub(super) backs_until: Tick,
        /// When its rest and walk end. Its mind has the earlier of that and its next timer.
        12 => pub(super) rests_until: Tick,
        /// Which place of its patrol it is bound for.
        13 => pub(super) leg: u32,
    }
}

/// Something that has happened to a monster, and who did it.
pub(in crate::zone) type Stimulus = (MonsterId, Trigger, UnitId);

impl<'a> Step<'a> {
    /// Tells a monster's rules of something, once the harm that is being dealt has been.
    #[inline]
    pub(crate) fn stimulate(&mut self, it: MonsterRef, what: Trigger, cause: UnitId) {
        if self.rules_of(it).iter().any(|rule| rule.when == what) && self.spend() {
            self.out.stimuli.push((it.id, what, cause));
        }
    }

    /// Says whether there were any.
    pub(crate) fn answer_stimuli(&mut self) -> bool {
        let stimuli = std::mem::take(&mut self.out.stimuli);
        for &(id, what, cause) in &stimuli {
            let Some(it) = self.state.find_monster(id) else { continue };
            match self.state.mind(it) {
                Mind::Wandering { .. } | Mind::Chasing { .. } => _ = self.catch_up(it),
                Mind::Dead { .. } if what == Trigger::Death => {}
                Mind::Dead { .. } | Mind::Returning { .. } => continue,
            }
            self.fire_all(it, what, cause);
        }
        self.answer_prop_stimuli() || !stimuli.is_empty()
    }

    /// Whether what a rule needs holds.
    pub(crate) fn allows(&self, rule: &AiRule, cause: UnitId) -> bool {
        self.meets_needs(rule, cause).is_ok()
    }

    fn meets_needs(&self, rule: &AiRule, cause: UnitId) -> Result<(), Refusal> {
        let sheet = cause.player().and_then(|id| self.state.sheets.get(id));
        meets(&rule.needs, self.island, self, sheet)
    }

    /// Runs the rules that a monster in a fight must look to each tick.
    pub(super) fn think(&mut self, it: MonsterRef, target: UnitRef) {
        self.catch_up(it);
        let me = UnitRef::Monster(it);
        for (index, rule) in self.rules_of(it).iter().enumerate() {
            let is_open = self.is_open(it, index);
            let Some(memory) = self.state.memories.get(it.id).filter(|_| is_open) else { continue };
            // The timer of a rule for certain phases starts with the phase.
            let began = memory.fight_began.unwrap_or_default();
            let age = self.now.since(if rule.phases.is_empty() {
                began
            } else {
                began.max(memory.phase_began)
            });
            let cause = match rule.when {
                Trigger::Every(period) => is_a_beat(age, period).then_some(target),
                Trigger::After(time) => (age == time).then_some(target),
                Trigger::HealthBelow(share) => {
                    self.passes(me, Test::HealthBelow(share)).then_some(target)
                }
                Trigger::Within(range) => self.is_within(me, target, range).then_some(target),
                Trigger::Beyond(range) => (!self.is_within(me, target, range)).then_some(target),
                Trigger::Missing(status) => (!self.has_status(me, status)).then_some(target),
                Trigger::AllyBelow(share) if age.0.is_multiple_of(GLANCE.0) => {
                    self.weakest_ally(it, EARSHOT, share)
                }
                _ => None,
            };
            cause.into_iter().for_each(|cause| self.fire(it, index, cause.id()));
        }
    }

    /// Runs the timers of a monster at rest, and says when the next is due.
    pub(super) fn muse(&mut self, it: MonsterRef) -> Tick {
        let age = self.now.since(self.catch_up(it));
        let mut alarm = NEVER;
        for (index, rule) in self.rules_of(it).iter().enumerate() {
            if let Trigger::Resting(period) = rule.when {
                alarm = alarm.min(self.now + Ticks(period.0 - age.0 % period.0));
                if is_a_beat(age, period) && self.is_open(it, index) {
                    self.fire(it, index, UnitId::Monster(it.id));
                }
            }
        }
        alarm
    }

    /// The monster within `range`, itself included, that has the least of its health, if that is
    /// below `share`.
    pub(super) fn weakest_ally(
        &mut self,
        it: MonsterRef,
        range: Length,
        share: Ratio,
    ) -> Option<UnitRef> {
        if self.out.glances >= caps::GLANCES {
            return None;
        }
        self.out.glances += self.out.awake.len();
        // One that is asleep is dead, or whole.
        let (here, awake) = (self.state.position(UnitRef::Monster(it)), self.out.awake.iter());
        let allies = awake.map(|&index| UnitRef::Monster(self.state.monster_at(index)));
        let hurt = allies.filter(|&ally| here.within(range, self.state.position(ally)));
        let hurt = hurt.filter(|&ally| {
            self.passes(ally, Test::HealthBelow(share)) && self.standing(ally).is_in_play
        });
        hurt.min_by_key(|&ally| {
            let health = u64::from(self.state.vitals(ally).health) << 32;
            (health / u64::from(self.stats(ally).max_health.max(1)), ally.id())
        })
    }

    pub(super) fn memory_mut(&mut self, it: MonsterRef) -> &mut Memory {
        self.state.memories.get_or_default(it.id)
    }

    /// The row stays, since taking one out of a long table costs more than keeping it.
    pub(super) fn clear_memory(&mut self, it: MonsterRef) {
        self.state
            .memories
            .get_mut(it.id)
            .into_iter()
            .for_each(|memory| *memory = Memory::default());
    }

    #[inline]
    pub(super) fn rules_of(&self, it: MonsterRef) -> &'a [AiRule] {
        &self.state.home(self.island, it).1.rules
    }

    /// Runs the `spawned` and `engaged` rules, if they are owed. They are found from the state,
    /// since a monster is also born outside any tick. It returns when the first were run.
    fn catch_up(&mut self, it: MonsterRef) -> Tick {
        let memory = self.state.memories.get(it.id);
        let [born, fight_began] =
            memory.map_or([None; 2], |memory| [memory.born, memory.fight_began]);
        if born.is_none() {
            self.memory_mut(it).born = Some(self.now);
            self.fire_all(it, Trigger::Spawned, UnitId::Monster(it.id));
        }
        if let (None, Some(player)) = (fight_began, self.state.quarry(it)) {
            self.memory_mut(it).fight_began = Some(self.now);
            self.fire_all(it, Trigger::Engaged, UnitId::Player(player));
        }
        born.unwrap_or(self.now)
    }

    /// Whether a rule's phase and cooldown let it fire.
    fn is_open(&mut self, it: MonsterRef, index: usize) -> bool {
        let (phases, memory) = (&self.rules_of(it)[index].phases, self.state.memories.get(it.id));
        let phase = memory.and_then(|memory| memory.phase).unwrap_or(1);
        let verdict = match memory.and_then(|memory| memory.ready.get(&(index as u8))) {
            _ if !phases.is_empty() && !phases.contains(&phase) => Verdict::OtherPhase(phase),
            Some(&ready) if ready > self.now => Verdict::Resting((ready != NEVER).then_some(ready)),
            _ => return true,
        };
        self.note(it, index, verdict);
        false
    }

    /// Which rules are open is settled first, so that a change of phase sets off no more of them.
    fn fire_all(&mut self, it: MonsterRef, what: Trigger, cause: UnitId) {
        let rules = self.rules_of(it);
        let open =
            (0..rules.len()).filter(|&index| rules[index].when == what && self.is_open(it, index));
        Vec::from_iter(open).into_iter().for_each(|index| self.fire(it, index, cause));
    }

    fn fire(&mut self, it: MonsterRef, index: usize, cause: UnitId) {
        let rule = &self.rules_of(it)[index];
        if !self.spend() {
            return self.note(it, index, Verdict::Capped);
        }
        if let Err(refusal) = self.meets_needs(rule, cause) {
            return self.note(it, index, Verdict::Unmet(refusal));
        }
        let fires = rule.chance.is_none_or(|chance| self.state.header.rng.chance(chance));
        self.note(it, index, if fires { Verdict::Fired } else { Verdict::Unlucky });
        let rested = if fires { rule.ready_after(self.now) } else { self.now };
        let ready = match rule.when {
            Trigger::HealthBelow(_) | Trigger::After(_) => NEVER,
            Trigger::Within(_)
            | Trigger::Beyond(_)
            | Trigger::AllyBelow(_)
            | Trigger::Missing(_) => rested.max(self.now + REPEAT),
            _ => rested,
        };
        if ready > self.now {
            self.memory_mut(it).ready.insert(index as u8, ready);
        }
        if fires {
            self.out.parts |= Part::Trigger(rule.when.kind()).bit();
            rule.deeds.iter().for_each(|deed| self.act(it, deed, cause));
        }
    }
}
