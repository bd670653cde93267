//! Phase: players move. Also how monsters run.

use crate::zone::Step;
use crate::zone::state::UnitKey;
use crate::zone::units::UnitRef;
use crate::{Motion, Point, Ratio, Ticks};

impl Step<'_> {
    pub(crate) fn move_players(&mut self) {
        for index in 0..self.state.players.len() {
            let me = UnitRef::Player(self.state.player_at(index));
            if self.state.body(me).motion != Motion::Still || self.is_flying(me) {
                self.advance(me);
            }
        }
        self.players_moved();
    }

    /// A monster that a status holds stands still.
    pub(crate) fn run_toward(&mut self, unit: UnitRef, goal: Point) {
        if self.modifiers(unit).speed() == Ratio(0) && !self.is_flying(unit) {
            return self.stand(unit);
        }
        let body = self.state.body_mut(unit);
        (body.yaw, body.motion) = (self.island.terrain().steer(body.position, goal), Motion::Run);
        self.advance(unit);
    }

    pub(crate) fn stand(&mut self, unit: UnitRef) {
        if self.state.body(unit).motion != Motion::Still {
            self.state.body_mut(unit).halt(self.now);
        }
    }

    /// Whether a dash or a throw moves a unit in this tick.
    #[inline]
    pub(crate) fn is_flying(&self, unit: UnitRef) -> bool {
        self.state.flights.get(UnitKey(unit.id())).is_some_and(|flight| flight.covers(self.now))
    }

    /// `place`, unless it has come from other ground and is no place to stand on this one.
    pub(crate) fn footing(&self, place: Point) -> Point {
        if self.island.terrain().reachable(place) { place } else { Point::MIDDLE }
    }

    #[inline(always)]
    pub(crate) fn advance(&mut self, unit: UnitRef) {
        self.mobility(unit).advance(self.state.body_mut(unit), Ticks(1), self.now, self.island);
    }
}
