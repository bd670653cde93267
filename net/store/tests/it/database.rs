//! A database of either kind, and short ways to use it.

use std::path::PathBuf;
use std::time::Duration;

use net_store::{Acquire, Change, CharacterStatus, Error, Journal, Lease, Store};

pub(crate) const TTL: Duration = Duration::from_secs(15);
pub(crate) const MOST_ATTEMPTS: u32 = 5;

pub(crate) enum Database {
    Sqlite(PathBuf),
    #[cfg(unix)]
    Postgres(String),
}

impl Database {
    pub(crate) fn connect(&self) -> Store {
        match self {
            Self::Sqlite(path) => Store::open_sqlite(path).unwrap(),
            #[cfg(unix)]
            Self::Postgres(url) => Store::open(url).unwrap(),
        }
    }

    /// A store whose clock stands at zero, and the leases of two worlds.
    pub(crate) fn east_and_west(&self) -> (Store, Lease, Lease) {
        let mut store = self.connect();
        store.set_clock(Duration::ZERO);
        let east = acquire(&mut store, "east", Journal::New(1)).unwrap();
        let west = acquire(&mut store, "west", Journal::New(2)).unwrap();
        (store, east, west)
    }
}

pub(crate) fn force(store: &mut Store, world: &str, journal: Journal) -> Result<Lease, Error> {
    let mut request = Acquire::new(world, journal, u64::MAX, TTL);
    request.force = true;
    store.acquire(&request)
}

pub(crate) fn acquire(store: &mut Store, world: &str, journal: Journal) -> Result<Lease, Error> {
    store.acquire(&Acquire::new(world, journal, u64::MAX, TTL))
}

pub(crate) fn online(name: &str, gold: u8) -> Change {
    Change::new(name, vec![gold], CharacterStatus::Online)
}

pub(crate) fn left(name: &str, gold: u8) -> Change {
    Change::new(name, vec![gold], CharacterStatus::Released)
}

/// Each character as `name [gold] r<revision> <holder>`.
pub(crate) fn character_rows(store: &mut Store) -> Vec<String> {
    let lines = store.characters().unwrap().into_iter().map(|character| {
        let holder = character.held_by.unwrap_or("offline".into());
        let bytes = character.bytes.unwrap_or_default();
        format!("{} {bytes:?} r{} {holder}", character.name, character.revision)
    });
    lines.collect()
}
