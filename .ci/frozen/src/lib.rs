//! A program that uses every documented item of every published crate, as it was released.
//!
//! What compiles against a release must compile against every later one, so **this is never edited
//! to make a change pass**. If it fails, the change breaks users: keep the old item beside the new.
//! It is only extended, at a release, with what that release adds.
//!
//! It is checked by being compiled, and never runs. There is a module for each crate of the first
//! release, and `second` has what the next one added, in the notation that `released.rs` explains.

#![allow(deprecated, reason = "an item may be deprecated, so long as it stays")]
#![allow(clippy::extra_unused_lifetimes, reason = "every declaration is given `'a`")]

#[macro_use]
mod released;

mod bots;
mod content;
mod core;
mod ops;
mod proto;
mod replay;
mod second;
mod server;
mod store;
mod udp;
mod viewer;
