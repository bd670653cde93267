//! The bytes of a journal, as `docs/journal.md` specifies them.

mod header;
mod notes;
mod record;
mod scan;
mod tail;
mod ticks;

pub(crate) use header::{Header, Subject};
pub use notes::Focus;
pub(crate) use notes::Millis;
pub(crate) use record::{Kind, Position, Record, put_large_record, put_record};
pub(crate) use scan::Records;
pub(crate) use ticks::{Batch, Expected, Stored, Unpacker};
use waystone_core::Tick;

/// Whether a world at `tick` should be written as a keyframe. One each 30 s keeps any seek short.
pub fn keyframe_due(tick: Tick) -> bool {
    tick.0.is_multiple_of(600)
}

const SEGMENT_ENDING: &str = ".replay";

/// The name of the segment that starts at `tick`. Names sort as ticks do.
pub(crate) fn segment_name(tick: Tick) -> String {
    format!("{:020}{SEGMENT_ENDING}", tick.0)
}

/// The tick that a segment starts at, if `name` is a segment's.
pub(crate) fn segment_start(name: &str) -> Option<Tick> {
    let tick = Tick(name.strip_suffix(SEGMENT_ENDING)?.parse().ok()?);
    (segment_name(tick) == name).then_some(tick)
}

/// The field of `N` bytes at `offset`.
fn field<const N: usize>(bytes: &[u8], offset: usize) -> [u8; N] {
    std::array::from_fn(|index| bytes[offset + index])
}
