//! The journal and its tools, as their users see them.

mod bots;
mod damage;
mod disk;
mod playback;
mod recovery;
mod runs;
