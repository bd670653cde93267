//! What one client knows of a scene, and which records it gets next.
//!
//! Most records are sent once. Only if a part is lost are its things sent again, as they are by then.

use std::collections::VecDeque;

use waystone_core::{Length, Point, Tick, UnitId};

use super::record::{Key, Record, TURN_TICKS};
use super::scene::Scene;
use super::slots::{Area, slots_in};

/// The most that a part may take: 14.4 KB a second.
const PART_BYTES: usize = 720;
/// What is this near goes first, and may fill the part.
const CLOSE_METRES: usize = 8;
const NEAR_METRES: usize = 20;
/// What is further goes out of an allowance, and this much of the view gets most of it.
const MIDDLE_METRES: usize = 44;
/// The allowance grows by this much a tick, less whatever is spent on what is near.
const ALLOWANCE_BYTES: usize = 110;
/// What is far always gets this much, so that a crowd cannot starve it.
const TRICKLE_BYTES: usize = 24;
const NEAR_BYTES: usize = PART_BYTES - 2 * TRICKLE_BYTES;
/// The allowance starts at this and stops at this, so a new view fills quickly.
const SAVED_BYTES: isize = 3000;
/// Combat text may take this much of a part.
const EVENT_BYTES: usize = 160;
/// Pressing entities may take this much, ahead of the units.
const PRESSING_BYTES: usize = 240;
/// A part is taken as lost after this many more, even if nothing says so.
const MOST_IN_FLIGHT: usize = 32;

/// What the client knows of 64 slots.
#[derive(Clone, Copy, Debug, Default)]
struct Knowledge {
    /// In its cells, as of the last tick.
    visible: u64,
    /// Sent at least once, so it must be told when they go.
    told: u64,
    /// Due to be sent.
    whole: u64,
    body: u64,
    condition: u64,
    /// It has acknowledged the present body.
    synced: u64,
    /// It had acknowledged the body before this one, so a turn is enough.
    one_behind: u64,
}

/// What a part held, in case it is lost.
#[derive(Debug, Default)]
struct SentPart {
    tick: Tick,
    things: Vec<Sent>,
    gone: Vec<Key>,
}

#[derive(Clone, Copy, Debug)]
struct Sent {
    slot: u32,
    whole: bool,
    body: bool,
    condition: bool,
}

#[derive(Debug)]
pub(crate) struct Interest {
    knowledge: Vec<Knowledge>,
    gone: VecDeque<Key>,
    in_flight: VecDeque<SentPart>,
    /// Spent parts, for their allocations.
    spare: Vec<SentPart>,
    /// Where each ring left off, so that whatever has waited longest in it goes next.
    cursors: [usize; 5],
    /// The newest part that is known to have arrived.
    heard: Tick,
    /// Below zero after a record that was larger than what was left.
    allowance: isize,
}

impl Interest {
    pub(crate) fn new() -> Self {
        Self {
            knowledge: Vec::new(),
            gone: VecDeque::new(),
            in_flight: VecDeque::new(),
            spare: Vec::new(),
            cursors: [0; 5],
            heard: Tick(0),
            allowance: SAVED_BYTES,
        }
    }

    /// Notes what changed in the scene, as seen by `me`. It must be called at every tick.
    pub(crate) fn observe(&mut self, scene: &Scene, me: UnitId) {
        let Some(eye) = scene.slot(me).map(|slot| scene.things[slot].position) else { return };
        self.knowledge.resize(scene.words(), Knowledge::default());
        let (cells, changes) = (scene.map.cells(eye), &scene.changes);
        for (index, known) in self.knowledge.iter_mut().enumerate() {
            let (visible, moved) = (cells.word(index), changes.body.0[index]);
            self.gone
                .extend(slots_in(index, known.told & !visible).map(|slot| scene.things[slot].key));
            let entered = visible & !known.visible;
            *known = Knowledge {
                visible,
                told: known.told & visible,
                whole: (known.whole | changes.whole.0[index] | entered) & visible,
                body: (known.body | moved) & visible,
                condition: (known.condition | changes.condition.0[index]) & visible,
                synced: known.synced & !moved & visible,
                one_behind: (known.one_behind & !moved | known.synced & moved) & visible,
            };
        }
    }

