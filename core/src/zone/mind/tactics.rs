//! Which skill a monster casts, and at whom.

use serde::{Deserialize, Serialize};

use crate::content::{Pick, Side, Skill, Test};
use crate::zone::Step;
use crate::zone::combat::{Link, Order};
use crate::zone::state::Mind;
use crate::zone::units::{MonsterRef, UnitRef};
use crate::{OpenCombo, Ratio, SkillId, Tick, Ticks, UnitId, caps};

/// How long a cast that a rule asked for waits for its chance.
const PATIENCE: Ticks = Ticks::from_millis(10_000);

/// A cast that a rule has asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Waiting {
    skill: SkillId,
    target: Option<UnitId>,
    until: Tick,
}

impl<'a> Step<'a> {
    /// A monster that has died casts at once. A skill that is on its way already is not asked twice.
    pub(super) fn ask_for_cast(&mut self, it: MonsterRef, id: SkillId, pick: Pick, cause: UnitId) {
        let (me, Some(skill)) = (UnitRef::Monster(it), self.content.skills.get(&id)) else {
            return;
        };
        let target = self.pick(it, skill, pick, cause);
        if !self.state.vitals(me).is_alive() {
            let aim = target.map(|target| self.state.position(target));
            return self.cast_at_once(self.source(me, Link::Direct), id, target, aim);
        }
        let is_casting = self.state.cast(self.island, me).is_some_and(|cast| cast.is_of(id));
        let new =
            Waiting { skill: id, target: target.map(UnitRef::id), until: self.now + PATIENCE };
        let waiting = &mut self.memory_mut(it).waiting;
        if !is_casting
            && waiting.len() < caps::WAITING_CASTS
            && waiting.iter().all(|it| it.skill != id)
        {
            waiting.push(new);
        }
        if self.state.is_wandering(UnitRef::Monster(it)) {
            self.set_mind(it, Mind::Wandering { until: self.now });
        }
    }

    /// Begins the first cast that its rules asked for, or in a fight, runs into reach for it. Says
    /// whether it did either.
    pub(super) fn cast_waiting(&mut self, it: MonsterRef) -> bool {
        let me = UnitRef::Monster(it);
        while let Some(&first) =
            self.state.memories.get(it.id).and_then(|memory| memory.waiting.first())
        {
            let skill = self.content.skills.get(&first.skill).filter(|_| self.now <= first.until);
            if skill.is_some_and(|skill| self.is_kept_from(me, skill)) {
                return false;
            }
            let target = skill.and_then(|skill| self.pick(it, skill, Pick::Cause, first.target?));
            let far = skill.zip(target).filter(|&(skill, target)| {
                skill.is_aimed() && !self.has_line(me, target, skill.reach, skill.barrier())
            });
            if let Some((_, target)) = far.filter(|_| self.state.quarry(it).is_some()) {
                self.run_toward(it, self.state.position(target));
                return true;
            }
            self.memory_mut(it).waiting.remove(0);
            if let Some(skill) =
                skill.filter(|it| far.is_none() && (target.is_some() || !it.needs_target()))
            {
                self.begin_monster_cast(it, first.skill, skill, target);
                return true;
            }
        }
        false
    }

    /// Begins the first of its kind's skills that is ready and in reach, and says whether one was.
    pub(super) fn cast_first_ready(&mut self, it: MonsterRef, foe: UnitRef) -> bool {
        let (me, now) = (UnitRef::Monster(it), self.now);
        let usable = self.state.home(self.island, it).1.skills.iter().find_map(|&opener| {
            let memory = self.state.memories.get(it.id);
            let id = OpenCombo::resolve(memory.and_then(|memory| memory.combo), opener, now);
            let is_ready =
                memory.and_then(|memory| memory.cooldowns.get(&id)).is_none_or(|&at| at <= now);
            let skill =
                self.content.skills.get(&id).filter(|it| is_ready && !self.is_kept_from(me, it))?;
            let target = match (skill.is_for_allies(), skill.heals()) {
                (true, true) if skill.reaches_others() => {
                    self.weakest_ally(it, skill.range(), Ratio::ONE)?
                }
                (true, true) => {
                    Some(me).filter(|&me| self.passes(me, Test::HealthBelow(Ratio::ONE)))?
                }
                (true, false) => me,
                (false, _) => {
                    Some(foe).filter(|&foe| self.has_line(me, foe, skill.reach, skill.barrier()))?
                }
            };
            Some((opener, id, skill, target))
        });
        let Some((opener, id, skill, target)) = usable else { return false };
        let ends = self.begin_monster_cast(it, id, skill, Some(target));
        self.memory_mut(it).combo = OpenCombo::after(opener, skill, ends);
        true
    }

    fn is_kept_from(&self, me: UnitRef, skill: &Skill) -> bool {
        self.blocks(me).refuse(skill).is_some()
    }

    fn begin_monster_cast(
        &mut self,
        it: MonsterRef,
        id: SkillId,
        skill: &'a Skill,
        target: Option<UnitRef>,
    ) -> Tick {
        let (me, ready) = (UnitRef::Monster(it), self.now + skill.cooldown);
        self.stand(me);
        self.start_closing_in(it);
        if ready > self.now {
            self.memory_mut(it).cooldowns.insert(id, ready);
        }
        self.begin_cast(
            me,
            Order { skill: Some((id, skill)), target: target.map(UnitRef::id), point: None },
        )
        .ends()
    }

    fn pick(
        &mut self,
        it: MonsterRef,
        skill: &Skill,
        pick: Pick,
        cause: UnitId,
    ) -> Option<UnitRef> {
        let (me, side) = (
            UnitRef::Monster(it),
            if skill.is_for_allies() { Side::Allies } else { Side::Enemies },
        );
        let (from, standing) = (self.state.position(me), self.standing(me));
        let mut in_reach = Vec::new();
        if matches!(pick, Pick::Random | Pick::Furthest) {
            in_reach = self.units_on_side(me.id(), side, from, skill.reach + self.stats(me).size);
            in_reach.retain(|&unit| self.has_line(me, unit, skill.reach, skill.barrier()));
        }
        let picked = match pick {
            Pick::Itself => return Some(me),
            Pick::Target => None,
            Pick::Cause => {
                self.state.find(cause).filter(|&unit| self.is_on_side(&standing, unit, Some(side)))
            }
            Pick::Random => self.state.header.rng.pick(&in_reach).copied(),
            Pick::Furthest => in_reach
                .into_iter()
                .max_by_key(|&unit| from.distance_squared(self.state.position(unit))),
        };
        picked.or_else(|| match side {
            Side::Allies => Some(me),
            Side::Enemies => self.state.find(UnitId::Player(self.state.quarry(it)?)),
        })
    }
}
