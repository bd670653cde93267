//! Carries Waystone's protocol over laminar and UDP.
//!
//! Every datagram passes through laminar's `ConnectionManager`, with our own `Connection` above it
//! and a [`Transport`] beneath it: a real socket, or the simulator's.
//!
//! - `Endpoint` is a server's port, and `Port` runs one on threads of its own. They need the
//!   `server` feature, which is on by default.
//! - [`Remote`] is a [`net_proto::Client`] with its socket.
//! - [`Home`] is a player's folder of server keys, cached content and desync reports.
//!
//! This crate may not read a message. It only moves them.

mod asset_cache;
#[cfg(feature = "server")]
mod batch_receiver;
#[cfg(feature = "server")]
mod batch_sender;
mod client_sockets;
mod connection;
mod desync;
#[cfg(feature = "server")]
mod endpoint;
mod filtered_socket;
mod home;
#[cfg(feature = "server")]
mod host_counts;
#[cfg(feature = "server")]
mod log_limiter;
mod names;
#[cfg(feature = "server")]
mod port;
mod remote;
#[cfg(feature = "server")]
mod server_socket;
mod transport;
#[cfg(feature = "server")]
mod tunnel;

#[doc(hidden)]
pub use asset_cache::AssetCache;
pub use desync::save_desync;
#[cfg(feature = "server")]
pub use endpoint::Endpoint;
pub use home::Home;
pub use names::{resolve, resolve_all};
#[cfg(feature = "server")]
pub use port::{Port, Report};
pub use remote::Remote;
pub use transport::{Traffic, Transport, bind, system_entropy};
#[cfg(feature = "server")]
#[doc(hidden)]
pub use {host_counts::HostCounts, log_limiter::LogLimiter, tunnel::tunnelled};
