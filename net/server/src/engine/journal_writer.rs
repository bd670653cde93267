//! Runs the engine's jobs against the journal.

use waystone_core::{Hash, Input, Realm, Tick};
use waystone_replay::Writer;

use crate::Error;

/// A job for the [`JournalWriter`].
#[derive(Debug)]
pub struct DiskJob(pub(super) Task);

#[derive(Debug)]
pub(super) enum Task {
    Append {
        tick: Tick,
        inputs: Vec<Input>,
        hash: Hash,
    },
    Sync,
    /// Recovery replays from `needed`, the store's last tick, so nothing after it may be pruned.
    Keyframe {
        realm: Box<Realm>,
        needed: Tick,
    },
}

/// Writes a world's journal. After an error it takes nothing more, and the server must stop.
pub struct JournalWriter {
    pub(super) writer: Writer,
    pub(super) retain_bytes: Option<u64>,
}

impl JournalWriter {
    /// From now on, removes the oldest segments while the journal is larger than `bytes`.
    pub fn retain(&mut self, bytes: u64) {
        self.retain_bytes = Some(bytes);
        self.rotate_at((bytes / 4).min(Writer::SEGMENT_BYTES));
    }

    /// Starts a new segment at the first keyframe after the open one reaches `bytes`.
    pub fn rotate_at(&mut self, bytes: u64) {
        self.writer.rotate_at(bytes);
    }

    /// Does `jobs`, with one sync for them all, and returns the last tick that is on disk.
    pub fn work(&mut self, jobs: impl IntoIterator<Item = DiskJob>) -> Result<Tick, Error> {
        self.write(jobs).map_err(Error::Disk)
    }

    /// Marks the journal as complete.
    pub fn finish(self) -> Result<(), Error> {
        self.writer.finish().map_err(Error::Disk)
    }

    fn write(&mut self, jobs: impl IntoIterator<Item = DiskJob>) -> waystone_replay::Result<Tick> {
        let mut sync = false;
        for DiskJob(task) in jobs {
            match task {
                Task::Append { tick, inputs, hash } => self.writer.append(tick, &inputs, hash)?,
                Task::Sync => sync = true,
                Task::Keyframe { realm, needed } => {
                    self.writer.keyframe(&realm)?;
                    if let Some(bytes) = self.retain_bytes {
                        self.writer.prune(bytes, needed)?;
                    }
                }
            }
        }
        if sync { self.writer.sync() } else { Ok(self.writer.durable()) }
    }
}
