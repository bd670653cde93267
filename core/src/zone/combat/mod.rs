//! Fighting. Players and monsters cast through the same code, whatever lands gives its effects to
//! `apply`, and a death pays those who earned it.

mod areas;
mod casting;
mod credit;
mod duels;
mod effects;
mod health;
mod landing;
mod projectiles;
mod siege;
mod statuses;
mod swings;

pub(super) use areas::Patch;
pub(super) use casting::{Cast, Order};
pub(super) use effects::{Impact, Link};
pub(super) use projectiles::Shot;
pub(super) use statuses::Statuses;
