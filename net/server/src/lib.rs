//! Runs one Waystone world.
//!
//! [`Running`] starts a whole server on threads of its own:
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! let mut config = net_server::Config::new(folder.path());
//! config.listen = Some("127.0.0.1:0".parse()?);
//! let server = net_server::Running::start(config)?;
//! println!("listening on {}", server.address());
//! let summary = server.stop()?;
//! let journal = waystone_replay::Journal::at(folder.path());
//! assert_eq!(waystone_replay::verify(&journal, |_| {})?.hash, summary.hash);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every decision is in `engine`, which has no thread and reads no clock, so that the simulator
//! runs the same code. The rest of the crate may only carry the engine's messages. The engine is
//! no part of the API: it is reachable for the simulator alone, and may change in any release.
//! So may `repair` and `transfer`, which are there for the program's commands.

mod config;
#[doc(hidden)]
pub mod engine;
mod error;
mod host;
#[doc(hidden)]
pub mod repair;
#[doc(hidden)]
pub mod transfer;

pub use config::{Config, Secret};
pub use error::Error;
pub use host::{Running, Starting, Stopper, Summary};
pub use net_web::{ListenerConfig as WebConfig, Origin};
