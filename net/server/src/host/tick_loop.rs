//! The tick thread.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use net_ops::{Consul, Count, FolderLock, Metrics, MetricsListener};
use net_proto::link::PublicKey;
use net_udp::{Port, Traffic};

use super::operator::OperatorCommands;
use super::timing::{Summary, TickTimer};
use super::workers::{LastRequest, WorkerEvent, Workers};
use super::{StopSignal, cores, folder};
use crate::engine::{Panic, ServerWorld};
use crate::{Config, Error};

/// How long to wait for the last save. A handover hardly waits, because the successor makes that
/// save itself.
const LAST_SAVE: Duration = Duration::from_secs(10);
const LAST_SAVE_FOR_SUCCESSOR: Duration = Duration::from_millis(150);

const POLL_EVERY: Duration = Duration::from_millis(6);
/// The longest that housekeeping waits, from the tick's start, for its datagrams to be sent.
const SEND_WAIT: Duration = Duration::from_millis(30);

pub(super) struct TickLoop {
    pub(super) world: ServerWorld,
    pub(super) workers: Workers,
    pub(super) port: Port,
    pub(super) commands: OperatorCommands,
    pub(super) timer: TickTimer,
    pub(super) metrics: Metrics,
    /// The port's totals, as last counted in the metrics.
    pub(super) traffic: Traffic,
    pub(super) consul: Option<Consul>,
    pub(super) bots: Option<Sender<()>>,
    pub(super) stop: StopSignal,
    /// With the addresses that it was given, so that it can start again on the same ones.
    pub(super) config: Config,
    /// The engine's time counts from here.
    pub(super) clock: Instant,
    pub(super) address: SocketAddr,
    pub(super) key: PublicKey,
    pub(super) metrics_listener: Option<MetricsListener>,
    pub(super) lock: FolderLock,
}

/// Why the world halted.
enum Halt {
    Drained,
    HandedOver,
    Stuck(Box<Panic>),
}

impl TickLoop {
    pub(super) fn run(mut self) -> Result<Summary, Error> {
        let halt = self.serve().and_then(|halt| {
            let handing_over = matches!(halt, Halt::HandedOver);
            self.settle(if handing_over { LAST_SAVE_FOR_SUCCESSOR } else { LAST_SAVE })?;
            Ok(halt)
        });
        self.metrics.set_unhealthy(Some("the server is stopping".into()));
        self.world.server().close_all(false);
        self.port.send(self.world.take_parcels(), None);

        let handed_over = matches!(halt, Ok(Halt::HandedOver));
        let (summary, saved) =
            (self.timer.summary(self.world.realm(), handed_over), self.world.is_settled());
        let last_request = match halt {
            Ok(Halt::Drained) if saved => Some(LastRequest::ReleaseLease),
            // Whoever carried on from the mirror would get stuck at the same tick.
            Ok(Halt::Stuck(_)) if saved => Some(LastRequest::RemoveMirror),
            _ => None,
        };
        // Wait for the store to close only after a clean stop. In a handover the successor has it
        // open, and after a failed save it has already timed out.
        let timeout = if saved && !handed_over { LAST_SAVE } else { Duration::ZERO };
        let finished = self.workers.finish(last_request, Instant::now() + timeout);
        // A successor needs all of these, and takes them as soon as the lock is free.
        drop((self.bots, self.port, self.metrics_listener, self.commands));
        self.consul.take_if(|_| handed_over).into_iter().for_each(Consul::hand_over);
        let outcome = match finished.and(halt)? {
            Halt::HandedOver => Ok(summary),
            _ if !saved => Err(Error::Unsaved),
            Halt::Drained => Ok(summary),
            Halt::Stuck(panic) => {
                let name = format!("journal-stuck-at-{}", panic.tick());
                let journal = folder::move_journal(&self.config.data, &name)?;
                Err(Error::Stuck { tick: panic.tick(), message: panic.message, journal })
            }
        };
        drop((self.consul, self.lock));
        outcome
    }

