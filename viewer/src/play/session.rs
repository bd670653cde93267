//! The connection to one server, and what the player's machine keeps from it.

use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;

use net_proto::link::{LinkEnd, PublicKey};
use net_proto::{Client, Credentials, Ending, MemoryCache, Notice, Status};
use net_udp::{Home, Remote};
use waystone_core::{Command, Intent, Tick, clean_text};

use crate::Error;

/// A server, as the user or a list of worlds names it.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    pub(super) text: String,
    socket: SocketAddr,
    /// The key that another server has vouched for.
    key: Option<PublicKey>,
    /// A server of the viewer's own has a new port each time, so nothing of it is kept.
    is_own: bool,
}

impl Address {
    pub(crate) fn find(text: &str, key: Option<PublicKey>) -> Result<Self, Error> {
        let text = clean_text(text, 300);
        let found = text.to_socket_addrs().map_err(|error| error.to_string());
        // A server listens on IPv4 unless it is told otherwise.
        let socket = found
            .and_then(|all| all.min_by_key(SocketAddr::is_ipv6).ok_or("it has no address".into()));
        match socket {
            Ok(socket) => Ok(Self { text, socket, key, is_own: false }),
            Err(cause) => Err(Error::Connect {
                address: text,
                cause: format!("{cause}; an address looks like 127.0.0.1:7777"),
            }),
        }
    }

    pub(super) fn own(socket: SocketAddr) -> Self {
        Self { text: socket.to_string(), socket, key: None, is_own: true }
    }

    pub(super) fn failure(&self, cause: impl ToString) -> Error {
        Error::Connect { address: self.text.clone(), cause: cause.to_string() }
    }
}

pub(super) struct Session {
    pub(super) address: Address,
    remote: Remote,
    home: Arc<Home>,
    /// The key that is expected on another server's word alone, until this one has shown it.
    vouched: Option<PublicKey>,
}

impl Session {
    pub(super) fn open(address: Address, credentials: Option<Credentials>) -> Result<Self, Error> {
        let home = Arc::new(Home::of_user());
        let mut vouched = None;
        let remote = if address.is_own {
            Remote::connect(address.socket, credentials, None, Arc::new(MemoryCache::default()))
        } else {
            let pinned = home.pinned(&address.text).map_err(|cause| address.failure(cause))?;
            vouched = address.key.filter(|_| pinned.is_none());
            Remote::connect(address.socket, credentials, pinned.or(vouched), home.clone())
        };
        Ok(Self { remote: remote.map_err(|cause| address.failure(cause))?, address, home, vouched })
    }

    pub(super) fn client(&mut self) -> &mut Client {
        &mut self.remote.client
    }

    /// Takes in what has arrived. Returns the notices, and words about any that it has acted on.
    pub(super) fn poll(&mut self) -> (Vec<Notice>, Vec<String>) {
        self.remote.poll();
        let mut notices = Vec::from_iter(std::iter::from_fn(|| self.remote.client.poll_notice()));
        // The client tells only of a key that it did not expect.
        if matches!(self.remote.client.status(), Status::Lobby | Status::LoggingIn) {
            notices.extend(self.vouched.take().map(Notice::Pinned));
        }
        let remarks = Vec::from_iter(notices.iter().filter_map(|notice| self.keep(notice)));
        remarks.iter().for_each(|remark| eprintln!("warning: {remark}"));
        (notices, remarks)
    }

    fn keep(&self, notice: &Notice) -> Option<String> {
        const DESYNC: &str = "Your dungeon differed from the server's, and has been repaired.";
        match notice {
            Notice::Pinned(key) if !self.address.is_own => {
                let error = self.home.pin(&self.address.text, *key).err()?;
                Some(format!("The server's key could not be saved: {error}."))
            }
            Notice::Desync(desync) => Some(match self.home.report(desync) {
                Ok(path) => format!("{DESYNC} The report is {}", path.display()),
                Err(error) => format!("{DESYNC} The report could not be saved: {error}."),
            }),
            _ => None,
        }
    }

    pub(super) fn send(&mut self, intent: Intent, commands: Vec<Command>) {
        let now = self.remote.now();
        self.remote.client.set_intent(intent);
        commands.into_iter().for_each(|command| _ = self.remote.client.command(command, now));
    }

    /// The client's tick, and how far through it the time is.
    pub(super) fn moment(&self) -> (Tick, f32) {
        let client = &self.remote.client;
        (client.tick(), client.into_tick(self.remote.now()).div_duration_f32(net_proto::TICK))
    }

    /// Why it has stopped for good, if it has.
    pub(super) fn ending(&self) -> Option<String> {
        match self.remote.client.status() {
            Status::Ended(Ending::Link(LinkEnd::OtherKey(_))) if self.vouched.is_some() => {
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

    /// How long the server has been silent, in seconds.
    pub(super) fn silence(&self) -> f32 {
        self.remote.client.world_age(self.remote.now()).unwrap_or_default().as_secs_f32()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.remote.leave();
    }
}
