//! A client and an endpoint, through laminar, on an in-memory network in virtual time.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use net_proto::link::{LinkEvent, SecretKey};
use net_proto::{Client, Entropy, LinkId, MemoryCache, Status};
use net_udp::{Endpoint, Remote, Transport};

type Queue = Rc<RefCell<VecDeque<(SocketAddr, Vec<u8>)>>>;

#[derive(Debug)]
struct MemoryTransport {
    address: SocketAddr,
    inbox: Queue,
    outbox: Queue,
}

impl Transport for MemoryTransport {
    fn send(&mut self, _: SocketAddr, datagram: &[u8]) {
        self.outbox.borrow_mut().push_back((self.address, datagram.to_vec()));
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        let (from, datagram) = self.inbox.borrow_mut().pop_front()?;
        buffer[..datagram.len()].copy_from_slice(&datagram);
        Some((datagram.len(), from))
    }
}

struct Network {
    remote: Remote<MemoryTransport>,
    port: Endpoint<MemoryTransport>,
    up: Queue,
    down: Queue,
    now: Duration,
    events: Vec<(LinkId, LinkEvent)>,
}

fn address(port: u16) -> SocketAddr {
    SocketAddr::from(([127, 0, 0, 1], port))
}

impl Network {
    fn new() -> Self {
        let (up, down, now) = (Queue::default(), Queue::default(), Duration::ZERO);
        let near = MemoryTransport { address: address(2), inbox: down.clone(), outbox: up.clone() };
        let far = MemoryTransport { address: address(1), inbox: up.clone(), outbox: down.clone() };
        let client = Client::new(None, None, Arc::new(MemoryCache::default()), now);
        let remote = Remote::new(near, address(1), client, Entropy::new([2; 32]));
        let port = Endpoint::new(far, SecretKey([9; 32]), Entropy::new([1; 32]));
        Self { remote, port, up, down, now, events: Vec::new() }
    }

    fn open() -> Self {
        let mut network = Self::new();
        network.run(100);
        assert_eq!(network.remote.client.status(), Status::Lobby);
        assert!(matches!(network.events[..], [(_, LinkEvent::Opened(_))]));
        network.events.clear();
        network
    }

    /// Another client, and the queue that it receives from.
    fn other_client(&self, port: u16) -> (Remote<MemoryTransport>, Queue) {
        let down = Queue::default();
        let transport = MemoryTransport {
            address: address(port),
            inbox: down.clone(),
            outbox: self.up.clone(),
        };
        let client = Client::new(None, None, Arc::new(MemoryCache::default()), self.now);
        (Remote::new(transport, address(1), client, Entropy::new([port as u8; 32])), down)
    }

    fn run(&mut self, ms: u64) {
        for _ in 0..ms {
            self.now += Duration::from_millis(1);
            self.remote.poll_at(self.now);
            self.port.poll(self.now, &mut self.events);
        }
    }
}

#[test]
fn a_reliable_message_lost_on_a_silent_link_arrives_once() {
    let mut network = Network::open();
    network.remote.client.list_worlds();
    network.remote.poll_at(network.now);
    assert_eq!(network.up.take().len(), 1);
    network.run(1);
    assert_eq!(network.events, []);
    network.run(3000);
    assert!(matches!(network.events[..], [(_, LinkEvent::Reliable(_))]), "{:?}", network.events);
}

#[test]
fn a_client_that_moves_gets_a_new_link_and_the_old_one_ends() {
    let mut network = Network::open();
    network.remote.transport().address = address(3);
    network.run(1000);
    assert!(
        matches!(network.events[..], [(LinkId(2), LinkEvent::Opened(_))]),
        "{:?}",
        network.events
    );
    network.run(6000);
    assert!(matches!(network.events[1..], [(LinkId(1), LinkEvent::Ended(_))]));
    assert_eq!((network.port.links(), network.port.addresses_known()), (1, 1));
}

#[test]
fn nothing_is_kept_about_an_address_that_is_not_proven() {
    let mut network = Network::new();
    network.remote.poll_at(network.now);
    let (_, hello) = network.up.borrow_mut().pop_front().unwrap();
    for port in 10..5000 {
        network.up.borrow_mut().push_back((address(port), hello.clone()));
        network.up.borrow_mut().push_back((address(port), vec![port as u8; port as usize % 1400]));
    }
    for _ in 0..3 {
        network.port.poll(network.now, &mut network.events);
    }
    assert!(network.up.borrow().is_empty());
    assert_eq!(network.port.addresses_known(), 0);
    assert!(network.down.borrow().len() >= 4990);
    assert!(network.down.borrow().iter().all(|(_, reply)| reply.len() < hello.len()));
}

#[test]
fn half_finished_handshakes_are_capped_and_then_forgotten() {
    let mut network = Network::open();
    let mut most = 0;
    for port in 10..1200 {
        let (mut other_client, down) = network.other_client(port);
        // It answers the challenge, and never hears the welcome.
        for _ in 0..2 {
            other_client.poll_at(network.now);
            network.port.poll(network.now, &mut network.events);
            down.borrow_mut().extend(network.down.take().into_iter().filter(|(_, d)| d[0] == 3));
        }
        most = most.max(network.port.addresses_known());
    }
    assert_eq!(most, 1 + 1024);
    network.run(4000);
    assert_eq!(network.port.addresses_known(), 1);
    assert_eq!(network.events, []);
}

#[test]
fn one_host_gets_256_links_and_a_host_is_an_ipv4_address_or_an_ipv6_64() {
    let links = |address: &dyn Fn(u16) -> String| {
        let mut network = Network::new();
        for number in 0..260 {
            let (mut other_client, down) = network.other_client(number);
            other_client.transport().address = address(number).parse().unwrap();
            for _ in 0..4 {
                other_client.poll_at(network.now);
                network.port.poll(network.now, &mut network.events);
                down.borrow_mut().extend(network.down.take());
            }
        }
        network.port.links()
    };
    assert_eq!(links(&|n| format!("192.0.2.1:{n}")), 256);
    assert_eq!(links(&|n| format!("[2001:db8::{n}:0:0:1]:9")), 256);
    assert_eq!(links(&|n| format!("[2001:db8:0:{n}::1]:9")), 260);
    assert_eq!(links(&|n| format!("[::ffff:192.0.2.1]:{n}")), 256);
    assert_eq!(links(&|n| format!("[::ffff:192.0.2.{}]:{n}", n % 2)), 260);
    assert_eq!(links(&|n| format!("[::ffff:127.0.0.1]:{n}")), 260);
}

#[test]
fn hellos_that_come_all_at_once_are_taken_in_turn_and_none_is_dropped() {
    let mut network = Network::new();
    let mut crowd = Vec::from_iter((10..110).map(|port| network.other_client(port)));
    crowd.iter_mut().for_each(|(other_client, _)| other_client.poll_at(network.now));
    network.port.poll(network.now, &mut network.events);
    for ((other_client, down), challenge) in crowd.iter_mut().zip(network.down.take()) {
        down.borrow_mut().push_back(challenge);
        other_client.poll_at(network.now);
    }
    let known = [(); 8].map(|()| {
        network.port.poll(network.now, &mut network.events);
        network.port.addresses_known()
    });
    assert_eq!(known, [0, 16, 32, 48, 64, 80, 96, 100]);
}
