//! Phase: players move. Also how monsters run, and how anyone is pushed.

use crate::zone::Step;
use crate::zone::units::UnitRef;
use crate::{Angle, Event, Length, Motion, Point, Ticks};

impl Step<'_> {
    pub(crate) fn move_players(&mut self) {
        for index in 0..self.state.players.len() {
            if self.state.players.rows()[index].body.motion != Motion::Still {
                self.advance(UnitRef::Player(self.state.player_at(index)));
            }
        }
        self.players_moved();
    }

    pub(crate) fn run_toward(&mut self, unit: UnitRef, goal: Point) {
        let body = self.state.body_mut(unit);
        (body.yaw, body.motion) = (self.island.terrain().steer(body.position, goal), Motion::Run);
        self.advance(unit);
    }

    /// Pushes a unit in short steps, and stops it before the first that is blocked.
    pub(crate) fn push(&mut self, unit: UnitRef, away: Angle, distance: Length) {
        let body = self.state.body_mut(unit);
        let (from, steps) = (body.position, distance.to_millimetres() / 100 + 1);
        let places = (1..=steps).map(|step| from + away.step(distance.scaled(step, steps)));
        let to = places
            .take_while(|&place| self.island.terrain().reachable(place))
            .last()
            .unwrap_or(from);
        body.position = to;
        match unit {
            UnitRef::Player(_) => self.players_moved(),
            UnitRef::Monster(it) => self.emit(Event::KnockedBack { monster: it.id, to }),
        }
    }

    /// `place`, unless it has come from other ground and is no place to stand on this one.
    pub(crate) fn footing(&self, place: Point) -> Point {
        if self.island.terrain().reachable(place) { place } else { Point::MIDDLE }
    }

    #[inline(always)]
    fn advance(&mut self, unit: UnitRef) {
        self.mobility(unit).advance(self.state.body_mut(unit), Ticks(1), self.now, self.island);
    }
}
