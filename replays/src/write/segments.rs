//! A server's journal: a folder of segments that survives a crash at any write.
//!
//! Each append is synced before the next begins, and a segment is synced whole before the next is
//! made. So a crash can spoil only the last append of the last segment.

use std::sync::Arc;
use std::time::SystemTime;

use waystone_core::{Hash, Input, Realm, Tick};

use super::encoder::{Encoder, in_order};
use crate::error::InFile;
use crate::format::{segment_name, segment_start};
use crate::{Problem, Result, Volume};

/// Writes a server's journal. It never steps a realm, so it can live on a disk thread.
///
/// After any error it takes nothing more, and what it leaves still verifies.
pub struct Writer {
    volume: Arc<dyn Volume>,
    /// The tick that the open segment starts at.
    segment: Tick,
    segment_bytes: u64,
    encoder: Encoder,
    durable: Tick,
    poisoned: bool,
}

impl Writer {
    /// The size at which a segment is closed, unless [`Self::rotate_at`] says otherwise.
    pub const SEGMENT_BYTES: u64 = 16 << 20;

    /// Starts a journal at `realm`, durably, on a volume where [`recover`](crate::recover) found none.
    pub fn create(volume: Arc<dyn Volume>, realm: &Realm) -> Result<Self> {
        if !segments(&*volume).in_file(volume.path())?.is_empty() {
            let refusal = Problem::Refused("the folder already holds a journal".into());
            return Err(refusal).in_file(volume.path());
        }
        let mut writer = Self::around(volume, realm.tick(), Encoder::of_realm(realm)?);
        writer.guard(Self::make_segment)?;
        Ok(writer)
    }

    /// Starts a new segment at the first keyframe after the open one reaches `bytes`.
    pub fn rotate_at(&mut self, bytes: u64) {
        self.segment_bytes = bytes;
    }

    /// Takes the inputs of the step that led to `tick`, and the hash after it. They are held in
    /// memory until the next sync.
    pub fn append(&mut self, tick: Tick, inputs: &[Input], hash: Hash) -> Result<()> {
        self.guard(|writer| writer.encoder.append(tick, inputs, Some(hash)))
    }

    /// Says when the tick that is appended next was played. Call it for each tick: it writes only
    /// after a keyframe, or when the ticks have fallen out of step with the clock.
    pub fn clock(&mut self, time: SystemTime) -> Result<()> {
        self.guard(|writer| writer.encoder.clock(time.into()))
    }

    /// Writes the whole of `realm`, which must be at the last tick appended, and syncs.
    pub fn keyframe(&mut self, realm: &Realm) -> Result<()> {
        self.guard(|writer| {
            if writer.encoder.length() < writer.segment_bytes || realm.tick() == writer.segment {
                writer.encoder.realm_keyframe(realm)?;
                return writer.commit();
            }
            in_order(realm.tick(), writer.encoder.tick())?;
            writer.commit()?;
            (writer.segment, writer.encoder) = (realm.tick(), Encoder::of_realm(realm)?);
            writer.make_segment()
        })
    }

    /// Makes everything appended durable, and returns the last tick of it.
    pub fn sync(&mut self) -> Result<Tick> {
        self.guard(Self::commit)?;
        Ok(self.durable)
    }

    /// The last tick that is on disk.
    pub fn durable(&self) -> Tick {
        self.durable
    }

    /// Removes the oldest segments until at most `most_bytes` are left, but none that is needed to
    /// replay from `needed`. Returns how many bytes are left.
    pub fn prune(&mut self, most_bytes: u64, needed: Tick) -> Result<u64> {
        self.guard(|writer| {
            let segments = segments(&*writer.volume)?;
            let mut total: u64 = segments.iter().map(|&(_, bytes)| bytes).sum();
            for (&(start, bytes), &(next, _)) in segments.iter().zip(segments.iter().skip(1)) {
                if total <= most_bytes || next > needed {
                    break;
                }
                writer.volume.remove(&segment_name(start))?;
                // One at a time, or a crash could bring back an older segment and leave a gap.
                writer.volume.sync_folder()?;
                total -= bytes;
            }
            Ok(total)
        })
    }

    /// Syncs, and marks the journal as complete. [`recover`](crate::recover) can still carry it on.
    pub fn finish(mut self) -> Result<()> {
        self.guard(|writer| writer.encoder.end().and_then(|()| writer.commit()))
    }

    pub(super) fn around(volume: Arc<dyn Volume>, segment: Tick, encoder: Encoder) -> Self {
        let (durable, segment_bytes) = (encoder.tick(), Self::SEGMENT_BYTES);
        Self { volume, segment, segment_bytes, encoder, durable, poisoned: false }
    }

    fn make_segment(&mut self) -> Result<(), Problem> {
        self.volume.create(&segment_name(self.segment))?;
        self.commit()?;
        Ok(self.volume.sync_folder()?)
    }

    fn commit(&mut self) -> Result<(), Problem> {
        self.encoder.close_batch()?;
        if !self.encoder.unwritten.is_empty() {
            let name = segment_name(self.segment);
            self.volume.append(&name, &self.encoder.unwritten)?;
            self.volume.sync_file(&name)?;
            self.encoder.unwritten.clear();
            self.durable = self.encoder.tick();
        }
        Ok(())
    }

    /// A failed write may have left part of a record, and a failed sync may have dropped pages that
    /// a second sync would not bring back. So the first error is final.
    fn guard<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Problem>) -> Result<T> {
        let result = if self.poisoned { Err(Problem::Poisoned) } else { work(self) };
        self.poisoned = result.is_err();
        result.or_else(|problem| {
            Err(problem).in_file(self.volume.path().join(segment_name(self.segment)))
        })
    }
}

/// The first tick and the length of each segment, oldest first.
pub(super) fn segments(volume: &dyn Volume) -> Result<Vec<(Tick, u64)>, Problem> {
    let files = volume.list()?.into_iter();
    let mut segments =
        Vec::from_iter(files.filter_map(|(name, bytes)| Some((segment_start(&name)?, bytes))));
    segments.sort_unstable();
    Ok(segments)
}
