//! A server's machine: its disk, and the process that runs on it, when one does.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use net_ops::Metrics;
use net_proto::link::SecretKey;
use net_proto::{LinkId, Parcel, TICK};
use net_server::Error;
use net_server::engine::{self, Answer, Clerk, Origin, Scribe, Settings, World};
use net_store::Store;
use net_store::password::Cost;
use net_udp::Endpoint;
use waystone_core::{Event, Name, Rng};
use waystone_replay::FragileDisk;

use crate::books::Books;
use crate::network::{Network, Socket};
use crate::{Bug, Checked, entropy, ms};

/// What all hosts share.
pub(crate) struct Surroundings {
    pub(crate) now: Duration,
    pub(crate) rng: Rng,
    pub(crate) network: Network,
    pub(crate) store: Store,
    /// Until then, no call to the store is answered, though some take effect.
    pub(crate) store_away_until: Duration,
    /// The longest that the disk or the store takes over a job.
    pub(crate) slowest_ms: u32,
    pub(crate) books: Books,
    pub(crate) bug: Option<Bug>,
}

pub(crate) struct Host {
    pub(crate) origin: Origin,
    pub(crate) settings: Settings,
    pub(crate) address: SocketAddr,
    pub(crate) disk: Arc<FragileDisk>,
    pub(crate) process: Option<Process>,
    /// When a process is next started, if none is running. A lost machine starts none.
    pub(crate) start_at: Option<Duration>,
    /// Whether a failed write is the power going, and not just a full disk.
    pub(crate) power_fails: bool,
    /// Until then its process does nothing.
    pub(crate) frozen_until: Duration,
    pub(crate) starts: u64,
}

pub(crate) struct Process {
    pub(crate) world: World,
    scribe: Scribe,
    clerk: Clerk,
    /// None once its machine is cut off from the players.
    pub(crate) endpoint: Option<Endpoint<Socket>>,
    next_tick: Duration,
    pub(crate) disk_due: Duration,
    store_due: Duration,
    /// When it exits whether or not it has saved, once it has halted.
    pub(crate) exit_by: Option<Duration>,
    /// One side of the last trade, for a planted bug to leave out.
    trader: Option<Name>,
}

/// Why a process ended.
enum Exit {
    Clean,
    Disk,
    Fenced,
}

impl Host {
    pub(crate) fn new(origin: Origin, port: u16) -> Self {
        let mut settings = Settings::new(Metrics::new(&origin.world, Duration::MAX));
        settings.cost = Cost::Cheap;
        Self {
            origin,
            settings,
            address: SocketAddr::from(([192, 0, 2, 1], port)),
            disk: Arc::default(),
            process: None,
            start_at: Some(Duration::ZERO),
            power_fails: false,
            frozen_until: Duration::ZERO,
            starts: 0,
        }
    }

    /// Ends its process at once, and starts another after `downtime`.
    pub(crate) fn kill(&mut self, around: &mut Surroundings, downtime: Duration) {
        self.process = None;
        self.start_at = self.start_at.map(|_| around.now + downtime);
        if std::mem::take(&mut self.power_fails) {
            self.disk.crash(&mut around.rng);
        }
        self.disk.fail_after(None);
    }

    /// Does what is due, and says whether that was a tick.
    pub(crate) fn step(&mut self, around: &mut Surroundings) -> Checked<bool> {
        let Some(process) = self.process.as_mut().filter(|_| around.now >= self.frozen_until)
        else {
            let due = self.process.is_none() && self.start_at.is_some_and(|at| at <= around.now);
            if due && around.now >= around.store_away_until {
                self.start(around)?;
            }
            return Ok(false);
        };
        let ticked = process.serve(around, self.origin.journal_id)?;
        match process.work(around, &self.origin)? {
            None => {}
            Some(Exit::Fenced) if self.start_at.is_some() => {
                return Err("a live world was fenced".into());
            }
            Some(Exit::Clean) => self.exit(around),
            Some(Exit::Disk | Exit::Fenced) => {
                let downtime = ms(around.rng.below(1500));
                self.kill(around, downtime)
            }
        }
        Ok(ticked && self.process.is_some())
    }

    fn exit(&mut self, around: &mut Surroundings) {
        if let Some(mut process) = self.process.take() {
            process.world.server().close_all(false);
            process.send(Vec::new(), around.now);
            // A write that fails here is as good as a crash, which the next start deals with.
            _ = process.scribe.finish();
        }
        self.kill(around, ms(100));
    }

