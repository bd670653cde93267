//! Operator commands, for the owner of a data folder on the server's own machine.
//!
//! The server listens on a loopback port, and writes that port and a random token to
//! `control.json` in its folder. On Unix the file is private to its owner; on Windows it has the
//! folder's permissions. A connection carries one line of JSON each way.

mod client;
mod listener;
mod wire;

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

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
    /// A character and its account, online or not.
    Show {
        /// The player's name.
        name: String,
    },
    /// Make something for a player.
    Give {
        /// The player's name.
        name: String,
        /// An item's id or name, or `gold`.
        item: String,
        /// How many.
        count: u64,
        /// Who asks.
        note: Note,
    },
    /// Destroy something of a player's.
    Take {
        /// The player's name.
        name: String,
        /// An item's id, name or serial, or `gold`.
        item: String,
        /// How many.
        count: u64,
        /// Who asks.
        note: Note,
    },
    /// Put a character back to how they were.
    Restore {
        /// The player's name.
        name: String,
        /// When.
        tick: u64,
        /// Whether to do it, and not only say what it would do.
        confirmed: bool,
        /// Who asks.
        note: Note,
    },
    /// As [`Self::Ban`], with an end and a note.
    BanFor {
        /// The player's name.
        name: String,
        /// How long, if not for good.
        duration: Option<Duration>,
        /// Who asks.
        note: Note,
    },
    /// Keep a player from chatting.
    Mute {
        /// The player's name.
        name: String,
        /// How long, if not for good.
        duration: Option<Duration>,
        /// Who asks. The player is told the reason.
        note: Note,
    },
    /// Lift a mute.
    Unmute {
        /// The player's name.
        name: String,
    },
    /// The bans and mutes in force.
    Bans,
    /// Set an account's password.
    Password {
        /// The player's name.
        name: String,
        /// The new one.
        password: Password,
    },
    /// Remove an account and its character.
    Erase {
        /// The player's name.
        name: String,
        /// Who asks.
        note: Note,
    },
    /// Remove what a player has built.
    Demolish {
        /// The player's name.
        name: String,
        /// Which structure, as `LAND/NUMBER`, if not all of theirs.
        structure: Option<String>,
        /// Who asks.
        note: Note,
    },
    /// Say what [`Self::Reload`] would do, and change nothing.
    PreviewReload {
        /// As for a reload.
        dir: Option<PathBuf>,
    },
}

/// Who gives a command, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Note {
    /// The operator's name.
    pub by: String,
    /// Why, or nothing.
    #[serde(default)]
    pub reason: String,
}

impl Note {
    /// A note.
    pub fn new(by: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { by: by.into(), reason: reason.into() }
    }
}

/// A password. It never prints, so a request can be logged.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Password(pub String);

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password(..)")
    }
}
