//! Keeps the settings in a file.

use std::io;
use std::path::{Path, PathBuf};

use waystone_core::clean_text;

use super::Settings;
use crate::platform::{self, files, unused_path};

const MOST_BYTES: u64 = 1 << 20;

pub(crate) struct Store {
    /// None where there is no home to keep it in.
    file: Option<PathBuf>,
    /// The settings as they were last loaded or saved.
    pub(crate) known: Settings,
    /// What last went wrong, for the player.
    pub(crate) trouble: Option<String>,
}

impl Store {
    /// The one in the user's home, beside the servers' keys.
    pub(crate) fn of_user() -> Self {
        Self::in_folder(files::home())
    }

    pub(super) fn in_folder(folder: Option<PathBuf>) -> Self {
        let file = folder.map(|folder| folder.join("settings.json"));
        let mut store = Self { file: file.clone(), known: Settings::default(), trouble: None };
        match file.as_deref().map(|file| (read(file), file.display())) {
            Some((Ok(settings), _)) => store.known = settings.unwrap_or_default(),
            Some((Err(why), file)) => store.warn(&format!(
                "The settings in {file} cannot be read: {why}. The defaults apply until it is mended."
            )),
            None => {}
        }
        store
    }

    /// Writes what differs from [`Self::known`], and keeps what else the file has by now, which
    /// another viewer or a person may have changed.
    pub(crate) fn save(&mut self, settings: &Settings) {
        if *settings == self.known {
            return;
        }
        let known = std::mem::replace(&mut self.known, settings.clone());
        let Some(file) = self.file.clone() else { return };
        let (merged, is_damaged) = match read(&file) {
            Ok(Some(theirs)) => (merge(&known, settings, theirs), false),
            other => (settings.clone(), other.is_err() && files::is_file(&file)),
        };
        let aside =
            is_damaged.then(|| unused_path(file.with_file_name("settings-damaged"), "json"));
        match (write(&file, &merged, aside.as_deref()), aside) {
            (Ok(()), None) => self.trouble = None,
            (Ok(()), Some(aside)) => self.warn(&format!(
                "The settings that could not be read are now in {}.",
                aside.display()
            )),
            (Err(error), _) => self.warn(&format!(
                "The settings cannot be saved in {}: {error}. {}",
                file.display(),
                files::HOME_REMEDY,
            )),
        }
    }

    fn warn(&mut self, words: &str) {
        let words = clean_text(words, 1_000);
        if self.trouble.replace(words.clone()).is_none_or(|old| old != words) {
            platform::warn(&words);
        }
    }
}

fn read(file: &Path) -> Result<Option<Settings>, String> {
    match files::read(file, MOST_BYTES + 1).map_err(|error| error.to_string())? {
        Some(text) if text.len() as u64 > MOST_BYTES => Err("the file is larger than 1 MiB".into()),
        Some(text) => serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| clean_text(&error.to_string(), 500)),
        None => Ok(None),
    }
}

fn write(file: &Path, settings: &Settings, aside: Option<&Path>) -> io::Result<()> {
    files::replace(file, &(serde_json::to_string_pretty(settings)? + "\n"), aside)
}

/// `theirs`, with what has changed from `old` to `new`.
fn merge(old: &Settings, new: &Settings, theirs: Settings) -> Settings {
    fn pick<T: PartialEq>(old: T, new: T, theirs: T) -> T {
        if old == new { theirs } else { new }
    }
    Settings {
        volume: pick(old.volume, new.volume, theirs.volume),
        quality: pick(old.quality, new.quality, theirs.quality),
        keys: pick(old.keys, new.keys, theirs.keys),
        ignored: &(&theirs.ignored - &(&old.ignored - &new.ignored))
            | &(&new.ignored - &old.ignored),
    }
}
