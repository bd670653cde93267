use std::fmt;
use std::path::Path;
use std::time::Duration;

use crate::backend::{Backend, Postgres, Sqlite};
use crate::transaction::{Transaction, milliseconds};
use crate::{Error, schema};

/// One connection to the database. Opening it brings the schema up to date.
pub struct Store {
    backend: Box<dyn Backend>,
    pinned_ms: Option<i64>,
}

impl Store {
    /// Opens a PostgreSQL database: `postgres://user:password@host/database?sslmode=verify-full`.
    ///
    /// The server must be up now. After a later outage, each call tries to connect again.
    pub fn open(url: &str) -> Result<Self, Error> {
        Self::new(Postgres::new(url)?)
    }

    /// Opens a SQLite file, making it if need be.
    pub fn open_sqlite(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Sqlite::open(path).and_then(Self::new).map_err(|error| match error {
            Error::Failed(why) => Error::Failed(format!("{}: {why}", path.display())),
            Error::Unavailable(why) => Error::Unavailable(format!("{}: {why}", path.display())),
            other => other,
        })
    }

    /// An empty SQLite database that lasts as long as this value. Its clock stands at zero until
    /// [`set_clock`](Self::set_clock) moves it, so a simulation is repeatable.
    pub fn in_memory() -> Result<Self, Error> {
        Ok(Self { pinned_ms: Some(0), ..Self::new(Sqlite::in_memory()?)? })
    }

    /// Has PostgreSQL end any transaction that this connection leaves idle for `limit`. Given the
    /// lease's length, a machine that vanishes holds no lock for longer than it holds its lease.
    #[doc(hidden)]
    pub fn limit_idle(&mut self, limit: Duration) {
        self.backend.limit_idle(limit);
    }

    /// Uses this time in place of the database's clock, for simulators and tests.
    pub fn set_clock(&mut self, now: Duration) {
        self.pinned_ms = Some(milliseconds(now));
    }

    fn new(backend: impl Backend + 'static) -> Result<Self, Error> {
        let mut store = Self { backend: Box::new(backend), pinned_ms: None };
        store.transact(schema::migrate)?;
        Ok(store)
    }

    /// Commits what `work` did, unless it fails.
    pub(crate) fn transact<T>(
        &mut self,
        work: impl FnOnce(&mut Transaction) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut transaction = Transaction::begin(&mut *self.backend)?;
        transaction.now_ms = self.pinned_ms.unwrap_or(transaction.now_ms);
        let value = work(&mut transaction)?;
        transaction.commit()?;
        Ok(value)
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").finish_non_exhaustive()
    }
}
