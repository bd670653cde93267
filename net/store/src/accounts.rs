//! Passwords, attempts, the life of tokens, and which names are free.

use std::time::Duration;

use crate::backend::Param;
use crate::name::{are_confusable, skeletons};
use crate::password::{self, Hash, Password};
use crate::transaction::{Transaction, params};
use crate::{Error, Lease, Refusal, SanctionKind, Store, name_key};

/// How many passwords may be tried on one account in an [`ATTEMPT_WINDOW`], over all worlds.
const MOST_ATTEMPTS: u32 = 5;
/// How long attempts count, from the first.
const ATTEMPT_WINDOW: Duration = Duration::from_secs(60);

/// How many accounts are given their skeletons in one transaction.
const SKELETONS_AT_ONCE: u32 = 1000;

/// One attempt at an account's password.
#[derive(Debug)]
pub struct Challenge {
    key: String,
    hash: Hash,
}

/// Proof that a [`Challenge`] was met.
#[derive(Clone, Debug)]
pub struct Verified {
    pub(crate) key: String,
    pub(crate) hash: Hash,
}

impl Challenge {
    /// Runs Argon2. It needs no database, so any thread can.
    pub fn verify(self, password: &Password) -> Result<Verified, Refusal> {
        let Self { key, hash } = self;
        if password::verify(password, &hash) {
            Ok(Verified { key, hash })
        } else {
            Err(Refusal::WrongPassword)
        }
    }
}

pub(crate) struct Account {
    pub(crate) name: String,
    /// A guest has none.
    pub(crate) hash: Option<Hash>,
    attempts: u32,
    attempts_reset_ms: i64,
    pub(crate) token_hash: Option<Vec<u8>>,
    pub(crate) token_expires_ms: i64,
}

impl Store {
    /// Starts a login: [verify](Challenge::verify) the challenge, then [`admit`](Self::admit).
    ///
    /// The attempt is counted now, so guesses made in parallel are limited too.
    pub fn challenge(&mut self, name: &str) -> Result<Result<Challenge, Refusal>, Error> {
        let Ok(key) = name_key(name) else { return Ok(Err(Refusal::BadName)) };
        self.transact(|transaction| {
            let Some(Account { hash: Some(hash), attempts, attempts_reset_ms, .. }) =
                transaction.lock_account(&key)?
            else {
                return Ok(Err(Refusal::NoSuchAccount));
            };
            let (attempts, reset_ms) = match transaction.until(attempts_reset_ms) {
                Some(wait) if attempts >= MOST_ATTEMPTS => {
                    return Ok(Err(Refusal::TooManyAttempts { wait }));
                }
                Some(_) => (attempts + 1, attempts_reset_ms),
                None => (1, transaction.after(ATTEMPT_WINDOW)),
            };
            transaction.set_attempts(&key, attempts, reset_ms)?;
            Ok(Ok(Challenge { key, hash }))
        })
    }

    /// Keeps an account or a guest out of every world from its next login or resume. Returns
    /// whether the name is known.
    pub fn ban(&mut self, name: &str) -> Result<bool, Error> {
        self.update_account("UPDATE accounts SET banned = 1 WHERE name_key = $1", name)
    }

    /// Lifts a ban. Returns whether the name is known.
    pub fn unban(&mut self, name: &str) -> Result<bool, Error> {
        self.lift(name, SanctionKind::Ban)
    }

    /// Ends a player's resume token, as after a kick. Returns whether the name is known.
    pub fn revoke_token(&mut self, name: &str) -> Result<bool, Error> {
        self.update_account("UPDATE accounts SET token_hash = NULL WHERE name_key = $1", name)
    }

    /// Makes the token of everyone this world holds last for `ttl` from now.
    pub fn extend_tokens(&mut self, lease: &Lease, ttl: Duration) -> Result<(), Error> {
        self.fenced(lease, |transaction| {
            transaction.execute(
                "UPDATE accounts SET token_expires_ms = $2
                 WHERE name_key IN (SELECT name_key FROM characters WHERE held_by = $1)",
                &params![lease.world(), transaction.after(ttl)],
            )?;
            Ok(())
        })
    }

