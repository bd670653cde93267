//! When each tick is due, how long ticks take, and what to give up when they take too long.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use hdrhistogram::Histogram;
use net_proto::TICK;
use serde::Serialize;
use waystone_core::{Hash, Realm, TICKS_PER_SECOND, Tick};

use crate::engine::next_tick;

/// While the mean tick takes longer than the first, far units are sent less and less often. That
/// is undone once it is under the second.
const STRAINED: Duration = Duration::from_millis(30);
const EASY: Duration = Duration::from_millis(18);
const MOST_THRIFT: u32 = 8;

/// How a run went. The timings are over the ticks with at least 95% of the peak online.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The last tick.
    pub tick: Tick,
    /// The world's hash after it.
    pub hash: Hash,
    /// The most players online at once.
    pub players_peak: usize,
    /// How fast it ticked.
    pub ticks_per_second: f64,
    /// The median time from a tick's start to its last datagram.
    pub tick_ms_p50: f64,
    /// The 99th percentile of that.
    pub tick_ms_p99: f64,
    /// The longest of those.
    pub tick_ms_max: f64,
    /// The most times less often that far units were sent: 1 if it was never overloaded.
    pub thrift_peak: u32,
    /// Whether it stopped for a successor, with its players still in the world.
    pub handed_over: bool,
}

/// The ticks that had one number of players.
struct Band {
    micros: Histogram<u32>,
    elapsed: Duration,
}

pub(super) struct Pace {
    pub(super) due: Duration,
    began: Duration,
    /// The population and the time since the tick before, for each tick that is being sent.
    unsent: VecDeque<(usize, Duration)>,
    bands: BTreeMap<usize, Band>,
    /// The ticks since the thrift was last judged, and the time they took.
    recent: (u32, Duration),
    pub(super) thrift: u32,
    thrift_peak: u32,
}

impl Pace {
    pub(super) fn new(now: Duration) -> Self {
        Self {
            due: now + TICK,
            began: now,
            unsent: VecDeque::new(),
            bands: BTreeMap::new(),
            recent: Default::default(),
            thrift: 1,
            thrift_peak: 1,
        }
    }

    /// Notes a tick that began at `now`.
    pub(super) fn ticked(&mut self, now: Duration, players: usize) {
        self.due = next_tick(self.due, now);
        self.unsent.push_back((players, now - std::mem::replace(&mut self.began, now)));
    }

    pub(super) fn is_sending(&self) -> bool {
        !self.unsent.is_empty()
    }

    /// Notes how long the oldest unsent tick took.
    pub(super) fn sent(&mut self, took: Duration) {
        let Some((players, elapsed)) = self.unsent.pop_front() else { return };
        let band = self
            .bands
            .entry(players)
            .or_insert_with(|| Band { micros: micros(), elapsed: Duration::ZERO });
        band.micros.saturating_record(took.as_micros() as u64);
        band.elapsed += elapsed;
        let peak = self.peak();
        while let Some(band) = self.bands.first_entry().filter(|band| band.key() * 100 < peak * 95)
        {
            band.remove();
        }

        self.recent = (self.recent.0 + 1, self.recent.1 + took);
        if self.recent.0 == TICKS_PER_SECOND {
            let mean = std::mem::take(&mut self.recent).1 / TICKS_PER_SECOND;
            let thrift = self.thrift + u32::from(mean > STRAINED) - u32::from(mean < EASY);
            let thrift = thrift.clamp(1, MOST_THRIFT);
            if self.thrift == 1 && thrift > 1 {
                tracing::warn!(?mean, "ticks are slow, so far units are sent less often");
            }
            (self.thrift, self.thrift_peak) = (thrift, self.thrift_peak.max(thrift));
        }
    }

    pub(super) fn summary(&self, realm: &Realm, handed_over: bool) -> Summary {
        let all = self.bands.values().fold(micros(), |all, band| all + &band.micros);
        let elapsed: Duration = self.bands.values().map(|band| band.elapsed).sum();
        let ms = |quantile: f64| all.value_at_quantile(quantile) as f64 / 1e3;
        let rate = all.len() as f64 / elapsed.max(TICK).as_secs_f64();
        Summary {
            tick: realm.tick(),
            hash: realm.hash(),
            players_peak: self.peak(),
            ticks_per_second: (rate * 100.0).round() / 100.0,
            tick_ms_p50: ms(0.5),
            tick_ms_p99: ms(0.99),
            tick_ms_max: ms(1.0),
            thrift_peak: self.thrift_peak,
            handed_over,
        }
    }

    fn peak(&self) -> usize {
        self.bands.keys().next_back().copied().unwrap_or(0)
    }
}

fn micros() -> Histogram<u32> {
    Histogram::new_with_max(60_000_000, 2).expect("the bounds are fixed")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(pace: &mut Pace, ticks: u32, players: usize, took_ms: u64) {
        for _ in 0..ticks {
            pace.ticked(pace.due + Duration::from_millis(3), players);
            pace.sent(Duration::from_millis(took_ms));
        }
    }

    #[test]
    fn late_ticks_do_not_drift_and_a_long_stall_is_not_made_up_for() {
        let start = Duration::ZERO;
        let mut pace = Pace::new(start);
        run(&mut pace, 99, 0, 1);
        assert_eq!(pace.due, start + 100 * TICK);
        pace.ticked(start + 200 * TICK, 0);
        assert_eq!(pace.due, start + 201 * TICK);
    }

    #[test]
    fn timings_count_only_the_ticks_near_the_peak() {
        let mut pace = Pace::new(Duration::ZERO);
        for (players, took_ms) in [(94, 900), (95, 10), (100, 2), (100, 2), (3, 900)] {
            run(&mut pace, 50, players, took_ms);
        }
        let atlas = waystone_core::Atlas::new(1, waystone_content::default_game()).unwrap();
        let summary = pace.summary(&Realm::new(atlas), false);
        assert_eq!((summary.players_peak, summary.ticks_per_second), (100, 20.0));
        assert_eq!((summary.tick_ms_p50.round(), summary.tick_ms_max.round()), (2.0, 10.0));
    }

    #[test]
    fn thrift_rises_while_ticks_are_slow_and_falls_when_they_are_quick() {
        let mut pace = Pace::new(Duration::ZERO);
        for (seconds, took_ms, thrift) in
            [(3, 25, 1), (3, 40, 4), (3, 25, 4), (9, 40, 8), (9, 5, 1)]
        {
            run(&mut pace, seconds * 20, 1, took_ms);
            assert_eq!(pace.thrift, thrift);
        }
    }
}
