//! The same over real sockets, on loopback.

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use net_proto::{MemoryCache, Status};
use net_udp::{Remote, bind};
use waystone_core::Realm;

use crate::cluster::{Host, KEY, guest, new_realm};

fn host(address: &str, realm: Realm) -> (Host<UdpSocket>, SocketAddr) {
    let socket = bind(address.parse().unwrap()).unwrap();
    let address = socket.local_addr().unwrap();
    (Host::new(socket, KEY, realm, Duration::ZERO), address)
}

fn connect(server: SocketAddr) -> Remote {
    Remote::connect(server, guest(0), None, Arc::new(MemoryCache::default())).unwrap()
}

fn run_until(host: &mut Host<UdpSocket>, remote: &mut Remote, done: impl Fn(&Remote) -> bool) {
    while !done(remote) {
        assert!(!matches!(remote.client.status(), Status::Ended(_)));
        host.step(remote.now());
        remote.poll();
        std::thread::yield_now();
    }
}

fn plays_at(address: SocketAddr) -> impl Fn(&Remote) -> bool {
    move |remote| remote.server() == address && remote.client.status() == Status::Playing
}

#[test]
fn a_standby_may_be_given_by_name() {
    let (mut first, address) = host("127.0.0.1:0", new_realm());
    let (mut standby, standby_address) = host("127.0.0.1:0", new_realm());
    let name = format!("localhost:{}", standby_address.port());
    first.server.set_standbys(vec!["no port".into(), name]);
    let mut remote = connect(address);
    run_until(&mut first, &mut remote, |remote| !remote.client.standbys().is_empty());
    run_until(&mut standby, &mut remote, plays_at(standby_address));
}

#[test]
#[ignore = "needs IPv6 on loopback"]
fn a_server_that_is_silent_on_ipv4_is_reached_on_ipv6() {
    let silent = bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let (mut server, address) = host("[::1]:0", new_realm());
    let mut remote = connect(silent.local_addr().unwrap()).or_at(&[address]);
    run_until(&mut server, &mut remote, plays_at(address));
}
