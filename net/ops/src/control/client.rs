use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use super::wire::{self, Answer, Contact, Envelope};
use super::{MOST_REQUEST_BYTES, Request};
use crate::FolderLock;
use crate::acceptor::IO_TIMEOUT;

const MOST_ANSWER_BYTES: usize = 64 << 20;

/// Why a command was not carried out, or may not have been.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No server has this folder, or the one that did has died.
    #[error("no server is running on the data folder {}", .0.display())]
    NoServer(PathBuf),
    /// The file with the port and token cannot be read.
    #[error("cannot read {}: {cause}; commands are for the user who runs the server", path.display())]
    Contact {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The request takes this many bytes as JSON, which is too many.
    #[error("the request takes {0} bytes, and the most is {MOST_REQUEST_BYTES}")]
    TooLong(usize),
    /// The server said no, in these words.
    #[error("{0}")]
    Refused(String),
    /// The server is still silent.
    #[error("the server did not answer within {0:?}; it may yet carry out the command")]
    TimedOut(Duration),
    /// The server hung up, or its answer made no sense.
    #[error("the server stopped without answering")]
    Unanswered,
    /// Anything else.
    #[error("cannot send the command: {0}")]
    Io(#[from] io::Error),
    /// A process has locked this folder, and does not listen for commands.
    #[doc(hidden)]
    #[error(
        "the server on the data folder {} is starting or standing by, and takes no commands until \
         it serves\n\
         If you started no server there, `repair` or `migrate` is using the folder.",
        .0.display()
    )]
    NotServing(PathBuf),
}

impl Error {
    /// Tells a server that does not serve yet from no server, for an operator to read. [`send`] does
    /// not, because a program may wait for a server to start by retrying on [`Self::NoServer`].
    #[doc(hidden)]
    pub fn explained(self) -> Self {
        match self {
            Self::NoServer(folder) if FolderLock::is_held(&folder) => Self::NotServing(folder),
            other => other,
        }
    }
}

/// Sends a request to the server that runs on `folder`, and waits up to `timeout` for its answer.
pub fn send(folder: &Path, request: &Request, timeout: Duration) -> Result<Value, Error> {
    let no_server = || Error::NoServer(folder.into());
    let path = Contact::path(folder);
    let Contact { port, token } = Contact::read(&path).map_err(|cause| match cause.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => no_server(),
        _ => Error::Contact { path, cause },
    })?;

    let mut request = request.clone();
    if let Request::Reload { dir: Some(dir) } | Request::PreviewReload { dir: Some(dir) } =
        &mut request
    {
        // The server has its own working directory.
        *dir = std::path::absolute(&dir)?;
    }
    let request = serde_json::to_value(request).map_err(io::Error::from)?;
    let envelope = wire::line(&Envelope { token, request });
    if envelope.len() > MOST_REQUEST_BYTES {
        return Err(Error::TooLong(envelope.len()));
    }

    let answer = TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, port).into(), IO_TIMEOUT)
        .and_then(|mut stream| {
            stream.set_write_timeout(Some(IO_TIMEOUT))?;
            stream.write_all(&envelope)?;
            wire::read_line(&stream, MOST_ANSWER_BYTES, timeout)
        })
        .map_err(|error| match error.kind() {
            ErrorKind::ConnectionRefused => no_server(),
            ErrorKind::ConnectionReset => Error::Unanswered,
            ErrorKind::TimedOut => Error::TimedOut(timeout),
            _ => Error::Io(error),
        })?;
    match serde_json::from_slice(&answer).map_err(|_| Error::Unanswered)? {
        Answer::Done(value) => Ok(value),
        Answer::Refused(why) => Err(Error::Refused(why)),
        // The contact file is stale: another server now has that port.
        Answer::WrongToken => Err(no_server()),
    }
}
