//! Who may enter a world, and as whom.

use std::time::Duration;

use crate::accounts::Account;
use crate::name::is_legible;
use crate::password::Hash;
use crate::transaction::{Transaction, params};
use crate::{Error, Lease, Sanction, SanctionKind, Store, Token, Verified, name_key};

/// What a client offers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Credentials {
    /// A name with no password.
    Guest(String),
    /// A new account.
    Register {
        /// Its name.
        name: String,
        /// From [`password::hash`](crate::password::hash).
        hash: Hash,
    },
    /// The right password: see [`Store::challenge`].
    Login(Verified),
    /// The token of an earlier admission.
    Resume(Token),
}

/// A world's admission policy.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Terms {
    /// Whether guests may play.
    pub guests: bool,
    /// How long a token lasts unless it is [extended](Store::extend_tokens).
    pub token_ttl: Duration,
}

impl Terms {
    /// A policy that admits no guests.
    pub fn new(token_ttl: Duration) -> Self {
        Self { guests: false, token_ttl }
    }
}

/// A player whose character this world now holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Admitted {
    /// As first spelled.
    pub name: String,
    /// Whether the name has no password.
    pub guest: bool,
    /// The last save, if there is one.
    pub character: Option<Vec<u8>>,
    /// The world held it before this call. If it is online there, or has left and is not saved
    /// yet, `character` is out of date and joining with it would duplicate items.
    pub already_held: bool,
    /// What the client resumes with.
    pub token: Token,
    /// The mute that is in force, if any.
    #[doc(hidden)]
    pub mute: Option<Sanction>,
}

/// Why a player may not enter, in words for that player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// See [`name_key`].
    #[error("that name cannot be used")]
    BadName,
    /// Registering a name that an account or a guest has.
    #[error("that name is taken")]
    NameTaken,
    /// A guest asking for an account's name.
    #[error("that name belongs to an account: log in with its password")]
    NeedsPassword,
    /// A guest, where the [`Terms`] allow none.
    #[error("this world takes no guests: register or log in")]
    NoGuests,
    /// Logging in under an unknown name, or a guest's.
    #[error("no account has that name")]
    NoSuchAccount,
    /// The password does not match.
    #[error("wrong password")]
    WrongPassword,
    /// Too many passwords have been tried on the account lately, over all worlds.
    #[error("too many attempts: try again in {} s", wait.as_millis().div_ceil(1000))]
    TooManyAttempts {
        /// Until the next attempt is allowed.
        wait: Duration,
    },
    /// The token is unknown, expired, replaced or revoked.
    #[error("the session has ended: log in again")]
    BadToken,
    /// An operator has banned the name.
    #[error("that name is banned")]
    Banned,
    /// Another world holds the character.
    #[error("that character is still in world {0:?}")]
    HeldBy(String),
    /// An operator has banned the name for a time.
    #[error("that name is banned for another {} min", wait.as_millis().div_ceil(60_000))]
    BannedFor {
        /// Until the ban ends.
        wait: Duration,
    },
    /// A new name holds a character that is blank, or is no letter or digit.
    #[error(
        "that name cannot be used: it holds a blank or a symbol, so keep to letters and digits"
    )]
    IllegibleName,
    /// A new name could be taken for one that is in use.
    #[error("that name looks too much like one that is taken: choose another")]
    ConfusableName,
}

impl Store {
    /// Checks credentials and bans, claims the character and issues a token, in one transaction.
    /// It is safe to repeat with the same arguments.
    ///
    /// `fresh` replaces the player's token, except on a resume: that keeps its token, so a lost
    /// reply locks nobody out.
    pub fn admit(
        &mut self,
        lease: &Lease,
        credentials: &Credentials,
        fresh: &Token,
        terms: Terms,
    ) -> Result<Result<Admitted, Refusal>, Error> {
        loop {
            let outcome = self.fenced(lease, |transaction| {
                match transaction.admit(lease, credentials, fresh, terms) {
                    Ok(admitted) => Ok(Some(Ok(admitted))),
                    Err(Stop::Refused(refusal)) => Ok(Some(Err(refusal))),
                    Err(Stop::Unfinished) => Ok(None),
                    Err(Stop::Failed(error)) => Err(error),
                }
            })?;
            if let Some(outcome) = outcome {
                return Ok(outcome);
            }
        }
    }
}

