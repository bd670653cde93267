//! A disk for simulators.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use waystone_core::Rng;

use crate::{Stream, Volume};

/// A [`Volume`] in memory that fails at a chosen write, and loses or tears what was not synced.
///
/// A sync that fails does as Linux does: the bytes can still be read, but no later sync puts them
/// on the disk unless they are [written again](Volume::rewrite).
#[derive(Debug, Default)]
pub struct FragileDisk(Mutex<DiskState>);

#[derive(Clone, Debug, Default)]
struct DiskState {
    files: BTreeMap<String, File>,
    /// Made or removed since the folder was synced.
    made: Vec<String>,
    removed: Vec<(String, Vec<u8>)>,
    writes_left: Option<u32>,
}

#[derive(Clone, Debug, Default)]
struct File {
    /// What a reader sees.
    bytes: Vec<u8>,
    /// What the disk had after the last sync.
    synced: Vec<u8>,
    /// What failed syncs gave up on.
    dropped: Vec<Range<usize>>,
}

impl File {
    fn sync(&mut self) {
        self.synced.clone_from(&self.bytes);
        self.dropped.iter().for_each(|range| self.synced[range.clone()].fill(0));
    }

    fn truncate(&mut self, length: usize) {
        self.bytes.truncate(length);
        self.dropped.retain(|range| range.start < length);
        self.dropped.iter_mut().for_each(|range| range.end = range.end.min(length));
    }

    fn rewrite(&mut self, offset: usize, bytes: &[u8]) -> Option<()> {
        let end = offset + bytes.len();
        self.bytes.get_mut(offset..end)?.copy_from_slice(bytes);
        self.dropped.retain(|range| range.start < offset || range.end > end);
        Some(())
    }
}

impl FragileDisk {
    /// Lets `writes` more writes succeed, and then fails as a full disk. With `None`, all succeed.
    pub fn fail_after(&self, writes: Option<u32>) {
        self.state().writes_left = writes;
    }

    /// Simulates a power failure: anything that was not synced may be lost or torn.
    pub fn crash(&self, rng: &mut Rng) {
        let DiskState { mut files, made, removed, .. } = std::mem::take(&mut *self.state());
        files.retain(|name, _| !made.contains(name) || rng.below(3) > 0);
        let undone = removed.into_iter().filter(|_| rng.below(2) == 0);
        let back = |synced: Vec<u8>| File { bytes: synced.clone(), synced, dropped: Vec::new() };
        files.extend(undone.map(|(name, synced)| (name, back(synced))));
        for File { bytes, synced, dropped } in files.values_mut() {
            let (safe, length) = (synced.len(), bytes.len());
            for at in dropped.drain(..).flatten().filter(|&at| at < safe) {
                bytes[at] = synced[at];
            }
            let cut = rng.between(safe as u32, length.max(safe) as u32) as usize;
            match rng.below(5) {
                0 => {}
                _ if length <= safe => bytes.clone_from(synced),
                1 => bytes.truncate(cut),
                2 => bytes[cut..].fill(0),
                3 => bytes[safe..].fill(0),
                _ => bytes[safe.max(cut / 512 * 512)..length.min(cut / 512 * 512 + 512)].fill(0),
            }
            synced.clone_from(bytes);
        }
        self.state().files = files;
    }

    /// Another disk in the same state, with the same bytes not yet synced.
    #[doc(hidden)]
    pub fn copy(&self) -> Self {
        Self(Mutex::new(self.state().clone()))
    }

    /// Flips one bit of one file, whether it was synced or not. Says whether there was any.
    #[doc(hidden)]
    pub fn flip_bit(&self, rng: &mut Rng) -> bool {
        let mut state = self.state();
        let mut files =
            Vec::from_iter(state.files.values_mut().filter(|file| !file.bytes.is_empty()));
        if files.is_empty() {
            return false;
        }
        let File { bytes, synced, .. } = files.swap_remove(rng.below(files.len() as u32) as usize);
        let (at, bit) = (rng.below(bytes.len() as u32) as usize, 1 << rng.below(8));
        bytes[at] ^= bit;
        synced.get_mut(at).into_iter().for_each(|byte| *byte ^= bit);
        true
    }

    fn state(&self) -> MutexGuard<'_, DiskState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `change` gives `None` if its file is not there, or is there and should not be.
    fn write(&self, change: impl FnOnce(&mut DiskState) -> Option<()>) -> io::Result<()> {
        let mut state = self.state();
        if let Some(left) = &mut state.writes_left {
            *left = left.checked_sub(1).ok_or(io::ErrorKind::StorageFull)?;
        }
        change(&mut state).ok_or_else(|| io::ErrorKind::InvalidInput.into())
    }
}

impl Volume for FragileDisk {
    fn list(&self) -> io::Result<Vec<(String, u64)>> {
        let files = &self.state().files;
        Ok(files.iter().map(|(name, file)| (name.clone(), file.bytes.len() as u64)).collect())
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn Stream>> {
        let file = self.state().files.get(name).cloned();
        Ok(Box::new(Cursor::new(file.ok_or(io::ErrorKind::NotFound)?.bytes)))
    }

    fn create(&self, name: &str) -> io::Result<()> {
        self.write(|state| {
            state.made.push(name.into());
            state.files.insert(name.into(), Default::default()).is_none().then_some(())
        })
    }

    fn append(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        bytes.chunks(bytes.len().div_ceil(2).max(1)).try_for_each(|half| {
            self.write(|state| state.files.get_mut(name).map(|file| file.bytes.extend(half)))
        })
    }

    fn rewrite(&self, name: &str, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.write(|state| state.files.get_mut(name)?.rewrite(offset as usize, bytes))
    }

    fn truncate(&self, name: &str, length: u64) -> io::Result<()> {
        self.write(|state| state.files.get_mut(name).map(|file| file.truncate(length as usize)))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.write(|state| {
            state.files.remove(name).map(|file| state.removed.push((name.into(), file.synced)))
        })
    }

    fn sync_file(&self, name: &str) -> io::Result<()> {
        self.write(|state| state.files.get_mut(name).map(File::sync)).inspect_err(|_| {
            if let Some(file) = self.state().files.get_mut(name) {
                file.dropped.push(file.synced.len().min(file.bytes.len())..file.bytes.len());
            }
        })
    }

    fn sync_folder(&self) -> io::Result<()> {
        self.write(|state| {
            (state.made, state.removed) = (Vec::new(), Vec::new());
            Some(())
        })
    }
}
