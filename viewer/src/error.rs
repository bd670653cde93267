use std::path::PathBuf;

/// Why the viewer could not start, or could not finish.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// There is no display, or no OpenGL on it.
    #[error(
        "cannot open a window: {0}. The viewer needs a display with OpenGL; with none, run it under xvfb-run"
    )]
    NoWindow(String),
    /// The replay cannot be read.
    #[error(transparent)]
    Replay(#[from] waystone_replay::Error),
    /// The connection to a server cannot be made, or has ended for good.
    #[error("cannot play on {address}: {cause}")]
    Connect { address: String, cause: String },
    /// The embedded server cannot start, or has failed.
    #[cfg(feature = "host")]
    #[error(transparent)]
    Server(#[from] net_server::Error),
    /// The command line asks for something that is missing, in use, or left out of this build.
    #[error("{0}")]
    Refused(String),
    /// A file cannot be written.
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: String },
}

impl Error {
    pub(crate) fn connect(address: &str, cause: impl ToString) -> Self {
        Self::Connect { address: address.to_owned(), cause: cause.to_string() }
    }
}
