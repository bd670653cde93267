//! What one client knows of a scene, and which records it gets next.
//!
//! Most records are sent once. Only if a part is lost are its things sent again, as they are by then.

use std::collections::VecDeque;

use waystone_core::{Tick, UnitId};

use super::part::{Knowledge, MIDDLE_METRES, Part, SentPart};
use super::record::{Key, Record};
use super::scene::Scene;
use super::slots::slots_in;
use super::survey::Survey;

/// The most that a part may take: 14.4 KB a second.
const PART_BYTES: usize = 720;
/// What is this near goes first, and may fill the part.
const CLOSE_METRES: usize = 8;
const NEAR_METRES: usize = 20;
/// What is further goes out of an allowance. It grows by this much a tick, less whatever is spent
/// on what is near.
const ALLOWANCE_BYTES: usize = 110;
/// What is far always gets this much, so that a crowd cannot starve it.
const TRICKLE_BYTES: usize = 24;
const NEAR_BYTES: usize = PART_BYTES - 2 * TRICKLE_BYTES;
/// The allowance starts at this and stops at this, so a new view fills quickly.
const SAVED_BYTES: isize = 3000;
/// Pressing entities may take this much, ahead of the units.
const PRESSING_BYTES: usize = 240;
/// Near fixtures may take this much next. So may far ones, in one part of so many.
const FIXTURE_BYTES: usize = 160;
const FAR_FIXTURES_EVERY: u32 = 4;
/// Far fixtures may fill a part that has room up to this much.
const LOADING_BYTES: usize = 480;
/// A part is taken as lost after this many more, even if nothing says so.
const MOST_IN_FLIGHT: usize = 32;

#[derive(Debug)]
pub(crate) struct Interest {
    knowledge: Vec<Knowledge>,
    survey: Survey,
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
    parts: u32,
}

impl Interest {
    pub(crate) fn new() -> Self {
        Self {
            knowledge: Vec::new(),
            survey: Survey::default(),
            gone: VecDeque::new(),
            in_flight: VecDeque::new(),
            spare: Vec::new(),
            cursors: [0; 5],
            heard: Tick(0),
            allowance: SAVED_BYTES,
            parts: 0,
        }
    }

    /// Notes what changed in the scene, as seen by `me`. It must be called at every tick.
    pub(crate) fn observe(&mut self, scene: &Scene, me: UnitId) {
        let Some(eye) = scene.slot(me).map(|slot| scene.things[slot].position) else { return };
        self.survey.observe(&scene.fixtures, eye);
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
            allows_turns: self.survey.is_sure(),
        };
        self.parts = self.parts.wrapping_add(1);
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
        let (pressed, limit) = (part.used(), (part.used() + FIXTURE_BYTES).min(NEAR_BYTES));
        let far_limit = if self.parts.is_multiple_of(FAR_FIXTURES_EVERY) { limit } else { 0 };
        self.survey.write(&mut part, eye, limit, far_limit);
        let fixtures = part.used() - pressed;
        // The closest units keep their share of whatever those took.
        let limit = (PART_BYTES * 2 / 3 + (part.used() - before) / 2).min(NEAR_BYTES);
        self.write_ring(&mut part, 0, |index| close.word(index), limit);
        self.write_ring(&mut part, 1, |index| near.word(index), NEAR_BYTES);

        let earned = (ALLOWANCE_BYTES / shedding)
            .saturating_sub(part.used() - fixtures)
            .max(TRICKLE_BYTES / shedding);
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
        part.budget = PART_BYTES;
        self.survey.write(&mut part, eye, PART_BYTES, LOADING_BYTES / shedding);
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
        for (plot, id) in sent_part.fixtures.drain(..) {
            self.survey.settle(plot, id, sent_part.tick, arrived);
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
