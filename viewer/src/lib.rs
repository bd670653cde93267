//! Waystone's window: the game client, and the viewer of replays.
//!
//! One renderer draws a [`View`](waystone_core::View), whether a server or a journal made it.
//! [`run`] is the whole interface.
//!
//! This crate may not hold a rule of the game: it asks, and shows what the world answers. It is
//! the only crate that uses macroquad, which must stay on one thread.

mod error;
mod figure;
mod gfx;
mod land;
mod meter;
mod model;
mod options;
mod replay;
mod scene;
mod ui;
mod window;

pub use error::Error;
pub use options::Options;

/// Opens the window that `options` ask for, and returns when it is closed.
pub fn run(options: &Options) -> Result<(), Error> {
    let path = options.path.clone().unwrap_or_default();
    window::show(options, replay::Watch::open(&path, options)?)
}
