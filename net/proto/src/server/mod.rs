//! The server's side of every connection. It reads a realm and makes its inputs, but does not own
//! or step it.
//!
//! Each tick goes: [`Server::handle`] what the links said, [`Server::collect_inputs`], step the
//! realm, journal the tick, and [`Server::publish`]. What is said between ticks comes from
//! [`Server::take_parcels`].

mod chat;
mod connection;
mod failover;
mod login;
mod publish;
mod requests;
mod session;
mod subscription;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use waystone_core::{Hash, Input, Name, PlayerId, Realm, Rules, Tick, ZoneId, codec};

use self::chat::ChatBudget;
use self::session::{Control, Session};
use self::subscription::ZoneStream;
use crate::assets::Uploads;
use crate::message::ToClient;
use crate::standbys::Standbys;
use crate::{AssetLibrary, Credentials, Entropy, Farewell, Parcel, WorldListing};

/// Names one link, and never another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkId(pub u64);

/// What a server asks of, or tells, its owner.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ServerEvent {
    /// Check these, then call [`Server::join`], [`Server::attach`] or [`Server::deny`].
    LogIn(LinkId, Credentials),
    /// This player's dungeon differed from the server's at this tick. It is being repaired.
    Desync(Name, Tick),
    /// World chat was too busy, so a line went only to its speaker.
    ChatDropped,
}

/// How a character stands with a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// In the world, with a connection.
    Connected,
    /// In the world, while their client has time to come back, or until their fight ends.
    Lingering,
    /// On the way out.
    Leaving,
}

#[derive(Debug)]
enum Peer {
    /// Not logged in. `asking` is set while the owner checks its credentials.
    Lobby {
        deadline: Duration,
        requests: u32,
        asking: bool,
    },
    Playing(PlayerId),
}

/// The server's side of every connection.
#[derive(Debug)]
pub struct Server {
    peers: BTreeMap<LinkId, Peer>,
    sessions: BTreeMap<PlayerId, Session>,
    names: BTreeMap<Name, PlayerId>,
    next_player: PlayerId,
    /// The zones that someone is following.
    streams: BTreeMap<ZoneId, ZoneStream>,
    content: PublicContent,
    uploads: Uploads,
    chat: ChatBudget,
    worlds: Vec<WorldListing>,
    standbys: Standbys,
    suspended: bool,
    /// The realm's tick, and when its inputs were collected.
    tick: Tick,
    tick_time: Duration,
    shedding: usize,
    parallel: bool,
    joins: Vec<Input>,
    events: VecDeque<ServerEvent>,
    parcels: Vec<(LinkId, Parcel)>,
}

/// What clients may know of the content.
#[derive(Debug)]
struct PublicContent {
    /// The rules, and the hash of the whole content, that it was made for.
    source: (Rules, Hash),
    hash: Hash,
    message: Vec<u8>,
}

impl PublicContent {
    fn of(realm: &Realm) -> Self {
        let content = realm.atlas().content().without_secrets();
        let message = codec::encode(&ToClient::Content(codec::encode(&content)));
        Self { source: Self::source(realm), hash: content.hash(), message }
    }

    fn source(realm: &Realm) -> (Rules, Hash) {
        (realm.atlas().rules(), realm.atlas().content_hash())
    }
}

impl Server {
    /// A server for `realm`. Whoever is already in it lingers, for their client to come back.
    pub fn new(realm: &Realm, now: Duration) -> Self {
        let session = |&player: &PlayerId| {
            Some((player, Session::new(realm.name(player)?, realm.commands_given(player)?, now)))
        };
        let sessions: BTreeMap<_, _> = realm.players().iter().filter_map(session).collect();
        Self {
            peers: BTreeMap::new(),
            names: sessions.iter().map(|(&player, session)| (session.name, player)).collect(),
            sessions,
            next_player: realm.next_player_id(),
            streams: BTreeMap::new(),
            content: PublicContent::of(realm),
            uploads: Uploads::default(),
            chat: ChatBudget::default(),
            worlds: Vec::new(),
            standbys: Standbys::default(),
            suspended: false,
            tick: realm.tick(),
            tick_time: now,
            shedding: 1,
            parallel: false,
            joins: Vec::new(),
            events: VecDeque::new(),
            parcels: Vec::new(),
        }
    }

    /// Appends the inputs for the next tick: at most one intent and one command for each player.
    pub fn collect_inputs(&mut self, realm: &Realm, now: Duration, inputs: &mut Vec<Input>) {
        self.tick_time = now;
        self.close_idle_links(now);
        inputs.append(&mut self.joins);
        for (&player, session) in &mut self.sessions {
            session.collect_inputs(player, realm, now, inputs);
        }
    }

