//! Statuses: how they come, what they set off, and how they go. Phases: their periods and their ends.

use serde::{Deserialize, Serialize};
use waystone_kernel::tagged;

use super::effects::{Link, Source};
use crate::content::{Content, Effect, Side, Status};
use crate::zone::Step;
use crate::zone::state::{State, UnitKey};
use crate::zone::units::{PlayerRef, UnitRef};
use crate::{Event, Power, SavedStatus, StatusId, Tick, Ticks, UnitId, caps};

tagged! {
    /// The statuses that one unit was given, in the order that it got them.
    pub(crate) struct Statuses {
        1 => pub(in crate::zone) held: Vec<Held>,
        /// The next tick in which any of them acts or ends.
        2 => due: Option<Tick>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Held {
    pub(in crate::zone) status: StatusId,
    pub(in crate::zone) stacks: u32,
    /// Its last tick.
    pub(in crate::zone) ends: Option<Tick>,
    /// Its next period.
    next: Option<Tick>,
    /// Who last applied it, and how strong they were.
    by: UnitId,
    power: Power,
}

impl State {
    #[inline]
    pub(in crate::zone) fn held(&self, unit: UnitId) -> &[Held] {
        self.statuses.get(UnitKey(unit)).map_or(&[], |row| &row.held)
    }

    pub(in crate::zone) fn saved_statuses(&self, who: PlayerRef) -> Vec<SavedStatus> {
        let now = self.header.tick;
        let save = |held: &Held| SavedStatus {
            status: held.status,
            stacks: held.stacks,
            left: held.ends.map(|ends| ends.since(now)),
            next: held.next.map_or(Ticks(0), |next| next.since(now)),
            power: held.power,
        };
        self.held(UnitId::Player(who.id)).iter().map(save).collect()
    }
}

impl Statuses {
    fn set_timer(&mut self) {
        self.due = self.held.iter().flat_map(|held| [held.next, held.ends]).flatten().min();
    }
}

impl Held {
    /// Fits it to what content now says, and says whether content still has it.
    fn refit(&mut self, content: &Content, now: Tick) -> bool {
        let Some(status) = content.statuses.get(&self.status) else { return false };
        let at_most =
            |old: Option<Tick>, time: Ticks| old.map_or(now + time, |old| old.min(now + time));
        self.stacks = self.stacks.clamp(1, status.stacks);
        self.ends = status.lasts.map(|lasts| at_most(self.ends, lasts));
        self.next = status.every.map(|every| at_most(self.next, every));
        true
    }
}

impl<'a> Step<'a> {
    /// Gives a status. One that is there already gains a stack and lasts anew, and keeps its beat.
    pub(crate) fn give_status(&mut self, source: &Source, unit: UnitRef, id: StatusId) {
        let Some(status) = self.content.statuses.get(&id) else { return };
        if self.is_immune(unit, id) {
            return self.emit(Event::Immune {
                unit: unit.id(),
                source: source.unit,
                status: Some(id),
            });
        }
        self.end_statuses(unit, |other, _| other != id && status.immune.contains(&other));
        let held = self.state.held(unit.id());
        let old = held.iter().copied().find(|held| held.status == id);
        if old.is_none() && held.len() >= caps::STATUSES {
            let first = held.iter().min_by_key(|held| held.ends.unwrap_or(Tick(u64::MAX)));
            let first = first.map(|held| held.status);
            self.end_statuses(unit, |other, _| Some(other) == first);
        }
        let new = Held {
            status: id,
            stacks: old.map_or(1, |old| old.stacks.saturating_add(1).min(status.stacks)),
            ends: status.lasts.map(|lasts| self.now + lasts),
            next: old.and_then(|old| old.next).or(status.every.map(|every| self.now + every)),
            by: source.unit,
            power: source.power,
        };
        self.change_statuses(unit, |held| match held.iter_mut().find(|held| held.status == id) {
            Some(old) => *old = new,
            None => held.push(new),
        });
        self.emit(Event::StatusApplied {
            unit: unit.id(),
            status: id,
            source: source.unit,
            stacks: new.stacks,
        });
        if status.blocks.acting || status.blocks.skills && self.skill_being_cast(unit).is_some() {
            self.interrupt(unit, source.unit);
        }
        if status.blocks.moving {
            self.stop_dash(unit.id(), |_| true);
        }
    }

    /// Removes the statuses that `goes` picks, by their ids and by who applied them.
    pub(crate) fn end_statuses(&mut self, unit: UnitRef, goes: impl Fn(StatusId, UnitId) -> bool) {
        let going = self.state.held(unit.id()).iter().filter(|held| goes(held.status, held.by));
        let before = self.out.events.len();
        self.out
            .events
            .extend(going.map(|held| Event::StatusEnded { unit: unit.id(), status: held.status }));
        if self.out.events.len() > before {
            self.change_statuses(unit, |held| held.retain(|held| !goes(held.status, held.by)));
        }
    }

    pub(crate) fn has_status(&self, unit: UnitRef, id: StatusId) -> bool {
        self.all_statuses(unit).any(|(other, ..)| other == id)
    }

    pub(crate) fn run_statuses(&mut self) {
        let (now, content) = (self.now, self.content);
        for index in 0..self.state.statuses.len() {
            if self.state.statuses.rows()[index].due.is_none_or(|due| now < due) {
                continue;
            }
            let UnitKey(id) = self.state.statuses.keys()[index];
            let Some(unit) = self.state.find(id) else { continue };
            // A status's effects all wait for the harm to be dealt, so the row stays where it is.
            for position in 0..self.state.statuses.rows()[index].held.len() {
                let held = &mut self.state.statuses.row_mut(index).held[position];
                if held.ends.is_some_and(|ends| ends <= now)
                    && self.out.expiring.last() != Some(&id)
                {
                    self.out.expiring.push(id);
                }
                if held.next.take_if(|next| *next <= now).is_some()
                    && let Some(status) = content.statuses.get(&held.status)
                {
                    held.next = status.every.map(|every| now + every);
                    let held = *held;
                    self.apply_all(self.applier(&held, unit), unit, None, &status.effects);
                }
            }
            self.state.statuses.row_mut(index).set_timer();
        }
    }

    /// It comes after the tick's harm, so that a status is still there for its own last period.
    pub(crate) fn expire_statuses(&mut self) {
        let now = self.now;
        for position in 0..self.out.expiring.len() {
            let Some(unit) = self.state.find(self.out.expiring[position]) else { continue };
            let over = self
                .state
                .held(unit.id())
                .iter()
                .filter(|held| held.ends.is_some_and(|ends| ends <= now));
            for held in Vec::from_iter(over.copied()) {
                self.end_statuses(unit, |id, _| id == held.status);
                let on_end =
                    self.content.statuses.get(&held.status).map_or(&[][..], |it| &it.on_end);
                self.apply_all(self.applier(&held, unit), unit, None, on_end);
            }
        }
        self.out.expiring.clear();
    }

    /// What the statuses of both do when `attacker` has taken `amount` off `victim`.
    pub(super) fn set_off_hit(&mut self, attacker: UnitId, victim: UnitRef, amount: u32) {
        let Some(attacker) = self.state.find(attacker) else { return };
        for (holder, other, is_hurt) in [(attacker, victim, false), (victim, attacker, true)] {
            let lists = self.all_statuses(holder).map(|(_, status, held)| {
                (
                    if is_hurt { &status.on_hurt } else { &status.on_hit },
                    held.map_or(1, |held| held.stacks),
                )
            });
            for (effects, stacks) in
                Vec::from_iter(lists.filter(|(effects, _)| !effects.is_empty()))
            {
                let source = Source { stacks, hit: amount, ..self.source(holder, Link::Indirect) };
                self.apply_all(source, other, Some(Side::Enemies), effects);
            }
        }
    }

    pub(super) fn set_off_death(&mut self, unit: UnitRef) {
        let lists = self.all_statuses(unit).filter(|(_, status, _)| !status.on_death.is_empty());
        for (_, status, held) in Vec::from_iter(lists) {
            let own = self.source(unit, Link::Indirect);
            let source =
                held.map_or(own, |held| Source { from: own.from, ..self.applier(&held, unit) });
            self.apply_all(source, unit, None, &status.on_death);
        }
    }

    /// Gives someone who has arrived the statuses that they left with at `then`.
    pub(crate) fn restore_statuses(&mut self, who: PlayerRef, saved: &[SavedStatus], then: Tick) {
        let (me, content) = (UnitRef::Player(who), self.content);
        for &SavedStatus { status, stacks, left, next, power } in saved.iter().take(caps::STATUSES)
        {
            let (ends, next) = (left.map(|left| then + left), Some(then + next));
            let mut held = Held { status, stacks, ends, next, by: me.id(), power };
            if held.refit(content, then)
                && self.state.held(me.id()).iter().all(|it| it.status != status)
            {
                self.change_statuses(me, |all| all.push(held));
            }
        }
    }

    /// Fits every status to new content.
    pub(crate) fn refit_statuses(&mut self) {
        let (content, now) = (self.content, self.now);
        for UnitKey(id) in self.state.statuses.keys().to_vec() {
            if let Some(unit) = self.state.find(id) {
                self.change_statuses(unit, |all| all.retain_mut(|held| held.refit(content, now)));
            }
        }
    }

    /// Ends all that is going on with a unit: its statuses, its cast and its flight.
    pub(crate) fn cleanse(&mut self, unit: UnitRef) {
        self.drop_cast(unit);
        self.state.statuses.remove(UnitKey(unit.id()));
        self.state.flights.remove(UnitKey(unit.id()));
    }

    fn apply_all(
        &mut self,
        source: Source,
        target: UnitRef,
        side: Option<Side>,
        effects: &[Effect],
    ) {
        effects.iter().for_each(|&effect| self.apply(source, target, side, effect));
    }

    fn applier(&self, held: &Held, holder: UnitRef) -> Source {
        let from = self.state.position(self.state.find(held.by).unwrap_or(holder));
        Source {
            unit: held.by,
            power: held.power,
            from,
            link: Link::Indirect,
            stacks: held.stacks,
            hit: 0,
        }
    }

    fn is_immune(&self, unit: UnitRef, id: StatusId) -> bool {
        matches!(unit, UnitRef::Monster(it) if self.state.home(self.island, it).1.immune.contains(&id))
            || self.all_statuses(unit).any(|(_, status, _)| status.immune.contains(&id))
    }

    /// Those that a unit always has, then those that it was given.
    fn all_statuses(
        &self,
        unit: UnitRef,
    ) -> impl Iterator<Item = (StatusId, &'a Status, Option<Held>)> {
        let content = self.content;
        let (sheet, of_kind) = match unit {
            UnitRef::Player(who) => {
                (self.stats(unit).has_innate.then(|| self.state.sheet(who)), &[][..])
            }
            UnitRef::Monster(it) => (None, &self.state.home(self.island, it).1.statuses[..]),
        };
        let innate = sheet.into_iter().flat_map(|sheet| sheet.innate_statuses(content));
        let innate = innate.chain(of_kind.iter().copied()).map(|id| (id, None));
        let given = self.state.held(unit.id()).iter().map(|held| (held.status, Some(*held)));
        innate.chain(given).filter_map(|(id, held)| Some((id, content.statuses.get(&id)?, held)))
    }

    /// Every change goes through here, which keeps the row's timer and the unit's stroll right.
    fn change_statuses(&mut self, unit: UnitRef, change: impl FnOnce(&mut Vec<Held>)) {
        let (key, speed) = (UnitKey(unit.id()), self.modifiers(unit).speed());
        let row = self.state.statuses.get_or_default(key);
        change(&mut row.held);
        row.set_timer();
        if row.held.is_empty() {
            self.state.statuses.remove(key);
        }
        if let UnitRef::Monster(it) = unit
            && speed != self.modifiers(unit).speed()
        {
            self.end_stroll(it);
        }
    }
}
