//! Reading journals.

mod catalog;
mod journal;
mod notes;
mod parallel;
mod playback;
mod replay;
mod salvage;
mod summary;
mod waypoints;

pub use journal::Journal;
pub use parallel::verify_in_parallel;
pub use playback::Playback;
pub use replay::{Ending, Replay};
pub use salvage::{Salvage, Segment, Stretch, salvage};
pub use summary::{Info, Verified, info, verify};
