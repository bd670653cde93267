//! What carries a bot's datagrams.

use std::io;
use std::net::{SocketAddr, UdpSocket};

use net_proto::Client;
use net_udp::{Remote, Transport, system_entropy};
use net_web::WebSocket;

use crate::SwarmConfig;

#[derive(Debug)]
pub(crate) enum Socket {
    Udp(UdpSocket),
    Web(WebSocket),
}

impl Socket {
    pub(crate) fn connect(config: &SwarmConfig, client: Client) -> io::Result<Remote<Self>> {
        let server = config.server;
        if config.websocket {
            Ok(Remote::new(Self::Web(WebSocket::new(server)), server, client, system_entropy()?))
        } else {
            Ok(Remote::over_udp(Self::Udp, server, client)?.or_at(&config.other_addresses))
        }
    }

    fn transport(&mut self) -> &mut dyn Transport {
        match self {
            Self::Udp(socket) => socket,
            Self::Web(socket) => socket,
        }
    }
}

impl Transport for Socket {
    fn send(&mut self, to: SocketAddr, datagram: &[u8]) {
        self.transport().send(to, datagram);
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        self.transport().receive(buffer)
    }
}
