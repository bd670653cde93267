//! Writing journals.

mod encoder;
mod recorder;
mod segments;

pub use recorder::Recorder;
pub use segments::{Writer, recover, recover_watching};
