//! Keeps one client up to date with its zone, in parts or in lockstep, and with its own state.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use waystone_core::{
    Command, Hash, Intent, Interactions, Party, PlayerId, Realm, Sheet, TICKS_PER_SECOND, Tick,
    Ticks, Zone, ZoneId, codec,
};

use super::LinkId;
use super::subscription::{Mode, Subscription, ZoneStream};
use crate::Parcel;
use crate::message::{
    Arrival, Entry, MOST_SILENT_TICKS, SnapshotHeader, Timing, ToClient, low_bits,
};
use crate::parts::Interest;
use crate::revision::Revision;

/// A visit is begun again no sooner than this, so false reports cannot keep the server busy.
const REPAIR_EVERY: Ticks = Ticks(TICKS_PER_SECOND);
/// A party changes rarely and takes several lookups, so each is compared only this often.
const PARTY_EVERY: u64 = 4;
/// From this level of load shedding on, each client is sent every other tick.
const HALVING_LEVEL: usize = 4;

/// What every client's messages are made from, this tick.
pub(super) struct Broadcast<'a> {
    pub(super) realm: &'a Realm,
    pub(super) streams: &'a BTreeMap<ZoneId, ZoneStream>,
    pub(super) content: Hash,
    pub(super) durable: Tick,
    pub(super) tick_time: Duration,
    pub(super) shedding: usize,
}

/// What a client was last sent of its own state.
#[derive(Debug, Default)]
struct Private {
    sheet_stamp: Option<u64>,
    bag_revision: Option<u64>,
    interactions: Interactions,
    party: Party,
}

impl Broadcast<'_> {
    /// Whether this tick sends `player` nothing. Most of a tick's cost is a datagram for each.
    fn skips(&self, player: PlayerId) -> bool {
        self.shedding >= HALVING_LEVEL && (self.realm.tick().0 ^ u64::from(player.0)) & 1 == 1
    }
}

#[derive(Debug)]
pub(super) struct Connection {
    pub(super) link: LinkId,
    pub(super) queue: VecDeque<Command>,
    /// What to hold from each tick on, as the newest input packet has it.
    pub(super) schedule: VecDeque<(Tick, Intent)>,
    pub(super) held: Intent,
    /// The newest input packet's serial, and when it came if the client is yet to be told.
    pub(super) serial: Option<u64>,
    pub(super) arrived: Option<Duration>,
    /// Reliable messages, each waiting for its tick to be on disk.
    pub(super) outbox: VecDeque<(Tick, Vec<u8>)>,
    pub(super) visit: Option<Subscription>,
    pub(super) visits: u8,
    private: Private,
    pub(super) content_sent: Option<Hash>,
    /// Whether the welcome, which is the first message, has left the outbox.
    pub(super) is_welcomed: bool,
    /// What the client has shown that it knows.
    pub(super) revision: Revision,
    pub(super) wants_standbys: bool,
    pub(super) allows_silence: bool,
    /// How many ticks have had no snapshot since the last.
    silent: u8,
}

impl Connection {
    pub(super) fn new(link: LinkId) -> Self {
        Self {
            link,
            queue: VecDeque::new(),
            schedule: VecDeque::new(),
            held: Intent::default(),
            serial: None,
            arrived: None,
            outbox: VecDeque::new(),
            visit: None,
            visits: 0,
            private: Private::default(),
            content_sent: None,
            is_welcomed: false,
            revision: Revision::FIRST,
            wants_standbys: false,
            allows_silence: false,
            silent: 0,
        }
    }

    /// Sends `message` once `tick` is on disk.
    pub(super) fn post(&mut self, tick: Tick, message: &ToClient) {
        self.outbox.push_back((tick, codec::encode(message)));
    }

    /// Prefetches the heap data that a tick will read.
    pub(super) fn prefetch(&self) {
        if let Some(Subscription { mode: Mode::Parts(interest), .. }) = &self.visit {
            interest.prefetch();
        }
    }

    /// What to send for this tick, if anything. The snapshot is put together in `scratch`.
    pub(super) fn parcel(
        &mut self,
        player: PlayerId,
        broadcast: &Broadcast<'_>,
        scratch: &mut Vec<u8>,
    ) -> Option<Parcel> {
        let (stream, mut parcel) = (self.follow(player, broadcast), Parcel::default());
        if !broadcast.skips(player) {
            parcel.reliable = self.release(broadcast.durable);
            // A datagram that must go anyway may as well hold a snapshot.
            // And a tick that was shed may have had news.
            let may_wait = parcel.reliable.is_empty() && broadcast.shedding < HALVING_LEVEL;
            parcel.unreliable =
                stream.and_then(|it| self.snapshot(it, broadcast, may_wait, scratch));
        }
        let is_silent = self.revision.knows_silence() && parcel.unreliable.is_none();
        self.silent = if is_silent { self.silent.saturating_add(1) } else { 0 };
        Some(parcel).filter(|parcel| !parcel.is_empty())
    }

