//! A scene's recent events. They are kept for as long as a client may go without a part.

use std::collections::VecDeque;

use waystone_core::{Event, PlayerId, Point, Tick};

use super::map::Area;
use super::record::Record;
use crate::message::MOST_SILENT_TICKS;

/// An event for those near a unit.
#[derive(Debug)]
pub(super) struct NearEvent {
    pub(super) tick: Tick,
    pub(super) at: Point,
    pub(super) is_urgent: bool,
    /// They are told reliably instead.
    participants: [Option<PlayerId>; 2],
    pub(super) record: Vec<u8>,
}

impl NearEvent {
    #[inline]
    pub(super) fn is_for(&self, me: PlayerId, area: &Area<'_>) -> bool {
        area.holds(self.at) && !self.participants.contains(&Some(me))
    }
}

/// In the order of their ticks. Of each tick's, the urgent ones come first.
#[derive(Debug, Default)]
pub(super) struct Events(VecDeque<NearEvent>);

impl Events {
    pub(super) fn expire(&mut self, now: Tick) {
        while self.0.pop_front_if(|event| now.since(event.tick) > MOST_SILENT_TICKS).is_some() {}
    }

    pub(super) fn push(&mut self, tick: Tick, at: Point, event: &Event) {
        let (is_urgent, mut record) = (event.is_urgent(), Vec::new());
        Record::Event(event.clone()).write(&mut record);
        let is_ahead = |other: &NearEvent| other.tick < tick || other.is_urgent || !is_urgent;
        let (place, participants) = (self.0.partition_point(is_ahead), event.participants());
        self.0.insert(place, NearEvent { tick, at, is_urgent, participants, record });
    }

    #[inline]
    pub(super) fn since(&self, first: Tick) -> impl Iterator<Item = &NearEvent> {
        self.0.range(self.0.partition_point(|event| event.tick < first)..)
    }
}
