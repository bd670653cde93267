//! `net-server`.

use std::fmt::Debug;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use net_server::{Config, Error, Running, Starting, Stopper, WebConfig};
use waystone_core::{Rules, Tick};

released! {
    struct Config {
        rules: Rules,
        mirror: bool,
        standby: bool,
        lease: Duration,
        key: Option<PathBuf>,
        web: Option<WebConfig>,
        ..
    }
    impl Config {
        const LEASE: Duration;
    }

    enum Error {
        Damaged { file: PathBuf, cause: String },
        NoIdentity,
        Forked { saved: Tick },
        StoreTooOld { saved: Tick, begins: Tick },
        MirrorIgnored(String),
        OtherJournal(String),
        MirrorWentBack { ends: Tick, mirrored: Tick },
        OtherKey(String),
        MirrorDiffers { tick: Tick },
        MirrorUnreadable(String),
        SlowStore(Duration),
        StoodBy,
        Usage(&'static str),
        EarlierRules { asked: Rules, world: Rules },
        ..
    }

    impl Running {
        fn web_address(&self) -> Option<SocketAddr>;
    }

    impl Starting: Debug, Send;
    impl Starting {
        fn new(config: Config) -> Result<Starting, Error>;
        fn stopper(&self) -> Stopper;
        fn metrics_address(&self) -> Option<SocketAddr>;
        fn web_address(&self) -> Option<SocketAddr>;
        generic fn wait(self, on_standby: impl FnOnce()) -> Result<Option<Running>, Error>;
    }
}
