//! Keeps a warning that a peer or a full buffer can cause at any rate from flooding the log.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

const WARN_EVERY: Duration = Duration::from_secs(60);

/// Allows one warning a minute.
#[derive(Debug, Default)]
pub struct LogLimiter(Mutex<Option<Instant>>);

impl LogLimiter {
    /// Whether to warn now. If so, the next minute begins.
    pub fn allows(&self) -> bool {
        let mut warned = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = warned.is_none_or(|at| at.elapsed() >= WARN_EVERY);
        if is_due {
            *warned = Some(Instant::now());
        }
        is_due
    }
}
