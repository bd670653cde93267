//! Phases: every hit of the tick goes through one function, then shields refill.

use super::state::{Activity, Mind, Seat, Vitals};
use super::{Outgoing, Step};
use crate::{Angle, Event, Intent, Length, MonsterId, Motion, PlayerId, Point, UnitId, UnitStats};

/// A blow that has landed and is yet to be dealt.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub(super) instigator: UnitId,
    pub(super) target: UnitId,
    /// Where the instigator stood.
    pub(super) from: Point,
    /// The point of contact.
    pub(super) at: Point,
    /// Before armour. A push alone has none.
    pub(super) damage: Option<u32>,
    pub(super) knockback: Option<Length>,
}

impl Step<'_> {
    /// Deals the hits in the order they were made: players' by id, then monsters' by id.
    pub(super) fn deal_damage(&mut self) {
        let mut hits = std::mem::take(&mut self.out.hits);
        hits.drain(..).for_each(|hit| self.deal(hit));
        self.out.hits = hits;
    }

    pub(super) fn refill_shields(&mut self) {
        for index in 0..self.state.players.len() {
            let vitals = &self.state.players.rows()[index].vitals;
            let amount = vitals.refill(self.now, self.stats[index].max_shield);
            if amount > 0 {
                self.refill(UnitId::Player(self.state.seat_at(index).id), amount);
            }
        }
        // A monster that is not awake is dead, or whole.
        for position in 0..self.out.awake.len() {
            let index = self.out.awake[position];
            let amount = self.state.monsters.rows()[index]
                .vitals
                .refill(self.now, self.island.homes.get(index).1.shield);
            if amount > 0 {
                self.refill(UnitId::Monster(self.state.monsters.keys()[index]), amount);
            }
        }
    }

    fn refill(&mut self, unit: UnitId, amount: u32) {
        if let Some((vitals, _)) = self.defences(unit) {
            vitals.shield += amount;
            self.emit(Event::Shielded { unit, amount });
        }
    }

    /// The one damage function: armour, then shield, then health.
    fn deal(&mut self, hit: Hit) {
        let Hit { instigator, target, at, .. } = hit;
        let (now, refill_wait) = (self.now, self.content.world.shield_refill);
        let Some((vitals, armour)) = self.defences(target).filter(|(vitals, _)| vitals.health > 0)
        else {
            return;
        };
        if let Some(base) = hit.damage {
            let damage = base.saturating_sub(armour).max(1);
            let absorbed = vitals.suffer(damage, now, refill_wait);
            let health = vitals.health;
            self.emit(Event::Hit { instigator, target, at, damage, absorbed, health });
            if health == 0 {
                return self.kill(target, instigator, at);
            }
        }
        if let (UnitId::Player(player), UnitId::Monster(monster)) = (instigator, target) {
            self.engage(monster.0 as usize - 1, player, true);
            if let Some(distance) = hit.knockback {
                self.knock_back(monster, Angle::toward(hit.from, at), distance);
            }
        }
    }

    fn defences(&mut self, unit: UnitId) -> Option<(&mut Vitals, u32)> {
        match unit {
            UnitId::Player(id) => {
                let seat = self.state.seat(id)?;
                Some((&mut self.state.player_mut(seat).vitals, self.stats[seat.index].armour))
            }
            UnitId::Monster(id) => Some((
                &mut self.state.monsters.get_mut(id)?.vitals,
                self.island.monster(id)?.1.armour,
            )),
        }
    }

    /// Pushes a monster in short steps, and stops it before the first that is blocked.
    fn knock_back(&mut self, id: MonsterId, away: Angle, distance: Length) {
        let body = &mut self.state.monsters.row_mut(id.0 as usize - 1).body;
        let (from, steps) = (body.position, distance.to_millimetres() / 100 + 1);
        let places = (1..=steps).map(|step| from + away.step(distance.scaled(step, steps)));
        let to = places
            .take_while(|&place| self.island.terrain().reachable(place))
            .last()
            .unwrap_or(from);
        body.position = to;
        self.emit(Event::KnockedBack { monster: id, to });
    }

    fn kill(&mut self, unit: UnitId, killer: UnitId, at: Point) {
        self.emit(Event::Died { unit, killer });
        match unit {
            UnitId::Player(id) => {
                let Some(player) = self.state.players.get_mut(id) else { return };
                player.activity = Activity::Dead { since: self.now };
                player.body.motion = Motion::Still;
                (player.intent, player.target) = (Intent::default(), None);
            }
            UnitId::Monster(id) => {
                let index = id.0 as usize - 1;
                let monster = self.state.monsters.row_mut(index);
                monster.body.halt(self.now);
                monster.mind = Mind::Dead { since: self.now };
                self.set_alarm(index);
                if let UnitId::Player(killer) = killer {
                    let kind = self.island.homes.kind_id(index);
                    let sharers = self.sharers(killer, at);
                    self.share_experience(&sharers, self.island.homes.get(index).1.experience);
                    sharers.into_iter().for_each(|seat| self.count_kill(seat, kind));
                    self.out.outbox.push(Outgoing::Slain { kind, killer, at });
                }
            }
        }
    }

    /// Who a kill counts for: the killer, and then the living of their party who are near it.
    fn sharers(&self, killer: PlayerId, at: Point) -> Vec<Seat> {
        let Some(seat) = self.state.seat(killer) else { return Vec::new() };
        let party = self.state.player(seat).party;
        let shares = |mate: &Seat| {
            let player = self.state.player(*mate);
            let near = player.body.position.within(self.content.world.party_reach, at);
            mate.id != killer && player.party == party && player.is_alive() && near
        };
        let others = if party.is_some() { self.state.players.len() } else { 0 };
        let mates = (0..others).map(|index| self.state.seat_at(index)).filter(shares);
        [seat].into_iter().chain(mates).collect()
    }

    /// Splits experience evenly. The killer gets what does not divide.
    fn share_experience(&mut self, sharers: &[Seat], experience: u32) {
        let Some((&killer, mates)) = sharers.split_first() else { return };
        let share = experience / sharers.len() as u32;
        self.gain(killer, experience - share * mates.len() as u32);
        mates.iter().for_each(|&mate| self.gain(mate, share));
    }

    pub(super) fn gain(&mut self, seat: Seat, experience: u32) {
        if experience == 0 {
            return;
        }
        let sheet = self.state.sheet_mut(seat);
        sheet.experience = sheet.experience.saturating_add(experience.into());
        self.emit(Event::Gained { player: seat.id, experience });
        let before = self.stats[seat.index].level;
        self.refit(seat);
        let UnitStats { level, max_health, .. } = self.stats[seat.index];
        if level > before {
            self.state.player_mut(seat).vitals.health = max_health;
            self.emit(Event::Levelled { player: seat.id, level });
        }
    }
}
