//! Long jobs, each on a thread.

use std::thread::{self, JoinHandle};

/// Work that would hold up a frame. It goes on if this is dropped.
pub(crate) struct Job(JoinHandle<()>);

impl Job {
    /// `work` may wait only for [`pause`].
    pub(crate) fn start(work: impl AsyncFnOnce() + Send + 'static) -> Self {
        Self(thread::spawn(move || waystone_replay::at_once(work())))
    }

    /// Waits for it, so that the program may end.
    pub(crate) fn finish(self) {
        _ = self.0.join();
    }
}

/// A job calls this every tick or so. A thread need not make way for frames.
pub(crate) async fn pause() {}
