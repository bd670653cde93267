//! Following an open land: the server sends what is near, as changes, in parts that each apply alone.
//!
//! A unit is sent when it *decides* something. In between, both ends move it with the core's one
//! movement function, so the client has its exact place at no cost.

mod ghost;
mod interest;
mod record;
mod replica;
mod scene;
mod slots;
mod thing;

pub(crate) use interest::Interest;
pub(crate) use replica::Replica;
pub(crate) use scene::Scene;
use waystone_core::content::Pace;
use waystone_core::{Island, UnitId};

fn pace_of(island: &Island, unit: UnitId) -> Pace {
    match unit {
        UnitId::Player(_) => island.content().player.pace,
        UnitId::Monster(id) => island.monster(id).map(|(_, kind)| kind.pace).unwrap_or_default(),
    }
}
