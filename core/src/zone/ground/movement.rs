//! Phase: players move. Also the steps of a monster's run.

use crate::zone::Step;
use crate::zone::state::UnitKey;
use crate::zone::units::UnitRef;
use crate::{Length, Motion, Point, Rect, Terrain, Ticks};

/// The largest pocket, in cells, that a player who arrives in it is moved out of.
const POCKET: u32 = 2_048;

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

    /// Runs for one tick toward a place that no wall is in the way of.
    pub(crate) fn run_straight(&mut self, unit: UnitRef, goal: Point) {
        let (terrain, body) = (self.derived.terrain(self.island), self.state.body_mut(unit));
        body.yaw = match terrain.solids.is_empty() {
            true => terrain.steer(body.position, goal),
            false => terrain.steer_past_trees(body.position, goal),
        };
        body.motion = Motion::Run;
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
        let (terrain, start) = (self.terrain(), self.island.land().start);
        if !self.island.terrain().reachable(place) {
            return start;
        }
        // A door may have shut on the place, or something have been built there.
        let here = Rect::from(place).grown(Length::millimetres(250));
        let doors =
            self.island.props.doors.iter().map(|door| door.rect).filter(|it| it.overlaps(&here));
        let covers = doors.chain(self.structures_in(here).into_iter().map(|(_, it)| it.rect));
        let beside = covers.filter_map(|rect| terrain.way_out_of(Terrain::berth(rect), place));
        let mut beside = beside.filter(|&to| self.island.terrain().is_direct(place, to));
        let place = Some(place).filter(|&it| terrain.walkable(it)).or_else(|| beside.next());
        place.filter(|&place| !self.is_walled_in(place)).unwrap_or(start)
    }

    /// Building never closes a way, but taking down the heart of a block leaves a pocket.
    fn is_walled_in(&self, place: Point) -> bool {
        let pocket = |terrain: &Terrain| terrain.pocket(place, self.island.land().start, POCKET);
        !self.state.structures.is_empty()
            && pocket(self.terrain()).is_some()
            && pocket(&self.island.shut).is_none()
    }

    #[inline(always)]
    pub(crate) fn advance(&mut self, unit: UnitRef) {
        let (mobility, terrain) = (self.mobility(unit), self.derived.terrain(self.island));
        mobility.advance(self.state.body_mut(unit), Ticks(1), self.now, terrain);
    }
}
