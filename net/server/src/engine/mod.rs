//! A server without its threads.
//!
//! `boot` gives three parts, which talk only by messages:
//!
//! | Part | Does | Takes |
//! |---|---|---|
//! | `World` | runs the realm and its players, and never waits | links' events, the time, answers |
//! | `Scribe` | writes the journal | `DiskJob`s, in order |
//! | `Clerk` | talks to the store | `StoreJob`s, in order, each until it is answered |
//!
//! `PasswordJob`s may run anywhere, in any order.

mod boot;
mod clerk;
mod logins;
mod passwords;
mod salvage;
mod saves;
mod scribe;
mod ticking;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use net_ops::{LandLoad, Metrics};
use net_proto::link::LinkEvent;
use net_proto::{Entropy, Farewell, LinkId, Parcel, Server, Token};
use net_store::password::Cost;
use waystone_core::{Atlas, Input, Name, Realm, Tick};

pub use self::boot::{Origin, boot};
pub use self::clerk::{Answer, Clerk, Errand, StoreJob};
use self::logins::Logins;
pub use self::passwords::PasswordJob;
pub use self::salvage::Panic;
use self::saves::Saves;
pub use self::scribe::{DiskJob, Scribe};
pub use self::ticking::next_tick;
use crate::Error;

/// With this many players, a message that the disk has freed waits for the next tick's datagram.
const CROWD: usize = 256;

/// How a world treats its players.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Whether guests may play.
    pub guests: bool,
    /// Whoever shows this plays as a guest, even where guests may not: the server's own bots.
    pub house_token: Option<Token>,
    /// Joins are refused at this many players.
    pub max_players: usize,
    /// How much work a new password's hash takes.
    pub cost: Cost,
    /// Steps the realm: on any threads, but to the same result as [`Realm::step`].
    pub step: fn(&mut Realm, &[Input]),
    /// Where the world counts.
    pub metrics: Metrics,
}

impl Settings {
    /// A world that takes guests and steps on one thread.
    pub fn new(metrics: Metrics) -> Self {
        Self {
            guests: true,
            house_token: None,
            max_players: crate::Config::MAX_PLAYERS,
            cost: Cost::Standard,
            step: |realm, inputs| _ = realm.step(inputs),
            metrics,
        }
    }
}

/// What a world wants done. Its owner empties each queue.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Outbox {
    /// For the [`Scribe`].
    pub disk: VecDeque<DiskJob>,
    /// For the [`Clerk`].
    pub store: VecDeque<StoreJob>,
    /// For any thread but the tick's.
    pub passwords: VecDeque<PasswordJob>,
    /// Ticks that panicked, to be kept as replays.
    pub panics: VecDeque<Panic>,
    /// How each [errand](World::errand) went: whether the store knows the name.
    pub errands: VecDeque<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Open,
    /// Everyone is on their way out.
    Emptying,
    /// It steps no more.
    Halted,
}

/// A realm, with its players' connections and its debts to the disk and the store.
#[derive(Debug)]
pub struct World {
    /// What it wants done.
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
    durable: Tick,
    logins: Logins,
    saves: Saves,
    store_is_up: bool,
    beat_pending: bool,
}

impl World {
    /// The realm, as of the last tick.
    pub fn realm(&self) -> &Realm {
        &self.realm
    }

    /// Its players' connections.
    pub fn server(&mut self) -> &mut Server {
        &mut self.server
    }

    /// The last tick that is on disk.
    pub fn durable(&self) -> Tick {
        self.durable
    }

    /// Takes in what a link said.
    pub fn handle(&mut self, link: LinkId, event: LinkEvent, now: Duration) {
        self.server.handle(link, event, now);
        self.hear_server();
    }

    /// What to send, and on which link.
    pub fn take_parcels(&mut self) -> Vec<(LinkId, Parcel)> {
        self.server.take_parcels()
    }

    /// Hears from the [`Scribe`] that everything up to `tick` is on disk.
    pub fn hear_durable(&mut self, tick: Tick) {
        self.durable = tick;
        self.outbox.store.extend(self.saves.release(tick));
        if self.server.population() < CROWD {
            self.server.release(tick);
        }
    }

    /// Hears from the [`Clerk`] or a [`PasswordJob`].
    pub fn hear(&mut self, Answer(answer): Answer) {
        use clerk::Said;
        if !matches!(answer, Said::Checked(..)) {
            self.set_store_up(!matches!(answer, Said::Away(_)), &answer);
        }
        match answer {
            Said::Away(_) => self.turn_away_waiting(),
            Said::Challenged(login, challenge) => self.challenged(login, challenge),
            Said::Checked(login, credentials) => self.checked(login, credentials),
            Said::Admitted(login, admitted) => self.admitted(login, admitted),
            Said::Saved => self.saves.saved(),
            Said::Released(name) => self.saves.released(name),
            Said::Beat { worlds, banned } => {
                self.beat_pending = false;
                self.server.set_worlds(worlds);
                banned.into_iter().for_each(|name| self.server.expel(name, Farewell::Banned));
            }
            Said::Errand(known) => self.outbox.errands.push_back(known),
        }
        self.unpark();
    }

    /// Carries out an operator's errand on a player, online or not.
    pub fn errand(&mut self, errand: Errand, name: Name) {
        match errand {
            Errand::Kick => self.server.expel(name, Farewell::Kicked),
            Errand::Ban => self.server.expel(name, Farewell::Banned),
            Errand::Unban => {}
        }
        self.outbox.store.push_back(StoreJob(clerk::Job::Errand(errand, name)));
    }

    /// Tells everyone something, on the next tick.
    pub fn announce(&mut self, text: String) {
        self.pending.push(Input::Announce(text));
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

    /// Sends everyone out of the world, and halts once they are. Keep ticking until then.
    pub fn empty(&mut self) {
        if self.phase == Phase::Open {
            self.phase = Phase::Emptying;
        }
    }

    /// Steps no more, and asks for a keyframe and a last save. Whoever is in the world stays in it,
    /// for the next process.
    pub fn halt(&mut self) {
        if std::mem::replace(&mut self.phase, Phase::Halted) != Phase::Halted {
            self.keyframe();
        }
        self.housekeep_saves();
    }

    /// Whether it steps no more.
    pub fn is_halted(&self) -> bool {
        self.phase == Phase::Halted
    }

    /// Whether the disk and the store both have the last tick.
    pub fn is_settled(&self) -> bool {
        self.durable == self.realm.tick() && self.saves.is_settled(self.realm.tick())
    }

    fn set_store_up(&mut self, up: bool, answer: &clerk::Said) {
        match (std::mem::replace(&mut self.store_is_up, up), answer) {
            (true, clerk::Said::Away(error)) => {
                tracing::warn!(%error, "play goes on, and saves and new logins wait")
            }
            (false, _) if up => tracing::info!("the store is back"),
            _ => {}
        }
    }

    fn update_gauges(&self) {
        let (metrics, tick) = (&self.settings.metrics, self.realm.tick());
        metrics.set_journal_lag(tick.0 - self.durable.0);
        metrics.set_store(self.store_is_up, tick.0 - self.saves.saved_tick().0);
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

/// Readies `realm` to change to the content of `atlas`, unless it would refuse to.
pub(crate) fn prepare_reload(realm: &mut Realm, atlas: Arc<Atlas>) -> Result<(), Error> {
    let prepared = realm.prepare_reload(atlas);
    prepared.map_err(|refusal| Error::Reload(refusal.words(realm.atlas().content())))
}
