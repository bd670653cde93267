//! Keeps the settings in a file.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use waystone_core::clean_text;

use super::Settings;
use crate::window::unused_path;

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
        #[cfg(feature = "udp")]
        let folder = Some(net_udp::Home::of_user().folder().to_owned());
        #[cfg(not(feature = "udp"))]
        let folder = None;
        Self::in_folder(folder)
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
            other => (settings.clone(), other.is_err() && file.is_file()),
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
                "The settings cannot be saved in {}: {error}. WAYSTONE_HOME can name another folder.",
                file.display()
            )),
        }
    }

    fn warn(&mut self, words: &str) {
        let words = clean_text(words, 1_000);
        if self.trouble.replace(words.clone()).is_none_or(|old| old != words) {
            eprintln!("warning: {words}");
        }
    }
}

fn read(file: &Path) -> Result<Option<Settings>, String> {
    let mut text = String::new();
    match File::open(file).and_then(|file| file.take(MOST_BYTES + 1).read_to_string(&mut text)) {
        Ok(bytes) if bytes as u64 > MOST_BYTES => Err("the file is larger than 1 MiB".into()),
        Ok(_) => serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| clean_text(&error.to_string(), 500)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.to_string()),
    }
}

/// Replaces `file` in one step, once it has moved the old one `aside`.
fn write(file: &Path, settings: &Settings, aside: Option<&Path>) -> io::Result<()> {
    fs::create_dir_all(file.parent().unwrap_or(file))?;
    let part = file.with_added_extension(format!("{}.part", std::process::id()));
    let written = fs::write(&part, serde_json::to_string_pretty(settings)? + "\n")
        .and_then(|()| aside.map_or(Ok(()), |aside| fs::rename(file, aside)))
        .and_then(|()| fs::rename(&part, file));
    written.inspect_err(|_| _ = fs::remove_file(&part))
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
