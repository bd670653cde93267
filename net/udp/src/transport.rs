//! The datagram transport beneath laminar, and its implementation for a UDP socket.

use std::fmt::Debug;
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};

use net_proto::Entropy;
use socket2::{Domain, Socket, Type};

/// The usual buffer holds about 256 datagrams, which one tick of a busy server overflows. The
/// system may grant less than this.
const BUFFER_BYTES: usize = 8 << 20;
/// The sender of the empty datagram that stands for a failed receive. Windows reports an unreachable
/// peer or a long datagram that way, and more may be waiting.
pub(crate) const NOBODY: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 0);

/// Sends and receives datagrams without blocking.
pub trait Transport: Debug {
    /// Sends one datagram, or loses it.
    fn send(&mut self, to: SocketAddr, datagram: &[u8]);

    /// Copies the next datagram into `buffer`, and gives its length and its sender.
    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)>;

    /// As [`Self::receive`], with the local address that the datagram was sent to. Only a transport
    /// with several addresses needs to know it.
    #[doc(hidden)]
    fn receive_at(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr, Option<IpAddr>)> {
        self.receive(buffer).map(|(length, from)| (length, from, None))
    }

    /// As [`Self::send`], from a local address that [`Self::receive_at`] gave.
    #[doc(hidden)]
    fn send_from(&mut self, _local: Option<IpAddr>, to: SocketAddr, datagram: &[u8]) {
        self.send(to, datagram);
    }
}

/// An error is treated as loss, which the protocol deals with.
impl Transport for UdpSocket {
    fn send(&mut self, to: SocketAddr, datagram: &[u8]) {
        _ = self.send_to(datagram, to);
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        match self.recv_from(buffer) {
            Ok(received) => Some(received),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => None,
            Err(_) => Some((0, NOBODY)),
        }
    }
}

/// Counts of UDP payload, since a socket was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Bytes sent.
    pub sent: u64,
    /// Bytes received.
    pub received: u64,
    /// Datagrams received that were thrown away unanswered, and those of a `Port` that the system
    /// would not send.
    pub dropped: u64,
    /// The length of the longest datagram, either way, that belonged to a link.
    pub longest: usize,
}

/// A non-blocking socket with large buffers.
pub fn bind(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    // Some systems refuse a size past their limit, where others cut it down.
    let sizes = || std::iter::successors(Some(BUFFER_BYTES), |size| Some(size / 2)).take(6);
    _ = sizes().find(|&size| socket.set_recv_buffer_size(size).is_ok());
    _ = sizes().find(|&size| socket.set_send_buffer_size(size).is_ok());
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    Ok(socket.into())
}

/// A source of secret random bytes, seeded by the operating system.
pub fn system_entropy() -> io::Result<Entropy> {
    let mut seed = [0; 32];
    getrandom::fill(&mut seed).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(Entropy::new(seed))
}
