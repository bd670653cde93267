//! The models, icons and sounds that content names.

use std::path::PathBuf;
use std::rc::Rc;

/// Finds a game's files. Its clones share them.
#[derive(Clone)]
pub(crate) struct Assets {
    folder: Option<Rc<PathBuf>>,
}

impl Assets {
    pub(crate) fn new(folder: Option<PathBuf>) -> Self {
        Self { folder: folder.map(Rc::new) }
    }

    pub(crate) fn folder(&self) -> Option<PathBuf> {
        self.folder.as_deref().cloned()
    }

    /// The bytes of `file`, or why they cannot be had. None while they are on their way.
    pub(crate) fn read(&self, file: &str) -> Option<Result<Vec<u8>, String>> {
        let folder = self.folder().ok_or("there is no --content folder to find it in".to_owned());
        Some(folder.and_then(|it| std::fs::read(it.join(file)).map_err(|error| error.to_string())))
    }

    /// It changes whenever a file that was read may have other bytes, so that what was decoded from
    /// them is to be dropped.
    pub(crate) fn generation(&self) -> u64 {
        0
    }

    /// What is still on its way, in a few words for the player.
    pub(crate) fn progress(&self) -> Option<String> {
        None
    }
}
