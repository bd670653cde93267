//! Links that have not logged in, and how they come to play a character.

use std::time::Duration;

use waystone_core::{Character, Input, Name, PlayerId, codec};

use super::connection::Connection;
use super::session::{Control, Session};
use super::{LinkId, Peer, Presence, Server, ServerEvent};
use crate::message::{ToClient, ToServer, Welcome};
use crate::{Credentials, Denial, Farewell, Proof, Token};

/// How long a link may stay without logging in, and how much it may ask meanwhile.
pub(super) const LOBBY_TIME: Duration = Duration::from_secs(600);
const LOBBY_REQUESTS: u32 = 200;
const SUSPENDED: &str = "the world is paused until it can save again: try again in a moment";

impl Server {
    /// Brings a character into the world, played from `link`. If the link has gone meanwhile they
    /// come and go, so that whoever claimed them for this world sees them released.
    ///
    /// # Panics
    /// If they are already [present](Self::presence).
    pub fn join(&mut self, link: LinkId, character: Character, token: Token) {
        let (name, player) = (character.sheet.name, self.next_player);
        assert!(self.names.insert(name, player).is_none(), "a character is in the world once");
        self.next_player = PlayerId(player.0.checked_add(1).unwrap_or(1));
        self.sessions.insert(
            player,
            Session { control: Control::Evicted, ..Session::new(name, 0, Duration::ZERO) },
        );
        self.joins.push(Input::Join(player, Box::new(character)));
        self.welcome(link, player, token, false);
    }

    /// Lets `link` play a character who is in the world and not leaving it, in place of any other
    /// link. `resumed` says that it showed the token of an earlier welcome.
    pub fn attach(&mut self, link: LinkId, name: Name, token: Token, resumed: bool) {
        let present =
            self.names.get(&name).filter(|_| self.presence(name) != Some(Presence::Leaving));
        if let Some(&player) = present.filter(|_| self.is_waiting(link)) {
            self.detach(player, Some(Farewell::Replaced), Duration::MAX);
            self.welcome(link, player, token, resumed);
        }
    }

    /// Tells `link` why it may not play.
    pub fn deny(&mut self, link: LinkId, denial: Denial) {
        if let Some(Peer::Lobby { asking, .. }) = self.peers.get_mut(&link) {
            *asking = false;
            self.reply(link, codec::encode(&ToClient::Denied(denial)));
        }
    }

    /// Whether `link` is still there to hear how its login went.
    pub fn is_waiting(&self, link: LinkId) -> bool {
        matches!(self.peers.get(&link), Some(Peer::Lobby { asking: true, .. }))
    }

    pub(super) fn open_lobby(&mut self, link: LinkId, now: Duration) {
        self.peers
            .insert(link, Peer::Lobby { deadline: now + LOBBY_TIME, requests: 0, asking: false });
    }

    /// None if the request is not allowed.
    pub(super) fn on_in_lobby(&mut self, link: LinkId, message: ToServer) -> Option<()> {
        let Some(Peer::Lobby { requests, asking, .. }) = self.peers.get_mut(&link) else {
            return None;
        };
        *requests += 1;
        match message {
            // A suspended server asked for the retries, so they are no violation.
            _ if *requests > LOBBY_REQUESTS && self.suspended => {
                self.say_farewell(link, Farewell::Restarting)
            }
            _ if *requests > LOBBY_REQUESTS => return None,
            ToServer::LogIn(_) if self.suspended => {
                self.deny(link, Denial { reason: SUSPENDED.into(), passing: true })
            }
            ToServer::ListWorlds => {
                self.reply(link, codec::encode(&ToClient::Worlds(self.worlds.clone())))
            }
            ToServer::LogIn(credentials) if !*asking => {
                *asking = true;
                match self.own_token(&credentials) {
                    Some(token) => self.attach(link, credentials.name, token, true),
                    None => self.events.push_back(ServerEvent::LogIn(link, credentials)),
                }
            }
            _ => return None,
        }
        Some(())
    }

    pub(super) fn close_idle_links(&mut self, now: Duration) {
        let idle = self
            .peers
            .iter()
            .filter(|(_, peer)| matches!(peer, Peer::Lobby { deadline, .. } if *deadline <= now));
        for link in idle.map(|(&link, _)| link).collect::<Vec<_>>() {
            self.say_farewell(link, Farewell::Idle);
        }
    }

    /// The token in `credentials`, if this server gave it for a stay that goes on. Coming back then
    /// needs no store, so it works while the store is away.
    fn own_token(&self, credentials: &Credentials) -> Option<Token> {
        let session = &self.sessions[self.names.get(&credentials.name)?];
        let given = session.token.filter(|&given| credentials.proof == Proof::Resume(given))?;
        (session.presence() != Presence::Leaving).then_some(given)
    }

    fn welcome(&mut self, link: LinkId, player: PlayerId, token: Token, resumed: bool) {
        let waiting = self.is_waiting(link);
        let Some(session) = self.sessions.get_mut(&player).filter(|_| waiting) else { return };
        let mut connection = Connection::new(link);
        let answers = session.answers.iter().copied().collect();
        let welcome = Welcome {
            name: session.name,
            player,
            resumed,
            token,
            commands: session.commands,
            answers,
        };
        connection.post(self.tick.next(), &ToClient::Welcome(welcome));
        (session.control, session.token) = (Control::Connected(Box::new(connection)), Some(token));
        self.peers.insert(link, Peer::Playing(player));
    }
}
