//! Which process may write each world.

use std::time::Duration;

use crate::transaction::{Transaction, params};
use crate::{Error, Listing, Store, WorldRecord, name_key};

/// The journal that asks for a world, by its random id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Journal {
    /// It holds no tick yet, so it may replace a journal that was lost.
    New(u64),
    /// It has history, so it is refused if another journal has taken the world since.
    Existing(u64),
}

impl Journal {
    fn id(self) -> u64 {
        let (Self::New(id) | Self::Existing(id)) = self;
        id
    }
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
    /// Lets another journal or folder take a lease that has not expired.
    pub force: bool,
    /// How long the lease lasts from each renewal.
    pub ttl: Duration,
    /// A number that a data folder keeps and a copy of it does not. With one, the journal that owns
    /// the world gets a live lease at once only from the folder that took that lease.
    #[doc(hidden)]
    pub folder: Option<u64>,
    /// The journal's last tick. With one, a journal that ends before the last save is refused.
    #[doc(hidden)]
    pub last_tick: Option<u64>,
    /// Lets a journal that was replaced come back, if nobody has played its characters since.
    #[doc(hidden)]
    pub reinstate: bool,
    /// Keeps the journal's [mirror](Store::mirror), if it has one. Otherwise that is removed.
    #[doc(hidden)]
    pub keep_mirror: bool,
}

impl<'a> Acquire<'a> {
    /// A request that uses no force.
    pub fn new(world: &'a str, journal: Journal, seed: u64, ttl: Duration) -> Self {
        let (force, reinstate, keep_mirror, folder, last_tick) = Default::default();
        Self { world, journal, seed, force, ttl, folder, last_tick, reinstate, keep_mirror }
    }
}

/// The right to write a world. It works, expired or not, until it is taken or released.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lease {
    pub(crate) world: String,
    epoch: u32,
    series: u32,
    pub(crate) ttl: Duration,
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

impl Lease {
    /// The world's name.
    pub fn world(&self) -> &str {
        &self.world
    }

    /// Above that of every earlier lease, of any world. The first is 1.
    pub fn epoch(&self) -> u32 {
        self.epoch
    }

    /// A series of item serials that no other lease has had. It is at least the Unix time in
    /// seconds, so unlike an epoch it is not given out again by a store restored from a backup.
    pub fn series(&self) -> u32 {
        self.series
    }

    /// What was there before, unless the store had never seen this world.
    pub fn previous(&self) -> Option<Previous> {
        self.previous
    }

    pub(crate) fn fenced(&self) -> Error {
        Error::Fenced { world: self.world.clone(), epoch: self.epoch }
    }
}

impl Store {
    /// Takes a world's lease, fencing whoever had it.
    ///
    /// The journal that owns the world gets it at once. A [new](Journal::New) one gets it if the
    /// lease has expired, was released or is forced: the world's characters are then released as
    /// last saved, and its saved tick returns to zero.
    pub fn acquire(&mut self, request: &Acquire) -> Result<Lease, Error> {
        let &Acquire { world, seed, ttl, folder, .. } = request;
        let journal_id = request.journal.id();
        name_key(world)?;
        self.transact(|transaction| {
            // The first row lock queues all acquirers. The others wait out a write in flight.
            let (epoch, series) = transaction.next_epoch()?;
            transaction.lock_lease(world)?;

            let (before, expires_ms) = (transaction.world(world)?, transaction.after(ttl));
            let mirror = transaction.mirror(world)?;
            if let Some(before) = &before {
                transaction.hand_over(before, request)?;
            }
            let is_owner = before.as_ref().is_some_and(|before| before.journal_id == journal_id);
            if request.keep_mirror && is_owner && mirror.is_some() {
                let keep = "UPDATE mirrors SET epoch = $2, series = $3, expires_ms = $4 WHERE world = $1";
                transaction.execute(keep, &params![world, epoch, series, expires_ms])?;
            } else {
                transaction.remove_mirror(world)?;
            }
            let mut row = transaction.one(
                "INSERT INTO worlds (name, seed, journal_id, epoch, expires_ms, folder, series, saved_tick)
                 VALUES ($1, $2, $3, $4, $5, $6, $7, 0)
                 ON CONFLICT (name) DO UPDATE SET seed = $2, journal_id = $3, epoch = $4,
                     expires_ms = $5, folder = $6, series = $7, save_digest = NULL
                 RETURNING saved_tick",
                &params![world, seed, journal_id, epoch, expires_ms, folder, series],
            )?;
            let saved_tick = row.take()?;
            if let Some(tick) = request.last_tick.filter(|&tick| tick < saved_tick) {
                return Err(Error::StaleTick { tick, saved_tick });
            }
            let previous = before.map(|WorldRecord { journal_id, saved_tick, .. }| Previous {
                journal_id,
                saved_tick,
            });
            Ok(Lease { world: world.into(), epoch, series, ttl, previous })
        })
    }

