//! Handles operator commands from the control channel.

mod reload;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use crossbeam_channel::Sender;
use net_ops::control::{Command, Listener, Reply, Request};
use net_proto::Presence;
use net_store::name_key;
use serde_json::{Value, json};
use waystone_core::{CHAT_BYTES, Input, Name, Tick, clean_text};

pub(super) use self::reload::Loaded;
use self::reload::Reloads;
use super::workers::WorkerEvent;
use crate::engine::{Moderation, ServerWorld};

/// The most commands that may be waiting for the store.
const MOST_MODERATIONS: usize = 64;

/// The result of work that a command did on a thread of its own.
pub(super) enum Finished {}

pub(super) struct OperatorCommands {
    listener: Listener,
    reloads: Reloads,
    /// Where the server listens for players, and for metrics requests.
    address: SocketAddr,
    metrics: Option<SocketAddr>,
    moderations: VecDeque<(Reply, Name)>,
    /// Replies that are sent once their tick is on disk.
    journalled: VecDeque<(Tick, Reply, Value)>,
}

impl OperatorCommands {
    pub(super) fn new(
        listener: Listener,
        content: Option<PathBuf>,
        address: SocketAddr,
        metrics: Option<SocketAddr>,
        _data: PathBuf,
    ) -> Self {
        let (moderations, journalled) = Default::default();
        Self { listener, reloads: Reloads::new(content), address, metrics, moderations, journalled }
    }

    /// Handles the next command, if there is one. Returns true if it asks for a handover.
    pub(super) fn handle_next(
        &mut self,
        world: &mut ServerWorld,
        events: &Sender<WorkerEvent>,
    ) -> bool {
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
            Request::Kick { name } => self.moderate(world, Moderation::Kick, &name, reply),
            Request::Ban { name } => self.moderate(world, Moderation::Ban, &name, reply),
            Request::Unban { name } => self.moderate(world, Moderation::Unban, &name, reply),
            Request::Announce { text } => self.announce(world, &text, reply),
            Request::Reload { dir } => self.reloads.begin(world, dir, events.clone(), reply),
            Request::HandOver => {
                reply.send(Ok(json!({ "address": self.address, "tick": world.realm().tick() })));
                return true;
            }
            _ => reply.send(Err("this server does not know that command".into())),
        }
        false
    }

    pub(super) fn finished(&mut self, _world: &mut ServerWorld, finished: Finished) {
        match finished {}
    }

    /// Sends the replies that were waiting for the disk or the store.
    pub(super) fn answer(&mut self, world: &mut ServerWorld) {
        while let Some((_, reply, answer)) =
            self.journalled.pop_front_if(|(tick, ..)| *tick <= world.durable())
        {
            reply.send(Ok(answer));
        }
        while let Some(known) = world.poll_moderation()
            && let Some((reply, name)) = self.moderations.pop_front()
        {
            let unknown = || format!("nobody has the name {name}");
            reply.send(known.then(|| json!({ "name": name })).ok_or_else(unknown));
        }
    }

    fn moderate(
        &mut self,
        world: &mut ServerWorld,
        moderation: Moderation,
        typed: &str,
        reply: Reply,
    ) {
        let key = name_key(typed).ok();
        let is_meant = |name: &Name| name_key(&name.to_string()).ok() == key;
        let online = world.server().roll_call().map(|(name, ..)| name).find(is_meant);
        match online.map_or_else(|| typed.parse(), Ok) {
            Err(error) => reply.send(Err(format!("{typed:?} is not a name: {error}"))),
            Ok(name) if moderation == Moderation::Kick && online.is_none() => {
                reply.send(Err(format!("{name} is not online")))
            }
            Ok(_) if self.moderations.len() >= MOST_MODERATIONS => {
                reply.send(Err("the store is not answering".into()))
            }
            Ok(name) => {
                world.moderate(moderation, name);
                self.moderations.push_back((reply, name));
            }
        }
    }

    fn announce(&mut self, world: &mut ServerWorld, text: &str, reply: Reply) {
        let line = clean_text(text, usize::MAX);
        if line.trim().is_empty() || line.len() > CHAT_BYTES {
            let length = line.trim().len();
            return reply
                .send(Err(format!("an announcement takes 1 to {CHAT_BYTES} bytes, not {length}")));
        }
        self.once_journalled(world, reply, json!({ "text": line }));
        world.submit(Input::Announce(line));
    }

    fn once_journalled(&mut self, world: &ServerWorld, reply: Reply, mut answer: Value) {
        let tick = world.realm().tick().next();
        answer["tick"] = json!(tick);
        self.journalled.push_back((tick, reply, answer));
    }
}

fn players(world: &mut ServerWorld) -> Vec<Value> {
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
