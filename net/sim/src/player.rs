//! A player's machine: a client, its clock, and the bot that plays it, if one does.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use net_bots::BotDriver;
use net_proto::{Client, ContentCache, Credentials, Notice, Status, Ticket};
use net_udp::Remote;
use waystone_core::Event;

use crate::entropy;
use crate::host::Environment;
use crate::network::{LinkConditions, Socket};
use crate::sightings::Sightings;

pub(crate) struct Player {
    pub(crate) remote: Remote<Socket>,
    pub(crate) credentials: Credentials,
    pub(crate) pilot: Option<BotDriver>,
    /// Everything that its client has told it.
    pub(crate) notices: Vec<Notice>,
    /// Unique chat lines that it sent, to check that each command is applied once.
    pub(crate) probes: Vec<(Ticket, String)>,
    pub(crate) sightings: Sightings,
    pub(crate) link: LinkConditions,
    /// How much faster its clock runs than the server's.
    pub(crate) skew_ppm: i32,
    /// Until then it does nothing.
    pub(crate) frozen_until: Duration,
    /// The time by its own clock.
    pub(crate) now: Duration,
}

impl Player {
    pub(crate) fn new(
        env: &mut Environment,
        server: SocketAddr,
        credentials: Credentials,
        cache: Arc<dyn ContentCache>,
        link: LinkConditions,
    ) -> Self {
        let socket = env.network.client_socket(link, env.rng.bits());
        let client = Client::new(Some(credentials.clone()), None, cache, env.now);
        Self {
            remote: Remote::new(socket, server, client, entropy(&mut env.rng)),
            credentials,
            pilot: None,
            notices: Vec::new(),
            probes: Vec::new(),
            sightings: Sightings::default(),
            link,
            skew_ppm: 0,
            frozen_until: Duration::ZERO,
            now: env.now,
        }
    }

    pub(crate) fn client(&mut self) -> &mut Client {
        &mut self.remote.client
    }

    /// The events that it has been shown.
    pub(crate) fn events(&self) -> impl Iterator<Item = &Event> {
        self.notices.iter().filter_map(|notice| match notice {
            Notice::Event(event) => Some(event),
            _ => None,
        })
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.remote.client.status() == Status::Playing
    }

    /// Whether it has stopped trying to play.
    pub(crate) fn is_out(&self) -> bool {
        let client = &self.remote.client;
        matches!(client.status(), Status::Ended(_))
            || self.pilot.as_ref().is_some_and(|pilot| pilot.has_given_up(client))
    }

    pub(crate) fn set_link(&mut self, link: LinkConditions) {
        self.link = link;
        self.remote.transport().set_link(link);
    }

    /// Moves the client to a new address, as when a phone changes network.
    pub(crate) fn change_address(&mut self, env: &mut Environment) {
        *self.remote.transport() = env.network.client_socket(self.link, env.rng.bits());
    }

    pub(crate) fn step(&mut self, now: Duration, elapsed: Duration) {
        self.now += elapsed * (1_000_000 + self.skew_ppm) as u32 / 1_000_000;
        if now >= self.frozen_until {
            self.remote.poll_at(self.now);
            self.listen();
        }
    }

    pub(crate) fn listen(&mut self) {
        let (client, notices) = (&mut self.remote.client, &mut self.notices);
        match &mut self.pilot {
            Some(pilot) => pilot.steer(client, self.now, |notice| notices.push(notice.clone())),
            None => notices.extend(std::iter::from_fn(|| client.poll_notice())),
        }
    }
}