    /// Waits for whatever [`acquire`](Self::acquire) would wait for, and changes nothing.
    #[doc(hidden)]
    pub fn touch_lease(&mut self, world: &str) -> Result<(), Error> {
        self.transact(|transaction| {
            transaction.lock_epochs()?;
            transaction.lock_lease(world)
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
            for sql in [
                "UPDATE worlds SET expires_ms = NULL, players = 0
                 WHERE name = $1 AND epoch = $2 AND series = $3",
                "UPDATE mirrors SET expires_ms = NULL WHERE world = $1 AND epoch = $2 AND series = $3",
            ] {
                transaction.execute(sql, &params![&lease.world, lease.epoch, lease.series])?;
            }
            Ok(())
        })
    }

    /// A transaction that runs only under a current lease. It locks the world's row, so the lease
    /// cannot change hands before it ends.
    ///
    /// The first release changes only the epoch, and a restored store repeats epochs but no series,
    /// so it takes both to know a lease.
    pub(crate) fn fenced<T>(
        &mut self,
        lease: &Lease,
        work: impl FnOnce(&mut Transaction) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.transact(|transaction| {
            let lock = "UPDATE worlds SET epoch = epoch
                        WHERE name = $1 AND epoch = $2 AND series = $3 AND expires_ms IS NOT NULL";
            match transaction.execute(lock, &params![&lease.world, lease.epoch, lease.series])? {
                0 => Err(lease.fenced()),
                _ => work(transaction),
            }
        })
    }
}

impl Transaction<'_> {
    /// Keeps every world from taking a lease until this transaction ends.
    pub(crate) fn lock_epochs(&mut self) -> Result<(), Error> {
        self.execute("UPDATE epochs SET latest = latest", &[]).map(drop)
    }

    /// Waits out a save or an append to the mirror that is in flight, and keeps out the next.
    fn lock_lease(&mut self, world: &str) -> Result<(), Error> {
        self.execute("UPDATE worlds SET epoch = epoch WHERE name = $1", &params![world])?;
        self.execute("UPDATE mirrors SET epoch = epoch WHERE world = $1", &params![world]).map(drop)
    }

    /// The next lease's epoch and series.
    fn next_epoch(&mut self) -> Result<(u32, u32), Error> {
        let next = "UPDATE epochs SET latest = latest + 1 RETURNING latest, series";
        let mut row = self.one(next, &[])?;
        let (epoch, last_series): (i64, i64) = (row.take()?, row.take()?);
        // The first release takes its epoch for its series.
        let series = (last_series + 1).max(epoch).max(self.now_ms / 1000);
        self.execute("UPDATE epochs SET series = $1", &params![series])?;
        let numbers = u32::try_from(epoch).ok().zip(u32::try_from(series).ok());
        numbers.ok_or_else(|| Error::Failed("every epoch has been used".into()))
    }

    /// Checks that `request` may have `world`, and if it comes from another journal, retires the old.
    fn hand_over(&mut self, world: &WorldRecord, request: &Acquire) -> Result<(), Error> {
        let (name, owner) = (&world.name, world.journal_id);
        let is_copy = world.is_from_another_folder(request.folder);
        match request.journal {
            journal if journal.id() == owner && !is_copy => return Ok(()),
            journal if journal.id() == owner => {}
            Journal::New(_) => self.retire_journal(name, owner)?,
            Journal::Existing(id) => {
                if !(request.reinstate && self.reinstate_journal(name, id, owner)?) {
                    return Err(Error::Superseded { world: name.clone(), owner });
                }
            }
        }
        match world.remaining.filter(|_| !request.force) {
            Some(remaining) => Err(Error::LeaseHeld { world: name.clone(), remaining }),
            None => Ok(()),
        }
    }
}
