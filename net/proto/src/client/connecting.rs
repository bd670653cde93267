//! Dialling, logging in, and reconnecting.

use std::time::Duration;

use waystone_core::codec;

use super::cadence::Cadence;
use super::{Client, Notice};
use crate::link::{LinkEnd, MOST_REQUEST_BYTES, PublicKey};
use crate::message::{ToServer, Welcome};
use crate::revision::Revision;
use crate::{Credentials, Denial, Farewell, Parcel, Proof};

/// How long a client tries to connect for the first time, and to reconnect.
pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(60);
pub(super) const REDIAL: Duration = Duration::from_millis(50);
/// The wait before credentials are sent again after a temporary denial.
pub(super) const RETRY: Duration = Duration::from_secs(1);

/// The state of a client's connection.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It is reaching the server for the first time.
    Connecting,
    /// It is connected, and needs credentials.
    Lobby,
    /// The server is checking them.
    LoggingIn,
    /// It is in the world.
    Playing,
    /// It was in the world, and is reconnecting by itself.
    Reconnecting,
    /// It has stopped for good.
    Ended(Ending),
}

/// Why a client stopped for good.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Ending {
    #[error("you left")]
    Left,
    #[error("the server does not answer")]
    Unreachable,
    #[error(transparent)]
    Link(LinkEnd),
    #[error(transparent)]
    Farewell(Farewell),
    #[error("the server sent something that this program cannot read")]
    Garbled,
    #[error("the server's game needs a newer Waystone than this program; upgrade it")]
    Outdated,
}

#[derive(Debug)]
pub(super) enum LinkState {
    Down { dial_at: Duration },
    Dialling,
    Lobby { retry_at: Option<Duration> },
    LoggingIn,
    Playing,
    Ended(Ending),
}

impl Client {
    /// The state of its connection.
    pub fn status(&self) -> Status {
        match &self.link_state {
            LinkState::Ended(ending) => Status::Ended(ending.clone()),
            LinkState::Playing => Status::Playing,
            LinkState::Lobby { retry_at: None } => Status::Lobby,
            _ if self.zone.is_some() => Status::Reconnecting,
            LinkState::Down { .. } | LinkState::Dialling => Status::Connecting,
            LinkState::Lobby { .. } | LinkState::LoggingIn => Status::LoggingIn,
        }
    }

    /// Whether to [dial](crate::link::Link::dial) a new link now, in place of any old one, and if
    /// so with which key pinned.
    pub fn poll_dial(&mut self, now: Duration) -> Option<Option<PublicKey>> {
        matches!(self.link_state, LinkState::Down { dial_at } if dial_at <= now).then(|| {
            self.link_state = LinkState::Dialling;
            self.pinned
        })
    }

    /// Logs in, at once if it is in the lobby and otherwise when it gets there.
    pub fn log_in(&mut self, credentials: Credentials) {
        (self.credentials, self.resume_token) = (Some(credentials), None);
        if matches!(self.link_state, LinkState::Lobby { .. }) {
            self.send_credentials();
        }
    }

    /// Asks for a [`Notice::Worlds`], if it is in the lobby.
    pub fn list_worlds(&mut self) {
        if matches!(self.link_state, LinkState::Lobby { .. } | LinkState::LoggingIn) {
            self.send(&ToServer::ListWorlds);
        }
    }

    /// The `HOST:PORT` addresses at which its world may next be served, as its server last said.
    pub fn standbys(&self) -> &[String] {
        self.standbys.addresses()
    }

    /// What would bring a new client back into this session, with no password.
    #[doc(hidden)]
    pub fn resumption(&self) -> Option<Credentials> {
        self.resume_token.map(|(name, token)| Credentials { name, proof: Proof::Resume(token) })
    }

    /// Leaves the game. Poll it once more, to send the goodbye.
    pub fn leave(&mut self) {
        self.end(Ending::Left);
    }

    pub(super) fn needs_link(&self) -> bool {
        matches!(self.link_state, LinkState::Down { .. } | LinkState::Dialling)
    }

    /// Whether a login would bring it back into the world, and not there for the first time.
    pub(super) fn has_played(&self) -> bool {
        self.resume_token.is_some() || self.zone.is_some()
    }

    /// The login with its token, or else with its credentials.
    pub(super) fn login_message(&self) -> Option<Vec<u8>> {
        let credentials = self.resumption().or_else(|| self.credentials.clone())?;
        Some(codec::encode(&ToServer::LogIn(credentials)))
    }