    fn start(&mut self, around: &mut Surroundings) -> Checked {
        let (now, secrets, settings) =
            (around.now, entropy(&mut around.rng), self.settings.clone());
        let booted = engine::boot(
            self.disk.clone(),
            &mut around.store,
            &self.origin,
            settings,
            secrets,
            || now,
        );
        let (world, mut scribe, mut clerk) = match booted {
            Ok(booted) => booted,
            Err(Error::Journal(error))
                if matches!(error.problem, waystone_replay::Problem::Io(_)) =>
            {
                self.kill(around, ms(200));
                return Ok(());
            }
            Err(error) => return Err(format!("{} does not start: {error}", self.origin.world)),
        };
        around.books.rewind(self.origin.journal_id, world.realm().tick());
        around.books.check(&mut around.store, &self.origin.world, self.origin.journal_id)?;
        let key = SecretKey([self.address.port() as u8; 32]);
        clerk.advertise(self.address.to_string(), key.public());
        // Each keyframe starts a segment, and none is ever removed.
        scribe.rotate_at(1);
        let socket = around.network.server_socket(self.address);
        let endpoint = Some(Endpoint::new(socket, key, entropy(&mut around.rng)));
        let (next_tick, disk_due, store_due) = (now + TICK, now, now);
        self.process = Some(Process {
            world,
            scribe,
            clerk,
            endpoint,
            next_tick,
            disk_due,
            store_due,
            exit_by: None,
            trader: None,
        });
        self.starts += 1;
        Ok(())
    }
}

impl Process {
    fn serve(&mut self, around: &mut Surroundings, journal: u64) -> Checked<bool> {
        let (now, mut events) = (around.now, Vec::new());
        self.endpoint.iter_mut().for_each(|endpoint| endpoint.poll(now, &mut events));
        events.into_iter().for_each(|(link, event)| self.world.handle(link, event, now));
        let mut parcels = Vec::new();
        let due = now >= self.next_tick && !self.world.is_halted();
        if due {
            self.next_tick = net_server::engine::next_tick(self.next_tick, now);
            self.world
                .tick(now, |batch| parcels.extend(batch))
                .map_err(|panic| format!("tick {} panics: {}", panic.tick(), panic.message))?;
            let realm = self.world.realm();
            around.books.follow(journal, realm);
            for event in realm.events() {
                if let Event::Traded { with, .. } = event.event {
                    self.trader = realm.name(with);
                }
            }
        }
        self.send(parcels, now);
        if due || self.world.is_halted() {
            self.world.housekeep();
        }
        Ok(due)
    }

    fn send(&mut self, mut parcels: Vec<(LinkId, Parcel)>, now: Duration) {
        let mut events = Vec::new();
        parcels.extend(self.world.take_parcels());
        if let Some(endpoint) = self.endpoint.as_mut().filter(|_| !parcels.is_empty()) {
            parcels.into_iter().for_each(|(link, parcel)| endpoint.send(link, parcel));
            endpoint.flush(now, &mut events);
        }
        events.into_iter().for_each(|(link, event)| self.world.handle(link, event, now));
    }

    /// The other threads' share.
    fn work(&mut self, around: &mut Surroundings, origin: &Origin) -> Checked<Option<Exit>> {
        let now = around.now;
        if now >= self.disk_due && !self.world.outbox.disk.is_empty() {
            self.disk_due = now + ms(around.rng.between(0, around.slowest_ms));
            let Ok(durable) = self.scribe.work(self.world.outbox.disk.drain(..)) else {
                return Ok(Some(Exit::Disk));
            };
            self.world.hear_durable(durable);
        }
        if let Some(job) = self.world.outbox.passwords.pop_front() {
            self.world.hear(job.run());
        }
        while now >= self.store_due && !self.world.outbox.store.is_empty() {
            self.store_due = now + ms(around.rng.between(0, around.slowest_ms));
            match self.call_store(around, origin) {
                Ok(answer) => self.world.hear(answer?),
                Err(Error::Store(net_store::Error::Fenced { .. })) => {
                    return Ok(Some(Exit::Fenced));
                }
                Err(error) => return Err(error.to_string()),
            }
        }
        let waited = self.exit_by.is_some_and(|at| now >= at) && self.world.outbox.disk.is_empty();
        Ok((self.world.is_halted() && (self.world.is_settled() || waited)).then_some(Exit::Clean))
    }

    fn call_store(
        &mut self,
        around: &mut Surroundings,
        origin: &Origin,
    ) -> Result<Checked<Answer>, Error> {
        let (away, jobs) = (around.now < around.store_away_until, &mut self.world.outbox.store);
        if away {
            self.store_due += ms(250);
        }
        if away && around.rng.below(2) == 0 {
            return Ok(Ok(Answer::away("it was not reached")));
        }
        if let (Some(Bug::HalfTrade), Some(changes)) = (around.bug, jobs[0].changes()) {
            let trader = self.trader.take().map(|name| name.to_string());
            changes.retain(|change| Some(&change.name) != trader.as_ref());
        }
        let answer = self.clerk.work(&mut around.store, &jobs[0])?;
        let checked = match jobs[0].changes() {
            Some(_) => around.books.check(&mut around.store, &origin.world, origin.journal_id),
            None => Ok(()),
        };
        if away {
            return Ok(checked.map(|()| Answer::away("its answer was lost")));
        }
        jobs.pop_front();
        Ok(checked.map(|()| answer))
    }
}
