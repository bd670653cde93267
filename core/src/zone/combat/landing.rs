//! Whom each step of a cast reaches, as it lands.

use super::casting::Cast;
use super::effects::{Link, Source};
use crate::content::{Barrier, Shape, Side, Strike};
use crate::footprint::Placement;
use crate::zone::Step;
use crate::zone::units::UnitRef;
use crate::{Angle, Event, Footprint, Length, Point, SkillId, UnitId};

/// Which step is landing, for a projectile to find its effects by.
#[derive(Clone, Copy)]
pub(super) struct Landing<'a> {
    pub(super) skill: Option<SkillId>,
    pub(super) index: usize,
    pub(super) step: Strike<'a>,
}

impl<'a> Step<'a> {
    /// Lands the steps of a cast that are due. One whose skill a reload took away lands as a swing.
    pub(super) fn land(&mut self, caster: UnitRef, cast: &Cast) {
        let Some(skill) = cast.skill.and_then(|id| self.content.skills.get(&id)) else {
            if self.now == cast.started + cast.blow.lands {
                let step = Strike::of_swing(&cast.blow);
                self.land_step(caster, cast, Landing { skill: None, index: 0, step });
            }
            return;
        };
        for (index, step) in skill.steps_with(cast.blow.damage, cast.blow.reach).enumerate() {
            if self.now == cast.landing(skill, &step) {
                self.land_step(caster, cast, Landing { skill: cast.skill, index, step });
            }
        }
    }

    /// Lands every step of a skill now, from where `source` is. A step for one unit needs no reach.
    pub(crate) fn cast_at_once(
        &mut self,
        source: Source,
        id: SkillId,
        target: Option<UnitRef>,
        aim: Option<Point>,
    ) {
        let Some(skill) = self.content.skills.get(&id) else { return };
        let link = if source.link == Link::Plain { Link::Direct } else { source.link };
        let (source, me) = (Source { link, ..source }, self.state.find(source.unit));
        let yaw = me.map_or(Angle::SOUTH, |me| self.state.body(me).yaw);
        let size = me.map_or(Length::ZERO, |me| self.stats(me).size);
        let placement = Placement::new(source.from, yaw, aim, skill.reach + size);
        let standing = self.standing_of(source.unit);
        for (index, step) in skill.all_steps().enumerate() {
            let target = target.filter(|&it| self.is_on_side(&standing, it, Some(step.side)));
            let target = target.or(me.filter(|_| step.side == Side::Allies));
            self.reach_out(source, Landing { skill: Some(id), index, step }, placement, target);
        }
    }

    /// Whether `target` is on this side of `source`, and `source` [has a line](Self::has_line) to it.
    #[inline]
    pub(crate) fn can_reach(
        &self,
        source: UnitRef,
        target: UnitRef,
        side: Side,
        (reach, barrier): (Length, Barrier),
    ) -> bool {
        self.is_on_side(&self.standing(source), target, Some(side))
            && self.has_line(source, target, reach, barrier)
    }

    /// Whether there is no more than `reach` between two bodies, and no `barrier`.
    #[inline]
    pub(crate) fn has_line(
        &self,
        one: UnitRef,
        other: UnitRef,
        reach: Length,
        barrier: Barrier,
    ) -> bool {
        self.is_within(one, other, reach)
            && !self.is_screened(self.state.position(one), self.state.position(other), barrier)
    }

    #[inline]
    pub(crate) fn is_screened(&self, from: Point, to: Point, barrier: Barrier) -> bool {
        self.island.is_screened(self.terrain(), from, to, barrier)
    }

    #[inline]
    pub(crate) fn is_within(&self, one: UnitRef, other: UnitRef, reach: Length) -> bool {
        let reach = reach + self.stats(one).size + self.stats(other).size;
        self.state.position(one).within(reach, self.state.position(other))
    }

    /// The units on one side of a source that a footprint touches and nothing shields, by their ids.
    pub(super) fn units_in(
        &mut self,
        source: &Source,
        side: Side,
        footprint: Footprint,
    ) -> Vec<UnitRef> {
        let is_counted = source.link != Link::Plain;
        if is_counted && !self.spend() {
            return Vec::new();
        }
        let (centre, radius) = footprint.bounds();
        let mut units = self.units_on_side(source.unit, side, centre, radius);
        units.retain(|&unit| {
            let place = self.state.position(unit);
            footprint.touches(place, self.stats(unit).size)
                && !self.is_screened(centre, place, Barrier::to_attack(false))
                && (!is_counted || self.spend())
        });
        units
    }

