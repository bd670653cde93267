//! Operator commands, for the owner of a data folder on the server's own machine.
//!
//! The server listens on a loopback port, and writes that port and a random token to
//! `control.json` in its folder. On Unix the file is private to its owner; on Windows it has the
//! folder's permissions. A connection carries one line of JSON each way.

mod client;
mod listener;
mod wire;

use std::path::PathBuf;

pub use client::{Error, send};
pub use listener::{Command, Listener, Reply};
use serde::{Deserialize, Serialize};

/// The longest request, as JSON.
const MOST_REQUEST_BYTES: usize = 16 * 1024;

/// What an operator asks. Text arrives as typed: the server checks and cleans it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Request {
    /// Who is online.
    List,
    /// Disconnect a player.
    Kick {
        /// The player's name.
        name: String,
    },
    /// Disconnect a player, and keep them out.
    Ban {
        /// The player's name.
        name: String,
    },
    /// Lift a ban.
    Unban {
        /// The player's name.
        name: String,
    },
    /// Tell every player.
    Announce {
        /// The message.
        text: String,
    },
    /// Load content again.
    Reload {
        /// From where, if not the server's own folder of content. [`send`] makes it absolute.
        dir: Option<PathBuf>,
    },
    /// Stop at a keyframe, and release the data folder for a successor.
    HandOver,
}
