//! `waystone-core`.

mod character;
mod content;
mod event;
mod ids;
mod input;
mod land;
mod math;
mod realm;
mod scenery;
mod view;
