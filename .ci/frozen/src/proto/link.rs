//! Links and their keys.

use std::error;
use std::fmt::{Debug, Display};
use std::net::SocketAddr;
use std::str::FromStr;
use std::time::Duration;

use net_proto::Entropy;
use net_proto::link::{
    Doorman, Link, LinkEnd, LinkEvent, MOST_DATAGRAM_BYTES, MOST_MESSAGE_BYTES, MOST_REQUEST_BYTES,
    MOST_UNRELIABLE_BYTES, PROTOCOL, PublicKey, SecretKey, Verdict,
};

use crate::released::{Plain, Serde};

released! {
    const PROTOCOL: u16;
    const MOST_DATAGRAM_BYTES: usize;

    impl Doorman: Debug, Send, Sync;
    impl Doorman {
        fn new(entropy: &mut Entropy) -> Doorman;
        fn screen(&self, datagram: &[u8], from: SocketAddr, linked: bool, now: Duration) -> Verdict;
    }

    enum Verdict { Pass, Admit, Reply(Vec<u8>), Ignore }
    impl Verdict: Debug, Eq, Send, Sync;

    struct SecretKey([u8; 32]);
    impl SecretKey: Clone, Debug, Send, Sync, Serde;
    impl SecretKey {
        fn public(&self) -> PublicKey;
    }

    struct PublicKey([u8; 32]);
    impl PublicKey: Plain, Copy, Serde, Display, FromStr<Err = &'static str>;

    const MOST_MESSAGE_BYTES: usize;
    const MOST_REQUEST_BYTES: usize;
    const MOST_UNRELIABLE_BYTES: usize;

    enum LinkEvent { Opened(PublicKey), Reliable(Vec<u8>), Unreliable(Vec<u8>), Ended(LinkEnd) }
    impl LinkEvent: Plain, Serde;

    enum LinkEnd {
        Closed,
        Goodbye,
        Silence,
        Forgotten,
        OtherVersion(u16),
        OtherKey(PublicKey),
        Violation,
        Backlog,
        ..
    }
    impl LinkEnd: Plain, Copy, Serde, error::Error;

    impl Link: Debug, Send, Sync;
    impl Link {
        fn dial(pinned: Option<PublicKey>, seed: [u8; 32], now: Duration) -> Link;
        fn accept(key: &SecretKey, seed: [u8; 32], hello: &[u8], now: Duration) -> Option<Link>;
        fn yields_to(&mut self, again: &[u8], now: Duration) -> bool;
        fn handle(&mut self, datagram: &[u8], now: Duration);
        fn send_reliable(&mut self, message: &[u8]);
        fn send_unreliable(&mut self, message: &[u8]);
        fn close(&mut self, now: Duration);
        fn poll_datagram(&mut self, now: Duration) -> Option<Vec<u8>>;
        fn next_wake(&self) -> Duration;
        fn poll_event(&mut self) -> Option<LinkEvent>;
    }
}
