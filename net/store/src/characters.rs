//! Which world holds each character.

use std::collections::BTreeSet;

use crate::transaction::{Transaction, params};
use crate::{Error, Lease, Store, name_key};

/// The answer to [`Store::claim`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// This world holds it, and it has never been saved.
    New,
    /// This world holds it, and this is its last save.
    Saved(Vec<u8>),
    /// It is online in this other world, or was when that world went down.
    HeldBy(String),
}

/// A character's row.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Character {
    /// As first spelled.
    pub name: String,
    /// The world it is online in, whose journal may have a later state.
    pub held_by: Option<String>,
    /// Its last save, if any.
    pub bytes: Option<Vec<u8>>,
    /// How many times it has been saved.
    pub revision: u64,
    /// The epoch of its last save.
    pub saved_epoch: u32,
    /// The tick of its last save.
    pub saved_tick: u64,
}

impl Store {
    /// Marks a character as online in this world, with no check of passwords or bans: players go
    /// through [`admit`](Self::admit). An unknown name becomes a guest's.
    ///
    /// Claiming again is harmless, but returns the last save, which the journal may be ahead of.
    pub fn claim(&mut self, lease: &Lease, name: &str) -> Result<Claim, Error> {
        let key = name_key(name)?;
        self.fenced(lease, |transaction| {
            transaction.create_account(&key, name, None)?;
            let (holder, bytes) = transaction.hold(lease, &key)?;
            Ok(match holder.filter(|holder| *holder != lease.world) {
                Some(other) => Claim::HeldBy(other),
                None => bytes.map_or(Claim::New, Claim::Saved),
            })
        })
    }

    /// Releases characters as last saved: for a claim that never became a join. Those that this
    /// world does not hold are left alone.
    pub fn release_characters(
        &mut self,
        lease: &Lease,
        names: &[impl AsRef<str>],
    ) -> Result<(), Error> {
        let keys = keys(names)?;
        self.fenced(lease, |transaction| transaction.release_held(lease, &keys))
    }

    /// Those of `names` that this world does not hold.
    pub fn not_held<'a>(
        &mut self,
        lease: &Lease,
        names: &[&'a str],
    ) -> Result<Vec<&'a str>, Error> {
        let held = self.transact(|transaction| transaction.held(lease))?;
        let is_held = |name: &&str| name_key(name).is_ok_and(|key| held.contains(&key));
        Ok(names.iter().copied().filter(|name| !is_held(name)).collect())
    }

    /// Every character, by name, for an audit.
    pub fn characters(&mut self) -> Result<Vec<Character>, Error> {
        let all = "SELECT name, held_by, bytes, revision, saved_epoch, saved_tick
                   FROM characters JOIN accounts USING (name_key)";
        let mut characters = Vec::new();
        for mut row in self.transact(|transaction| transaction.rows(all, &[]))? {
            characters.push(Character {
                name: row.take()?,
                held_by: row.nullable()?,
                bytes: row.nullable()?,
                revision: row.take()?,
                saved_epoch: row.take()?,
                saved_tick: row.take()?,
            });
        }
        characters.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(characters)
    }
}

pub(crate) fn keys(names: &[impl AsRef<str>]) -> Result<BTreeSet<String>, Error> {
    names.iter().map(|name| name_key(name.as_ref())).collect()
}

impl Transaction<'_> {
    /// Takes a character if it is free. Returns who held it before, and its last save.
    pub(crate) fn hold(
        &mut self,
        lease: &Lease,
        key: &str,
    ) -> Result<(Option<String>, Option<Vec<u8>>), Error> {
        // The update changes nothing, but locks the row and returns its latest state.
        let mut row = self.one(
            "INSERT INTO characters (name_key) VALUES ($1)
             ON CONFLICT (name_key) DO UPDATE SET revision = characters.revision
             RETURNING held_by, bytes",
            &params![key],
        )?;
        let holder = row.nullable()?;
        if holder.is_none() {
            let take = "UPDATE characters SET held_by = $2 WHERE name_key = $1";
            self.execute(take, &params![key, &lease.world])?;
        }
        Ok((holder, row.nullable()?))
    }

    pub(crate) fn held(&mut self, lease: &Lease) -> Result<BTreeSet<String>, Error> {
        let held = "SELECT name_key FROM characters WHERE held_by = $1";
        self.rows(held, &params![&lease.world])?.iter_mut().map(|row| row.take()).collect()
    }

    pub(crate) fn release_held(
        &mut self,
        lease: &Lease,
        keys: &BTreeSet<String>,
    ) -> Result<(), Error> {
        self.execute_each(
            "UPDATE characters SET held_by = NULL WHERE name_key = $1 AND held_by = $2",
            keys.iter().map(|key| params![key, &lease.world]),
        )?;
        Ok(())
    }
}
