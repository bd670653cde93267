//! A moment as people give it: a tick, a time from the world's start, or a date and time.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;
use waystone_core::{TICK_MS, Tick};

use crate::format::Millis;
use crate::{Journal, Result};

/// A server that plays no tick for longer than this was stopped, and not only slow.
const LONGEST_STALL_MS: u64 = 2_000;

/// A moment in a journal. It parses from `2600`, `2:10`, `130s` or `2027-01-31T19:04:00+01:00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum When {
    /// A tick, which a time from the world's start also gives.
    Tick(Tick),
    /// A time by the server's clock. It prints in UTC.
    Time(SystemTime),
}

/// Which tick stands for a time at which none was played.
#[derive(Clone, Copy, PartialEq)]
enum Rounding {
    None,
    Later,
    Earlier,
}

impl When {
    /// Its tick in `journal`. A time at which the server was not running is an error.
    pub fn tick(self, journal: &Journal) -> Result<Tick> {
        self.find(journal, Rounding::None)
    }

    /// As [`Self::tick`], for the start of a range: a time with no tick gives the next tick after it.
    pub fn tick_from(self, journal: &Journal) -> Result<Tick> {
        self.find(journal, Rounding::Later)
    }

    /// As [`Self::tick`], for the end of a range: a time with no tick gives the last tick before it.
    pub fn tick_until(self, journal: &Journal) -> Result<Tick> {
        self.find(journal, Rounding::Earlier)
    }

    fn find(self, journal: &Journal, rounding: Rounding) -> Result<Tick> {
        let time = match self {
            Self::Tick(tick) => return Ok(tick),
            Self::Time(time) => Millis::from(time),
        };
        let around = journal.around(time)?;
        let shown =
            |(tick, time): (Tick, Millis)| format!("{} (tick {tick})", Self::Time(time.into()));
        let why = match (around.before, around.after) {
            (Some((tick, then)), _) if time.0 - then.0 <= LONGEST_STALL_MS => return Ok(tick),
            (Some((tick, _)), _) if rounding == Rounding::Earlier => return Ok(tick),
            (_, Some((tick, _))) if rounding == Rounding::Later => return Ok(tick),
            (Some(before), Some(after)) => {
                format!("the world stood still from {} to {}", shown(before), shown(after))
            }
            (Some(last), None) => format!("the journal's clock ends at {}", shown(last)),
            (None, Some(first)) => format!("the journal's clock begins at {}", shown(first)),
            (None, None) => {
                "the journal has no clock, which only a server writes; give a tick, or a time \
                 from the start such as 2:10"
                    .into()
            }
        };
        Err(journal.refusal(format!("there is no tick for {self}: {why}")))
    }
}

impl FromStr for When {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        if let Some(tick) = text.parse().ok().or_else(|| from_the_start(text)) {
            return Ok(Self::Tick(Tick(tick)));
        }
        match OffsetDateTime::parse(text, &Rfc3339) {
            // In a browser, a `SystemTime` before 1970 panics. No journal's clock is that early.
            Ok(time) => Ok(Self::Time(time.max(OffsetDateTime::UNIX_EPOCH).into())),
            Err(_) if text.contains('-') && text.contains(':') => Err(
                "a date and time needs its seconds and its zone, as in 2027-01-31T18:04:00Z or \
                 2027-01-31T19:04:00+01:00",
            ),
            Err(_) => Err(
                "give a tick, a time from the start such as 2:10 or 130s, or a date and time such as \
                 2027-01-31T18:04:00Z",
            ),
        }
    }
}

fn from_the_start(text: &str) -> Option<u64> {
    let mut parts = text.split(':').map(str::parse::<u32>);
    let seconds =
        parts.try_fold(0_u64, |sum, part| sum.checked_mul(60)?.checked_add(part.ok()?.into()));
    let time = seconds.map(Duration::from_secs).or_else(|| humantime::parse_duration(text).ok())?;
    (time.as_millis() / u128::from(TICK_MS)).try_into().ok()
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Tick(tick) => tick.fmt(f),
            Self::Time(time) => humantime::format_rfc3339_millis(Millis::from(time).into()).fmt(f),
        }
    }
}
