//! The world's only clock.

use std::fmt;
use std::ops::Add;

use serde::{Deserialize, Serialize};

/// How long a tick lasts in Waystone. Only conversions to and from milliseconds depend on it.
pub const TICK_MS: u32 = 50;
/// How many ticks make a second.
pub const TICKS_PER_SECOND: u32 = 1000 / TICK_MS;

/// A moment: how many steps have been taken. A new world is at tick 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub u64);

/// A span of time, in ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ticks(pub u32);

impl Tick {
    /// The tick after this one.
    pub const fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// The time from `earlier` to this tick, or none if that is not earlier.
    #[inline]
    pub fn since(self, earlier: Self) -> Ticks {
        Ticks(self.0.saturating_sub(earlier.0).try_into().unwrap_or(u32::MAX))
    }
}

impl Ticks {
    /// The ticks that a wait takes. A part of a tick counts as a whole one.
    pub const fn from_millis(millis: u32) -> Self {
        Self(millis.div_ceil(TICK_MS))
    }

    /// In milliseconds.
    pub const fn to_millis(self) -> u64 {
        self.0 as u64 * TICK_MS as u64
    }

    /// In whole seconds, rounded up, as a countdown shows it.
    pub const fn to_seconds_ceil(self) -> u32 {
        self.0.div_ceil(TICKS_PER_SECOND)
    }
}

impl Add<Ticks> for Tick {
    type Output = Self;
    #[inline]
    fn add(self, span: Ticks) -> Self {
        Self(self.0.saturating_add(span.0.into()))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
