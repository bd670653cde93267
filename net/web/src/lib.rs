//! Carries Waystone's protocol over WebSocket, and serves the viewer's page.
//!
//! Each binary message is one datagram, just as UDP would carry it. So a browser has the same
//! handshake, cipher and messages as any other client.
//!
//! `net-server` runs the server's end, and `net-bots` a client's. A program needs only
//! `ListenerConfig` and `Origin`, to set up the first. They need the `server` feature, which is on by
//! default.
//!
//! This crate may not read a datagram. It only moves them.

mod client;
#[cfg(feature = "server")]
mod server;

#[doc(hidden)]
pub use client::WebSocket;
use net_proto::link::MOST_DATAGRAM_BYTES;
#[cfg(feature = "server")]
#[doc(hidden)]
pub use server::Listener;
#[cfg(feature = "server")]
pub use server::{ListenerConfig, Origin};
use tungstenite::protocol::WebSocketConfig;

/// The path at which a listener takes WebSockets.
const SOCKET_PATH: &str = "/socket";

/// The limits of both ends. By default, each connection would take 128 kB and allow 64 MB.
fn socket_config() -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(4096)
        .write_buffer_size(4096)
        .max_write_buffer_size(64 << 10)
        .max_frame_size(Some(MOST_DATAGRAM_BYTES))
        .max_message_size(Some(MOST_DATAGRAM_BYTES))
}
