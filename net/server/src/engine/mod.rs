//! A server without its threads.
//!
//! A `Startup` gets the world's lease. It then boots into parts that talk only by messages:
//!
//! | Part | Does | Takes |
//! |---|---|---|
//! | `ServerWorld` | runs the realm and its players, and never waits | link events, the time, answers |
//! | `JournalWriter` | writes the journal | `DiskJob`s, in order |
//! | `MirrorWriter` | copies the journal's tail to the store | `MirrorJob`s from the `JournalWriter` |
//! | `StoreWorker` | talks to the store | `StoreJob`s, in order, each until it is answered |
//!
//! `PasswordJob`s may run anywhere, in any order.

mod answers;
mod boot;
mod durability;
mod journal_writer;
mod keyframes;
mod logins;
mod messages;
mod mirror;
mod operator;
mod options;
mod panics;
mod passwords;
mod recovery;
mod saves;
mod standby;
mod startup;
mod store_worker;
mod ticking;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use net_ops::{LandLoad, Metrics};
use net_proto::link::LinkEvent;
use net_proto::{AssetLibrary, Entropy, LinkId, Parcel, Server, Token};
use net_store::password::Cost;
use waystone_core::{Atlas, Content, Hash, Input, Realm, TICKS_PER_SECOND, Tick, Ticks};

pub use self::boot::Booted;
use self::durability::Durability;
pub use self::journal_writer::{DiskJob, JournalWriter};
use self::keyframes::KeyframeSchedule;
use self::logins::Logins;
pub(crate) use self::logins::read_character;
pub use self::messages::{Answer, StoreJob};
pub use self::mirror::{MirrorJob, MirrorWriter};
use self::operator::Operator;
pub use self::operator::{
    Action, Moderation, Order, OrderError, OrderId, Past, Report, Site, SiteId,
};
pub use self::options::BootOptions;
pub use self::panics::Panic;
pub use self::passwords::PasswordJob;
use self::saves::Saves;
pub(crate) use self::startup::{DEFAULT_SEED, check_rules};
pub use self::startup::{Leased, Progress, Startup};
pub use self::store_worker::StoreWorker;
pub use self::ticking::next_tick;
use crate::Error;

/// A store that has been silent for this long is reported as down. A heartbeat is due sooner.
const STORE_SILENCE: Ticks = Ticks(3 * TICKS_PER_SECOND);

/// A world's login policy, step function and metrics.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Whether guests may play.
    pub guests: bool,
    /// The built-in bots' token. Whoever presents it plays as a guest, even if guests are not
    /// allowed.
    pub bot_token: Option<Token>,
    /// Joins are refused at this many players.
    pub max_players: usize,
    /// How much work a new password's hash takes.
    pub cost: Cost,
    /// Steps the realm: on any threads, but to the same result as [`Realm::step`].
    pub step: fn(&mut Realm, &[Input]),
    /// Where the world records its metrics.
    pub metrics: Metrics,
}

impl Settings {
    /// A world that takes guests and steps on one thread.
    pub fn new(metrics: Metrics) -> Self {
        Self {
            guests: true,
            bot_token: None,
            max_players: crate::Config::MAX_PLAYERS,
            cost: Cost::Standard,
            step: |realm, inputs| _ = realm.step(inputs),
            metrics,
        }
    }
}

/// The jobs and results that a world has queued. Its owner empties each queue.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Outbox {
    /// For the [`JournalWriter`].
    pub disk: VecDeque<DiskJob>,
    /// For the [`StoreWorker`].
    pub store: VecDeque<StoreJob>,
    /// For any thread but the tick's.
    pub passwords: VecDeque<PasswordJob>,
    /// Ticks that panicked, to be kept as replays.
    pub panics: VecDeque<Panic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Open,
    /// Logging every player out.
    Draining,
    /// No longer ticking.
    Halted,
}

/// A realm, its connections, and the journal and store writes still pending.
#[derive(Debug)]
pub struct ServerWorld {
    /// Jobs for the workers.
    pub outbox: Outbox,
    realm: Realm,
    /// The realm as it was before this tick, to go back to if the tick panics.
    before: Realm,
    server: Server,
    settings: Settings,
    entropy: Entropy,
    phase: Phase,
    /// Inputs for the next tick that come from no player.
    pending: Vec<Input>,
    keyframes: KeyframeSchedule,
    durability: Durability,
    logins: Logins,
    saves: Saves,
    operator: Operator,
    /// The hash of the server's own content, and the tick from which the world has taken it in.
    content_read: Option<(Tick, Hash)>,
    store_is_up: bool,
    heartbeat_pending: bool,
    /// The tick at which the store last answered.
    store_heard: Tick,
}

