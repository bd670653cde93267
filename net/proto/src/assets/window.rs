//! How many pieces a client keeps in flight.
//!
//! A download must not fill the queue of a slow line, since snapshots wait in it too. So the window
//! shrinks when pieces take longer than they used to, in the manner of LEDBAT (RFC 6817).

use std::time::Duration;

use super::MOST_IN_FLIGHT;

const FEWEST_IN_FLIGHT: usize = 1;
/// How much longer than the quickest a piece may take. Waiting for a tick alone may add 50 ms.
const TARGET_DELAY: Duration = Duration::from_millis(60);
/// A round has at least this many pieces, so that one loss is not taken for a queue.
const SHORTEST_ROUND: usize = 3;

#[derive(Debug)]
pub(super) struct Window {
    pub(super) size: usize,
    quickest: Duration,
    /// How many pieces this round has had, and the quickest of them. A loss delays some pieces,
    /// and a queue delays them all.
    round: (usize, Duration),
}

impl Default for Window {
    fn default() -> Self {
        Self { size: 2, quickest: Duration::MAX, round: (0, Duration::MAX) }
    }
}

impl Window {
    /// Counts a piece that came this long after it was asked for.
    pub(super) fn on_piece(&mut self, took: Duration) {
        self.quickest = self.quickest.min(took);
        self.round = (self.round.0 + 1, self.round.1.min(took));
        if self.round.0 >= self.size.max(SHORTEST_ROUND) {
            let late = self.quickest + TARGET_DELAY;
            let size = match (self.round.1 > late, took > late) {
                (true, _) => self.size * 3 / 4,
                (false, true) => self.size,
                (false, false) => self.size + 1,
            };
            self.size = size.clamp(FEWEST_IN_FLIGHT, MOST_IN_FLIGHT);
            self.round = (0, Duration::MAX);
        }
    }
}
