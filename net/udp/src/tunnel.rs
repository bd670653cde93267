//! A second way into a server's port, for peers that cannot use UDP.
//!
//! No UDP peer has port 0, so that marks an address as the tunnel's. It keeps the peer's own IP
//! address, so the limits on a host hold across both.

use std::net::{IpAddr, SocketAddr, SocketAddrV6};

use crate::batch_sender::BatchSender;
use crate::transport::NOBODY;
use crate::{Traffic, Transport};

/// The address that a tunnel gives its connection with this `number`, from the peer at `ip`.
pub fn tunnelled(ip: IpAddr, number: u32) -> SocketAddr {
    let ip = match ip {
        IpAddr::V4(ip) => ip.to_ipv6_mapped(),
        IpAddr::V6(ip) => ip,
    };
    SocketAddrV6::new(ip, 0, 0, number).into()
}

/// A server's socket, and its tunnel if it has one.
#[derive(Debug)]
pub(crate) struct ServerTransport {
    pub(crate) udp: BatchSender,
    tunnel: Option<Box<dyn Transport + Send>>,
    tunnelled_bytes: u64,
    /// They take turns, so that a flood on one does not starve the other.
    is_tunnels_turn: bool,
}

impl ServerTransport {
    pub(crate) fn new(udp: BatchSender, tunnel: Option<Box<dyn Transport + Send>>) -> Self {
        Self { udp, tunnel, tunnelled_bytes: 0, is_tunnels_turn: false }
    }

    /// As [`BatchSender::actual`], with what the tunnel was given.
    pub(crate) fn actual(&self, offered: Traffic) -> Traffic {
        let udp = self.udp.actual(offered);
        Traffic { sent: udp.sent + self.tunnelled_bytes, ..udp }
    }

    fn receive_tunnelled(
        &mut self,
        buffer: &mut [u8],
    ) -> Option<(usize, SocketAddr, Option<IpAddr>)> {
        self.tunnel.as_mut()?.receive_at(buffer)
    }
}

impl Transport for ServerTransport {
    fn send(&mut self, to: SocketAddr, datagram: &[u8]) {
        self.send_from(None, to, datagram);
    }

    fn send_from(&mut self, local: Option<IpAddr>, to: SocketAddr, datagram: &[u8]) {
        match &mut self.tunnel {
            Some(tunnel) if to.port() == 0 => {
                self.tunnelled_bytes += datagram.len() as u64;
                tunnel.send(to, datagram);
            }
            _ => self.udp.send_from(local, to, datagram),
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        self.receive_at(buffer).map(|(length, from, _)| (length, from))
    }

    fn receive_at(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr, Option<IpAddr>)> {
        self.is_tunnels_turn ^= true;
        if self.is_tunnels_turn
            && let Some(received) = self.receive_tunnelled(buffer)
        {
            return Some(received);
        }
        match self.udp.receive_at(buffer) {
            // Only a forged datagram comes from port 0, and it must not pass for the tunnel's.
            Some((_, from, _)) if from.port() == 0 => Some((0, NOBODY, None)),
            Some(received) => Some(received),
            None => self.receive_tunnelled(buffer),
        }
    }
}