enum Stop {
    Refused(Refusal),
    /// More accounts need skeletons. Each batch is committed, so that no transaction is long.
    Unfinished,
    Failed(Error),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        match error {
            Error::Name(_) => Self::Refused(Refusal::BadName),
            other => Self::Failed(other),
        }
    }
}

impl Transaction<'_> {
    fn admit(
        &mut self,
        lease: &Lease,
        credentials: &Credentials,
        fresh: &Token,
        terms: Terms,
    ) -> Result<Admitted, Stop> {
        let (key, Account { name, hash, .. }) = self.identify(credentials, terms)?;
        let guest = hash.is_none();
        let mut sanctions = self.sanctions_on(&key)?;
        if let Some(ban) = sanctions.iter().find(|it| it.kind == SanctionKind::Ban) {
            return Err(ban
                .remaining
                .map_or(Refusal::Banned, |wait| Refusal::BannedFor { wait })
                .into());
        }
        if guest && !terms.guests {
            return Err(Refusal::NoGuests.into());
        }
        let (holder, character) = self.hold(lease, &key)?;
        let already_held = holder.is_some();
        if let Some(other) = holder.filter(|holder| *holder != lease.world) {
            return Err(Refusal::HeldBy(other).into());
        }
        let token = if let Credentials::Resume(token) = credentials { token } else { fresh };
        self.execute(
            "UPDATE accounts SET token_hash = $2, token_expires_ms = $3 WHERE name_key = $1",
            &params![&key, &token.hash(), self.after(terms.token_ttl)],
        )?;
        Ok(Admitted {
            name,
            guest,
            character,
            already_held,
            token: token.clone(),
            mute: sanctions.pop(),
        })
    }

    /// The key and the locked account that the credentials prove.
    fn identify(
        &mut self,
        credentials: &Credentials,
        terms: Terms,
    ) -> Result<(String, Account), Stop> {
        match credentials {
            // Refused before the name is reserved.
            Credentials::Guest(_) if !terms.guests => Err(Refusal::NoGuests.into()),
            Credentials::Guest(name) => self.reserve_name(name, None, Refusal::NeedsPassword),
            Credentials::Register { name, hash } => {
                self.reserve_name(name, Some(hash), Refusal::NameTaken)
            }
            Credentials::Login(Verified { key, hash }) => {
                let account = self.lock_account(key)?;
                let account = account.filter(|account| account.hash.as_ref() == Some(hash));
                let account = account.ok_or(Refusal::WrongPassword)?;
                self.set_attempts(key, 0, 0)?;
                Ok((key.clone(), account))
            }
            Credentials::Resume(token) => {
                let hash = token.hash();
                let owner = "SELECT name_key FROM accounts WHERE token_hash = $1";
                let key: String =
                    self.row(owner, &params![&hash])?.ok_or(Refusal::BadToken)?.take()?;
                // Compared again under the lock, since a login may have just replaced it.
                let account = self.lock_account(&key)?.filter(|account| {
                    account.token_hash.as_ref() == Some(&hash)
                        && account.token_expires_ms > self.now_ms
                });
                Ok((key, account.ok_or(Refusal::BadToken)?))
            }
        }
    }

    /// Takes a free name. A taken one passes only with the very same hash: none for a returning
    /// guest, or, since hashes are salted, that of a registration being repeated.
    fn reserve_name(
        &mut self,
        name: &str,
        hash: Option<&Hash>,
        taken: Refusal,
    ) -> Result<(String, Account), Stop> {
        let key = name_key(name)?;
        let mut account = self.lock_account(&key)?;
        if account.is_none() {
            self.check_new_name(&key, name)?;
            self.create_account(&key, name, hash)?;
            account = self.lock_account(&key)?;
        }
        Ok((key, account.filter(|account| account.hash.as_ref() == hash).ok_or(taken)?))
    }

    fn check_new_name(&mut self, key: &str, name: &str) -> Result<(), Stop> {
        if !is_legible(name) {
            Err(Refusal::IllegibleName.into())
        } else if !self.lock_names()? {
            Err(Stop::Unfinished)
        } else if self.has_lookalike(key, name)? {
            Err(Refusal::ConfusableName.into())
        } else {
            Ok(())
        }
    }
}
