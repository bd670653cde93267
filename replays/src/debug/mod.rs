//! Asks a journal why. Everything here is found by replaying, so it works on any journal.

mod builder;
mod causes;
mod dossier;
mod foes;
mod subject;
mod value;
mod why;

pub use causes::{Given, RuleVerdict};
pub use dossier::{Entity, dossier};
pub(crate) use foes::Foes;
pub use subject::Subject;
pub use value::Value;
pub use why::{Answer, Change, Question, why, why_pausing};

use waystone_core::{UnitId, ZoneId};

/// A unit anywhere in a realm. Only a monster's id depends on its zone.
type UnitKey = (Option<ZoneId>, UnitId);

fn unit_key(zone: Option<ZoneId>, unit: UnitId) -> UnitKey {
    (unit.monster().and(zone), unit)
}
