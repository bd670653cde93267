//! A unit's place and its own movement. [`Mobility::advance`](crate::Mobility::advance) moves it,
//! and adds slows, dashes and throws.

use serde::{Deserialize, Serialize};

use crate::content::Pace;
use crate::{Angle, Gait, Intent, Length, Point, TICKS_PER_SECOND, Terrain, Tick, Ticks};

/// Where a unit is, and how it moves until it next decides something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    /// Where it is.
    pub position: Point,
    /// Where it faces.
    pub yaw: Angle,
    /// How it moves.
    pub motion: Motion,
}

/// How a body moves between decisions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    /// It stays.
    #[default]
    Still,
    /// It walks the way it faces, sliding along what blocks it.
    Walk,
    /// As `Walk`, at a run.
    Run,
    /// It waits, walks a line that is known to be clear, and stops.
    Stroll(Stroll),
}

/// A rest and a walk. Its place at any tick can be worked out, so nothing steps it in between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stroll {
    /// Where it rests.
    pub from: Point,
    /// Where it stops.
    pub to: Point,
    /// The last tick of the rest.
    pub departs: Tick,
    /// How long the walk takes.
    pub lasts: Ticks,
}

impl Body {
    /// Sets the motion and yaw from a player's intent.
    #[inline]
    pub fn follow(&mut self, intent: Intent) {
        self.motion = match intent.gait {
            Gait::Still => Motion::Still,
            Gait::Walk => Motion::Walk,
            Gait::Run => Motion::Run,
        };
        if intent.gait != Gait::Still {
            self.yaw = intent.heading;
        }
    }

    /// Moves on by one tick, to `now`.
    #[inline]
    pub fn advance(&mut self, now: Tick, pace: Pace, terrain: &Terrain) {
        self.advance_by(Ticks(1), now, pace, terrain);
    }

    /// Moves on by so many ticks, the last of which is `now`.
    #[inline]
    pub fn advance_by(&mut self, ticks: Ticks, now: Tick, pace: Pace, terrain: &Terrain) {
        let speed = match self.motion {
            Motion::Still => return,
            Motion::Stroll(_) => return *self = self.at(now),
            Motion::Walk => pace.walk,
            Motion::Run => pace.run,
        };
        let step = self.yaw.step(stride(speed));
        self.position = (0..ticks.0).fold(self.position, |from, _| terrain.slide(from, step));
    }

    /// Whether it is standing, walking or running at `now`.
    pub fn gait(&self, now: Tick) -> Gait {
        match self.motion {
            Motion::Stroll(stroll)
                if stroll.departs < now && now <= stroll.departs + stroll.lasts =>
            {
                Gait::Walk
            }
            Motion::Still | Motion::Stroll(_) => Gait::Still,
            Motion::Walk => Gait::Walk,
            Motion::Run => Gait::Run,
        }
    }

    /// The body with a stroll worked out up to `now`, however long ago it was last updated.
    #[inline]
    pub(crate) fn at(self, now: Tick) -> Self {
        match self.motion {
            Motion::Stroll(stroll) if stroll.departs < now => Self {
                position: self.position_at(now),
                yaw: Angle::toward(stroll.from, stroll.to),
                ..self
            },
            _ => self,
        }
    }

    #[inline]
    pub(crate) fn position_at(&self, now: Tick) -> Point {
        let Motion::Stroll(Stroll { from, to, departs, lasts }) = self.motion else {
            return self.position;
        };
        match now.since(departs) {
            Ticks(0) => from,
            walked if walked >= lasts => to,
            walked => from + (to - from).scaled(walked.0 as i32, lasts.0 as i32),
        }
    }

    /// Stands still wherever it is at `now`.
    pub(crate) fn halt(&mut self, now: Tick) {
        *self = Self { motion: Motion::Still, ..self.at(now) };
    }
}

/// How far a speed goes in one tick.
#[inline]
pub(crate) fn stride(speed: Length) -> Length {
    speed.scaled(1, TICKS_PER_SECOND as i32)
}
