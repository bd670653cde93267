//! Work that would hold up a frame.

use std::sync::{Arc, OnceLock};

/// A result that a thread is working out.
pub(super) struct Task<T>(Arc<OnceLock<T>>);

impl<T: Send + Sync + 'static> Task<T> {
    /// `work` is given a way to ask whether its result is still wanted.
    pub(super) fn start(work: impl FnOnce(&dyn Fn() -> bool) -> T + Send + 'static) -> Self {
        let result = Arc::new(OnceLock::new());
        let shared = Arc::clone(&result);
        std::thread::spawn(move || _ = shared.set(work(&|| Arc::strong_count(&shared) > 1)));
        Self(result)
    }

    pub(super) fn result(&self) -> Option<&T> {
        self.0.get()
    }
}