    /// At least those on one side of `source` whose bodies come within `range` of `centre`.
    pub(crate) fn units_on_side(
        &mut self,
        source: UnitId,
        side: Side,
        centre: Point,
        range: Length,
    ) -> Vec<UnitRef> {
        let (range, standing) = (range + self.island.largest_size, self.standing_of(source));
        let mut units =
            Vec::from_iter(self.players_within(centre, range).into_iter().map(UnitRef::Player));
        if source.player().is_some() == (side == Side::Enemies) {
            units.extend(self.monsters_in_order(centre, range).into_iter().map(UnitRef::Monster));
        }
        units.retain(|&unit| self.is_on_side(&standing, unit, Some(side)));
        units
    }

    fn land_step(&mut self, caster: UnitRef, cast: &Cast, landing: Landing<'a>) {
        let (step, reach) = (&landing.step, cast.blow.reach);
        let mut source =
            self.source(caster, if cast.plan.is_some() { Link::Direct } else { Link::Plain });
        source.power.weapon = cast.plan.map_or(cast.blow.damage, |plan| plan.weapon);
        let target = cast.target.and_then(|id| self.state.find(id));
        if step.shape == Shape::Unit {
            let blow = (reach, Barrier::to_attack(false));
            let reached = target.filter(|&target| self.can_reach(caster, target, step.side, blow));
            if reached.is_none() && self.derived.structures.is_some() {
                let (from, yaw) = (source.from, self.state.body(caster).yaw);
                let heading = target.map_or(yaw, |it| Angle::toward(from, self.state.position(it)));
                let end = from + heading.step(reach + self.stats(caster).size);
                if self.batter_line(&source, step, from, end) {
                    return;
                }
            }
            return self.strike_one(source, step, reached);
        }
        let is_fixed = !step.follows && !matches!(step.shape, Shape::Projectile(_));
        let placement =
            cast.plan.filter(|_| is_fixed).map(|plan| plan.placement).unwrap_or_else(|| {
                let aim = target.map(|target| self.state.position(target));
                let aim = aim.or(cast.plan.and_then(|plan| plan.point));
                Placement::new(
                    source.from,
                    self.state.body(caster).yaw,
                    aim,
                    reach + self.stats(caster).size,
                )
            });
        self.reach_out(source, landing, placement, target);
    }

    fn reach_out(
        &mut self,
        source: Source,
        landing: Landing<'a>,
        placement: Placement,
        target: Option<UnitRef>,
    ) {
        let step = &landing.step;
        match (step.shape, placement.footprint(step)) {
            (_, Some(footprint)) => {
                let before_a_wall = |to: Point| {
                    self.terrain().solids.cut(placement.from, to, Barrier::to_attack(false))
                };
                let (footprint, place) = match footprint {
                    Footprint::Circle { centre, radius } => {
                        let centre = before_a_wall(centre);
                        (Footprint::Circle { centre, radius }, centre)
                    }
                    // A cone or a line may be aimed at a point that is any distance away.
                    _ => {
                        let Placement { from, heading, point, length } = placement;
                        let end = from + heading.step(length);
                        let place = if from.within(length, point) { point } else { end };
                        (footprint, before_a_wall(place))
                    }
                };
                let mut units = self.units_in(&source, step.side, footprint);
                let is_a_players = source.link == Link::Plain && source.unit.player().is_some();
                if is_a_players && !self.rules.blasts_strike_once() {
                    units.extend(target.filter(|target| units.contains(target)));
                }
                self.strike_all(source, step, &units, Some(place));
                self.batter_ground(&source, step, footprint);
            }
            (Shape::Projectile(speed), _) => self.launch(source, landing, placement, speed),
            (Shape::Caster, _) => {
                let me = self.state.find(source.unit);
                self.strike(source, (me.as_slice(), None), Some(source.from), step.effects());
            }
            _ => self.strike_one(source, step, target),
        }
    }

    fn strike_one(&mut self, source: Source, step: &Strike<'_>, target: Option<UnitRef>) {
        let place = target.map(|target| self.state.position(target));
        self.strike_all(source, step, target.as_slice(), place);
    }

    pub(super) fn strike_all(
        &mut self,
        source: Source,
        step: &Strike<'_>,
        units: &[UnitRef],
        place: Option<Point>,
    ) {
        self.strike(source, (units, Some(step.side)), place, step.effects());
        let is_for_units = || step.effects().any(|effect| !effect.op.is_for_a_place());
        let needed_someone = || place.is_none() || is_for_units() && !step.marks_the_ground();
        if units.is_empty() && step.side == Side::Enemies && needed_someone() {
            self.emit(Event::Missed { unit: source.unit });
        }
    }
}
