//! Finds the models, icons and sounds that players are sent. The tick's thread never reads them.
//!
//! The journal holds content but not its files, so the data folder keeps a copy of them, for a
//! start that lacks the folder that they came from.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use crossbeam_channel::Sender;
use net_proto::AssetLibrary;
use net_udp::AssetCache;
use waystone_content::read_assets;
use waystone_core::Content;

use super::spawn;
use super::workers::WorkerEvent;
use crate::engine::{BootOptions, ServerWorld};
use crate::{Config, Error};

/// A game's models, icons and sounds.
pub(super) struct GameFiles {
    pub(super) library: Arc<AssetLibrary>,
    /// Why any are left out.
    pub(super) warnings: Vec<String>,
}

impl GameFiles {
    /// Those of `content` that are in `dir`.
    pub(super) fn in_folder(content: &Content, dir: &Path) -> Self {
        let read = read_assets(content, dir);
        Self { library: AssetLibrary::new(content, read.files).into(), warnings: read.warnings }
    }

    /// Those that the data folder keeps for `content`, and any others from `dir`.
    fn kept(content: &Content, data: &Path, dir: Option<&Path>) -> Self {
        let cache = AssetCache::inside(data);
        let manifest = cache.manifest(content.without_secrets().hash()).unwrap_or_default();
        let kept = manifest.files().iter();
        let kept = kept.filter_map(|(name, &asset)| Some((name.clone(), cache.read(asset)?)));
        let (mut files, named) = (BTreeMap::from_iter(kept), content.assets());
        if let Some(dir) = dir.filter(|_| files.len() < named.len()) {
            files = read_assets(content, dir).files.into_iter().chain(files).collect();
        }
        let lost = named.iter().filter(|(file, _)| !files.contains_key(**file));
        let warnings = Vec::from_iter(lost.map(|(file, kind)| {
            format!("the server has no copy of the {kind} `{file}`: `reload` the game's folder")
        }));
        Self { library: AssetLibrary::new(content, files).into(), warnings }
    }

    /// Keeps a copy in the data folder, and logs the warnings.
    pub(super) fn keep(&mut self, data: &Path) {
        if let Err(error) = self.copy_to(&AssetCache::inside(data)) {
            let warning =
                "the data folder has no copy of the game's files, so a restart needs --content";
            self.warnings.push(format!("{warning}: {error}"));
        }
        self.warnings.iter().for_each(|warning| tracing::warn!(warning));
    }

    fn copy_to(&self, cache: &AssetCache) -> io::Result<()> {
        cache.adopt(self.library.manifest())?;
        let assets = self.library.manifest().files().values().copied();
        assets.filter(|&asset| cache.read(asset).is_none()).try_for_each(|asset| {
            cache.write(asset, self.library.bytes(asset.hash()).unwrap_or_default())
        })
    }
}

/// Finds the files of a world that is about to serve. Play does not wait for them.
pub(super) fn find_at_start(
    world: &ServerWorld,
    (config, options): (&Config, &BootOptions),
    events: Sender<WorkerEvent>,
) -> Result<(), Error> {
    let (content, own) = (Arc::clone(world.next_content()), options.content.clone());
    let (data, dir) = (config.data.clone(), config.content.clone());
    let find = move || {
        // After a reload from another folder, `--content` may hold other files by the same names.
        let is_own = own.is_some_and(|own| own.is_ok_and(|own| own.hash() == content.hash()));
        let mut found = match dir.as_deref() {
            Some(dir) if is_own => GameFiles::in_folder(&content, dir),
            dir => GameFiles::kept(&content, &data, dir),
        };
        found.keep(&data);
        _ = events.send(WorkerEvent::Assets(found.library));
    };
    spawn("assets", find).map(drop)
}
