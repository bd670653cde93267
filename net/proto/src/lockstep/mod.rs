//! Following a dungeon: the client holds the whole zone, and steps it on the server's inputs.
//!
//! Intents go on the unreliable channel, repeated until they are acknowledged. A tick with any
//! other input may confirm a trade or loot, so its inputs go reliably, once they are on disk.

#[cfg(feature = "server")]
mod feed;
mod follower;

#[cfg(feature = "server")]
pub(crate) use feed::Feed;
pub use follower::Desync;
pub(crate) use follower::Follower;
use serde::{Deserialize, Serialize};
use waystone_core::{Intent, PlayerId};

/// The inputs of consecutive ticks, from the one after the last that the client acknowledged.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    /// How far the first tick is behind the tick in the snapshot header.
    pub(crate) behind: u16,
    /// Each tick's inputs, or none if they come reliably.
    pub(crate) ticks: Vec<Option<Vec<(PlayerId, Intent)>>>,
    /// The zone's hash after the last tick.
    pub(crate) hash: [u8; 8],
}
