//! Accounts, characters and the leases of worlds, in SQLite or PostgreSQL.
//!
//! Every call blocks and is one transaction, so a [`Store`] belongs on a worker thread. The crate
//! knows nothing of the game: a character is bytes. It starts no work of its own, and salts and
//! tokens come from the caller, so a simulator can run it unchanged.
//!
//! Mirrors, timed bans, mutes, backups and repair are for `net-server` alone, and are no part of
//! this API. Use that program's flags and commands.
//!
//! ```
//! use net_store::{Acquire, Change, Claim, Journal, Presence, Store};
//! use std::time::Duration;
//!
//! let mut store = Store::in_memory()?;
//! let (seed, ttl) = (1, Duration::from_secs(15));
//! let lease = store.acquire(&Acquire::new("main", Journal::New(7), seed, ttl))?;
//!
//! assert_eq!(store.claim(&lease, "Alice")?, Claim::New);
//! let left = Change::new("Alice", vec![42], Presence::Released);
//! store.save(&lease, 100, &[left])?;
//! assert_eq!(store.claim(&lease, "ALICE")?, Claim::Saved(vec![42]));
//! # Ok::<(), net_store::Error>(())
//! ```

mod accounts;
mod admission;
mod backend;
mod characters;
mod copy;
mod error;
mod leases;
mod mirror;
mod name;
pub mod password;
mod repair;
mod replaced;
mod saves;
mod schema;
mod store;
mod support;
mod token;
mod transaction;
mod worlds;

pub use accounts::{Challenge, Verified};
pub use admission::{Admitted, Credentials, Refusal, Terms};
pub use characters::{Character, Claim};
pub use copy::{Clashes, Moved};
pub use error::Error;
pub use leases::{Acquire, Journal, Lease, Previous};
pub use mirror::{Mirror, MirrorTick};
pub use name::name_key;
pub use repair::MendedWorld;
pub use saves::{Change, CharacterStatus, Checkpoint, Save, Saved};
pub use store::Store;
pub use support::{Profile, Sanction, SanctionKind};
pub use token::Token;
pub use worlds::{Listing, WorldRecord};

/// Another name for [`CharacterStatus`].
pub use self::CharacterStatus as Presence;

/// Another name for [`WorldRecord`].
pub type World = WorldRecord;
