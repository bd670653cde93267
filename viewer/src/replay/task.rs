//! Work that would hold up a frame.

use std::sync::{Arc, OnceLock};

use crate::platform::{self, Job};

/// A result that a job is working out.
pub(super) struct Task<T> {
    result: Arc<OnceLock<T>>,
    job: Job,
}

/// What a task's work calls every tick or so.
pub(super) struct Checkpoint<'a, T>(&'a Arc<OnceLock<T>>);

impl<T> Checkpoint<'_, T> {
    /// Makes way for a frame, and returns whether the result is still wanted.
    pub(super) async fn pass(&self) -> bool {
        platform::pause().await;
        Arc::strong_count(self.0) > 1
    }
}

impl<T: Send + Sync + 'static> Task<T> {
    pub(super) fn start(work: impl AsyncFnOnce(Checkpoint<'_, T>) -> T + Send + 'static) -> Self {
        let result = Arc::new(OnceLock::new());
        let shared = Arc::clone(&result);
        let job = Job::start(async move || _ = shared.set(work(Checkpoint(&shared)).await));
        Self { result, job }
    }

    pub(super) fn result(&self) -> Option<&T> {
        self.result.get()
    }

    /// Whether its work has ended. If that panicked, there is no result.
    pub(super) fn is_over(&mut self) -> bool {
        // Unlike reading the count, this synchronises with the job, so any result is then seen.
        Arc::get_mut(&mut self.result).is_some()
    }

    /// As [`Job::finish`].
    pub(super) fn finish(self) {
        self.job.finish();
    }
}
