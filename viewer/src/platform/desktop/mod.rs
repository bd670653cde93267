//! Linux, Windows and macOS.

pub(crate) mod files;
pub(super) mod jobs;
pub(super) mod window;

use std::ffi::OsString;
use std::process::ExitCode;
pub(crate) use std::time::Instant;

use clap::Parser;
use waystone_replay::Journal;

use crate::play::{self, PlayScreen};
use crate::replay::ReplayScreen;
use crate::window::show;
use crate::{Error, Options};

/// Tells whoever started the viewer of something that it has carried on from.
pub(crate) fn warn(words: &str) {
    eprintln!("warning: {words}");
}

/// A desktop has profilers that need no marks.
pub(crate) fn measure<T>(_name: &str, work: impl FnOnce() -> T) -> T {
    work()
}

/// Does what a command line asks, and returns when the window is closed.
pub(crate) fn start(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    match open(&Options::parse_from(arguments)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn open(options: &Options) -> Result<(), Error> {
    // A bad file or address needs no window to be told, and no server starts without one.
    if let Some(path) = &options.path {
        let screen = ReplayScreen::of(Journal::at(path), path, options)?;
        show(options, |_| Ok(screen))
    } else if let Some(address) = &options.connect {
        let address = play::resolve(address, None)?;
        show(options, |options| PlayScreen::connect(address, options))
    } else {
        host(options)
    }
}

#[cfg(feature = "host")]
fn host(options: &Options) -> Result<(), Error> {
    show(options, play::EmbeddedScreen::start)
}

#[cfg(not(feature = "host"))]
fn host(_: &Options) -> Result<(), Error> {
    let cause = "this viewer was built without the `host` feature";
    Err(Error::Refused(format!("cannot start a server of your own: {cause}")))
}
