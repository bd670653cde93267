//! The models, icons and sounds that content names: from `--content`, the cache or the server.

#[cfg(target_family = "wasm")]
mod browser_cache;
mod cache;
mod download;
#[cfg(all(test, feature = "host"))]
mod tests;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use net_proto::{Asset, Manifest};
use waystone_core::content::AssetKind;
use waystone_core::{Content, clean_text};

use self::cache::Cache;
pub(crate) use self::download::Downloader;

/// Finds a game's files. Its clones share them.
#[derive(Clone)]
pub(crate) struct Assets(Rc<RefCell<Files>>);

struct Files {
    folder: Option<PathBuf>,
    cache: Cache,
    server: Option<Served>,
    /// An earlier manifest, for the files that no server lists now.
    earlier: Manifest,
    /// What each read has given.
    given: BTreeMap<String, Option<Asset>>,
    generation: u64,
}

/// What the server of this session has, and how much of it has come.
#[derive(Default)]
struct Served {
    is_asked: bool,
    manifest: Option<Manifest>,
    /// The files on their way, and whether something is waiting for each.
    missing: BTreeMap<Asset, bool>,
    is_missing_changed: bool,
    /// Those for which it sent other bytes.
    false_files: BTreeSet<Asset>,
    bytes_left: usize,
}

impl Assets {
    pub(crate) fn new(folder: Option<PathBuf>) -> Self {
        Self::with_cache(folder, Cache::of_user())
    }

    fn with_cache(folder: Option<PathBuf>, cache: Cache) -> Self {
        let (earlier, given) = Default::default();
        let files = Files { folder, cache, server: None, earlier, given, generation: 0 };
        Self(Rc::new(RefCell::new(files)))
    }

    /// The bytes of `file`, or why they cannot be had. None while they are on their way.
    pub(crate) fn read(&self, file: &str) -> Option<Result<Vec<u8>, String>> {
        let mut files = self.0.borrow_mut();
        let read = files.read(file)?;
        files.given.insert(file.into(), read.as_deref().ok().map(Asset::of));
        Some(read)
    }

    /// It changes whenever a file that was read may have other bytes, so that what was decoded from
    /// them is to be dropped.
    pub(crate) fn generation(&self) -> u64 {
        self.0.borrow().generation
    }

    /// What is still on its way, in a few words for the player.
    pub(crate) fn progress(&self) -> Option<String> {
        let files = self.0.borrow();
        let server = files.server.as_ref().filter(|server| server.is_asked)?;
        let megabytes = (server.bytes_left as f32 / 1e6).max(0.1);
        match server.manifest {
            None => Some("Looking for files…".into()),
            Some(_) if server.missing.is_empty() => None,
            Some(_) => Some(format!("Downloading {megabytes:.1} MB")),
        }
    }

    /// With no server, as in a replay, uses the files that one last sent for `content`.
    pub(crate) fn recall(&self, content: &Content) {
        let mut files = self.0.borrow_mut();
        if files.server.is_none() && !content.assets().is_empty() {
            let hash = content.without_secrets().hash();
            if let Some(manifest) = files.cache.manifest(hash).filter(|it| *it != files.earlier) {
                files.outdate_if_changed(&manifest);
                files.earlier = manifest;
            }
        }
    }
}

impl Files {
    fn read(&mut self, file: &str) -> Option<Result<Vec<u8>, String>> {
        if let Some(path) = self.in_folder(file) {
            return Some(read_own(&path));
        }
        if let Some(server) = &mut self.server
            && let Some(&asset) = server.manifest.as_ref()?.files().get(file)
        {
            if server.false_files.contains(&asset) {
                return Some(Err("what the server sent is not the file that it listed".into()));
            }
            if !server.missing.contains_key(&asset)
                && let Some(bytes) = self.cache.read(asset)
            {
                return Some(Ok(bytes));
            }
            server.is_missing_changed |= server.missing.insert(asset, true) != Some(true);
            return None;
        }
        let cached = self.earlier.files().get(file).and_then(|&asset| self.cache.read(asset));
        Some(cached.ok_or_else(|| match (&self.server, &self.folder) {
            (Some(_), _) => "the server does not send it, and no --content folder has it".into(),
            (None, Some(folder)) => format!("it is not in {}", folder.display()),
            (None, None) => "there is no --content folder to find it in".into(),
        }))
    }

    /// A manifest may name anything. What is then asked for must not tell a server what is on the disk.
    fn in_folder(&self, file: &str) -> Option<PathBuf> {
        let folder = self.folder.as_ref().filter(|_| AssetKind::stays_inside(file))?;
        Some(folder.join(file)).filter(|path| path.is_file())
    }

    fn outdate_if_changed(&mut self, manifest: &Manifest) {
        let differs = |(name, &asset)| self.given.get(name).is_some_and(|&it| it != Some(asset));
        if manifest.files().iter().any(differs) {
            self.outdate();
        }
    }

    fn outdate(&mut self) {
        self.generation += u64::from(!std::mem::take(&mut self.given).is_empty());
    }
}

fn read_own(path: &Path) -> Result<Vec<u8>, String> {
    let (most, mut bytes) = (AssetKind::MOST_FILE_BYTES as u64, Vec::new());
    let failed = |error| format!("cannot read {}: {error}", path.display());
    let file = File::open(path).map_err(failed)?;
    if file.metadata().map_err(failed)?.len() > most {
        return Err(format!("a file may take {} MiB", most >> 20));
    }
    file.take(most).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// Prints what is wrong with a file. Its name and its bytes may be a stranger's.
pub(crate) fn warn(kind: AssetKind, file: &str, what: &str) {
    crate::platform::warn(&format!("{kind} {file:?}: {}", clean_text(what, 600)));
}
