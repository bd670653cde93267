//! `net-proto`.

mod client;
mod link;
mod server;
