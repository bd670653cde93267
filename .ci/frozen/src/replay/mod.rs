//! `waystone-replay`.

mod journal;
mod tools;
mod volume;
