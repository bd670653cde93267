//! `net-server`.

use std::fmt::Debug;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;
use std::{error, io};

use net_ops::{ConsulError, LockError};
use net_proto::link::PublicKey;
use net_server::{Config, Error, Running, Secret, Stopper, Summary};
use serde::Serialize;
use waystone_content::Report;
use waystone_core::{FaultyContent, Hash, Tick};

released! {
    struct Config {
        listen: Option<SocketAddr>,
        advertise: Option<String>,
        data: PathBuf,
        seed: Option<u64>,
        content: Option<PathBuf>,
        world: Option<String>,
        bots: u32,
        guests: bool,
        max_players: usize,
        retain_bytes: Option<u64>,
        metrics: Option<SocketAddr>,
        store: Option<Secret>,
        consul: Option<String>,
        take_over: bool,
        lifetime: Option<Duration>,
        ..
    }
    impl Config: Clone, Debug, Send, Sync;
    impl Config {
        const LISTEN: SocketAddr;
        const MAX_PLAYERS: usize;
        generic fn new(data: impl Into<PathBuf>) -> Config;
    }

    struct Secret(String);
    impl Secret: Clone, Debug, Send, Sync;

    enum Error {
        Io { doing: String, cause: io::Error },
        Locked(LockError),
        Lock(LockError),
        HandOver(net_ops::control::Error),
        Consul(ConsulError),
        Content(Report),
        FaultyContent(FaultyContent),
        Reload(String),
        Store(net_store::Error),
        LeaseHeld(net_store::Error),
        Journal(waystone_replay::Error),
        Disk(waystone_replay::Error),
        OtherWorld { holds: String, asked: String },
        OtherStore(String),
        Outdated { ends: Tick, saved: Tick },
        InTwoWorlds { name: String, world: String },
        Stuck { tick: Tick, message: String, journal: PathBuf },
        Unsaved,
        Thread(&'static str),
        Bots(net_bots::Error),
        ..
    }
    impl Error: Send, Sync, error::Error, From<ConsulError>, From<Report>, From<FaultyContent>;
    impl Error: From<waystone_replay::Error>, From<net_bots::Error>, From<net_store::Error>;
    impl Error: From<LockError>;

    impl Running: Debug, Send, Sync;
    impl Running {
        fn start(config: Config) -> Result<Running, Error>;
        fn address(&self) -> SocketAddr;
        fn metrics_address(&self) -> Option<SocketAddr>;
        fn key(&self) -> PublicKey;
        fn stopper(&self) -> Stopper;
        fn has_stopped(&self) -> bool;
        fn stop(self) -> Result<Summary, Error>;
        fn wait(self) -> Result<Summary, Error>;
    }

    impl Stopper: Clone, Debug, Send, Sync;
    impl Stopper {
        fn stop(&self);
    }

    struct Summary {
        tick: Tick,
        hash: Hash,
        players_peak: usize,
        ticks_per_second: f64,
        tick_ms_p50: f64,
        tick_ms_p99: f64,
        tick_ms_max: f64,
        thrift_peak: u32,
        handed_over: bool,
        ..
    }
    impl Summary: Clone, Debug, PartialEq, Send, Sync, Serialize;
}
