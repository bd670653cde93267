//! What a unit's statuses, flight and duel make of it. None of this is stored.

use super::state::{Mind, State, UnitKey};
use super::units::UnitRef;
use super::{Derived, Step};
use crate::content::{Blocks, Pace};
use crate::modifiers::Modifiers;
use crate::sides::Standing;
use crate::{Dress, Island, Mobility, Ratio, StatusBar, Tick, UnitDetails, UnitId};

/// A zone, to be read.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub(super) island: &'a Island,
    pub(super) state: &'a State,
    pub(super) derived: &'a Derived,
}

impl Reading<'_> {
    #[inline]
    pub(super) fn details(self, unit: UnitRef) -> UnitDetails {
        let Self { island, state, .. } = self;
        let mut details = match unit {
            UnitRef::Player(who) => UnitDetails {
                class: state.sheet(who).class,
                duel: state.duels.get(who.id).copied(),
                party: state.player(who).party.filter(|_| island.is_pvp()),
                picked: state.picks.get(who.id).copied(),
                appearance: state
                    .sheet(who)
                    .appearance
                    .filter(|_| island.rules().looks_are_shown()),
                dress: match island.rules().looks_are_shown() {
                    true => self.derived.stats[who.index].dress,
                    false => Dress::default(),
                },
                ..UnitDetails::default()
            },
            UnitRef::Monster(it) => UnitDetails {
                spawned: it
                    .index
                    .checked_sub(state.residents())
                    .map(|index| state.spawned.rows()[index]),
                evading: self.is_evading(unit),
                phase: state.memories.get(it.id).and_then(|memory| memory.phase),
                ..UnitDetails::default()
            },
        };
        if !self.is_plain(unit) {
            self.add_conditions(unit, &mut details);
        }
        details
    }

    #[inline(never)]
    fn add_conditions(self, unit: UnitRef, details: &mut UnitDetails) {
        let held =
            self.state.held(unit.id()).iter().map(|held| (held.status, held.stacks, held.ends));
        details.statuses = StatusBar::new(self.island.content(), held);
        details.blocks = self.blocks(unit);
        let is_set = self.state.mobility.get(UnitKey(unit.id())).is_some();
        details.mobility =
            Some(self.mobility(unit)).filter(|&it| is_set || it != Mobility::at(self.pace(unit)));
    }

    /// Whether it is just as content says, as nearly every unit is.
    #[inline(always)]
    fn is_plain(self, unit: UnitRef) -> bool {
        let (state, key) = (self.state, UnitKey(unit.id()));
        let has_innate = match unit {
            UnitRef::Player(who) => self.derived.stats[who.index].has_innate,
            UnitRef::Monster(it) => !state.home(self.island, it).1.statuses.is_empty(),
        };
        !has_innate
            && state.statuses.get(key).is_none()
            && state.flights.get(key).is_none()
            && state.mobility.get(key).is_none()
    }

    #[inline]
    fn is_evading(self, unit: UnitRef) -> bool {
        matches!(unit, UnitRef::Monster(it) if matches!(self.state.mind(it), Mind::Returning { .. }))
            && self.island.rules().monsters_evade()
    }

    /// What the statuses add up to that will still be there after `tick`.
    #[inline(never)]
    fn modifiers_after(self, unit: UnitRef, tick: Tick) -> Modifiers {
        let content = self.island.content();
        let innate = match unit {
            UnitRef::Player(who) => self.derived.stats[who.index].innate,
            UnitRef::Monster(it) => Modifiers::innate(
                content,
                self.state.home(self.island, it).1.statuses.iter().copied(),
            ),
        };
        let held = self
            .state
            .held(unit.id())
            .iter()
            .filter(|held| held.ends.is_none_or(|ends| tick < ends));
        let held = held.filter_map(|held| Some((content.statuses.get(&held.status)?, held.stacks)));
        held.fold(innate, |sum, (status, stacks)| sum.with(status, stacks))
    }

    #[inline(always)]
    fn modifiers(self, unit: UnitRef) -> Modifiers {
        if self.is_plain(unit) { Modifiers::default() } else { self.modifiers_after(unit, Tick(0)) }
    }

    #[inline]
    fn blocks(self, unit: UnitRef) -> Blocks {
        let is_thrown = self.state.flights.get(UnitKey(unit.id())).is_some_and(|it| it.is_thrown);
        self.modifiers(unit).blocks.or(Blocks { acting: is_thrown, ..Blocks::default() })
    }

    /// Its speeds, as content says.
    #[inline(always)]
    fn pace(self, unit: UnitRef) -> Pace {
        match unit {
            UnitRef::Player(who) => self.derived.stats[who.index].pace,
            UnitRef::Monster(it) => self.state.home(self.island, it).1.pace,
        }
    }

    #[inline(never)]
    fn mobility(self, unit: UnitRef) -> Mobility {
        let key = UnitKey(unit.id());
        let base = self.state.mobility.get(key).map_or(self.pace(unit), |set| set.pace);
        let pace = |share: Ratio| if share == Ratio::ONE { base } else { base.times(share) };
        let speed = self.modifiers(unit).speed();
        let ends = self.state.held(unit.id()).iter().filter_map(|held| held.ends);
        let later = ends.map(|ends| (ends, self.modifiers_after(unit, ends).speed()));
        let change = later.filter(|&(_, later)| later != speed).min();
        Mobility {
            pace: pace(speed),
            change: change.map(|(ends, speed)| (ends.next(), pace(speed))),
            flight: self.state.flights.get(key).copied(),
        }
    }
}

impl Step<'_> {
    #[inline(always)]
    pub(super) fn reading(&self) -> Reading<'_> {
        Reading { island: self.island, state: self.state, derived: self.derived }
    }

    #[inline(always)]
    pub(super) fn modifiers(&self, unit: UnitRef) -> Modifiers {
        self.reading().modifiers(unit)
    }

    #[inline]
    pub(super) fn blocks(&self, unit: UnitRef) -> Blocks {
        self.reading().blocks(unit)
    }

    #[inline(always)]
    pub(super) fn mobility(&self, unit: UnitRef) -> Mobility {
        let reading = self.reading();
        if reading.is_plain(unit) {
            Mobility::at(reading.pace(unit))
        } else {
            reading.mobility(unit)
        }
    }

    #[inline]
    pub(super) fn standing(&self, unit: UnitRef) -> Standing {
        let is_in_play = self.state.vitals(unit).is_alive() && !self.reading().is_evading(unit);
        let (opponent, party) = match unit {
            UnitRef::Player(who) => {
                let duel = self.state.duels.get(who.id);
                (duel.and_then(|duel| duel.opponent(self.now)), self.state.player(who).party)
            }
            UnitRef::Monster(_) => (None, None),
        };
        Standing { id: unit.id(), is_in_play, opponent, party }
    }

    #[inline]
    pub(super) fn standing_of(&self, id: UnitId) -> Standing {
        self.state.find(id).map_or(Standing::absent(id), |unit| self.standing(unit))
    }
}
