//! Moves that are not a unit's own steps: pushes, pulls, throws and dashes.

use crate::zone::Step;
use crate::zone::state::UnitKey;
use crate::zone::units::UnitRef;
use crate::{Angle, Event, Flight, Length, Point, Tick, UnitId};

/// A pull leaves this much between the two bodies.
const PULLED_GAP: Length = Length::metres(1);

impl Step<'_> {
    pub(crate) fn push(&mut self, source: UnitId, unit: UnitRef, away: Angle, distance: Length) {
        match (self.shove(source, unit, away, distance), unit) {
            (Some(to), UnitRef::Monster(it)) => {
                self.emit(Event::KnockedBack { monster: it.id, to })
            }
            (Some(to), _) => self.emit(Event::Shoved { unit: unit.id(), source, to }),
            (None, _) => {}
        }
    }

    pub(crate) fn pull(&mut self, source: UnitId, unit: UnitRef, toward: Point, most: Length) {
        let at = self.state.position(unit);
        let puller = self.state.find(source).map_or(Length::ZERO, |puller| self.stats(puller).size);
        let gap = at.distance(toward) - puller - self.stats(unit).size - PULLED_GAP;
        if let Some(to) =
            self.shove(source, unit, Angle::toward(at, toward), gap.clamp(Length::ZERO, most))
        {
            self.emit(Event::Shoved { unit: unit.id(), source, to });
        }
    }

    pub(crate) fn throw(&mut self, source: UnitId, unit: UnitRef, away: Angle, distance: Length) {
        if self.gives_way(source, unit) {
            self.interrupt(unit, source);
            self.state
                .flights
                .insert(UnitKey(unit.id()), Flight::new(self.now, away, distance, true));
            self.emit(Event::Thrown { unit: unit.id(), source });
        }
    }

    /// A monster at rest makes none, since it must stay near home.
    pub(crate) fn plan_dash(
        &mut self,
        unit: UnitRef,
        departs: Tick,
        heading: Angle,
        distance: Length,
    ) {
        if !self.state.is_wandering(unit) {
            self.state
                .flights
                .insert(UnitKey(unit.id()), Flight::new(departs, heading, distance, false));
        }
    }

    pub(crate) fn announce_dash(&mut self, unit: UnitId) {
        if self.dash(unit).is_some() {
            self.emit(Event::Dashed { unit });
        }
    }

    pub(crate) fn stop_dash(&mut self, unit: UnitId, when: impl Fn(&Flight) -> bool) {
        if self.dash(unit).is_some_and(when) {
            self.state.flights.remove(UnitKey(unit));
        }
    }

    /// Phase: the flights that have made their last move go.
    pub(crate) fn end_flights(&mut self) {
        let now = self.now;
        self.state.flights.extract_if(|flight| flight.departs + flight.lasts <= now);
    }

    fn dash(&self, unit: UnitId) -> Option<&Flight> {
        self.state.flights.get(UnitKey(unit)).filter(|flight| !flight.is_thrown)
    }

    /// Moves a unit at once, as far as it gets, and says where to.
    fn shove(
        &mut self,
        source: UnitId,
        unit: UnitRef,
        heading: Angle,
        distance: Length,
    ) -> Option<Point> {
        if !self.gives_way(source, unit) {
            return None;
        }
        let body = self.state.body_mut(unit);
        body.position = self.derived.terrain(self.island).sweep(body.position, heading, distance);
        if let UnitRef::Player(_) = unit {
            self.players_moved();
        }
        if self.skill_being_cast(unit).is_some_and(|skill| skill.broken_by_moving) {
            self.interrupt(unit, source);
        }
        Some(self.state.body(unit).position)
    }

    fn gives_way(&mut self, source: UnitId, unit: UnitRef) -> bool {
        let is_fixed = self.modifiers(unit).blocks.pushes;
        if is_fixed {
            self.emit(Event::Immune { unit: unit.id(), source, status: None });
        }
        !is_fixed
    }
}
