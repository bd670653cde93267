//! What the store knows of each world.

use std::time::Duration;

use crate::backend::Row;
use crate::transaction::{Transaction, params};
use crate::{Checkpoint, Error, Lease, Store, name_key};

/// What a world tells clients that are choosing one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// Where to connect. It is empty until the first renewal.
    pub address: String,
    /// The server's public key.
    pub public_key: Vec<u8>,
    /// How many are online.
    pub players: u32,
}

/// A world's row.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorldRecord {
    /// Its name.
    pub name: String,
    /// Its seed.
    pub seed: u64,
    /// The journal that owns it.
    pub journal_id: u64,
    /// The epoch of its latest lease.
    pub epoch: u32,
    /// The tick of its last save.
    pub saved_tick: u64,
    /// What is left of the lease, unless it has expired or was released. An append to the mirror
    /// renews it too.
    pub remaining: Option<Duration>,
    /// As of the last renewal.
    pub listing: Listing,
    /// The realm's hash at `saved_tick`, if that save gave one.
    #[doc(hidden)]
    pub saved_hash: Option<u64>,
    /// The [folder](crate::Acquire::folder) that took its latest lease, if that named one.
    #[doc(hidden)]
    pub folder: Option<u64>,
    /// What [`Store::set_content_read`] was last given for this journal.
    #[doc(hidden)]
    pub content_read: Option<u64>,
}

#[doc(hidden)]
impl WorldRecord {
    /// Whether its latest lease is known to have been taken by another folder than `folder`.
    pub fn is_from_another_folder(&self, folder: Option<u64>) -> bool {
        self.folder.zip(folder).is_some_and(|(its, ours)| its != ours)
    }

    /// Its last save.
    pub fn saved(&self) -> Checkpoint {
        Checkpoint { tick: self.saved_tick, hash: self.saved_hash }
    }
}

macro_rules! select_worlds {
    ($rest:literal) => {
        concat!(
            "SELECT name, seed, journal_id, epoch, saved_tick,
             COALESCE((SELECT expires_ms FROM mirrors WHERE world = name AND epoch = worlds.epoch
                 AND expires_ms > worlds.expires_ms), expires_ms),
             address, public_key, players,
             CASE WHEN hashed_tick = saved_tick THEN saved_hash END, folder, content_read
             FROM worlds ",
            $rest
        )
    };
}

impl Store {
    /// One world, running or not.
    pub fn world(&mut self, name: &str) -> Result<Option<WorldRecord>, Error> {
        name_key(name)?;
        self.transact(|transaction| transaction.world(name))
    }

    /// The worlds whose leases are live, by name.
    pub fn worlds(&mut self) -> Result<Vec<WorldRecord>, Error> {
        self.transact(|transaction| {
            let live = select_worlds!("WHERE expires_ms > $1");
            let rows = transaction.rows(live, &params![transaction.now_ms])?;
            let worlds = rows.into_iter().map(|row| transaction.read_world(row));
            let mut worlds = worlds.collect::<Result<Vec<_>, _>>()?;
            // Here and not in SQL, where the order depends on the database's locale.
            worlds.sort_by(|a, b| a.name.cmp(&b.name));
            Ok(worlds)
        })
    }

    /// Notes the hash of the server's own folder of content, so that its next start can tell
    /// whether that folder has changed.
    #[doc(hidden)]
    pub fn set_content_read(&mut self, lease: &Lease, hash: u64) -> Result<(), Error> {
        self.fenced(lease, |transaction| {
            let set = "UPDATE worlds SET content_read = $2 WHERE name = $1";
            transaction.execute(set, &params![lease.world(), hash]).map(drop)
        })
    }
}

impl Transaction<'_> {
    pub(crate) fn world(&mut self, name: &str) -> Result<Option<WorldRecord>, Error> {
        let row = self.row(select_worlds!("WHERE name = $1"), &params![name])?;
        row.map(|row| self.read_world(row)).transpose()
    }

    fn read_world(&self, mut row: Row) -> Result<WorldRecord, Error> {
        Ok(WorldRecord {
            name: row.take()?,
            seed: row.take()?,
            journal_id: row.take()?,
            epoch: row.take()?,
            saved_tick: row.take()?,
            remaining: row.nullable()?.and_then(|expires_ms| self.until(expires_ms)),
            listing: Listing {
                address: row.take()?,
                public_key: row.nullable()?.unwrap_or_default(),
                players: row.take()?,
            },
            saved_hash: row.nullable()?,
            folder: row.nullable()?,
            content_read: row.nullable()?,
        })
    }
}
