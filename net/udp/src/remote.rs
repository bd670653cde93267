//! A client with its socket.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

use net_proto::link::PublicKey;
use net_proto::{Client, ContentCache, Credentials, Entropy};

use crate::connection::{Connections, Control};
use crate::{Traffic, Transport, bind, system_entropy};

/// The most datagrams that one poll takes.
const MOST_DATAGRAMS: usize = 512;

/// A client with its socket. It has no thread: poll it every frame.
#[derive(Debug)]
pub struct Remote<T: Transport = UdpSocket> {
    /// Give it intents and commands, and take its views and notices.
    pub client: Client,
    server: SocketAddr,
    connections: Connections<T>,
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
        let local = match server {
            _ if server.ip().is_loopback() => server.ip(),
            SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let client = Client::new(credentials, pinned, cache, Duration::ZERO);
        Ok(Self::new(bind(SocketAddr::new(local, 0))?, server, client, system_entropy()?))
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
}

impl<T: Transport> Remote<T> {
    /// A client on any transport, whose time is whatever [`Self::poll_at`] is told.
    pub fn new(transport: T, server: SocketAddr, client: Client, entropy: Entropy) -> Self {
        Self {
            client,
            server,
            connections: Connections::new(transport, None),
            entropy,
            origin: Instant::now(),
        }
    }

    /// Receives, moves the client's time on to `now`, and sends.
    pub fn poll_at(&mut self, now: Duration) {
        self.exchange(now, MOST_DATAGRAMS);
        let dial = self.client.poll_dial(now);
        if let Some(pinned) = dial {
            self.connections
                .control(self.server, &Control::Dial { pinned, seed: self.entropy.draw() });
        }
        let parcel = self.client.poll(now);
        if dial.is_some() || !parcel.is_empty() {
            self.connections.send(self.server, parcel);
            // It receives nothing, or the end of the old link could be taken for the new one's.
            self.exchange(now, 0);
        }
    }

    /// What it has sent and received.
    pub fn traffic(&self) -> Traffic {
        self.connections.traffic()
    }

    /// Its transport.
    pub fn transport(&mut self) -> &mut T {
        &mut self.connections.socket().transport
    }

    fn exchange(&mut self, now: Duration, receive_limit: usize) {
        self.connections.poll(now, receive_limit);
        while let Some((_, event)) = self.connections.next_event() {
            self.client.handle(event, now);
        }
    }
}