    fn serve(&mut self) -> Result<Halt, Error> {
        while !self.world.is_halted() {
            self.wait_until(self.clock + self.timer.due)?;
            if self.commands.handle_next(&mut self.world, &self.workers.reporter) {
                tracing::info!("handing over");
                return Ok(Halt::HandedOver);
            }
            let began = Instant::now();
            if self.stop.wait(Duration::ZERO) {
                self.bots = None;
                self.world.drain();
            }
            self.poll_port();
            let parallel = cores::are_worth_using(self.world.realm());
            self.world.server().set_parallel(parallel);
            self.world.server().set_load_shedding(self.timer.load_shedding);
            let ticked =
                self.world.tick(began - self.clock, |parcels| self.port.send(parcels, None));
            self.dispatch()?;
            let timed = !self.world.is_paused();
            self.port.send(self.world.take_parcels(), timed.then_some(began));
            let players = timed.then(|| self.world.realm().players().len());
            self.timer.ticked(began - self.clock, players);
            self.world
                .outbox
                .panics
                .drain(..)
                .for_each(|panic| folder::keep_panic(&self.config.data, &panic));
            if let Err(panic) = ticked {
                return Ok(Halt::Stuck(panic));
            }
            self.await_sending(began + SEND_WAIT)?;
            self.world.housekeep();
            self.send_parcels();
            self.dispatch()?;
        }
        Ok(Halt::Drained)
    }

    /// Handles worker and network events until `due`, so that few are left for the tick.
    fn wait_until(&mut self, due: Instant) -> Result<(), Error> {
        loop {
            self.poll_workers(due.min(Instant::now() + POLL_EVERY))?;
            if Instant::now() >= due {
                return Ok(());
            }
            self.poll_port();
        }
    }

    /// Leaves the CPU to the sending threads until the tick is sent, or until `deadline`.
    fn await_sending(&mut self, deadline: Instant) -> Result<(), Error> {
        while self.timer.is_sending() && Instant::now() < deadline {
            self.poll_workers(deadline.min(Instant::now() + POLL_EVERY / 2))?;
            self.poll_port();
        }
        Ok(())
    }

    /// Halts the world, and waits up to `timeout` for the disk and the store to have its last tick.
    fn settle(&mut self, timeout: Duration) -> Result<(), Error> {
        let deadline = Instant::now() + timeout;
        loop {
            self.world.halt();
            self.dispatch()?;
            if self.world.is_settled() || !self.poll_workers(deadline)? {
                return Ok(());
            }
        }
    }

    /// Waits for worker events, and handles them. Returns false once `deadline` has passed.
    fn poll_workers(&mut self, deadline: Instant) -> Result<bool, Error> {
        let Ok(first) = self.workers.events.recv_deadline(deadline) else { return Ok(false) };
        let more: Vec<WorkerEvent> = self.workers.events.try_iter().take(1024).collect();
        for event in [first].into_iter().chain(more) {
            match event {
                WorkerEvent::OnDisk(tick) => self.world.handle_on_disk(tick),
                WorkerEvent::Mirrored(tick) => self.world.handle_mirrored(tick),
                WorkerEvent::Answer(answer) => self.world.handle_answer(answer),
                WorkerEvent::Loaded(loaded) => self.commands.loaded(&mut self.world, loaded),
                // A reload may have been quicker.
                WorkerEvent::Assets(_) if self.world.server().assets().is_some() => {}
                WorkerEvent::Assets(library) => self.world.set_assets(library),
                WorkerEvent::Searched(result) => self.commands.searched(&mut self.world, result),
                WorkerEvent::Failed(error) => return Err(error),
            }
        }
        self.commands.answer(&mut self.world);
        self.dispatch()?;
        self.send_parcels();
        Ok(Instant::now() < deadline)
    }

    fn send_parcels(&mut self) {
        let parcels = self.world.take_parcels();
        if !parcels.is_empty() {
            self.port.send(parcels, None);
        }
    }

    fn poll_port(&mut self) {
        for report in self.port.reports() {
            for (link, event) in report.events {
                self.world.handle(link, event, report.at);
            }
            for took in report.sent_after {
                self.timer.sent(took);
                self.metrics.tick(took);
            }
            let (new, old) = (report.traffic, std::mem::replace(&mut self.traffic, report.traffic));
            self.metrics.add(Count::BytesIn, new.received - old.received);
            self.metrics.add(Count::BytesOut, new.sent - old.sent);
            self.metrics.add(Count::DatagramsDropped, new.dropped - old.dropped);
        }
    }

    /// Passes the world's jobs to the workers. If the disk thread has ended, `Workers::finish`
    /// returns its error.
    fn dispatch(&mut self) -> Result<(), Error> {
        if self.workers.dispatch(&mut self.world.outbox) {
            Ok(())
        } else {
            Err(Error::Thread("disk"))
        }
    }
}
