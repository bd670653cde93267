//! A disk in memory that fails at a chosen write, and then loses what was not synced.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::sync::Mutex;

use waystone_core::Rng;
use waystone_replay::{Stream, Volume};

/// Each file's bytes, and those it had when it was last synced.
pub(crate) type Files = BTreeMap<String, (Vec<u8>, Vec<u8>)>;

#[derive(Default)]
pub(crate) struct Disk(pub(crate) Mutex<Platter>);

#[derive(Default)]
pub(crate) struct Platter {
    pub(crate) files: Files,
    /// Made or removed since the folder was synced.
    made: Vec<String>,
    removed: Vec<(String, Vec<u8>)>,
    /// How many more writes succeed, if they are to stop.
    pub(crate) writes_left: Option<u32>,
}

impl Disk {
    /// The power goes, and comes back.
    pub(crate) fn crash(&self, rng: &mut Rng) {
        let Platter { mut files, made, removed, .. } = std::mem::take(&mut *self.0.lock().unwrap());
        files.retain(|name, _| !made.contains(name) || rng.below(3) > 0);
        let undone = removed.into_iter().filter(|_| rng.below(2) == 0);
        files.extend(undone.map(|(name, bytes)| (name, (bytes.clone(), bytes))));
        for (bytes, synced) in files.values_mut() {
            let (safe, length) = (synced.len(), bytes.len());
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
        self.0.lock().unwrap().files = files;
    }

    fn write(&self, change: impl FnOnce(&mut Platter)) -> io::Result<()> {
        let mut platter = self.0.lock().unwrap();
        if let Some(left) = &mut platter.writes_left {
            *left = left.checked_sub(1).ok_or(io::ErrorKind::StorageFull)?;
        }
        change(&mut platter);
        Ok(())
    }
}

impl Volume for Disk {
    fn list(&self) -> io::Result<Vec<(String, u64)>> {
        let files = &self.0.lock().unwrap().files;
        Ok(files.iter().map(|(name, file)| (name.clone(), file.0.len() as u64)).collect())
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn Stream>> {
        let file = self.0.lock().unwrap().files.get(name).cloned();
        Ok(Box::new(Cursor::new(file.ok_or(io::ErrorKind::NotFound)?.0)))
    }

    fn create(&self, name: &str) -> io::Result<()> {
        self.write(|platter| {
            assert!(platter.files.insert(name.into(), Default::default()).is_none());
            platter.made.push(name.into());
        })
    }

    fn append(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        bytes.chunks(bytes.len().div_ceil(2)).try_for_each(|half| {
            self.write(|platter| platter.files.get_mut(name).unwrap().0.extend(half))
        })
    }

    fn truncate(&self, name: &str, length: u64) -> io::Result<()> {
        self.write(|platter| platter.files.get_mut(name).unwrap().0.truncate(length as usize))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.write(|platter| {
            platter.removed.push((name.into(), platter.files.remove(name).unwrap().1));
        })
    }

    fn sync_file(&self, name: &str) -> io::Result<()> {
        self.write(|platter| {
            let (bytes, synced) = platter.files.get_mut(name).unwrap();
            synced.clone_from(bytes);
        })
    }

    fn sync_folder(&self) -> io::Result<()> {
        self.write(|platter| (platter.made, platter.removed) = (Vec::new(), Vec::new()))
    }
}
