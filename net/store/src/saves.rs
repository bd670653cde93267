//! Writing the characters of one tick, all or none.

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};

use crate::backend::Param;
use crate::characters::keys;
use crate::transaction::params;
use crate::{Error, Lease, MirrorTick, Store, name_key};

/// A character as of the tick being saved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The character's name.
    pub name: String,
    /// Its whole state.
    pub bytes: Vec<u8>,
    /// Whether the world keeps it.
    pub presence: CharacterStatus,
    /// Whether the character and its account are removed instead.
    #[doc(hidden)]
    pub erased: bool,
}

impl Change {
    /// A change to the character of this name.
    pub fn new(name: impl Into<String>, bytes: Vec<u8>, presence: CharacterStatus) -> Self {
        Self { name: name.into(), bytes, presence, erased: false }
    }
}

/// Whether a world keeps a character after saving it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CharacterStatus {
    /// It is still playing.
    Online,
    /// It has left, and any world may claim it.
    Released,
}

/// A moment in a journal.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checkpoint {
    /// Its tick.
    pub tick: u64,
    /// The realm's hash then, if it is known. It tells apart two copies of a journal that have gone
    /// different ways.
    pub hash: Option<u64>,
}

/// A save, with all that it can hold.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Save<'a> {
    /// The tick that is saved.
    pub tick: u64,
    /// The realm's hash at that tick.
    pub hash: u64,
    /// Every character that has changed.
    pub changes: &'a [Change],
    /// For the first save after recovery, who is online: see [`Store::save_recovered`].
    pub online: Option<&'a [String]>,
    /// The whole realm at that tick, to begin the world's [mirror](Store::mirror) with.
    pub keyframe: Option<&'a [u8]>,
}

impl<'a> Save<'a> {
    /// An ordinary save.
    pub fn new(tick: u64, hash: u64, changes: &'a [Change]) -> Self {
        Self { tick, hash, changes, online: None, keyframe: None }
    }
}

/// What a save did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Saved {
    /// How many characters were written.
    pub written: usize,
    /// The names that this world does not hold, which were left alone. After recovery, expect
    /// those whose leaving had been saved already.
    pub not_held: Vec<String>,
    /// The same save had already been committed, so this one did nothing.
    pub repeated: bool,
}

impl Store {
    /// Writes every changed character of one durable tick in one transaction. Of two changes to
    /// one name, the later counts.
    ///
    /// After [`Error::Unavailable`], repeat the same save. If you merge it into a later one
    /// instead, claim none of the names it releases until that has succeeded.
    pub fn save(&mut self, lease: &Lease, tick: u64, changes: &[Change]) -> Result<Saved, Error> {
        self.write(lease, Checkpoint { tick, hash: None }, changes, None, None)
    }

    /// The first save after recovery. As [`save`](Self::save), and then releases whatever else the
    /// world holds but `online`: the claims whose joins never reached the journal.
    pub fn save_recovered(
        &mut self,
        lease: &Lease,
        tick: u64,
        changes: &[Change],
        online: &[impl AsRef<str>],
    ) -> Result<Saved, Error> {
        self.write(lease, Checkpoint { tick, hash: None }, changes, Some(keys(online)?), None)
    }

    /// As [`save`](Self::save), with the rest of a [`Save`] in the same transaction.
    #[doc(hidden)]
    pub fn save_whole(&mut self, lease: &Lease, save: &Save) -> Result<Saved, Error> {
        let &Save { tick, hash, changes, online, keyframe } = save;
        let start = keyframe.map(|keyframe| MirrorTick {
            keyframe: Some(keyframe.into()),
            ..MirrorTick::new(tick, hash)
        });
        let checkpoint = Checkpoint { tick, hash: Some(hash) };
        self.write(lease, checkpoint, changes, online.map(keys).transpose()?, start)
    }

    fn write(
        &mut self,
        lease: &Lease,
        Checkpoint { tick, hash }: Checkpoint,
        changes: &[Change],
        keep: Option<BTreeSet<String>>,
        mirror_start: Option<MirrorTick>,
    ) -> Result<Saved, Error> {
        let keyed = changes.iter().map(|change| Ok((name_key(&change.name)?, change)));
        let changes = keyed.collect::<Result<BTreeMap<_, _>, Error>>()?;
        let digest = digest(&changes, keep.as_ref());
        let world = lease.world();
        self.fenced(lease, |transaction| {
            let last = "SELECT saved_tick, save_digest FROM worlds WHERE name = $1";
            let mut last = transaction.one(last, &params![world])?;
            let saved_tick: u64 = last.take()?;
            if tick < saved_tick {
                return Err(Error::StaleTick { tick, saved_tick });
            }
            // Applying it twice could release a character that has come back in between.
            if tick == saved_tick && last.nullable::<Vec<u8>>()?.as_ref() == Some(&digest) {
                return Ok(Saved { repeated: true, ..Saved::default() });
            }

            let written = transaction.execute_each(
                "UPDATE characters SET bytes = $3, held_by = $4, revision = revision + 1,
                     saved_epoch = $5, saved_tick = $6
                 WHERE name_key = $1 AND held_by = $2",
                changes.iter().map(|(key, change)| {
                    let holder =
                        Param::Text((change.presence == CharacterStatus::Online).then_some(world));
                    params![key, world, &change.bytes, holder, lease.epoch(), tick]
                }),
            )?;
            if let Some(keep) = &keep {
                let strays = &transaction.held(lease)? - keep;
                transaction.release_held(lease, &strays)?;
            }
            transaction.execute(
                "UPDATE worlds SET saved_tick = $2, save_digest = $3, hashed_tick = $2,
                     saved_hash = $4 WHERE name = $1",
                &params![world, tick, &digest, hash],
            )?;
            for ((key, change), &rows) in changes.iter().zip(&written) {
                if change.erased && rows > 0 {
                    transaction.erase(key)?;
                }
            }
            if let Some(start) = &mirror_start {
                transaction.begin_mirror(lease, start)?;
            }

            let missed = changes.values().zip(written).filter(|&(_, rows)| rows == 0);
            let not_held: Vec<_> = missed.map(|(change, _)| change.name.clone()).collect();
            Ok(Saved { written: changes.len() - not_held.len(), not_held, repeated: false })
        })
    }
}

fn digest(changes: &BTreeMap<String, &Change>, keep: Option<&BTreeSet<String>>) -> Vec<u8> {
    let mut digest = Sha256::new();
    let mut field = |bytes: &[u8]| {
        digest.update((bytes.len() as u64).to_le_bytes());
        digest.update(bytes);
    };
    for (key, change) in changes {
        field(key.as_bytes());
        field(&change.bytes);
        field(&[change.presence as u8]);
    }
    if let Some(keep) = keep {
        // No key is empty, so this cannot be the start of a change.
        field(&[]);
        keep.iter().for_each(|key| field(key.as_bytes()));
    }
    digest.finalize().to_vec()
}
