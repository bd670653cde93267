//! What a unit was like at the last tick, to tell what it has decided since.

use waystone_core::{Body, Motion, Terrain, Tick, Ticks, Unit, UnitDetails, Zone};

use super::encoded::{Brief, Encoded};
use super::fixtures::Fixtures;
use super::knowledge::Records;
use super::record::{BODY_TICKS, TURN_TICKS, TimedBody};
use super::trail::Trail;

#[derive(Debug)]
pub(super) struct UnitBaseline {
    unit: Unit,
    /// Details are large, and most units have none.
    details: Option<Box<UnitDetails>>,
    /// Its body when that last did something that could not be foreseen.
    timed: TimedBody,
    /// Whether that was no more than a turn.
    turned: bool,
    trail: Trail,
}

fn kept(details: UnitDetails) -> Option<Box<UnitDetails>> {
    (details != UnitDetails::default()).then(|| Box::new(details))
}

impl UnitBaseline {
    pub(super) fn new(unit: Unit, zone: &Zone) -> Self {
        Self {
            unit,
            details: kept(zone.details(unit.id)),
            timed: TimedBody { body: unit.body, tick: zone.tick() },
            turned: false,
            trail: Trail::at(unit.body.position),
        }
    }

    /// Takes in the unit as it is a tick later, and says which of its records that changes, and
    /// whether its details do.
    #[inline]
    pub(super) fn update(
        &mut self,
        unit: &Unit,
        zone: &Zone,
        fixtures: &Fixtures,
    ) -> (Records, bool) {
        let (now, trail, last) = (zone.tick(), &mut self.trail, &self.unit);
        let details = zone.details(unit.id);
        let mobility = details.mobility(zone.island(), unit.id);
        let stepped = |mut body: Body, terrain: &Terrain| {
            mobility.advance(&mut body, Ticks(1), now, terrain);
            body
        };
        let Body { yaw, motion, position } = unit.body;
        let (turning, is_stepped) =
            (Body { yaw, motion, ..last.body }, mobility.needs_stepping(motion));
        let is_undercut = (is_stepped || self.turned) && trail.extend(position, fixtures);
        if let Some(first) = fixtures.first_ground().filter(|_| is_stepped) {
            trail.is_diverted |= stepped(turning, first) != unit.body;
        }
        let most_age = if trail.is_diverted { Trail::DIVERTED_TICKS } else { BODY_TICKS };
        let stale = is_undercut || is_stepped && now.0 - self.timed.tick.0 >= most_age;
        // The client moves a body by the details, so new ones come with a fresh body.
        let altered = match &self.details {
            Some(last) => **last != details,
            None => details != UnitDetails::default(),
        };
        if altered {
            self.details = kept(details);
        }
        let moved = stale || altered || stepped(last.body, zone.terrain()) != unit.body;
        if moved {
            let needs_body = altered || is_undercut || trail.is_diverted;
            self.turned = !needs_body
                && !matches!(motion, Motion::Stroll(_))
                && stepped(turning, zone.terrain()) == unit.body;
            trail.restart(position, self.turned);
            self.timed = TimedBody { body: unit.body, tick: now };
        }
        let (whole, condition) =
            (altered || last.identity != unit.identity, last.condition != unit.condition);
        self.unit = *unit;
        (Records { whole, body: moved, condition }, altered)
    }

    /// Whether a turn may stand for its body at `now`.
    pub(super) fn is_turn(&self, now: Tick) -> bool {
        self.turned && now.0 - self.timed.tick.0 < TURN_TICKS
    }

    pub(super) fn encode(&self, thing: &mut Encoded) -> [Brief; 2] {
        thing.encode_unit(&self.unit, self.details.clone(), self.timed, self.turned);
        thing.briefs()
    }
}
