//! What the viewer keeps beside a journal, which it never writes to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use waystone_core::Name;

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Sidecar {
    /// Whose own recording it is.
    pub(crate) follow: Option<Name>,
    /// A note for each tick that is marked.
    pub(crate) bookmarks: BTreeMap<u64, String>,
}

fn path_of(journal: &Path) -> PathBuf {
    if journal.is_dir() {
        journal.join("viewer.json")
    } else {
        journal.with_added_extension("viewer.json")
    }
}

impl Sidecar {
    pub(crate) fn of(journal: &Path) -> Result<Self, String> {
        let path = path_of(journal);
        match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            text => text
                .and_then(|text| Ok(serde_json::from_str(text.trim_start_matches('\u{feff}'))?))
                .map_err(|error| {
                    format!("Cannot read {}: {error}. Mend it, or delete it.", path.display())
                }),
        }
    }

    /// Reads it afresh, so that what another viewer has written is kept.
    pub(crate) fn edit(journal: &Path, change: impl FnOnce(&mut Self)) -> Result<Self, String> {
        let (mut sidecar, path) = (Self::of(journal)?, path_of(journal));
        change(&mut sidecar);
        let part = path.with_added_extension("part");
        let write = || {
            fs::write(&part, serde_json::to_string_pretty(&sidecar)?)
                .and_then(|()| fs::rename(&part, &path))
        };
        write().map_err(|error| format!("Cannot write {}: {error}.", path.display()))?;
        Ok(sidecar)
    }
}
