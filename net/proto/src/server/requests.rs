//! What clients say. A message names no player: whose it is follows from its link.

use std::time::Duration;

use waystone_core::{PlayerId, Tick, Ticks, codec};

use super::session::LINGER;
use super::{LinkId, Peer, Server, ServerEvent};
use crate::link::{LinkEnd, LinkEvent};
use crate::message::{InputPacket, MOST_INTENTS, ToServer, from_low_bits};
use crate::{COMMAND_WINDOW, Farewell};

impl Server {
    /// Takes in what a link said at `now`. It need not be trusted.
    pub fn handle(&mut self, link: LinkId, event: LinkEvent, now: Duration) {
        let player = match (self.peers.get(&link), &event) {
            (None, LinkEvent::Opened(_)) => return self.open_lobby(link, now),
            (None, _) => return,
            (Some(Peer::Lobby { .. }), _) => None,
            (Some(&Peer::Playing(player)), _) => Some(player),
        };
        let understood = match (event, player) {
            (LinkEvent::Reliable(bytes), None) => {
                codec::decode(&bytes).ok().and_then(|message| self.on_in_lobby(link, message))
            }
            (LinkEvent::Reliable(bytes), Some(player)) => {
                codec::decode(&bytes).ok().and_then(|message| self.on_message(player, message))
            }
            (LinkEvent::Unreliable(bytes), Some(player)) => codec::decode(&bytes)
                .ok()
                .and_then(|packet| self.on_input_packet(player, packet, now)),
            (LinkEvent::Ended(end), Some(player)) => {
                return self.detach(
                    player,
                    None,
                    if end == LinkEnd::Goodbye { Duration::ZERO } else { now + LINGER },
                );
            }
            (LinkEvent::Ended(_), None) => self.peers.remove(&link).map(drop),
            (LinkEvent::Unreliable(_) | LinkEvent::Opened(_), _) => return,
        };
        match (understood, player) {
            (Some(()), _) => {}
            (None, Some(player)) => self.detach(player, Some(Farewell::Violation), now + LINGER),
            (None, None) => self.say_farewell(link, Farewell::Violation),
        }
    }

    /// None if the message is not allowed.
    fn on_message(&mut self, player: PlayerId, message: ToServer) -> Option<()> {
        let session = self.sessions.get_mut(&player)?;
        let name = session.name;
        let connection = session.connection()?;
        match message {
            // A client that timed out on its window may send one more.
            ToServer::Command(command) if connection.queue.len() < 2 * COMMAND_WINDOW => {
                connection.queue.push_back(command)
            }
            ToServer::NeedContent => {
                if connection.content_sent.replace(self.content.hash) != Some(self.content.hash) {
                    let link = connection.link;
                    self.reply(link, self.content.message.clone());
                }
            }
            ToServer::Desync { visit, tick } => {
                let current = connection.visit.as_mut().filter(|current| current.number == visit);
                if current.is_some_and(|current| current.report_desync(tick)) {
                    self.events.push_back(ServerEvent::Desync(name, tick));
                }
            }
            ToServer::ListWorlds if connection.is_welcomed && !connection.wants_standbys => {
                connection.wants_standbys = true;
                let link = connection.link;
                self.reply(link, self.standbys.message());
            }
            ToServer::NeedManifest => {
                let link = connection.link;
                if let Some(manifest) = self.uploads.subscribe(link) {
                    self.reply(link, manifest);
                }
            }
            ToServer::NeedPiece(request) => self.uploads.request(connection.link, request)?,
            ToServer::AllowSilence(allowed) => connection.allows_silence = allowed,
            ToServer::Revision(revision) => connection.revision = revision,
            // It may have crossed the welcome on its way.
            ToServer::ListWorlds => {}
            ToServer::Command(_) | ToServer::LogIn(_) => return None,
        }
        Some(())
    }

    fn on_input_packet(
        &mut self,
        player: PlayerId,
        packet: InputPacket,
        now: Duration,
    ) -> Option<()> {
        let connection = self
            .sessions
            .get_mut(&player)?
            .connection()
            .filter(|_| packet.intents.len() <= MOST_INTENTS)?;
        let serial = from_low_bits(packet.serial, connection.serial.unwrap_or(0));
        if connection.serial.is_some_and(|newest| serial <= newest) {
            return Some(());
        }
        (connection.serial, connection.arrived) = (Some(serial), Some(now));
        let applied = Tick(from_low_bits(packet.applied, self.tick.0));
        connection.schedule.clear();
        connection.schedule.extend(
            packet.intents.iter().map(|&(after, intent)| (applied + Ticks(after.into()), intent)),
        );
        if let Some(visit) = connection
            .visit
            .as_mut()
            .filter(|visit| visit.number == packet.visit && applied <= self.tick)
        {
            visit.acknowledge(applied, packet.missed);
        }
        Some(())
    }
}
