//! All that decides where a unit's movement takes it, beside its own [`Body`].

use waystone_kernel::tagged;

use crate::content::Pace;
use crate::{Angle, Body, Gait, Length, Motion, Ratio, TICKS_PER_SECOND, Terrain, Tick, Ticks};

tagged! {
    /// How a unit can move just now, and what is known of how it soon will. The server, prediction
    /// and extrapolation all move a body through this, and it is replicated, so whatever is added
    /// here reaches all three alike.
    #[derive(Copy)]
    pub struct Mobility {
        /// Its speeds. A unit with none is rooted.
        1 => pub pace: Pace,
        /// Its speeds from a later tick on, when a status will have ended.
        2 => pub change: Option<(Tick, Pace)>,
        /// A dash or a throw that is coming, or under way.
        3 => pub flight: Option<Flight>,
    }
}

tagged! {
    /// A straight move in place of a unit's own. It passes through units, and stops at an obstacle.
    #[derive(Copy)]
    pub struct Flight {
        /// The tick before its first move.
        1 => pub departs: Tick,
        /// How many ticks it moves for.
        2 => pub lasts: Ticks,
        /// Which way.
        3 => pub heading: Angle,
        /// How far in each of them.
        4 => pub stride: Length,
        /// Whether the unit was thrown, and so cannot act.
        5 => pub is_thrown: bool,
    }
}

impl Flight {
    /// The longest stride, which is a dash's: 20 m/s.
    const STRIDE: Length = Length::metres(1);
    /// The shortest time that a thrown unit is in the air.
    const AIR_TIME: Ticks = Ticks::from_millis(600);

    pub(crate) fn new(departs: Tick, heading: Angle, distance: Length, is_thrown: bool) -> Self {
        let quickest = Ticks((distance.bits() as u32).div_ceil(Self::STRIDE.bits() as u32));
        let lasts = quickest.max(if is_thrown { Self::AIR_TIME } else { Ticks(1) });
        Self { departs, lasts, heading, stride: distance.scaled(1, lasts.0 as i32), is_thrown }
    }

    /// Whether it moves the unit in `tick`.
    #[inline]
    pub fn covers(&self, tick: Tick) -> bool {
        self.departs < tick && tick <= self.departs + self.lasts
    }
}

impl Mobility {
    /// Moving freely at these speeds.
    #[inline]
    pub fn at(pace: Pace) -> Self {
        Self { pace, change: None, flight: None }
    }

    /// How far it goes in a second at `gait`.
    #[inline]
    pub fn speed(&self, gait: Gait) -> Length {
        self.pace.speed(gait)
    }

    /// The furthest that it might go in a second at `gait`, now or later.
    #[doc(hidden)]
    #[inline]
    pub fn top_speed(&self, gait: Gait) -> Length {
        let later = self.change.map(|(_, pace)| pace.speed(gait));
        let flying = self.flight.map(|_| Flight::STRIDE.scaled(TICKS_PER_SECOND as i32, 1));
        self.speed(gait).max(later.max(flying).unwrap_or_default())
    }

    /// Whether a body with this motion may go somewhere that only stepping it will tell.
    #[doc(hidden)]
    #[inline]
    pub fn needs_stepping(&self, motion: Motion) -> bool {
        match motion {
            Motion::Walk | Motion::Run => true,
            Motion::Still => self.flight.is_some(),
            Motion::Stroll(_) => false,
        }
    }

    /// Moves `body` on by so many ticks, the last of which is `now`.
    #[inline]
    pub fn advance(&self, body: &mut Body, ticks: Ticks, now: Tick, terrain: &Terrain) {
        if self.is_steady() {
            body.advance_by(ticks, now, self.pace, terrain);
        } else {
            self.advance_by_schedule(body, ticks, now, terrain);
        }
    }

    /// Whether a program may set it.
    pub(crate) fn is_possible(&self) -> bool {
        let speeds = Length::ZERO..=Pace::MOST;
        speeds.contains(&self.pace.walk) && speeds.contains(&self.pace.run) && self.is_steady()
    }

    #[inline]
    fn is_steady(&self) -> bool {
        self.change.is_none() && self.flight.is_none()
    }

    #[inline(never)]
    fn advance_by_schedule(&self, body: &mut Body, ticks: Ticks, now: Tick, terrain: &Terrain) {
        for tick in (0..ticks.0).rev().map(|back| Tick(now.0.saturating_sub(back.into()))) {
            if let Some(flight) = self.flight.filter(|flight| flight.covers(tick)) {
                let stride = flight.stride.clamp(Length::ZERO, Flight::STRIDE);
                body.position = terrain.sweep(body.position, flight.heading, stride);
            } else {
                let later = self.change.filter(|&(from, _)| from <= tick);
                body.advance(tick, later.map_or(self.pace, |(_, pace)| pace), terrain);
            }
        }
    }
}

impl Pace {
    #[inline]
    fn speed(self, gait: Gait) -> Length {
        match gait {
            Gait::Still => Length::ZERO,
            Gait::Walk => self.walk,
            Gait::Run => self.run,
        }
    }

    pub(crate) fn times(self, share: Ratio) -> Self {
        let scale =
            |speed: Length| speed.scaled(share.0 as i32, Ratio::ONE.0 as i32).min(Self::MOST);
        Self { walk: scale(self.walk), run: scale(self.run) }
    }
}
