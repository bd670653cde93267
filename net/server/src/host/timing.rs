//! Tick deadlines, tick timings, and the load-shedding level that follows from them.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use hdrhistogram::Histogram;
use net_proto::TICK;
use serde::Serialize;
use waystone_core::{Hash, Realm, TICKS_PER_SECOND, Tick};

use crate::engine::next_tick;

/// Load shedding rises while the mean tick takes longer than the first of these, so that far units
/// are sent less often. It falls while the mean is under the second.
const OVERLOADED_TICK: Duration = Duration::from_millis(30);
const RECOVERED_TICK: Duration = Duration::from_millis(18);
const MOST_LOAD_SHEDDING: u32 = 8;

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
    /// The highest load-shedding level reached: far units were sent this many times less often. It
    /// is 1 if the server was never overloaded.
    pub thrift_peak: u32,
    /// Whether it stopped for a successor, with its players still in the world.
    pub handed_over: bool,
}

/// The timings of the ticks that had one particular player count.
struct Band {
    micros: Histogram<u32>,
    elapsed: Duration,
}

pub(super) struct TickTimer {
    pub(super) due: Duration,
    began: Duration,
    /// The population and the time since the tick before, for each tick that is being sent.
    unsent: VecDeque<(usize, Duration)>,
    bands: BTreeMap<usize, Band>,
    /// The ticks since the load-shedding level was last adjusted, and the time they took.
    recent: (u32, Duration),
    pub(super) load_shedding: u32,
    load_shedding_peak: u32,
}

impl TickTimer {
    pub(super) fn new(now: Duration) -> Self {
        Self {
            due: now + TICK,
            began: now,
            unsent: VecDeque::new(),
            bands: BTreeMap::new(),
            recent: Default::default(),
            load_shedding: 1,
            load_shedding_peak: 1,
        }
    }

    /// Notes a tick that began at `now`. It has no `players` if the world is paused.
    pub(super) fn ticked(&mut self, now: Duration, players: Option<usize>) {
        self.due = next_tick(self.due, now);
        let elapsed = now - std::mem::replace(&mut self.began, now);
        self.unsent.extend(players.map(|players| (players, elapsed)));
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
            let load_shedding = self.load_shedding + u32::from(mean > OVERLOADED_TICK)
                - u32::from(mean < RECOVERED_TICK);
            let load_shedding = load_shedding.clamp(1, MOST_LOAD_SHEDDING);
            if self.load_shedding == 1 && load_shedding > 1 {
                tracing::warn!(?mean, "ticks are slow, so far units are sent less often");
            }
            self.load_shedding = load_shedding;
            self.load_shedding_peak = self.load_shedding_peak.max(load_shedding);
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
            thrift_peak: self.load_shedding_peak,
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

    fn run(timer: &mut TickTimer, ticks: u32, players: usize, took_ms: u64) {
        for _ in 0..ticks {
            timer.ticked(timer.due + Duration::from_millis(3), Some(players));
            timer.sent(Duration::from_millis(took_ms));
        }
    }

    #[test]
    fn late_ticks_do_not_drift_and_a_long_stall_is_not_made_up_for() {
        let start = Duration::ZERO;
        let mut timer = TickTimer::new(start);
        run(&mut timer, 99, 0, 1);
        assert_eq!(timer.due, start + 100 * TICK);
        timer.ticked(start + 200 * TICK, Some(0));
        assert_eq!(timer.due, start + 201 * TICK);
    }

    #[test]
    fn timings_count_only_the_ticks_near_the_peak() {
        let mut timer = TickTimer::new(Duration::ZERO);
        for (players, took_ms) in [(94, 900), (95, 10), (100, 2), (100, 2), (3, 900)] {
            run(&mut timer, 50, players, took_ms);
        }
        let atlas = waystone_core::Atlas::new(1, waystone_content::default_game()).unwrap();
        let summary = timer.summary(&Realm::new(atlas), false);
        assert_eq!((summary.players_peak, summary.ticks_per_second), (100, 20.0));
        assert_eq!((summary.tick_ms_p50.round(), summary.tick_ms_max.round()), (2.0, 10.0));
    }

    #[test]
    fn load_shedding_rises_while_ticks_are_slow_and_falls_when_they_are_quick() {
        let mut timer = TickTimer::new(Duration::ZERO);
        for (seconds, took_ms, load_shedding) in
            [(3, 25, 1), (3, 40, 4), (3, 25, 4), (9, 40, 8), (9, 5, 1)]
        {
            run(&mut timer, seconds * 20, 1, took_ms);
            assert_eq!(timer.load_shedding, load_shedding);
        }
    }
}
