//! The UDP transport. It keeps server keys, content and desync reports in the user's [`Home`].

use std::io;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use net_proto::link::{LinkEnd, PublicKey};
use net_proto::{Client, Credentials, Desync, Ending, MemoryCache, Notice, Status};
use net_udp::{Home, Remote};
use waystone_core::clean_text;

use super::{Address, Connection};
use crate::Error;

/// Looks up `host:port`. `listed_key` is the key that a list of worlds gives for that server.
pub(crate) fn resolve(text: &str, listed_key: Option<PublicKey>) -> Result<Rc<dyn Address>, Error> {
    let text = clean_text(text, 300);
    let sockets = net_udp::resolve_all(&text).map_err(|cause| {
        Error::connect(&text, format!("{cause}; an address looks like 127.0.0.1:7777"))
    })?;
    Ok(Rc::new(UdpAddress { text, sockets, listed_key, is_embedded: false }))
}

#[derive(Clone, Debug)]
pub(crate) struct UdpAddress {
    text: String,
    /// At least one.
    sockets: Vec<SocketAddr>,
    /// The key that another server's list of worlds gives for this one.
    listed_key: Option<PublicKey>,
    /// An embedded server has a new port each time, so neither its key nor its content is saved.
    is_embedded: bool,
}

impl UdpAddress {
    #[cfg(feature = "host")]
    pub(crate) fn embedded(socket: SocketAddr) -> Self {
        Self {
            text: socket.to_string(),
            sockets: vec![socket],
            listed_key: None,
            is_embedded: true,
        }
    }
}

impl Address for UdpAddress {
    fn text(&self) -> &str {
        &self.text
    }

    fn connect(&self, credentials: Option<Credentials>) -> Result<Box<dyn Connection>, Error> {
        let failure = |cause| Error::connect(&self.text, cause);
        let home = Arc::new(Home::of_user());
        let (first, mut unconfirmed_key) = (self.sockets[0], None);
        let remote = if self.is_embedded {
            Remote::connect(first, credentials, None, Arc::new(MemoryCache::default()))
        } else {
            let pinned = home.pinned(&self.text).map_err(failure)?;
            unconfirmed_key = self.listed_key.filter(|_| pinned.is_none());
            Remote::connect(first, credentials, pinned.or(unconfirmed_key), home.clone())
        };
        let remote = remote.map_err(failure)?.or_at(&self.sockets[1..]);
        Ok(Box::new(UdpConnection { address: self.clone(), remote, home, unconfirmed_key }))
    }
}

struct UdpConnection {
    address: UdpAddress,
    remote: Remote,
    home: Arc<Home>,
    /// The listed key, if none was pinned, until the server has proved that it holds it.
    unconfirmed_key: Option<PublicKey>,
}

impl Connection for UdpConnection {
    fn client(&self) -> &Client {
        &self.remote.client
    }

    fn client_mut(&mut self) -> &mut Client {
        &mut self.remote.client
    }

    fn now(&self) -> Duration {
        self.remote.now()
    }

    fn poll(&mut self) -> Vec<Notice> {
        self.remote.poll();
        let mut notices = Vec::from_iter(std::iter::from_fn(|| self.remote.client.poll_notice()));
        // The client gives `Notice::Pinned` only when it had no key to expect.
        if matches!(self.remote.client.status(), Status::Lobby | Status::LoggingIn) {
            notices.extend(self.unconfirmed_key.take().map(Notice::Pinned));
        }
        notices
    }

    fn pin(&self, key: PublicKey) -> io::Result<()> {
        if self.address.is_embedded { Ok(()) } else { self.home.pin(&self.address.text, key) }
    }

    fn report(&self, desync: &Desync) -> Option<String> {
        Some(match self.home.report(desync) {
            Ok(path) => format!("The report is {}", path.display()),
            Err(error) => format!("The report could not be saved: {error}."),
        })
    }

    fn ending(&self) -> Option<String> {
        match self.remote.client.status() {
            Status::Ended(Ending::Link(LinkEnd::OtherKey(_))) if self.unconfirmed_key.is_some() => {
                Some("its key is not the one in the list of worlds".into())
            }
            Status::Ended(ending @ Ending::Link(LinkEnd::OtherKey(_))) => {
                let file = self.home.key_file(&self.address.text);
                Some(format!(
                    "{ending}. If its operator did change the key, delete {}",
                    file.display()
                ))
            }
            Status::Ended(ending) => Some(ending.to_string()),
            _ => None,
        }
    }
}

impl Drop for UdpConnection {
    fn drop(&mut self) {
        self.remote.leave();
    }
}