    /// Appends this tick's part. With `shedding` above 1, what is far gets that much less.
    pub(crate) fn write(
        &mut self,
        scene: &Scene,
        me: UnitId,
        shedding: usize,
        bytes: &mut Vec<u8>,
    ) {
        let Some(own_slot) = scene.slot(me) else { return };
        if self.in_flight.len() >= MOST_IN_FLIGHT {
            self.settle_oldest(scene, false);
        }
        let mut part = Part {
            scene,
            sent_part: self.spare.pop().unwrap_or_default(),
            start: bytes.len(),
            bytes,
            budget: PART_BYTES,
        };
        part.sent_part.tick = scene.tick;
        let eye = scene.things[own_slot].position;
        let [close, near, middle] =
            [CLOSE_METRES, NEAR_METRES, MIDDLE_METRES].map(|metres| scene.map.around(eye, metres));

        self.write_own(&mut part, own_slot);
        self.write_gone(&mut part);
        part.add_events(me, eye, middle);
        let before = part.used();
        let pressing = |index| middle.word(index) & scene.pressing.0[index];
        self.write_ring(&mut part, 4, pressing, (before + PRESSING_BYTES).min(NEAR_BYTES));
        // The closest units keep their share of whatever those took.
        let limit = (PART_BYTES * 2 / 3 + (part.used() - before) / 2).min(NEAR_BYTES);
        self.write_ring(&mut part, 0, |index| close.word(index), limit);
        self.write_ring(&mut part, 1, |index| near.word(index), NEAR_BYTES);

        let earned =
            (ALLOWANCE_BYTES / shedding).saturating_sub(part.used()).max(TRICKLE_BYTES / shedding);
        self.allowance = (self.allowance + earned as isize).min(SAVED_BYTES);
        let before = part.used();
        // Any allowance buys one more record, or small ones would starve a large one for good.
        part.budget = before.saturating_add_signed(self.allowance);
        // The furthest ring goes first on every third tick, which gives it a third of the bytes.
        let rings = [(2, middle), (3, scene.map.cells(eye))];
        let first = usize::from(scene.tick.0.is_multiple_of(3));
        for (ring, area) in [rings[first], rings[1 - first]] {
            if !self.write_ring(&mut part, ring, |index| area.word(index), PART_BYTES) {
                break;
            }
        }
        self.allowance -= (part.used() - before) as isize;
        self.in_flight.push_back(part.sent_part);
    }

    /// Hears which parts the client applied. It drops any that is overtaken, so a gap is a loss.
    pub(crate) fn acknowledge(&mut self, scene: &Scene, applied: Tick, missed: u32) {
        while let Some(age) =
            self.in_flight.front().and_then(|sent_part| applied.0.checked_sub(sent_part.tick.0))
        {
            self.settle_oldest(scene, age < 32 && missed >> age & 1 == 0);
        }
    }

    fn settle_oldest(&mut self, scene: &Scene, arrived: bool) {
        let Some(mut sent_part) = self.in_flight.pop_front() else { return };
        if arrived {
            self.heard = sent_part.tick;
        }
        for sent in sent_part.things.drain(..) {
            let slot = sent.slot as usize;
            let known = &mut self.knowledge[slot / 64];
            let bit = 1 << (slot % 64) & known.visible;
            let bit_if = |flag: bool| if flag { bit } else { 0 };
            if arrived {
                known.synced |= bit_if(
                    (sent.whole || sent.body) && scene.things[slot].changed <= sent_part.tick,
                ) & !known.whole;
            } else {
                // If the slot has a new thing by now, sending it again does no harm.
                let is_unit = matches!(scene.things[slot].key, Key::Unit(_));
                known.whole |= bit_if(sent.whole);
                known.body |= bit_if(sent.body && is_unit);
                known.condition |= bit_if(sent.condition && is_unit);
                known.one_behind &= !bit;
            }
        }
        self.gone.extend(sent_part.gone.drain(..).filter(|_| !arrived));
        self.spare.push(sent_part);
    }

