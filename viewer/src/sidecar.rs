//! What the viewer keeps beside a journal, which it never writes to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use waystone_core::Name;

use crate::platform::files;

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
        let parse = |text: String| Ok(serde_json::from_str(text.trim_start_matches('\u{feff}'))?);
        let read = files::read(&path, u64::MAX).and_then(|text| text.map(parse).transpose());
        read.map(Option::unwrap_or_default).map_err(|error| {
            format!("Cannot read {}: {error}. Mend it, or delete it.", path.display())
        })
    }

    /// Reads it afresh, so that what another viewer has written is kept.
    pub(crate) fn edit(journal: &Path, change: impl FnOnce(&mut Self)) -> Result<Self, String> {
        let (mut sidecar, path) = (Self::of(journal)?, path_of(journal));
        change(&mut sidecar);
        let write = || files::replace(&path, &serde_json::to_string_pretty(&sidecar)?, None);
        write().map_err(|error| format!("Cannot write {}: {error}.", path.display()))?;
        Ok(sidecar)
    }
}
