//! A client's sockets. Its first may not reach a standby, which can be on IPv6 or off the machine.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use crate::{Transport, bind};

/// Where to bind a socket that reaches `server`. Loopback is kept to, where it will do, so that no
/// firewall asks the player about a game on their own machine.
pub(crate) fn local_address(server: SocketAddr) -> SocketAddr {
    let ip = match (server.ip(), server.ip().is_loopback()) {
        (IpAddr::V4(_), true) => IpAddr::from(Ipv4Addr::LOCALHOST),
        (IpAddr::V4(_), false) => Ipv4Addr::UNSPECIFIED.into(),
        (IpAddr::V6(_), true) => Ipv6Addr::LOCALHOST.into(),
        (IpAddr::V6(_), false) => Ipv6Addr::UNSPECIFIED.into(),
    };
    SocketAddr::new(ip, 0)
}

#[derive(Debug)]
pub(crate) struct ClientSockets<T> {
    pub(crate) first: T,
    /// The [`local_address`] of `first`. None for a user's transport, which carries everything.
    local: Option<SocketAddr>,
    /// By their [`local_address`]. Each is opened when it is first needed.
    others: BTreeMap<SocketAddr, UdpSocket>,
    queued: Vec<(SocketAddr, Vec<u8>)>,
}

impl<T: Transport> ClientSockets<T> {
    pub(crate) fn new(first: T, local: Option<SocketAddr>) -> Self {
        Self { first, local, others: BTreeMap::new(), queued: Vec::new() }
    }

    /// Sends in order of address. laminar's order differs each run, and a simulation must not.
    pub(crate) fn flush(&mut self) {
        self.queued.sort_by_key(|&(to, _)| to);
        for (to, datagram) in self.queued.drain(..) {
            let local = local_address(to);
            if self.local.is_none_or(|first| first == local) {
                self.first.send(to, &datagram);
                continue;
            }
            match self.others.entry(local) {
                Entry::Occupied(mut socket) => Transport::send(socket.get_mut(), to, &datagram),
                // To a machine without IPv6, such an address is one more that does not answer.
                Entry::Vacant(place) => {
                    if let Ok(socket) = bind(local) {
                        Transport::send(place.insert(socket), to, &datagram);
                    }
                }
            }
        }
    }
}

impl<T: Transport> Transport for ClientSockets<T> {
    fn send(&mut self, to: SocketAddr, datagram: &[u8]) {
        self.queued.push((to, datagram.to_vec()));
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        let received = self.first.receive(buffer);
        received.or_else(|| self.others.values_mut().find_map(|socket| socket.receive(buffer)))
    }
}
