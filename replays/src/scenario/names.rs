//! How a line names a monster, a prop or an item, which is found only when the line is played.

use waystone_core::inventory::Place;
use waystone_core::{
    ItemId, MonsterId, Npc, NpcKindId, Point, Prop, PropId, Unit, UnitId, Word, Zone,
};

use super::roster::Roster;
use super::words::{Parsed, Words};

#[derive(Clone, Copy)]
pub(super) enum MonsterName {
    Id(MonsterId),
    /// A kind, or a spawn's label.
    Called(Word),
}

#[derive(Clone, Copy)]
pub(super) enum PropName {
    Id(PropId),
    /// The nearest that has this kind or label.
    Called(Word),
}

#[derive(Clone, Copy)]
pub(super) enum ItemRef {
    Place(Place),
    /// The first place that holds it, in the bag before the body.
    Item(ItemId),
}

impl MonsterName {
    pub(super) fn read(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<Self> {
        if words.is_at_number() {
            return words.number(1..=u32::MAX).map(|number| Self::Id(MonsterId(number)));
        }
        let labels = roster.content.spawns.iter().filter_map(|row| row.label);
        let names = roster.content.monsters.keys().map(|id| id.0).chain(labels);
        words.among("a monster's kind, label or number", names).map(Self::Called)
    }

    /// Of those that it could mean, the nearest to `here` that is alive, or else the nearest.
    pub(super) fn find(self, zone: &Zone, here: Point) -> Option<MonsterId> {
        match self {
            Self::Id(id) => Some(id),
            Self::Called(name) => {
                let nearest = called(zone, name)
                    .min_by_key(|it| (!it.is_alive(), it.body.position.distance_squared(here)));
                nearest?.id.monster()
            }
        }
    }
}

/// The monsters that have this kind or label.
pub(super) fn called(zone: &Zone, name: Word) -> impl Iterator<Item = Unit> {
    let spawns = zone.island().content().spawns.iter();
    let labelled =
        Vec::from_iter(spawns.filter(|row| (row.label, row.land) == (Some(name), zone.land())));
    let is_meant = move |id| {
        let (kind, (home, _)) = zone.monster_kind(id).zip(zone.monster(id))?;
        Some(kind.0 == name || labelled.iter().any(|row| (row.monster, row.at) == (kind, home)))
    };
    zone.units().filter(move |unit| unit.id.monster().and_then(&is_meant) == Some(true))
}

impl PropName {
    pub(super) fn read(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<Self> {
        if words.is_at_number() {
            return words.number(1..=u32::MAX).map(|number| Self::Id(PropId(number)));
        }
        let labels = roster.content.prop_spawns.iter().filter_map(|row| row.label);
        let names = roster.content.props.keys().map(|id| id.0).chain(labels);
        words.among("a prop's kind, label or number", names).map(Self::Called)
    }

    pub(super) fn find(self, zone: &Zone, here: Point) -> Option<Prop> {
        let props = zone.island().props().iter().filter(|prop| match self {
            Self::Id(id) => prop.id == id,
            Self::Called(name) => prop.kind.0 == name || prop.label == Some(name),
        });
        props.min_by_key(|prop| prop.rect.nearest(here).distance_squared(here)).copied()
    }
}

pub(super) fn position(zone: &Zone, unit: UnitId) -> Option<Point> {
    Some(zone.unit(unit)?.body.position)
}

pub(super) fn nearest_npc(zone: &Zone, here: Point, kind: NpcKindId) -> Option<Npc> {
    let npcs = zone.island().npcs().iter().filter(|npc| npc.kind == kind);
    npcs.min_by_key(|npc| npc.at.distance_squared(here)).copied()
}
