//! A unit as a client last heard of it. It is moved on only when someone looks.

use waystone_core::{
    Angle, Body, Condition, Gait, Identity, Island, Length, Mobility, Motion, Point,
    TICKS_PER_SECOND, Terrain, Tick, Ticks, Unit, UnitDetails, UnitId,
};

use super::record::TimedBody;

/// A unit is moved on for no longer than this after its last record, which would have been
/// followed by another.
const MOST_EXTRAPOLATION: u16 = 1200;

/// Each view looks at every ghost and keeps few, so what rules one out is inline and small.
#[derive(Debug)]
pub(super) struct Ghost {
    /// Where its course has it at `tick`, which is as far as anyone has asked.
    at: Point,
    tick: Tick,
    course: Course,
    known: Box<Known>,
}

#[derive(Clone, Copy, Debug)]
enum Course {
    /// It stands or strolls, and stays this near.
    Bound(Length),
    /// It walks, runs or flies, for at most so many more ticks.
    Stepped { gait: Gait, ticks_left: u16 },
}

#[derive(Debug)]
struct Known {
    timed: TimedBody,
    condition: Condition,
    identity: Identity,
    details: UnitDetails,
    mobility: Mobility,
}

impl Ghost {
    /// None if the record makes no sense on this island.
    pub(super) fn new(
        (id, island): (UnitId, &Island),
        timed: TimedBody,
        condition: Condition,
        identity: Option<Identity>,
        details: UnitDetails,
    ) -> Option<Self> {
        let identity = match id {
            UnitId::Player(_) => identity?,
            UnitId::Monster(id) => Identity::of_monster(details.monster(island, id)?.1),
        };
        let mobility = details.mobility(island, id);
        let (at, course) = course_of(timed.body, &mobility);
        let known = Box::new(Known { timed, condition, identity, details, mobility });
        Some(Self { at, tick: timed.tick, course, known })
    }

    pub(super) fn details(&self) -> UnitDetails {
        self.known.details
    }

    pub(super) fn mobility(&self) -> Mobility {
        self.known.mobility
    }

    /// Takes a new heading or gait at `tick`.
    pub(super) fn turn(&mut self, tick: Tick, yaw: Angle, motion: Motion, terrain: &Terrain) {
        let mut body =
            Body { yaw, motion, ..self.body_at(Tick(tick.0.saturating_sub(1)), terrain) };
        self.known.mobility.advance(&mut body, Ticks(1), tick, terrain);
        self.set_body(TimedBody { body, tick });
    }

    pub(super) fn set_body(&mut self, timed: TimedBody) {
        (self.at, self.course) = course_of(timed.body, &self.known.mobility);
        (self.tick, self.known.timed) = (timed.tick, timed);
    }

    /// Goes back to its last record, to be moved on from there afresh.
    pub(super) fn rewind(&mut self) {
        self.set_body(self.known.timed);
    }

    pub(super) fn set_condition(&mut self, condition: Condition) {
        self.known.condition = condition;
    }

    pub(super) fn unit(&self, id: UnitId, body: Body) -> Unit {
        Unit { id, body, identity: self.known.identity, condition: self.known.condition }
    }

    /// False only if it cannot be within `range` of `eye` at `tick`.
    pub(super) fn may_be_within(&self, range: Length, eye: Point, tick: Tick) -> bool {
        let strayed = match self.course {
            Course::Bound(reach) => reach,
            Course::Stepped { gait, .. } => {
                let speed = self.known.mobility.top_speed(gait);
                // Sliding round a tree can add to a stride, but not as much again.
                let stride = speed.scaled(2, TICKS_PER_SECOND as i32) + Length::millimetres(1);
                stride.scaled(tick.0.abs_diff(self.tick.0).min(MOST_EXTRAPOLATION.into()) as i32, 1)
            }
        };
        eye.within(range + strayed, self.at)
    }

    pub(super) fn body_at(&mut self, tick: Tick, terrain: &Terrain) -> Body {
        if self.tick > tick {
            self.rewind();
        }
        let mut body = self.known.timed.body;
        let Course::Stepped { ticks_left, .. } = &mut self.course else {
            self.known.mobility.advance(&mut body, Ticks(1), tick, terrain);
            return body;
        };
        body.position = self.at;
        let ticks = Ticks(tick.since(self.tick).0.min((*ticks_left).into()));
        *ticks_left -= ticks.0 as u16;
        self.tick = self.tick + ticks;
        self.known.mobility.advance(&mut body, ticks, self.tick, terrain);
        self.at = body.position;
        body
    }
}

fn course_of(body: Body, mobility: &Mobility) -> (Point, Course) {
    let Body { position, motion, .. } = body;
    match motion {
        _ if mobility.needs_stepping(motion) => {
            (position, Course::Stepped { gait: body.gait(Tick(0)), ticks_left: MOST_EXTRAPOLATION })
        }
        Motion::Stroll(stroll) => {
            let reach = [stroll.to, position].map(|end| {
                let way = end - stroll.from;
                way.x.abs() + way.z.abs()
            });
            (stroll.from, Course::Bound(reach[0].max(reach[1])))
        }
        _ => (position, Course::Bound(Length::ZERO)),
    }
}
