//! The network beneath laminar.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::rc::Rc;
use std::time::Duration;

use net_udp::Transport;
use waystone_core::Rng;

use crate::ms;

/// The delay, loss and duplication on a client's route to the server, in each direction.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LinkConditions {
    pub(crate) delay_ms: u32,
    /// Up to this much more delay. Past a tick, it reorders.
    pub(crate) jitter_ms: u32,
    pub(crate) loss_percent: u32,
    /// The chance that a loss is followed by another.
    pub(crate) burst_percent: u32,
    pub(crate) duplicate_percent: u32,
    /// The line's speed, if it has a limit. Datagrams queue for it.
    pub(crate) bytes_per_second: Option<u32>,
    /// Nothing gets through before this.
    pub(crate) cut_until: Duration,
}

impl LinkConditions {
    pub(crate) fn steady(delay_ms: u32, loss_percent: u32) -> Self {
        Self { delay_ms, loss_percent, ..Self::default() }
    }
}

/// Each route has a generator of its own, because laminar sends to its peers in no fixed order.
#[derive(Debug)]
struct Route {
    link: LinkConditions,
    rng: Rng,
    /// Whether the last datagram was lost, up and down.
    losing: [bool; 2],
    /// When the line is next free, up and down.
    free_at: [Duration; 2],
}

#[derive(Debug, Default)]
struct Inbox {
    /// By when they arrive, and then by when they were sent.
    datagrams: BTreeMap<(Duration, u64), (SocketAddr, Vec<u8>)>,
    posted: u64,
}

#[derive(Debug, Default)]
struct NetworkState {
    now: Duration,
    /// By the client's address.
    routes: BTreeMap<SocketAddr, Route>,
    inboxes: BTreeMap<SocketAddr, Inbox>,
    longest: usize,
    /// How many have been sent: up, and down.
    datagrams: [u64; 2],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Network(Rc<RefCell<NetworkState>>);

impl Network {
    pub(crate) fn set_time(&self, now: Duration) {
        self.0.borrow_mut().now = now;
    }

    /// The length of the longest datagram sent.
    pub(crate) fn longest(&self) -> usize {
        self.0.borrow().longest
    }

    /// How many datagrams have been sent: up, and down.
    pub(crate) fn datagrams(&self) -> [u64; 2] {
        self.0.borrow().datagrams
    }

    pub(crate) fn server_socket(&self, address: SocketAddr) -> Socket {
        self.0.borrow_mut().inboxes.insert(address, Inbox::default());
        Socket { network: self.clone(), address }
    }

    /// A socket at a new address.
    pub(crate) fn client_socket(&self, link: LinkConditions, seed: u64) -> Socket {
        let number = self.0.borrow().routes.len() as u32;
        let address = SocketAddr::from(((0x0a00_0000 + number).to_be_bytes(), 5000));
        let rng = Rng::new(seed, number.into());
        let route = Route { link, rng, losing: [false; 2], free_at: Default::default() };
        self.0.borrow_mut().routes.insert(address, route);
        self.server_socket(address)
    }
}

#[derive(Debug)]
pub(crate) struct Socket {
    network: Network,
    address: SocketAddr,
}

impl Socket {
    pub(crate) fn set_link(&self, link: LinkConditions) {
        if let Some(route) = self.network.0.borrow_mut().routes.get_mut(&self.address) {
            route.link = link;
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.network.0.borrow_mut().inboxes.remove(&self.address);
    }
}

impl Transport for Socket {
    fn send(&mut self, to: SocketAddr, datagram: &[u8]) {
        let NetworkState { now, routes, inboxes, longest, datagrams } =
            &mut *self.network.0.borrow_mut();
        *longest = datagram.len().max(*longest);
        let down = routes.contains_key(&to);
        datagrams[usize::from(down)] += 1;
        let route = routes.get_mut(if down { &to } else { &self.address });
        let (Some(Route { link, rng, losing, free_at }), Some(inbox)) =
            (route, inboxes.get_mut(&to))
        else {
            return;
        };
        let losing = &mut losing[usize::from(down)];
        let chance = link.loss_percent.max(if *losing { link.burst_percent } else { 0 });
        *losing = rng.below(100) < chance;
        if *losing || *now < link.cut_until {
            return;
        }
        let free_at = &mut free_at[usize::from(down)];
        let takes = |speed| Duration::from_secs(datagram.len() as u64) / speed;
        *free_at = (*now).max(*free_at) + link.bytes_per_second.map_or(Duration::ZERO, takes);
        for _ in 0..1 + u32::from(rng.below(100) < link.duplicate_percent) {
            let arrives = *free_at + ms(link.delay_ms + rng.between(0, link.jitter_ms));
            inbox.posted += 1;
            inbox.datagrams.insert((arrives, inbox.posted), (self.address, datagram.to_vec()));
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        let NetworkState { now, inboxes, .. } = &mut *self.network.0.borrow_mut();
        let first = inboxes.get_mut(&self.address)?.datagrams.first_entry();
        let (from, datagram) = first.filter(|first| first.key().0 <= *now)?.remove();
        buffer[..datagram.len()].copy_from_slice(&datagram);
        Some((datagram.len(), from))
    }
}
