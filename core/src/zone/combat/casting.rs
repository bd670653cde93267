//! A cast: how it begins, goes on and is broken off. A plain swing is a cast with no skill.

use serde::{Deserialize, Serialize};

use crate::content::{Op, Side, Skill, Strike, Weapon, share_of};
use crate::footprint::Placement;
use crate::zone::Step;
use crate::zone::state::{Activity, Mind, State, Swing, UnitKey};
use crate::zone::units::UnitRef;
use crate::{
    Action, Angle, Event, Island, Motion, Point, Ratio, SkillId, Tick, Ticks, UnitId, Warning,
};

/// A cast that is under way, whoever's it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cast {
    pub(super) started: Tick,
    pub(super) blow: Weapon,
    pub(super) skill: Option<SkillId>,
    pub(super) target: Option<UnitId>,
    /// Only a skill that is not plain has one.
    pub(super) plan: Option<Plan>,
}

/// What is fixed as a cast begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Plan {
    pub(super) placement: Placement,
    /// The point that the caster picked.
    pub(super) point: Option<Point>,
    /// The damage of the caster's weapon, so that changing it midway gains nothing.
    pub(super) weapon: u32,
}

/// What to cast, and at what.
#[derive(Clone, Copy, Default)]
pub(in crate::zone) struct Order<'a> {
    pub(in crate::zone) skill: Option<(SkillId, &'a Skill)>,
    pub(in crate::zone) target: Option<UnitId>,
    pub(in crate::zone) point: Option<Point>,
}

impl Cast {
    /// When a step of its skill lands. Steps keep pace with a cast that is hastened.
    pub(super) fn landing(&self, skill: &Skill, step: &Strike<'_>) -> Tick {
        let scaled = |lands: Ticks| rescale(lands, skill.cast, self.blow.swing);
        self.started + step.lands.map_or(self.blow.lands, scaled)
    }

    pub(in crate::zone) fn is_of(&self, skill: SkillId) -> bool {
        self.skill == Some(skill)
    }

    pub(in crate::zone) fn ends(&self) -> Tick {
        self.started + self.blow.swing
    }

    /// The tick in which it landed, or will, if it is a plain swing.
    pub(in crate::zone) fn swing_lands(&self) -> Option<Tick> {
        self.skill.is_none().then(|| self.started + self.blow.lands)
    }
}

/// The moment that is as far through `to` as `moment` is through `from`.
fn rescale(moment: Ticks, from: Ticks, to: Ticks) -> Ticks {
    let scaled = u64::from(moment.0) * u64::from(to.0) / u64::from(from.0.max(1));
    Ticks(scaled.min(to.0.into()).max(1) as u32)
}

impl From<Cast> for Action {
    #[inline]
    fn from(Cast { started, blow, skill, .. }: Cast) -> Self {
        Self::Swing { started, lands: blow.lands, lasts: blow.swing, skill }
    }
}

impl State {
    #[inline(always)]
    pub(in crate::zone) fn cast(&self, island: &Island, unit: UnitRef) -> Option<Cast> {
        match self.casts.get(UnitKey(unit.id())) {
            Some(cast) => Some(*cast),
            None => self.cast_in_row(island, unit),
        }
    }

    /// As much of a cast as a unit's own row can hold. `casts` has any that is more than that.
    #[inline(always)]
    fn cast_in_row(&self, island: &Island, unit: UnitRef) -> Option<Cast> {
        match unit {
            UnitRef::Player(who) => {
                let Activity::Swinging(swing) = self.player(who).activity else { return None };
                let Swing { started, blow, skill, target } = swing;
                Some(Cast { started, blow, skill, target: target.map(UnitId::Monster), plan: None })
            }
            // The blow is its kind's, at whomever it is chasing.
            UnitRef::Monster(it) => {
                let Mind::Chasing { player, swing_started: Some(started), .. } = self.mind(it)
                else {
                    return None;
                };
                let (blow, target) = (self.home(island, it).1.attack, Some(UnitId::Player(player)));
                Some(Cast { started, blow, skill: None, target, plan: None })
            }
        }
    }
}

impl<'a> Step<'a> {
    /// Begins a cast, in place of any other. A caster who stands still turns to its aim.
    pub(crate) fn begin_cast(&mut self, caster: UnitRef, order: Order<'a>) -> Cast {
        let (skill, stats) = (order.skill.map(|(_, skill)| skill), self.stats(caster));
        let target = order.target.and_then(|id| self.state.find(id));
        let aim =
            target.filter(|&it| it != caster).map(|it| self.state.position(it)).or(order.point);
        let blow = self.blow(caster, skill);
        let body = self.state.body_mut(caster);
        if let Some(place) = aim.filter(|_| body.motion == Motion::Still) {
            body.yaw = Angle::toward(body.position, place);
        }
        let (from, yaw) = (body.position, body.yaw);
        let plan = skill.filter(|skill| !skill.is_plain()).map(|_| Plan {
            placement: Placement::new(
                from,
                yaw,
                aim.or(target.map(|_| from)),
                blow.reach + stats.size,
            ),
            point: order.point,
            weapon: stats.weapon.damage,
        });
        let id = order.skill.map(|(id, _)| id);
        let cast = Cast { started: self.now, blow, skill: id, target: order.target, plan };
        self.set_cast(caster, Some(cast));
        self.emit(Event::Swung { unit: caster.id(), skill: id });
        if let Some((skill, plan)) = order.skill.zip(plan) {
            self.foretell(caster, &cast, skill, plan.placement);
        }
        if let (UnitRef::Player(who), Some(UnitRef::Monster(it))) = (caster, target)
            && skill.is_none_or(Skill::strikes)
        {
            self.notice_attack(it, who.id, from);
        }
        cast
    }

