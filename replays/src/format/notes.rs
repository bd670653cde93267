//! What a journal keeps beside the simulation, in records that older readers skip.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use waystone_core::{Name, Point, TICK_MS, ZoneId, codec};
use waystone_kernel::tagged;

use super::{Record, Records};

/// Milliseconds since 1970 began, in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Millis(pub(crate) u64);

impl Millis {
    /// The last that RFC 3339 can write.
    const LAST: u64 = 253_402_300_799_999;

    /// A record that may be skipped is never damage, so one that holds something else gives no time.
    pub(crate) fn read(records: &mut Records, record: &Record) -> Option<Self> {
        Some(codec::decode::<Self>(&records.body(record).ok()?).ok()?.after(0))
    }

    /// So many ticks later.
    pub(crate) fn after(self, ticks: u64) -> Self {
        Self(self.0.saturating_add(ticks.saturating_mul(TICK_MS.into())).min(Self::LAST))
    }
}

impl From<SystemTime> for Millis {
    fn from(time: SystemTime) -> Self {
        let since = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        Self(since.as_millis().min(Self::LAST.into()) as u64)
    }
}

impl From<Millis> for SystemTime {
    fn from(Millis(millis): Millis) -> Self {
        Self::UNIX_EPOCH + Duration::from_millis(millis)
    }
}

tagged! {
    /// What a replay is of, so that a viewer opens on it.
    #[derive(Copy)]
    pub struct Focus {
        /// The player to follow.
        1 => pub player: Option<Name>,
        /// The zone and the place to look at, while no such player is there.
        2 => pub place: Option<(ZoneId, Point)>,
    }
}
