//! A zone's entities, whichever table keeps them.

use super::{Step, Zone};
use crate::zone::state::State;
use crate::{ClassId, Entity, EntityId, PileId, Point, Scope};

impl Zone {
    /// Every entity, piles too, in the order of their ids. Each has a number that differs whenever
    /// the entity does, so that only those that changed need be [read](Self::entity).
    pub fn entity_stamps(&self) -> impl Iterator<Item = (EntityId, u64)> {
        let State { piles, warnings, projectiles, areas, placed, .. } = &self.state;
        let id = |class: ClassId, number: u32| EntityId { class, number };
        let piles = (0..piles.len()).map(|row| (piles.keys()[row].into(), piles.stamp(row)));
        let warnings = (0..warnings.len())
            .map(move |row| (id(ClassId::WARNING, warnings.keys()[row]), warnings.stamp(row)));
        let projectiles = (0..projectiles.len()).map(move |row| {
            (id(ClassId::PROJECTILE, projectiles.keys()[row]), projectiles.stamp(row))
        });
        let areas = (0..areas.len())
            .map(move |row| (id(ClassId::AREA, areas.keys()[row]), areas.stamp(row)));
        let placed = (0..placed.len()).map(|row| (placed.keys()[row], placed.stamp(row)));
        piles.chain(warnings).chain(projectiles).chain(areas).chain(placed)
    }

    /// One entity.
    pub fn entity(&self, id: EntityId) -> Option<Entity> {
        let (state, number) = (&self.state, id.number);
        match id.class {
            ClassId::PILE => {
                state.piles.get(PileId(number)).map(|pile| Entity::new(number, pile.at, pile))
            }
            ClassId::WARNING => state
                .warnings
                .get(number)
                .map(|it| Entity::new(number, it.footprint.bounds().0, it)),
            ClassId::PROJECTILE => state.projectiles.get(number).map(|shot| {
                let (from, to) = (shot.seen.from, shot.seen.to);
                Entity::new(number, from + (to - from).scaled(1, 2), &shot.seen)
            }),
            ClassId::AREA => {
                state.areas.get(number).map(|it| Entity::new(number, it.seen.at, &it.seen))
            }
            _ => state.placed.get(id).cloned(),
        }
    }

    /// Every entity but the piles that is in `scope` of `eye`.
    pub(super) fn entities_seen(&self, eye: Point, scope: Scope) -> Vec<Entity> {
        let ids = self.entity_stamps().skip(self.state.piles.len());
        ids.filter_map(|(id, _)| self.entity(id))
            .filter(|entity| scope.holds(eye, entity.at()))
            .collect()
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
