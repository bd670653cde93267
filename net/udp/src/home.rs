//! A player's folder: servers' keys, their content, and desync reports.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use directories::ProjectDirs;
use net_proto::link::{MOST_MESSAGE_BYTES, PublicKey};
use net_proto::{ContentCache, Desync, MemoryCache};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tempfile::NamedTempFile;
use waystone_core::{Atlas, Content, Hash, Rules, codec};

/// What is escaped in a server's address, to make a file name of it.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-');

/// A player's folder. It is made when there is first something to keep.
#[derive(Debug)]
pub struct Home {
    folder: PathBuf,
    memory: MemoryCache,
}

impl Home {
    /// The player's folder at `folder`.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), memory: MemoryCache::default() }
    }

    /// The folder that `WAYSTONE_HOME` names, or else the usual place for this system.
    pub fn of_user() -> Self {
        let usual = || Some(ProjectDirs::from("", "", "waystone")?.data_local_dir().to_owned());
        let named = env::var_os("WAYSTONE_HOME").map(PathBuf::from);
        Self::at(named.or_else(usual).unwrap_or_else(|| "waystone-home".into()))
    }

    /// Its path.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The file that holds the key of the server at this address. Deleting it unpins the key.
    pub fn key_file(&self, server: &str) -> PathBuf {
        self.folder.join("servers").join(format!("{}.key", utf8_percent_encode(server, ESCAPED)))
    }

    /// The key that the server at this address had the first time. A file that cannot be read is
    /// an error, since going on would trust any key.
    pub fn pinned(&self, server: &str) -> io::Result<Option<PublicKey>> {
        let file = self.key_file(server);
        let key = match fs::read_to_string(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => Err(error.to_string()),
            Ok(text) => text.trim_start_matches('\u{feff}').trim().parse().map_err(str::to_owned),
        };
        key.map(Some).map_err(|cause| io::Error::other(format!("{}: {cause}", file.display())))
    }

    /// Remembers the key of the server at this address.
    pub fn pin(&self, server: &str, key: PublicKey) -> io::Result<()> {
        replace(&self.key_file(server), format!("{key}\n").as_bytes())
    }

    /// Saves a report and a replay of a desync, and returns the report's path.
    pub fn report(&self, desync: &Desync) -> io::Result<PathBuf> {
        crate::save_desync(&self.folder.join("desyncs"), desync)
    }

    fn content_file(&self, hash: Hash) -> PathBuf {
        self.folder.join("content").join(hash.to_string())
    }
}

impl ContentCache for Home {
    fn atlas(&self, rules: Rules, seed: u64, content: Hash) -> Option<Arc<Atlas>> {
        self.memory.atlas(rules, seed, content).or_else(|| {
            let (file, mut bytes) = (fs::File::open(self.content_file(content)).ok()?, Vec::new());
            file.take(MOST_MESSAGE_BYTES as u64).read_to_end(&mut bytes).ok()?;
            // It is kept under its own hash, so a damaged file is a miss.
            self.memory.keep(codec::decode(&bytes).ok()?);
            self.memory.atlas(rules, seed, content)
        })
    }

    fn keep(&self, content: Content) {
        if let Err(error) = replace(&self.content_file(content.hash()), &codec::encode(&content)) {
            tracing::warn!(%error, "the game's content could not be cached");
        }
        self.memory.keep(content);
    }
}

/// Replaces a file atomically.
pub(crate) fn replace(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = file.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    draft.persist(file)?;
    Ok(())
}
