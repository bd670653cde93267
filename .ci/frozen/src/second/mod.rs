//! What the second release added.

mod bots;
mod content;
mod core_combat;
mod core_content;
mod core_inputs;
mod core_view;
mod core_world;
mod generic;
mod kernel;
mod ops;
mod proto;
mod replay;
mod server;
mod store;
mod udp;
mod web;
