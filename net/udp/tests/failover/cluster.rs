//! Servers and clients on an in-memory network, in virtual time.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use net_proto::link::SecretKey;
use net_proto::{
    Client, ContentCache, Credentials, Entropy, MemoryCache, Proof, Server, ServerEvent, Status,
    TICK, Token,
};
use net_udp::{Endpoint, Remote, Transport};
use waystone_core::{Atlas, Character, Realm};

pub(crate) const KEY: SecretKey = SecretKey([9; 32]);
const STEP: Duration = Duration::from_millis(10);
/// Each way.
const DELAY: Duration = Duration::from_millis(40);

pub(crate) fn address(port: u16) -> SocketAddr {
    SocketAddr::from(([127, 0, 0, 1], port))
}

#[derive(Debug, Default)]
pub(crate) struct Wires {
    now: Duration,
    inboxes: BTreeMap<SocketAddr, VecDeque<(Duration, SocketAddr, Vec<u8>)>>,
    /// Nothing gets to or from these.
    pub(crate) cut: BTreeSet<SocketAddr>,
    /// How many datagrams were sent to each address.
    pub(crate) sent_to: BTreeMap<SocketAddr, usize>,
}

#[derive(Debug)]
pub(crate) struct Socket(SocketAddr, Rc<RefCell<Wires>>);

impl Transport for Socket {
    /// Port 100 + n is another way to port n, on which a client seems to have another address.
    fn send(&mut self, mut to: SocketAddr, datagram: &[u8]) {
        let (wires, mut from) = (&mut *self.1.borrow_mut(), self.0);
        *wires.sent_to.entry(to).or_default() += 1;
        let was_cut = wires.cut.contains(&to);
        if (100..200).contains(&to.port()) {
            (from, to) = (address(from.port() + 1000), address(to.port() - 100));
        } else if to.port() >= 2000 {
            (from, to) = (address(from.port() + 100), address(to.port() - 1000));
        }
        if let Some(inbox) = wires.inboxes.get_mut(&to)
            && !(was_cut || wires.cut.contains(&from))
        {
            inbox.push_back((wires.now + DELAY, from, datagram.to_vec()));
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        let wires = &mut *self.1.borrow_mut();
        let inbox = wires.inboxes.get_mut(&self.0)?;
        let (_, from, datagram) = inbox.pop_front_if(|(at, ..)| *at <= wires.now)?;
        buffer[..datagram.len()].copy_from_slice(&datagram);
        Some((datagram.len(), from))
    }
}

/// A server that lets anybody in.
pub(crate) struct Host<T: Transport> {
    pub(crate) server: Server,
    pub(crate) realm: Realm,
    /// Its links stay alive, but it hears nothing from them and does not tick.
    pub(crate) is_hung: bool,
    pub(crate) disk_is_stalled: bool,
    endpoint: Endpoint<T>,
    next_tick: Duration,
}

impl<T: Transport> Host<T> {
    pub(crate) fn new(socket: T, key: SecretKey, realm: Realm, now: Duration) -> Self {
        let mut seed = [1; 32];
        seed[..16].copy_from_slice(&now.as_nanos().to_le_bytes());
        Self {
            server: Server::new(&realm, now),
            realm,
            is_hung: false,
            disk_is_stalled: false,
            endpoint: Endpoint::new(socket, key, Entropy::new(seed)),
            next_tick: now,
        }
    }

