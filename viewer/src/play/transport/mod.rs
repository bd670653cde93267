//! How the game reaches a server.
//!
//! A transport implements [`Address`] and [`Connection`], and supplies [`resolve`]. The rest of the
//! game's UI names no socket and no key file.

#[cfg(feature = "udp")]
pub(super) mod udp;
#[cfg(target_family = "wasm")]
mod websocket;

use std::io;
use std::time::Duration;

use net_proto::link::PublicKey;
use net_proto::{Client, Credentials, Desync, Notice};

#[cfg(feature = "udp")]
pub(crate) use self::udp::resolve;
#[cfg(target_family = "wasm")]
pub(crate) use self::websocket::{own_server, resolve};
use crate::Error;

/// A server that can be connected to, any number of times.
pub(crate) trait Address {
    /// The address as the user, or the list of worlds, wrote it.
    fn text(&self) -> &str;

    /// Starts to connect. With no `credentials`, the client waits in the lobby.
    fn connect(&self, credentials: Option<Credentials>) -> Result<Box<dyn Connection>, Error>;

    /// Unpins its key, where the connection [offers to](Connection::offers_to_forget_key).
    fn forget_key(&self) {}
}

/// A protocol client, and the transport that carries its messages. Dropping it leaves the game.
pub(crate) trait Connection {
    fn client(&self) -> &Client;

    fn client_mut(&mut self) -> &mut Client;

    /// The time to give the client.
    fn now(&self) -> Duration;

    /// Receives and sends, and returns the client's notices.
    fn poll(&mut self) -> Vec<Notice>;

    /// Remembers the server's key, for later connections to expect.
    fn pin(&self, key: PublicKey) -> io::Result<()>;

    /// Saves a desync for a bug report. If it tried, returns a sentence on how that went.
    fn report(&self, desync: &Desync) -> Option<String>;

    /// Why the connection has ended for good, if it has.
    fn ending(&self) -> Option<String>;

    /// Whether it has ended on a changed key, and the player has no file to delete.
    fn offers_to_forget_key(&self) -> bool {
        false
    }
}

/// Refuses every address, since this build has no transport.
#[cfg(not(any(feature = "udp", target_family = "wasm")))]
pub(crate) fn resolve(text: &str, _: Option<PublicKey>) -> Result<std::rc::Rc<dyn Address>, Error> {
    let text = waystone_core::clean_text(text, 300);
    Err(Error::connect(&text, "this viewer was built without the `udp` feature"))
}
