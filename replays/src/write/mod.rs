//! Writing journals.

mod encoder;
mod recorder;
mod recovery;
mod segments;

pub use recorder::Recorder;
pub use recovery::{recover, recover_watching};
pub use segments::Writer;
