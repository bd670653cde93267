//! One client's part, as it is written.

use waystone_core::{PlayerId, Tick};

use super::in_flight::InFlight;
use super::knowledge::{Knowledge, Records};
use super::map::Area;
use super::scene::Scene;
use super::slots::Slots;

/// This tick's combat text may take this much of a part, and that of earlier ticks half as much.
const EVENT_BYTES: usize = 160;

/// A part that is being written.
pub(super) struct Part<'a> {
    pub(super) scene: &'a Scene,
    pub(super) in_flight: &'a mut InFlight,
    pub(super) bytes: &'a mut Vec<u8>,
    pub(super) start: usize,
    /// No record begins once this much is used.
    pub(super) budget: usize,
    /// Whether the client has the ground that a turn would be applied over.
    pub(super) allows_turns: bool,
}

impl Part<'_> {
    #[inline]
    pub(super) fn used(&self) -> usize {
        self.bytes.len() - self.start
    }

    pub(super) fn append(&mut self, record: &[u8], limit: usize) -> bool {
        let fits = self.fits(record.len(), limit);
        if fits {
            self.bytes.extend_from_slice(record);
        }
        fits
    }

    /// Writes as many as fit of the events in `area` from `first` on, but for those that `me` is
    /// told reliably.
    pub(super) fn add_events(&mut self, me: PlayerId, area: &Area<'_>, first: Tick) {
        let scene = self.scene;
        let mut events =
            scene.events.since(first).filter(|event| event.is_for(me, area)).peekable();
        let limit = self.used() + EVENT_BYTES / 2;
        while let Some(earlier) = events.next_if(|event| event.tick < scene.tick) {
            self.append(&earlier.record, limit);
        }
        let limit = self.used() + EVENT_BYTES;
        events.for_each(|event| _ = self.append(&event.record, limit));
    }

    /// Writes what is due of some of a block's `slots`. It returns the first that would pass `limit`.
    #[inline]
    pub(super) fn add(
        &mut self,
        known: &mut Knowledge,
        block: usize,
        slots: Slots,
        limit: usize,
    ) -> Result<(), usize> {
        let Scene { things, briefs, turns, .. } = self.scene;
        let turns =
            if self.allows_turns { known.one_behind & turns[block] } else { Slots::default() };
        let has_more = known.whole | known.condition;
        for slot in slots.iter(block) {
            let (as_turn, mut records) = (turns.has(slot), Records::BODY);
            let brief = &briefs[slot][usize::from(as_turn)];
            let fits = if has_more.has(slot) || brief.len() == 0 {
                records = known.due_of(slot);
                self.append(things[slot].run(records, as_turn), limit)
            } else {
                self.fits(brief.len(), limit).then(|| brief.append_to(self.bytes)).is_some()
            };
            if !fits {
                known.sent(slots & Slots::before(slot));
                return Err(slot);
            }
            self.in_flight.push(slot, records);
        }
        known.sent(slots);
        Ok(())
    }

    #[inline]
    fn fits(&self, length: usize, limit: usize) -> bool {
        self.used() < self.budget && self.used() + length <= limit
    }
}
