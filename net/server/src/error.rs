//! Why a server did not start, or stopped.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use waystone_core::{FaultyContent, Rules, Tick};

const REPAIR: &str = "\nRun `net-server repair` on this folder, to see what mending it would lose.";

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
    #[error("{0}{remedy}", remedy = store_remedy(.0))]
    Store(net_store::Error),
    #[error("{0}\nIf that folder is lost, wait for its lease to end, or give --take-over.")]
    LeaseHeld(net_store::Error),
    #[error("{0}{remedy}", remedy = journal_remedy(.0))]
    Journal(#[from] waystone_replay::Error),
    #[error(
        "stopped, because the journal cannot be written: {0}\nAll that players saw confirmed is on disk."
    )]
    Disk(waystone_replay::Error),
    #[error("{} is damaged: {cause}{REPAIR}", file.display())]
    Damaged { file: PathBuf, cause: String },
    #[error("the data folder has a journal, and no world.json{REPAIR}")]
    NoIdentity,
    #[error(
        "the data folder holds world {holds:?}, and not {asked:?}\n\
         Check --data and --world. If both are right, run `net-server repair`."
    )]
    OtherWorld { holds: String, asked: String },
    #[error(
        "the store has never seen world {0:?} with the journal that is in the data folder\n\
         Give the same --store as before, or restore the store's backup. If it has none, run \
         `net-server repair`."
    )]
    OtherStore(String),
    #[error(
        "the journal ends at tick {ends}, and the store has saved tick {saved}: resuming an \
         outdated journal would duplicate items\n\
         Start the folder that the world last ran from. If that is lost, move the `journal` folder \
         away to start from the store's last save, or run `net-server repair`."
    )]
    Outdated { ends: Tick, saved: Tick },
    #[error(
        "the store's save of tick {saved} is not of this journal: another copy of the folder has \
         run since, and resuming this one would duplicate items\n\
         Start the folder that the world last ran from. If that is lost, move the `journal` folder \
         away to start from the store's last save, or run `net-server repair`."
    )]
    Forked { saved: Tick },
    #[error(
        "the store has saved tick {saved}, and the journal reaches back only to tick {begins}: \
         whoever left the world in between would lose what they gained\n\
         Restore a later backup of the store, or the journal's earlier files. To go on without \
         them, run `net-server repair`."
    )]
    StoreTooOld { saved: Tick, begins: Tick },
    #[error(
        "the store's mirror of world {0:?} has confirmed play that this folder lacks\n\
         Give --mirror to go on from it. To discard it, give --take-over on an empty folder."
    )]
    MirrorIgnored(String),
    #[error(
        "the data folder has a journal that is not the one that world {0:?} is mirrored from\n\
         To go on from the mirror, give an empty --data folder. To discard it for this folder, give \
         --take-over and no --standby."
    )]
    OtherJournal(String),
    #[error(
        "the journal ends at tick {ends}, far past the mirror's tick {mirrored}: the store has gone \
         back to a backup, and another folder has taken the world from there\n\
         Stop that server, restore the store again, and start this folder first. To give up this \
         journal instead, move the `journal` folder away."
    )]
    MirrorWentBack { ends: Tick, mirrored: Tick },
    #[error(
        "this is not the key of world {0:?}, so its players would refuse this standby\n\
         Copy that world's server.key to this machine, and give it as --key."
    )]
    OtherKey(String),
    #[error(
        "tick {tick} of the mirror does not replay to its hash\n\
         Run the same release as the world's server, and check this machine's memory."
    )]
    MirrorDiffers { tick: Tick },
    #[error("the mirror cannot be read: {0}\nRun the same release as the world's server.")]
    MirrorUnreadable(String),
    #[error(
        "the store took {0:.1?} to answer, so the running server was left serving\n\
         Try again when the store is well."
    )]
    SlowStore(Duration),
    #[error("it was stopped while it stood by")]
    StoodBy,
    #[error("{0}")]
    Usage(&'static str),
    #[error(
        "this world plays by rules {world}, and cannot go back to rules {asked}\n\
         Leave out --rules, or start another world in a new --data folder."
    )]
    EarlierRules { asked: Rules, world: Rules },
    #[error(
        "the journal has {name} in this world, and the store has them in world {world:?}\n\
         The store is older than the journal. Start and stop that world first. If there \
         is no such world, run `net-server repair`."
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

fn store_remedy(error: &net_store::Error) -> &'static str {
    match error {
        net_store::Error::Superseded { .. } => {
            "\nStart that folder instead. If it is lost too, move this one's `journal` folder away \
             to start from the store's last save, or run `net-server repair`."
        }
        _ => "",
    }
}

fn journal_remedy(error: &waystone_replay::Error) -> &'static str {
    use waystone_replay::Problem::{Io, NewerFormat, NewerRecord, NewerRules};
    match error.problem {
        Io(_) | NewerFormat(_) | NewerRules(_) | NewerRecord { .. } => "",
        _ => REPAIR,
    }
}

impl Error {
    /// Whether the store is away, so that the same thing may work later.
    pub(crate) fn is_unavailable(&self) -> bool {
        matches!(self, Self::Store(error) if error.is_unavailable())
    }

    /// Wraps an I/O error with what the server was `doing`.
    pub(crate) fn io(doing: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { doing: doing.into(), cause }
    }

    pub(crate) fn listening(at: SocketAddr) -> impl FnOnce(io::Error) -> Self {
        Self::io(format!("listen on {at}"))
    }

    pub(crate) fn serving_web(at: SocketAddr) -> impl FnOnce(io::Error) -> Self {
        Self::io(format!("serve the page on {at}"))
    }

    pub(crate) fn serving_metrics(at: SocketAddr) -> impl FnOnce(io::Error) -> Self {
        Self::io(format!("serve metrics on {at}"))
    }
}

impl From<net_store::Error> for Error {
    fn from(error: net_store::Error) -> Self {
        match error {
            net_store::Error::LeaseHeld { .. } => Self::LeaseHeld(error),
            net_store::Error::StaleTick { tick, saved_tick } => {
                Self::Outdated { ends: Tick(tick), saved: Tick(saved_tick) }
            }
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
