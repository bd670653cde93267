//! The one way to affect a unit. Phase: the tick's harm is dealt, with all that it sets off.

use serde::{Deserialize, Serialize};

use crate::caps::{self, Cap};
use crate::content::{Amount, Effect, Op, Part, Side, Test, compare_share, share_of};
use crate::sides::Standing;
use crate::zone::Step;
use crate::zone::units::UnitRef;
use crate::{Angle, Event, Point, Power, Ratio, UnitId};

/// Where effects come from. It outlives the unit, so that what it launched or applied goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::zone) struct Source {
    pub(super) unit: UnitId,
    pub(super) power: Power,
    pub(super) from: Point,
    pub(super) link: Link,
    /// How many times its amounts count.
    pub(super) stacks: u32,
    /// The hit that set it off, if one did.
    pub(super) hit: u32,
}

/// How an effect came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::zone) enum Link {
    /// By a swing, a plain skill or an item. No cap drops it.
    Plain,
    /// By any other skill.
    Direct,
    /// By a status or an area. Its hits set nothing off, so two who have thorns do not loop.
    Indirect,
}

/// An effect that has landed.
#[derive(Clone, Copy, Debug)]
pub(in crate::zone) struct Impact {
    pub(super) source: Source,
    /// None if it landed on the ground, or was cancelled.
    target: Option<UnitId>,
    /// What the target must still be to the source. With none, anyone whom it may touch.
    side: Option<Side>,
    pub(super) at: Point,
    effect: Effect,
}

