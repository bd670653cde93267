//! Writing files, and naming them in commands that a person will paste.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use waystone_core::clean_text;
use waystone_replay::{Error, Problem};

/// Writes `path` whole or leaves it as it was, and never over the `source` that it is made from.
pub(crate) fn replace<T>(
    path: &Path,
    source: &Path,
    write: impl FnOnce(File) -> Result<T, Error>,
) -> Result<T, Error> {
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    if fs::canonicalize(source).is_ok_and(|source| real.starts_with(source)) {
        let why = "it is what is being read, and would be lost".into();
        return Err(Error::from(Problem::Refused(why)).in_file(path));
    }
    // A device or a pipe must not be renamed over.
    if real.exists() && !real.is_file() {
        return write_to(path, write);
    }
    let part = real.with_added_extension(format!("{}.part", std::process::id()));
    let written = File::create_new(&part).map_err(Error::from).and_then(write);
    let renamed = written.and_then(|value| Ok(fs::rename(&part, &real).map(|()| value)?));
    renamed.inspect_err(|_| _ = fs::remove_file(&part)).map_err(|error| error.in_file(path))
}

pub(crate) fn write_to<T>(
    path: &Path,
    write: impl FnOnce(File) -> Result<T, Error>,
) -> Result<T, Error> {
    File::create(path).map_err(Error::from).and_then(write).map_err(|error| error.in_file(path))
}

/// Writes `path` whole or leaves it as it was, and makes its folder if need be.
pub(crate) fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.map_err(|error| Error::from(error).in_file(path))?;
    replace(path, Path::new(""), |mut file| Ok(file.write_all(bytes)?))
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case(extension))
}

/// A path as a terminal may show it.
pub(crate) fn shown(path: &Path) -> String {
    clean_text(&path.to_string_lossy(), usize::MAX)
}

/// A path as one word of a shell's.
pub(crate) fn quoted(path: &Path) -> String {
    let text = shown(path);
    let is_plain = text.chars().all(|it| it.is_alphanumeric() || "/._-".contains(it));
    if is_plain { text } else { format!("'{}'", text.replace('\'', "'\\''")) }
}
