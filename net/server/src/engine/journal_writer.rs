//! Runs the engine's jobs against the journal.

use std::time::SystemTime;

use waystone_core::{Hash, Input, Realm, Tick};
use waystone_replay::Writer;

use super::{BootOptions, MirrorJob};
use crate::Error;

/// A job for the [`JournalWriter`].
#[derive(Debug)]
pub struct DiskJob(pub(super) Task);

impl DiskJob {
    /// Says when its tick was played. The engine reads no clock, so its host does this.
    #[must_use]
    pub fn played_at(mut self, now: SystemTime) -> Self {
        if let Task::Append { time, .. } = &mut self.0 {
            *time = Some(now);
        }
        self
    }
}

#[derive(Debug)]
pub(super) enum Task {
    Append {
        tick: Tick,
        time: Option<SystemTime>,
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
    writer: Writer,
    retain_bytes: Option<u64>,
    /// What has been written and not yet handed to the mirror, if there is one.
    unmirrored: Option<Vec<Task>>,
    appended: Tick,
}

impl JournalWriter {
    pub(super) fn new(mut writer: Writer, options: &BootOptions) -> Self {
        let quarter = options.retain_bytes.map(|bytes| (bytes / 4).min(Writer::SEGMENT_BYTES));
        writer.rotate_at(options.segment_bytes.or(quarter).unwrap_or(Writer::SEGMENT_BYTES));
        let (unmirrored, appended) = (options.keeps_mirror().then(Vec::new), writer.durable());
        Self { writer, retain_bytes: options.retain_bytes, unmirrored, appended }
    }

    /// Does `jobs`, with one sync for them all, and returns the last tick that is on disk.
    pub fn work(&mut self, jobs: impl IntoIterator<Item = DiskJob>) -> Result<Tick, Error> {
        let mut sync = false;
        for DiskJob(task) in jobs {
            match &task {
                Task::Append { tick, time, inputs, hash } => {
                    self.append(*tick, *time, inputs, *hash)?
                }
                Task::Sync => sync = true,
                Task::Keyframe { realm, needed } => self.keyframe(realm, *needed)?,
            }
            if let Some(unmirrored) = &mut self.unmirrored {
                unmirrored.push(task);
            }
        }
        if sync { self.sync() } else { Ok(self.writer.durable()) }
    }

    /// What the mirror lacks, once all of that is on disk. So the mirror is never ahead of the disk.
    pub fn take_mirror_job(&mut self) -> Option<MirrorJob> {
        let is_synced = self.writer.durable() == self.appended;
        let tasks = self.unmirrored.as_mut().filter(|tasks| is_synced && !tasks.is_empty())?;
        Some(MirrorJob(std::mem::take(tasks)))
    }

    /// Marks the journal as complete.
    pub fn finish(self) -> Result<(), Error> {
        self.writer.finish().map_err(Error::Disk)
    }

    pub(super) fn append(
        &mut self,
        tick: Tick,
        time: Option<SystemTime>,
        inputs: &[Input],
        hash: Hash,
    ) -> Result<(), Error> {
        self.appended = tick;
        time.map(|time| self.writer.clock(time)).transpose().map_err(Error::Disk)?;
        self.writer.append(tick, inputs, hash).map_err(Error::Disk)
    }

    pub(super) fn keyframe(&mut self, realm: &Realm, needed: Tick) -> Result<(), Error> {
        self.writer.keyframe(realm).map_err(Error::Disk)?;
        if let Some(bytes) = self.retain_bytes {
            self.writer.prune(bytes, needed).map_err(Error::Disk)?;
        }
        Ok(())
    }

    pub(super) fn sync(&mut self) -> Result<Tick, Error> {
        self.writer.sync().map_err(Error::Disk)
    }
}
