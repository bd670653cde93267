//! Waystone's window: the game client, and the viewer of replays.
//!
//! One renderer draws a [`View`](waystone_core::View), whether a server or a journal made it.
//! [`run`] is the whole interface.
//!
//! This crate may not hold a rule of the game: it asks, and shows what the world answers. It is
//! the only crate that uses macroquad, which must stay on one thread.
//!
//! # Features
//!
//! All are on by default. With none, the viewer still plays back journals.
//!
//! - `udp` plays on a server over UDP.
//! - `host` plays on a server embedded in the viewer. It turns on the other two.
//! - `signals` stops cleanly on Ctrl-C or SIGTERM.

mod assets;
mod error;
mod figure;
mod gfx;
mod land;
mod meter;
mod model;
mod options;
mod play;
mod prop;
mod replay;
mod scene;
mod settings;
mod sidecar;
mod sound;
mod ui;
mod window;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use self::error::Error;
use self::options::Options;
use self::play::PlayScreen;
use self::replay::ReplayScreen;

/// Does what a command line asks, the program's name first, and returns when the window is closed.
/// Call it once, on the main thread. Help and wrong usage end the process.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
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
        let screen = ReplayScreen::open(path, options)?;
        window::show(options, |_| Ok(screen))
    } else if let Some(address) = &options.connect {
        let address = play::resolve(address, None)?;
        window::show(options, |options| PlayScreen::connect(address, options))
    } else {
        host(options)
    }
}

#[cfg(feature = "host")]
fn host(options: &Options) -> Result<(), Error> {
    window::show(options, play::EmbeddedScreen::start)
}

#[cfg(not(feature = "host"))]
fn host(_: &Options) -> Result<(), Error> {
    let cause = "this viewer was built without the `host` feature";
    Err(Error::Refused(format!("cannot start a server of your own: {cause}")))
}
