//! The system calls of a server's socket. On a host with several addresses, a reply must leave from
//! the one that was dialled, or the client takes it for a stranger's.

use std::io::{self, IoSliceMut};
use std::net::{IpAddr, SocketAddr, UdpSocket};

use quinn_udp::{RecvMeta, UdpSocketState};

#[derive(Debug)]
pub(crate) struct ServerSocket {
    socket: UdpSocket,
    state: UdpSocketState,
    /// Whether it listens on every address. Naming one makes a send dearer, so only then is that done.
    pub(crate) is_wildcard: bool,
}

impl ServerSocket {
    pub(crate) fn new(socket: UdpSocket) -> io::Result<Self> {
        let is_wildcard = socket.local_addr()?.ip().to_canonical().is_unspecified();
        Ok(Self { state: UdpSocketState::new((&socket).into())?, socket, is_wildcard })
    }

    /// Returns how many messages it received.
    pub(crate) fn receive(
        &self,
        buffers: &mut [IoSliceMut<'_>],
        messages: &mut [RecvMeta],
    ) -> io::Result<usize> {
        self.state.recv((&self.socket).into(), buffers, messages)
    }

    /// Sends the first few of `datagrams` and returns how many, or says why the first cannot go.
    ///
    /// `quinn-udp` batches only what goes to one peer, and a tick has a datagram for each.
    #[cfg(target_os = "linux")]
    pub(crate) fn send(
        &self,
        local: Option<IpAddr>,
        datagrams: &[(SocketAddr, &[u8])],
    ) -> io::Result<usize> {
        use std::os::fd::AsRawFd;

        use nix::libc::{in_addr, in_pktinfo, in6_addr, in6_pktinfo};
        use nix::sys::socket::{ControlMessage, MsgFlags, MultiHeaders, SockaddrStorage, sendmmsg};

        let (v4, v6);
        let (source, space) = match local {
            Some(IpAddr::V4(ip)) => {
                let ipi_spec_dst = in_addr { s_addr: ip.to_bits().to_be() };
                v4 = in_pktinfo { ipi_ifindex: 0, ipi_spec_dst, ipi_addr: in_addr { s_addr: 0 } };
                (Some(ControlMessage::Ipv4PacketInfo(&v4)), Some(nix::cmsg_space!(in_pktinfo)))
            }
            Some(IpAddr::V6(ip)) => {
                v6 = in6_pktinfo { ipi6_ifindex: 0, ipi6_addr: in6_addr { s6_addr: ip.octets() } };
                (Some(ControlMessage::Ipv6PacketInfo(&v6)), Some(nix::cmsg_space!(in6_pktinfo)))
            }
            None => (None, None),
        };
        let (addresses, slices): (Vec<_>, Vec<_>) = datagrams
            .iter()
            .map(|&(to, bytes)| (Some(SockaddrStorage::from(to)), [io::IoSlice::new(bytes)]))
            .unzip();
        let mut headers = MultiHeaders::preallocate(datagrams.len(), space);
        let (socket, flags) = (self.socket.as_raw_fd(), MsgFlags::empty());
        Ok(sendmmsg(socket, &mut headers, &slices, addresses, source.as_slice(), flags)?.count())
    }

    /// Sends the first of `datagrams` and returns 1, or says why it cannot go.
    #[cfg(not(target_os = "linux"))]
    pub(crate) fn send(
        &self,
        src_ip: Option<IpAddr>,
        datagrams: &[(SocketAddr, &[u8])],
    ) -> io::Result<usize> {
        let (destination, contents) = datagrams[0];
        let transmit =
            quinn_udp::Transmit { destination, ecn: None, contents, segment_size: None, src_ip };
        self.state.try_send((&self.socket).into(), &transmit).map(|()| 1)
    }
}
