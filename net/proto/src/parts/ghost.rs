//! A unit as a client last heard of it. It is moved on only when someone looks.

use waystone_core::content::Pace;
use waystone_core::{
    Angle, Body, Condition, Identity, Length, Motion, Point, TICKS_PER_SECOND, Terrain, Tick,
    Ticks, Unit, UnitId,
};

use super::record::Fix;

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
    /// It walks or runs, for at most so many more ticks.
    Heading { yaw: Angle, running: bool, ticks_left: u16 },
}

#[derive(Debug)]
struct Known {
    fix: Fix,
    condition: Condition,
    identity: Identity,
}

impl Ghost {
    pub(super) fn new(fix: Fix, condition: Condition, identity: Identity) -> Self {
        let (at, course) = course_of(fix.body);
        Self { at, tick: fix.tick, course, known: Box::new(Known { fix, condition, identity }) }
    }

    pub(super) fn set_fix(&mut self, fix: Fix) {
        (self.at, self.course) = course_of(fix.body);
        (self.tick, self.known.fix) = (fix.tick, fix);
    }

    pub(super) fn set_condition(&mut self, condition: Condition) {
        self.known.condition = condition;
    }

    pub(super) fn unit(&self, id: UnitId, body: Body) -> Unit {
        Unit { id, body, identity: self.known.identity, condition: self.known.condition }
    }

    /// False only if it cannot be within `range` of `eye` at `tick`.
    pub(super) fn may_be_within(
        &self,
        range: Length,
        eye: Point,
        tick: Tick,
        pace: impl FnOnce() -> Pace,
    ) -> bool {
        let strayed = match self.course {
            Course::Bound(reach) => reach,
            Course::Heading { running, .. } => {
                let speed = if running { pace().run } else { pace().walk };
                // Sliding round a tree can add to a stride, but not as much again.
                let stride = speed.scaled(2, TICKS_PER_SECOND as i32) + Length::millimetres(1);
                stride.scaled(tick.0.abs_diff(self.tick.0).min(MOST_EXTRAPOLATION.into()) as i32, 1)
            }
        };
        eye.within(range + strayed, self.at)
    }

    pub(super) fn body_at(&mut self, tick: Tick, pace: Pace, terrain: &Terrain) -> Body {
        if self.tick > tick {
            self.set_fix(self.known.fix);
        }
        let Course::Heading { yaw, running, ticks_left } = &mut self.course else {
            let mut body = self.known.fix.body;
            body.advance(tick, pace, terrain);
            return body;
        };
        let motion = if *running { Motion::Run } else { Motion::Walk };
        let mut body = Body { position: self.at, yaw: *yaw, motion };
        let ticks = Ticks(tick.since(self.tick).0.min((*ticks_left).into()));
        *ticks_left -= ticks.0 as u16;
        self.tick = self.tick + ticks;
        body.advance_by(ticks, self.tick, pace, terrain);
        self.at = body.position;
        body
    }
}

fn course_of(Body { position, yaw, motion }: Body) -> (Point, Course) {
    match motion {
        Motion::Still => (position, Course::Bound(Length::ZERO)),
        Motion::Stroll(stroll) => {
            let reach = [stroll.to, position].map(|end| {
                let way = end - stroll.from;
                way.x.abs() + way.z.abs()
            });
            (stroll.from, Course::Bound(reach[0].max(reach[1])))
        }
        Motion::Walk | Motion::Run => {
            let running = motion == Motion::Run;
            (position, Course::Heading { yaw, running, ticks_left: MOST_EXTRAPOLATION })
        }
    }
}
