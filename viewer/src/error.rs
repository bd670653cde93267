use std::path::PathBuf;

/// Why the viewer could not start, or could not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no display, or no OpenGL on it.
    #[error("cannot open a window: {0}. The viewer needs a display with OpenGL; with none, run it under xvfb-run")]
    NoWindow(String),
    /// The replay cannot be read.
    #[error(transparent)]
    Replay(#[from] waystone_replay::Error),
    /// The content folder has faults.
    #[error("{0}")]
    Content(#[from] waystone_content::Report),
    /// A flag names something that is not there.
    #[error("{0}")]
    NotThere(String),
    /// A file cannot be written.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// Which.
        path: PathBuf,
        /// Why.
        cause: String,
    },
}
