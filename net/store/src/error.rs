use std::time::Duration;

/// Why a call failed. No variant holds a password or a URL.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The database is down, busy, full or too slow. The call may or may not have taken effect,
    /// and is safe to repeat.
    #[error("the store is unavailable: {0}")]
    Unavailable(String),
    /// The lease was taken or released. Nothing was written, and nothing will be.
    #[error("this process no longer holds world {world:?}: its lease (epoch {epoch}) has ended")]
    Fenced {
        /// The world's name.
        world: String,
        /// The epoch that has ended.
        epoch: u32,
    },
    /// A new journal asked for a world that is running elsewhere.
    #[error(
        "world {world:?} is running from another data folder, with {remaining:.0?} of lease left"
    )]
    LeaseHeld {
        /// The world's name.
        world: String,
        /// How long the lease lasts unless it is renewed.
        remaining: Duration,
    },
    /// An old journal asked for a world that has since been started from another.
    #[error(
        "world {world:?} now belongs to another data folder (journal {owner:016x}), \
         and resuming this one would duplicate items"
    )]
    Superseded {
        /// The world's name.
        world: String,
        /// The journal that owns it.
        owner: u64,
    },
    /// A save is older than the last one: the journal is an outdated copy.
    #[error("cannot save tick {tick}: the store already has tick {saved_tick} of this world")]
    StaleTick {
        /// The tick offered.
        tick: u64,
        /// The tick last saved.
        saved_tick: u64,
    },
    /// A later release has migrated the database.
    #[error(
        "a later release has moved the store to format {found}, and this one reads up to format \
         {known}: run that release or a newer one"
    )]
    NewerSchema {
        /// The database's format.
        found: i64,
        /// This build's.
        known: i64,
    },
    /// A player's or world's name cannot be stored.
    #[error("the name is unusable: {0}")]
    Name(&'static str),
    /// The URL cannot be used.
    #[error("the store URL is unusable: {0}")]
    Url(String),
    /// Anything that trying again won't fix, such as a wrong password or a damaged file.
    #[error("the store failed: {0}")]
    Failed(String),
}

impl Error {
    /// Whether to try the same call again later.
    pub fn is_unavailable(&self) -> bool {
        matches!(self, Self::Unavailable(_))
    }
}
