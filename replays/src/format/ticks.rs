//! The body of a record of ticks. Nearly every input is an intent, so those are stored in columns.

use serde::Serialize;
use serde::de::DeserializeOwned;
use waystone_core::codec::{self, CodecError};
use waystone_core::{Angle, Gait, Hash, Input, Intent, PlayerId, Tick, ZoneInput};

use super::Record;
use crate::Problem;

const MOST_TICKS: u32 = 600;
/// In one tick, unless its record is written in parts.
const MOST_INPUTS: u64 = 1 << 20;
/// A batch is written once it has about this many bytes.
const FULL_BYTES: usize = 1 << 20;
/// The tag of an input that is not an intent. An intent's is its gait, plus `ATTACK`.
const OTHER: u8 = 8;
const ATTACK: u8 = 4;

/// An input of a realm or of a zone.
pub(crate) trait Stored: Serialize + DeserializeOwned {
    fn as_intent(&self) -> Option<(PlayerId, Intent)>;
    fn intent(player: PlayerId, intent: Intent) -> Self;
}

macro_rules! stored {
    ($($input:ty),+) => {$(
        impl Stored for $input {
            fn as_intent(&self) -> Option<(PlayerId, Intent)> {
                if let Self::Intent(player, intent) = *self { Some((player, intent)) } else { None }
            }

            fn intent(player: PlayerId, intent: Intent) -> Self {
                Self::Intent(player, intent)
            }
        }
    )+};
}
stored!(Input, ZoneInput);

/// The columns, in the order they are stored.
#[derive(Clone, Copy)]
enum Column {
    Counts,
    Tags,
    Players,
    Headings,
    Others,
    Hashes,
}
type Columns<T> = [T; 6];

/// Ticks that are not yet in a record. All have a hash, or none has.
#[derive(Default)]
pub(crate) struct Batch {
    ticks: u32,
    last_hash: Option<Hash>,
    columns: Columns<Vec<u8>>,
    /// A tick has too many inputs for an ordinary record.
    pub(crate) is_large: bool,
}

impl Batch {
    /// Whether the batch must be written out before a tick with this hash is added.
    pub(crate) fn is_closed_to(&self, hash: Option<Hash>) -> bool {
        self.ticks == MOST_TICKS
            || self.last_hash.is_some() != hash.is_some()
            || self.columns.iter().map(Vec::len).sum::<usize>() > FULL_BYTES
    }

    pub(crate) fn push(&mut self, inputs: &[impl Stored], hash: Option<Hash>) {
        self.is_large |= inputs.len() as u64 > MOST_INPUTS;
        self.put(Column::Counts, &(inputs.len() as u64));
        let mut last = 0;
        for input in inputs {
            let Some((player, intent)) = input.as_intent() else {
                self.put(Column::Tags, &OTHER);
                self.put(Column::Others, input);
                continue;
            };
            let gait = match intent.gait {
                Gait::Still => 0,
                Gait::Walk => 1,
                Gait::Run => 2,
            };
            self.put(Column::Tags, &(gait | if intent.attack { ATTACK } else { 0 }));
            self.put(Column::Players, &player.0.wrapping_sub(last).cast_signed());
            self.put(Column::Headings, &intent.heading.0.to_le_bytes());
            last = player.0;
        }
        hash.iter().for_each(|hash| self.put(Column::Hashes, &(hash.0 as u32).to_le_bytes()));
        (self.ticks, self.last_hash) = (self.ticks + 1, hash);
    }

    /// The record's body, if there are any ticks. It leaves the batch empty.
    pub(crate) fn take(&mut self) -> Option<Vec<u8>> {
        let Self { ticks, last_hash, columns, .. } = std::mem::take(self);
        let lengths = columns.each_ref().map(|column| column.len() as u64);
        (ticks > 0)
            .then(|| [codec::encode(&(ticks, last_hash, lengths)), columns.concat()].concat())
    }

    fn put(&mut self, column: Column, value: &impl Serialize) {
        codec::encode_into(value, &mut self.columns[column as usize]);
    }
}

