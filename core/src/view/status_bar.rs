//! The statuses on a unit, as everyone near sees them.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::content::{Content, Status};
use crate::{StatusId, Tick, Ticks, caps};

/// The statuses that a unit was given, in the order that it got them. It is small and `Copy`,
/// because a server compares every unit's at every tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StatusBar([Entry; caps::STATUSES]);

/// One with no stacks is empty, and so are all after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Entry {
    /// The status's position in content.
    index: u8,
    stacks: u8,
    /// The low bits of the tick at which it ends, if `has_end`.
    ends: u32,
    has_end: bool,
}

/// One status on a unit.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShownStatus<'a> {
    /// Which.
    pub id: StatusId,
    /// What content says of it.
    pub status: &'a Status,
    /// How many times it has piled up.
    pub stacks: u32,
    /// How long it has left, if it ends.
    pub left: Option<Ticks>,
}

impl StatusBar {
    pub(crate) fn new(
        content: &Content,
        held: impl Iterator<Item = (StatusId, u32, Option<Tick>)>,
    ) -> Self {
        let entries = held.map(|(id, stacks, ends)| Entry {
            index: content.statuses.range(..id).count() as u8,
            stacks: stacks as u8,
            ends: ends.map_or(0, |tick| tick.0 as u32),
            has_end: ends.is_some(),
        });
        Self::of(entries)
    }

    /// Each of them, as of `now`.
    pub fn iter(self, content: &Content, now: Tick) -> impl Iterator<Item = ShownStatus<'_>> {
        self.entries().filter_map(move |Entry { index, stacks, ends, has_end }| {
            let (&id, status) = content.statuses.iter().nth(index.into())?;
            let left = Ticks((ends.wrapping_sub(now.0 as u32) as i32).max(0) as u32);
            Some(ShownStatus { id, status, stacks: stacks.into(), left: has_end.then_some(left) })
        })
    }

    fn of(entries: impl Iterator<Item = Entry>) -> Self {
        let mut bar = Self::default();
        bar.0.iter_mut().zip(entries).for_each(|(slot, entry)| *slot = entry);
        bar
    }

    fn entries(self) -> impl Iterator<Item = Entry> {
        self.0.into_iter().take_while(|entry| entry.stacks > 0)
    }
}

impl Serialize for StatusBar {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0[..self.entries().count()].serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for StatusBar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::of(Vec::deserialize(deserializer)?.into_iter()))
    }
}