    /// The client checks its prediction against every part, so each has its own body until one that
    /// had it is acknowledged. A turn would not do: it can be applied only once. New details are
    /// repeated too, since they say how that body moves on.
    fn write_own(&mut self, part: &mut Part<'_>, slot: usize) {
        let (known, bit) = (&mut self.knowledge[slot / 64], 1 << (slot % 64));
        known.body |= bit & !known.synced;
        if part.scene.things[slot].altered > Some(self.heard) {
            known.whole |= bit;
        }
        known.one_behind &= !bit;
        part.add(known, slot, PART_BYTES);
    }

    fn write_gone(&mut self, part: &mut Part<'_>) {
        while part.used() < PART_BYTES / 4
            && let Some(key) = self.gone.pop_front()
        {
            match part
                .scene
                .slot_of(key)
                .map(|slot| (&mut self.knowledge[slot / 64], 1 << (slot % 64)))
            {
                // It is back, and the client may still have it from before.
                Some((known, bit)) if known.visible & bit != 0 => known.told |= bit,
                _ => {
                    Record::Gone(key).write(part.bytes);
                    part.sent_part.gone.push(key);
                }
            }
        }
    }

    /// Writes what is due in `area`, round from where this ring left off, and says if all fitted.
    fn write_ring(
        &mut self,
        part: &mut Part<'_>,
        ring: usize,
        area: impl Fn(usize) -> u64,
        limit: usize,
    ) -> bool {
        let (first, words) = (self.cursors[ring] / 64, self.knowledge.len());
        let from_cursor = u64::MAX << (self.cursors[ring] % 64);
        let passes = (first..words).chain(0..=first).enumerate();
        for (pass, index) in passes {
            let known = &mut self.knowledge[index];
            let due = (known.whole | known.body | known.condition)
                & if pass == 0 { from_cursor } else { u64::MAX };
            if due == 0 {
                continue;
            }
            if let Some(slot) =
                slots_in(index, due & area(index)).find(|&slot| !part.add(known, slot, limit))
            {
                self.cursors[ring] = slot;
                return false;
            }
        }
        true
    }
}

/// A part that is being written.
struct Part<'a> {
    scene: &'a Scene,
    sent_part: SentPart,
    bytes: &'a mut Vec<u8>,
    start: usize,
    /// No record begins once this much is used.
    budget: usize,
}

impl Part<'_> {
    fn used(&self) -> usize {
        self.bytes.len() - self.start
    }

    fn append(&mut self, records: [&[u8]; 2], limit: usize) -> bool {
        let fits =
            self.used() < self.budget && self.used() + records[0].len() + records[1].len() <= limit;
        if fits {
            let records = records.iter().filter(|record| !record.is_empty());
            records.for_each(|record| self.bytes.extend_from_slice(record));
        }
        fits
    }

    /// Writes as many as fit of the events in `area`, but for those that `me` is told reliably.
    fn add_events(&mut self, me: UnitId, eye: Point, area: Area<'_>) {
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
    fn add(&mut self, known: &mut Knowledge, slot: usize, limit: usize) -> bool {
        let (thing, bit) = (&self.scene.things[slot], 1 << (slot % 64));
        let [whole, body, condition, one_behind] =
            [known.whole, known.body, known.condition, known.one_behind].map(|set| set & bit != 0);
        let turn = one_behind && thing.turned && self.scene.tick.0 - thing.changed.0 < TURN_TICKS;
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
