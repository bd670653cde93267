//! What differs between a desktop and a browser: the window, the clock, files and threads. Both
//! modules have the same items, so the rest of the viewer is written once.

#[cfg(target_family = "wasm")]
pub(crate) mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

use std::ffi::OsStr;
use std::path::PathBuf;

#[cfg(target_family = "wasm")]
use self::browser as here;
#[cfg(not(target_family = "wasm"))]
use self::desktop as here;
pub(crate) use here::files;
pub(crate) use here::jobs::{Job, pause};
pub(crate) use here::window::{
    describe, end_frame, is_hidden, is_software_rendered, run_window, wait_for_frame,
};
pub(crate) use here::{Instant, measure, start, warn};

pub(crate) const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// A path that begins with `stem`, and that no file has yet.
pub(crate) fn unused_path(stem: impl AsRef<OsStr>, extension: &str) -> PathBuf {
    let numbers = std::iter::once(String::new()).chain((2..).map(|it: u64| format!("-{it}")));
    let mut paths = numbers.map(|number| {
        let mut path = stem.as_ref().to_owned();
        path.push(format!("{number}.{extension}"));
        PathBuf::from(path)
    });
    paths.find(|path| !files::is_taken(path)).unwrap_or_default()
}
