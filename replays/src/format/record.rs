//! One record: a head that checks itself, a compressed body, and a chained checksum.

use std::io;

use waystone_core::Tick;
use xxhash_rust::xxh3::xxh3_64_with_seed;
use zstd::bulk::{Compressor, Decompressor};

use super::field;
use crate::Problem;

/// A record's first and last byte. No one flipped bit makes it zero, as a lost write does.
const MARK: u8 = 0xa5;
const FOLLOWS_SYNC: u8 = 1;
/// The most that a body may hold, once decompressed.
const MOST_BODY_BYTES: u32 = 64 << 20;
/// How much of a large body goes in each part.
const PART_BYTES: usize = 16 << 20;
/// A part unpacks to at most this many times its size. A large body has no limit, so this is what
/// keeps a small hostile file from filling memory.
const MOST_PART_RATIO: u32 = 16;
/// Starts a Zstandard frame that decoders pass over.
const SKIPPABLE_FRAME: u32 = 0x184d_2a50;

/// What a record holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind(pub(crate) u8);

impl Kind {
    pub(crate) const CONTENT: Self = Self(1);
    pub(crate) const KEYFRAME: Self = Self(2);
    pub(crate) const TICKS: Self = Self(3);
    pub(crate) const END: Self = Self(4);
    /// A keyframe that is packed with the one before it as a dictionary. Stopped dungeons and bags
    /// are most of a keyframe, and seldom differ from one to the next.
    pub(crate) const NEXT_KEYFRAME: Self = Self(5);
    /// Some of a large body. The next record of another kind, which is empty, says what it is.
    pub(super) const PART: Self = Self(6);
    /// When the next tick was played. It holds up to the next keyframe or end.
    pub(crate) const CLOCK: Self = Self(128);
    /// Where a viewer should look.
    pub(crate) const FOCUS: Self = Self(129);

    /// Whether a reader that does not know the kind may pass over it.
    pub(crate) fn is_skippable(self) -> bool {
        self.0 >= 128
    }
}

/// A place between two records, with all that is needed to read or write on from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) offset: u64,
    /// The checksum of what came before.
    pub(crate) chain: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Head {
    kind: Kind,
    /// Everything before this record was on disk when it was written.
    pub(super) follows_sync: bool,
    packed_bytes: u32,
    body_bytes: u32,
    pub(super) tick: Tick,
}

impl Head {
    pub(super) const BYTES: usize = 23;
    const TAIL_BYTES: usize = 9;

    /// The head that `bytes` start with, if it is sound and belongs at `offset`.
    pub(super) fn parse(bytes: &[u8], offset: u64) -> Option<Self> {
        let sound = bytes[0] == MARK && bytes[19..Self::BYTES] == head_sum(&bytes[..19], offset);
        sound.then(|| Self {
            kind: Kind(bytes[1]),
            follows_sync: bytes[2] & FOLLOWS_SYNC != 0,
            packed_bytes: u32::from_le_bytes(field(bytes, 3)),
            body_bytes: u32::from_le_bytes(field(bytes, 7)),
            tick: Tick(u64::from_le_bytes(field(bytes, 11))),
        })
    }

    /// The length of the whole record, unless it is past the limit.
    pub(super) fn record_bytes(self) -> Option<usize> {
        let most = match self.kind {
            Kind::PART => self.packed_bytes.saturating_mul(MOST_PART_RATIO).min(MOST_BODY_BYTES),
            _ => MOST_BODY_BYTES,
        };
        (self.body_bytes <= most && self.packed_bytes <= 2 * MOST_BODY_BYTES)
            .then(|| Self::BYTES + self.packed_bytes as usize + Self::TAIL_BYTES)
    }
}

fn head_sum(bytes: &[u8], offset: u64) -> [u8; 4] {
    (xxh3_64_with_seed(bytes, offset) as u32).to_le_bytes()
}

/// A record whose checksums hold.
#[derive(Debug)]
pub(crate) struct Record {
    pub(crate) at: Position,
    pub(crate) kind: Kind,
    /// The tick that the world is at after it.
    pub(crate) tick: Tick,
    body_bytes: u32,
    bytes: Vec<u8>,
    /// The records that hold its body, if that is large.
    parts: Vec<Self>,
}

impl Record {
    /// The record that is `bytes`, and the position after it, if its checksum holds.
    pub(super) fn check(at: Position, head: Head, bytes: Vec<u8>) -> Option<(Self, Position)> {
        let (summed, tail) = bytes.split_at(bytes.len() - Head::TAIL_BYTES);
        let chain = xxh3_64_with_seed(summed, at.chain);
        let next = Position { offset: at.offset + bytes.len() as u64, chain };
        let Head { kind, tick, body_bytes, .. } = head;
        (tail[..8] == chain.to_le_bytes() && tail[8] == MARK)
            .then_some((Self { at, kind, tick, body_bytes, bytes, parts: Vec::new() }, next))
    }

