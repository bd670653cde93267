//! The tick thread.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use net_ops::{Consul, Count, FolderLock, Metrics, MetricsListener};
use net_proto::link::PublicKey;
use net_udp::{Port, Traffic};

use super::operator::Desk;
use super::pace::{Pace, Summary};
use super::workers::{News, Workers};
use super::{cores, folder};
use crate::Error;
use crate::engine::{Panic, World};

/// How long the last save may take. A successor makes it itself, so a handover hardly waits.
const LAST_SAVE: Duration = Duration::from_secs(10);
const LAST_SAVE_FOR_SUCCESSOR: Duration = Duration::from_millis(150);

const HEAR_EVERY: Duration = Duration::from_millis(6);
/// Chores wait this long into a tick, at most.
const SENDING: Duration = Duration::from_millis(30);

pub(super) struct Host {
    pub(super) world: World,
    pub(super) workers: Workers,
    pub(super) port: Port,
    pub(super) desk: Desk,
    pub(super) pace: Pace,
    pub(super) metrics: Metrics,
    /// The port's totals, as last counted in the metrics.
    pub(super) traffic: Traffic,
    pub(super) consul: Option<Consul>,
    pub(super) bots: Option<Sender<()>>,
    pub(super) stopped: Receiver<()>,
    pub(super) stop_at: Option<Instant>,
    pub(super) data: PathBuf,
    pub(super) journal: PathBuf,
    /// The engine's time counts from here.
    pub(super) clock: Instant,
    pub(super) address: SocketAddr,
    pub(super) key: PublicKey,
    pub(super) scraped: Option<MetricsListener>,
    pub(super) lock: FolderLock,
}

/// Why the world halted.
enum Halt {
    Emptied,
    HandedOver,
    Stuck(Box<Panic>),
}

impl Host {
    pub(super) fn run(mut self) -> Result<Summary, Error> {
        let halt = self.serve().and_then(|halt| {
            let handing_over = matches!(halt, Halt::HandedOver);
            self.settle(if handing_over { LAST_SAVE_FOR_SUCCESSOR } else { LAST_SAVE })?;
            Ok(halt)
        });
        self.metrics.set_unwell(Some("the server is stopping".into()));
        self.world.server().close_all(false);
        self.port.send(self.world.take_parcels(), None);

        let handed_over = matches!(halt, Ok(Halt::HandedOver));
        let (summary, saved) =
            (self.pace.summary(self.world.realm(), handed_over), self.world.is_settled());
        let resign = matches!(halt, Ok(Halt::Emptied)) && saved;
        // A successor has the store open, and an unsaved stop has already waited for it in vain.
        let patience = if saved && !handed_over { LAST_SAVE } else { Duration::ZERO };
        let finished = self.workers.finish(resign, Instant::now() + patience);
        // A successor needs all of these, and takes them as soon as the lock is free.
        drop((self.bots, self.port, self.scraped, self.desk));
        self.consul.take_if(|_| handed_over).into_iter().for_each(Consul::hand_over);
        let outcome = match finished.and(halt)? {
            Halt::HandedOver => Ok(summary),
            _ if !saved => Err(Error::Unsaved),
            Halt::Emptied => Ok(summary),
            Halt::Stuck(panic) => {
                let journal = folder::set_aside(&self.journal, panic.tick())?;
                Err(Error::Stuck { tick: panic.tick(), message: panic.message, journal })
            }
        };
        drop((self.consul, self.lock));
        outcome
    }

    fn serve(&mut self) -> Result<Halt, Error> {
        while !self.world.is_halted() {
            self.wait_until(self.clock + self.pace.due)?;
            if self.desk.attend(&mut self.world, &self.workers.reporter) {
                tracing::info!("handing over");
                return Ok(Halt::HandedOver);
            }
            let began = Instant::now();
            if self.stopped.try_recv().is_ok() || self.stop_at.is_some_and(|at| began >= at) {
                self.bots = None;
                self.world.empty();
            }
            self.hear_port();
            let parallel = cores::are_worth_using(self.world.realm());
            self.world.server().set_parallel(parallel);
            self.world.server().set_load_shedding(self.pace.thrift);
            let ticked =
                self.world.tick(began - self.clock, |parcels| self.port.send(parcels, None));
            self.dispatch()?;
            self.port.send(self.world.take_parcels(), Some(began));
            self.pace.ticked(began - self.clock, self.world.realm().players().len());
            self.world
                .outbox
                .panics
                .drain(..)
                .for_each(|panic| folder::keep_panic(&self.data, &panic));
            if let Err(panic) = ticked {
                return Ok(Halt::Stuck(panic));
            }
            self.await_sending(began + SENDING)?;
            self.world.housekeep();
            self.dispatch()?;
        }
        Ok(Halt::Emptied)
    }

    /// Deals with what arrives meanwhile, so that little of it is left for the tick.
    fn wait_until(&mut self, due: Instant) -> Result<(), Error> {
        loop {
            self.hear_workers(due.min(Instant::now() + HEAR_EVERY))?;
            if Instant::now() >= due {
                return Ok(());
            }
            self.hear_port();
        }
    }

    /// Leaves the cores to the threads that are sending the tick, until they have, or `deadline`.
    fn await_sending(&mut self, deadline: Instant) -> Result<(), Error> {
        while self.pace.is_sending() && Instant::now() < deadline {
            self.hear_workers(deadline.min(Instant::now() + HEAR_EVERY / 2))?;
            self.hear_port();
        }
        Ok(())
    }

    /// Halts the world, and waits up to `patience` for the disk and the store to have all of it.
    fn settle(&mut self, patience: Duration) -> Result<(), Error> {
        let deadline = Instant::now() + patience;
        loop {
            self.world.halt();
            self.dispatch()?;
            if self.world.is_settled() || !self.hear_workers(deadline)? {
                return Ok(());
            }
        }
    }

    /// Waits for news, and acts on it. False once `deadline` has come and there is none.
    fn hear_workers(&mut self, deadline: Instant) -> Result<bool, Error> {
        let Ok(first) = self.workers.news.recv_deadline(deadline) else { return Ok(false) };
        let more: Vec<News> = self.workers.news.try_iter().take(1024).collect();
        for news in [first].into_iter().chain(more) {
            match news {
                News::Durable(tick) => self.world.hear_durable(tick),
                News::Answer(answer) => self.world.hear(answer),
                News::Loaded(atlas) => self.desk.loaded(&mut self.world, atlas),
                News::Failed(error) => return Err(error),
            }
        }
        self.desk.answer(&mut self.world);
        self.dispatch()?;
        let parcels = self.world.take_parcels();
        if !parcels.is_empty() {
            self.port.send(parcels, None);
        }
        Ok(Instant::now() < deadline)
    }

    fn hear_port(&mut self) {
        for report in self.port.reports() {
            for (link, event) in report.events {
                self.world.handle(link, event, report.at);
            }
            for took in report.sent_after {
                self.pace.sent(took);
                self.metrics.tick(took);
            }
            let (new, old) = (report.traffic, std::mem::replace(&mut self.traffic, report.traffic));
            self.metrics.add(Count::BytesIn, new.received - old.received);
            self.metrics.add(Count::BytesOut, new.sent - old.sent);
            self.metrics.add(Count::DatagramsDropped, new.dropped - old.dropped);
        }
    }

    /// If the disk thread has gone, closing the journal tells why.
    fn dispatch(&mut self) -> Result<(), Error> {
        if self.workers.dispatch(&mut self.world.outbox) {
            Ok(())
        } else {
            Err(Error::Thread("disk"))
        }
    }
}