/// Reads a record's ticks one at a time.
#[derive(Default)]
pub(crate) struct Unpacker {
    offset: u64,
    body: Vec<u8>,
    /// What is left of each column.
    columns: Columns<std::ops::Range<usize>>,
    /// The tick before the next one.
    tick: Tick,
    last_tick: Tick,
    last_hash: Option<Hash>,
    is_large: bool,
}

/// What the journal knows of a tick's hash: the bits under a mask.
#[derive(Clone, Copy)]
pub(crate) struct Expected {
    bits: u64,
    mask: u64,
}

impl Expected {
    pub(crate) fn allows(self, hash: Hash) -> bool {
        hash.0 & self.mask == self.bits
    }
}

impl Unpacker {
    pub(crate) fn new(record: &Record, body: Vec<u8>) -> Result<Self, Problem> {
        let mut rest = &body[..];
        let (ticks, last_hash, lengths): (u32, _, Columns<u64>) =
            codec::decode_front(&mut rest).map_err(|error| record.damaged(error))?;
        let fits = lengths.into_iter().map(u128::from).sum::<u128>() == rest.len() as u128;
        let before = record.tick.0.checked_sub(ticks.into());
        let Some(before) = before.filter(|_| fits && (1..=MOST_TICKS).contains(&ticks)) else {
            return Err(record.damaged("a record's ticks or columns do not add up"));
        };
        let mut end = body.len() - rest.len();
        let columns = lengths.map(|length| {
            end += length as usize;
            end - length as usize..end
        });
        let (offset, last_tick, is_large) = (record.at.offset, record.tick, record.is_large());
        Ok(Self { offset, body, columns, tick: Tick(before), last_tick, last_hash, is_large })
    }

    /// The tick that the next one follows.
    pub(crate) fn tick(&self) -> Tick {
        self.tick
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.tick == self.last_tick
    }

    /// Replaces `inputs` with the next tick's.
    pub(crate) fn next<I: Stored>(&mut self, inputs: &mut Vec<I>) -> Result<Expected, Problem> {
        self.tick = self.tick.next();
        self.decode(inputs).map_err(|error| {
            self.last_tick = self.tick;
            Problem::undecodable(self.offset, format_args!("tick {}", self.tick), error)
        })
    }

    fn decode<I: Stored>(&mut self, inputs: &mut Vec<I>) -> Result<Expected, CodecError> {
        let malformed = |reason: &str| Err(CodecError::Malformed(reason.into()));
        inputs.clear();
        let count: u64 = self.take(Column::Counts)?;
        if count > MOST_INPUTS && !self.is_large {
            return malformed("it has too many inputs");
        }
        let mut player = 0_u32;
        for _ in 0..count {
            let tag: u8 = self.take(Column::Tags)?;
            let gait = match tag & !ATTACK {
                0 => Gait::Still,
                1 => Gait::Walk,
                2 => Gait::Run,
                _ if tag == OTHER => {
                    inputs.push(self.take(Column::Others)?);
                    continue;
                }
                _ => return malformed("an input has an unknown tag"),
            };
            player = player.wrapping_add_signed(self.take(Column::Players)?);
            let heading = Angle(u16::from_le_bytes(self.take(Column::Headings)?));
            let intent = Intent { gait, heading, attack: tag & ATTACK != 0 };
            inputs.push(I::intent(PlayerId(player), intent));
        }
        let Some(last) = self.last_hash else { return Ok(Expected { bits: 0, mask: 0 }) };
        let low = u64::from(u32::from_le_bytes(self.take(Column::Hashes)?));
        let mask = if self.is_spent() { u64::MAX } else { u32::MAX.into() };
        Ok(Expected { bits: (last.0 >> 32 << 32 | low) & mask, mask })
    }

    fn take<T: DeserializeOwned>(&mut self, column: Column) -> Result<T, CodecError> {
        let range = &mut self.columns[column as usize];
        let mut bytes = &self.body[range.clone()];
        let value = codec::decode_front(&mut bytes)?;
        range.start = range.end - bytes.len();
        Ok(value)
    }
}
