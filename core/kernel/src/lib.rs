//! What a deterministic game is made of. It knows no game.
//!
//! | To | Use |
//! |---|---|
//! | get the same numbers on every machine | [`Length`], [`Point`], [`Angle`], [`Ratio`], [`Rng`], [`Tick`] |
//! | hold state that hashes and copies only what changed | [`state!`], [`Table`] |
//! | store it, and add fields later | [`codec`], [`tagged!`] |
//! | go back to an earlier tick | [`Snapshots`] |
//! | name the fields in which two states differ | `diff`, with the default feature of that name |
//!
//! ```
//! use waystone_kernel::{Hashed, Point, Snapshots, Table, Tick, state};
//!
//! state! {
//!     struct Pitch {
//!         1 => balls: Table<u8, Point>,
//!     }
//! }
//!
//! let (mut pitch, mut snapshots) = (Pitch::default(), Snapshots::new(8));
//! pitch.balls.insert(1, Point::metres(0, 0));
//! let hash = pitch.rehash();
//! snapshots.save(Tick(0), &pitch);
//!
//! pitch.balls.insert(1, Point::metres(3, 4));
//! assert_ne!(pitch.rehash(), hash);
//!
//! pitch.clone_from(snapshots.get(Tick(0)).unwrap());
//! assert_eq!(pitch.rehash(), hash);
//! ```
//!
//! The `curling` example is a whole game on this crate alone, rolled back by ggrs.

pub mod codec;
#[cfg(feature = "diff")]
mod diff;
mod math;
mod rng;
mod snapshots;
mod state;
mod table;
mod tagged;
mod time;

pub use codec::Hash;
#[cfg(feature = "diff")]
pub use diff::{DiffError, FieldDiff, diff};
pub use math::{Angle, Length, Point, Ratio};
pub use rng::Rng;
// The macros name it, so that their users need not.
#[doc(hidden)]
pub use serde;
pub use snapshots::Snapshots;
pub use state::Hashed;
pub use table::Table;
pub use time::{TICK_MS, TICKS_PER_SECOND, Tick, Ticks};
