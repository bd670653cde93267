//! Which process may write each world.

use std::time::Duration;

use crate::backend::Row;
use crate::transaction::{Transaction, params};
use crate::{Error, Store, name_key};

/// The journal that asks for a world, by its random id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Journal {
    /// It holds no tick yet, so it may replace a journal that was lost.
    New(u64),
    /// It has history, so it is refused if another journal has taken the world since.
    Existing(u64),
}

/// A request for a world's lease.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Acquire<'a> {
    /// The world's name.
    pub world: &'a str,
    /// The journal that asks for it.
    pub journal: Journal,
    /// The world's seed, to remember in case the journal is lost.
    pub seed: u64,
    /// Lets a new journal take a lease that has not expired.
    pub force: bool,
    /// How long the lease lasts from each renewal.
    pub ttl: Duration,
}

impl<'a> Acquire<'a> {
    /// A request with `force` off.
    pub fn new(world: &'a str, journal: Journal, seed: u64, ttl: Duration) -> Self {
        Self { world, journal, seed, force: false, ttl }
    }
}

/// The right to write a world. It works, expired or not, until it is taken or released.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lease {
    pub(crate) world: String,
    epoch: u32,
    ttl: Duration,
    previous: Option<Previous>,
}

/// A world as it stood when its lease was acquired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Previous {
    /// The journal that owned it.
    pub journal_id: u64,
    /// Its last saved tick. The same journal ending before this is an outdated copy.
    pub saved_tick: u64,
}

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
    /// What is left of the lease, unless it has expired or was released.
    pub remaining: Option<Duration>,
    /// As of the last renewal.
    pub listing: Listing,
}

impl Lease {
    /// The world's name.
    pub fn world(&self) -> &str {
        &self.world
    }

    /// Above that of every earlier lease, of any world. The first is 1.
    pub fn epoch(&self) -> u32 {
        self.epoch
    }

    /// What was there before, unless the store had never seen this world.
    pub fn previous(&self) -> Option<Previous> {
        self.previous
    }
}

macro_rules! select_worlds {
    ($rest:literal) => {
        concat!(
            "SELECT name, seed, journal_id, epoch, saved_tick, expires_ms, address, public_key,
             players FROM worlds ",
            $rest
        )
    };
}

impl Store {
    /// Takes a world's lease, fencing whoever had it.
    ///
    /// The journal that owns the world gets it at once. A [new](Journal::New) one gets it if the
    /// lease has expired, was released or is forced: the world's characters are then released as
    /// last saved, and its saved tick returns to zero.
    pub fn acquire(&mut self, request: &Acquire) -> Result<Lease, Error> {
        let &Acquire { world, journal, seed, force, ttl } = request;
        let (Journal::New(journal_id) | Journal::Existing(journal_id)) = journal;
        name_key(world)?;
        self.transact(|transaction| {
            // The first row lock queues all acquirers; the second waits out a save in flight.
            let next = "UPDATE epochs SET latest = latest + 1 RETURNING latest";
            let epoch = u32::try_from(transaction.one(next, &[])?.take::<i64>()?)
                .map_err(|_| Error::Failed("every epoch has been used".into()))?;
            transaction
                .execute("UPDATE worlds SET epoch = epoch WHERE name = $1", &params![world])?;

            let before = transaction.world(world)?;
            let mut saved_tick = before.as_ref().map_or(0, |before| before.saved_tick);
            if let Some(other) = before.as_ref().filter(|before| before.journal_id != journal_id) {
                if let Journal::Existing(_) = journal {
                    return Err(Error::Superseded { world: world.into(), owner: other.journal_id });
                }
                if let (Some(remaining), false) = (other.remaining, force) {
                    return Err(Error::LeaseHeld { world: world.into(), remaining });
                }
                let release = "UPDATE characters SET held_by = NULL WHERE held_by = $1";
                transaction.execute(release, &params![world])?;
                saved_tick = 0;
            }
            transaction.execute(
                "INSERT INTO worlds (name, seed, journal_id, epoch, expires_ms, saved_tick)
                 VALUES ($1, $2, $3, $4, $5, $6)
                 ON CONFLICT (name) DO UPDATE SET seed = $2, journal_id = $3, epoch = $4,
                     expires_ms = $5, saved_tick = $6, save_digest = NULL",
                &params![world, seed, journal_id, epoch, transaction.after(ttl), saved_tick],
            )?;
            let previous = before.map(|WorldRecord { journal_id, saved_tick, .. }| Previous {
                journal_id,
                saved_tick,
            });
            Ok(Lease { world: world.into(), epoch, ttl, previous })
        })
    }

    /// Extends the lease, and publishes the world's address and player count.
    pub fn renew(&mut self, lease: &Lease, listing: &Listing) -> Result<(), Error> {
        let Listing { address, public_key, players } = listing;
        self.fenced(lease, |transaction| {
            transaction.execute(
                "UPDATE worlds SET expires_ms = $2, address = $3, public_key = $4, players = $5
                 WHERE name = $1",
                &params![&lease.world, transaction.after(lease.ttl), address, public_key, *players],
            )?;
            Ok(())
        })
    }

    /// Ends the lease, if it has not ended already. Characters still held stay held.
    pub fn release(&mut self, lease: &Lease) -> Result<(), Error> {
        self.transact(|transaction| {
            transaction.execute(
                "UPDATE worlds SET expires_ms = NULL, players = 0 WHERE name = $1 AND epoch = $2",
                &params![&lease.world, lease.epoch],
            )?;
            Ok(())
        })
    }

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

    /// A transaction that runs only under a current lease. It locks the world's row, so the lease
    /// cannot change hands before it ends.
    pub(crate) fn fenced<T>(
        &mut self,
        lease: &Lease,
        work: impl FnOnce(&mut Transaction) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.transact(|transaction| {
            let lock = "UPDATE worlds SET epoch = epoch
                        WHERE name = $1 AND epoch = $2 AND expires_ms IS NOT NULL";
            match transaction.execute(lock, &params![&lease.world, lease.epoch])? {
                0 => Err(Error::Fenced { world: lease.world.clone(), epoch: lease.epoch }),
                _ => work(transaction),
            }
        })
    }
}

impl Transaction<'_> {
    fn world(&mut self, name: &str) -> Result<Option<WorldRecord>, Error> {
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
        })
    }
}
