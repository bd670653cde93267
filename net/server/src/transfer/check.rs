//! Checks a backup by starting a world on it, short of its first tick.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use net_ops::Metrics;
use net_proto::Entropy;
use net_proto::link::PublicKey;
use net_store::Store;
use tracing::subscriber::NoSubscriber;
use waystone_core::{Hash, Tick};
use waystone_replay::{Folder, Journal, Replay};

use super::Error;
use crate::engine::{BootOptions, Progress, Settings, Startup};
use crate::host::folder::{Identity, STORE_FILE};

/// Where a sound backup ends.
pub(super) struct Checked {
    pub(super) tick: Tick,
    pub(super) hash: Hash,
    pub(super) characters: usize,
}

/// The only change to the backup is that a record is cut off if the server was writing it as it
/// was copied.
pub(super) fn check(backup: &Path, identity: &Identity) -> Result<Checked, Error> {
    // What a start logs, such as a change of rules, does not happen to the world here.
    let _quiet = tracing::subscriber::set_default(NoSubscriber::new());
    let checking = || crate::Error::io("check the copy");
    // A start writes to its store, and upgrades it past what an earlier release can open.
    let scratch = tempfile::tempdir_in(backup).map_err(checking())?;
    fs::copy(backup.join(STORE_FILE), scratch.path().join(STORE_FILE)).map_err(checking())?;
    let mut store = Store::open_sqlite(scratch.path().join(STORE_FILE))?;
    let known = store.world(&identity.world)?;
    let known = known.filter(|known| known.journal_id == identity.journal_id);
    let known = known.ok_or_else(|| Error::OtherStore(identity.world.clone()))?;
    // With no journal, a start would make a new world.
    Replay::near(&Journal::at(backup), Tick(known.saved_tick)).map_err(inconsistent)?;

    let key = PublicKey(known.listing.public_key.try_into().unwrap_or_default());
    let options = BootOptions::new(&identity.world, identity.journal_id, key);
    let journal = Arc::new(Folder::in_data(backup).map_err(checking())?);
    let progress = Startup::new(journal, options).poll(&mut store, Duration::ZERO);
    let Progress::Ready(leased) = progress.map_err(inconsistent)? else {
        unreachable!("only a standby or a mirrored world waits");
    };
    let settings = Settings::new(Metrics::new(&identity.world, Duration::MAX));
    let booted = leased.boot(&mut store, settings, Entropy::new([0; 32]), || Duration::ZERO);
    let booted = booted.map_err(inconsistent)?;
    let realm = booted.world.realm();
    Ok(Checked { tick: realm.tick(), hash: realm.hash(), characters: store.characters()?.len() })
}

/// Keeps the cause. The remedy on the next line is for a folder that is being started.
fn inconsistent(error: impl ToString) -> Error {
    Error::Inconsistent(error.to_string().lines().take(1).collect())
}
