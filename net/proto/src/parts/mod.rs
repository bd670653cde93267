//! Following an open land: the server sends what is near, as changes, in parts that each apply alone.
//!
//! A unit is sent when it *decides* something. In between, both ends move it with the core's one
//! movement function, so the client has its exact place at no cost.
//!
//! Doors and structures are the ground that units move over, and a client may hear of them late.
//! `trail` says how its places stay exact even so.
//!
//! Nothing here knows what a unit's details or an entity's payload hold, so a feature of the game
//! changes nothing here.

#[cfg(feature = "server")]
mod baseline;
#[cfg(feature = "server")]
mod encoded;
#[cfg(feature = "server")]
mod events;
#[cfg(feature = "server")]
mod fixtures;
mod ghost;
#[cfg(feature = "server")]
mod in_flight;
#[cfg(feature = "server")]
mod interest;
#[cfg(feature = "server")]
mod knowledge;
#[cfg(feature = "server")]
mod map;
#[cfg(feature = "server")]
mod part;
#[cfg(feature = "server")]
mod plots;
pub(crate) mod record;
mod replica;
#[cfg(feature = "server")]
mod scene;
#[cfg(feature = "server")]
mod slots;
#[cfg(feature = "server")]
mod survey;
#[cfg(feature = "server")]
mod trail;

pub(crate) use replica::Replica;
#[cfg(feature = "server")]
pub(crate) use {interest::Interest, scene::Scene};
