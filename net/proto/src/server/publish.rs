//! What a tick means for each client.

use rayon::prelude::*;
use waystone_core::{Audience, Event, PlayerId, Realm, RealmEvent, Request, Tick, codec};

use super::chat::TOO_BUSY;
use super::connection::Broadcast;
use super::session::Session;
use super::subscription::ZoneStream;
use super::{LinkId, PublicContent, Server, ServerEvent};
use crate::Parcel;
use crate::message::ToClient;
use crate::prefetch::prefetch;

/// How many players' parcels are made before they are handed on.
const BATCH: usize = 256;
/// How many of those one thread takes at a time.
const SHARE: usize = 32;

fn parcels(
    mut sessions: &mut [(&PlayerId, &mut Session)],
    broadcast: &Broadcast<'_>,
) -> Vec<(LinkId, Parcel)> {
    let (mut parcels, mut scratch) = (Vec::with_capacity(sessions.len()), Vec::new());
    while let Some((player, session)) = sessions.split_off_first_mut() {
        // The next connection was prefetched a turn ago, so now its heap data can be.
        let mut ahead = sessions.iter_mut().take(2).filter_map(|(_, next)| next.connection());
        ahead.next().into_iter().for_each(|next| next.prefetch());
        ahead.for_each(|after| prefetch(after));
        session.answer(broadcast.realm.tick());
        if let Some(connection) = session.connection() {
            let parcel = connection.parcel(**player, broadcast, &mut scratch);
            parcels.extend(parcel.map(|parcel| (connection.link, parcel)));
        }
    }
    parcels
}

/// Those who said something to everyone in this tick.
fn world_speakers(realm: &Realm) -> Vec<PlayerId> {
    let speaker = |RealmEvent { event, .. }: &RealmEvent| match *event {
        Event::Said { player, .. } if event.audience() == Audience::Everyone => Some(player),
        _ => None,
    };
    realm.events().iter().filter_map(speaker).collect()
}

impl Server {
    /// Makes the messages for the tick that `realm` has just taken.
    ///
    /// Movement goes out at once. Answers, private state, events and structures wait until their tick is no
    /// later than `durable`, so nothing that a client saw confirmed is lost in a crash.
    ///
    /// `send` is given every parcel so far, in batches, so that one thread can be sending while
    /// this one makes the rest.
    pub fn publish(
        &mut self,
        realm: &Realm,
        durable: Tick,
        mut send: impl FnMut(Vec<(LinkId, Parcel)>),
    ) {
        self.tick = realm.tick();
        if self.content.source != PublicContent::source(realm) {
            // Every client enters its zone again, under the new rules or content.
            self.content = PublicContent::of(realm);
            self.streams.clear();
            self.sessions
                .values_mut()
                .filter_map(Session::connection)
                .for_each(|connection| connection.visit = None);
        }
        self.update_streams(realm, durable);
        self.chat.tick(world_speakers(realm), self.sessions.len());
        realm.events().iter().for_each(|event| self.route(realm, event));

        let Self { streams, tick_time, shedding, .. } = self;
        let broadcast = Broadcast {
            realm,
            streams,
            content: self.content.hash,
            durable,
            tick_time: *tick_time,
            shedding: *shedding,
        };
        let mut sessions = Vec::from_iter(&mut self.sessions);
        for batch in sessions.chunks_mut(BATCH) {
            if self.parallel {
                let shares = batch.par_chunks_mut(SHARE);
                self.parcels.par_extend(shares.flat_map_iter(|share| parcels(share, &broadcast)));
            } else {
                self.parcels.append(&mut parcels(batch, &broadcast));
            }
            send(std::mem::take(&mut self.parcels));
        }
    }

    /// Queues one tick's share of the [files](Self::set_assets) that clients have asked for. Call it
    /// once that tick's other parcels are sent, so that nobody's play waits behind a download.
    pub fn publish_assets(&mut self) {
        self.parcels.extend(self.uploads.serve(self.shedding));
    }

