//! The client's picture of an open zone, built from parts.

use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use waystone_core::{
    Entity, EntityId, Event, Island, Mobility, Point, Scope, Tick, Unit, UnitId, View, ZoneId,
};

use super::ghost::Ghost;
use super::record::{Key, Record};

#[derive(Debug)]
pub(crate) struct Replica {
    zone: ZoneId,
    island: Arc<Island>,
    /// The tick of the newest part. Bit n of `applied` is the part n ticks before.
    tick: Tick,
    applied: u32,
    ghosts: IndexMap<UnitId, Ghost, FixedState>,
    entities: IndexMap<EntityId, Entity, FixedState>,
}

impl Replica {
    /// An empty one, for parts from `tick` on.
    pub(crate) fn new(zone: ZoneId, island: Arc<Island>, tick: Tick) -> Self {
        let tick = Tick(tick.0.saturating_sub(1));
        Self {
            zone,
            island,
            tick,
            applied: 0,
            ghosts: IndexMap::default(),
            entities: IndexMap::default(),
        }
    }

    pub(crate) fn island(&self) -> &Arc<Island> {
        &self.island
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
        tick: Tick,
        mut part: &[u8],
        mut show: impl FnMut(Event),
    ) -> Option<()> {
        if tick <= self.tick {
            return Some(());
        }
        self.applied = self.applied.checked_shl(tick.since(self.tick).0).unwrap_or(0) | 1;
        self.tick = tick;
        while !part.is_empty() {
            match Record::read(&mut part, tick)? {
                Record::Event(event) => show(event),
                record => _ = self.take_in(record),
            }
        }
        Some(())
    }

    /// A unit as it is at `tick`, and how it moves.
    pub(crate) fn unit(&mut self, id: UnitId, tick: Tick) -> Option<(Unit, Mobility)> {
        let ghost = self.ghosts.get_mut(&id)?;
        let body = ghost.body_at(tick, &self.island);
        Some((ghost.unit(id, body), ghost.mobility()))
    }

    /// The zone at `tick`, round `eye`, without what is private. It always holds `me`.
    pub(crate) fn view(&mut self, tick: Tick, eye: Point, scope: Scope, me: UnitId) -> View {
        // The server has already left out what is beyond the cells.
        let scope = if scope == Scope::Cells { Scope::Zone } else { scope };
        let mut view = View::empty(tick, self.zone, Arc::clone(&self.island));
        for (&id, ghost) in &mut self.ghosts {
            if let Scope::Within(range) = scope
                && id != me
                && !ghost.may_be_within(range, eye, tick)
            {
                continue;
            }
            let body = ghost.body_at(tick, &self.island);
            if id == me || scope.holds(eye, body.position) {
                view.push_unit(ghost.unit(id, body), ghost.details());
            }
        }
        view.units.sort_by_cached_key(|unit| unit.id);
        view.details.sort_unstable_by_key(|&(id, _)| id);
        let near = self.entities.values().filter(|entity| scope.holds(eye, entity.at()));
        let mut near = Vec::from_iter(near);
        near.sort_unstable_by_key(|entity| entity.id());
        near.into_iter().for_each(|entity| view.push_entity(entity.clone()));
        view
    }

    /// A record about a unit that is not known is passed over: the part that introduced it was
    /// lost, and the server will send it whole.
    fn take_in(&mut self, record: Record) -> Option<()> {
        match record {
            Record::Gone(Key::Entity(id)) => _ = self.entities.swap_remove(&id),
            Record::Entity(entity) => _ = self.entities.insert(entity.id(), entity),
            Record::Gone(Key::Unit(id)) => _ = self.ghosts.swap_remove(&id),
            Record::Unit(id, body, condition, identity, details) => {
                let details = details.map(|details| *details).unwrap_or_default();
                let ghost = Ghost::new((id, &self.island), body, condition, identity, details)?;
                self.ghosts.insert(id, ghost);
            }
            Record::Body(id, timed) => self.ghosts.get_mut(&id)?.set_body(timed),
            Record::Condition(id, condition) => self.ghosts.get_mut(&id)?.set_condition(condition),
            Record::Turn(id, tick, yaw, motion) => {
                self.ghosts.get_mut(&id)?.turn(tick, yaw, motion, &self.island);
            }
            Record::Event(_) => {}
        }
        Some(())
    }
}
