//! When a server writes a keyframe. An idle world's journal would be nearly all keyframes, so it has
//! few.

use waystone_core::{Input, Realm, TICKS_PER_SECOND};
use waystone_replay::keyframe_due;

/// It bounds how much a recovery must replay.
const IDLE_KEYFRAME_EVERY: u64 = 20 * 60 * TICKS_PER_SECOND as u64;

#[derive(Debug, Default)]
pub(super) struct KeyframeSchedule {
    /// Whether there has been no player and no input since the last keyframe.
    is_idle: bool,
    /// Whether one has fallen due since. It is written as soon as the world wakes.
    is_owed: bool,
}

impl KeyframeSchedule {
    /// Notes the step that `realm` has just taken.
    pub(super) fn on_step(&mut self, realm: &Realm, inputs: &[Input]) {
        self.is_idle &= inputs.is_empty() && realm.players().is_empty();
        self.is_idle &= !realm.tick().0.is_multiple_of(IDLE_KEYFRAME_EVERY);
        self.is_owed |= keyframe_due(realm.tick());
    }

    /// Whether to write one now.
    pub(super) fn take_due(&mut self) -> bool {
        let is_due = self.is_owed && !self.is_idle;
        if is_due {
            *self = Self { is_idle: true, is_owed: false };
        }
        is_due
    }
}
