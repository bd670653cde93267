//! Writing journals.

mod encoder;
mod recorder;
mod recovery;
mod segments;

pub(crate) use encoder::Encoder;
pub use recorder::Recorder;
pub use recovery::{recover, recover_watching};
pub use segments::Writer;