impl Step<'_> {
    /// A unit as it is now, as the source of effects.
    pub(crate) fn source(&self, unit: UnitRef, link: Link) -> Source {
        let (stats, modifiers) = (self.stats(unit), self.modifiers(unit));
        let power = Power {
            weapon: stats.weapon.damage,
            bonus: stats.damage.saturating_add(modifiers.damage),
            deals: Some(modifiers.deals).filter(|&deals| deals != Ratio::ONE),
        };
        Source { unit: unit.id(), power, from: self.state.position(unit), link, stacks: 1, hit: 0 }
    }

    /// Gives `effect` to `target`. The help of a skill or an item is given at once. All else waits for
    /// [`Self::deal_harm`], so that all who strike in one tick strike at the same world.
    pub(crate) fn apply(
        &mut self,
        source: Source,
        target: UnitRef,
        side: Option<Side>,
        effect: Effect,
    ) {
        let at = self.state.position(target);
        let impact = Impact { source, target: Some(target.id()), side, at, effect };
        let is_help = effect.op.can_help()
            && source.link != Link::Indirect
            && (side == Some(Side::Allies) || side.is_none() && source.unit == target.id());
        if source.link == Link::Plain || self.spend() {
            if is_help { self.resolve(impact) } else { self.out.impacts.push(impact) }
        }
    }

    /// Gives each of `targets` the effects that are for a unit, and `place` the others.
    pub(super) fn strike(
        &mut self,
        source: Source,
        (targets, side): (&[UnitRef], Option<Side>),
        place: Option<Point>,
        effects: impl Iterator<Item = Effect> + Clone,
    ) {
        for &target in targets {
            let for_units = effects.clone().filter(|effect| !effect.op.is_for_a_place());
            for_units.for_each(|effect| self.apply(source, target, side, effect));
        }
        let Some(at) = place else { return };
        for effect in effects.filter(|effect| effect.op.is_for_a_place()) {
            if self.spend() {
                self.out.impacts.push(Impact { source, target: None, side, at, effect });
            }
        }
    }

    /// Deals the harm in the order that it landed: players' by id, monsters' by id, projectiles',
    /// areas' and statuses'. What that sets off comes after it.
    pub(crate) fn deal_harm(&mut self) {
        let mut dealt = 0;
        while dealt < self.out.impacts.len() || self.answer_stimuli() {
            while let Some(&impact) = self.out.impacts.get(dealt) {
                dealt += 1;
                self.resolve(impact);
            }
        }
        self.out.impacts.clear();
    }

    /// Makes the effects of `source` that are waiting for [`Self::deal_harm`] miss `target`.
    pub(super) fn cancel_impacts(&mut self, source: UnitId, target: UnitId) {
        for impact in self.out.impacts.iter_mut().filter(|impact| impact.source.unit == source) {
            impact.target.take_if(|id| *id == target);
        }
    }

    /// Counts one step of work, and says whether the tick still has room for it.
    pub(crate) fn spend(&mut self) -> bool {
        self.out.spent = self.out.spent.saturating_add(1);
        let has_room = self.out.spent <= caps::EFFECTS;
        if !has_room {
            self.meet_cap(Cap::Effects);
        }
        has_room
    }

    /// Says, once in a tick, that something was dropped.
    pub(crate) fn meet_cap(&mut self, cap: Cap) {
        if !self.out.caps_met.contains(&cap) {
            self.out.caps_met.push(cap);
            self.emit(Event::Capped { cap });
        }
    }

    /// Whether `target` is on this side of a source. With no side, whether it may be touched at all.
    #[inline]
    pub(crate) fn is_on_side(
        &self,
        source: &Standing,
        target: UnitRef,
        side: Option<Side>,
    ) -> bool {
        let target = self.standing(target);
        match side {
            Some(Side::Enemies) => source.may_harm(&target, self.island),
            Some(Side::Allies) => source.may_help(&target, self.island),
            None => source.may_touch(&target),
        }
    }

    fn resolve(&mut self, impact: Impact) {
        let Impact { source, at, effect, .. } = impact;
        let target = impact.target.and_then(|id| self.state.find(id));
        let holds = |test: Test| target.is_some_and(|target| self.passes(target, test));
        if !effect.only_if.is_none_or(holds)
            || !effect.chance.is_none_or(|chance| self.state.header.rng.chance(chance))
        {
            return;
        }
        let (impact, unit) = match effect.on_self {
            true => {
                let me = self.state.find(source.unit);
                let at = me.map_or(source.from, |me| self.state.position(me));
                (Impact { side: None, at, ..impact }, me)
            }
            false => (impact, target),
        };
        let unit = unit.filter(|&unit| self.admits(unit, &impact));
        let is_hostile = effect.op.is_harmful() || impact.side == Some(Side::Enemies);
        if let Some(unit) = unit.filter(|_| is_hostile && !matches!(effect.op, Op::Damage(_))) {
            // First, or a push would not move a monster that is on a stroll.
            self.provoke(&impact, unit);
        }
        self.out.parts |= Part::Effect(effect.op.kind()).bit();
        let away = || Angle::toward(source.from, at);
        match (effect.op, unit) {
            (Op::Dash(_), _) => self.announce_dash(source.unit),
            (Op::Summon(kind, count), _) => self.summon(source.unit, kind, count, at, None),
            (Op::Area(area), _) => self.leave_area(source, area, at),
            (Op::Cast(skill), _) => self.cast_at_once(source, skill, unit, Some(impact.at)),
            (_, None) => {}
            (Op::Damage(amount), Some(unit)) => {
                self.damage(&impact, unit, self.measure(&source, amount, unit, true));
            }
            (Op::Heal(amount), Some(unit)) => {
                self.heal(source.unit, unit, self.measure(&source, amount, unit, false));
            }
            (Op::Shield(amount), Some(unit)) => {
                self.raise_shield(unit, self.measure(&source, amount, unit, false));
            }
            (Op::Apply(status), Some(unit)) => self.give_status(&source, unit, status),
            (Op::Remove(status), Some(unit)) => self.end_statuses(unit, |id, _| id == status),
            (Op::Interrupt, Some(unit)) => self.interrupt(unit, source.unit),
            (Op::Push(distance), Some(unit)) => self.push(source.unit, unit, away(), distance),
            (Op::Pull(distance), Some(unit)) => self.pull(source.unit, unit, source.from, distance),
            (Op::Throw(distance), Some(unit)) => self.throw(source.unit, unit, away(), distance),
            (Op::Threat(change), Some(unit)) => self.threaten(source.unit, unit, Some(change)),
            (Op::Resource(change), Some(UnitRef::Player(who))) => {
                let change = i64::from(change) * i64::from(source.stacks);
                self.state.sheet_mut(who).change_resource(self.content, change, self.now);
            }
            (Op::Resource(_), Some(UnitRef::Monster(_))) => {}
            (Op::Taunt, Some(unit)) => self.threaten(source.unit, unit, None),
        }
    }

    fn admits(&self, unit: UnitRef, impact: &Impact) -> bool {
        let source = impact.source.unit;
        // A wanderer is whole and near home, so only what starts a fight may hurt or move it.
        let is_at_rest = self.state.is_wandering(unit);
        let starts_a_fight = || matches!(self.state.find(source), Some(UnitRef::Player(_)));
        self.is_on_side(&self.standing_of(source), unit, impact.side)
            && (!is_at_rest || !impact.effect.op.is_harmful() || starts_a_fight())
    }

    pub(crate) fn passes(&self, unit: UnitRef, test: Test) -> bool {
        let health = |share| {
            compare_share(self.state.vitals(unit).health, self.stats(unit).max_health, share)
        };
        match test {
            Test::Has(status) => self.has_status(unit, status),
            Test::Lacks(status) => !self.has_status(unit, status),
            Test::HealthBelow(share) => health(share).is_lt(),
            Test::HealthAbove(share) => health(share).is_gt(),
        }
    }

    fn measure(&self, source: &Source, amount: Amount, receiver: UnitRef, is_damage: bool) -> u32 {
        source.measure(amount, || self.stats(receiver).max_health, is_damage)
    }
}

impl Source {
    pub(super) fn measure(
        &self,
        amount: Amount,
        max_health: impl Fn() -> u32,
        is_damage: bool,
    ) -> u32 {
        let Source { power, stacks, hit, .. } = *self;
        let each = match amount {
            Amount::Points(points) => points,
            Amount::Weapon(share) => {
                share_of(power.weapon.saturating_add_signed(power.bonus), share)
            }
            Amount::Hit(share) => share_of(hit, share),
            Amount::Health(share) => share_of(max_health(), share),
        };
        let all = each.saturating_mul(stacks);
        let dealt = |damage: u32| power.deals.map_or(damage, |share| share_of(damage, share));
        match amount {
            Amount::Points(_) if is_damage => dealt(all.saturating_add_signed(power.bonus)),
            Amount::Weapon(_) if is_damage => dealt(all),
            _ => all,
        }
    }
}
