//! A zone's entities, whichever table keeps them.

use serde::Serialize;
use waystone_kernel::Table;

use super::state::State;
use super::{Step, Zone};
use crate::{
    Cell, ClassId, Entity, EntityId, Length, PileId, PlayerId, Point, PropId, Rect, Scope,
    Structure, StructureId,
};

fn stamps<K: Copy + Ord + Serialize, V: Serialize>(
    table: &Table<K, V>,
    class: ClassId,
    number: fn(K) -> u32,
) -> impl Iterator<Item = (EntityId, u64)> {
    (0..table.len())
        .map(move |row| (EntityId { class, number: number(table.keys()[row]) }, table.stamp(row)))
}

impl Zone {
    /// Every entity, piles too, in the order of their ids. Each has a number that differs whenever
    /// the entity does, so that only those that changed need be [read](Self::entity).
    pub fn entity_stamps(&self) -> impl Iterator<Item = (EntityId, u64)> {
        self.stamps_before_structures().chain(self.structure_stamps()).chain(self.placed_stamps())
    }

    /// As [`Self::entity_stamps`], less the structures.
    #[doc(hidden)]
    pub fn passing_entity_stamps(&self) -> impl Iterator<Item = (EntityId, u64)> {
        self.stamps_before_structures().chain(self.placed_stamps())
    }

    /// As [`Self::entity_stamps`], for the structures alone.
    #[doc(hidden)]
    pub fn structure_stamps(&self) -> impl Iterator<Item = (EntityId, u64)> {
        stamps(&self.state.structures, ClassId::STRUCTURE, |id| id.0)
    }

    /// A number that differs whenever any structure does. There may be thousands, and they seldom
    /// change, so ask this before reading them.
    #[doc(hidden)]
    pub fn structures_stamp(&self) -> u64 {
        self.state.structures.whole_stamp()
    }

    /// The structures, in the order of their ids.
    pub fn structures(&self) -> impl Iterator<Item = (StructureId, &Structure)> {
        self.state.structures.iter().map(|(id, built)| (id, &built.seen))
    }

    fn stamps_before_structures(&self) -> impl Iterator<Item = (EntityId, u64)> {
        let State { piles, warnings, projectiles, areas, props, work, .. } = &self.state;
        stamps(piles, ClassId::PILE, |id| id.0)
            .chain(stamps(warnings, ClassId::WARNING, u32::from))
            .chain(stamps(projectiles, ClassId::PROJECTILE, u32::from))
            .chain(stamps(areas, ClassId::AREA, u32::from))
            .chain(stamps(props, ClassId::PROP, |id| id.0))
            .chain(stamps(work, ClassId::WORK, |id| id.0))
    }

    fn placed_stamps(&self) -> impl Iterator<Item = (EntityId, u64)> {
        let placed = &self.state.placed;
        (0..placed.len()).map(|row| (placed.keys()[row], placed.stamp(row)))
    }

    /// One entity.
    pub fn entity(&self, id: EntityId) -> Option<Entity> {
        self.entity_within(id, Point::MIDDLE, Scope::Zone)
    }

    /// Encoding is the cost, so one that is out of sight is dropped before that.
    fn entity_within(&self, id: EntityId, eye: Point, scope: Scope) -> Option<Entity> {
        let (state, number) = (&self.state, id.number);
        let seen = |at: Point| scope.holds(eye, at).then_some(at);
        Some(match id.class {
            ClassId::PILE => {
                let pile = state.piles.get(PileId(number))?;
                Entity::new(number, seen(pile.at)?, pile)
            }
            ClassId::WARNING => {
                let warning = state.warnings.get(number)?;
                Entity::new(number, seen(warning.footprint.bounds().0)?, warning)
            }
            ClassId::PROJECTILE => {
                let shot = &state.projectiles.get(number)?.seen;
                Entity::new(number, seen(shot.from + (shot.to - shot.from).scaled(1, 2))?, shot)
            }
            ClassId::AREA => {
                let area = &state.areas.get(number)?.seen;
                Entity::new(number, seen(area.at)?, area)
            }
            ClassId::PROP => {
                let at = self.island.props.get(PropId(number))?.rect.centre();
                Entity::new(number, seen(at)?, state.props.get(PropId(number))?)
            }
            ClassId::WORK => {
                let work = state.work.get(PlayerId(number))?;
                Entity::new(number, seen(work.at)?, work)
            }
            ClassId::STRUCTURE => {
                let built = &state.structures.get(StructureId(number))?.seen;
                Entity::new(number, seen(built.rect.centre())?, built)
            }
            _ => state.placed.get(id).filter(|it| scope.holds(eye, it.at()))?.clone(),
        })
    }

    /// Every entity but the piles that is in `scope` of `eye`.
    pub(super) fn entities_seen(&self, eye: Point, scope: Scope) -> Vec<Entity> {
        let range = match scope {
            Scope::Within(range) => range.min(Length::metres(1_024)),
            Scope::Cells => Cell::SIDE.scaled(Cell::SIGHT as i32 + 1, 1),
            Scope::Zone => Length::metres(1_024),
        };
        let near = self.derived.structures_near(Rect::from(eye).grown(range)).into_iter();
        let built = near.map(|row| EntityId {
            class: ClassId::STRUCTURE,
            number: self.state.structures.keys()[row].0,
        });
        let first = self.stamps_before_structures().skip(self.state.piles.len()).map(|it| it.0);
        let ids = first.chain(built).chain(self.placed_stamps().map(|it| it.0));
        ids.filter_map(|id| self.entity_within(id, eye, scope)).collect()
    }
}

impl Step<'_> {
    /// The number for a new warning, projectile or area.
    pub(super) fn number_entity(&mut self) -> u32 {
        let last = &mut self.state.counters.last_entity;
        *last = last.wrapping_add(1);
        *last
    }
}
