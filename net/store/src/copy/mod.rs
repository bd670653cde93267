//! Copying a whole store: into a SQLite file for a backup, and from one into PostgreSQL.
//!
//! The source keeps its format, since an earlier release may be running on it.

mod snapshot;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use self::snapshot::Snapshot;
use crate::backend::{Backend, Moving, Postgres, Sqlite};
use crate::{Error, Store};

/// What [`Store::move_in`] brought.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moved {
    /// How many accounts, guests' included.
    pub accounts: usize,
    /// How many characters.
    pub characters: usize,
    /// Where the SQLite file is now.
    pub kept: PathBuf,
}

/// The names that two stores both have, so that neither can take in the other.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clashes {
    /// Of worlds.
    pub worlds: Vec<String>,
    /// Of accounts and guests.
    pub accounts: Vec<String>,
}

#[doc(hidden)]
impl Store {
    /// Copies a SQLite store, as of one moment and in the format that it has, to a new file. It may
    /// be in use. In the copy, every lease is released.
    pub fn back_up_sqlite(from: &Path, to: &Path) -> Result<(), Error> {
        Sqlite::open_existing(from)?.copy_to(to)?;
        Sqlite::open(to)?.script("UPDATE worlds SET expires_ms = NULL, players = 0")
    }

    /// As [`back_up_sqlite`](Self::back_up_sqlite), from PostgreSQL. The file has the latest format.
    pub fn back_up_postgres(url: &str, to: &Path) -> Result<(), Error> {
        let snapshot = Snapshot::at_rest(&mut Postgres::new(url)?)?;
        Sqlite::create(to)?;
        Self::open_sqlite(to)?.transact(|transaction| snapshot.write(transaction))
    }

    /// Each saved character's name and bytes, from a SQLite store that may be in use. It holds up
    /// no save.
    pub fn peek_at_sqlite(path: &Path) -> Result<Vec<(String, Vec<u8>)>, Error> {
        saved_characters(&mut Sqlite::open_existing(path)?)
    }

    /// As [`peek_at_sqlite`](Self::peek_at_sqlite), from PostgreSQL.
    pub fn peek_at_postgres(url: &str) -> Result<Vec<(String, Vec<u8>)>, Error> {
        saved_characters(&mut Postgres::new(url)?)
    }

    /// A store [in memory](Self::in_memory) as a dump of this one would restore it, leases and
    /// mirrors included, for a simulator. Its clock stands at this one's time.
    pub fn copy_in_memory(&mut self) -> Result<Self, Error> {
        let (snapshot, now_ms) = self.transact(|transaction| {
            Ok((Snapshot::read(transaction.backend, &[])?, transaction.now_ms))
        })?;
        let mut copy = Self::in_memory()?;
        copy.set_clock(Duration::from_millis(now_ms.unsigned_abs()));
        copy.transact(|transaction| snapshot.write(transaction)).map(|()| copy)
    }

    /// Adds all that a SQLite store holds to this one, in one transaction. Nothing else may have
    /// the file open. It is renamed, and its old path is then refused, so that nobody uses both.
    ///
    /// A move that was cut short, or whose outcome is unknown, can be repeated.
    pub fn move_in(&mut self, file: &Path) -> Result<Result<Moved, Clashes>, Error> {
        let Moving { begun, done } = Moving::of(file);
        let is_resumed = begun.exists();
        let mut source = Sqlite::open_existing(if is_resumed { &begun } else { file })?;
        let snapshot = Snapshot::at_rest(&mut source)?;
        source.close()?;

        let outcome = self.transact(|transaction| {
            transaction.lock_epochs()?;
            if is_resumed && snapshot.is_in(transaction)? {
                return Ok(Ok(()));
            }
            let clashes = snapshot.clashes(transaction)?;
            if clashes != Clashes::default() {
                return Ok(Err(clashes));
            }
            snapshot.write(transaction)?;
            // Before the commit, so that no crash leaves both stores in use.
            if is_resumed { Ok(Ok(())) } else { rename(file, &begun).map(Ok) }
        })?;
        if let Err(clashes) = outcome {
            return Ok(Err(clashes));
        }
        rename(&begun, &done)?;
        let (accounts, characters) = (snapshot.count("accounts"), snapshot.count("characters"));
        Ok(Ok(Moved { accounts, characters, kept: done }))
    }
}

fn saved_characters(backend: &mut impl Backend) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let all =
        "SELECT name, bytes FROM characters JOIN accounts USING (name_key) WHERE bytes IS NOT NULL";
    backend.begin_snapshot()?;
    let rows = backend.query(all, &[]);
    backend.roll_back();
    rows?.iter_mut().map(|row| Ok((row.take()?, row.take()?))).collect()
}

/// Renames a file durably, within its folder.
fn rename(from: &Path, to: &Path) -> Result<(), Error> {
    let renamed = fs::rename(from, to).and_then(|()| {
        let folder = Path::new(".").join(to.parent().unwrap_or(Path::new("")));
        if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
    });
    renamed.map_err(|error| Error::Failed(format!("cannot rename {}: {error}", from.display())))
}
