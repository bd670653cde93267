//! The viewer as a program. The ignored tests need `Xvfb`, `xdotool` and PostgreSQL.

mod assets;
mod command;
mod debugger;
mod harness;
#[cfg(unix)]
mod lobby;
mod play;
