//! Measures what frames cost, for `--frames`.

use std::time::Duration;

#[cfg(not(target_family = "wasm"))]
pub(crate) use cpu_time::{ProcessTime, ThreadTime};
use serde_json::{Map, Value};

use crate::platform::Instant;
// A browser has no CPU clocks, so wall time stands in for them.
#[cfg(target_family = "wasm")]
pub(crate) use crate::platform::{Instant as ProcessTime, Instant as ThreadTime};

/// The first frames build the land and compile shaders.
const WARM_UP: u32 = 10;

pub(crate) struct Meter {
    wanted: u32,
    seen: u32,
    started: (Instant, ProcessTime),
    own_work: Duration,
    fewest_figures: usize,
    triangles: usize,
}

impl Meter {
    pub(crate) fn new(wanted: u32) -> Self {
        let started = (Instant::now(), ProcessTime::now());
        Self {
            wanted,
            seen: 0,
            started,
            own_work: Duration::ZERO,
            fewest_figures: usize::MAX,
            triangles: 0,
        }
    }

    /// Counts a frame that took `own_work` before any drawing. Returns the result after the last.
    pub(crate) fn count(
        &mut self,
        own_work: Duration,
        (figures, triangles): (usize, usize),
    ) -> Option<Map<String, Value>> {
        self.seen += 1;
        if self.seen <= WARM_UP {
            *self = Self { seen: self.seen, ..Self::new(self.wanted) };
            return None;
        }
        self.own_work += own_work;
        self.fewest_figures = self.fewest_figures.min(figures);
        self.triangles += triangles;
        let frames = f64::from(self.wanted);
        let tenths = |number: f64| Value::from((number * 10.0).round() / 10.0);
        let each_ms = |time: Duration| tenths(time.as_secs_f64() * 1000.0 / frames);
        (self.seen - WARM_UP == self.wanted).then(|| {
            let result = [
                ("frames_per_second", tenths(frames / self.started.0.elapsed().as_secs_f64())),
                ("cpu_ms_per_frame", each_ms(self.started.1.elapsed())),
                ("viewer_ms_per_frame", each_ms(self.own_work)),
                ("fewest_figures", self.fewest_figures.into()),
                ("triangles_per_frame", (self.triangles / self.wanted as usize).into()),
            ];
            result.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
        })
    }
}
