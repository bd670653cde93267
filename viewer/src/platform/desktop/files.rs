//! The files that the viewer keeps, and those that it saves for the user.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// How to make the viewer's own files writable, for the end of a message.
pub(crate) const HOME_REMEDY: &str = "WAYSTONE_HOME can name another folder.";

/// The player's folder, if this build has one.
pub(crate) fn home() -> Option<PathBuf> {
    #[cfg(feature = "udp")]
    return Some(net_udp::Home::of_user().folder().to_owned());
    #[cfg(not(feature = "udp"))]
    None
}

pub(crate) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub(crate) fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// The first `most` bytes of a file that is kept, if there is one.
pub(crate) fn read(path: &Path, most: u64) -> io::Result<Option<String>> {
    match File::open(path).and_then(|file| io::read_to_string(file.take(most))) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        text => text.map(Some),
    }
}

/// Replaces a file that is kept, in one step, once it has moved the old one `aside`.
pub(crate) fn replace(path: &Path, text: &str, aside: Option<&Path>) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let part = path.with_added_extension(format!("{}.part", std::process::id()));
    let written = fs::write(&part, text)
        .and_then(|()| aside.map_or(Ok(()), |aside| fs::rename(path, aside)))
        .and_then(|()| fs::rename(&part, path));
    written.inspect_err(|_| _ = fs::remove_file(&part))
}

/// A file for the user. It replaces none, and is removed unless it is [saved](Self::save).
pub(crate) struct NewFile {
    file: File,
    unsaved: Option<PathBuf>,
}

impl NewFile {
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        Ok(Self { file: File::create_new(path)?, unsaved: Some(path.into()) })
    }

    pub(crate) fn save(mut self) {
        self.unsaved = None;
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for NewFile {
    fn drop(&mut self) {
        // Only the failure that led here is reported.
        _ = self.unsaved.as_ref().map(fs::remove_file);
    }
}
