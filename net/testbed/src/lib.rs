//! Throwaway servers on loopback, for this workspace's tests. Everything here panics on failure.
//!
//! It is not published, and promises nothing.

mod consul;
#[cfg(unix)]
mod pgbouncer;
#[cfg(unix)]
mod postgres;

pub use consul::Agent;
#[cfg(unix)]
pub use pgbouncer::Pooler;
#[cfg(unix)]
pub use postgres::{Cluster, PASSWORD};
