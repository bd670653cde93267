//! Checking a SQLite store, saving what can be saved of one, and setting a world right in any.

mod check;
mod salvage;

use std::collections::BTreeMap;

use crate::backend::Param;
use crate::transaction::params;
use crate::{Error, Store, WorldRecord, name_key};

/// A world as a repair leaves it: stopped, and saved at one tick.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MendedWorld {
    pub name: String,
    pub journal_id: u64,
    pub seed: u64,
    pub tick: u64,
    pub hash: Option<u64>,
    /// The characters to write, by name. One with no bytes starts anew.
    pub characters: BTreeMap<String, Option<Vec<u8>>>,
    /// Those whose accounts are to be erased.
    pub erased: Vec<String>,
    /// Those that the world holds. It releases all others.
    pub online: Vec<String>,
    /// Any other world that the store mentions is an effect of damage, and is forgotten.
    pub is_only_world: bool,
}

#[doc(hidden)]
impl Store {
    /// Every world, running or not, by name.
    pub fn all_worlds(&mut self) -> Result<Vec<WorldRecord>, Error> {
        let mut worlds = Vec::new();
        self.transact(|transaction| {
            for mut row in transaction.rows("SELECT name FROM worlds", &[])? {
                worlds.extend(transaction.world(&row.take::<String>()?)?);
            }
            Ok(())
        })?;
        worlds.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(worlds)
    }

    /// Writes `world` in one transaction, and fences whoever had it. An unknown name becomes a
    /// guest's. Nothing is written if the world's epoch is no longer the one `seen`.
    pub fn mend_world(&mut self, world: &MendedWorld, seen: Option<u32>) -> Result<(), Error> {
        let MendedWorld { name, journal_id, seed, tick, hash, .. } = world;
        self.transact(|transaction| {
            let next = "UPDATE epochs SET latest = latest + 1 RETURNING latest";
            let epoch: u32 = transaction.one(next, &[])?.take()?;
            if world.is_only_world {
                transaction.execute("DELETE FROM worlds WHERE name <> $1", &params![name])?;
                transaction.execute("UPDATE characters SET held_by = NULL", &[])?;
            } else if transaction.world(name)?.map(|now| now.epoch) != seen {
                return Err(Error::Fenced { world: name.clone(), epoch: seen.unwrap_or(0) });
            }
            transaction.execute(
                "INSERT INTO worlds (name, seed, journal_id, epoch, saved_tick, hashed_tick, saved_hash)
                 VALUES ($1, $2, $3, $4, $5, $5, $6)
                 ON CONFLICT (name) DO UPDATE SET seed = $2, journal_id = $3, epoch = $4,
                     saved_tick = $5, hashed_tick = $5, saved_hash = $6, save_digest = NULL,
                     expires_ms = NULL, players = 0",
                &params![name, *seed, *journal_id, epoch, *tick, *hash],
            )?;
            transaction.remove_mirror(name)?;
            let release = "UPDATE characters SET held_by = NULL WHERE held_by = $1";
            transaction.execute(release, &params![name])?;
            for (character, bytes) in &world.characters {
                let key = name_key(character)?;
                transaction.create_account(&key, character, None)?;
                let spell = "UPDATE accounts SET name = $2 WHERE name_key = $1";
                transaction.execute(spell, &params![&key, character])?;
                let holder = world.online.contains(character).then_some(name.as_str());
                let written = transaction.execute(
                    "INSERT INTO characters (name_key, held_by, bytes, revision, saved_epoch, saved_tick)
                     VALUES ($1, $2, $3, 1, $4, $5)
                     ON CONFLICT (name_key) DO UPDATE SET held_by = $2, bytes = $3,
                         revision = characters.revision + 1, saved_epoch = $4, saved_tick = $5
                     WHERE characters.held_by IS NULL",
                    &params![&key, Param::Text(holder), bytes.as_deref(), epoch, *tick],
                )?;
                if written == 0 {
                    return Err(Error::Failed(format!("{character:?} is in another world")));
                }
            }
            world.erased.iter().try_for_each(|name| transaction.erase(&name_key(name)?))
        })
    }
}
