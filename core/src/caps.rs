//! The caps that bound a tick whatever the content. Each says what happens past it.

use serde::{Deserialize, Serialize};
use strum::Display;

/// The most steps of work in one zone's tick: effects given, rules set off, and units that a shape,
/// an area or a signal finds. Later ones are dropped. Plain swings, and skills that use only
/// `damage`, `knockback`, `heal` and `shield`, cannot chain and are not counted.
pub const EFFECTS: u32 = 16_384;
/// The most monsters that others look over in one zone's tick, for an ally who is hurt. Those who
/// look later find nobody.
pub const GLANCES: usize = 65_536;
/// The most statuses on one unit, beside those that it always has. One more takes the place of the
/// one that would end first.
pub const STATUSES: usize = 12;
/// The most projectiles in flight in a zone. One more is not launched.
pub const PROJECTILES: usize = 2_048;
/// The most lasting areas in a zone. One more takes the place of the oldest.
pub const AREAS: usize = 256;
/// The most living adds of one unit, its adds' adds included. One more does not come.
pub const ADDS: usize = 24;
/// The most monsters in a zone that content did not put there. One more does not come.
pub const SPAWNED: u32 = 1_024;
/// The most casts that a monster's rules have waiting. One more is dropped.
pub const WAITING_CASTS: usize = 4;

/// The most places, half a metre apart, that one search looks at. A monster whose search runs out
/// goes as near as it found, and a site whose search runs out is refused.
pub const SEARCH: u32 = 16_384;
/// No monster begins a search once those of its zone's tick have looked at this many places. It
/// keeps to its old route, or waits.
pub const SEARCHES: u32 = 4_096;
/// The most sites for structures that are checked in one zone's tick. One more command is refused,
/// and work that is due waits.
pub const SITES: u32 = 8;
/// The most props that open or shut in one zone's tick. A rule's one more is dropped, and a timer's
/// waits. Players' uses count, and are never dropped.
pub const SWITCHES: u32 = 256;
/// The most structures in a zone. One more is refused.
pub const STRUCTURES: u32 = 16_384;

/// Which cap a zone has met, and dropped something for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Cap {
    /// [`EFFECTS`].
    Effects,
    /// [`PROJECTILES`].
    Projectiles,
    /// [`ADDS`] or [`SPAWNED`].
    Summons,
    /// [`SWITCHES`].
    Switches,
}