    /// What to send, and on which link.
    pub fn take_parcels(&mut self) -> Vec<(LinkId, Parcel)> {
        std::mem::take(&mut self.parcels)
    }

    /// The next thing for the owner to hear.
    pub fn poll_event(&mut self) -> Option<ServerEvent> {
        self.events.pop_front()
    }

    /// Sets the list that clients are given.
    pub fn set_worlds(&mut self, worlds: Vec<WorldListing>) {
        self.worlds = worlds;
    }

    /// Sets the files that players may download, and tells them of any change. Nobody may be able
    /// to guess what `entropy` gives. [`Self::publish_assets`] sends them.
    pub fn set_assets(&mut self, library: Arc<AssetLibrary>, entropy: Entropy) {
        self.parcels.extend(self.uploads.set_library(library, entropy));
    }

    /// The files that players may download, once they are set.
    #[doc(hidden)]
    pub fn assets(&self) -> Option<&Arc<AssetLibrary>> {
        self.uploads.library()
    }

    /// Sends far units `level` times less often, and from 4 on, sends each client every other
    /// tick. The level is 1 unless the server is overloaded.
    pub fn set_load_shedding(&mut self, level: u32) {
        self.shedding = level.clamp(1, 16) as usize;
    }

    /// Another name for [`Self::set_load_shedding`].
    pub fn set_thrift(&mut self, thrift: u32) {
        self.set_load_shedding(thrift);
    }

    /// Whether clients' parcels are made on rayon's threads. They come out the same either way.
    pub fn set_parallel(&mut self, parallel: bool) {
        self.parallel = parallel;
    }

    /// How many characters are in the world, or are about to be.
    pub fn population(&self) -> usize {
        self.sessions.len()
    }

    /// Everyone in the world, by name.
    pub fn roll_call(&self) -> impl Iterator<Item = (Name, PlayerId, Presence)> {
        self.names.iter().map(|(&name, player)| (name, *player, self.sessions[player].presence()))
    }

    /// How a character stands, if they are in the world.
    pub fn presence(&self, name: Name) -> Option<Presence> {
        Some(self.sessions[self.names.get(&name)?].presence())
    }

    /// Closes a character's connection, if any, and takes them out of the world on the next tick,
    /// even from a fight.
    pub fn expel(&mut self, name: Name, why: Farewell) {
        if let Some(&player) = self.names.get(&name) {
            self.evict(player, why);
        }
    }

    /// Closes the connection of a player who is not in the realm, and drops their session.
    pub fn forget(&mut self, player: PlayerId) {
        self.detach(player, Some(Farewell::Kicked), Duration::ZERO);
        if let Some(session) = self.sessions.remove(&player) {
            self.names.remove(&session.name);
        }
    }

    /// Closes every connection, with word that the server will be back. With `empty`, everyone
    /// leaves the world on the next tick; otherwise they stay in it for a successor.
    pub fn close_all(&mut self, empty: bool) {
        for player in self.sessions.keys().copied().collect::<Vec<_>>() {
            if empty {
                self.evict(player, Farewell::Restarting);
            } else {
                self.detach(player, Some(Farewell::Restarting), Duration::MAX);
            }
        }
        for link in std::mem::take(&mut self.peers).into_keys() {
            self.say_farewell(link, Farewell::Restarting);
        }
    }

    fn evict(&mut self, player: PlayerId, why: Farewell) {
        self.detach(player, Some(why), Duration::ZERO);
        self.sessions.entry(player).and_modify(|session| session.control = Control::Evicted);
    }

    /// Parts a character from their link. They stay in the world until `until`.
    fn detach(&mut self, player: PlayerId, why: Option<Farewell>, until: Duration) {
        let Some(link) = self.sessions.get_mut(&player).and_then(|session| session.detach(until))
        else {
            return;
        };
        self.peers.remove(&link);
        self.uploads.forget(link);
        if let Some(why) = why {
            self.say_farewell(link, why);
        }
    }

    fn say_farewell(&mut self, link: LinkId, why: Farewell) {
        self.peers.remove(&link);
        let reliable = vec![codec::encode(&ToClient::Farewell(why))];
        self.parcels.push((link, Parcel { reliable, unreliable: None, close: true }));
    }

    /// Sends a message that need not wait for the disk.
    fn reply(&mut self, link: LinkId, message: Vec<u8>) {
        self.parcels.push((link, Parcel::of(vec![message])));
    }
}
