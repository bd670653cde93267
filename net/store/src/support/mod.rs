//! What an operator reads and changes of one account.

mod sanctions;

use sha2::{Digest, Sha256};

pub use self::sanctions::{Sanction, SanctionKind};
use crate::password::Hash;
use crate::transaction::{Transaction, params};
use crate::{Error, Lease, Store, name_key};

/// An account and its character. It holds no secret.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// As first spelled.
    pub name: String,
    /// Whether the name has no password.
    pub guest: bool,
    /// The world that holds the character, unless none does, or the one that asked.
    pub held_elsewhere: Option<String>,
    /// The last save, if there is one.
    pub character: Option<Vec<u8>>,
    /// The ban and the mute that are in force.
    pub sanctions: Vec<Sanction>,
    /// If an earlier owner of the name was erased: up to this tick, the asking world's journal
    /// means that one.
    pub erased_at: Option<u64>,
}

#[doc(hidden)]
impl Store {
    /// The account of this name, if there is one.
    pub fn profile(&mut self, lease: &Lease, name: &str) -> Result<Option<Profile>, Error> {
        let key = name_key(name)?;
        self.transact(|transaction| transaction.profile(lease, &key))
    }

    /// As [`claim`](Self::claim), but an unknown name stays unknown.
    pub fn claim_known(&mut self, lease: &Lease, name: &str) -> Result<Option<Profile>, Error> {
        let key = name_key(name)?;
        self.fenced(lease, |transaction| {
            if transaction.lock_account(&key)?.is_some() {
                transaction.hold(lease, &key)?;
            }
            transaction.profile(lease, &key)
        })
    }

    /// Removes an account and its character, unless another world holds that. A character who is in
    /// this world's journal goes with a [save](crate::Change::erased) instead.
    pub fn erase(&mut self, lease: &Lease, name: &str) -> Result<(), Error> {
        let key = name_key(name)?;
        self.fenced(lease, |transaction| {
            transaction.lock_account(&key)?;
            let profile = transaction.profile(lease, &key)?;
            let is_ours = profile.is_some_and(|profile| profile.held_elsewhere.is_none());
            if is_ours { transaction.erase(&key) } else { Ok(()) }
        })
    }

    /// Replaces a password, or gives a guest one, and ends the name's token and its count of
    /// attempts. It changes nothing if another world holds the character, since only that world
    /// could end the session.
    pub fn set_password(
        &mut self,
        lease: &Lease,
        name: &str,
        hash: &Hash,
    ) -> Result<Option<Profile>, Error> {
        let key = name_key(name)?;
        self.fenced(lease, |transaction| {
            transaction.lock_account(&key)?;
            let Some(mut profile) = transaction.profile(lease, &key)? else { return Ok(None) };
            if profile.held_elsewhere.is_none() {
                transaction.execute(
                    "UPDATE accounts SET password_hash = $2, token_hash = NULL WHERE name_key = $1",
                    &params![&key, &hash.0],
                )?;
                transaction.set_attempts(&key, 0, 0)?;
                profile.guest = false;
            }
            Ok(Some(profile))
        })
    }
}

impl Transaction<'_> {
    /// Removes an account and its character. The save that does so has already set its world's tick.
    pub(crate) fn erase(&mut self, key: &str) -> Result<(), Error> {
        for delete in [
            "DELETE FROM sanctions WHERE name_key = $1",
            "DELETE FROM characters WHERE name_key = $1",
            "DELETE FROM accounts WHERE name_key = $1",
        ] {
            self.execute(delete, &params![key])?;
        }
        // The row stays, so that a replaced journal that had the character is never taken back.
        let rename = "UPDATE replaced_holds SET name_key = $2 WHERE name_key = $1";
        self.execute(rename, &params![key, &format!("{:x?}", digest(key))])?;
        // No other world holds the character, so each has saved the last tick that had it.
        self.execute(
            "INSERT INTO erasures (name_digest, journal_id, tick)
             SELECT $1, journal_id, MAX(saved_tick) FROM worlds WHERE TRUE GROUP BY journal_id
             ON CONFLICT (name_digest, journal_id) DO UPDATE SET tick = excluded.tick",
            &params![&digest(key)],
        )?;
        Ok(())
    }

    fn profile(&mut self, lease: &Lease, key: &str) -> Result<Option<Profile>, Error> {
        let row = self.row(
            "SELECT name, password_hash, held_by, bytes,
                 (SELECT tick FROM erasures JOIN worlds USING (journal_id)
                  WHERE name_digest = $2 AND worlds.name = $3)
             FROM accounts LEFT JOIN characters USING (name_key) WHERE name_key = $1",
            &params![key, &digest(key), lease.world()],
        )?;
        let Some(mut row) = row else { return Ok(None) };
        Ok(Some(Profile {
            name: row.take()?,
            guest: row.nullable::<String>()?.is_none(),
            held_elsewhere: row.nullable::<String>()?.filter(|world| world != lease.world()),
            character: row.nullable()?,
            erased_at: row.nullable()?,
            sanctions: self.sanctions_on(key)?,
        }))
    }
}

fn digest(key: &str) -> Vec<u8> {
    Sha256::digest(key).to_vec()
}
