//! How long a save of 2,000 characters takes, and how long an in-memory store takes to make.
//! With `-- --postgres`, it measures a throwaway cluster too.

use std::time::{Duration, Instant};

use net_store::{Acquire, Change, CharacterStatus, Error, Journal, Store};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("in_memory open={:.2?}", median(|_| Store::in_memory().map(drop))?);
    let folder = tempfile::tempdir()?;
    println!("sqlite save={:.1?}", save(Store::open_sqlite(folder.path().join("store"))?)?);
    #[cfg(unix)]
    if std::env::args().any(|argument| argument == "--postgres") {
        let cluster = net_testbed::Cluster::start();
        println!("postgres save={:.1?}", save(Store::open(&cluster.url())?)?);
    }
    Ok(())
}

fn save(mut store: Store) -> Result<Duration, Error> {
    let (journal, ttl) = (Journal::New(1), Duration::from_secs(15));
    let lease = store.acquire(&Acquire::new("main", journal, 1, ttl))?;
    let mut changes = Vec::new();
    for player in 0..2000 {
        let name = format!("player{player}");
        store.claim(&lease, &name)?;
        changes.push(Change::new(name, vec![0; 512], CharacterStatus::Online));
    }
    median(|tick| {
        changes.iter_mut().for_each(|change| change.bytes.fill(tick));
        assert_eq!(store.save(&lease, tick.into(), &changes)?.written, changes.len());
        Ok(())
    })
}

fn median(mut work: impl FnMut(u8) -> Result<(), Error>) -> Result<Duration, Error> {
    let mut times = Vec::new();
    for round in 0..21 {
        let start = Instant::now();
        work(round)?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2])
}
