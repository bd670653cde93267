//! The folder that keeps whatever a repair replaces or removes.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{Error, Report};
use crate::host::folder::{create, sync_folder};

/// `repair-N` in the data folder. A file has the same path in it as it had in the data folder.
pub(super) struct Aside<'a> {
    pub(super) data: &'a Path,
    path: PathBuf,
}

impl<'a> Aside<'a> {
    /// Makes a new one, which starts with `report`.
    pub(super) fn new(data: &'a Path, report: &Report) -> Result<Self, Error> {
        let mut paths = (1_u64..).map(|number| data.join(format!("repair-{number}")));
        let path = paths.find(|path| !path.exists()).unwrap_or_default();
        fs::create_dir(&path).and_then(|()| sync_parent(&path)).map_err(Error::file(&path))?;
        let found = serde_json::json!({ "findings": report.findings, "lost": report.lost });
        create(&path.join("report.json"), format!("{found:#}\n").as_bytes())?;
        Ok(Self { data, path })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Keeps a copy of a file that is about to be replaced, if there is one.
    pub(super) fn keep(&self, name: impl AsRef<Path>) -> Result<(), Error> {
        self.transfer(name.as_ref(), copy_durably)
    }

    /// Moves a file here, if there is one.
    pub(super) fn take(&self, name: impl AsRef<Path>) -> Result<(), Error> {
        self.transfer(name.as_ref(), |from, to| {
            // The journal may be a link to another disk, which nothing can be renamed from.
            fs::hard_link(from, to)
                .and_then(|()| sync_parent(to))
                .or_else(|_| copy_durably(from, to))?;
            fs::remove_file(from)?;
            sync_parent(from)
        })
    }

    fn transfer(&self, name: &Path, how: fn(&Path, &Path) -> io::Result<()>) -> Result<(), Error> {
        let (from, to) = (self.data.join(name), self.path.join(name));
        if !from.exists() {
            return Ok(());
        }
        let folder = to.parent().unwrap_or(&self.path);
        let made = fs::create_dir_all(folder).and_then(|()| sync_parent(folder));
        made.and_then(|()| how(&from, &to)).map_err(Error::file(&from))
    }
}

/// Makes `to` a copy that only its owner can read, whole and durably or not at all.
pub(super) fn copy_durably(from: &Path, to: &Path) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(to.parent().unwrap_or(to))?;
    io::copy(&mut File::open(from)?, &mut draft)?;
    draft.as_file().sync_all()?;
    draft.persist(to)?;
    sync_parent(to)
}

pub(super) fn sync_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), sync_folder)
}
