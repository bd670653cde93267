//! What a zone sends to all who follow it, and how far one client has followed.

use std::collections::BTreeMap;

use waystone_core::{Tick, Zone, ZoneId, ZoneInput};

use crate::lockstep::Feed;
use crate::parts::{Interest, Scene};

/// What everyone in a zone shares.
#[derive(Debug)]
pub(super) enum ZoneStream {
    Parts(Box<Scene>),
    Lockstep(Box<Feed>),
}

impl ZoneStream {
    pub(super) fn new(zone: &Zone, now: Tick, durable: Tick) -> Self {
        if zone.island().is_dungeon() {
            return Self::Lockstep(Box::new(Feed::new(zone, now)));
        }
        let mut scene = Scene::default();
        scene.update(zone, durable);
        Self::Parts(Box::new(scene))
    }

    pub(super) fn update(&mut self, zone: &Zone, inputs: &[ZoneInput], durable: Tick) {
        match self {
            Self::Parts(scene) => scene.update(zone, durable),
            Self::Lockstep(feed) => feed.push(zone, inputs),
        }
    }

    /// Whether anything is waiting for its tick to be on disk.
    pub(super) fn is_holding(&self) -> bool {
        matches!(self, Self::Parts(scene) if scene.is_holding())
    }
}

/// One visit: a client's time in one zone.
#[derive(Debug)]
pub(super) struct Subscription {
    pub(super) number: u8,
    pub(super) zone: ZoneId,
    pub(super) began: Tick,
    pub(super) mode: Mode,
}

#[derive(Debug)]
pub(super) enum Mode {
    Parts(Box<Interest>),
    Lockstep { heard: Tick, desync: Option<Tick> },
}

impl Subscription {
    pub(super) fn acknowledge(
        &mut self,
        streams: &BTreeMap<ZoneId, ZoneStream>,
        applied: Tick,
        missed: u32,
    ) {
        match (&mut self.mode, streams.get(&self.zone)) {
            (Mode::Parts(interest), Some(ZoneStream::Parts(scene))) => {
                interest.acknowledge(scene, applied, missed)
            }
            (Mode::Lockstep { heard, .. }, _) => *heard = applied.max(*heard),
            _ => {}
        }
    }

    /// Says whether this is the first report of the visit.
    pub(super) fn report_desync(&mut self, tick: Tick) -> bool {
        let Mode::Lockstep { desync: desync @ None, .. } = &mut self.mode else { return false };
        *desync = Some(tick);
        true
    }
}
