//! Keeps one client up to date with its zone, in parts or in lockstep, and with its own state.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use waystone_core::{
    Command, Hash, Intent, Interactions, Party, PlayerId, Realm, Sheet, TICKS_PER_SECOND, Tick,
    Ticks, UnitId, Zone, ZoneId, codec,
};

use super::LinkId;
use super::subscription::{Mode, Subscription, ZoneStream};
use crate::message::{Arrival, Entry, SnapshotHeader, ToClient, low_bits};
use crate::parts::Interest;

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
    pub(super) fn skips(&self, player: PlayerId) -> bool {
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
    pub(super) wants_standbys: bool,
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
            wants_standbys: false,
        }
    }

    /// Sends `message` once `tick` is on disk.
    pub(super) fn post(&mut self, tick: Tick, message: &ToClient) {
        self.outbox.push_back((tick, codec::encode(message)));
    }

    /// Posts this tick's reliable messages, and returns its unreliable one.
    pub(super) fn follow(
        &mut self,
        player: PlayerId,
        broadcast: &Broadcast<'_>,
    ) -> Option<Vec<u8>> {
        let now = broadcast.realm.tick();
        let zone = broadcast.realm.zone_of(player)?;
        let Some(sheet_stamp) = zone.sheet_stamp(player) else {
            // They are between zones for this tick.
            self.visit = None;
            return None;
        };
        let stream = broadcast.streams.get(&zone.id())?;
        let mut visit = match self.visit.take() {
            Some(visit) if visit.zone == zone.id() && self.can_go_on(&visit, stream, now) => visit,
            _ => self.enter(zone, broadcast),
        };
        self.post_private(player, zone, sheet_stamp, broadcast.realm);
        match (&mut visit.mode, stream) {
            (Mode::Parts(interest), ZoneStream::Parts(scene)) => {
                interest.observe(scene, UnitId::Player(player))
            }
            (_, ZoneStream::Lockstep(feed)) if visit.began < now => {
                feed.reliable_inputs()
                    .into_iter()
                    .for_each(|inputs| self.post(now, &ToClient::Step(now, inputs.to_vec())));
            }
            _ => {}
        }
        // Until then the entry has not gone out, and the client could use none of this.
        let snapshot = (visit.began <= broadcast.durable && !broadcast.skips(player))
            .then(|| self.snapshot(&mut visit, player, stream, broadcast));
        self.visit = Some(visit);
        snapshot
    }

    /// The reliable messages whose ticks are on disk.
    pub(super) fn release(&mut self, durable: Tick) -> Vec<Vec<u8>> {
        let due = std::iter::from_fn(|| self.outbox.pop_front_if(|(tick, _)| *tick <= durable));
        let messages = Vec::from_iter(due.map(|(_, message)| message));
        self.is_welcomed |= !messages.is_empty();
        messages
    }

    /// A lockstep visit ends if the client has come apart or fallen too far behind.
    fn can_go_on(&mut self, visit: &Subscription, stream: &ZoneStream, now: Tick) -> bool {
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

    fn enter(&mut self, zone: &Zone, broadcast: &Broadcast<'_>) -> Subscription {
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
            Mode::Parts(Box::new(Interest::new()))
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
        visit: &mut Subscription,
        player: PlayerId,
        stream: &ZoneStream,
        broadcast: &Broadcast<'_>,
    ) -> Vec<u8> {
        let arrival = self.arrived.take().zip(self.serial).map(|(arrived, serial)| Arrival {
            serial: serial as u8,
            ago_ms: broadcast
                .tick_time
                .saturating_sub(arrived)
                .as_millis()
                .try_into()
                .unwrap_or(u16::MAX),
        });
        let mut bytes = Vec::with_capacity(256);
        codec::encode_into(
            &SnapshotHeader {
                visit: visit.number,
                tick: low_bits(broadcast.realm.tick().0),
                arrival,
            },
            &mut bytes,
        );
        match (&mut visit.mode, stream) {
            (Mode::Parts(interest), ZoneStream::Parts(scene)) => {
                interest.write(scene, UnitId::Player(player), broadcast.shedding, &mut bytes)
            }
            (Mode::Lockstep { heard, .. }, ZoneStream::Lockstep(feed)) => {
                feed.write(*heard, &mut bytes)
            }
            _ => {}
        }
        bytes
    }
}
