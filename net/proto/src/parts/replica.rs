//! The client's picture of an open zone, built from parts.

use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use waystone_core::{
    Entity, EntityId, Event, Island, Mobility, Point, Scope, Terrain, Tick, Unit, UnitId, View,
    ZoneId,
};

use super::ghost::Ghost;
use super::record::{Key, Record};
use crate::message::Stamp;

#[derive(Debug)]
pub(crate) struct Replica {
    zone: ZoneId,
    island: Arc<Island>,
    /// The ground with the doors and structures among `entities`, unless `is_reshaped`.
    terrain: Arc<Terrain>,
    is_reshaped: bool,
    /// The tick of the newest part. Bit n of `applied` is set unless the part n ticks before was lost.
    tick: Tick,
    applied: u32,
    ghosts: IndexMap<UnitId, Ghost, FixedState>,
    entities: IndexMap<EntityId, Entity, FixedState>,
    /// The one unit that it keeps, if it is a light client's.
    only: Option<UnitId>,
}

impl Replica {
    /// An empty one, for parts from `tick` on.
    pub(crate) fn new(zone: ZoneId, island: Arc<Island>, tick: Tick, only: Option<UnitId>) -> Self {
        let tick = Tick(tick.0.saturating_sub(1));
        Self {
            zone,
            terrain: island.terrain_with([]),
            is_reshaped: false,
            island,
            tick,
            applied: 0,
            ghosts: IndexMap::default(),
            entities: IndexMap::default(),
            only,
        }
    }

    pub(crate) fn island(&self) -> &Arc<Island> {
        &self.island
    }

    /// The ground as the newest part left it. It is another `Arc` only when it has changed.
    pub(crate) fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }

    pub(crate) fn tick(&self) -> Tick {
        self.tick
    }

    pub(crate) fn missed(&self) -> u32 {
        !self.applied
    }

    /// Applies a part, unless a newer one has overtaken it. None if it is malformed.
    pub(crate) fn apply(
        &mut self,
        Stamp { tick, silent }: Stamp,
        mut part: &[u8],
        mut show: impl FnMut(Event),
    ) -> Option<()> {
        if tick <= self.tick {
            return Some(());
        }
        let earlier = self.applied.checked_shl(tick.since(self.tick).0).unwrap_or(0);
        self.applied = earlier | u32::MAX >> 31_u32.saturating_sub(silent.0);
        self.tick = tick;
        while !part.is_empty() {
            match Record::read(&mut part, tick)? {
                // The player's own records come first.
                record if self.only.is_some_and(|only| record.unit() != Some(only)) => break,
                Record::Event(event) => show(event),
                record => _ = self.take_in(record),
            }
        }
        if std::mem::take(&mut self.is_reshaped) {
            self.terrain = self.island.terrain_with(self.entities.values());
            // The change may be old news. The server keeps each body true of the newest ground.
            self.ghosts.values_mut().for_each(Ghost::rewind);
        }
        Some(())
    }

    /// A unit as it is at `tick`, and how it moves.
    pub(crate) fn unit(&mut self, id: UnitId, tick: Tick) -> Option<(Unit, Mobility)> {
        let ghost = self.ghosts.get_mut(&id)?;
        let body = ghost.body_at(tick, &self.terrain);
        Some((ghost.unit(id, body), ghost.mobility()))
    }

    /// The zone at `tick`, round `eye`, without what is private. It always holds `me`.
    pub(crate) fn view(&mut self, tick: Tick, eye: Point, scope: Scope, me: UnitId) -> View {
        // The server has already left out what is beyond the cells, but for a margin of ground.
        let is_in_scope = |id: Option<EntityId>, place| {
            scope == Scope::Cells && !id.is_some_and(Entity::shapes_the_ground)
                || scope.holds(eye, place)
        };
        let mut view = View::empty(tick, self.zone, Arc::clone(&self.island));
        view.set_terrain(Arc::clone(&self.terrain));
        for (&id, ghost) in &mut self.ghosts {
            if let Scope::Within(range) = scope
                && id != me
                && !ghost.may_be_within(range, eye, tick)
            {
                continue;
            }
            let body = ghost.body_at(tick, &self.terrain);
            if id == me || is_in_scope(None, body.position) {
                view.push_unit(ghost.unit(id, body), ghost.details());
            }
        }
        view.units.sort_by_cached_key(|unit| unit.id);
        view.details.sort_unstable_by_key(|&(id, _)| id);
        let near =
            self.entities.values().filter(|entity| is_in_scope(Some(entity.id()), entity.at()));
        let mut near = Vec::from_iter(near);
        near.sort_unstable_by_key(|entity| entity.id());
        near.into_iter().for_each(|entity| view.push_entity(entity.clone()));
        view
    }

    fn set_entity(&mut self, id: EntityId, entity: Option<Entity>) {
        let mark = |entity: Option<&Entity>| self.island.mark_of(entity?);
        self.is_reshaped |= mark(self.entities.get(&id)) != mark(entity.as_ref());
        match entity {
            Some(entity) => self.entities.insert(id, entity),
            None => self.entities.swap_remove(&id),
        };
    }

    /// A record about a unit that is not known is passed over: the part that introduced it was
    /// lost, and the server will send it whole.
    fn take_in(&mut self, record: Record) -> Option<()> {
        match record {
            Record::Gone(Key::Entity(id)) => self.set_entity(id, None),
            Record::Entity(entity) => self.set_entity(entity.id(), Some(entity)),
            Record::Gone(Key::Unit(id)) => _ = self.ghosts.swap_remove(&id),
            Record::Unit(id, body, condition, identity, details) => {
                let details = details.map(|details| *details).unwrap_or_default();
                let ghost = Ghost::new((id, &self.island), body, condition, identity, details)?;
                self.ghosts.insert(id, ghost);
            }
            Record::Body(id, timed) => self.ghosts.get_mut(&id)?.set_body(timed),
            Record::Condition(id, condition) => self.ghosts.get_mut(&id)?.set_condition(condition),
            Record::Turn(id, tick, yaw, motion) => {
                self.ghosts.get_mut(&id)?.turn(tick, yaw, motion, &self.terrain);
            }
            Record::Event(_) => {}
        }
        Some(())
    }
}
