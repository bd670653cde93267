//! Waystone's journal, which is the crash recovery, the replay, the bug report and the item audit.
//!
//! | To | Use |
//! |---|---|
//! | write one file | [`Recorder`] |
//! | make something to write | [`Simulation`], [`Scenario`] |
//! | play a scenario as a test, and keep its replay | [`Scenario::unmet`], [`Recording`] |
//! | write a server's segments, and carry on after a crash | [`Writer`], [`recover`] |
//! | read either from end to end | [`Journal`], [`Replay`], [`verify`], [`verify_in_parallel`], [`Story`] |
//! | seek, rewind and follow | [`Playback`] |
//! | count the goods, or follow one item | [`audit()`], [`item_history`] |
//! | find the tick of a date and time | [`When`] |
//! | cut out a range, compare two journals, or try other content | [`clip()`], [`compare()`], [`rerun()`] |
//!
//! ```
//! use waystone_core::{Atlas, Realm};
//! use waystone_replay::{Journal, Recorder, verify};
//!
//! let mut realm = Realm::new(Atlas::new(7, waystone_content::default_game())?);
//! let mut recorder = Recorder::new(Vec::new(), &realm)?;
//! realm.step(&[]);
//! recorder.record(&realm, &[])?;
//! let verified = verify(&Journal::in_memory(recorder.finish()?), |_| {})?;
//! assert_eq!(verified.hash, realm.hash());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate may not hold a rule of the game, read a clock, or trust a byte that it reads.

mod audit;
mod clip;
mod compare;
mod debug;
mod diff;
mod error;
mod format;
mod fragile;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod hunt;
mod pausing;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod playtest;
mod read;
mod rerun;
mod scenario;
mod simulate;
mod story;
mod text;
mod volume;
mod when;
mod wording;
mod world;
mod write;

pub use audit::{Account, Audit, Finding, FindingKind, History, audit, item_history};
pub use clip::{Clipped, clip};
pub use compare::{Comparison, compare};
pub use diff::{Difference, diff_realms, diff_zones};
pub use error::{Error, Problem, Result};
pub use format::keyframe_due;
pub use fragile::FragileDisk;
pub use read::{
    Ending, Info, Journal, Playback, Replay, Verified, info, verify, verify_in_parallel,
};
pub use rerun::{Rerun, Tally, rerun};
pub use scenario::{Recording, Scenario, Unmet};
pub use simulate::Simulation;
pub use story::{Line, Story};
pub use volume::{Folder, Stream, Volume};
pub use when::When;
pub use wording::Narrator;
pub use world::ReplayWorld;
pub use write::{Recorder, Writer, recover};

/// Another name for [`ReplayWorld`].
pub use self::ReplayWorld as World;

// For Waystone's own command, viewer, server and clients.
#[doc(hidden)]
pub use self::{
    clip::{clip_on, clip_pausing, record_steps},
    debug::{
        Answer, Change, Entity, Given, Question, RuleVerdict, Subject, Value, dossier, why,
        why_pausing,
    },
    format::Focus,
    pausing::at_once,
    read::{Salvage, Segment, Stretch, salvage},
    rerun::rerun_from,
    scenario::{Branch, branch},
    text::counted,
    write::recover_watching,
};

/// The number of the format that this build writes.
pub const FORMAT: u16 = 1;
