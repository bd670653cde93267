//! Sends a game's models, icons and sounds to the clients that ask for them.
//!
//! A server lists them in a [`Manifest`]. A client asks for a file by its hash, a piece at a time,
//! and the pieces come on the reliable channel. Few are in flight at once, so whatever else the
//! server has to say waits behind little.

mod downloads;
#[cfg(feature = "server")]
mod library;
mod manifest;
#[cfg(all(test, feature = "server"))]
mod tests;
#[cfg(feature = "server")]
mod uploads;
mod window;

pub use self::downloads::Downloads;
#[cfg(feature = "server")]
pub use self::library::AssetLibrary;
pub use self::manifest::{Asset, AssetHash, Manifest};
#[cfg(feature = "server")]
pub(crate) use self::uploads::Uploads;

/// The size of every piece of a file but its last.
pub(crate) const PIECE_BYTES: usize = 4096;
/// The most pieces that a client may await. They leave room in a link's window for other messages.
pub(crate) const MOST_IN_FLIGHT: usize = 14;
