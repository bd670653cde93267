//! laminar's socket. laminar makes a connection for every sender and receives without limit, so
//! datagrams are filtered and counted here before it sees them.

use std::collections::VecDeque;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use foldhash::HashMap;
use laminar::DatagramSocket;
use net_proto::link::{HandshakeFilter, Verdict};

use crate::{Traffic, Transport};

/// The most hellos, the first message of a handshake, that may be queued. After a restart, every
/// client's comes at once.
const MOST_HELLOS: usize = 1024;

#[derive(Debug)]
pub(crate) struct FilteredSocket<T> {
    pub(crate) transport: T,
    /// A client has none, and accepts datagrams only from its server.
    filter: Option<HandshakeFilter>,
    /// The addresses that have a link, each with the local address that it dialled.
    pub(crate) linked: HashMap<SocketAddr, Option<IpAddr>>,
    /// Whether the transport has ever named a local address. If not, none need be looked up.
    has_locals: bool,
    /// Hellos from addresses that have answered the filter's challenge.
    pub(crate) hellos: VecDeque<(SocketAddr, Option<IpAddr>, Vec<u8>)>,
    /// How many more datagrams this poll may take.
    pub(crate) receive_limit: usize,
    pub(crate) now: Duration,
    pub(crate) traffic: Traffic,
}

impl<T: Transport> FilteredSocket<T> {
    pub(crate) fn new(transport: T, filter: Option<HandshakeFilter>) -> Self {
        Self {
            transport,
            filter,
            linked: HashMap::default(),
            has_locals: false,
            hellos: VecDeque::new(),
            receive_limit: 0,
            now: Duration::ZERO,
            traffic: Traffic::default(),
        }
    }

    /// Whether the datagram is for a link.
    fn screen(&mut self, datagram: &[u8], from: SocketAddr, local: Option<IpAddr>) -> bool {
        let linked = self.linked.contains_key(&from);
        let Some(filter) = &self.filter else { return linked };
        match filter.screen(datagram, from, linked, self.now) {
            Verdict::Pass => return true,
            Verdict::Admit if self.hellos.len() < MOST_HELLOS => {
                self.hellos.push_back((from, local, datagram.to_vec()))
            }
            Verdict::Reply(reply) => self.send(local, from, &reply),
            Verdict::Admit | Verdict::Ignore => self.traffic.dropped += 1,
        }
        false
    }

    fn send(&mut self, local: Option<IpAddr>, to: SocketAddr, datagram: &[u8]) {
        self.traffic.sent += datagram.len() as u64;
        self.traffic.longest = self.traffic.longest.max(datagram.len());
        self.transport.send_from(local, to, datagram);
    }
}

impl<T: Transport> DatagramSocket for FilteredSocket<T> {
    fn send_packet(&mut self, to: &SocketAddr, datagram: &[u8]) -> io::Result<usize> {
        let local = self.has_locals.then(|| *self.linked.get(to)?).flatten();
        self.send(local, *to, datagram);
        Ok(datagram.len())
    }

    fn receive_packet<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<(&'a [u8], SocketAddr)> {
        while self.receive_limit > 0
            && let Some((length, from, local)) = self.transport.receive_at(buffer)
        {
            self.receive_limit -= 1;
            self.has_locals |= local.is_some();
            self.traffic.received += length as u64;
            if self.screen(&buffer[..length], from, local) {
                self.traffic.longest = self.traffic.longest.max(length);
                return Ok((&buffer[..length], from));
            }
        }
        Err(io::ErrorKind::WouldBlock.into())
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn is_blocking_mode(&self) -> bool {
        false
    }
}
