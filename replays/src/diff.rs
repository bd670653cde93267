//! Which fields of two zones or realms differ. It names the rows of the kernel's diff.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;
use waystone_core::{MonsterId, PlayerId, Realm, Zone, ZoneId};
use waystone_kernel::FieldDiff;

use crate::text::printable;

/// One field that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Whose it is, such as `player 3 (alice) in zone 1`.
    pub entity: String,
    /// Which, such as `body.position.x`. Empty if only one side has the entity.
    pub field: String,
    /// Its value on the first side, in metres if it is a length.
    pub left: String,
    /// Its value on the second side.
    pub right: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { entity, field, left, right } = self;
        let gap = if field.is_empty() { "" } else { " " };
        write!(f, "{entity}:{gap}{field} is {left} against {right}")
    }
}

const ABSENT: &str = "absent";

impl Difference {
    pub(crate) fn absent_zone(id: ZoneId, on_left: bool) -> Self {
        let side = |present| if present { "present" } else { ABSENT }.to_owned();
        let (left, right) = (side(on_left), side(!on_left));
        Self { entity: format!("zone {id}"), field: String::new(), left, right }
    }
}

/// Every field in which two zones differ.
pub fn diff_zones(left: &Zone, right: &Zone) -> Vec<Difference> {
    let player = |id: PlayerId| Some(left.sheet(id).or(right.sheet(id))?.name.to_string());
    let monster = |id: MonsterId| Some(left.monster(id).or(right.monster(id))?.1.name.clone());
    let zone = format!("zone {}", left.id());
    compare(left, right, |table, key| {
        let id = key.parse().ok()?;
        let (noun, name) = match table {
            "players" | "sheets" => ("player", player(PlayerId(id))),
            "trades" => ("trade of player", player(PlayerId(id))),
            "monsters" => ("monster", monster(MonsterId(id))),
            "fights" => ("fight of monster", monster(MonsterId(id))),
            "piles" => ("pile", None),
            other => (other, None),
        };
        Some(format!("{} in {zone}", named(noun, id, name)))
    })
    .map(|difference| owned_by(&zone, difference))
    .collect()
}

/// Every field in which two realms differ: their own first, then each zone's.
pub fn diff_realms(left: &Realm, right: &Realm) -> Vec<Difference> {
    let own = |realm: &Realm| {
        let mut whole = serde_json::to_value(realm).expect(READABLE);
        let mut own = whole["realm"].take();
        for key in ["rules", "seed", "content"] {
            own[key] = whole[key].take();
        }
        own
    };
    let player = |id: PlayerId| Some(left.name(id).or(right.name(id))?.to_string());
    let (ours, theirs) = (own(left), own(right));
    let differences = compare(&ours, &theirs, |table, key| {
        let id = key.parse().ok()?;
        Some(match table {
            "roster" => named("player", id, player(PlayerId(id))),
            "parties" => named("party", id, None),
            "copies" => named("dungeon copy", id, None),
            other => named(&format!("{other} for zone"), id, None),
        })
    });
    let mut all = Vec::from_iter(differences.map(|difference| owned_by("realm", difference)));
    for id in BTreeSet::from_iter(left.zones().chain(right.zones()).map(Zone::id)) {
        match (left.zone(id), right.zone(id)) {
            (Some(left), Some(right)) => all.extend(diff_zones(left, right)),
            (left, _) => all.push(Difference::absent_zone(id, left.is_some())),
        }
    }
    all
}

fn named(noun: &str, id: u32, name: Option<String>) -> String {
    name.map_or_else(|| format!("{noun} {id}"), |name| format!("{noun} {id} ({name})"))
}

fn owned_by(owner: &str, mut difference: Difference) -> Difference {
    if difference.entity.is_empty() {
        difference.entity = owner.into();
    }
    difference
}

const READABLE: &str = "state has only keys and numbers that JSON can hold";

/// `entity` names a table's row. A field that is in no row gets no entity.
fn compare<T: Serialize>(
    left: &T,
    right: &T,
    entity: impl Fn(&str, &str) -> Option<String>,
) -> impl Iterator<Item = Difference> {
    let found = waystone_kernel::diff(left, right).expect(READABLE).into_iter();
    found.map(move |FieldDiff { path, left, right, .. }| {
        let row = path.get(..2).and_then(|row| entity(&row[0], &row[1]));
        let field = path[if row.is_some() { 2 } else { 0 }..].join(".");
        let [left, right] = [left, right].map(|side| side.map_or(ABSENT.into(), printable));
        Difference { entity: row.unwrap_or_default(), field, left, right }
    })
}
