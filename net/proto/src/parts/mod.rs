//! Following an open land: the server sends what is near, as changes, in parts that each apply alone.
//!
//! A unit is sent when it *decides* something. In between, both ends move it with the core's one
//! movement function, so the client has its exact place at no cost.
//!
//! Nothing here knows what a unit's details or an entity's payload hold, so a feature of the game
//! changes nothing here.

#[cfg(feature = "server")]
mod encoded;
mod ghost;
#[cfg(feature = "server")]
mod interest;
mod record;
mod replica;
#[cfg(feature = "server")]
mod scene;
#[cfg(feature = "server")]
mod slots;

pub(crate) use replica::Replica;
#[cfg(feature = "server")]
pub(crate) use {interest::Interest, scene::Scene};
