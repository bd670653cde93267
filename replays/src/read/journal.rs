//! Where a journal is.

use std::fs::{self, File};
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use waystone_core::Tick;

use super::waypoints::Waypoints;
use crate::format::{segment_name, segment_start};
use crate::volume::JOURNAL_FOLDER;
use crate::{Error, Folder, Problem, Stream, Volume};

/// A journal to read: a replay file, or a server's segments. It is cheap to clone and to send to
/// another thread, and touches nothing until it is read.
#[derive(Clone)]
pub struct Journal {
    source: Source,
    pub(super) waypoints: Option<Waypoints>,
}

#[derive(Clone)]
enum Source {
    File(PathBuf),
    /// The bytes, and what messages call them.
    Memory(Arc<[u8]>, PathBuf),
    Segments(Arc<dyn Volume>),
}

impl Journal {
    /// A replay file, a server's data folder, or the `journal` folder in that.
    pub fn at(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let folder =
            [path.join(JOURNAL_FOLDER), path.into()].into_iter().find(|path| path.is_dir());
        folder.map_or_else(
            || Self::of(Source::File(path.into())),
            |path| Self::on(Arc::new(Folder(path))),
        )
    }

    /// The segments on a volume.
    pub fn on(volume: Arc<dyn Volume>) -> Self {
        Self::of(Source::Segments(volume))
    }

    /// The bytes of a replay file.
    pub fn in_memory(bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::of(Source::Memory(bytes.into(), PathBuf::new()))
    }

    /// Makes the [playbacks](crate::Playback) of this and its clones leave waypoints in memory as
    /// they step, up to 100 MB. Once one has played through, a seek by any is several times shorter.
    #[doc(hidden)]
    #[must_use]
    pub fn with_waypoints(self) -> Self {
        Self { waypoints: Some(Waypoints::default()), ..self }
    }

    /// Names a journal that is in memory, for messages.
    #[doc(hidden)]
    #[must_use]
    pub fn named(mut self, name: &Path) -> Self {
        if let Source::Memory(_, path) = &mut self.source {
            *path = name.into();
        }
        self
    }

    /// Its path, for messages.
    pub fn path(&self) -> &Path {
        match &self.source {
            Source::File(path) | Source::Memory(_, path) => path,
            Source::Segments(volume) => volume.path(),
        }
    }

    /// Whether it is a server's folder, and not one file.
    #[doc(hidden)]
    pub fn has_segments(&self) -> bool {
        matches!(self.source, Source::Segments(_))
    }

    /// The error for something that was asked of it and cannot be done.
    pub(crate) fn refusal(&self, why: impl Into<String>) -> Error {
        Error::from(Problem::Refused(why.into())).in_file(self.path())
    }

    fn of(source: Source) -> Self {
        Self { source, waypoints: None }
    }

    /// Its files, each known by the tick in its name. A file by itself is known as tick 0.
    pub(super) fn files(&self) -> io::Result<Vec<Tick>> {
        let Source::Segments(volume) = &self.source else { return Ok(vec![Tick(0)]) };
        Ok(volume.list()?.iter().filter_map(|(name, _)| segment_start(name)).collect())
    }

    pub(super) fn open(&self, file: Tick) -> Result<Box<dyn Stream>, Problem> {
        match &self.source {
            // Opening a named pipe would wait for ever, and no pipe can seek.
            Source::File(path) if !fs::metadata(path)?.is_file() => {
                Err(io::Error::other("this is neither a plain file nor a folder").into())
            }
            Source::File(path) => Ok(Box::new(File::open(path)?)),
            Source::Memory(bytes, _) => Ok(Box::new(Cursor::new(Arc::clone(bytes)))),
            Source::Segments(volume) => match volume.open(&segment_name(file)) {
                // It was there when the folder was listed.
                Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Problem::Pruned),
                stream => Ok(stream?),
            },
        }
    }

    pub(super) fn path_of(&self, file: Tick) -> PathBuf {
        if self.has_segments() { self.path().join(segment_name(file)) } else { self.path().into() }
    }
}
