//! `net-udp`.

use std::cell::RefCell;
use std::fmt::Debug;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use net_proto::link::{LinkEvent, PublicKey, SecretKey};
use net_proto::{Client, ContentCache, Credentials, Desync, Entropy, LinkId, Parcel};
use net_udp::{
    Endpoint, Home, Port, Remote, Report, Traffic, Transport, bind, resolve, save_desync,
    system_entropy,
};

use crate::released::Plain;

released! {
    fn save_desync(folder: &Path, desync: &Desync) -> io::Result<PathBuf>;

    impl Home: Debug, Send, Sync, ContentCache;
    impl Home {
        generic fn at(folder: impl Into<PathBuf>) -> Home;
        fn of_user() -> Home;
        fn folder(&self) -> &Path;
        fn key_file(&self, server: &str) -> PathBuf;
        fn pinned(&self, server: &str) -> io::Result<Option<PublicKey>>;
        fn pin(&self, server: &str, key: PublicKey) -> io::Result<()>;
        fn report(&self, desync: &Desync) -> io::Result<PathBuf>;
    }

    struct Report {
        at: Duration,
        events: Vec<(LinkId, LinkEvent)>,
        sent_after: Vec<Duration>,
        traffic: Traffic,
        ..
    }
    impl Report: Debug, Send, Sync;

    impl Port: Debug, Send, Sync;
    impl Port {
        fn start(
            socket: UdpSocket,
            key: SecretKey,
            entropy: Entropy,
            origin: Instant,
        ) -> io::Result<Port>;
        fn send(&self, parcels: Vec<(LinkId, Parcel)>, stamp: Option<Instant>);
        generic fn reports(&self) -> impl Iterator<Item = Report> + Send;
    }

    struct Traffic { sent: u64, received: u64, dropped: u64, longest: usize, .. }
    impl Traffic: Plain, Copy, Default;

    fn bind(address: SocketAddr) -> io::Result<UdpSocket>;
    fn resolve(address: &str) -> io::Result<SocketAddr>;
    fn system_entropy() -> io::Result<Entropy>;
}

/// A user's transport, which borrows, and cannot leave its thread.
#[derive(Debug)]
struct Tap<'a>(&'a RefCell<Vec<u8>>);

impl Transport for Tap<'_> {
    fn send(&mut self, _: SocketAddr, datagram: &[u8]) {
        self.0.borrow_mut().extend(datagram);
    }

    fn receive(&mut self, _: &mut [u8]) -> Option<(usize, SocketAddr)> {
        None
    }
}

released! {
    impl Tap<'a>: Transport;
    impl UdpSocket: Transport;
    impl dyn Transport: Transport, Debug;

    impl Endpoint<UdpSocket>: Debug, Send, Sync;
    impl Endpoint<Tap<'a>> {
        fn new(transport: Tap<'a>, key: SecretKey, entropy: Entropy) -> Endpoint<Tap<'a>>;
        fn send(&mut self, link: LinkId, parcel: Parcel);
        fn poll(&mut self, now: Duration, events: &mut Vec<(LinkId, LinkEvent)>);
        fn flush(&mut self, now: Duration, events: &mut Vec<(LinkId, LinkEvent)>);
        fn links(&self) -> usize;
        fn addresses_known(&mut self) -> usize;
        fn traffic(&self) -> Traffic;
    }

    type Remote = Remote<UdpSocket>;
    struct Remote { client: Client, .. }
    impl Remote: Debug, Send, Sync;
    impl Remote {
        fn connect(
            server: SocketAddr,
            credentials: Option<Credentials>,
            pinned: Option<PublicKey>,
            cache: Arc<dyn ContentCache>,
        ) -> io::Result<Remote>;
        fn now(&self) -> Duration;
        fn poll(&mut self);
        fn leave(&mut self);
    }
    impl Remote<Tap<'a>> {
        fn new(
            transport: Tap<'a>,
            server: SocketAddr,
            client: Client,
            entropy: Entropy,
        ) -> Remote<Tap<'a>>;
        fn poll_at(&mut self, now: Duration);
        fn traffic(&self) -> Traffic;
        fn transport(&'a mut self) -> &'a mut Tap<'a>;
    }
}
