//! All that a zone knows of one thing in it.

use std::collections::BTreeMap;

use serde::Serialize;
use waystone_core::{Action, MonsterId, PileId, PlayerId, PropId, StructureId, Unit, UnitId, Zone};

use super::Value;
use super::builder::{Builder, unit_name};

/// Something that a zone's tables have rows for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entity {
    /// A player or a monster.
    Unit(UnitId),
    /// Goods on the ground.
    Pile(PileId),
    /// A door, a chest or the like.
    Prop(PropId),
    /// Something that a player built.
    Structure(StructureId),
}

type Fields = Vec<(&'static str, Value)>;

/// What follows from a unit's state, such as its level, and then the row that each of the zone's tables
/// has for `entity`, under that table's name.
pub fn dossier(zone: &Zone, entity: Entity) -> Value {
    let keys = match entity {
        Entity::Unit(unit) => vec![Value::Unit(unit), Value::Text(unit_name(unit))],
        Entity::Pile(id) => vec![Value::of(&id)],
        Entity::Prop(id) => vec![Value::of(&id)],
        Entity::Structure(id) => vec![Value::of(&id)],
    };
    let tables = zone.serialize(Builder::Tables(&keys)).unwrap_or_default();
    let unit = if let Entity::Unit(id) = entity { zone.unit(id) } else { None };
    let summary = unit.map(|unit| summary(zone, &unit, &tables)).unwrap_or_default();
    let Value::Fields(tables) = tables else { return tables };
    Value::Fields(summary.into_iter().map(|(name, it)| (name.into(), it)).chain(tables).collect())
}

fn summary(zone: &Zone, unit: &Unit, tables: &Value) -> Fields {
    let (content, details) = (zone.island().content(), zone.details(unit.id));
    let statuses = details.statuses.iter(content, zone.tick()).map(|it| (it.id, it.stacks));
    let action = match unit.condition.action {
        Action::Swing { skill: Some(id), .. } => format!("casting {id}"),
        Action::Swing { .. } => "swinging".into(),
        Action::Dead { .. } => "dead".into(),
        _ => "idle".into(),
    };
    let mut fields = vec![
        ("health", Value::of(&unit.condition.health)),
        ("max_health", Value::of(&unit.identity.max_health)),
        ("shield", Value::of(&unit.condition.shield)),
        ("alive", Value::of(&unit.is_alive())),
        ("level", Value::of(&unit.identity.level)),
        ("land", Value::of(&zone.land())),
        ("position", Value::of(&unit.body.position)),
        ("facing", Value::of(&unit.body.yaw)),
        ("action", Value::Text(action)),
        ("status", Value::of(&BTreeMap::from_iter(statuses))),
    ];
    fields.extend(
        match unit.id {
            UnitId::Player(id) => of_a_player(zone, id),
            UnitId::Monster(id) => of_a_monster(zone, id, tables),
        }
        .unwrap_or_default(),
    );
    fields
}

fn of_a_player(zone: &Zone, id: PlayerId) -> Option<Fields> {
    let (content, sheet) = (zone.island().content(), zone.sheet(id)?);
    let (stats, picked) = (sheet.stats(content), zone.details(UnitId::Player(id)).picked);
    let target = picked.map(UnitId::Player).or(zone.interactions(id)?.target.map(UnitId::Monster));
    let items = sheet.bag.iter().map(|(_, stack)| (stack.item, sheet.bag.count(stack.item)));
    Some(vec![
        ("target", Value::of(&target)),
        ("damage", Value::of(&stats.weapon.damage.saturating_add_signed(stats.damage))),
        ("armour", Value::of(&stats.armour)),
        ("gold", Value::of(&sheet.gold)),
        ("experience", Value::of(&sheet.experience)),
        ("resource", Value::of(&sheet.resource(content, zone.tick()).map(|it| it.1))),
        ("items", Value::of(&BTreeMap::from_iter(items))),
    ])
}

fn of_a_monster(zone: &Zone, id: MonsterId, tables: &Value) -> Option<Fields> {
    let ((home, kind), target) = (zone.monster(id)?, Value::of(&zone.quarry(id)));
    let (mind, _) = tables.find("monsters.mind")?.children().next()?;
    let decision = match target {
        Value::Nothing => Value::Text(mind.into()),
        _ => Value::Fields(vec![(mind.into(), target.clone())]),
    };
    Some(vec![
        ("target", target),
        ("decision", decision),
        ("phase", Value::of(&zone.details(UnitId::Monster(id)).phase.unwrap_or(1))),
        ("damage", Value::of(&kind.attack.damage)),
        ("armour", Value::of(&kind.armour)),
        ("home", Value::of(&home)),
    ])
}
