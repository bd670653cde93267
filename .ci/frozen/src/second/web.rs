//! `net-web`.

use std::fmt::Debug;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::str::FromStr;

use net_web::{ListenerConfig, Origin};

use crate::released::Plain;

released! {
    struct ListenerConfig {
        address: SocketAddr,
        dir: PathBuf,
        origins: Vec<Origin>,
        proxies: Vec<IpAddr>,
        max_connections: usize,
        ..
    }
    impl ListenerConfig: Clone, Debug, Send, Sync;
    impl ListenerConfig {
        fn new(address: SocketAddr) -> ListenerConfig;
    }

    impl Origin: Plain, FromStr;
}
