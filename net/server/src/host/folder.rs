//! The names in a data folder, and its small files: the identity, the key and replays of panics.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use net_proto::Entropy;
use net_proto::link::SecretKey;
use serde::{Deserialize, Serialize};
use tempfile::{NamedTempFile, PersistError};

use crate::Error;
use crate::engine::Panic;

pub(crate) const JOURNAL: &str = "journal";
pub(crate) const IDENTITY_FILE: &str = "world.json";
pub(crate) const KEY_FILE: &str = "server.key";
pub(crate) const STORE_FILE: &str = "store.sqlite";

pub(crate) const DEFAULT_WORLD: &str = "main";
/// Limits the replays kept, so that a panic that players can trigger cannot fill the disk.
const MOST_PANICS: usize = 32;

/// `world.json`: which world a folder holds.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) world: String,
    pub(crate) journal_id: u64,
}

impl Identity {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, String> {
        let identity: Self = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
        net_store::name_key(&identity.world).map_err(|error| error.to_string())?;
        Ok(identity)
    }

    /// Reads the folder's identity, if it has one. Fails if it is not the world `asked` for.
    pub(crate) fn read(data: &Path, asked: Option<&str>) -> Result<Option<Self>, Error> {
        match (read(&data.join(IDENTITY_FILE), |bytes| Self::parse(&bytes))?, asked) {
            (Some(Self { world, .. }), Some(asked)) if world != asked => {
                Err(Error::OtherWorld { holds: world, asked: asked.into() })
            }
            (identity, _) => Ok(identity),
        }
    }

    /// As [`Self::read`], making one if there is none.
    pub(super) fn open(
        data: &Path,
        asked: Option<&str>,
        entropy: &mut Entropy,
    ) -> Result<Self, Error> {
        if let Some(identity) = Self::read(data, asked)? {
            return Ok(identity);
        }
        if has_journal(data) {
            return Err(Error::NoIdentity);
        }
        let (world, random) = (asked.unwrap_or(DEFAULT_WORLD), entropy.draw());
        net_store::name_key(world)?;
        let journal_id = u64::from_le_bytes(std::array::from_fn(|index| random[index]));
        let identity = Self { world: world.into(), journal_id };
        identity.write(data).map(|()| identity)
    }

    pub(crate) fn write(&self, data: &Path) -> Result<(), Error> {
        create(&data.join(IDENTITY_FILE), format!("{}\n", serde_json::json!(self)).as_bytes())
    }
}

/// The name prefix of the built-in bots. It differs between worlds that share accounts.
pub(super) fn bot_prefix(world: &str, journal_id: u64) -> String {
    match world {
        DEFAULT_WORLD => "Pilgrim".into(),
        _ => format!("Pilgrim-{:04x}-", journal_id as u16),
    }
}

/// Reads a secret key, making it if there is none. Of two servers that race, both get the first.
pub(super) fn secret_key(path: &Path, entropy: &mut Entropy) -> Result<SecretKey, Error> {
    let parse = |bytes: Vec<u8>| bytes.try_into().or(Err("a key is 32 bytes".into()));
    if let Some(key) = read(path, parse)? {
        return Ok(SecretKey(key));
    }
    let key = entropy.draw();
    match write_whole(path, &key, |draft| draft.persist_noclobber(path)) {
        Err(Error::Io { cause, .. })
            if cause.kind() == io::ErrorKind::AlreadyExists && path.exists() =>
        {
            secret_key(path, entropy)
        }
        made => made.map(|()| SecretKey(key)),
    }
}

