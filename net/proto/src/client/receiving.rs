//! Handles messages from the server.

use std::collections::VecDeque;
use std::time::Duration;

use serde::de::DeserializeOwned;
use waystone_core::codec::CodecError;
use waystone_core::{Content, Event, Tick, Zone, codec};

use super::clock::Clock;
use super::connecting::LinkState;
use super::prediction::Intents;
use super::zone::{FollowedZone, Mode};
use super::{Client, Ending, Notice};
use crate::link::LinkEvent;
use crate::message::{Entry, SnapshotHeader, Stamp, ToClient, ToServer, from_low_bits};
use crate::revision::Revision;
use crate::standbys::Standbys;

/// A game loop that has this many notices unread misses events, but never an outcome.
const MOST_NOTICES: usize = 4096;
/// The client gives up on a server once this many messages are waiting for their content.
const MOST_WAITING: usize = 1 << 16;

fn show(notices: &mut VecDeque<Notice>, event: Event) {
    if notices.len() < MOST_NOTICES {
        notices.push_back(Notice::Event(event));
    }
}

impl Client {
    /// Handles a link event that happened at `now`. Untrusted input is safe.
    pub fn handle(&mut self, event: LinkEvent, now: Duration) {
        let understood = match (event, &self.link_state) {
            (LinkEvent::Opened(key), LinkState::Dialling) => return self.on_link_opened(key),
            (LinkEvent::Ended(end), _) => return self.on_link_ended(end, now),
            (LinkEvent::Opened(_), _)
            | (_, LinkState::Down { .. } | LinkState::Dialling | LinkState::Ended(_)) => return,
            (LinkEvent::Reliable(bytes), _) => self.on_reliable(&bytes, now),
            (LinkEvent::Unreliable(bytes), _) => self.on_snapshot(&bytes, now),
        };
        if understood.is_none() {
            self.end(Ending::Garbled);
        }
    }

    fn on_reliable(&mut self, bytes: &[u8], now: Duration) -> Option<()> {
        self.cadence.on_reliable();
        match self.decode(bytes)? {
            ToClient::Content(bytes) => {
                let content = self.decode::<Content>(&bytes)?;
                self.cache.keep(Some(content).filter(|content| content.check().is_empty())?);
            }
            ToClient::Worlds(listings) if matches!(self.link_state, LinkState::Playing) => {
                self.standbys = Standbys::from_listings(listings);
                // The first released server lists no standbys.
                if self.server_revision == Revision::FIRST {
                    self.server_revision = Revision::SECOND;
                    self.send(&ToServer::Revision(Revision::LATEST));
                }
            }
            ToClient::Manifest(manifest) => self.downloads.on_manifest(manifest)?,
            ToClient::Piece { receipt, bytes } => self.downloads.on_piece(receipt, &bytes, now)?,
            // It must not wait for content that will now never come.
            farewell @ ToClient::Farewell(_) => self.inbox.push_front(farewell),
            message if self.inbox.len() < MOST_WAITING => self.inbox.push_back(message),
            _ => return None,
        }
        while let Some(message) = self.inbox.pop_front() {
            match message {
                ToClient::Enter(entry) => {
                    if !self.enter(entry, now)? {
                        break;
                    }
                }
                message => self.on_message(message, now),
            }
        }
        Some(())
    }

    /// Content comes before anything that it turns on, so a newer server is always noticed here.
    fn decode<T: DeserializeOwned>(&mut self, bytes: &[u8]) -> Option<T> {
        let decoded = codec::decode(bytes);
        if let Err(CodecError::Newer(_)) = decoded {
            self.end(Ending::Outdated);
        }
        decoded.ok()
    }

