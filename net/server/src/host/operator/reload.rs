//! The `reload` command.

use std::path::PathBuf;
use std::sync::Arc;

use crossbeam_channel::Sender;
use net_ops::control::Reply;
use serde_json::json;
use waystone_core::{Atlas, Zone};

use super::OperatorCommands;
use crate::Error;
use crate::engine::ServerWorld;
use crate::host::spawn;
use crate::host::workers::WorkerEvent;

pub(super) struct Reloads {
    /// The server's own folder of content.
    own: Option<PathBuf>,
    /// The reply to the command in progress.
    loading: Option<Reply>,
}

/// Content that an operator asked for, with its lands generated.
pub(in crate::host) struct Loaded {
    atlas: Result<Arc<Atlas>, Error>,
    /// Whether it came from the server's own folder.
    is_own: bool,
}

impl Reloads {
    pub(super) fn new(own: Option<PathBuf>) -> Self {
        Self { own, loading: None }
    }

    /// Loads content on its own thread, because reading it and generating its lands take longer
    /// than a tick.
    pub(super) fn begin(
        &mut self,
        world: &ServerWorld,
        dir: Option<PathBuf>,
        events: Sender<WorkerEvent>,
        reply: Reply,
    ) {
        let Some(dir) = dir.or_else(|| self.own.clone()) else {
            return reply
                .send(Err("the server was started without --content: name a folder".into()));
        };
        if self.loading.is_some() {
            return reply.send(Err("another reload is under way".into()));
        }
        let (rules, seed) = (world.realm().atlas().rules(), world.realm().atlas().seed());
        let own = self.own.clone();
        let load = move || {
            let atlas = || Ok(Atlas::under(rules, seed, waystone_content::load(&dir)?)?);
            let is_own = own.is_some_and(|own| own.canonicalize().ok() == dir.canonicalize().ok());
            _ = events.send(WorkerEvent::Loaded(Loaded { atlas: atlas(), is_own }));
        };
        match spawn("reload", load) {
            Ok(_) => self.loading = Some(reply),
            Err(error) => reply.send(Err(error.to_string())),
        }
    }
}

impl OperatorCommands {
    pub(in crate::host) fn loaded(&mut self, world: &mut ServerWorld, loaded: Loaded) {
        let Some(reply) = self.reloads.loading.take() else { return };
        match loaded.atlas.and_then(|atlas| Ok((atlas.content_hash(), world.reload(atlas)?))) {
            Ok((hash, changed)) => {
                if loaded.is_own {
                    world.note_content_read(hash);
                }
                let answer = move |world: &ServerWorld| {
                    let structures = world.realm().zones().flat_map(Zone::structures);
                    let stowed = structures.filter(|(_, it)| it.is_stowed).count();
                    json!({ "hash": hash, "changed": changed, "stowed": stowed })
                };
                self.once_journalled(world, reply, Box::new(answer))
            }
            Err(error) => reply.send(Err(error.to_string())),
        }
    }
}
