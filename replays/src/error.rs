//! What can go wrong with a journal.

use std::path::Path;
use std::{fmt, io};

use waystone_core::codec::CodecError;
use waystone_core::{Rules, Tick};

use crate::text::printable;
use crate::{Difference, FORMAT};

/// The result of reading or writing a journal.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A problem, and the file that has it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Error {
    /// The file or folder, if it has a name.
    pub file: Option<String>,
    /// What is wrong.
    pub problem: Problem,
}

/// What is wrong with a journal, or with what was asked of it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message explains its variant")]
pub enum Problem {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("this is not a Waystone journal")]
    Foreign,
    #[error("the folder holds no journal")]
    NoSegments,
    #[error("the journal ends before its first keyframe is whole")]
    Unfinished,
    #[error("the journal is in format {0}, which needs a newer Waystone; this one reads {FORMAT}")]
    NewerFormat(u16),
    #[error(
        "the journal is played by rules {0}, which need a newer Waystone; this one knows up to {latest}",
        latest = Rules::LATEST
    )]
    NewerRules(u32),
    #[error("the record at byte {offset} holds {what}, which needs a newer Waystone")]
    NewerRecord { offset: u64, what: String },
    #[error("the journal is damaged at byte {offset}: {reason}")]
    Damaged { offset: u64, reason: String },
    #[error("the journal breaks off at tick {ends} and resumes at tick {resumes}")]
    Gap { ends: Tick, resumes: Tick },
    #[error("tick {tick} does not replay to the hash that was recorded")]
    Diverged { tick: Tick },
    #[error("the keyframe at tick {tick} is not what replays{}", first(.differences))]
    BadKeyframe { tick: Tick, differences: Vec<Difference> },
    #[error("tick {tick} panics: {message}")]
    Panicked { tick: Tick, message: String },
    #[error("there is no tick {tick}: the journal runs from tick {first} to {last}")]
    NoSuchTick { tick: Tick, first: Tick, last: Tick },
    #[error("tick {given} was written where tick {expected} belongs")]
    OutOfOrder { given: Tick, expected: Tick },
    #[error("the journal takes no more, because an earlier write failed")]
    Poisoned,
    #[error("{0}")]
    Refused(String),
    #[error(
        "the segment was removed before it could be read, as a running server's --retain-mb does; \
         start from a later tick, or read a copy of the folder"
    )]
    Pruned,
}

fn first(differences: &[Difference]) -> String {
    differences.first().map(|first| format!("; {first} (recorded, replayed)")).unwrap_or_default()
}

impl Problem {
    pub(crate) fn damaged(offset: u64, reason: impl fmt::Display) -> Self {
        Self::Damaged { offset, reason: printable(reason) }
    }

    /// The error for `what` failing to decode, in a record whose checksums are valid.
    pub(crate) fn undecodable(offset: u64, what: impl fmt::Display, error: CodecError) -> Self {
        match error {
            CodecError::Newer(what) => Self::NewerRecord { offset, what: printable(what) },
            error => Self::damaged(offset, format_args!("{what} does not decode: {error}")),
        }
    }

    /// The tick that went wrong, if it is about one.
    pub fn tick(&self) -> Option<Tick> {
        match *self {
            Self::Diverged { tick }
            | Self::BadKeyframe { tick, .. }
            | Self::Panicked { tick, .. } => Some(tick),
            _ => None,
        }
    }

    /// Whether the journal is intact but replay gave a different state. Replay can go on after
    /// this.
    pub fn is_divergence(&self) -> bool {
        matches!(self, Self::Diverged { .. } | Self::BadKeyframe { .. })
    }
}

impl Error {
    /// Names the file, unless it is already named.
    pub fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        let name = printable(path.as_ref().display());
        self.file = self.file.or((!name.is_empty()).then_some(name));
        self
    }

    /// Stores the first divergence in `first` and ignores later ones. Any other error is returned.
    pub(crate) fn keep_if_divergence(self, first: &mut Option<Self>) -> Result<()> {
        if !self.problem.is_divergence() {
            return Err(self);
        }
        first.get_or_insert(self);
        Ok(())
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self { file: None, problem }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Problem::Io(error).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => write!(f, "{file}: {}", self.problem),
            None => self.problem.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

/// Names the file in a failed result.
pub(crate) trait InFile<T> {
    fn in_file(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: Into<Error>> InFile<T> for Result<T, E> {
    fn in_file(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| error.into().in_file(path))
    }
}
