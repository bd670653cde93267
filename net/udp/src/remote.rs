//! A client with its socket.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

use net_proto::link::PublicKey;
use net_proto::{Client, ContentCache, Credentials, Dialler, Entropy, LinkAction};

use crate::client_sockets::{ClientSockets, local_address};
use crate::connection::{Connections, Control};
use crate::names::{Lookup, canonical};
use crate::{Traffic, Transport, bind, system_entropy};

/// The most datagrams that one poll takes.
const MOST_DATAGRAMS: usize = 512;

/// A client with its socket. Poll it every frame: it never blocks.
///
/// When its server is lost, it moves by itself to whichever of the server's
/// [standbys](Client::standbys) lets it in. Only a standby's name is looked up on another thread.
#[derive(Debug)]
pub struct Remote<T: Transport = UdpSocket> {
    /// Give it intents and commands, and take its views and notices.
    pub client: Client,
    /// The addresses of the server that it began with.
    first: Vec<SocketAddr>,
    standbys: Vec<Arc<Lookup>>,
    dialler: Dialler,
    connections: Connections<ClientSockets<T>>,
    entropy: Entropy,
    origin: Instant,
}

impl Remote {
    /// Opens a socket, for a client that dials `server` on its first poll. With no `credentials`
    /// it waits in the lobby.
    pub fn connect(
        server: SocketAddr,
        credentials: Option<Credentials>,
        pinned: Option<PublicKey>,
        cache: Arc<dyn ContentCache>,
    ) -> io::Result<Self> {
        let client = Client::new(credentials, pinned, cache, Duration::ZERO);
        Self::over_udp(|socket| socket, server, client)
    }
}

impl<T: Transport> Remote<T> {
    /// A client on any transport, whose time may be whatever [`Self::poll_at`] is told.
    pub fn new(transport: T, server: SocketAddr, client: Client, entropy: Entropy) -> Self {
        Self::with_sockets(ClientSockets::new(transport, None), server, client, entropy)
    }

    /// As [`Remote::connect`], with the socket inside a transport of the caller's.
    #[doc(hidden)]
    pub fn over_udp(
        wrap: impl FnOnce(UdpSocket) -> T,
        server: SocketAddr,
        client: Client,
    ) -> io::Result<Self> {
        let server = canonical(server);
        let local = local_address(server);
        let sockets = ClientSockets::new(wrap(bind(local)?), Some(local));
        Ok(Self::with_sockets(sockets, server, client, system_entropy()?))
    }

    /// The time to give the client.
    pub fn now(&self) -> Duration {
        self.origin.elapsed()
    }

    /// Receives, moves the client's time on, and sends.
    pub fn poll(&mut self) {
        self.poll_at(self.now());
    }

    /// Leaves the game, and says so without waiting for an answer.
    pub fn leave(&mut self) {
        self.client.leave();
        self.poll();
    }

    /// Adds the server's other addresses, as from [`resolve_all`](crate::resolve_all). They are
    /// dialled too whenever the first has not answered in a quarter of a second.
    #[must_use]
    pub fn or_at(mut self, addresses: &[SocketAddr]) -> Self {
        self.first.extend(addresses.iter().copied().map(canonical));
        self
    }

    /// The address that it talks to, or last did. It changes on failing over.
    pub fn server(&self) -> SocketAddr {
        self.dialler.address()
    }

    /// Receives, moves the client's time on to `now`, and sends.
    pub fn poll_at(&mut self, now: Duration) {
        self.exchange(now, MOST_DATAGRAMS);
        self.update_servers();
        let actions = self.dialler.poll(&mut self.client, now);
        if actions.is_empty() {
            return;
        }
        for (to, action) in actions {
            match action {
                LinkAction::Dial { pinned, gently } => {
                    let seed = self.entropy.draw();
                    self.connections.control(to, &Control::Dial { pinned, seed, gently })
                }
                LinkAction::Send(parcel) => self.connections.send(to, parcel),
                LinkAction::Abandon => self.connections.control(to, &Control::Abandon),
            }
        }
        // It receives nothing, or the end of the old link could be taken for the new one's.
        self.exchange(now, 0);
    }

    /// What it has sent and received.
    pub fn traffic(&self) -> Traffic {
        self.connections.traffic()
    }

    /// Its transport.
    pub fn transport(&mut self) -> &mut T {
        &mut self.connections.socket().transport.first
    }

    fn with_sockets(
        sockets: ClientSockets<T>,
        server: SocketAddr,
        client: Client,
        entropy: Entropy,
    ) -> Self {
        Self {
            client,
            first: vec![server],
            standbys: Vec::new(),
            dialler: Dialler::new(server),
            connections: Connections::new(sockets, None),
            entropy,
            origin: Instant::now(),
        }
    }

    /// Names are looked up as soon as they are known, so that failing over need not wait for that.
    fn update_servers(&mut self) {
        let names = self.client.standbys();
        if !self.standbys.iter().map(|lookup| &lookup.name).eq(names) {
            self.standbys = names.iter().map(|name| Lookup::start(name)).collect();
        }
        if self.dialler.is_searching() {
            let standbys = self.standbys.iter().map(Lookup::addresses);
            self.dialler.set_servers(standbys.chain([self.first.clone()]).collect());
        }
    }

    fn exchange(&mut self, now: Duration, receive_limit: usize) {
        self.connections.poll(now, receive_limit);
        self.connections.socket().transport.flush();
        let mut events = Vec::from_iter(std::iter::from_fn(|| self.connections.next_event()));
        // laminar visits its connections in the order of a hash map, which differs each run.
        events.sort_by_key(|&(from, _)| from);
        for (from, event) in events {
            self.dialler.handle(&mut self.client, from, event, now);
        }
    }
}
