//! A server's machine: its disk, and the process that runs on it, when one does.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use net_ops::Metrics;
use net_proto::link::SecretKey;
use net_proto::{LinkId, Parcel, TICK};
use net_server::Error;
use net_server::engine::{
    self, Answer, BootOptions, JournalWriter, ServerWorld, Settings, StoreWorker,
};
use net_store::Store;
use net_store::password::Cost;
use net_udp::Endpoint;
use waystone_core::{Event, Name, Rng};
use waystone_replay::FragileDisk;

use crate::conservation::ConservationCheck;
use crate::network::{Network, Socket};
use crate::{Bug, Checked, entropy, ms};

/// What all hosts share.
pub(crate) struct Environment {
    pub(crate) now: Duration,
    pub(crate) rng: Rng,
    pub(crate) network: Network,
    pub(crate) store: Store,
    /// Until then, no call to the store is answered, though some take effect.
    pub(crate) store_down_until: Duration,
    /// The longest that the disk or the store takes over a job.
    pub(crate) slowest_ms: u32,
    pub(crate) conservation: ConservationCheck,
    pub(crate) bug: Option<Bug>,
}

pub(crate) struct SimHost {
    pub(crate) options: BootOptions,
    pub(crate) settings: Settings,
    pub(crate) address: SocketAddr,
    pub(crate) disk: Arc<FragileDisk>,
    pub(crate) process: Option<Process>,
    /// When a process is next started, if none is running. A lost machine starts none.
    pub(crate) start_at: Option<Duration>,
    /// Whether a failed write means a power failure, and not just a full disk.
    pub(crate) power_fails: bool,
    /// Until then its process does nothing.
    pub(crate) frozen_until: Duration,
    pub(crate) starts: u64,
}

pub(crate) struct Process {
    pub(crate) world: ServerWorld,
    journal_writer: JournalWriter,
    store_worker: StoreWorker,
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

impl SimHost {
    pub(crate) fn new(options: BootOptions, port: u16) -> Self {
        let mut settings = Settings::new(Metrics::new(&options.world, Duration::MAX));
        settings.cost = Cost::Cheap;
        Self {
            options,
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
    pub(crate) fn kill(&mut self, env: &mut Environment, downtime: Duration) {
        self.process = None;
        self.start_at = self.start_at.map(|_| env.now + downtime);
        if std::mem::take(&mut self.power_fails) {
            self.disk.crash(&mut env.rng);
        }
        self.disk.fail_after(None);
    }

    /// Does what is due, and says whether that was a tick.
    pub(crate) fn step(&mut self, env: &mut Environment) -> Checked<bool> {
        let Some(process) = self.process.as_mut().filter(|_| env.now >= self.frozen_until) else {
            let due = self.process.is_none() && self.start_at.is_some_and(|at| at <= env.now);
            if due && env.now >= env.store_down_until {
                self.start(env)?;
            }
            return Ok(false);
        };
        let ticked = process.serve(env, self.options.journal_id)?;
        match process.work(env, &self.options)? {
            None => {}
            Some(Exit::Fenced) if self.start_at.is_some() => {
                return Err("a live world was fenced".into());
            }
            Some(Exit::Clean) => self.exit(env),
            Some(Exit::Disk | Exit::Fenced) => {
                let downtime = ms(env.rng.below(1500));
                self.kill(env, downtime)
            }
        }
        Ok(ticked && self.process.is_some())
    }

    fn exit(&mut self, env: &mut Environment) {
        if let Some(mut process) = self.process.take() {
            process.world.server().close_all(false);
            process.send(Vec::new(), env.now);
            // A failed write here is equivalent to a crash, which the next start recovers from.
            _ = process.journal_writer.finish();
        }
        self.kill(env, ms(100));
    }

    fn start(&mut self, env: &mut Environment) -> Checked {
        let (now, secrets, settings) = (env.now, entropy(&mut env.rng), self.settings.clone());
        let booted = engine::boot(
            self.disk.clone(),
            &mut env.store,
            &self.options,
            settings,
            secrets,
            || now,
        );
        let (world, mut journal_writer, mut store_worker) = match booted {
            Ok(booted) => booted,
            Err(Error::Journal(error))
                if matches!(error.problem, waystone_replay::Problem::Io(_)) =>
            {
                self.kill(env, ms(200));
                return Ok(());
            }
            Err(error) => return Err(format!("{} does not start: {error}", self.options.world)),
        };
        env.conservation.rewind(self.options.journal_id, world.realm().tick());
        env.conservation.check(&mut env.store, &self.options.world, self.options.journal_id)?;
        let key = SecretKey([self.address.port() as u8; 32]);
        store_worker.advertise(self.address.to_string(), key.public());
        // Each keyframe starts a segment, and none is ever removed.
        journal_writer.rotate_at(1);
        let socket = env.network.server_socket(self.address);
        let endpoint = Some(Endpoint::new(socket, key, entropy(&mut env.rng)));
        let (next_tick, disk_due, store_due) = (now + TICK, now, now);
        self.process = Some(Process {
            world,
            journal_writer,
            store_worker,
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
    fn serve(&mut self, env: &mut Environment, journal: u64) -> Checked<bool> {
        let (now, mut events) = (env.now, Vec::new());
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
            env.conservation.follow(journal, realm);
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

    /// Does what the disk, password and store threads do in a real server.
    fn work(&mut self, env: &mut Environment, options: &BootOptions) -> Checked<Option<Exit>> {
        let now = env.now;
        if now >= self.disk_due && !self.world.outbox.disk.is_empty() {
            self.disk_due = now + ms(env.rng.between(0, env.slowest_ms));
            let Ok(durable) = self.journal_writer.work(self.world.outbox.disk.drain(..)) else {
                return Ok(Some(Exit::Disk));
            };
            self.world.handle_durable(durable);
        }
        if let Some(job) = self.world.outbox.passwords.pop_front() {
            self.world.handle_answer(job.run());
        }
        while now >= self.store_due && !self.world.outbox.store.is_empty() {
            self.store_due = now + ms(env.rng.between(0, env.slowest_ms));
            match self.call_store(env, options) {
                Ok(answer) => self.world.handle_answer(answer?),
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
        env: &mut Environment,
        options: &BootOptions,
    ) -> Result<Checked<Answer>, Error> {
        let (unavailable, jobs) = (env.now < env.store_down_until, &mut self.world.outbox.store);
        if unavailable {
            self.store_due += ms(250);
        }
        if unavailable && env.rng.below(2) == 0 {
            return Ok(Ok(Answer::unavailable("it was not reached")));
        }
        if let (Some(Bug::HalfTrade), Some(changes)) = (env.bug, jobs[0].changes()) {
            let trader = self.trader.take().map(|name| name.to_string());
            changes.retain(|change| Some(&change.name) != trader.as_ref());
        }
        let answer = self.store_worker.work(&mut env.store, &jobs[0])?;
        let checked = match jobs[0].changes() {
            Some(_) => env.conservation.check(&mut env.store, &options.world, options.journal_id),
            None => Ok(()),
        };
        if unavailable {
            return Ok(checked.map(|()| Answer::unavailable("its answer was lost")));
        }
        jobs.pop_front();
        Ok(checked.map(|()| answer))
    }
}
