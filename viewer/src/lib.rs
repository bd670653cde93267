//! Waystone's window: the game client, and the viewer of replays.
//!
//! One renderer draws a [`View`](waystone_core::View), whether a server or a journal made it.
//! [`run`] is the whole interface.
//!
//! This crate may not hold a rule of the game: it asks, and shows what the world answers. It is
//! the only crate that uses macroquad, which must stay on one thread.
//!
//! Built for wasm32 with no features, it is the program of the page in `web`.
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
mod platform;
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

use self::error::Error;
use self::options::Options;

/// Does what a command line asks, the program's name first, and returns when the window is closed.
/// Call it once, on the main thread. Help and wrong usage end the process.
///
/// In a browser it does what the page's address asks instead, and returns at once.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    platform::start(arguments)
}
