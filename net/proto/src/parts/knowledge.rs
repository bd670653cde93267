//! What one client knows of a scene's slots, and what is due to it, a block at a time.

use super::scene::Changes;
use super::slots::Slots;

/// Which records of one thing are due, or were sent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Records {
    pub(super) whole: bool,
    pub(super) body: bool,
    pub(super) condition: bool,
}

impl Records {
    pub(super) const BODY: Self = Self { whole: false, body: true, condition: false };
}

/// What the client knows of one block.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Knowledge {
    /// In its cells, as of the last tick.
    pub(super) visible: Slots,
    /// Sent at least once, so it must be told when they go.
    pub(super) told: Slots,
    /// Due to be sent.
    pub(super) whole: Slots,
    pub(super) body: Slots,
    pub(super) condition: Slots,
    /// It has acknowledged the present body.
    pub(super) synced: Slots,
    /// It had acknowledged the body before this one, so a turn is enough.
    pub(super) one_behind: Slots,
}

impl Knowledge {
    #[inline]
    pub(super) fn due(&self) -> Slots {
        self.whole | self.body | self.condition
    }

    #[inline]
    pub(super) fn due_of(&self, slot: usize) -> Records {
        let (whole, body) = (self.whole.has(slot), self.body.has(slot));
        Records { whole, body, condition: self.condition.has(slot) }
    }

    /// Takes in one tick, and returns the slots that the client must be told have left its view.
    #[inline]
    pub(super) fn observe(&mut self, visible: Slots, changes: &Changes) -> Slots {
        let (left, synced) = (self.told & !visible, self.synced & self.visible & !self.whole);
        self.told = self.told & visible;
        self.whole = (self.whole | changes.whole | !self.visible) & visible;
        self.visible = visible;
        self.body = (self.body | changes.body) & visible;
        self.condition = (self.condition | changes.condition) & visible;
        self.one_behind = (self.one_behind & !changes.body | synced & changes.body) & visible;
        self.synced = synced & !changes.body & visible;
        left
    }

    /// Notes that all that was due of these slots is in a part.
    #[inline]
    pub(super) fn sent(&mut self, slots: Slots) {
        self.told = self.told | slots;
        (self.whole, self.body, self.condition) =
            (self.whole & !slots, self.body & !slots, self.condition & !slots);
    }

    /// Notes that `records` arrived. `is_current` says that the body has not changed since.
    #[inline]
    pub(super) fn arrived(&mut self, slot: usize, records: Records, is_current: bool) {
        // Whatever is not visible, or is due whole, is left out at the next `observe`.
        self.synced.insert_if(slot, (records.whole | records.body) & is_current);
    }

    /// Notes that `records` were lost. If the slot has a new thing by now, sending that does no harm.
    pub(super) fn lost(&mut self, slot: usize, records: Records, is_unit: bool) {
        if self.visible.has(slot) {
            self.whole.insert_if(slot, records.whole);
            self.body.insert_if(slot, records.body && is_unit);
            self.condition.insert_if(slot, records.condition && is_unit);
            self.one_behind.remove(slot);
        }
    }
}
