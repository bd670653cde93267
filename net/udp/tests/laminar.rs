//! A client and a port, through laminar, on a cable in virtual time.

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
struct Plug {
    address: SocketAddr,
    inbox: Queue,
    outbox: Queue,
}

impl Transport for Plug {
    fn send(&mut self, _: SocketAddr, datagram: &[u8]) {
        self.outbox.borrow_mut().push_back((self.address, datagram.to_vec()));
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        let (from, datagram) = self.inbox.borrow_mut().pop_front()?;
        buffer[..datagram.len()].copy_from_slice(&datagram);
        Some((datagram.len(), from))
    }
}

struct Cable {
    remote: Remote<Plug>,
    port: Endpoint<Plug>,
    up: Queue,
    down: Queue,
    now: Duration,
    heard: Vec<(LinkId, LinkEvent)>,
}

fn address(port: u16) -> SocketAddr {
    SocketAddr::from(([127, 0, 0, 1], port))
}

impl Cable {
    fn new() -> Self {
        let (up, down, now) = (Queue::default(), Queue::default(), Duration::ZERO);
        let near = Plug { address: address(2), inbox: down.clone(), outbox: up.clone() };
        let far = Plug { address: address(1), inbox: up.clone(), outbox: down.clone() };
        let client = Client::new(None, None, Arc::new(MemoryCache::default()), now);
        let remote = Remote::new(near, address(1), client, Entropy::new([2; 32]));
        let port = Endpoint::new(far, SecretKey([9; 32]), Entropy::new([1; 32]));
        Self { remote, port, up, down, now, heard: Vec::new() }
    }

    fn open() -> Self {
        let mut cable = Self::new();
        cable.run(100);
        assert_eq!(cable.remote.client.status(), Status::Lobby);
        assert!(matches!(cable.heard[..], [(_, LinkEvent::Opened(_))]));
        cable.heard.clear();
        cable
    }

    /// Another client, and the queue that it receives from.
    fn stranger(&self, port: u16) -> (Remote<Plug>, Queue) {
        let down = Queue::default();
        let plug = Plug { address: address(port), inbox: down.clone(), outbox: self.up.clone() };
        let client = Client::new(None, None, Arc::new(MemoryCache::default()), self.now);
        (Remote::new(plug, address(1), client, Entropy::new([port as u8; 32])), down)
    }

    fn run(&mut self, ms: u64) {
        for _ in 0..ms {
            self.now += Duration::from_millis(1);
            self.remote.poll_at(self.now);
            self.port.poll(self.now, &mut self.heard);
        }
    }
}

#[test]
fn a_reliable_message_lost_on_a_silent_link_arrives_once() {
    let mut cable = Cable::open();
    cable.remote.client.list_worlds();
    cable.remote.poll_at(cable.now);
    assert_eq!(cable.up.take().len(), 1);
    cable.run(1);
    assert_eq!(cable.heard, []);
    cable.run(3000);
    assert!(matches!(cable.heard[..], [(_, LinkEvent::Reliable(_))]), "{:?}", cable.heard);
}

#[test]
fn a_client_that_moves_gets_a_new_link_and_the_old_one_ends() {
    let mut cable = Cable::open();
    cable.remote.transport().address = address(3);
    cable.run(1000);
    assert!(matches!(cable.heard[..], [(LinkId(2), LinkEvent::Opened(_))]), "{:?}", cable.heard);
    cable.run(6000);
    assert!(matches!(cable.heard[1..], [(LinkId(1), LinkEvent::Ended(_))]));
    assert_eq!((cable.port.links(), cable.port.addresses_known()), (1, 1));
}

#[test]
fn nothing_is_kept_about_an_address_that_is_not_proven() {
    let mut cable = Cable::new();
    cable.remote.poll_at(cable.now);
    let (_, hello) = cable.up.borrow_mut().pop_front().unwrap();
    for port in 10..5000 {
        cable.up.borrow_mut().push_back((address(port), hello.clone()));
        cable.up.borrow_mut().push_back((address(port), vec![port as u8; port as usize % 1400]));
    }
    for _ in 0..3 {
        cable.port.poll(cable.now, &mut cable.heard);
    }
    assert!(cable.up.borrow().is_empty());
    assert_eq!(cable.port.addresses_known(), 0);
    assert!(cable.down.borrow().len() >= 4990);
    assert!(cable.down.borrow().iter().all(|(_, reply)| reply.len() < hello.len()));
}

#[test]
fn half_finished_handshakes_are_capped_and_then_forgotten() {
    let mut cable = Cable::open();
    let mut most = 0;
    for port in 10..1200 {
        let (mut stranger, down) = cable.stranger(port);
        // It answers the challenge, and never hears the welcome.
        for _ in 0..2 {
            stranger.poll_at(cable.now);
            cable.port.poll(cable.now, &mut cable.heard);
            down.borrow_mut().extend(cable.down.take().into_iter().filter(|(_, d)| d[0] == 3));
        }
        most = most.max(cable.port.addresses_known());
    }
    assert_eq!(most, 1 + 1024);
    cable.run(4000);
    assert_eq!(cable.port.addresses_known(), 1);
    assert_eq!(cable.heard, []);
}

#[test]
fn hellos_that_come_all_at_once_are_taken_in_turn_and_none_is_dropped() {
    let mut cable = Cable::new();
    let mut crowd = Vec::from_iter((10..110).map(|port| cable.stranger(port)));
    crowd.iter_mut().for_each(|(stranger, _)| stranger.poll_at(cable.now));
    cable.port.poll(cable.now, &mut cable.heard);
    for ((stranger, down), challenge) in crowd.iter_mut().zip(cable.down.take()) {
        down.borrow_mut().push_back(challenge);
        stranger.poll_at(cable.now);
    }
    let known = [(); 8].map(|()| {
        cable.port.poll(cable.now, &mut cable.heard);
        cable.port.addresses_known()
    });
    assert_eq!(known, [0, 16, 32, 48, 64, 80, 96, 100]);
}
