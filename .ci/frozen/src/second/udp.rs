//! `net-udp`.

use std::io;
use std::net::SocketAddr;

use net_udp::resolve_all;

released! {
    fn resolve_all(address: &str) -> io::Result<Vec<SocketAddr>>;
}
