//! What one client's unacknowledged parts held, in case they are lost.
//!
//! Every part shares the same two queues, so that a client's turn reads little memory.

use std::collections::VecDeque;

use waystone_core::{EntityId, Tick};

use super::knowledge::Records;
use super::plots::Plot;
use super::record::Key;
use crate::prefetch::prefetch;

/// The records of a thing that has a slot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sent {
    pub(super) slot: u32,
    pub(super) records: Records,
}

/// Any other record.
#[derive(Clone, Copy, Debug)]
pub(super) enum Other {
    /// With the slot that it had.
    Gone(Key, u32),
    Fixture(Plot, EntityId),
}

/// A part's tick, and how much of each queue is its own.
#[derive(Clone, Copy, Debug)]
struct Span {
    tick: Tick,
    things: u32,
    others: u32,
}

#[derive(Debug, Default)]
pub(super) struct InFlight {
    parts: VecDeque<Span>,
    things: VecDeque<Sent>,
    others: VecDeque<Other>,
    /// How much of each queue belongs to `parts`. The rest is of the part that is being written.
    closed: (u32, u32),
}

impl InFlight {
    pub(super) fn len(&self) -> usize {
        self.parts.len()
    }

    pub(super) fn prefetch(&self) {
        self.parts.front().into_iter().chain(self.parts.back()).for_each(prefetch);
        self.others.front().into_iter().for_each(prefetch);
        let (front, back) = self.things.as_slices();
        prefetch(front);
        prefetch(back);
    }

    pub(super) fn oldest(&self) -> Option<Tick> {
        Some(self.parts.front()?.tick)
    }

    #[inline]
    pub(super) fn push(&mut self, slot: usize, records: Records) {
        self.things.push_back(Sent { slot: slot as u32, records });
    }

    pub(super) fn push_other(&mut self, other: Other) {
        self.others.push_back(other);
    }

    /// Makes what has been pushed the part of `tick`.
    pub(super) fn close(&mut self, tick: Tick) {
        let (things, others) = (self.things.len() as u32, self.others.len() as u32);
        let closed = std::mem::replace(&mut self.closed, (things, others));
        self.parts.push_back(Span { tick, things: things - closed.0, others: others - closed.1 });
    }

    /// Takes out the oldest part.
    #[inline]
    pub(super) fn pop(
        &mut self,
    ) -> Option<(Tick, impl Iterator<Item = Sent>, impl Iterator<Item = Other>)> {
        let Span { tick, things, others } = self.parts.pop_front()?;
        self.closed = (self.closed.0 - things, self.closed.1 - others);
        Some((tick, self.things.drain(..things as usize), self.others.drain(..others as usize)))
    }
}
