//! What an operator needs around a server: [`Metrics`] and their [`MetricsListener`], a [`Consul`]
//! registration, the [`control`] channel for commands, and a [`FolderLock`].
//!
//! The crate knows nothing of the game. Its listeners and the registration have their own
//! threads, so a tick never waits on a scraper, an agent or an operator.

mod acceptor;
mod consul;
pub mod control;
mod folder_lock;
mod http;
mod metrics;

pub use consul::{Consul, ConsulError, Registration};
pub use folder_lock::{FolderLock, LockError};
pub use http::{MetricsListener, check_health};
pub use metrics::{Count, LandLoad, Metrics};