/// Keeps a tick that panicked as a replay in `panics`, and logs where.
pub(super) fn keep_panic(data: &Path, panic: &Panic) {
    let (folder, tick) = (data.join("panics"), panic.tick());
    let path = folder.join(format!("tick-{tick}.replay"));
    let keep = || {
        fs::create_dir_all(&folder)?;
        if fs::read_dir(&folder)?.count() >= MOST_PANICS {
            return Err(io::Error::other(format!("{MOST_PANICS} are kept already")));
        }
        panic.record(File::create(&path)?).map_err(io::Error::other)
    };
    match keep() {
        Ok(_) => tracing::error!(%tick, cause = ?panic.message, replay = ?path, "a tick panicked"),
        Err(error) => {
            tracing::error!(%tick, cause = ?panic.message, %error, "a tick panicked, and has no replay")
        }
    }
}

pub(super) fn has_journal(data: &Path) -> bool {
    fs::read_dir(data.join(JOURNAL)).is_ok_and(|mut files| files.next().is_some())
}

/// Moves the folder's journal out of the way, to `name` or, if that is taken, `name-2` and so on.
pub(crate) fn move_journal(data: &Path, name: &str) -> Result<PathBuf, Error> {
    let (journal, mut aside) = (data.join(JOURNAL), data.join(name));
    for number in 2.. {
        if !aside.exists() {
            break;
        }
        aside = data.join(format!("{name}-{number}"));
    }
    fs::rename(&journal, &aside)
        .and_then(|()| sync_folder(data))
        .map_err(Error::io(format!("move {}", journal.display())))?;
    Ok(aside)
}

fn read<T>(
    path: &Path,
    parse: impl FnOnce(Vec<u8>) -> Result<T, String>,
) -> Result<Option<T>, Error> {
    match fs::read(path) {
        Ok(bytes) => {
            parse(bytes).map(Some).map_err(|cause| Error::Damaged { file: path.into(), cause })
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::io(format!("read {}", path.display()))(error)),
    }
}

/// Makes a file that only its owner can read, whole and durably or not at all.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_whole(path, bytes, |draft| draft.persist(path))
}

/// Makes a folder's list of files durable. Windows cannot open a folder, and has no need to.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

fn write_whole(
    path: &Path,
    bytes: &[u8],
    persist: impl FnOnce(NamedTempFile) -> Result<File, PersistError>,
) -> Result<(), Error> {
    let write = || {
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path);
        let mut draft = NamedTempFile::new_in(folder)?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        persist(draft)?;
        sync_folder(folder)
    };
    write().map_err(Error::io(format!("write {}", path.display())))
}

#[cfg(test)]
mod tests {
    use waystone_core::{Atlas, Input, Realm, Tick};
    use waystone_replay::{Journal, verify};

    use super::*;

    #[test]
    fn panics_are_kept_as_replays_up_to_a_limit() {
        let data = tempfile::tempdir().unwrap();
        let mut before = Realm::new(Atlas::new(1, waystone_content::default_game()).unwrap());
        let inputs = vec![Input::Announce("boom".into())];
        for _ in 0..=MOST_PANICS {
            let (message, inputs) = ("cursed".into(), inputs.clone());
            keep_panic(data.path(), &Panic { before: before.clone(), inputs, message });
            before.step(&[]);
        }
        assert_eq!(fs::read_dir(data.path().join("panics")).unwrap().count(), MOST_PANICS);
        let (journal, mut last) = (Journal::at(data.path().join("panics/tick-7.replay")), vec![]);
        let verified = verify(&journal, |world| last = world.inputs().to_vec()).unwrap();
        assert_eq!((verified.last_tick, last), (Tick(7), inputs));
    }

    #[test]
    fn a_stuck_journal_is_moved_whole_and_never_over_another() {
        let data = tempfile::tempdir().unwrap();
        let journal = data.path().join("journal");
        let stick = |text: &str| {
            fs::create_dir(&journal).unwrap();
            fs::write(journal.join("segment"), text).unwrap();
            move_journal(data.path(), "stuck").unwrap().join("segment")
        };
        let kept = [stick("first"), stick("second")];
        assert_eq!(kept.map(|file| fs::read_to_string(file).unwrap()), ["first", "second"]);
        assert!(!journal.exists());
    }
}
