//! Damage, healing, shields and death. Phase: shields refill, and players regain health.

use super::effects::{Impact, Link};
use crate::content::{Trigger, share_of};
use crate::zone::Step;
use crate::zone::state::{Activity, Mind};
use crate::zone::units::{MonsterRef, UnitRef};
use crate::{Event, Intent, Motion, Point, TICKS_PER_SECOND, UnitId};

impl Step<'_> {
    pub(crate) fn recover(&mut self) {
        let is_on_the_second = self.now.0.is_multiple_of(TICKS_PER_SECOND.into());
        for index in 0..self.state.players.len() {
            let who = self.state.player_at(index);
            let (me, vitals) = (UnitRef::Player(who), self.state.player(who).vitals);
            self.refill_shield(me);
            if is_on_the_second && vitals.is_alive() && vitals.refills <= self.now {
                self.heal(me.id(), me, self.state.sheet(who).rules(self.content).regen);
            }
        }
        // A monster that is not awake is dead, or whole.
        for position in 0..self.out.awake.len() {
            self.refill_shield(UnitRef::Monster(self.state.monster_at(self.out.awake[position])));
        }
    }

    /// Armour, then what statuses make of it, then shield, then health.
    pub(super) fn damage(&mut self, impact: &Impact, unit: UnitRef, base: u32) {
        let (instigator, target, at) = (impact.source.unit, unit.id(), impact.at);
        let modifiers = self.modifiers(unit);
        if modifiers.blocks.damage {
            self.emit(Event::Immune { unit: target, source: instigator, status: None });
            return self.provoke(impact, unit);
        }
        let armour = self.stats(unit).armour.saturating_add_signed(modifiers.armour);
        let damage = share_of(base.saturating_sub(armour), modifiers.takes).max(1);
        let victor = self.standing(unit).opponent.filter(|&id| instigator == UnitId::Player(id));
        let vitals = self.state.vitals_mut(unit);
        let before = vitals.health;
        let absorbed = vitals.suffer(damage, self.now, self.content.world.shield_refill);
        vitals.health = vitals.health.max(victor.is_some().into());
        let (health, taken) = (vitals.health, absorbed + (before - vitals.health));
        self.emit(Event::Hit { instigator, target, at, damage, absorbed, health });
        if let (UnitId::Player(player), UnitRef::Monster(it)) = (instigator, unit) {
            self.note_damage(it, player, taken);
        }
        let is_a_blow = impact.source.link != Link::Indirect && instigator != target;
        if is_a_blow {
            self.set_off_hit(instigator, unit, taken);
            target.player().into_iter().for_each(|player| self.stop_work(player));
        }
        if health == 0 {
            return self.kill(unit, instigator, at);
        }
        self.provoke(impact, unit);
        if is_a_blow && self.skill_being_cast(unit).is_some_and(|skill| skill.broken_by_hits) {
            self.interrupt(unit, instigator);
        }
        match unit {
            UnitRef::Monster(it) if is_a_blow => self.stimulate(it, Trigger::Hit, instigator),
            UnitRef::Player(who) if victor.is_some() && health == 1 => {
                self.end_duel(who.id, victor)
            }
            _ => {}
        }
    }

    pub(super) fn provoke(&mut self, impact: &Impact, target: UnitRef) {
        let source = &impact.source;
        if let (Some(UnitRef::Player(who)), UnitRef::Monster(it)) =
            (self.state.find(source.unit), target)
        {
            // Poison would otherwise stretch its leash as far as the poisoner runs.
            let from = if source.link == Link::Indirect { impact.at } else { source.from };
            let is_at_rest = self.state.is_wandering(UnitRef::Monster(it));
            if is_at_rest || self.is_alive(who) {
                self.answer(it, who.id, from);
            }
        }
    }

    pub(crate) fn heal(&mut self, healer: UnitId, unit: UnitRef, most: u32) {
        let wounds = self.stats(unit).max_health.saturating_sub(self.state.vitals(unit).health);
        let amount = wounds.min(most);
        if amount == 0 {
            return;
        }
        self.state.vitals_mut(unit).health += amount;
        let unit = unit.id();
        if let Some(player) = unit.player().filter(|_| healer == unit) {
            return self.emit(Event::Healed { player, amount });
        }
        self.emit(Event::HealedBy { unit, healer, amount });
        if let Some((healer, player)) = healer.player().zip(unit.player()) {
            self.note_healing(healer, player, amount);
        }
    }

    /// Giving it twice does not pile up.
    pub(super) fn raise_shield(&mut self, unit: UnitRef, extra: u32) {
        let most = self.stats(unit).max_shield.saturating_add(extra);
        self.add_shield(unit, extra.min(most.saturating_sub(self.state.vitals(unit).shield)));
    }

    /// Lays a monster down. It pays nobody by that alone.
    pub(crate) fn fell(&mut self, it: MonsterRef) {
        let me = UnitRef::Monster(it);
        self.cleanse(me);
        self.state.vitals_mut(me).health = 0;
        self.state.body_mut(me).halt(self.now);
        self.set_mind(it, Mind::Dead { since: self.now });
        self.dismiss_adds(me.id());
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
        self.set_off_death(unit);
        match unit {
            UnitRef::Player(who) => {
                self.cut_swing_short(who);
                self.cleanse(unit);
                self.end_duel(who.id, None);
                self.stop_work(who.id);
                self.state.picks.remove(who.id);
                let player = self.state.player_mut(who);
                player.activity = Activity::Dead { since: self.now };
                player.body.motion = Motion::Still;
                (player.intent, player.target) = (Intent::default(), None);
            }
            UnitRef::Monster(it) => {
                self.fell(it);
                self.pay_for_kill(it, killer, at);
                self.stimulate(it, Trigger::Death, killer);
            }
        }
    }
}
