//! A server's port.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use foldhash::HashMap;
use net_proto::link::{HandshakeFilter, LinkEvent, SecretKey};
use net_proto::{Entropy, LinkId, Parcel};

use crate::connection::{Connections, Control};
use crate::{HostCounts, Traffic, Transport};

/// The most datagrams that one poll takes, so that a flood cannot hold back what is to be sent.
const MOST_DATAGRAMS: usize = 8192;
/// Each handshake costs three curve multiplications.
const HANDSHAKES_A_POLL: usize = 16;
const MOST_HANDSHAKES: usize = 1024;
const MOST_LINKS: usize = 32_768;

/// A server's port: any number of links on one socket.
#[derive(Debug)]
pub struct Endpoint<T: Transport> {
    connections: Connections<T>,
    key: SecretKey,
    entropy: Entropy,
    links: HashMap<SocketAddr, LinkId>,
    /// Parcels come in about this order, so a tree misses the cache less than a hash map.
    addresses: BTreeMap<LinkId, SocketAddr>,
    hosts: HostCounts,
    opened: u64,
}

impl<T: Transport> Endpoint<T> {
    /// An endpoint that authenticates itself to clients with `key`.
    pub fn new(transport: T, key: SecretKey, mut entropy: Entropy) -> Self {
        Self {
            connections: Connections::new(transport, Some(HandshakeFilter::new(&mut entropy))),
            key,
            entropy,
            links: HashMap::default(),
            addresses: BTreeMap::new(),
            hosts: HostCounts::default(),
            opened: 0,
        }
    }

    /// Queues a parcel for the next poll, unless its link has ended.
    pub fn send(&mut self, link: LinkId, parcel: Parcel) {
        if let Some(&address) = self.addresses.get(&link) {
            self.connections.send(address, parcel);
        }
    }

    /// Receives, sends what is due, and appends the links' events.
    pub fn poll(&mut self, now: Duration, events: &mut Vec<(LinkId, LinkEvent)>) {
        for _ in 0..HANDSHAKES_A_POLL {
            let Some((from, local, hello)) = self.connections.socket().hellos.pop_front() else {
                break;
            };
            if self.has_room(from, local) {
                self.connections.socket().linked.insert(from, local);
                let (key, seed) = (self.key.clone(), self.entropy.draw());
                self.connections.control(from, &Control::Accept { key, seed, hello });
            }
        }
        self.exchange(now, MOST_DATAGRAMS, events);
    }

    /// As [`Self::poll`], but opens no new link.
    pub(crate) fn drain(&mut self, now: Duration) {
        self.exchange(now, MOST_DATAGRAMS, &mut Vec::new());
    }

    /// As [`Self::poll`], but receives nothing.
    pub fn flush(&mut self, now: Duration, events: &mut Vec<(LinkId, LinkEvent)>) {
        self.exchange(now, 0, events);
    }

    /// How many links are open.
    pub fn links(&self) -> usize {
        self.links.len()
    }

    /// How many addresses it keeps anything about: open links, and handshakes in progress
    /// with addresses that have answered the challenge.
    pub fn addresses_known(&mut self) -> usize {
        self.connections.socket().linked.len()
    }

    /// What it has sent and received.
    pub fn traffic(&self) -> Traffic {
        self.connections.traffic()
    }

    pub(crate) fn transport(&mut self) -> &mut T {
        &mut self.connections.socket().transport
    }

    fn has_room(&mut self, from: SocketAddr, local: Option<IpAddr>) -> bool {
        let linked = &self.connections.socket().linked;
        match linked.get(&from) {
            // A client may dial two of our addresses from one socket. The first keeps the link.
            Some(&dialled) => dialled == local,
            None => {
                linked.len() < MOST_LINKS.min(self.links.len() + MOST_HANDSHAKES)
                    && self.hosts.has_room(from.ip())
            }
        }
    }

    fn exchange(
        &mut self,
        now: Duration,
        receive_limit: usize,
        events: &mut Vec<(LinkId, LinkEvent)>,
    ) {
        self.connections.poll(now, receive_limit);
        let start = events.len();
        while let Some((address, event)) = self.connections.next_event() {
            let link = match event {
                LinkEvent::Opened(_) => Some(self.open(address)),
                LinkEvent::Ended(_) => self.forget(address),
                _ => self.links.get(&address).copied(),
            };
            events.extend(link.map(|link| (link, event)));
        }
        // laminar visits its connections in the order of a hash map, which differs each run.
        events[start..].sort_by_key(|&(link, _)| link);
    }

    fn open(&mut self, address: SocketAddr) -> LinkId {
        self.opened += 1;
        let link = LinkId(self.opened);
        self.links.insert(address, link);
        self.addresses.insert(link, address);
        self.hosts.add(address.ip());
        link
    }

    fn forget(&mut self, address: SocketAddr) -> Option<LinkId> {
        let link = self.links.remove(&address)?;
        self.addresses.remove(&link);
        self.hosts.remove(address.ip());
        Some(link)
    }
}
