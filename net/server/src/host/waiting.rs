//! Runs the engine's `Startup` until it has the world. Only a standby waits for long.

use std::sync::Arc;
use std::time::Duration;

use net_proto::Entropy;
use net_store::Error::Failed;
use net_store::Store;
use waystone_replay::Folder;

use super::StopSignal;
use super::folder::{self, Identity};
use super::start::Prepared;
use super::tick_loop::TickLoop;
use crate::Error;
use crate::engine::{Booted, Progress, Startup};

const POLL_EVERY: Duration = Duration::from_millis(100);

/// What a server that does not have its world is doing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Waiting {
    ForTheStore,
    ForAMirror,
    Following,
}

enum Polled {
    Booted(Box<Booted>, Store),
    Waiting(Waiting),
}

impl Prepared {
    /// Returns None if it is stopped first. `on_standby` is called once, when it has a warm copy.
    pub(super) fn wait_for_world(
        mut self,
        mut stop: StopSignal,
        on_standby: impl FnOnce(),
    ) -> Result<Option<TickLoop>, Error> {
        let (mut startup, mut was, mut on_standby) = (self.startup()?, None, Some(on_standby));
        let metrics = self.settings.metrics.clone();
        loop {
            let waiting = match self.poll(&mut startup) {
                Ok(Polled::Booted(booted, store)) => {
                    metrics.set_standing_by(false);
                    metrics.set_unhealthy(None);
                    stop.start_clock(self.config.lifetime);
                    return self.into_tick_loop(*booted, store, stop).map(Some);
                }
                Ok(Polled::Waiting(waiting)) => waiting,
                Err(error) if error.is_unavailable() && self.is_patient => {
                    if was != Some(Waiting::ForTheStore) {
                        tracing::warn!(%error, "waiting for the store");
                    }
                    Waiting::ForTheStore
                }
                Err(Error::Store(Failed(why))) if self.config.store.is_none() => {
                    let remedy = "If store.sqlite is damaged, run `net-server repair`.";
                    return Err(Error::Store(Failed(format!("{why}\n{remedy}"))));
                }
                Err(error) => return Err(error),
            };
            if was.replace(waiting) != Some(waiting) {
                metrics.set_standing_by(self.config.standby);
                metrics.set_store(waiting != Waiting::ForTheStore, 0);
                metrics.set_unhealthy(waiting.complaint().map(String::from));
                if waiting == Waiting::ForAMirror {
                    tracing::warn!("waiting for the world to be served with --mirror");
                } else if waiting == Waiting::Following {
                    let tick = startup.followed_tick().map(|tick| tick.0);
                    tracing::info!(tick, "following the mirror");
                    on_standby.take().into_iter().for_each(|tell| tell());
                }
            }
            stop.start_clock(self.config.lifetime);
            if stop.wait(POLL_EVERY) {
                return Ok(None);
            }
        }
    }

    fn poll(&mut self, startup: &mut Startup) -> Result<Polled, Error> {
        let mut store = self.store.take().map_or_else(|| self.config.open_store(), Ok)?;
        let leased = loop {
            match startup.poll(&mut store, self.clock.elapsed())? {
                Progress::Ready(leased) => break leased,
                Progress::StartAgain { journal_id } => *startup = self.start_again(journal_id)?,
                Progress::StandingBy { lag } => {
                    self.settings.metrics.set_mirror(false, lag.unwrap_or(0));
                    self.store = Some(store);
                    let is_warm = startup.followed_tick().is_some();
                    let waiting = if is_warm { Waiting::Following } else { Waiting::ForAMirror };
                    return Ok(Polled::Waiting(waiting));
                }
            }
        };
        let (entropy, now) = (Entropy::new(self.entropy.draw()), || self.clock.elapsed());
        let booted = leased.boot(&mut store, self.settings.clone(), entropy, now)?;
        Ok(Polled::Booted(booted.into(), store))
    }

    fn startup(&self) -> Result<Startup, Error> {
        let data = &self.config.data;
        let volume =
            Folder::in_data(data).map_err(Error::io(format!("make {}", data.display())))?;
        Ok(Startup::new(Arc::new(volume), self.options.clone()))
    }

    fn start_again(&mut self, journal_id: u64) -> Result<Startup, Error> {
        let data = &self.config.data;
        if folder::has_journal(data) {
            let kept = folder::move_journal(data, "journal-before-mirror")?;
            tracing::warn!(?kept, "the mirror does not follow on from this folder's journal");
        }
        self.options.journal_id = journal_id;
        Identity { world: self.options.world.clone(), journal_id }.write(data)?;
        self.startup()
    }
}

impl Waiting {
    fn complaint(self) -> Option<&'static str> {
        match self {
            Self::ForTheStore => Some("the store is unavailable"),
            Self::ForAMirror => Some("the world has no mirror to follow"),
            Self::Following => None,
        }
    }
}
