//! `net-ops`.

use std::fmt::Debug;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{error, io};

use net_ops::control::{Command, Error, Listener, Reply, Request, send};
use net_ops::{
    Consul, ConsulError, Count, FolderLock, LandLoad, LockError, Metrics, MetricsListener,
    Registration,
};
use serde_json::Value;

use crate::released::{Plain, Serde};

released! {
    struct Registration { world: String, address: SocketAddr, interval: Duration, .. }
    impl Registration: Clone, Debug, Send, Sync;
    impl Registration {
        generic fn new(
            world: impl Into<String>,
            address: SocketAddr,
            interval: Duration,
        ) -> Registration;
    }

    enum ConsulError { Url, Thread(io::Error), .. }
    impl ConsulError: Send, Sync, error::Error, From<io::Error>;

    impl Consul: Debug, Send, Sync;
    impl Consul {
        fn check_url(url: &str) -> Result<(), ConsulError>;
        fn register(
            url: &str,
            registration: Registration,
            metrics: Metrics,
        ) -> Result<Consul, ConsulError>;
        fn hand_over(self);
    }

    enum Error {
        NoServer(PathBuf),
        Contact { path: PathBuf, cause: io::Error },
        TooLong(usize),
        Refused(String),
        TimedOut(Duration),
        Unanswered,
        Io(io::Error),
        ..
    }
    impl Error: Send, Sync, error::Error, From<io::Error>;

    fn send(folder: &Path, request: &Request, timeout: Duration) -> Result<Value, Error>;

    impl Listener: Debug, Send, Sync;
    impl Listener {
        fn open(folder: &Path) -> io::Result<Listener>;
        fn next_command(&self, patience: Duration) -> Option<Command>;
    }

    struct Command { request: Request, reply: Reply, .. }
    impl Command: Debug, Send, Sync;

    impl Reply: Debug, Send, Sync;
    impl Reply {
        fn send(self, outcome: Result<Value, String>);
    }

    enum Request {
        List,
        Kick { name: String },
        Ban { name: String },
        Unban { name: String },
        Announce { text: String },
        Reload { dir: Option<PathBuf> },
        HandOver,
        ..
    }
    impl Request: Plain, Serde;

    impl FolderLock: Debug, Send, Sync;
    impl FolderLock {
        fn acquire(folder: &Path) -> Result<FolderLock, LockError>;
        fn acquire_within(folder: &Path, timeout: Duration) -> Result<FolderLock, LockError>;
    }

    enum LockError {
        Held { folder: PathBuf, pid: Option<u32> },
        Io { folder: PathBuf, cause: io::Error },
        ..
    }
    impl LockError: Send, Sync, error::Error;

    impl MetricsListener: Debug, Send, Sync;
    impl MetricsListener {
        fn bind(address: SocketAddr, metrics: Metrics) -> io::Result<MetricsListener>;
        fn address(&self) -> SocketAddr;
    }

    enum Count { BytesIn, BytesOut, DatagramsDropped, ChatSaid, ChatRefused, Desyncs, .. }
    impl Count: Plain, Copy;

    struct LandLoad { land: String, players: u32, copies: u32, .. }
    impl LandLoad: Plain;
    impl LandLoad {
        generic fn new(land: impl Into<String>, players: u32, copies: u32) -> LandLoad;
    }

    impl Metrics: Clone, Debug, Send, Sync;
    impl Metrics {
        fn new(world: &str, stall_limit: Duration) -> Metrics;
        fn tick(&self, took: Duration);
        fn add(&self, count: Count, amount: u64);
        fn login_refused(&self, reason: &'static str);
        fn set_lands(&self, lands: Vec<LandLoad>);
        fn set_journal_lag(&self, ticks: u64);
        fn set_store(&self, up: bool, lag_ticks: u64);
        fn set_unwell(&self, why: Option<String>);
        fn health(&self) -> Result<(), String>;
        fn render(&self) -> String;
    }
}
