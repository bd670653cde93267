//! Bans and mutes. They hold in every world, and end by the database's clock.

use std::time::Duration;

use crate::backend::Row;
use crate::transaction::{Transaction, params};
use crate::{Error, Lease, Store, name_key};

const NO_END: i64 = i64::MAX;

/// What a sanction forbids.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum SanctionKind {
    /// Playing.
    Ban,
    /// Chat.
    Mute,
}

/// A ban or a mute.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Sanction {
    /// Whom it is on.
    pub name: String,
    /// Which it is.
    pub kind: SanctionKind,
    /// How long it has left, if it ends by itself.
    pub remaining: Option<Duration>,
    /// The operator who imposed it, if that is known.
    pub by: String,
    /// Why, or nothing.
    pub reason: String,
}

impl SanctionKind {
    /// `ban` or `mute`, as it is stored.
    fn as_str(self) -> &'static str {
        match self {
            Self::Ban => "ban",
            Self::Mute => "mute",
        }
    }
}

impl Sanction {
    /// One with no end, operator or reason.
    pub fn new(name: impl Into<String>, kind: SanctionKind) -> Self {
        Self { name: name.into(), kind, remaining: None, by: String::new(), reason: String::new() }
    }
}

/// Those in force at the time `$1`.
macro_rules! select_sanctions {
    ($rest:literal) => {
        concat!(
            "SELECT name, kind, ends_ms, imposed_by, reason FROM (
                 SELECT name_key, name, kind, ends_ms, imposed_by, reason
                 FROM sanctions JOIN accounts USING (name_key)
                 WHERE ends_ms > $1 AND (kind = 'mute' OR banned = 2)
                 UNION ALL SELECT name_key, name, 'ban', NULL, '', '' FROM accounts WHERE banned = 1
             ) AS in_force ",
            $rest
        )
    };
}

#[doc(hidden)]
impl Store {
    /// Imposes a sanction, in place of any of its kind. Returns whether the name is known.
    pub fn impose(&mut self, sanction: &Sanction) -> Result<bool, Error> {
        let Sanction { name, kind, remaining, by, reason } = sanction;
        let key = name_key(name)?;
        self.transact(|transaction| {
            if transaction.lock_account(&key)?.is_none() {
                return Ok(false);
            }
            let ends_ms = remaining.map_or(NO_END, |span| transaction.after(span));
            transaction.execute(
                "INSERT INTO sanctions (name_key, kind, ends_ms, imposed_by, reason)
                 VALUES ($1, $2, $3, $4, $5)
                 ON CONFLICT (name_key, kind) DO UPDATE SET ends_ms = $3, imposed_by = $4, reason = $5",
                &params![&key, kind.as_str(), ends_ms, by, reason],
            )?;
            if *kind == SanctionKind::Ban {
                let ban = "UPDATE accounts SET banned = 2 WHERE name_key = $1";
                transaction.execute(ban, &params![&key])?;
            }
            Ok(true)
        })
    }

    /// Ends a sanction, if there is one. Returns whether the name is known.
    pub fn lift(&mut self, name: &str, kind: SanctionKind) -> Result<bool, Error> {
        let key = name_key(name)?;
        self.transact(|transaction| {
            let known = transaction.lock_account(&key)?.is_some();
            let delete = "DELETE FROM sanctions WHERE name_key = $1 AND kind = $2";
            transaction.execute(delete, &params![&key, kind.as_str()])?;
            if kind == SanctionKind::Ban {
                let unban = "UPDATE accounts SET banned = 0 WHERE name_key = $1";
                transaction.execute(unban, &params![&key])?;
            }
            Ok(known)
        })
    }

    /// Removes the sanctions that have ended. A world of the first release, which knows of no end,
    /// keeps a player out until this has been done.
    pub fn lift_ended(&mut self) -> Result<(), Error> {
        self.transact(|transaction| {
            let delete = "DELETE FROM sanctions WHERE ends_ms <= $1 RETURNING name_key, kind";
            for mut row in transaction.rows(delete, &params![transaction.now_ms])? {
                transaction.execute(
                    "UPDATE accounts SET banned = 0 WHERE name_key = $1 AND banned = 2 AND $2 = 'ban'",
                    &params![&row.take::<String>()?, &row.take::<String>()?],
                )?;
            }
            Ok(())
        })
    }

    /// Every sanction in force, by name.
    pub fn sanctions(&mut self) -> Result<Vec<Sanction>, Error> {
        self.transact(|transaction| {
            let rows = transaction.rows(select_sanctions!(""), &params![transaction.now_ms])?;
            transaction.read_sanctions(rows)
        })
    }

    /// Those on the characters that this world holds, whichever world they were imposed through.
    pub fn sanctions_online(&mut self, lease: &Lease) -> Result<Vec<Sanction>, Error> {
        let held = select_sanctions!("JOIN characters USING (name_key) WHERE held_by = $2");
        self.transact(|transaction| {
            let rows = transaction.rows(held, &params![transaction.now_ms, lease.world()])?;
            transaction.read_sanctions(rows)
        })
    }
}

impl Transaction<'_> {
    pub(crate) fn sanctions_on(&mut self, key: &str) -> Result<Vec<Sanction>, Error> {
        let rows =
            self.rows(select_sanctions!("WHERE name_key = $2"), &params![self.now_ms, key])?;
        self.read_sanctions(rows)
    }

    fn read_sanctions(&self, rows: Vec<Row>) -> Result<Vec<Sanction>, Error> {
        let read = |mut row: Row| {
            Ok(Sanction {
                name: row.take()?,
                kind: if row.take::<String>()? == "ban" {
                    SanctionKind::Ban
                } else {
                    SanctionKind::Mute
                },
                remaining: row
                    .nullable()?
                    .filter(|&end| end != NO_END)
                    .and_then(|end| self.until(end)),
                by: row.take()?,
                reason: row.take()?,
            })
        };
        let mut sanctions = rows.into_iter().map(read).collect::<Result<Vec<_>, Error>>()?;
        // Here and not in SQL, where the order depends on the database's locale.
        sanctions.sort();
        Ok(sanctions)
    }
}
