//! Carries Waystone's protocol over WebSocket, and serves the viewer's page.
//!
//! Each binary message is one datagram, just as UDP would carry it. So a browser has the same
//! handshake, cipher and messages as any other client.
//!
//! - `Listener` is a server's end. It needs the `server` feature, which is on by default.
//! - [`WebSocket`] is a native client's end, for bots and tests.
//!
//! This crate may not read a datagram. It only moves them.

mod client;
#[cfg(feature = "server")]
mod server;

pub use client::WebSocket;
use net_proto::link::MOST_DATAGRAM_BYTES;
#[cfg(feature = "server")]
pub use server::{Listener, ListenerConfig, Origin};
use tungstenite::protocol::WebSocketConfig;

/// The path at which a listener takes WebSockets.
pub const SOCKET_PATH: &str = "/socket";

/// The limits of both ends. By default, each connection would take 128 kB and allow 64 MB.
fn socket_config() -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(4096)
        .write_buffer_size(4096)
        .max_write_buffer_size(64 << 10)
        .max_frame_size(Some(MOST_DATAGRAM_BYTES))
        .max_message_size(Some(MOST_DATAGRAM_BYTES))
}
