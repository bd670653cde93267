//! A browser, where there is one thread, no file system, and no clock but the page's.

pub(crate) mod files;
pub(super) mod jobs;
pub(crate) mod page;
pub(super) mod window;

use std::ffi::OsString;
use std::ops::Add;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use serde_json::json;
use waystone_replay::Journal;

use crate::play::{self, PlayScreen};
use crate::replay::ReplayScreen;
use crate::{Error, Options};

/// A moment by the page's clock. `std::time::Instant::now` panics on wasm32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Instant(Duration);

impl Instant {
    pub(crate) fn now() -> Self {
        Self(Duration::from_secs_f64(page::now() / 1e3))
    }

    pub(crate) fn elapsed(&self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }
}

impl Add<Duration> for Instant {
    type Output = Self;

    fn add(self, later: Duration) -> Self {
        Self(self.0 + later)
    }
}

pub(crate) fn warn(words: &str) {
    page::call("warn", json!([words]));
}

/// Marks `work` in the browser's profiler.
pub(crate) fn measure<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let (began, result) = (page::now(), work());
    page::call("measure", json!([name, began, page::now()]));
    result
}

/// Does what the page's address asks. It returns at once, and the page then calls for frames.
pub(crate) fn start(_: impl IntoIterator<Item = OsString>) -> ExitCode {
    window::report_panics();
    if let Err(error) = open() {
        window::end(Err(error));
    }
    ExitCode::SUCCESS
}

fn open() -> Result<(), Error> {
    let arguments = page::call("commandLine", json!([]));
    let arguments = arguments.as_array().into_iter().flatten().filter_map(|it| it.as_str());
    let options = Options::try_parse_from(arguments).map_err(|error| {
        let error = error.to_string();
        let cause = error.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        Error::Refused(format!("this link has a mistake: {}", cause.replace(" for '--", " for '")))
    })?;
    if let Some(name) = &options.path {
        let bytes = page::get("replay", "").unwrap_or_default();
        // Two files of one name seldom have one length, so each gets its own bookmarks.
        let kept_as = format!("replays/{}/{}", bytes.len(), name.display());
        let journal = Journal::in_memory(bytes).named(name);
        let screen = ReplayScreen::of(journal, Path::new(&kept_as), &options)?;
        crate::window::show(&options, |_| Ok(screen))
    } else {
        let address = play::own_server();
        crate::window::show(&options, |options| PlayScreen::connect(address, options))
    }
}
