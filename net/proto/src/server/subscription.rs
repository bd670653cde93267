//! What a zone sends to all who follow it, and how far one client has followed.

use waystone_core::{Event, Tick, Zone, ZoneId, ZoneInput};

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

    /// Takes one of this tick's events that is for those nearby.
    pub(super) fn show(&mut self, event: &Event) {
        match self {
            Self::Parts(scene) => scene.show(event),
            Self::Lockstep(feed) => feed.note_event(),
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
#[expect(clippy::large_enum_variant, reason = "a box would cost a cache miss for each client")]
pub(super) enum Mode {
    Parts(Interest),
    Lockstep { heard: Tick, desync: Option<Tick> },
}

impl Subscription {
    pub(super) fn acknowledge(&mut self, applied: Tick, missed: u32) {
        match &mut self.mode {
            Mode::Parts(interest) => interest.acknowledge(applied, missed),
            Mode::Lockstep { heard, .. } => *heard = applied.max(*heard),
        }
    }

    /// Lets this tick go by with no snapshot, unless it has news. It says whether it did.
    pub(super) fn stay_silent(&mut self, stream: &ZoneStream, shedding: usize) -> bool {
        match (&mut self.mode, stream) {
            (Mode::Parts(interest), ZoneStream::Parts(scene)) if !interest.has_news(scene) => {
                interest.stay_silent(shedding);
                true
            }
            (&mut Mode::Lockstep { heard, .. }, ZoneStream::Lockstep(feed)) => {
                !feed.has_news(heard)
            }
            _ => false,
        }
    }

    /// Appends this tick's part or run.
    pub(super) fn write(&mut self, stream: &ZoneStream, shedding: usize, bytes: &mut Vec<u8>) {
        match (&mut self.mode, stream) {
            (Mode::Parts(interest), ZoneStream::Parts(scene)) => {
                interest.write(scene, shedding, bytes)
            }
            (&mut Mode::Lockstep { heard, .. }, ZoneStream::Lockstep(feed)) => {
                feed.write(heard, bytes)
            }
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
