//! A server that has its world: the engine, and what its threads would do.

use std::collections::VecDeque;
use std::time::Duration;

use net_proto::{LinkId, Parcel, TICK};
use net_server::Error;
use net_server::engine::{
    self, Answer, BootOptions, Booted, JournalWriter, MirrorWriter, ServerWorld, StoreWorker,
};
use net_udp::Endpoint;
use waystone_core::{Event, Name, Tick, Zone};

use crate::conservation::Tally;
use crate::host::Environment;
use crate::network::Socket;
use crate::sightings::Change;
use crate::{Bug, Checked, ms};

const RETRY: Duration = ms(250);

pub(crate) struct Process {
    pub(crate) world: ServerWorld,
    world_name: String,
    journal_writer: JournalWriter,
    mirror_writer: Option<MirrorWriter>,
    pub(crate) store_worker: StoreWorker,
    /// None once its machine is cut off from the players.
    pub(crate) endpoint: Option<Endpoint<Socket>>,
    pub(crate) started: Duration,
    next_tick: Duration,
    pub(crate) disk_due: Duration,
    mirror_due: Duration,
    pub(crate) store_due: Duration,
    /// When it exits whether or not it has saved, once it has halted.
    pub(crate) exit_by: Option<Duration>,
    tally: Tally,
    /// Changes to structures whose ticks are not yet durable.
    undurable: VecDeque<(Tick, Change)>,
    /// One side of the last trade, for a planted bug to leave out.
    trader: Option<Name>,
}

/// Why a process ended.
pub(crate) enum Exit {
    Clean,
    Disk,
    Fenced,
}

impl Process {
    pub(crate) fn new(
        Booted { world, journal_writer, mirror_writer, store_worker }: Booted,
        options: &BootOptions,
        endpoint: Option<Endpoint<Socket>>,
        env: &mut Environment,
    ) -> Self {
        let recovered = world.realm().zones().flat_map(Zone::structures);
        env.witness.durable.extend(recovered.map(|(id, it)| Change::coming(id, it)));
        Self {
            undurable: VecDeque::new(),
            tally: env.conservation.resume(options.journal_id, world.realm()),
            world,
            world_name: options.world.clone(),
            journal_writer,
            mirror_writer,
            store_worker,
            endpoint,
            started: env.now,
            next_tick: env.now + TICK,
            disk_due: env.now,
            mirror_due: env.now,
            store_due: env.now,
            exit_by: None,
            trader: None,
        }
    }

    /// Handles the network, and says whether it took a tick.
    pub(crate) fn serve(&mut self, env: &mut Environment) -> Checked<bool> {
        let (now, mut events) = (env.now, Vec::new());
        self.endpoint.iter_mut().for_each(|endpoint| endpoint.poll(now, &mut events));
        events.into_iter().for_each(|(link, event)| self.world.handle(link, event, now));
        let (mut parcels, before) = (Vec::new(), self.world.realm().tick());
        let due = now >= self.next_tick && !self.world.is_halted();
        if due {
            self.next_tick = engine::next_tick(self.next_tick, now);
            self.world
                .tick(now, |batch| parcels.extend(batch))
                .map_err(|panic| format!("tick {} panics: {}", panic.tick(), panic.message))?;
        }
        let realm = self.world.realm();
        let ticked = realm.tick() > before;
        if ticked {
            env.conservation.follow(&mut self.tally, realm);
            env.witness.follow(realm);
            for event in realm.events() {
                self.undurable.extend(Change::of(&event.event).map(|it| (realm.tick(), it)));
                if let Event::Traded { with, .. } = event.event {
                    self.trader = realm.name(with);
                }
            }
        }
        let durable = self.world.durable();
        let changes = std::iter::from_fn(|| self.undurable.pop_front_if(|it| it.0 <= durable));
        env.witness.durable.extend(changes.map(|(_, change)| change));
        self.send(parcels, now);
        if due || self.world.is_halted() {
            self.world.housekeep();
        }
        Ok(ticked)
    }