    /// Posts this tick's reliable messages, and returns the stream of the player's zone.
    fn follow<'a>(
        &mut self,
        player: PlayerId,
        broadcast: &Broadcast<'a>,
    ) -> Option<&'a ZoneStream> {
        let now = broadcast.realm.tick();
        let zone = broadcast.realm.zone_of(player)?;
        let Some(sheet_stamp) = zone.sheet_stamp(player) else {
            // They are between zones for this tick.
            self.visit = None;
            return None;
        };
        let stream = broadcast.streams.get(&zone.id())?;
        if !self.can_go_on(zone.id(), stream, now) {
            self.visit = Some(self.enter(player, zone, broadcast));
        }
        self.post_private(player, zone, sheet_stamp, broadcast.realm);
        let visit = self.visit.as_mut()?;
        match (&mut visit.mode, stream) {
            (Mode::Parts(interest), ZoneStream::Parts(scene)) => interest.observe(scene),
            (_, ZoneStream::Lockstep(feed)) if visit.began < now => {
                feed.reliable_inputs()
                    .into_iter()
                    .for_each(|inputs| self.post(now, &ToClient::Step(now, inputs.to_vec())));
            }
            _ => {}
        }
        Some(stream)
    }

    /// The reliable messages whose ticks are on disk.
    pub(super) fn release(&mut self, durable: Tick) -> Vec<Vec<u8>> {
        let due = std::iter::from_fn(|| self.outbox.pop_front_if(|(tick, _)| *tick <= durable));
        let messages = Vec::from_iter(due.map(|(_, message)| message));
        self.is_welcomed |= !messages.is_empty();
        messages
    }

    /// A visit ends when the player changes zone. In lockstep, it also ends if the client has come
    /// apart or fallen too far behind.
    fn can_go_on(&mut self, zone: ZoneId, stream: &ZoneStream, now: Tick) -> bool {
        let Some(visit) = self.visit.as_ref().filter(|visit| visit.zone == zone) else {
            return false;
        };
        let (&Mode::Lockstep { heard, desync }, ZoneStream::Lockstep(feed)) = (&visit.mode, stream)
        else {
            return true;
        };
        let desync = desync.filter(|_| now >= visit.began + REPAIR_EVERY);
        if let Some(tick) = desync {
            self.post(now, &ToClient::DesyncZone(feed.zone_at(tick).map(|zone| zone.save())));
        }
        desync.is_none() && feed.reaches_back_to(heard)
    }

    fn enter(&mut self, player: PlayerId, zone: &Zone, broadcast: &Broadcast<'_>) -> Subscription {
        let (now, lockstep) = (broadcast.realm.tick(), zone.island().is_dungeon());
        self.visits = self.visits.wrapping_add(1);
        let entry = Entry {
            visit: self.visits,
            rules: zone.island().rules(),
            seed: broadcast.realm.atlas().seed(),
            content: broadcast.content,
            zone: zone.id(),
            land: zone.land(),
            tick: now,
            snapshot: lockstep.then(|| zone.save()),
        };
        self.post(now, &ToClient::Enter(entry));
        let mode = if lockstep {
            Mode::Lockstep { heard: now, desync: None }
        } else {
            Mode::Parts(Interest::new(player, now))
        };
        Subscription { number: self.visits, zone: zone.id(), began: now, mode }
    }

    fn post_private(&mut self, player: PlayerId, zone: &Zone, sheet_stamp: u64, realm: &Realm) {
        let now = realm.tick();
        if self.private.sheet_stamp.replace(sheet_stamp) != Some(sheet_stamp)
            && let Some(mut sheet) = zone.sheet(player).cloned().map(Box::<Sheet>::new)
        {
            let bag = std::mem::take(&mut sheet.bag);
            let changed = self.private.bag_revision.replace(bag.revision()) != Some(bag.revision());
            self.post(now, &ToClient::Sheet(sheet, changed.then_some(bag)));
        }
        if let Some(interactions) = zone
            .interactions(player)
            .filter(|interactions| *interactions != self.private.interactions)
        {
            self.post(now, &ToClient::Interactions(interactions.clone()));
            self.private.interactions = interactions;
        }
        let due = now.0.wrapping_add(player.0.into()).is_multiple_of(PARTY_EVERY)
            || !self.outbox.is_empty();
        if let Some(party) =
            due.then(|| realm.party(player)).filter(|party| *party != self.private.party)
        {
            self.post(now, &ToClient::Party(party.clone()));
            self.private.party = party;
        }
    }

    fn snapshot(
        &mut self,
        stream: &ZoneStream,
        broadcast: &Broadcast<'_>,
        may_wait: bool,
        scratch: &mut Vec<u8>,
    ) -> Option<Vec<u8>> {
        // Until then the entry has not gone out, and the client could use none of this.
        let visit = self.visit.as_mut().filter(|visit| visit.began <= broadcast.durable)?;
        let may_wait =
            may_wait && self.allows_silence && Ticks(self.silent.into()) < MOST_SILENT_TICKS;
        if may_wait && visit.stay_silent(stream, broadcast.shedding) {
            return None;
        }
        let arrival = self.arrived.take().zip(self.serial).map(|(arrived, serial)| {
            let ago = broadcast.tick_time.saturating_sub(arrived);
            Arrival { serial: serial as u8, ago_ms: ago.as_millis().try_into().unwrap_or(u16::MAX) }
        });
        let (tick, timing) =
            (low_bits(broadcast.realm.tick().0), Timing::new(self.silent, arrival));
        scratch.clear();
        codec::encode_into(&SnapshotHeader { visit: visit.number, tick, timing }, scratch);
        visit.write(stream, broadcast.shedding, scratch);
        Some(scratch.clone())
    }
}
