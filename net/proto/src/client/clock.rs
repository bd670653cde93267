//! The client's clock. It runs just far enough ahead of the server's that the intent for a tick
//! arrives before the server takes that tick.
//!
//! All times here are milliseconds. The server's timeline is its tick number times the tick's
//! length, and ours is the local time plus `lead`.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use waystone_core::{TICK_MS, Tick};

use crate::message::{Arrival, Stamp};

const TICK: i64 = TICK_MS as i64;
/// How early the slowest recent input packet should still have been.
const MARGIN: i64 = 15;
/// How many samples are remembered: from one to five seconds' worth.
const SAMPLES: usize = 24;
/// An error larger than this is jumped, not slewed.
const JUMP: i64 = 250;
/// This many samples in a row that are all far too early mean that the server's clock slipped.
const SLIP_SAMPLES: usize = 4;
/// The most that the lead moves in a tick. Being late costs a correction, so it grows faster.
const GROW: i64 = 20;
const SHRINK: i64 = 4;
/// With this many gaps in the last 64 snapshots, input packets are being lost too. The clock then
/// leads by one more tick, so that the next input packet is still in time. More gaps than this mean
/// that the first released server is shedding load by skipping every other tick.
const LOSSY_GAPS: Range<u32> = 3..32;

#[derive(Debug)]
pub(super) struct Clock {
    lead: i64,
    /// The serial of each recent input packet, when its tick began here, and when it was sent.
    sent: VecDeque<(u8, i64, i64)>,
    /// For each, its arrival on the server's timeline less each of those two times.
    up: VecDeque<(i64, i64)>,
    /// For each recent snapshot, its arrival here less its tick's time.
    down: VecDeque<i64>,
    /// The newest snapshot's tick. Bit n of `gaps` is set if the one n before it followed a gap.
    newest: Tick,
    gaps: u64,
    /// How many snapshots have come since the last gap.
    unbroken: u32,
}

fn millis(time: Duration) -> i64 {
    time.as_millis() as i64
}

/// Saturates far short of overflow, whatever tick a server names.
fn time_of(tick: Tick) -> i64 {
    tick.0.min(1 << 55) as i64 * TICK
}

fn push_sample<T>(samples: &mut VecDeque<T>, sample: T, most: usize) {
    samples.truncate(most - 1);
    samples.push_front(sample);
}

impl Clock {
    /// A first estimate, from a message for `tick` that arrived at `now`.
    pub(super) fn new(tick: Tick, now: Duration) -> Self {
        Self {
            lead: time_of(tick) + 3 * TICK - millis(now),
            sent: VecDeque::new(),
            up: VecDeque::new(),
            down: VecDeque::new(),
            newest: tick,
            gaps: 0,
            unbroken: 0,
        }
    }

    /// The tick whose intent is being decided.
    pub(super) fn tick(&self, now: Duration) -> Tick {
        Tick(((millis(now) + self.lead).max(0) / TICK) as u64)
    }

    /// When `tick` begins here.
    pub(super) fn start_of(&self, tick: Tick) -> Duration {
        Duration::from_millis((time_of(tick) - self.lead).max(0) as u64)
    }

    /// Records that an input packet was sent for `tick`.
    pub(super) fn sent(&mut self, serial: u8, tick: Tick, now: Duration) {
        push_sample(&mut self.sent, (serial, time_of(tick) - self.lead, millis(now)), 64);
    }

    /// Records the arrival of a snapshot.
    pub(super) fn on_snapshot(
        &mut self,
        Stamp { tick, silent }: Stamp,
        arrival: Option<Arrival>,
        now: Duration,
    ) {
        push_sample(&mut self.down, millis(now) - time_of(tick), SAMPLES);
        if tick > self.newest {
            let is_gap = tick > self.newest.next() + silent;
            (self.gaps, self.newest) = (self.gaps << 1 | u64::from(is_gap), tick);
            self.unbroken = if is_gap { 0 } else { self.unbroken.saturating_add(1) };
        }
        let Some(Arrival { serial, ago_ms }) = arrival else { return };
        let Some(&(_, began, sent)) = self.sent.iter().find(|sent| sent.0 == serial) else {
            return;
        };
        let arrived = time_of(tick) - i64::from(ago_ms);
        if self.up.is_empty() {
            self.lead = arrived - began + MARGIN;
        }
        push_sample(&mut self.up, (arrived - began, arrived - sent), SAMPLES);
        if self.up.len() > SLIP_SAMPLES
            && self.up.iter().take(SLIP_SAMPLES).all(|up| up.0 + MARGIN + JUMP < self.lead)
        {
            self.up.truncate(SLIP_SAMPLES);
            self.down.truncate(SLIP_SAMPLES);
        }
    }

    /// How many snapshots have come since one was lost.
    pub(super) fn unbroken(&self) -> u32 {
        self.unbroken
    }

    /// Moves the lead toward the target that the samples give. Call it once a tick.
    pub(super) fn adjust(&mut self) {
        let Some(slowest) = self.up.iter().map(|up| up.0).max() else { return };
        let spare = if LOSSY_GAPS.contains(&self.gaps.count_ones()) { TICK } else { 0 };
        let error = slowest + MARGIN + spare - self.lead;
        self.lead += if error.abs() > JUMP { error } else { error.clamp(-SHRINK, GROW) };
    }

    /// The quickest recent round trip.
    pub(super) fn round_trip(&self) -> Option<Duration> {
        let (up, down) = self.quickest()?;
        Some(Duration::from_millis((up + down).max(0) as u64))
    }

    /// How long ago the server took `tick`, assuming equal latency in both directions.
    pub(super) fn age_of(&self, tick: Tick, now: Duration) -> Option<Duration> {
        let (up, down) = self.quickest()?;
        Some(Duration::from_millis((millis(now) + (up - down) / 2 - time_of(tick)).max(0) as u64))
    }

    fn quickest(&self) -> Option<(i64, i64)> {
        Some((self.up.iter().map(|up| up.1).min()?, *self.down.iter().min()?))
    }
}
