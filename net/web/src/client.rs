//! A native client's WebSocket.

use std::error::Error;
use std::io::ErrorKind;
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use net_udp::Transport;
use tungstenite::Message;

use crate::{SOCKET_PATH, socket_config};

/// How long connecting may block, and the wait after it fails.
const CONNECT_WAIT: Duration = Duration::from_secs(1);

/// A [`Transport`] to one listener, without TLS. It connects when it has a datagram to send, and
/// only that blocks. A broken connection is loss, which the protocol deals with.
#[derive(Debug)]
pub struct WebSocket {
    server: SocketAddr,
    socket: Option<Box<tungstenite::WebSocket<TcpStream>>>,
    connect_at: Instant,
}

impl WebSocket {
    /// A transport to the listener at `server`. It loses what is sent anywhere else.
    pub fn new(server: SocketAddr) -> Self {
        Self { server, socket: None, connect_at: Instant::now() }
    }

    fn connect(&self) -> Result<tungstenite::WebSocket<TcpStream>, Box<dyn Error>> {
        let stream = TcpStream::connect_timeout(&self.server, CONNECT_WAIT)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(CONNECT_WAIT))?;
        let url = format!("ws://{}{SOCKET_PATH}", self.server);
        let (socket, _) =
            tungstenite::client::client_with_config(url, stream, Some(socket_config()))?;
        socket.get_ref().set_nonblocking(true)?;
        Ok(socket)
    }

    fn close_if_broken(&mut self, error: &tungstenite::Error) {
        match error {
            tungstenite::Error::Io(error) if error.kind() == ErrorKind::WouldBlock => {}
            tungstenite::Error::WriteBufferFull(_) => {}
            _ => self.socket = None,
        }
    }
}

impl Transport for WebSocket {
    fn send(&mut self, to: SocketAddr, datagram: &[u8]) {
        if to != self.server {
            return;
        }
        if self.socket.is_none() && Instant::now() >= self.connect_at {
            match self.connect() {
                Ok(socket) => self.socket = Some(socket.into()),
                Err(error) => tracing::debug!(server = %self.server, %error, "cannot connect"),
            }
            self.connect_at = Instant::now() + CONNECT_WAIT;
        }
        if let Some(socket) = &mut self.socket
            && let Err(error) = socket.send(Message::binary(datagram.to_vec()))
        {
            self.close_if_broken(&error);
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        let message = self.socket.as_mut()?.read();
        let datagram = message.map_err(|error| self.close_if_broken(&error)).ok()?.into_data();
        buffer.get_mut(..datagram.len())?.copy_from_slice(&datagram);
        Some((datagram.len(), self.server))
    }
}
