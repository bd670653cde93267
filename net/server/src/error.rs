//! Why a server did not start, or stopped.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

use waystone_core::{FaultyContent, Rules, Tick};

/// Why a server did not start, or stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message explains its variant")]
pub enum Error {
    #[error("cannot {doing}: {cause}")]
    Io { doing: String, cause: io::Error },
    #[error("{0}\nGive another --data, or --take-over to replace that server.")]
    Locked(net_ops::LockError),
    #[error(transparent)]
    Lock(net_ops::LockError),
    #[error("the running server did not hand over: {0}")]
    HandOver(net_ops::control::Error),
    #[error(transparent)]
    Consul(#[from] net_ops::ConsulError),
    #[error("{0}")]
    Content(#[from] waystone_content::Report),
    #[error(transparent)]
    FaultyContent(#[from] FaultyContent),
    #[error("this world cannot take that content: {0}")]
    Reload(String),
    #[error(transparent)]
    Store(net_store::Error),
    #[error("{0}\nIf that folder is lost, wait for its lease to end, or give --take-over.")]
    LeaseHeld(net_store::Error),
    #[error(transparent)]
    Journal(#[from] waystone_replay::Error),
    #[error(
        "stopped, because the journal cannot be written: {0}\nAll that players saw confirmed is on disk."
    )]
    Disk(waystone_replay::Error),
    #[error("the data folder holds world {holds:?}, and not {asked:?}")]
    OtherWorld { holds: String, asked: String },
    #[error(
        "the store has never seen world {0:?} with the journal that is in the data folder\n\
         Give the same --store as before, or restore the store's backup."
    )]
    OtherStore(String),
    #[error(
        "the journal ends at tick {ends}, and the store has saved tick {saved}: resuming an \
         outdated journal would duplicate items\n\
         Move the `journal` folder away to start from the store's last save."
    )]
    Outdated { ends: Tick, saved: Tick },
    #[error(
        "this world plays by rules {world}, and cannot go back to rules {asked}\n\
         Leave out --rules, or start another world in a new --data folder."
    )]
    EarlierRules { asked: Rules, world: Rules },
    #[error(
        "the journal has {name} in this world, and the store has them in world {world:?}\n\
         The store is older than the journal. Start and stop that world first."
    )]
    InTwoWorlds { name: String, world: String },
    #[error(
        "tick {tick} panics whatever its inputs: {message}\n\
         The characters are saved, and the next start makes a fresh world for them. The journal \
         is now in {}.", journal.display()
    )]
    Stuck { tick: Tick, message: String, journal: PathBuf },
    #[error(
        "the store was away, so the last save is in the journal alone; the next start makes it"
    )]
    Unsaved,
    #[error("the {0} thread panicked")]
    Thread(&'static str),
    #[error("the server's own bots cannot run: {0}")]
    Bots(#[from] net_bots::Error),
}

impl Error {
    /// Wraps an I/O error with what the server was `doing`.
    pub(crate) fn io(doing: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { doing: doing.into(), cause }
    }

    pub(crate) fn listening(at: SocketAddr) -> impl FnOnce(io::Error) -> Self {
        Self::io(format!("listen on {at}"))
    }

    pub(crate) fn serving_metrics(at: SocketAddr) -> impl FnOnce(io::Error) -> Self {
        Self::io(format!("serve metrics on {at}"))
    }
}

impl From<net_store::Error> for Error {
    fn from(error: net_store::Error) -> Self {
        match error {
            net_store::Error::LeaseHeld { .. } => Self::LeaseHeld(error),
            _ => Self::Store(error),
        }
    }
}

impl From<net_ops::LockError> for Error {
    fn from(error: net_ops::LockError) -> Self {
        match error {
            net_ops::LockError::Held { .. } => Self::Locked(error),
            _ => Self::Lock(error),
        }
    }
}