    fn on_message(&mut self, message: ToClient, now: Duration) {
        match message {
            ToClient::Worlds(worlds) => self.notices.push_back(Notice::Worlds(worlds)),
            ToClient::Denied(denial) => self.on_denial(denial, now),
            ToClient::Welcome(welcome) => self.on_welcome(&welcome),
            ToClient::Farewell(farewell) => self.on_farewell(farewell, now),
            ToClient::Answer(answer) => self.notices.extend(self.commands.answer(answer)),
            ToClient::Event(event) => show(&mut self.notices, event),
            ToClient::Sheet(mut sheet, bag) => {
                sheet.bag = bag.unwrap_or_else(|| std::mem::take(&mut self.me.sheet.bag));
                self.me.sheet = *sheet;
            }
            ToClient::Interactions(interactions) => self.me.dealings = interactions,
            ToClient::Party(party) => self.me.company = party,
            ToClient::Step(tick, inputs) => {
                let was_desynced = self.is_desynced();
                if let (Some(FollowedZone { mode: Mode::Lockstep(follower), .. }), Some(_)) =
                    (&mut self.zone, self.visit_number)
                {
                    follower.on_step(tick, inputs);
                    self.stats.rollbacks +=
                        follower.confirm(|event| show(&mut self.notices, event));
                }
                self.report_desync(was_desynced);
            }
            ToClient::DesyncZone(theirs) => {
                if let Some(FollowedZone { mode: Mode::Lockstep(follower), atlas, .. }) = &self.zone
                {
                    let theirs = theirs.and_then(|bytes| Zone::load(atlas, &bytes).ok());
                    self.notices.extend(
                        follower
                            .evidence(atlas.seed(), theirs)
                            .map(|desync| Notice::Desync(Box::new(desync))),
                    );
                }
            }
            ToClient::Content(_)
            | ToClient::Enter(_)
            | ToClient::Manifest(_)
            | ToClient::Piece { .. } => {}
        }
    }

    /// Returns whether later messages can be handled, or must wait for content. None if `entry` is
    /// invalid.
    fn enter(&mut self, entry: Entry, now: Duration) -> Option<bool> {
        self.visit_number = None;
        let Some(atlas) = self.cache.atlas(entry.rules, entry.seed, entry.content) else {
            // Content may have changed again since, and then the server no longer has this.
            let overtaken = self.inbox.iter().any(|message| matches!(message, ToClient::Enter(_)));
            if !overtaken {
                if self.content_asked.replace(entry.content) != Some(entry.content) {
                    self.send(&ToServer::NeedContent);
                }
                self.inbox.push_front(ToClient::Enter(entry));
            }
            return Some(overtaken);
        };
        (self.zone, self.visit_number) = (
            Some(FollowedZone::begin(&entry, atlas, self.me.id, self.is_light)?),
            Some(entry.visit),
        );
        if self.clock.is_none() {
            (self.clock, self.tick, self.intents) =
                (Some(Clock::new(entry.tick, now)), entry.tick, Intents::default());
        }
        self.notices.push_back(Notice::Entered(entry.land));
        Some(true)
    }

    fn on_snapshot(&mut self, mut bytes: &[u8], now: Duration) -> Option<()> {
        let SnapshotHeader { visit: number, tick, timing } =
            codec::decode_front(&mut bytes).ok()?;
        let was_desynced = self.is_desynced();
        // A snapshot from another visit is late from the last zone, or early for the next.
        let (Some(zone), Some(clock), true) =
            (&mut self.zone, &mut self.clock, self.visit_number == Some(number))
        else {
            return Some(());
        };
        let tick = Tick(from_low_bits(tick, zone.confirmed_tick().0));
        let (silent, arrival) = timing.split();
        let stamp = Stamp { tick, silent };
        clock.on_snapshot(stamp, arrival, now);
        let show = |event| show(&mut self.notices, event);
        zone.on_message(stamp, bytes, &self.intents, &mut self.stats, show)?;
        self.report_desync(was_desynced);
        Some(())
    }

    fn is_desynced(&self) -> bool {
        matches!(&self.zone, Some(FollowedZone { mode: Mode::Lockstep(follower), .. }) if follower.is_desynced())
    }

    fn report_desync(&mut self, was_desynced: bool) {
        if let (Some(zone), Some(number), true) =
            (&self.zone, self.visit_number, self.is_desynced() && !was_desynced)
        {
            self.stats.desyncs += 1;
            self.send(&ToServer::Desync { visit: number, tick: zone.confirmed_tick() });
        }
    }
}
