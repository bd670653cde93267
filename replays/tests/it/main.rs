//! The journal and its tools, as their users see them.

mod audit;
mod bots;
mod census;
mod clips;
mod command;
mod compare;
mod damage;
mod golden;
mod keep;
mod large;
mod playback;
mod recovery;
mod rules;
mod runs;
mod scenarios;
