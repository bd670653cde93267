//! A file that the viewer keeps is an item of `localStorage`, and one that it saves is a download.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::page;

/// How to make the viewer's own files writable, for the end of a message.
pub(crate) const HOME_REMEDY: &str = "Allow this site to store data.";

pub(crate) fn home() -> Option<PathBuf> {
    Some(PathBuf::new())
}

/// A browser numbers its downloads by itself.
pub(crate) fn is_taken(path: &Path) -> bool {
    is_file(path)
}

pub(crate) fn is_file(path: &Path) -> bool {
    read(path, 0).is_ok_and(|text| text.is_some())
}

/// A browser keeps only a few megabytes, so no limit is needed.
pub(crate) fn read(path: &Path, _most: u64) -> io::Result<Option<String>> {
    Ok(page::try_call("readKept", json!([path]))?.as_str().map(String::from))
}

pub(crate) fn replace(path: &Path, text: &str, aside: Option<&Path>) -> io::Result<()> {
    if let Some(aside) = aside {
        replace(aside, &read(path, 0)?.unwrap_or_default(), None)?;
    }
    page::try_call("keep", json!([path, text])).map(drop)
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    page::try_call("keep", json!([path, null])).map(drop)
}

/// A file for the user, which downloads when it is [saved](Self::save).
pub(crate) struct NewFile {
    name: String,
    bytes: Vec<u8>,
}

impl NewFile {
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        let name = path.file_name().ok_or_else(|| io::Error::other("it needs a name"))?;
        Ok(Self { name: name.to_string_lossy().into(), bytes: Vec::new() })
    }

    pub(crate) fn save(self) {
        page::put("download", &self.name, &self.bytes);
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
