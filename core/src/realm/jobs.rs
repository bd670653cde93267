//! Phase: zones step, each by itself.

use std::sync::Arc;
use std::vec::Drain;

use crate::zone::Outgoing;
use crate::{Event, Hash, Island, MonsterId, Zone, ZoneId, ZoneInput};

/// A zone and its inputs for one tick; see [`Realm::step_with`](crate::Realm::step_with).
#[derive(Debug)]
pub struct ZoneJob {
    zone: Box<Zone>,
    label: Label,
    progress: Progress,
    pub(super) inputs: Vec<ZoneInput>,
}

/// What the realm asks of every zone each tick. It is kept beside the zone, so that passing over
/// a stopped copy does not fetch it from memory.
#[derive(Clone, Copy, Debug)]
struct Label {
    id: ZoneId,
    hash: Hash,
    dungeon: bool,
    empty: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Progress {
    Stopped,
    Due,
    Stepped,
}

impl ZoneJob {
    /// Steps the zone, if it is to step this tick and has not yet.
    #[inline]
    pub fn run(&mut self) {
        if self.progress == Progress::Due {
            self.zone.step(&self.inputs);
            self.relabel();
            self.progress = Progress::Stepped;
        }
    }

    pub(super) fn new(zone: Zone) -> Self {
        let label = Label {
            id: zone.id(),
            hash: zone.hash(),
            dungeon: zone.island().is_dungeon(),
            empty: zone.players().is_empty(),
        };
        Self { zone: Box::new(zone), label, progress: Progress::Stopped, inputs: Vec::new() }
    }

    pub(super) fn zone(&self) -> &Zone {
        &self.zone
    }

    pub(super) fn trace(&mut self, monster: MonsterId) {
        self.zone.trace(monster);
    }

    /// Steps the zone on `inputs`, even if it is an empty copy.
    pub(super) fn force(&mut self, inputs: &[ZoneInput]) {
        inputs.clone_into(&mut self.inputs);
        self.progress = Progress::Due;
        self.run();
    }

    pub(super) fn rebind(&mut self, island: &Arc<Island>) -> Vec<Event> {
        let events = self.zone.rebind(island);
        self.relabel();
        events
    }

    pub(super) fn take_output(&mut self) -> (Drain<'_, Event>, Drain<'_, Outgoing>) {
        self.zone.take_output()
    }

    pub(super) fn id(&self) -> ZoneId {
        self.label.id
    }

    pub(super) fn hash(&self) -> Hash {
        self.label.hash
    }

    pub(super) fn is_empty_copy(&self) -> bool {
        self.label.dungeon && self.label.empty
    }

    pub(super) fn has_stepped(&self) -> bool {
        self.progress == Progress::Stepped
    }

    /// Every zone is to step, but for an empty copy with no inputs.
    pub(super) fn schedule(&mut self) {
        let stopped = self.is_empty_copy() && self.inputs.is_empty();
        self.progress = if stopped { Progress::Stopped } else { Progress::Due };
    }

    /// Takes the state of another job's zone, as if it had not stepped.
    pub(super) fn restore(&mut self, source: &Self) {
        self.zone.clone_from(&source.zone);
        (self.label, self.progress) = (source.label, Progress::Stopped);
    }

    fn relabel(&mut self) {
        (self.label.hash, self.label.empty) = (self.zone.hash(), self.zone.players().is_empty());
    }
}
