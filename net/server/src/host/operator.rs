//! An operator's commands.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::Sender;
use net_ops::control::{Command, Listener, Reply, Request};
use net_proto::Presence;
use net_store::name_key;
use serde_json::{Value, json};
use waystone_core::{Atlas, CHAT_BYTES, Name, Tick, clean_text};

use super::spawn;
use super::workers::News;
use crate::Error;
use crate::engine::{Errand, World};

/// The most commands that may be waiting for the store.
const MOST_ERRANDS: usize = 64;

pub(super) struct Desk {
    listener: Listener,
    content: Option<PathBuf>,
    /// Where the server listens for players, and for scrapers.
    address: SocketAddr,
    metrics: Option<SocketAddr>,
    errands: VecDeque<(Reply, Name)>,
    /// Who asked for the content that is being loaded.
    loading: Option<Reply>,
    /// Answers that are given once their tick is on disk.
    journalled: VecDeque<(Tick, Reply, Value)>,
}

impl Desk {
    pub(super) fn new(
        listener: Listener,
        content: Option<PathBuf>,
        address: SocketAddr,
        metrics: Option<SocketAddr>,
    ) -> Self {
        let (errands, journalled) = Default::default();
        Self { listener, content, address, metrics, errands, loading: None, journalled }
    }

    /// Takes the next command, if there is one, and says whether it was to hand over.
    pub(super) fn attend(&mut self, world: &mut World, news: &Sender<News>) -> bool {
        let Some(Command { request, reply, .. }) = self.listener.next_command(Duration::ZERO)
        else {
            return false;
        };
        if request != Request::List {
            tracing::info!(?request, "an operator's command");
        }
        match request {
            Request::List => reply.send(Ok(json!({
                "tick": world.realm().tick(),
                "address": self.address,
                "metrics": self.metrics,
                "players": players(world),
            }))),
            Request::Kick { name } => self.errand(world, Errand::Kick, &name, reply),
            Request::Ban { name } => self.errand(world, Errand::Ban, &name, reply),
            Request::Unban { name } => self.errand(world, Errand::Unban, &name, reply),
            Request::Announce { text } => self.announce(world, &text, reply),
            Request::Reload { dir } => self.load(world, dir, news.clone(), reply),
            Request::HandOver => {
                reply.send(Ok(json!({ "address": self.address, "tick": world.realm().tick() })));
                return true;
            }
            _ => reply.send(Err("this server does not know that command".into())),
        }
        false
    }

    pub(super) fn loaded(&mut self, world: &mut World, atlas: Result<Arc<Atlas>, Error>) {
        let Some(reply) = self.loading.take() else { return };
        match atlas.and_then(|atlas| Ok((atlas.content_hash(), world.reload(atlas)?))) {
            Ok((hash, changed)) => {
                self.once_journalled(world, reply, json!({ "hash": hash, "changed": changed }))
            }
            Err(error) => reply.send(Err(error.to_string())),
        }
    }

    /// Gives the answers that were waiting for the disk or the store.
    pub(super) fn answer(&mut self, world: &mut World) {
        while let Some((_, reply, answer)) =
            self.journalled.pop_front_if(|(tick, ..)| *tick <= world.durable())
        {
            reply.send(Ok(answer));
        }
        while let Some(known) = world.outbox.errands.pop_front()
            && let Some((reply, name)) = self.errands.pop_front()
        {
            let unknown = || format!("nobody has the name {name}");
            reply.send(known.then(|| json!({ "name": name })).ok_or_else(unknown));
        }
    }

    fn errand(&mut self, world: &mut World, errand: Errand, typed: &str, reply: Reply) {
        let key = name_key(typed).ok();
        let is_meant = |name: &Name| name_key(&name.to_string()).ok() == key;
        let online = world.server().roll_call().map(|(name, ..)| name).find(is_meant);
        match online.map_or_else(|| typed.parse(), Ok) {
            Err(error) => reply.send(Err(format!("{typed:?} is not a name: {error}"))),
            Ok(name) if errand == Errand::Kick && online.is_none() => {
                reply.send(Err(format!("{name} is not online")))
            }
            Ok(_) if self.errands.len() >= MOST_ERRANDS => {
                reply.send(Err("the store is not answering".into()))
            }
            Ok(name) => {
                world.errand(errand, name);
                self.errands.push_back((reply, name));
            }
        }
    }

    fn announce(&mut self, world: &mut World, text: &str, reply: Reply) {
        let line = clean_text(text, usize::MAX);
        if line.trim().is_empty() || line.len() > CHAT_BYTES {
            let length = line.trim().len();
            return reply
                .send(Err(format!("an announcement takes 1 to {CHAT_BYTES} bytes, not {length}")));
        }
        self.once_journalled(world, reply, json!({ "text": line }));
        world.announce(line);
    }

    /// Reading content and generating its lands take longer than a tick.
    fn load(&mut self, world: &World, dir: Option<PathBuf>, news: Sender<News>, reply: Reply) {
        let Some(dir) = dir.or_else(|| self.content.clone()) else {
            return reply
                .send(Err("the server was started without --content: name a folder".into()));
        };
        if self.loading.is_some() {
            return reply.send(Err("another reload is under way".into()));
        }
        let seed = world.realm().atlas().seed();
        let load = move || Ok(Atlas::new(seed, waystone_content::load(&dir)?)?);
        match spawn("reload", move || _ = news.send(News::Loaded(load()))) {
            Ok(_) => self.loading = Some(reply),
            Err(error) => reply.send(Err(error.to_string())),
        }
    }

    fn once_journalled(&mut self, world: &World, reply: Reply, mut answer: Value) {
        let tick = world.realm().tick().next();
        answer["tick"] = json!(tick);
        self.journalled.push_back((tick, reply, answer));
    }
}

fn players(world: &mut World) -> Vec<Value> {
    let roll: Vec<_> = world.server().roll_call().collect();
    let realm = world.realm();
    let entry = |(name, id, presence)| {
        let zone = realm.zone_of(id);
        let (land, zone) = (zone.map(|zone| zone.land()), zone.map(|zone| zone.id()));
        let connected = presence == Presence::Connected;
        json!({ "name": name, "id": id, "land": land, "zone": zone, "connected": connected })
    };
    roll.into_iter().map(entry).collect()
}
