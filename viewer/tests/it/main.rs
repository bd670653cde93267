//! The viewer as a program. The ignored tests need `Xvfb` and `xdotool`.

mod command;
mod desk;
mod play;
