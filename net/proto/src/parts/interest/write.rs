//! Which records go in a client's next part, and in what order.

use waystone_core::Tick;

use super::{Interest, MIDDLE_METRES, NEAR_METRES};
use crate::parts::in_flight::Other;
use crate::parts::knowledge::Knowledge;
use crate::parts::part::Part;
use crate::parts::record::{Key, Record};
use crate::parts::scene::Scene;
use crate::parts::slots::{BLOCK, Slots};

/// The most that a part may take: 14.4 KB a second.
const PART_BYTES: usize = 720;
/// What is this near goes first, and may fill the part.
const CLOSE_METRES: usize = 8;
/// What is not near goes out of an allowance. It grows by this much a tick, less whatever is spent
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

/// How a client's bytes are shared out over time.
#[derive(Debug)]
pub(super) struct Rations {
    /// Below zero after a record that was larger than what was left.
    allowance: isize,
    /// Whether the allowance ran out in the last part.
    pub(super) is_short: bool,
    parts: u32,
    pressing: Ring,
    close: Ring,
    near: Ring,
    middle: Ring,
    far: Ring,
}

/// The slots at one distance take turns. This is the slot at which they left off, so that whatever
/// has waited longest goes next.
#[derive(Clone, Copy, Debug, Default)]
struct Ring(u32);

impl Rations {
    pub(super) fn new() -> Self {
        let [pressing, close, near, middle, far] = [Ring::default(); 5];
        let (allowance, is_short) = (SAVED_BYTES, false);
        Self { allowance, is_short, parts: 0, pressing, close, near, middle, far }
    }

    fn earn(&mut self, bytes: usize) {
        self.allowance = (self.allowance + bytes as isize).min(SAVED_BYTES);
    }
}

impl Interest {
    /// Lets this tick go by with no part. Its allowance is kept for the next.
    pub(crate) fn stay_silent(&mut self, shedding: usize) {
        self.rations.earn(ALLOWANCE_BYTES / shedding);
    }

    /// Appends this tick's part. With `shedding` above 1, what is far gets that much less.
    pub(crate) fn write(&mut self, scene: &Scene, shedding: usize, bytes: &mut Vec<u8>) {
        let Some((own_slot, eye)) = self.own else { return };
        if self.in_flight.len() >= MOST_IN_FLIGHT {
            self.settle_oldest(scene, false);
        }
        let Self { knowledge, rations, survey, .. } = self;
        let mut part = Part {
            scene,
            in_flight: &mut self.in_flight,
            start: bytes.len(),
            bytes,
            budget: PART_BYTES,
            allows_turns: survey.is_sure(),
        };
        rations.parts = rations.parts.wrapping_add(1);
        let around = |metres: usize| scene.map.around(eye, metres);
        let (close, near, middle) =
            (around(CLOSE_METRES), around(NEAR_METRES), around(MIDDLE_METRES));

        write_own(&mut part, knowledge, own_slot, self.heard);
        while part.used() < PART_BYTES / 4
            && let Some((key, had)) = self.gone.pop_front()
        {
            write_gone(&mut part, knowledge, key, had);
        }
        part.add_events(
            self.me,
            &middle,
            std::mem::replace(&mut self.unwritten, scene.tick.next()),
        );
        let before = part.used();
        if scene.has_pressing {
            let pressing = |block| middle.slots(block) & scene.pressing[block];
            rations.pressing.write(
                &mut part,
                knowledge,
                pressing,
                (before + PRESSING_BYTES).min(NEAR_BYTES),
            );
        }
        let (pressed, limit) = (part.used(), (part.used() + FIXTURE_BYTES).min(NEAR_BYTES));
        let far_limit = if rations.parts.is_multiple_of(FAR_FIXTURES_EVERY) { limit } else { 0 };
        survey.write(&mut part, eye, limit, far_limit);
        let fixtures = part.used() - pressed;
        // The closest units keep their share of whatever those took.
        let limit = (PART_BYTES * 2 / 3 + (part.used() - before) / 2).min(NEAR_BYTES);
        rations.close.write(&mut part, knowledge, |block| close.slots(block), limit);
        rations.near.write(&mut part, knowledge, |block| near.slots(block), NEAR_BYTES);

        let left = (ALLOWANCE_BYTES / shedding).saturating_sub(part.used() - fixtures);
        rations.earn(left.max(TRICKLE_BYTES / shedding));
        let before = part.used();
        // Any allowance buys one more record, or small ones would starve a large one for good.
        part.budget = before.saturating_add_signed(rations.allowance);
        let mut write_ring = |is_far: bool| match is_far {
            true => rations.far.write(&mut part, knowledge, |_| Slots::ALL, PART_BYTES),
            false => {
                rations.middle.write(&mut part, knowledge, |block| middle.slots(block), PART_BYTES)
            }
        };
        // The furthest ring goes first on every third tick, which gives it a third of the bytes.
        let is_far_first = scene.tick.0.is_multiple_of(3);
        rations.is_short = !(write_ring(is_far_first) && write_ring(!is_far_first));
        rations.allowance -= (part.used() - before) as isize;
        part.budget = PART_BYTES;
        survey.write(&mut part, eye, PART_BYTES, LOADING_BYTES / shedding);
        self.in_flight.close(scene.tick);
    }
}

/// The client checks its prediction against every part, so each has its own body until one that
/// had it is acknowledged. A turn would not do: it can be applied only once. New details are
/// repeated too, since they say how that body moves on.
fn write_own(part: &mut Part<'_>, knowledge: &mut [Knowledge], slot: usize, heard: Tick) {
    let (known, mut own) = (&mut knowledge[slot / BLOCK], Slots::default());
    let is_altered = part.scene.things[slot].altered > heard;
    own.insert_if(slot, true);
    known.body = known.body | own & !known.synced;
    known.whole.insert_if(slot, is_altered);
    known.one_behind = known.one_behind & !own;
    _ = part.add(known, slot / BLOCK, known.due() & own, PART_BYTES);
}

fn write_gone(part: &mut Part<'_>, knowledge: &mut [Knowledge], key: Key, had: u32) {
    match part.scene.find(key, had as usize).map(|slot| (&mut knowledge[slot / BLOCK], slot)) {
        // It is back, and the client may still have it from before.
        Some((known, slot)) if known.visible.has(slot) => known.told.insert_if(slot, true),
        _ => {
            Record::Gone(key).write(part.bytes);
            part.in_flight.push_other(Other::Gone(key, had));
        }
    }
}

impl Ring {
    /// Writes what is due in `area`, round from where it left off, and says if all fitted.
    #[inline]
    fn write(
        &mut self,
        part: &mut Part<'_>,
        knowledge: &mut [Knowledge],
        area: impl Fn(usize) -> Slots,
        limit: usize,
    ) -> bool {
        let (next, blocks) = (self.0 as usize, knowledge.len());
        let mut block = next / BLOCK;
        // The first block comes round again, for its slots before `next`.
        for turn in 0..blocks + 1 {
            let known = &mut knowledge[block];
            let due = known.due() & area(block);
            if !due.is_empty() {
                let due = if turn == 0 { due & !Slots::before(next) } else { due };
                if let Err(slot) = part.add(known, block, due, limit) {
                    self.0 = slot as u32;
                    return false;
                }
            }
            block = if block + 1 < blocks { block + 1 } else { 0 };
        }
        true
    }
}
