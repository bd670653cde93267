//! Waystone's network protocol.
//!
//! Nothing here does I/O or reads a clock: bytes and the time go in, bytes and events come out. So
//! the code that ships runs unchanged under the simulator. A time is a [`std::time::Duration`]
//! since any fixed moment.
//!
//! - [`link`] is one encrypted connection, with a reliable and an unreliable channel.
//! - [`Server`] turns links' messages into a realm's inputs, and its ticks into messages.
//! - [`Client`] turns those into a [`waystone_core::View`], and outlives any one link.

mod assets;
mod bytes;
mod client;
mod entropy;
#[cfg(all(test, feature = "server"))]
mod frozen;
#[cfg(all(any(test, fuzzing), feature = "server"))]
pub mod harness;
pub mod link;
mod lockstep;
mod message;
mod parts;
#[cfg(feature = "server")]
mod prefetch;
mod revision;
mod sequence;
#[cfg(feature = "server")]
mod server;
mod standbys;

#[cfg(feature = "server")]
pub use assets::AssetLibrary;
pub use assets::{Asset, AssetHash, Downloads, Manifest};
pub use client::{
    Client, ClientStats, ContentCache, Ending, Failure, MemoryCache, Notice, Outcome, Status,
    Ticket,
};
#[doc(hidden)]
pub use client::{Dialler, LinkAction};
pub use entropy::Entropy;
pub use lockstep::Desync;
pub use message::{
    COMMAND_WINDOW, Credentials, Denial, Farewell, Parcel, Password, Proof, Token, WorldListing,
};
#[cfg(feature = "server")]
pub use server::{LinkId, Presence, Server, ServerEvent};
pub use standbys::MOST_STANDBYS;

/// How long a tick lasts.
pub const TICK: std::time::Duration =
    std::time::Duration::from_millis(waystone_core::TICK_MS as u64);
