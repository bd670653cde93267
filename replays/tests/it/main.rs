//! The journal and its tools, as their users see them.

mod audit;
mod bots;
mod branch;
mod census;
mod clips;
mod clock;
mod command;
mod compare;
mod damage;
mod expectations;
mod export;
mod golden;
mod hunt;
mod keep;
mod large;
mod manual;
mod parallel;
mod playback;
mod playtest;
mod recovery;
mod rules;
mod runs;
mod scenarios;
mod suite;
mod why;
mod workdir;