    /// The banned players that this world holds, by name. A ban made through another world
    /// shows up here.
    pub fn banned_online(&mut self, lease: &Lease) -> Result<Vec<String>, Error> {
        let sanctions = self.sanctions_online(lease)?.into_iter();
        Ok(sanctions.filter(|it| it.kind == SanctionKind::Ban).map(|ban| ban.name).collect())
    }

    fn update_account(&mut self, sql: &'static str, name: &str) -> Result<bool, Error> {
        let key = name_key(name)?;
        self.transact(|transaction| Ok(transaction.execute(sql, &params![&key])? > 0))
    }
}

impl Transaction<'_> {
    /// Does nothing if the name is taken.
    pub(crate) fn create_account(
        &mut self,
        key: &str,
        name: &str,
        hash: Option<&Hash>,
    ) -> Result<(), Error> {
        let (hash, [spelled, keyed]) = (hash.map(|hash| hash.0.as_str()), skeletons(name, key));
        self.execute(
            "INSERT INTO accounts (name_key, name, password_hash, skeleton, key_skeleton)
             VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
            &params![key, name, Param::Text(hash), &spelled, &keyed],
        )?;
        Ok(())
    }

    /// Keeps other new names out until this transaction ends, and gives skeletons to some of the
    /// accounts that lack them. Returns whether all now have them.
    pub(crate) fn lock_names(&mut self) -> Result<bool, Error> {
        self.execute("UPDATE name_lock SET unused = 0", &[])?;
        let lacking = "SELECT name_key, name FROM accounts WHERE skeleton IS NULL LIMIT $1";
        let mut accounts = Vec::new();
        for mut row in self.rows(lacking, &params![SKELETONS_AT_ONCE])? {
            let (key, name): (String, String) = (row.take()?, row.take()?);
            accounts.push((skeletons(&name, &key), key));
        }
        self.execute_each(
            "UPDATE accounts SET skeleton = $2, key_skeleton = $3 WHERE name_key = $1",
            accounts.iter().map(|([spelled, keyed], key)| params![key, spelled, keyed]),
        )?;
        Ok(accounts.len() < SKELETONS_AT_ONCE as usize)
    }

    /// Whether another account's name could be taken for this one.
    pub(crate) fn has_lookalike(&mut self, key: &str, name: &str) -> Result<bool, Error> {
        let [spelled, keyed] = skeletons(name, key);
        let alike = "SELECT name FROM accounts
                     WHERE (skeleton = $2 OR key_skeleton = $3) AND name_key <> $1";
        for mut row in self.rows(alike, &params![key, &spelled, &keyed])? {
            if are_confusable(name, &row.take::<String>()?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(crate) fn lock_account(&mut self, key: &str) -> Result<Option<Account>, Error> {
        let lock = "UPDATE accounts SET banned = banned WHERE name_key = $1 RETURNING name,
                    password_hash, attempts, attempts_reset_ms, token_hash, token_expires_ms";
        let Some(mut row) = self.row(lock, &params![key])? else { return Ok(None) };
        Ok(Some(Account {
            name: row.take()?,
            hash: row.nullable()?.map(Hash),
            attempts: row.take()?,
            attempts_reset_ms: row.take()?,
            token_hash: row.nullable()?,
            token_expires_ms: row.take()?,
        }))
    }

    pub(crate) fn set_attempts(
        &mut self,
        key: &str,
        attempts: u32,
        reset_ms: i64,
    ) -> Result<(), Error> {
        let set = "UPDATE accounts SET attempts = $2, attempts_reset_ms = $3 WHERE name_key = $1";
        self.execute(set, &params![key, attempts, reset_ms]).map(drop)
    }
}
