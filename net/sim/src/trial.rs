//! What goes into one seed's run, and what comes out.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use serde::Serialize;
use waystone_core::content::Part;
use waystone_core::{Atlas, Content, Rng};
use waystone_replay::{Folder, FragileDisk, Volume};

use crate::play::Run;
use crate::sim::Sim;
use crate::staging::shorten_fights;

/// A mistake to plant, to show that the checks can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bug {
    /// A save leaves out one side of a trade.
    HalfTrade,
    /// A server that has lost its lease takes its writes to the mirror as done.
    NoFencing,
}

/// What to run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// Decides the world, the players and the faults.
    pub seed: u64,
    /// Whether servers, disks and the store fail too, and not the network alone.
    pub crashes: bool,
    /// A mistake to plant.
    pub bug: Option<Bug>,
    /// Whether the seed cuts monsters' health and timers, so that runs reach a boss's last phase.
    pub short_fights: bool,
}

impl Trial {
    /// A run with every kind of fault.
    pub fn new(seed: u64) -> Self {
        Self { seed, crashes: true, bug: None, short_fights: false }
    }
}

/// What a passing run exercised.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// Virtual time.
    pub simulated_seconds: u64,
    /// A number that differs if any journal or any client's traffic does.
    pub fingerprint: u64,
    /// How often each fault, and each thing that is checked, came about.
    pub counts: BTreeMap<String, u64>,
    /// In how many runs each kind of effect, trigger and deed was used.
    pub parts: BTreeMap<String, u64>,
}

impl Coverage {
    /// Adds another run's.
    pub fn add(&mut self, other: &Self) {
        self.simulated_seconds += other.simulated_seconds;
        self.fingerprint = self.fingerprint.wrapping_add(other.fingerprint);
        other.counts.iter().for_each(|(what, &times)| self.count(what, times));
        for (part, runs) in &other.parts {
            *self.parts.entry(part.clone()).or_default() += runs;
        }
    }

    /// The kinds of effect, trigger and deed that were never used.
    pub fn parts_missed(&self) -> Vec<String> {
        let all = Part::all().map(|part| part.to_string());
        all.filter(|part| !self.parts.contains_key(part)).collect()
    }

    pub(crate) fn count(&mut self, what: &str, times: u64) {
        *self.counts.entry(what.into()).or_default() += times;
    }
}

/// A run that did not pass.
#[derive(Debug)]
#[non_exhaustive]
pub struct Failure {
    /// What did not hold, and when.
    pub complaint: String,
    disks: Vec<Arc<FragileDisk>>,
}

impl Failure {
    /// Writes each host's journal into `folder`, as the data folders `host0` and on.
    pub fn save(&self, folder: &Path) -> io::Result<()> {
        for (index, disk) in self.disks.iter().enumerate() {
            let journal = Folder::in_data(&folder.join(format!("host{index}")))?;
            journal.list()?.iter().try_for_each(|(stale, _)| journal.remove(stale))?;
            for (name, _) in disk.list()? {
                io::copy(
                    &mut disk.open(&name)?,
                    &mut fs::File::create(journal.path().join(name))?,
                )?;
            }
        }
        Ok(())
    }
}

/// Runs one seed on the default game.
pub fn run(trial: Trial) -> Result<Coverage, Failure> {
    run_on(waystone_content::default_game(), trial)
}

/// Runs one seed on any game.
pub fn run_on(mut content: Content, trial: Trial) -> Result<Coverage, Failure> {
    if trial.short_fights {
        let mut rng = Rng::new(trial.seed, 2);
        shorten_fights(&mut content, 1 << rng.below(5), 1 << rng.below(4));
    }
    let atlas = Atlas::new(trial.seed, content).map_err(|error| error.to_string());
    let sim = atlas.and_then(|atlas| Sim::new(trial.seed, atlas));
    let sim = sim.map_err(|complaint| Failure { complaint, disks: Vec::new() })?;
    let mut run = Run::new(sim, trial);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| run.play()));
    match outcome.unwrap_or_else(|_| Err("something panicked".into())) {
        Ok(()) => Ok(run.coverage),
        Err(complaint) => Err(Failure {
            complaint: format!("at {:.2?}, {complaint}", run.sim.env.now),
            disks: run.sim.hosts.iter().map(|host| host.disk.clone()).collect(),
        }),
    }
}
