//! Fighting. Players and monsters cast through the same code, every cast or item gives its effects
//! to `apply`, and a death pays those who earned it.

mod casting;
mod credit;
mod effects;
mod swings;

pub(super) use effects::Impact;
