//! A data folder's copy, which is built under another name and renamed once it is checked.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use net_store::Store;
use serde::Serialize;
use tempfile::TempDir;

use super::check::check;
use super::{Error, identity};
use crate::Secret;
use crate::host::folder::{JOURNAL, KEY_FILE, STORE_FILE, sync_folder};

/// A running world can outrun a copy: it prunes a segment, or takes in another world's character.
const ATTEMPTS: usize = 3;

/// What [`back_up`] wrote.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Backup {
    /// The world's name.
    pub world: String,
    /// The tick that a server started on the copy resumes at.
    pub tick: u64,
    /// The realm's hash at that tick.
    pub hash: String,
    /// How many characters the store has.
    pub characters: usize,
    /// Whether the server's secret key is in it.
    pub key: bool,
}

/// Copies the world in `data`, running or not, to the new folder `to`. Its store is at `url` or
/// else in `data`, and so is its `key`. The copy is a data folder with a SQLite store.
pub fn back_up(
    data: &Path,
    url: Option<&Secret>,
    key: Option<&Path>,
    to: &Path,
) -> Result<Backup, Error> {
    let identity = identity(data)?;
    let is_free = || to.symlink_metadata().map_or(Ok(()), |_| Err(Error::Exists(to.into())));
    is_free()?;
    let parent = Path::new(".").join(to.parent().unwrap_or(Path::new("")));
    let writing = || crate::Error::io(format!("write {}", to.display()));

    let attempt = || {
        let draft = draft_in(&parent).map_err(writing())?;
        // The store goes first, since the journal must not be the older of the two.
        let store = draft.path().join(STORE_FILE);
        match url {
            Some(url) => Store::back_up_postgres(&url.0, &store)?,
            None => Store::back_up_sqlite(&data.join(STORE_FILE), &store)?,
        }
        copy_journal(&data.join(JOURNAL), &draft.path().join(JOURNAL))?;
        check(draft.path(), &identity).map(|checked| (draft, checked))
    };
    let mut outcome = attempt();
    for _ in 1..ATTEMPTS {
        if let Err(Error::Inconsistent(_)) = outcome {
            outcome = attempt();
        }
    }
    let (mut draft, checked) = outcome?;

    identity.write(draft.path())?;
    let key = key.map(PathBuf::from).or(Some(data.join(KEY_FILE)).filter(|own| own.exists()));
    if let Some(key) = &key {
        copy(key, &draft.path().join(KEY_FILE)).map_err(copying(key))?;
    }
    is_free()?;
    publish(&draft, to, &parent).map_err(writing())?;
    draft.disable_cleanup(true);
    Ok(Backup {
        world: identity.world,
        tick: checked.tick.0,
        hash: checked.hash.to_string(),
        characters: checked.characters,
        key: key.is_some(),
    })
}

/// A private folder with an empty `journal` in it.
fn draft_in(parent: &Path) -> io::Result<TempDir> {
    fs::create_dir_all(parent)?;
    let (mut draft, journal) = (tempfile::Builder::new(), &mut fs::DirBuilder::new());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
        draft.permissions(fs::Permissions::from_mode(0o700));
        journal.mode(0o700);
    }
    let draft = draft.prefix(".unfinished-backup-").tempdir_in(parent)?;
    journal.create(draft.path().join(JOURNAL)).map(|()| draft)
}

/// Copies the newest segment first. A server prunes the oldest first, so stopping at one that has
/// gone leaves no gap.
fn copy_journal(from: &Path, to: &Path) -> Result<(), crate::Error> {
    let names =
        fs::read_dir(from).and_then(|files| files.map(|file| Ok(file?.file_name())).collect());
    let mut names: Vec<_> = names.map_err(copying(from))?;
    names.retain(|name| Path::new(name).extension().is_some_and(|end| end == "replay"));
    names.sort();
    for name in names.iter().rev() {
        match copy(&from.join(name), &to.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => break,
            copied => copied.map_err(copying(&from.join(name)))?,
        }
    }
    Ok(())
}

/// Copies to a new file that only its owner can read, durably.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let (mut from, mut options) = (File::open(from)?, File::options());
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut to = options.write(true).create_new(true).open(to)?;
    io::copy(&mut from, &mut to)?;
    to.sync_all()
}

fn copying(path: &Path) -> impl FnOnce(io::Error) -> crate::Error + use<> {
    crate::Error::io(format!("copy {}", path.display()))
}

fn publish(draft: &TempDir, to: &Path, parent: &Path) -> io::Result<()> {
    File::options().write(true).open(draft.path().join(STORE_FILE))?.sync_all()?;
    sync_folder(draft.path())?;
    fs::rename(draft, to)?;
    sync_folder(parent)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_segment_that_is_pruned_once_listed_ends_the_copy_with_no_gap() {
        let [from, to] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        for name in ["1.replay", "3.replay", "4.replay", "notes.txt"] {
            fs::write(from.path().join(name), name).unwrap();
        }
        std::os::unix::fs::symlink("gone", from.path().join("2.replay")).unwrap();
        copy_journal(from.path(), to.path()).unwrap();
        let copied = fs::read_dir(&to).unwrap().map(|file| file.unwrap().file_name());
        let mut copied = Vec::from_iter(copied);
        copied.sort();
        assert_eq!(copied, ["3.replay", "4.replay"]);
    }
}