impl ServerWorld {
    /// The realm, as of the last tick.
    pub fn realm(&self) -> &Realm {
        &self.realm
    }

    /// Its players' connections.
    pub fn server(&mut self) -> &mut Server {
        &mut self.server
    }

    /// Handles an event from a client's link.
    pub fn handle(&mut self, link: LinkId, event: LinkEvent, now: Duration) {
        self.server.handle(link, event, now);
        self.poll_server();
    }

    /// What to send, and on which link.
    pub fn take_parcels(&mut self) -> Vec<(LinkId, Parcel)> {
        self.server.take_parcels()
    }

    /// Changes to the content of `atlas` on the next tick, unless it is the same. Says whether it
    /// differs.
    pub fn reload(&mut self, atlas: Arc<Atlas>) -> Result<bool, Error> {
        if atlas.content_hash() == self.realm.atlas().content_hash() {
            return Ok(false);
        }
        let content = Arc::clone(atlas.content());
        atlas.warnings().for_each(|warning| tracing::warn!(warning));
        prepare_reload(&mut self.realm, atlas)?;
        self.pending.push(Input::Reload(content));
        Ok(true)
    }

    /// The content that the next tick will have.
    pub(crate) fn next_content(&self) -> &Arc<Content> {
        let reloaded = self.pending.iter().rev().find_map(|input| match input {
            Input::Reload(content) => Some(content),
            _ => None,
        });
        reloaded.unwrap_or(self.realm.atlas().content())
    }

    /// Sets the models, icons and sounds that players are sent. They are no part of the journal.
    pub fn set_assets(&mut self, library: Arc<AssetLibrary>) {
        self.server.set_assets(library, Entropy::new(self.entropy.draw()));
    }

    /// Logs every player out, and halts once they have left. Keep ticking until then.
    pub fn drain(&mut self) {
        if self.phase == Phase::Open {
            self.phase = Phase::Draining;
        }
    }

    /// Stops ticking, and queues a keyframe and a last save. Players stay in the world, for the
    /// next process.
    pub fn halt(&mut self) {
        if std::mem::replace(&mut self.phase, Phase::Halted) != Phase::Halted {
            self.keyframe();
        }
        self.housekeep_saves();
    }

    /// Whether it has stopped ticking.
    pub fn is_halted(&self) -> bool {
        self.phase == Phase::Halted
    }

    /// Whether the disk and the store both have the last tick.
    pub fn is_settled(&self) -> bool {
        self.durable() == self.realm.tick() && self.saves.is_settled(self.realm.tick())
    }

    fn set_standbys(&mut self, standbys: Vec<String>) {
        self.settings.metrics.set_standbys(standbys.len());
        self.server.set_standbys(standbys);
    }

    fn update_gauges(&self) {
        let (metrics, tick) = (&self.settings.metrics, self.realm.tick());
        metrics.set_journal_lag(tick.0 - self.durability.on_disk.0);
        let store_is_up = self.store_is_up && tick < self.store_heard + STORE_SILENCE;
        metrics.set_store(store_is_up, tick.0 - self.saves.saved_tick().0);
        let load = |&land| {
            let zones = self.realm.zones().filter(|zone| zone.land() == land);
            let (copies, players) = zones.fold((0, 0), |(copies, players), zone| {
                (copies + 1, players + zone.players().len())
            });
            LandLoad::new(land.to_string(), players as u32, copies)
        };
        metrics.set_lands(self.realm.atlas().content().lands.keys().map(load).collect());
    }
}

/// Prepares `realm` to reload to the content of `atlas`, or says why it cannot.
pub(crate) fn prepare_reload(realm: &mut Realm, atlas: Arc<Atlas>) -> Result<(), Error> {
    let prepared = realm.prepare_reload(atlas);
    prepared.map_err(|refusal| Error::Reload(refusal.words(realm.atlas().content())))
}
