//! Asking a server to stop.

use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded};

/// Stops a server cleanly, from any thread.
#[derive(Clone, Debug)]
pub struct Stopper(Sender<()>);

impl Stopper {
    /// Asks it to stop, and returns at once.
    pub fn stop(&self) {
        _ = self.0.try_send(());
    }
}

/// The server's end of a [`Stopper`], with the end of its lifetime.
#[derive(Clone, Debug)]
pub(super) struct StopSignal {
    asked: Receiver<()>,
    deadline: Option<Instant>,
    is_due: bool,
}

impl StopSignal {
    pub(super) fn new() -> (Stopper, Self) {
        let (ask, asked) = bounded(1);
        (Stopper(ask), Self { asked, deadline: None, is_due: false })
    }

    /// Counts `lifetime` from now, unless it is already being counted.
    pub(super) fn start_clock(&mut self, lifetime: Option<Duration>) {
        self.deadline = self.deadline.or_else(|| Instant::now().checked_add(lifetime?));
    }

    /// Waits up to `time`, and says whether the server should stop. Once true, it stays so.
    pub(super) fn wait(&mut self, time: Duration) -> bool {
        self.is_due = self.is_due
            || self.deadline.is_some_and(|at| Instant::now() >= at)
            || self.asked.recv_timeout(time).is_ok();
        self.is_due
    }
}
