//! Waystone's world.
mod atlas;
pub mod codec;
pub mod content;
mod id;
pub mod inventory;
mod island;
mod math;
mod rng;
mod tagged;
mod terrain;
mod text;
mod time;

pub use atlas::{Atlas, FaultyContent};
pub use codec::Hash;
pub use content::Content;
pub use id::*;
pub use island::{Gateway, Island, Npc};
pub use math::{Angle, Length, Point, Ratio};
pub use rng::Rng;
pub use terrain::Terrain;
pub use text::{Word, WordError, clean_text};
pub use time::{TICK_MS, TICKS_PER_SECOND, Tick, Ticks};
