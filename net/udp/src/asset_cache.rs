//! A folder of models, icons and sounds, each named by its hash.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use net_proto::link::MOST_MESSAGE_BYTES;
use net_proto::{Asset, Manifest};
use waystone_core::content::AssetKind;
use waystone_core::{Hash, codec};

use crate::home::replace;

/// It holds at least four of the largest games.
const MOST_BYTES: u64 = 4 * AssetKind::MOST_TOTAL_BYTES as u64;
/// Each file counts as at least this much, which bounds how many there are.
const LEAST_FILE_BYTES: u64 = 32 << 10;

/// Files and their manifests on disk, within 1 GiB. Every name in it is a hash, so nothing that a
/// server sends becomes a path. The folder is made when there is first something to keep.
#[derive(Clone, Debug)]
pub struct AssetCache {
    folder: PathBuf,
    most_bytes: u64,
}

impl AssetCache {
    /// The cache of a player's folder, or of a server's data folder.
    pub fn inside(folder: &Path) -> Self {
        Self { folder: folder.join("assets"), most_bytes: MOST_BYTES }
    }

    /// Whether it seems to have a file. Only [`Self::read`] finds damage.
    pub fn has(&self, asset: Asset) -> bool {
        let found = self.path(asset).metadata();
        found.is_ok_and(|found| found.is_file() && found.len() == asset.size() as u64)
    }

    /// A file's bytes, unless it is missing or damaged.
    pub fn read(&self, asset: Asset) -> Option<Vec<u8>> {
        read(&self.path(asset), asset.size()).filter(|bytes| Asset::of(bytes) == asset)
    }

    /// Keeps a file of a manifest that it has [adopted](Self::adopt).
    pub fn write(&self, asset: Asset, bytes: &[u8]) -> io::Result<()> {
        replace(&self.path(asset), bytes)
    }

    /// The manifest that was last adopted for the content with this hash.
    pub fn manifest(&self, content: Hash) -> Option<Manifest> {
        codec::decode(&read(&self.manifest_path(content), MOST_MESSAGE_BYTES)?).ok()
    }

    /// Keeps a manifest, and makes room for its files by removing those longest unused.
    pub fn adopt(&self, manifest: &Manifest) -> io::Result<()> {
        if manifest.files().is_empty() {
            return Ok(());
        }
        let (own, encoded) = (self.manifest_path(manifest.content()), codec::encode(manifest));
        replace(&own, &encoded)?;
        let files = manifest.files().values().map(|&asset| (self.path(asset), asset.size()));
        let (mut needed, mut total) = (BTreeSet::new(), 0);
        for (path, size) in files.chain([(own, encoded.len())]) {
            total += LEAST_FILE_BYTES.max(size as u64);
            needed.insert(path);
        }
        let mut others = Vec::new();
        for entry in fs::read_dir(&self.folder)?.flatten() {
            // Another program may be trimming it too.
            let Some(facts) = entry.metadata().ok().filter(fs::Metadata::is_file) else { continue };
            if needed.contains(&entry.path()) {
                let file = File::options().write(true).open(entry.path());
                _ = file.and_then(|file| file.set_modified(SystemTime::now()));
            } else {
                others.push((facts.modified()?, entry.path(), facts.len().max(LEAST_FILE_BYTES)));
            }
        }
        others.sort();
        for (_, path, size) in others.into_iter().rev() {
            total += size;
            if total > self.most_bytes {
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }

    fn path(&self, asset: Asset) -> PathBuf {
        self.folder.join(asset.hash().to_string())
    }

    fn manifest_path(&self, content: Hash) -> PathBuf {
        self.folder.join(format!("{content}.manifest"))
    }
}

fn read(path: &Path, most: usize) -> Option<Vec<u8>> {
    // Opening a pipe would wait for ever.
    let (file, mut bytes) = (path.is_file().then(|| File::open(path))?.ok()?, Vec::new());
    file.take(most as u64).read_to_end(&mut bytes).ok().map(|_| bytes)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// Keeps a game of one file, under a name that must not become a path.
    fn keep(cache: &AssetCache, game: u8) -> Asset {
        let asset = Asset::of(&[game; 9]);
        let files = [("../../escaped".to_owned(), asset)].into();
        cache.adopt(&Manifest::from((Hash(game.into()), files))).unwrap();
        if !cache.has(asset) {
            cache.write(asset, &[game; 9]).unwrap();
        }
        asset
    }

    #[test]
    fn a_damaged_file_or_manifest_is_a_miss() {
        let home = tempfile::tempdir().unwrap();
        let cache = AssetCache::inside(&home.path().join("home"));
        let asset = keep(&cache, 1);
        assert_eq!(fs::read_dir(home.path()).unwrap().count(), 1);
        assert_eq!(cache.read(asset), Some(vec![1; 9]));
        assert_eq!(cache.manifest(Hash(1)).unwrap().files()["../../escaped"], asset);
        for path in [cache.path(asset), cache.manifest_path(Hash(1))] {
            fs::write(path, [255; 9]).unwrap();
        }
        assert_eq!((cache.read(asset), cache.manifest(Hash(1))), (None, None));
    }

    #[test]
    fn a_full_cache_drops_the_game_that_is_longest_unplayed() {
        let home = tempfile::tempdir().unwrap();
        let cache =
            AssetCache { most_bytes: 4 * LEAST_FILE_BYTES, ..AssetCache::inside(home.path()) };
        let [first, second] = [1, 2].map(|game| {
            let asset = keep(&cache, game);
            for path in [cache.path(asset), cache.manifest_path(Hash(game.into()))] {
                let then = SystemTime::UNIX_EPOCH + Duration::from_secs(game.into());
                File::options().write(true).open(path).unwrap().set_modified(then).unwrap();
            }
            asset
        });
        keep(&cache, 1);
        let third = keep(&cache, 3);
        assert_eq!([first, second, third].map(|asset| cache.has(asset)), [true, false, true]);
        assert_eq!(fs::read_dir(&cache.folder).unwrap().count(), 4);
    }
}