    pub(super) fn check_timers(&mut self, now: Duration) {
        match self.link_state {
            LinkState::Down { .. } | LinkState::Dialling if now >= self.deadline => {
                self.end(Ending::Unreachable)
            }
            LinkState::Lobby { retry_at: Some(at) } if now >= at => self.send_credentials(),
            _ => {}
        }
    }

    pub(super) fn on_link_opened(&mut self, key: PublicKey) {
        if self.pinned.replace(key).is_none() {
            self.notices.push_back(Notice::Pinned(key));
        }
        self.send_credentials();
    }

    pub(super) fn on_link_ended(&mut self, end: LinkEnd, now: Duration) {
        match (&self.link_state, end) {
            (LinkState::Ended(_) | LinkState::Down { .. }, _) => return,
            (_, LinkEnd::OtherKey(_) | LinkEnd::OtherVersion(_)) => {
                return self.end(Ending::Link(end));
            }
            (LinkState::Dialling, _) => {}
            (state, _) => {
                self.stats.reconnects += u64::from(matches!(state, LinkState::Playing));
                self.deadline = now + RECONNECT_TIMEOUT;
            }
        }
        self.link_state = LinkState::Down { dial_at: now + REDIAL };
        (self.parcel, self.visit_number, self.content_asked, self.clock) =
            (Parcel::default(), None, None, None);
        (self.server_revision, self.cadence) = (Revision::FIRST, Cadence::default());
        self.inbox.clear();
        self.downloads.on_link_ended();
    }

    pub(super) fn end(&mut self, ending: Ending) {
        if !matches!(self.link_state, LinkState::Ended(_)) {
            (self.link_state, self.visit_number, self.parcel.close) =
                (LinkState::Ended(ending), None, true);
            self.inbox.clear();
            self.notices.extend(self.commands.abandon());
        }
    }

    pub(super) fn on_welcome(&mut self, welcome: &Welcome) {
        if !(welcome.resumed && welcome.player == self.me.id) {
            self.notices.extend(self.commands.abandon());
        }
        let again = self.commands.resume(welcome, &mut self.notices);
        self.parcel
            .reliable
            .extend(again.map(|command| codec::encode(&ToServer::Command(command.clone()))));
        // This asks for the standbys. The last server's stand until the answer comes.
        self.send(&ToServer::ListWorlds);
        // The sheet is kept to draw with; the server sends it again in full.
        // The other private state is cleared, because the server sends it only if it is not empty.
        let sheet = std::mem::take(&mut self.me).sheet;
        (self.me.id, self.me.sheet) = (welcome.player, sheet);
        (self.link_state, self.resume_token, self.serial) =
            (LinkState::Playing, Some((welcome.name, welcome.token)), 0);
        if let Some(Credentials { proof, .. }) = &mut self.credentials
            && let Proof::Register(password) = proof
        {
            *proof = Proof::Password(password.clone());
        }
    }

    pub(super) fn on_farewell(&mut self, farewell: Farewell, now: Duration) {
        let is_retrying = self.has_played() && !matches!(self.link_state, LinkState::Playing);
        match farewell {
            Farewell::Restarting => self.on_link_ended(LinkEnd::Goodbye, now),
            // A long wait uses up the time and the requests that one link has in the lobby.
            Farewell::Idle | Farewell::Violation if is_retrying => {
                self.on_link_ended(LinkEnd::Goodbye, now)
            }
            _ => self.end(Ending::Farewell(farewell)),
        }
    }

    pub(super) fn on_denial(&mut self, denial: Denial, now: Duration) {
        if denial.passing && self.resume_token.is_some() {
            // A suspended server keeps the character for as long as it answers.
            self.deadline = now + RECONNECT_TIMEOUT;
        }
        if denial.passing && self.has_played() && now < self.deadline {
            self.link_state = LinkState::Lobby { retry_at: Some(now + RETRY) };
        } else if self.resume_token.take().is_some() {
            // The resume token was refused, but the original credentials may still be good.
            self.send_credentials();
        } else {
            (self.link_state, self.credentials, self.zone) =
                (LinkState::Lobby { retry_at: None }, None, None);
            self.notices.extend(self.commands.abandon());
            self.notices.push_back(Notice::Denied(denial));
        }
    }

    fn send_credentials(&mut self) {
        self.link_state = LinkState::Lobby { retry_at: None };
        match self.login_message() {
            Some(message) if message.len() <= MOST_REQUEST_BYTES => {
                self.parcel.reliable.push(message);
                self.link_state = LinkState::LoggingIn;
            }
            Some(_) => {
                self.credentials = None;
                self.notices.push_back(Notice::Denied(Denial {
                    reason: "That password is too long.".into(),
                    passing: false,
                }));
            }
            None => {}
        }
    }
}
