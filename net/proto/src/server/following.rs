//! Keeps one client up to date with its zone, in parts or in lockstep, and with its own state.

use std::collections::BTreeMap;
use std::time::Duration;

use waystone_core::{
    Hash, Interactions, Party, PlayerId, Realm, Sheet, TICKS_PER_SECOND, Tick, Ticks, UnitId, Zone,
    ZoneId, ZoneInput, codec,
};

use super::session::Connection;
use crate::lockstep::Feed;
use crate::message::{Arrival, Entry, SnapshotHeader, ToClient, low_bits};
use crate::parts::{Interest, Scene};

/// A visit is begun again no sooner than this, so false reports cannot keep the server busy.
const REPAIR_EVERY: Ticks = Ticks(TICKS_PER_SECOND);
/// A party changes rarely and takes several lookups, so each is compared only this often.
const COMPANY_EVERY: u64 = 4;
/// From this shedding on, each client is sent every other tick.
const HALVING_LEVEL: usize = 4;

/// What everyone in a zone shares.
#[derive(Debug)]
pub(super) enum Stage {
    Parts(Box<Scene>),
    Lockstep(Box<Feed>),
}

impl Stage {
    pub(super) fn new(zone: &Zone, now: Tick) -> Self {
        if zone.island().is_dungeon() {
            return Self::Lockstep(Box::new(Feed::new(zone, now)));
        }
        let mut scene = Scene::default();
        scene.update(zone);
        Self::Parts(Box::new(scene))
    }

    pub(super) fn update(&mut self, zone: &Zone, inputs: &[ZoneInput]) {
        match self {
            Self::Parts(scene) => scene.update(zone),
            Self::Lockstep(feed) => feed.push(zone, inputs),
        }
    }
}

/// What every client's messages are made from, this tick.
pub(super) struct Broadcast<'a> {
    pub(super) realm: &'a Realm,
    pub(super) stages: &'a BTreeMap<ZoneId, Stage>,
    pub(super) content: Hash,
    pub(super) durable: Tick,
    pub(super) tick_time: Duration,
    pub(super) shedding: usize,
}

/// A client's time in one zone.
#[derive(Debug)]
pub(super) struct Visit {
    pub(super) number: u8,
    zone: ZoneId,
    began: Tick,
    way: Way,
}

#[derive(Debug)]
enum Way {
    Parts(Interest),
    Lockstep { heard: Tick, desync: Option<Tick> },
}

impl Visit {
    pub(super) fn acknowledge(
        &mut self,
        stages: &BTreeMap<ZoneId, Stage>,
        applied: Tick,
        missed: u32,
    ) {
        match (&mut self.way, stages.get(&self.zone)) {
            (Way::Parts(interest), Some(Stage::Parts(scene))) => {
                interest.acknowledge(scene, applied, missed)
            }
            (Way::Lockstep { heard, .. }, _) => *heard = applied.max(*heard),
            _ => {}
        }
    }

    /// Says whether this is the first report of the visit.
    pub(super) fn report_desync(&mut self, tick: Tick) -> bool {
        let Way::Lockstep { desync: desync @ None, .. } = &mut self.way else { return false };
        *desync = Some(tick);
        true
    }
}

/// What a client was last sent of its own state.
#[derive(Debug, Default)]
pub(super) struct Private {
    sheet_stamp: Option<u64>,
    bag_revision: Option<u64>,
    dealings: Interactions,
    company: Party,
}

impl Broadcast<'_> {
    /// Whether this tick sends `player` nothing. Most of a tick's cost is a datagram for each.
    pub(super) fn skips(&self, player: PlayerId) -> bool {
        self.shedding >= HALVING_LEVEL && (self.realm.tick().0 ^ u64::from(player.0)) & 1 == 1
    }
}

impl Connection {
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
        let stage = broadcast.stages.get(&zone.id())?;
        let mut visit = match self.visit.take() {
            Some(visit) if visit.zone == zone.id() && self.can_go_on(&visit, stage, now) => visit,
            _ => self.enter(zone, broadcast),
        };
        self.post_private(player, zone, sheet_stamp, broadcast.realm);
        match (&mut visit.way, stage) {
            (Way::Parts(interest), Stage::Parts(scene)) => {
                interest.observe(scene, UnitId::Player(player))
            }
            (_, Stage::Lockstep(feed)) if visit.began < now => {
                feed.weighty()
                    .into_iter()
                    .for_each(|inputs| self.post(now, &ToClient::Step(now, inputs.to_vec())));
            }
            _ => {}
        }
        // Until then the entry has not gone out, and the client could use none of this.
        let beat = (visit.began <= broadcast.durable && !broadcast.skips(player))
            .then(|| self.beat(&mut visit, player, stage, broadcast));
        self.visit = Some(visit);
        beat
    }

    /// The reliable messages whose ticks are on disk.
    pub(super) fn release(&mut self, durable: Tick) -> Vec<Vec<u8>> {
        std::iter::from_fn(|| self.outbox.pop_front_if(|(tick, _)| *tick <= durable))
            .map(|(_, message)| message)
            .collect()
    }

    /// A lockstep visit ends if the client has come apart or fallen too far behind.
    fn can_go_on(&mut self, visit: &Visit, stage: &Stage, now: Tick) -> bool {
        let (&Way::Lockstep { heard, desync }, Stage::Lockstep(feed)) = (&visit.way, stage) else {
            return true;
        };
        let desync = desync.filter(|_| now >= visit.began + REPAIR_EVERY);
        if let Some(tick) = desync {
            self.post(now, &ToClient::Autopsy(feed.zone_at(tick).map(|zone| zone.save())));
        }
        desync.is_none() && feed.reaches_back_to(heard)
    }

    fn enter(&mut self, zone: &Zone, broadcast: &Broadcast<'_>) -> Visit {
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
        let way = if lockstep {
            Way::Lockstep { heard: now, desync: None }
        } else {
            Way::Parts(Interest::new())
        };
        Visit { number: self.visits, zone: zone.id(), began: now, way }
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
        if let Some(dealings) =
            zone.interactions(player).filter(|dealings| *dealings != self.private.dealings)
        {
            self.post(now, &ToClient::Interactions(dealings.clone()));
            self.private.dealings = dealings;
        }
        let due = now.0.wrapping_add(player.0.into()).is_multiple_of(COMPANY_EVERY)
            || !self.outbox.is_empty();
        if let Some(company) =
            due.then(|| realm.party(player)).filter(|company| *company != self.private.company)
        {
            self.post(now, &ToClient::Party(company.clone()));
            self.private.company = company;
        }
    }

    fn beat(
        &mut self,
        visit: &mut Visit,
        player: PlayerId,
        stage: &Stage,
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
        match (&mut visit.way, stage) {
            (Way::Parts(interest), Stage::Parts(scene)) => {
                interest.write(scene, UnitId::Player(player), broadcast.shedding, &mut bytes)
            }
            (Way::Lockstep { heard, .. }, Stage::Lockstep(feed)) => feed.write(*heard, &mut bytes),
            _ => {}
        }
        bytes
    }
}
