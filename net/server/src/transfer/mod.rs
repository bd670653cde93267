//! Backing a world up, and moving it from SQLite to PostgreSQL.

mod backup;
mod check;

use std::path::{Path, PathBuf};

use net_ops::{FolderLock, LockError};
use net_store::{Clashes, Store};
use serde::Serialize;

pub use self::backup::{Backup, back_up};
use crate::Secret;
use crate::host::folder::{Identity, STORE_FILE};

/// How many clashing names a message lists.
const MOST_LISTED: usize = 50;

/// Why nothing was backed up or moved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message explains its variant")]
pub enum Error {
    #[error("{} holds no world\nGive the server's data folder as --data.", .0.display())]
    NoWorld(PathBuf),
    #[error("{} exists already\nGive a new name: a backup replaces nothing.", .0.display())]
    Exists(PathBuf),
    #[error(
        "the store does not have world {0:?} with the journal that is in the data folder\n\
         Give the --store that the server runs on."
    )]
    OtherStore(String),
    #[error(
        "the copy would not start: {0}\n\
         If the server is running, try again. Otherwise `net-server repair` says what is wrong."
    )]
    Inconsistent(String),
    #[error("{0}\nStop that server first.")]
    Running(LockError),
    #[error(
        "nothing was moved, because the database already has {}\n\
         Use an empty database. If only players clash, you can `erase` each on one side.",
        describe(.0)
    )]
    Clashes(Clashes),
    #[error(transparent)]
    Store(#[from] net_store::Error),
    #[error(transparent)]
    Folder(#[from] crate::Error),
}

/// What [`migrate`] did.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Migrated {
    /// The world's name.
    pub world: String,
    /// How many accounts were moved, guests' included.
    pub accounts: usize,
    /// How many characters were moved.
    pub characters: usize,
    /// Where the SQLite file is now.
    pub kept: String,
}

/// Moves a stopped world's SQLite store into PostgreSQL. The journal stays as it is, so a world
/// that was killed recovers at its next start as it would have.
pub fn migrate(data: &Path, url: &Secret) -> Result<Migrated, Error> {
    let world = identity(data)?.world;
    let _lock = FolderLock::acquire(data).map_err(|error| match error {
        LockError::Held { .. } => Error::Running(error),
        _ => Error::Folder(error.into()),
    })?;
    let moved = Store::open(&url.0)?.move_in(&data.join(STORE_FILE))?.map_err(Error::Clashes)?;
    let kept = moved.kept.display().to_string();
    Ok(Migrated { world, accounts: moved.accounts, characters: moved.characters, kept })
}

fn identity(data: &Path) -> Result<Identity, Error> {
    Identity::read(data, None)?.ok_or_else(|| Error::NoWorld(data.into()))
}

fn describe(clashes: &Clashes) -> String {
    let worlds = clashes.worlds.iter().map(|name| format!("world {name:?}"));
    let all = worlds.chain(clashes.accounts.iter().map(|name| format!("player {name:?}")));
    let mut names = Vec::from_iter(all);
    if names.len() > MOST_LISTED {
        let more = names.split_off(MOST_LISTED).len();
        names.push(format!("and {more} more"));
    }
    names.join(", ")
}