    /// Sends what was waiting for `durable`, without waiting for the next tick.
    pub fn release(&mut self, durable: Tick) {
        for connection in self.sessions.values_mut().filter_map(Session::connection) {
            let parcel = Parcel::of(connection.release(durable));
            if !parcel.is_empty() {
                self.parcels.push((connection.link, parcel));
            }
        }
    }

    /// Shows one player a line from the operator. It confirms nothing, so it does not wait for the
    /// disk.
    #[doc(hidden)]
    pub fn notify(&mut self, player: PlayerId, text: String) {
        let message = codec::encode(&ToClient::Event(Event::Announced { text }));
        self.tell_at(Tick(0), &[player], &message);
    }

    /// Whether any message is waiting for its tick to be on disk.
    pub fn is_holding(&mut self) -> bool {
        let mut connections = self.sessions.values_mut().filter_map(Session::connection);
        connections.any(|connection| connection.outbox.iter().any(|&(tick, _)| tick > Tick(0)))
            || self.streams.values().any(ZoneStream::is_holding)
    }

    /// Brings up to date each zone that someone is in, and forgets the rest.
    fn update_streams(&mut self, realm: &Realm, durable: Tick) {
        self.streams.retain(|&id, _| realm.zone(id).is_some_and(|zone| !zone.players().is_empty()));
        for zone in realm.zones().filter(|zone| !zone.players().is_empty()) {
            let inputs = realm.zone_inputs(zone.id()).unwrap_or_default();
            self.streams
                .entry(zone.id())
                .and_modify(|stream| stream.update(zone, inputs, durable))
                .or_insert_with(|| ZoneStream::new(zone, realm.tick(), durable));
        }
    }

    fn route(&mut self, realm: &Realm, RealmEvent { zone, event }: &RealmEvent) {
        match *event {
            Event::Refused { player: Some(player), request: Request::Command(_), reason } => {
                return self
                    .sessions
                    .get_mut(&player)
                    .into_iter()
                    .for_each(|session| session.refuse(reason));
            }
            Event::Left { player, .. }
            | Event::Refused { player: Some(player), request: Request::Join, .. } => {
                return self.forget(player);
            }
            Event::Refused { .. } => return,
            _ => {}
        }
        let message = || codec::encode(&ToClient::Event(event.clone()));
        match event.audience() {
            Audience::Near(_) => {
                if let Some(stream) = zone.and_then(|zone| self.streams.get_mut(&zone)) {
                    stream.show(event);
                }
                // A lockstep client has these from its own zone. They confirm no goods, so they need
                // not wait for the disk.
                let zone = zone.and_then(|zone| realm.zone(zone));
                if zone.is_some_and(|zone| !zone.island().is_dungeon()) {
                    for player in event.participants().into_iter().flatten() {
                        self.tell_at(Tick(0), &[player], &message());
                    }
                }
            }
            Audience::Player(player) => self.tell(&[player], &message()),
            Audience::Pair(player, with) => self.tell(&[player, with], &message()),
            Audience::PartyOf(player) => self.tell(realm.party_of(player), &message()),
            Audience::Everyone => match *event {
                Event::Said { player, .. } if self.chat.drops(player) => {
                    self.tell(&[player], &message());
                    self.notify(player, TOO_BUSY.into());
                    self.events.push_back(ServerEvent::ChatDropped);
                }
                _ => self.tell_everyone(&message()),
            },
            _ => {}
        }
    }

    fn tell(&mut self, players: &[PlayerId], message: &[u8]) {
        self.tell_at(self.tick, players, message);
    }

    fn tell_everyone(&mut self, message: &[u8]) {
        for connection in self.sessions.values_mut().filter_map(Session::connection) {
            connection.outbox.push_back((self.tick, message.to_vec()));
        }
    }

    /// Sends `message` reliably, once `tick` is on disk.
    fn tell_at(&mut self, tick: Tick, players: &[PlayerId], message: &[u8]) {
        for player in players {
            if let Some(connection) = self.sessions.get_mut(player).and_then(Session::connection) {
                connection.outbox.push_back((tick, message.to_vec()));
            }
        }
    }
}
