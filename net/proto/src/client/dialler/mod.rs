//! Finds the address that serves a client's world.
//!
//! A client has one link. While that is down, silent or turned away, the dialler opens *probes*:
//! links to the other addresses, on which it logs in. The client moves to a probe only when that is
//! welcomed, or when it has no link to lose.

mod events;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use super::connecting::{LinkState, REDIAL, RETRY};
use super::{Client, Ending};
use crate::Parcel;
use crate::link::{LinkEnd, PublicKey};

/// A server sends something at least every fourth tick, so a search begins after this much silence.
const SILENCE: Duration = Duration::from_millis(750);
/// The address in use gets this start on the others, as in Happy Eyeballs (RFC 8305).
const HEAD_START: Duration = Duration::from_millis(250);
/// A login has this long to itself. Two addresses may be one server, where each login would
/// replace the last.
const LOGIN_TURN: Duration = Duration::from_secs(1);
/// A probe whose login is unanswered for this long is given up.
const LOGIN_TIMEOUT: Duration = Duration::from_secs(10);
/// Dialling is gentle for this long after a passing denial, since the wait may be a long one.
const GENTLE_FOR: Duration = Duration::from_secs(3);

/// What a [`Dialler`] wants done with the link to one address.
#[derive(Debug)]
pub enum LinkAction {
    /// Dial a new link, in place of any old one.
    Dial {
        /// The key that the server must prove.
        pinned: Option<PublicKey>,
        /// Whether to use [`Link::dial_gently`](crate::link::Link::dial_gently).
        gently: bool,
    },
    /// Hand this to the link.
    Send(Parcel),
    /// Drop the link without a goodbye, which would log the character out.
    Abandon,
}

/// Runs a [`Client`] over links to several addresses. It stands in for the client's `poll_dial`,
/// `handle` and `poll`.
#[derive(Debug)]
pub struct Dialler {
    /// The addresses of each server.
    servers: Vec<Vec<SocketAddr>>,
    targets: BTreeMap<SocketAddr, Target>,
    /// Where the client's link is, or last was.
    current: SocketAddr,
    /// Where it was last in the world, or else the first address.
    home: SocketAddr,
    /// When its link last brought a message.
    heard: Duration,
    searching_since: Option<Duration>,
    gentle_until: Duration,
    actions: Vec<(SocketAddr, LinkAction)>,
}

/// The state of the link to one address.
#[derive(Clone, Copy, Debug)]
enum Target {
    /// There is none. `refusal` is why the last could not open, if it was a wrong key or version.
    Idle {
        dial_at: Duration,
        refusal: Option<LinkEnd>,
    },
    Dialling {
        refusal: Option<LinkEnd>,
    },
    /// A probe in the lobby.
    Open {
        key: PublicKey,
        log_in_at: Duration,
    },
    /// A probe that awaits the answer to its login.
    LoggingIn {
        key: PublicKey,
        since: Duration,
    },
    /// The client's own link.
    Attached {
        key: PublicKey,
        since: Duration,
    },
}

impl Target {
    fn idle(dial_at: Duration) -> Self {
        Self::Idle { dial_at, refusal: None }
    }

    fn refusal(&self) -> Option<LinkEnd> {
        match *self {
            Self::Idle { refusal, .. } | Self::Dialling { refusal } => refusal,
            _ => None,
        }
    }
}

impl Dialler {
    /// A dialler that begins with `server`.
    pub fn new(server: SocketAddr) -> Self {
        Self {
            servers: Vec::new(),
            targets: BTreeMap::from([(server, Target::idle(Duration::ZERO))]),
            current: server,
            home: server,
            heard: Duration::ZERO,
            searching_since: None,
            gentle_until: Duration::ZERO,
            actions: Vec::new(),
        }
    }

    /// Where the client's link is, or last was.
    pub fn address(&self) -> SocketAddr {
        self.current
    }

    /// Whether it is looking for a server, and so needs [`Self::set_servers`].
    pub fn is_searching(&self) -> bool {
        self.searching_since.is_some()
    }

    /// Sets the addresses of each server to try, besides the one where the client last played. A
    /// server whose name is not yet looked up has none.
    pub fn set_servers(&mut self, servers: Vec<Vec<SocketAddr>>) {
        self.targets.retain(|address, target| {
            !matches!(target, Target::Idle { .. })
                || *address == self.home
                || servers.iter().any(|server| server.contains(address))
        });
        for &address in servers.iter().flatten() {
            self.targets.entry(address).or_insert(Target::idle(Duration::ZERO));
        }
        self.servers = servers;
    }

