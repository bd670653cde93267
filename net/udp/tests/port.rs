//! A port that listens on every address. Linux alone has more than one on loopback.
#![cfg(target_os = "linux")]

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use net_proto::link::SecretKey;
use net_proto::{Entropy, MemoryCache, Status};
use net_udp::{Port, Remote, bind};

/// Clients that dial each of `addresses` at once all reach the lobby.
fn all_get_in(listen: &str, addresses: &[&str]) {
    let socket = bind(listen.parse().unwrap()).unwrap();
    let number = socket.local_addr().unwrap().port();
    let _port =
        Port::start(socket, SecretKey([9; 32]), Entropy::new([1; 32]), Instant::now()).unwrap();
    let connect = |ip: &&str| {
        let server = SocketAddr::new(ip.parse().unwrap(), number);
        Remote::connect(server, None, None, Arc::new(MemoryCache::default())).unwrap()
    };
    let mut remotes = Vec::from_iter(addresses.iter().cycle().take(12).map(connect));
    while remotes.iter().any(|remote| remote.client.status() == Status::Connecting) {
        remotes.iter_mut().for_each(Remote::poll);
        std::thread::yield_now();
    }
    for remote in remotes {
        assert_eq!(remote.client.status(), Status::Lobby, "at {}", remote.server());
    }
}

#[test]
fn replies_leave_from_the_address_that_was_dialled() {
    all_get_in("0.0.0.0:0", &["127.0.0.1", "127.0.0.2", "127.0.0.3"]);
}

#[test]
#[ignore = "needs IPv6 on loopback"]
fn a_socket_for_both_families_replies_from_the_address_that_was_dialled() {
    all_get_in("[::]:0", &["::1", "127.0.0.1", "127.0.0.2", "::ffff:127.0.0.3"]);
}
