//! A timer for each row of a table, so that a tick does not read the rows that sleep.

use crate::{Tick, Ticks};

/// The low byte of the tick at which each row is next due. It follows from the rows, and is not
/// stored. A byte a row is searched and saved many times faster than a heap could be kept.
#[derive(Debug, Default)]
pub(super) struct Timers(Vec<u8>);

impl Timers {
    /// Makes it hold so many rows. The timers of new ones must then be set.
    pub(super) fn resize(&mut self, rows: usize) {
        self.0.resize(rows, 0);
    }

    pub(super) fn remove(&mut self, row: usize) {
        self.0.remove(row);
    }

    /// Makes `row` ring at `due`, or on the next tick if that is not after `now`.
    #[inline]
    pub(super) fn set(&mut self, row: usize, due: Tick, now: Tick) {
        self.0[row] = due.max(now.next()).0 as u8;
    }

    /// The rows that may be due, in order. A timer also rings every 256 ticks before it is.
    #[inline]
    pub(super) fn ringing(&self, now: Tick) -> impl Iterator<Item = usize> {
        memchr::memchr_iter(now.0 as u8, &self.0)
    }
}

impl Clone for Timers {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

/// Whether something that acts once in each `period` does so at this `age`.
pub(super) fn is_a_beat(age: Ticks, period: Ticks) -> bool {
    age.0 > 0 && age.0.is_multiple_of(period.0)
}