    /// Lands or ends a unit's cast if it is time to, and says whether they are still casting.
    #[inline(always)]
    pub(crate) fn continue_cast(&mut self, caster: UnitRef) -> bool {
        let Some(cast) = self.state.cast(self.island, caster) else { return false };
        if cast.skill.is_some() || self.now == cast.started + cast.blow.lands {
            self.land(caster, &cast);
        }
        let goes_on = self.now < cast.ends();
        if !goes_on {
            self.set_cast(caster, None);
        }
        goes_on
    }

    #[inline(always)]
    pub(crate) fn skill_being_cast(&self, unit: UnitRef) -> Option<&'a Skill> {
        self.content.skills.get(&self.state.cast(self.island, unit)?.skill?)
    }

    /// Breaks off a cast that has yet to land in full. What it cost stays spent.
    pub(crate) fn interrupt(&mut self, unit: UnitRef, source: UnitId) {
        let Some(cast) = self.state.cast(self.island, unit) else { return };
        let landings = self
            .skill_being_cast(unit)
            .and_then(|skill| skill.all_steps().map(|step| cast.landing(skill, &step)).max());
        if !self.has_landed(landings.unwrap_or(cast.started + cast.blow.lands)) {
            self.emit(Event::Interrupted { unit: unit.id(), skill: cast.skill, source });
            self.drop_cast(unit);
            if let UnitRef::Player(who) = unit
                && self.state.sheet(who).combo.is_some()
            {
                self.state.sheet_mut(who).combo = None;
            }
        }
    }

    /// Ends any cast without a word, with its warnings and a dash that has not begun.
    pub(crate) fn drop_cast(&mut self, unit: UnitRef) {
        let (id, now) = (unit.id(), self.now);
        if self.state.cast(self.island, unit).is_some() {
            self.set_cast(unit, None);
            self.state.warnings.extract_if(|warning| warning.caster == Some(id));
            self.stop_dash(id, |flight| now <= flight.departs);
        }
    }

    /// Phase: the warnings of what has landed go.
    pub(crate) fn clear_warnings(&mut self) {
        let now = self.now;
        self.state.warnings.extract_if(|warning| warning.lands <= now);
    }

    pub(super) fn has_landed(&self, lands: Tick) -> bool {
        lands < self.now || lands == self.now && self.out.casts_are_landing
    }

    /// The numbers that a cast keeps, whatever changes while it goes on.
    fn blow(&self, caster: UnitRef, skill: Option<&Skill>) -> Weapon {
        let weapon = self.stats(caster).weapon;
        let blow = skill.map_or(weapon, |skill| Weapon {
            damage: skill.damage.unwrap_or(0),
            reach: skill.reach,
            swing: skill.cast,
            lands: skill.lands,
            ..Weapon::default()
        });
        let share = skill.and_then(|skill| skill.weapon_time);
        let time = share.map_or(blow.swing.0, |share| share_of(weapon.swing.0, share));
        let haste = self.modifiers(caster).haste.0.max(Ratio::ONE.0 / 10);
        let swing = Ticks(share_of(time, Ratio(Ratio::ONE.0.pow(2) / haste)).max(1));
        Weapon { swing, lands: rescale(blow.lands, blow.swing, swing), ..blow }
    }

    /// Shows what a cast will do, so that clients hear of it before it happens: the ground that it
    /// will strike, and its dash.
    fn foretell(
        &mut self,
        caster: UnitRef,
        cast: &Cast,
        (id, skill): (SkillId, &Skill),
        placement: Placement,
    ) {
        let can_harm_players = match caster {
            UnitRef::Player(who) => self.may_have_rivals(who),
            UnitRef::Monster(_) => true,
        };
        for step in skill.all_steps() {
            let lands = cast.landing(skill, &step);
            let warns = can_harm_players
                && step.side == Side::Enemies
                && !step.follows
                && step.effects().any(|effect| !matches!(effect.op, Op::Dash(_)));
            if let Some(footprint) = placement.footprint(&step).filter(|_| warns) {
                let warning = Warning {
                    caster: Some(caster.id()),
                    skill: id,
                    footprint,
                    shown: self.now,
                    lands,
                };
                let number = self.number_entity();
                self.state.warnings.insert(number, warning);
            }
            for effect in step.effects() {
                if let Op::Dash(distance) = effect.op {
                    self.plan_dash(caster, lands, placement.heading, distance);
                }
            }
        }
    }

    fn set_cast(&mut self, caster: UnitRef, cast: Option<Cast>) {
        match caster {
            UnitRef::Player(who) => {
                let swing = |Cast { started, blow, skill, target, .. }| {
                    let target = target.and_then(UnitId::monster);
                    Activity::Swinging(Swing { started, blow, skill, target })
                };
                self.state.player_mut(who).activity = cast.map_or(Activity::Idle, swing);
            }
            UnitRef::Monster(it) => {
                let mind = &mut self.state.monsters.row_mut(it.index).mind;
                if let Mind::Chasing { swing_started, .. } = mind {
                    *swing_started = cast.map(|cast| cast.started);
                }
            }
        }
        match cast.filter(|&cast| Some(cast) != self.state.cast_in_row(self.island, caster)) {
            Some(cast) => self.state.casts.insert(UnitKey(caster.id()), cast),
            None => _ = self.state.casts.remove(UnitKey(caster.id())),
        }
    }
}
