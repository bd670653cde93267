//! Handles operator commands from the control channel.

mod impact;
mod orders;
mod past;
mod reload;
mod reports;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use crossbeam_channel::Sender;
use net_ops::control::{Command, Listener, Reply, Request};
use net_proto::Presence;
use serde_json::{Value, json};
use waystone_core::{CHAT_BYTES, Input, Tick, clean_text};

use self::orders::Orders;
pub(super) use self::orders::SearchResult;
pub(super) use self::reload::Loaded;
use self::reload::Reloads;
use super::workers::WorkerEvent;
use crate::Config;
use crate::engine::ServerWorld;

pub(super) struct OperatorCommands {
    listener: Listener,
    reloads: Reloads,
    /// Where the server listens for players, for metrics requests and for browsers.
    address: SocketAddr,
    metrics: Option<SocketAddr>,
    web: Option<SocketAddr>,
    orders: Orders,
    /// Replies that are sent once their tick is on disk.
    journalled: VecDeque<(Tick, Reply, Value)>,
}

impl OperatorCommands {
    pub(super) fn new(
        listener: Listener,
        config: &Config,
        address: SocketAddr,
        metrics: Option<SocketAddr>,
    ) -> Self {
        let (orders, journalled) = (Orders::new(config.data.clone()), VecDeque::new());
        Self {
            listener,
            reloads: Reloads::new(config.clone()),
            address,
            metrics,
            web: config.web.as_ref().map(|web| web.address),
            orders,
            journalled,
        }
    }

    /// Handles the next command, if there is one. Returns true if it asks for a handover.
    pub(super) fn handle_next(
        &mut self,
        world: &mut ServerWorld,
        events: &Sender<WorkerEvent>,
    ) -> bool {
        // A paused world's workers may be silent, and its orders must still be answered.
        self.answer(world);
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
                "web": self.web,
                "players": players(world),
            }))),
            Request::Announce { text } => self.announce(world, &text, reply),
            Request::Reload { dir } => self.reloads.begin(world, dir, true, events.clone(), reply),
            Request::PreviewReload { dir } => {
                self.reloads.begin(world, dir, false, events.clone(), reply)
            }
            Request::HandOver => {
                reply.send(Ok(json!({ "address": self.address, "tick": world.realm().tick() })));
                return true;
            }
            _ => self.orders.begin(world, request, events, reply),
        }
        self.answer(world);
        false
    }

    pub(super) fn searched(&mut self, world: &mut ServerWorld, result: SearchResult) {
        self.orders.found(world, result);
    }

    /// Sends the replies that were waiting for the disk or the store.
    pub(super) fn answer(&mut self, world: &mut ServerWorld) {
        while let Some((tick, reply, mut answer)) =
            self.journalled.pop_front_if(|(tick, ..)| *tick <= world.durable())
        {
            answer["tick"] = json!(tick);
            reply.send(Ok(answer));
        }
        self.orders.answer(world);
    }

    fn announce(&mut self, world: &mut ServerWorld, text: &str, reply: Reply) {
        let line = clean_text(text, usize::MAX);
        if line.trim().is_empty() || line.len() > CHAT_BYTES {
            let length = line.trim().len();
            return reply
                .send(Err(format!("an announcement takes 1 to {CHAT_BYTES} bytes, not {length}")));
        }
        if world.is_paused() {
            return reply
                .send(Err("play is paused until the store is back: nobody would hear".into()));
        }
        self.once_journalled(world, reply, json!({ "text": line }));
        world.submit(Input::Announce(line));
    }

    fn once_journalled(&mut self, world: &ServerWorld, reply: Reply, answer: Value) {
        self.journalled.push_back((world.realm().tick().next(), reply, answer));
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
