//! A server's machine: its disk, and the process that runs on it, when one does.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use net_ops::Metrics;
use net_proto::link::SecretKey;
use net_server::Error;
use net_server::engine::{BootOptions, Progress, Settings, Startup};
use net_store::Store;
use net_store::password::Cost;
use net_udp::Endpoint;
use waystone_core::Rng;
use waystone_replay::{FragileDisk, Problem};

use crate::conservation::ConservationCheck;
use crate::network::Network;
use crate::process::{Exit, Process};
use crate::witness::Witness;
use crate::{Bug, Checked, entropy, ms};

const STANDBY_POLL: Duration = ms(100);

/// What all hosts share.
pub(crate) struct Environment {
    pub(crate) now: Duration,
    pub(crate) rng: Rng,
    pub(crate) network: Network,
    pub(crate) store: Store,
    /// Until then, no call to the store is answered.
    pub(crate) store_down_until: Duration,
    /// Until then, some calls that are not answered take effect even so.
    pub(crate) answers_lost_until: Duration,
    /// The longest that the disk or the store takes over a job.
    pub(crate) slowest_ms: u32,
    pub(crate) conservation: ConservationCheck,
    pub(crate) witness: Witness,
    pub(crate) bug: Option<Bug>,
}

pub(crate) struct SimHost {
    pub(crate) options: BootOptions,
    pub(crate) settings: Settings,
    pub(crate) address: SocketAddr,
    pub(crate) disk: Arc<FragileDisk>,
    /// The journals that it has moved aside.
    pub(crate) old_disks: Vec<Arc<FragileDisk>>,
    pub(crate) process: Option<Process>,
    /// A process that does not have its world yet.
    pub(crate) startup: Option<Startup>,
    /// When a process is next started or polled, if none is serving. A lost machine starts none.
    pub(crate) start_at: Option<Duration>,
    /// Whether a failed write means a power failure, and not just a full disk.
    pub(crate) power_fails: bool,
    /// Until then its process does nothing.
    pub(crate) frozen_until: Duration,
    /// Until then it cannot reach the store, though others can.
    pub(crate) cut_off_until: Duration,
    /// Whether players can reach it.
    pub(crate) is_reachable: bool,
    /// Set for a folder that is started by mistake, and stopped at this time.
    pub(crate) mistaken_until: Option<Duration>,
    pub(crate) starts: u64,
}

/// Every host of a world has the same key.
pub(crate) fn key_of(world: &str) -> SecretKey {
    SecretKey([world.bytes().fold(0, u8::wrapping_add); 32])
}

impl SimHost {
    pub(crate) fn new(mut options: BootOptions, port: u16) -> Self {
        let mut settings = Settings::new(Metrics::new(&options.world, Duration::MAX));
        settings.cost = Cost::Cheap;
        let address = SocketAddr::from(([192, 0, 2, 1], port));
        options.address = Some(address.to_string());
        Self {
            options,
            settings,
            address,
            disk: Arc::default(),
            old_disks: Vec::new(),
            process: None,
            startup: None,
            start_at: Some(Duration::ZERO),
            power_fails: false,
            frozen_until: Duration::ZERO,
            cut_off_until: Duration::ZERO,
            is_reachable: true,
            mistaken_until: None,
            starts: 0,
        }
    }

    /// Ends its process at once, and starts another after `downtime`.
    pub(crate) fn kill(&mut self, env: &mut Environment, downtime: Duration) {
        (self.process, self.startup) = (None, None);
        self.start_at = self.start_at.map(|_| env.now + downtime);
        if std::mem::take(&mut self.power_fails) {
            self.disk.crash(&mut env.rng);
        }
        self.disk.fail_after(None);
    }

    /// Keeps its journal only as evidence, and leaves its folder empty.
    pub(crate) fn move_journal_aside(&mut self) {
        self.old_disks.push(std::mem::take(&mut self.disk));
    }

    /// Does what is due, and says whether that was a tick.
    pub(crate) fn step(&mut self, env: &mut Environment) -> Checked<bool> {
        if self.mistaken_until.take_if(|until| env.now >= *until).is_some() {
            self.start_at = None;
            self.process.iter_mut().for_each(|process| process.world.drain());
        }
        if env.now < self.frozen_until {
            return Ok(false);
        }
        let store_is_up = env.now >= env.store_down_until.max(self.cut_off_until);
        let Some(process) = &mut self.process else {
            if store_is_up && self.start_at.is_some_and(|at| at <= env.now) {
                self.try_to_start(env)?;
            }
            return Ok(false);
        };
        let ticked = process.serve(env)?;
        let exit = process.work(env, store_is_up)?;
        // A standby takes over only from a server that was lost to it for a time.
        let was_lost = process.started < self.frozen_until.max(self.cut_off_until);
        let may_be_fenced = self.options.standby && (was_lost || process.world.is_halted());
        match exit {
            None => {}
            Some(Exit::Fenced) if self.is_live() && !may_be_fenced => {
                return Err("a live world was fenced".into());
            }
            Some(Exit::Clean) => {
                self.process.take().into_iter().for_each(|process| process.exit(env, store_is_up));
                self.kill(env, ms(100));
            }
            Some(Exit::Disk | Exit::Fenced) => {
                let downtime = ms(env.rng.below(1500));
                self.kill(env, downtime)
            }
        }
        Ok(ticked && self.process.is_some())
    }

    /// Whether it is meant to serve its world, or to stand by.
    pub(crate) fn is_live(&self) -> bool {
        self.start_at.is_some() && self.mistaken_until.is_none()
    }

    fn try_to_start(&mut self, env: &mut Environment) -> Checked {
        self.start_at = Some(env.now + STANDBY_POLL);
        match self.poll_startup(env) {
            Ok(None) => {}
            Ok(Some(process)) => {
                process.check_store(env)?;
                (self.process, self.startup) = (Some(process), None);
                self.starts += 1;
            }
            Err(Error::Journal(error) | Error::Disk(error))
                if matches!(error.problem, Problem::Io(_)) =>
            {
                self.kill(env, ms(200))
            }
            Err(Error::LeaseHeld(_)) => self.kill(env, ms(200)),
            Err(error) => return Err(format!("{} does not start: {error}", self.options.world)),
        }
        Ok(())
    }

    fn poll_startup(&mut self, env: &mut Environment) -> Result<Option<Process>, Error> {
        let new = || Startup::new(self.disk.clone(), self.options.clone());
        let leased = match self.startup.get_or_insert_with(new).poll(&mut env.store, env.now)? {
            Progress::Ready(leased) => leased,
            Progress::StandingBy { .. } => return Ok(None),
            Progress::StartAgain { journal_id } => {
                self.move_journal_aside();
                (self.options.journal_id, self.startup) = (journal_id, None);
                return Ok(None);
            }
        };
        let (now, secrets) = (env.now, entropy(&mut env.rng));
        let booted = leased.boot(&mut env.store, self.settings.clone(), secrets, || now)?;
        let endpoint = self.is_reachable.then(|| {
            let socket = env.network.server_socket(self.address);
            Endpoint::new(socket, key_of(&self.options.world), entropy(&mut env.rng))
        });
        Ok(Some(Process::new(booted, &self.options, endpoint, env)))
    }
}
