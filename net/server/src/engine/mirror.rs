//! Writes the journal's tail to the store, and says what its rows hold.
//!
//! A tick's inputs and clock time are in the core's encoding. A keyframe is a whole replay of no
//! ticks, so it has its rules, seed and content with it.

use std::time::SystemTime;

use net_store::{Lease, MirrorTick, Store};
use waystone_core::{Input, Realm, Tick, codec};
use waystone_replay::{Journal, Recorder, Replay};

use super::journal_writer::Task;
use crate::Error;

/// The most ticks in one transaction, so that a backlog cannot outlast the store's timeout.
const MOST_TICKS: usize = 256;

/// Ticks that are on disk, for the [`MirrorWriter`].
#[derive(Debug)]
pub struct MirrorJob(pub(super) Vec<Task>);

/// Appends to a world's mirror, under its lease.
#[derive(Debug)]
pub struct MirrorWriter {
    lease: Lease,
    /// The world pauses once these span its lease, which bounds them.
    unsent: Vec<MirrorTick>,
}

impl MirrorWriter {
    pub(super) fn new(lease: Lease) -> Self {
        Self { lease, unsent: Vec::new() }
    }

    /// Queues a job for [`Self::send`].
    pub fn push(&mut self, MirrorJob(tasks): MirrorJob) -> Result<(), Error> {
        for task in tasks {
            let mut row;
            match task {
                Task::Append { tick, time, inputs, hash } => {
                    row = MirrorTick::new(tick.0, hash.0);
                    row.inputs = Some(codec::encode(&(
                        inputs,
                        time.filter(|&it| it >= SystemTime::UNIX_EPOCH),
                    )));
                }
                Task::Keyframe { realm, .. } => {
                    row = MirrorTick::new(realm.tick().0, realm.hash().0);
                    row.keyframe = Some(encode_keyframe(&realm)?);
                }
                Task::Sync => continue,
            }
            self.unsent.push(row);
        }
        Ok(())
    }

    /// The tick that the mirror will end at after the next [`Self::send`], if anything is queued.
    pub fn next_tick(&self) -> Option<Tick> {
        self.batch().last().map(|row| Tick(row.tick))
    }

    /// Commits the oldest ticks that are queued. They stay queued until [`Self::sent`] is called,
    /// since the store's answer may be lost.
    pub fn send(&self, store: &mut Store) -> Result<(), net_store::Error> {
        store.append_to_mirror(&self.lease, self.batch())
    }

    /// Drops what [`Self::send`] has just committed.
    pub fn sent(&mut self) {
        self.unsent.drain(..self.batch().len());
    }

    fn batch(&self) -> &[MirrorTick] {
        &self.unsent[..self.unsent.len().min(MOST_TICKS)]
    }
}

pub(super) fn encode_keyframe(realm: &Realm) -> Result<Vec<u8>, Error> {
    Ok(Recorder::new(Vec::new(), realm)?.finish()?)
}

pub(super) fn decode_keyframe(bytes: Vec<u8>) -> Result<Realm, Error> {
    let realm = Replay::open(&Journal::in_memory(bytes)).and_then(|replay| replay.realm().cloned());
    realm.map_err(|error| Error::MirrorUnreadable(error.to_string()))
}

pub(super) fn decode_inputs(
    tick: Tick,
    bytes: &[u8],
) -> Result<(Vec<Input>, Option<SystemTime>), Error> {
    codec::decode(bytes).map_err(|error| Error::MirrorUnreadable(format!("tick {tick}: {error}")))
}
