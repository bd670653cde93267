//! The `reload` command.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::Sender;
use net_ops::control::Reply;
use net_proto::{AssetLibrary, Manifest};
use net_store::Store;
use serde_json::{Value, json};
use waystone_core::{Atlas, Character, Realm};

use super::{OperatorCommands, impact};
use crate::engine::{ServerWorld, read_character};
use crate::host::assets::GameFiles;
use crate::host::folder::STORE_FILE;
use crate::host::spawn;
use crate::host::workers::WorkerEvent;
use crate::{Config, Error};

/// How long a reload waits for the store. It may be urgent, and needs the store only for its reply.
const STORE_PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct Reloads {
    config: Config,
    /// The reply to the command in progress, and whether it is more than a dry run.
    loading: Option<(Reply, bool)>,
}

/// Content that an operator asked for.
pub(in crate::host) struct Loaded {
    /// Its lands, its files, and what it would do to the world.
    outcome: Result<(Arc<Atlas>, GameFiles, Value), Error>,
    /// Whether it came from the server's own folder.
    is_own: bool,
}

impl Reloads {
    pub(super) fn new(config: Config) -> Self {
        Self { config, loading: None }
    }

    /// Loads content on its own thread, because reading it, generating its lands and trying it on
    /// every character take longer than a tick.
    pub(super) fn begin(
        &mut self,
        world: &ServerWorld,
        dir: Option<PathBuf>,
        is_real: bool,
        events: Sender<WorkerEvent>,
        reply: Reply,
    ) {
        let Some(dir) = dir.or_else(|| self.config.content.clone()) else {
            return reply
                .send(Err("the server was started without --content: name a folder".into()));
        };
        if self.loading.is_some() {
            return reply.send(Err("another reload is under way".into()));
        }
        let (realm, config) = (world.realm().clone(), self.config.clone());
        let load = move || {
            let own = config.content.as_ref();
            let is_own = own.is_some_and(|own| own.canonicalize().ok() == dir.canonicalize().ok());
            let outcome = catch_unwind(AssertUnwindSafe(|| load(&dir, realm, &config, is_real)));
            let panicked = || Error::Reload("trying it on a copy of the world panics".into());
            let outcome = outcome.unwrap_or_else(|_| Err(panicked()));
            _ = events.send(WorkerEvent::Loaded(Loaded { outcome, is_own }));
        };
        match spawn("reload", load) {
            Ok(_) => self.loading = Some((reply, is_real)),
            Err(error) => reply.send(Err(error.to_string())),
        }
    }
}

fn load(
    dir: &Path,
    realm: Realm,
    config: &Config,
    is_real: bool,
) -> Result<(Arc<Atlas>, GameFiles, Value), Error> {
    let patience = if is_real { STORE_PATIENCE } else { 10 * STORE_PATIENCE };
    let old = realm.atlas();
    let atlas = Atlas::under(old.rules(), old.seed(), waystone_content::load(dir)?)?;
    let (mut warnings, changed) =
        (waystone_content::warnings(&atlas), atlas.content_hash() != old.content_hash());
    let saved = if changed { saved_characters(config.clone(), patience) } else { Ok(Vec::new()) };
    let saved = saved.unwrap_or_else(|why| {
        warnings.push(format!("only those who are online were looked at: {why}"));
        Vec::new()
    });
    let mut answer = impact::of(realm, &atlas, saved)?;
    (answer["hash"], answer["changed"]) = (json!(atlas.content_hash()), json!(changed));
    answer["warnings"] = json!(warnings);
    let mut files = GameFiles::in_folder(atlas.content(), dir);
    if is_real {
        files.keep(&config.data);
    }
    answer["file_warnings"] = json!(files.warnings);
    Ok((atlas, files, answer))
}

/// The files in `new` that players have not been sent under that name.
fn changed_files<'a>(old: Option<&AssetLibrary>, new: &'a Manifest) -> Vec<&'a String> {
    let old = |name| old?.manifest().files().get(name);
    let changed = new.files().iter().filter(|&(name, asset)| old(name) != Some(asset));
    changed.map(|(name, _)| name).collect()
}

fn saved_characters(config: Config, patience: Duration) -> Result<Vec<Character>, String> {
    let (sender, rows) = crossbeam_channel::bounded(1);
    let read = move || {
        _ = sender.send(match &config.store {
            Some(url) => Store::peek_at_postgres(&url.0),
            None => Store::peek_at_sqlite(&config.data.join(STORE_FILE)),
        });
    };
    spawn("reload-store", read).map_err(|error| error.to_string())?;
    let rows = rows.recv_timeout(patience).map_err(|_| "the store did not answer in time")?;
    let rows = rows.map_err(|error| error.to_string())?.into_iter();
    Ok(rows.filter_map(|(name, bytes)| read_character(name.parse().ok()?, &bytes)).collect())
}

/// Freeing a game's files may take as long as a tick.
fn drop_aside(files: impl Send + 'static) {
    _ = spawn("reload", move || drop(files));
}

impl OperatorCommands {
    pub(in crate::host) fn loaded(&mut self, world: &mut ServerWorld, loaded: Loaded) {
        let Some((reply, is_real)) = self.reloads.loading.take() else { return };
        let (atlas, GameFiles { library, .. }, mut answer) = match loaded.outcome {
            Ok(outcome) => outcome,
            Err(error) => return reply.send(Err(error.to_string())),
        };
        let old = world.server().assets().cloned();
        answer["files_changed"] = json!(changed_files(old.as_deref(), library.manifest()));
        if !is_real {
            drop_aside(library);
            return reply.send(Ok(answer));
        }
        let hash = atlas.content_hash();
        if let Err(error) = world.reload(atlas) {
            return reply.send(Err(error.to_string()));
        }
        world.set_assets(library);
        drop_aside(old);
        if loaded.is_own {
            world.note_content_read(hash);
        }
        self.once_journalled(world, reply, answer);
    }
}
