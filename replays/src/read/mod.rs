//! Reading journals.

mod catalog;
mod journal;
mod notes;
mod playback;
mod replay;
mod salvage;
mod summary;

pub use journal::Journal;
pub use playback::Playback;
pub use replay::{Ending, Replay};
pub use salvage::{Salvage, Segment, Stretch, salvage};
pub use summary::{Info, Verified, info, verify};
