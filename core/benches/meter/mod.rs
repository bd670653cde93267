//! Timing by the CPU time of the process, so that waiting for a busy core is not counted.

use std::time::Duration;

use cpu_time::ProcessTime;

const BATCHES: usize = 15;
const SHORTEST_BATCH: Duration = Duration::from_millis(30);

/// The microseconds that `work` takes, done once.
pub(crate) fn once(work: impl FnOnce()) -> f64 {
    let start = ProcessTime::now();
    work();
    start.elapsed().as_secs_f64() * 1e6
}

/// The microseconds that a call of `work` takes, in the median batch of calls.
pub(crate) fn median(mut work: impl FnMut()) -> f64 {
    let mut batch = |calls: u32| once(|| (0..calls).for_each(|_| work()));
    let mut calls = 1;
    while batch(calls) < SHORTEST_BATCH.as_secs_f64() * 1e6 {
        calls *= 2;
    }
    let mut batches = [(); BATCHES].map(|()| batch(calls) / f64::from(calls));
    batches.sort_by(f64::total_cmp);
    batches[BATCHES / 2]
}

/// What `make` returns, and the bytes of heap that it leaves allocated.
pub(crate) fn weigh<T>(make: impl FnOnce() -> T) -> (T, i64) {
    let mut made = None;
    let heap = allocation_counter::measure(|| made = Some(make()));
    (made.expect("`measure` calls its argument"), heap.bytes_current)
}