    /// Does what the disk, mirror, password and store threads do in a real server.
    pub(crate) fn work(
        &mut self,
        env: &mut Environment,
        store_is_up: bool,
    ) -> Checked<Option<Exit>> {
        let now = env.now;
        if now >= self.disk_due && !self.world.outbox.disk.is_empty() {
            self.disk_due = now + ms(env.rng.between(0, env.slowest_ms));
            let Ok(on_disk) = self.journal_writer.work(self.world.outbox.disk.drain(..)) else {
                return Ok(Some(Exit::Disk));
            };
            self.world.handle_on_disk(on_disk);
        }
        if let Some(job) = self.world.outbox.passwords.pop_front() {
            self.world.handle_answer(job.run());
        }
        let mut outcome = self.call_mirror(env, store_is_up).map(Ok);
        while matches!(outcome, Ok(Ok(()))) && now >= self.store_due {
            let Some(called) = self.call_store(env, store_is_up).transpose() else { break };
            outcome = called;
        }
        match outcome {
            Ok(checked) => checked?,
            Err(error) if is_fenced(&error) => return Ok(Some(Exit::Fenced)),
            Err(error) => return Err(error.to_string()),
        }
        let waited = self.exit_by.is_some_and(|at| now >= at) && self.world.outbox.disk.is_empty();
        Ok((self.world.is_halted() && (self.world.is_settled() || waited)).then_some(Exit::Clean))
    }

    /// Ends a process that has halted. One that is empty and saved releases its lease.
    pub(crate) fn exit(mut self, env: &mut Environment, store_is_up: bool) {
        self.world.server().close_all(false);
        self.send(Vec::new(), env.now);
        // A failure of either is equivalent to a crash, which the next start recovers from.
        _ = self.journal_writer.finish();
        if store_is_up && self.world.is_settled() && self.world.realm().players().is_empty() {
            _ = self.store_worker.release_lease(&mut env.store);
        }
    }

    /// Checks that goods are conserved, just after it has saved.
    pub(crate) fn check_store(&self, env: &mut Environment) -> Checked {
        env.conservation.check(&mut env.store, &self.world_name, &self.tally)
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

    fn call_mirror(&mut self, env: &mut Environment, store_is_up: bool) -> Result<(), Error> {
        let Some(writer) = &mut self.mirror_writer else { return Ok(()) };
        self.journal_writer.take_mirror_job().into_iter().try_for_each(|job| writer.push(job))?;
        let Some(tick) = writer.next_tick().filter(|_| env.now >= self.mirror_due) else {
            return Ok(());
        };
        if reaches_store(env, store_is_up, &mut self.mirror_due) {
            match writer.send(&mut env.store).map_err(Error::from) {
                Err(error) if is_fenced(&error) && env.bug == Some(Bug::NoFencing) => {}
                outcome => outcome?,
            }
        }
        if store_is_up {
            writer.sent();
            self.world.handle_mirrored(tick);
        }
        Ok(())
    }

    /// Tries the oldest job for the store, if there is one.
    fn call_store(
        &mut self,
        env: &mut Environment,
        store_is_up: bool,
    ) -> Result<Option<Checked>, Error> {
        let Some(job) = self.world.outbox.store.front_mut() else { return Ok(None) };
        let (mut answer, mut checked) = (Answer::unavailable("no answer came"), Ok(()));
        if reaches_store(env, store_is_up, &mut self.store_due) {
            if let (Some(Bug::HalfTrade), Some(changes)) = (env.bug, job.changes()) {
                let trader = self.trader.take().map(|name| name.to_string());
                changes.retain(|change| Some(&change.name) != trader.as_ref());
            }
            let given = match self.store_worker.work(&mut env.store, job) {
                Err(error) if is_fenced(&error) && env.bug == Some(Bug::NoFencing) => {
                    return Ok(None);
                }
                given => given?,
            };
            if job.changes().is_some() {
                checked = self.check_store(env);
            }
            if store_is_up {
                answer = given;
                self.world.outbox.store.pop_front();
            }
        }
        self.world.handle_answer(answer);
        Ok(Some(checked))
    }
}

/// Whether a call takes effect, and when the next is `due`. While the store is away, some may
/// do so and lose their answers.
fn reaches_store(env: &mut Environment, store_is_up: bool, due: &mut Duration) -> bool {
    *due = env.now + ms(env.rng.between(0, env.slowest_ms));
    if !store_is_up {
        *due += RETRY;
    }
    store_is_up || env.now < env.answers_lost_until && env.rng.below(2) == 0
}

fn is_fenced(error: &Error) -> bool {
    matches!(error, Error::Store(net_store::Error::Fenced { .. }))
}
