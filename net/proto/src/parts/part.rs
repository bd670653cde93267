//! One client's part as it is written, and what is kept of it until it is acknowledged.

use waystone_core::{EntityId, Length, Point, Tick, UnitId};

use super::plots::Plot;
use super::record::{Key, TURN_TICKS};
use super::scene::Scene;
use super::slots::Area;

/// Events are sent from this far, and what is within it gets most of the allowance.
pub(super) const MIDDLE_METRES: usize = 44;
/// Combat text may take this much of a part.
const EVENT_BYTES: usize = 160;

/// What the client knows of 64 slots.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Knowledge {
    /// In its cells, as of the last tick.
    pub(super) visible: u64,
    /// Sent at least once, so it must be told when they go.
    pub(super) told: u64,
    /// Due to be sent.
    pub(super) whole: u64,
    pub(super) body: u64,
    pub(super) condition: u64,
    /// It has acknowledged the present body.
    pub(super) synced: u64,
    /// It had acknowledged the body before this one, so a turn is enough.
    pub(super) one_behind: u64,
}

/// What a part held, in case it is lost.
#[derive(Debug, Default)]
pub(super) struct SentPart {
    pub(super) tick: Tick,
    pub(super) things: Vec<Sent>,
    pub(super) gone: Vec<Key>,
    pub(super) fixtures: Vec<(Plot, EntityId)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sent {
    pub(super) slot: u32,
    pub(super) whole: bool,
    pub(super) body: bool,
    pub(super) condition: bool,
}

/// A part that is being written.
pub(super) struct Part<'a> {
    pub(super) scene: &'a Scene,
    pub(super) sent_part: SentPart,
    pub(super) bytes: &'a mut Vec<u8>,
    pub(super) start: usize,
    /// No record begins once this much is used.
    pub(super) budget: usize,
    /// Whether the client has the ground that a turn would be applied over.
    pub(super) allows_turns: bool,
}

impl Part<'_> {
    pub(super) fn used(&self) -> usize {
        self.bytes.len() - self.start
    }

    pub(super) fn append(&mut self, records: [&[u8]; 2], limit: usize) -> bool {
        let fits =
            self.used() < self.budget && self.used() + records[0].len() + records[1].len() <= limit;
        if fits {
            let records = records.iter().filter(|record| !record.is_empty());
            records.for_each(|record| self.bytes.extend_from_slice(record));
        }
        fits
    }

    /// Writes as many as fit of the events in `area`, but for those that `me` is told reliably.
    pub(super) fn add_events(&mut self, me: UnitId, eye: Point, area: Area<'_>) {
        let (scene, limit) = (self.scene, self.used() + EVENT_BYTES);
        for event in &scene.events {
            let is_near = if event.is_parting {
                eye.within(Length::metres(MIDDLE_METRES as i16), scene.things[event.slot].position)
            } else {
                area.contains(event.slot)
            };
            let mut participants = event.participants.into_iter().flatten();
            if is_near && !participants.any(|id| UnitId::Player(id) == me) {
                self.append([&event.record, &[]], limit);
            }
        }
    }

    /// Writes what is due of one thing, unless that would pass `limit`.
    pub(super) fn add(&mut self, known: &mut Knowledge, slot: usize, limit: usize) -> bool {
        let (thing, bit) = (&self.scene.things[slot], 1 << (slot % 64));
        let [whole, body, condition, one_behind] =
            [known.whole, known.body, known.condition, known.one_behind].map(|set| set & bit != 0);
        let turn = self.allows_turns
            && one_behind
            && thing.turned
            && self.scene.tick.0 - thing.changed.0 < TURN_TICKS;
        let first: &[u8] = match (whole, body) {
            (true, _) => thing.whole(),
            (_, true) if turn => thing.turn(),
            (_, true) => thing.body(),
            _ => &[],
        };
        if !self.append([first, if condition && !whole { thing.condition() } else { &[] }], limit) {
            return false;
        }
        if whole || body || condition {
            self.sent_part.things.push(Sent { slot: slot as u32, whole, body, condition });
            known.told |= bit;
            [&mut known.whole, &mut known.body, &mut known.condition]
                .into_iter()
                .for_each(|set| *set &= !bit);
        }
        true
    }
}
