//! The journal and its tools, as their users see them.

mod damage;
mod disk;
mod playback;
mod recovery;
mod runs;