    /// Moves the client's time on, and returns what to do with each link, in order.
    pub fn poll(&mut self, client: &mut Client, now: Duration) -> Vec<(SocketAddr, LinkAction)> {
        if client.needs_link() {
            self.attach_any_probe(client, now);
        }
        if let Some(refusal) = self.final_refusal(client, now) {
            client.end(Ending::Link(refusal));
        }
        if let LinkState::Lobby { retry_at: Some(_) } = client.link_state {
            self.gentle_until = now + GENTLE_FOR;
        }
        let is_searching = match client.link_state {
            LinkState::Down { .. } | LinkState::Dialling => true,
            LinkState::Lobby { retry_at: Some(_) } | LinkState::LoggingIn => client.has_played(),
            LinkState::Playing => now >= self.heard + SILENCE,
            LinkState::Lobby { retry_at: None } | LinkState::Ended(_) => false,
        };
        self.searching_since = is_searching.then(|| self.searching_since.unwrap_or(now));
        let probes = self.targets.iter().filter(|(_, at)| !matches!(at, Target::Attached { .. }));
        for (address, target) in Vec::from_iter(probes.map(|(&address, &at)| (address, at))) {
            self.advance(address, target, client, now);
        }
        let parcel = client.poll(now);
        if parcel.close {
            self.close_all(parcel);
        } else if !parcel.is_empty() {
            self.actions.push((self.current, LinkAction::Send(parcel)));
        }
        std::mem::take(&mut self.actions)
    }

    /// Takes the next step with an address that does not have the client's link.
    fn advance(&mut self, address: SocketAddr, target: Target, client: &Client, now: Duration) {
        let (next, action) = match target {
            Target::Idle { dial_at, refusal }
                if now >= dial_at && self.should_dial(address, client, now) =>
            {
                let gently = now < self.gentle_until;
                (Target::Dialling { refusal }, LinkAction::Dial { pinned: client.pinned, gently })
            }
            Target::Dialling { .. } | Target::Open { .. } if !self.is_searching() => {
                (Target::idle(now), LinkAction::Abandon)
            }
            Target::Open { key, log_in_at } if now >= log_in_at && self.may_log_in(client, now) => {
                let Some(login) = client.login_message() else { return };
                let parcel = Parcel::of(vec![login]);
                (Target::LoggingIn { key, since: now }, LinkAction::Send(parcel))
            }
            Target::LoggingIn { since, .. } if now >= since + LOGIN_TIMEOUT => {
                (Target::idle(now + RETRY), LinkAction::Abandon)
            }
            _ => return,
        };
        self.targets.insert(address, next);
        self.actions.push((address, action));
    }

    fn should_dial(&self, address: SocketAddr, client: &Client, now: Duration) -> bool {
        let Some(since) = self.searching_since else { return false };
        // A server that is slow on one of its addresses is as slow on the rest.
        let is_linked = |server: &Vec<SocketAddr>| {
            !client.needs_link() && server.contains(&self.current) && server.contains(&address)
        };
        address == self.current || now >= since + HEAD_START && !self.servers.iter().any(is_linked)
    }

    fn may_log_in(&self, client: &Client, now: Duration) -> bool {
        self.targets.values().all(|target| match (*target, &client.link_state) {
            (Target::LoggingIn { since, .. }, _)
            | (Target::Attached { since, .. }, LinkState::LoggingIn) => now >= since + LOGIN_TURN,
            _ => true,
        })
    }

    /// A wrong key or version ends a client only when no other address may serve it.
    fn final_refusal(&self, client: &Client, now: Duration) -> Option<LinkEnd> {
        let refusal = self.targets.get(&self.home).filter(|_| client.needs_link())?.refusal()?;
        let all_refuse = self.targets.values().all(|target| target.refusal().is_some())
            && !self.servers.iter().any(Vec::is_empty);
        (all_refuse || now >= client.deadline).then_some(refusal)
    }

    /// Gives the client an open probe, if there is one. One that is logging in comes first.
    fn attach_any_probe(&mut self, client: &mut Client, now: Duration) {
        let probes = self.targets.iter().filter_map(|(&address, target)| match *target {
            Target::Open { key, log_in_at } if now >= log_in_at => Some((false, address, key)),
            Target::LoggingIn { key, .. } => Some((true, address, key)),
            _ => None,
        });
        if let Some((is_logging_in, address, key)) = probes.min_by_key(|probe| !probe.0) {
            self.attach(address, key, client, now);
            if !is_logging_in {
                client.on_link_opened(key);
            }
        }
    }

    /// Makes the probe at `address` the client's link, as one that is logging in.
    fn attach(&mut self, address: SocketAddr, key: PublicKey, client: &mut Client, now: Duration) {
        if let Some(old) = self.targets.get_mut(&self.current)
            && let Target::Attached { key, since } = *old
        {
            *old = if matches!(client.link_state, LinkState::LoggingIn) {
                Target::LoggingIn { key, since }
            } else {
                self.actions.push((self.current, LinkAction::Abandon));
                Target::idle(now + REDIAL)
            };
        }
        client.on_link_ended(LinkEnd::Silence, now);
        client.link_state = LinkState::LoggingIn;
        self.targets.insert(address, Target::Attached { key, since: now });
        (self.current, self.heard) = (address, now);
    }

    /// Sends an ended client's last parcel, and closes its probes.
    fn close_all(&mut self, mut last: Parcel) {
        for (&address, target) in &mut self.targets {
            let mut parcel = Parcel { close: true, ..Parcel::default() };
            if address == self.current {
                std::mem::swap(&mut parcel, &mut last);
            }
            self.actions.push((address, LinkAction::Send(parcel)));
            *target = Target::idle(Duration::MAX);
        }
    }
}