    /// Joins it to the `parts` that came before it.
    pub(super) fn after(self, parts: Vec<Self>) -> Result<Self, Problem> {
        match parts.first() {
            None => Ok(self),
            Some(first) if self.body_bytes == 0 => Ok(Self { at: first.at, parts, ..self }),
            Some(_) => Err(self.damaged("a record has both parts and a body")),
        }
    }

    pub(super) fn is_large(&self) -> bool {
        !self.parts.is_empty()
    }

    pub(super) fn body(&self, zstd: &mut Decompressor<'_>) -> Result<Vec<u8>, Problem> {
        if self.is_large() {
            let bytes = self.parts.iter().map(|part| part.body_bytes as usize);
            let mut body = Vec::new();
            body.try_reserve_exact(bytes.fold(0, usize::saturating_add))
                .map_err(io::Error::from)?;
            for part in &self.parts {
                body.extend(part.body(zstd)?);
            }
            return Ok(body);
        }
        let packed = &self.bytes[Head::BYTES..self.bytes.len() - Head::TAIL_BYTES];
        let body = zstd.decompress(packed, self.body_bytes as usize);
        body.ok()
            .filter(|body| body.len() == self.body_bytes as usize)
            .ok_or_else(|| self.damaged("a record does not decompress"))
    }

    /// The body of a keyframe of either kind, given the body of the one `before` it in the file.
    pub(crate) fn keyframe_body(&self, before: &[u8]) -> Result<Vec<u8>, Problem> {
        let dictionary = if self.kind == Kind::NEXT_KEYFRAME { before } else { &[] };
        let zstd = Decompressor::with_dictionary(dictionary);
        self.body(&mut zstd.map_err(|error| self.damaged(error))?)
    }

    pub(crate) fn damaged(&self, reason: impl std::fmt::Display) -> Problem {
        Problem::damaged(self.at.offset, reason)
    }

    /// The problem for a reader that does not know its kind, and may not skip it.
    pub(crate) fn unknown_kind(&self) -> Problem {
        let what = format!("data of kind {}", self.kind.0);
        Problem::NewerRecord { offset: self.at.offset, what }
    }
}

/// Appends a record to `unwritten`, the bytes not yet written to the file, and moves `at` past it.
pub(crate) fn put_record(
    unwritten: &mut Vec<u8>,
    at: &mut Position,
    zstd: &mut Compressor<'_>,
    (kind, tick, body): (Kind, Tick, &[u8]),
) -> Result<(), Problem> {
    if body.len() > MOST_BODY_BYTES as usize {
        return put_large_record(unwritten, at, zstd, (kind, tick, body));
    }
    put_packed(unwritten, at, (kind, tick, body), zstd.compress(body)?);
    Ok(())
}

/// As [`put_record`], but in parts, which frees the body from every limit.
pub(crate) fn put_large_record(
    unwritten: &mut Vec<u8>,
    at: &mut Position,
    zstd: &mut Compressor<'_>,
    (kind, tick, body): (Kind, Tick, &[u8]),
) -> Result<(), Problem> {
    for part in body.chunks(PART_BYTES) {
        let mut packed = zstd.compress(part)?;
        let padding = part.len().div_ceil(MOST_PART_RATIO as usize).saturating_sub(packed.len());
        if padding > 0 {
            packed.extend([SKIPPABLE_FRAME, padding as u32].map(u32::to_le_bytes).concat());
            // Not zeros, which would pass for a lost write.
            packed.resize(packed.len() + padding, u8::MAX);
        }
        put_packed(unwritten, at, (Kind::PART, tick, part), packed);
    }
    put_record(unwritten, at, zstd, (kind, tick, &[]))
}

fn put_packed(
    unwritten: &mut Vec<u8>,
    at: &mut Position,
    (kind, tick, body): (Kind, Tick, &[u8]),
    packed: Vec<u8>,
) {
    let start = unwritten.len();
    unwritten.extend([MARK, kind.0, if start == 0 { FOLLOWS_SYNC } else { 0 }]);
    unwritten.extend((packed.len() as u32).to_le_bytes());
    unwritten.extend((body.len() as u32).to_le_bytes());
    unwritten.extend(tick.0.to_le_bytes());
    unwritten.extend(head_sum(&unwritten[start..], at.offset));
    unwritten.extend(packed);
    at.chain = xxh3_64_with_seed(&unwritten[start..], at.chain);
    unwritten.extend(at.chain.to_le_bytes());
    unwritten.push(MARK);
    at.offset += (unwritten.len() - start) as u64;
}
