//! Checks that a server would start on a backup.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use net_store::{Store, name_key};
use waystone_core::{Hash, Tick};
use waystone_replay::{Folder, recover_watching};

use super::{Error, STORE_FILE};
use crate::host::folder::Identity;

/// Where a sound backup ends.
pub(super) struct Checked {
    pub(super) tick: Tick,
    pub(super) hash: Hash,
    pub(super) characters: usize,
}

/// Replays the journal from the store's last save, as a start does. That also cuts off a record
/// that the server was writing as it was copied.
pub(super) fn check(backup: &Path, identity: &Identity) -> Result<Checked, Error> {
    let checking = || crate::Error::io("check the copy");
    // Opening a store upgrades it, and an earlier release may need this backup.
    let scratch = tempfile::tempdir_in(backup).map_err(checking())?;
    fs::copy(backup.join(STORE_FILE), scratch.path().join(STORE_FILE)).map_err(checking())?;
    let mut store = Store::open_sqlite(scratch.path().join(STORE_FILE))?;
    let saved = store.last_save(&identity.world, identity.journal_id)?;
    let saved = saved.ok_or_else(|| Error::OtherStore(identity.world.clone()))?;

    let (mut hash_at_save, mut names) = (None, BTreeSet::new());
    let journal = Arc::new(Folder::in_data(backup).map_err(checking())?);
    let recovered = recover_watching(journal, Tick(saved.tick), |world| {
        if world.tick().0 == saved.tick {
            hash_at_save = Some(world.hash().0);
        }
        if world.tick().0 >= saved.tick {
            names.extend(world.players().iter().filter_map(|&player| world.name(player)));
        }
    });
    let recovered = recovered.map_err(|error| Error::Inconsistent(error.to_string()))?;
    let fault =
        |what| Error::Inconsistent(format!("{what} the store's last save, tick {}", saved.tick));
    let (Some((realm, _)), Some(hash_at_save)) = (recovered, hash_at_save) else {
        return Err(fault("the journal does not reach"));
    };
    if saved.hash.is_some_and(|hash| hash != hash_at_save) {
        return Err(fault("the journal differs from"));
    }

    let keys =
        BTreeSet::from_iter(names.iter().filter_map(|name| name_key(&name.to_string()).ok()));
    let characters = store.characters()?;
    for character in &characters {
        if let Some(other) = character.held_by.as_ref().filter(|&world| *world != identity.world)
            && keys.contains(&name_key(&character.name)?)
        {
            let why = format!("{:?} is in its journal, and in world {other:?}", character.name);
            return Err(Error::Inconsistent(why));
        }
    }
    Ok(Checked { tick: realm.tick(), hash: realm.hash(), characters: characters.len() })
}
