//! A server's part in failing over: it names its standbys, and stands aside while it is in doubt.

use std::time::Duration;

use super::login::LOBBY_TIME;
use super::session::{Control, LINGER, Session};
use super::{Peer, Server};
use crate::standbys::Standbys;

impl Server {
    /// Sets the `HOST:PORT` addresses at which this world may next be served, with the same key.
    ///
    /// Clients learn them on logging in and when they change, without waiting for the disk. Only
    /// the first [`MOST_STANDBYS`](crate::MOST_STANDBYS) that are short enough for DNS count.
    pub fn set_standbys(&mut self, addresses: Vec<String>) {
        let standbys = Standbys::new(addresses);
        if standbys == self.standbys {
            return;
        }
        let connections = self.sessions.values_mut().filter_map(Session::connection);
        let asked = connections.filter(|connection| connection.wants_standbys);
        let message = standbys.message();
        for link in Vec::from_iter(asked.map(|connection| connection.link)) {
            self.reply(link, message.clone());
        }
        self.standbys = standbys;
    }

    /// Closes every link and keeps every character, for a server that can confirm nothing. Until
    /// [`Self::resume`], each login gets a passing denial, so clients try it and its standbys.
    ///
    /// The owner stops ticking, but goes on with [`Self::handle`] and [`Self::take_parcels`].
    /// Calling it again does nothing.
    #[doc(hidden)]
    pub fn suspend(&mut self) {
        if !std::mem::replace(&mut self.suspended, true) {
            self.close_all(false);
        }
    }

    /// Lets clients in again after [`Self::suspend`]. Characters linger afresh from `now`. It does
    /// nothing to a server that is not suspended.
    #[doc(hidden)]
    pub fn resume(&mut self, now: Duration) {
        if !std::mem::take(&mut self.suspended) {
            return;
        }
        for session in self.sessions.values_mut() {
            if let Control::Detached { until: until @ Duration::MAX } = &mut session.control {
                *until = now + LINGER;
            }
        }
        for peer in self.peers.values_mut() {
            if let Peer::Lobby { deadline, requests, .. } = peer {
                (*deadline, *requests) = (now + LOBBY_TIME, 0);
            }
        }
    }

    /// Whether it is [suspended](Self::suspend).
    #[doc(hidden)]
    pub fn is_suspended(&self) -> bool {
        self.suspended
    }
}
