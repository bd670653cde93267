//! The one way to affect a unit. Phases: the tick's harm is dealt, then shields refill.

use crate::content::Effect;
use crate::permission::may_harm;
use crate::zone::Step;
use crate::zone::state::{Activity, Mind};
use crate::zone::units::UnitRef;
use crate::{Angle, Event, Intent, Length, Motion, Point, UnitId};

/// An effect that has landed.
#[derive(Clone, Copy, Debug)]
pub(in crate::zone) struct Impact {
    source: UnitId,
    target: UnitId,
    /// Where each stood as it landed.
    from: Point,
    at: Point,
    effect: Effect,
}

impl Step<'_> {
    /// Gives `effect` to `target`. Help is given at once. Harm waits for [`Self::deal_harm`], so that
    /// all who strike in one tick strike at the same world.
    pub(crate) fn apply(&mut self, source: UnitRef, target: UnitRef, effect: Effect) {
        let [from, at] = [source, target].map(|unit| self.state.position(unit));
        let impact = Impact { source: source.id(), target: target.id(), from, at, effect };
        if effect.is_harmful() { self.out.impacts.push(impact) } else { self.resolve(impact) }
    }

    /// Deals the harm in the order that it landed: players' by id, then monsters' by id.
    pub(crate) fn deal_harm(&mut self) {
        let mut impacts = std::mem::take(&mut self.out.impacts);
        impacts.drain(..).for_each(|impact| self.resolve(impact));
        self.out.impacts = impacts;
    }

    pub(crate) fn refill_shields(&mut self) {
        for index in 0..self.state.players.len() {
            self.refill_shield(UnitRef::Player(self.state.player_at(index)));
        }
        // A monster that is not awake is dead, or whole.
        for position in 0..self.out.awake.len() {
            self.refill_shield(UnitRef::Monster(self.state.monster_at(self.out.awake[position])));
        }
    }

    #[inline]
    pub(super) fn may_harm(&self, source: UnitId, target: UnitRef) -> bool {
        let is_alive = self.state.vitals(target).is_alive();
        may_harm(source, target.id(), is_alive, self.state.is_evading(self.island, target))
    }

    pub(super) fn can_strike(&self, source: UnitRef, target: UnitRef, reach: Length) -> bool {
        self.may_harm(source.id(), target)
            && self.state.position(source).within(reach, self.state.position(target))
    }

    fn resolve(&mut self, impact: Impact) {
        let Impact { source, from, at, effect, .. } = impact;
        let allowed = |&target: &UnitRef| match effect.is_harmful() {
            true => self.may_harm(source, target),
            false => self.state.vitals(target).is_alive(),
        };
        let Some(target) = self.state.find(impact.target).filter(allowed) else { return };
        match effect {
            Effect::Damage(base) => self.damage(impact, target, base),
            Effect::Push(distance) => {
                // A stroll is stopped first, or the push would not move it.
                self.provoke(impact, target);
                self.push(target, Angle::toward(from, at), distance);
            }
            Effect::Heal(most) => self.heal(target, most),
            Effect::Shield(extra) => {
                // Casting it twice does not pile up.
                let most = self.stats(target).max_shield.saturating_add(extra);
                let room = most.saturating_sub(self.state.vitals(target).shield);
                self.add_shield(target, extra.min(room));
            }
        }
    }

    /// Armour, then shield, then health.
    fn damage(&mut self, impact: Impact, unit: UnitRef, base: u32) {
        let Impact { source: instigator, target, at, .. } = impact;
        let damage = base.saturating_sub(self.stats(unit).armour).max(1);
        let vitals = self.state.vitals_mut(unit);
        let before = vitals.health;
        let absorbed = vitals.suffer(damage, self.now, self.content.world.shield_refill);
        let (health, survives) = (vitals.health, vitals.is_alive());
        self.emit(Event::Hit { instigator, target, at, damage, absorbed, health });
        if let (UnitId::Player(player), UnitRef::Monster(it)) = (instigator, unit) {
            self.note_damage(it, player, absorbed + (before - health));
        }
        if survives { self.provoke(impact, unit) } else { self.kill(unit, instigator, at) }
    }

    fn provoke(&mut self, impact: Impact, target: UnitRef) {
        if let (UnitId::Player(player), UnitRef::Monster(it)) = (impact.source, target) {
            self.answer(it, player, impact.from);
        }
    }

    fn heal(&mut self, unit: UnitRef, most: u32) {
        let wounds = self.stats(unit).max_health.saturating_sub(self.state.vitals(unit).health);
        if wounds > 0 {
            let amount = wounds.min(most);
            self.state.vitals_mut(unit).health += amount;
            self.out
                .events
                .extend(unit.id().player().map(|player| Event::Healed { player, amount }));
        }
    }

    #[inline(always)]
    fn refill_shield(&mut self, unit: UnitRef) {
        let amount = self.state.vitals(unit).refill(self.now, self.stats(unit).max_shield);
        if amount > 0 {
            self.add_shield(unit, amount);
        }
    }

    fn add_shield(&mut self, unit: UnitRef, amount: u32) {
        self.state.vitals_mut(unit).shield += amount;
        self.emit(Event::Shielded { unit: unit.id(), amount });
    }

    fn kill(&mut self, unit: UnitRef, killer: UnitId, at: Point) {
        self.emit(Event::Died { unit: unit.id(), killer });
        match unit {
            UnitRef::Player(who) => {
                self.cut_swing_short(who);
                let player = self.state.player_mut(who);
                player.activity = Activity::Dead { since: self.now };
                player.body.motion = Motion::Still;
                (player.intent, player.target) = (Intent::default(), None);
            }
            UnitRef::Monster(it) => {
                self.state.body_mut(unit).halt(self.now);
                self.set_mind(it, Mind::Dead { since: self.now });
                self.pay_for_kill(it, killer, at);
            }
        }
    }
}