    pub(crate) fn step(&mut self, now: Duration) {
        let (mut events, server) = (Vec::new(), &mut self.server);
        self.endpoint.poll(now, &mut events);
        if self.is_hung {
            return;
        }
        events.into_iter().for_each(|(link, event)| server.handle(link, event, now));
        while let Some(ServerEvent::LogIn(link, Credentials { name, proof })) = server.poll_event()
        {
            match server.presence(name) {
                None => server.join(link, Character::new(name), Token([4; 32])),
                Some(_) => server.attach(link, name, Token([4; 32]), proof != Proof::Guest),
            }
        }
        let mut parcels = server.take_parcels();
        if now >= self.next_tick && !server.is_suspended() {
            let mut inputs = Vec::new();
            server.collect_inputs(&self.realm, now, &mut inputs);
            self.realm.step(&inputs);
            let durable = if self.disk_is_stalled { Default::default() } else { self.realm.tick() };
            server.publish(&self.realm, durable, |batch| parcels.extend(batch));
            self.next_tick = now + TICK;
        }
        parcels.into_iter().for_each(|(link, parcel)| self.endpoint.send(link, parcel));
    }
}

pub(crate) fn new_realm() -> Realm {
    Realm::new(Atlas::new(1, waystone_content::default_game()).unwrap())
}

pub(crate) fn guest(number: u16) -> Option<Credentials> {
    Some(Credentials { name: format!("guest{number}").parse().unwrap(), proof: Proof::Guest })
}

pub(crate) struct Cluster {
    pub(crate) wires: Rc<RefCell<Wires>>,
    hosts: BTreeMap<u16, Host<Socket>>,
    pub(crate) remotes: Vec<Remote<Socket>>,
    now: Duration,
}

impl Cluster {
    /// `clients` who are playing at port 1, and have been told of `standbys`.
    pub(crate) fn new(clients: u16, standbys: &[u16]) -> Self {
        let (wires, hosts, remotes) = Default::default();
        let mut cluster = Self { wires, hosts, remotes, now: Duration::ZERO };
        cluster.start(1, KEY, new_realm(), standbys);
        let cache = MemoryCache::default();
        cache.keep(waystone_content::default_game().without_secrets());
        let cache = Arc::new(cache);
        for number in 0..clients {
            let client = Client::new(guest(number), None, cache.clone(), Duration::ZERO);
            let (socket, entropy) = (cluster.socket(1000 + number), [number as u8; 32]);
            cluster.remotes.push(Remote::new(socket, address(1), client, Entropy::new(entropy)));
        }
        cluster.run(1000);
        assert!(cluster.all_play_at(1));
        cluster
    }

    pub(crate) fn start(&mut self, port: u16, key: SecretKey, realm: Realm, standbys: &[u16]) {
        let host = Host::new(self.socket(port), key, realm, self.now);
        self.hosts.insert(port, host);
        self.set_standbys(port, standbys);
    }

    /// Loses a host, which sends nothing more, and returns its world.
    pub(crate) fn kill(&mut self, port: u16) -> Realm {
        self.wires.borrow_mut().inboxes.remove(&address(port));
        self.hosts.remove(&port).unwrap().realm
    }

    pub(crate) fn host(&mut self, port: u16) -> &mut Host<Socket> {
        self.hosts.get_mut(&port).unwrap()
    }

    pub(crate) fn set_standbys(&mut self, port: u16, standbys: &[u16]) {
        let addresses = standbys.iter().map(|&port| address(port).to_string());
        self.host(port).server.set_standbys(addresses.collect());
    }

    pub(crate) fn resume(&mut self, port: u16) {
        let now = self.now;
        self.host(port).server.resume(now);
    }

    pub(crate) fn run(&mut self, ms: u64) {
        let end = self.now + Duration::from_millis(ms);
        while self.now < end {
            self.now += STEP;
            self.wires.borrow_mut().now = self.now;
            self.hosts.values_mut().for_each(|host| host.step(self.now));
            self.remotes.iter_mut().for_each(|remote| remote.poll_at(self.now));
        }
    }

    /// Whether every client is at `port`, and is getting its ticks.
    pub(crate) fn all_play_at(&self, port: u16) -> bool {
        self.remotes.iter().all(|remote| {
            remote.server() == address(port)
                && remote.client.status() == Status::Playing
                && remote.client.world_age(self.now).is_some_and(|age| age < TICK * 5)
        })
    }

    pub(crate) fn client(&mut self) -> &mut Client {
        &mut self.remotes[0].client
    }

    fn socket(&self, port: u16) -> Socket {
        self.wires.borrow_mut().inboxes.insert(address(port), VecDeque::new());
        Socket(address(port), self.wires.clone())
    }
}
