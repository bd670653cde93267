//! The client's picture of an open zone, built from parts.

use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use waystone_core::{
    Body, Event, Identity, Island, Pile, PileId, Point, Scope, Tick, Unit, UnitId, View, ZoneId,
};

use super::ghost::Ghost;
use super::pace_of;
use super::record::{Fix, Key, Record};

#[derive(Debug)]
pub(crate) struct Replica {
    zone: ZoneId,
    island: Arc<Island>,
    /// The tick of the newest part. Bit n of `applied` is the part n ticks before.
    tick: Tick,
    applied: u32,
    ghosts: IndexMap<UnitId, Ghost, FixedState>,
    piles: IndexMap<PileId, Pile, FixedState>,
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
            piles: IndexMap::default(),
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

    /// A unit as it is at `tick`.
    pub(crate) fn unit(&mut self, id: UnitId, tick: Tick) -> Option<Unit> {
        let ghost = self.ghosts.get_mut(&id)?;
        let body = ghost.body_at(tick, pace_of(&self.island, id), self.island.terrain());
        Some(ghost.unit(id, body))
    }

    /// The zone at `tick`, round `eye`, without what is private. It always holds `me`.
    pub(crate) fn view(&mut self, tick: Tick, eye: Point, scope: Scope, me: UnitId) -> View {
        // The server has already left out what is beyond the cells.
        let scope = if scope == Scope::Cells { Scope::Zone } else { scope };
        let mut units = Vec::new();
        for (&id, ghost) in &mut self.ghosts {
            let pace = || pace_of(&self.island, id);
            if let Scope::Within(range) = scope
                && id != me
                && !ghost.may_be_within(range, eye, tick, pace)
            {
                continue;
            }
            let body = ghost.body_at(tick, pace(), self.island.terrain());
            if id == me || scope.holds(eye, body.position) {
                units.push(ghost.unit(id, body));
            }
        }
        units.sort_by_cached_key(|unit| unit.id);
        let piles = self.piles.iter().filter(|(_, pile)| scope.holds(eye, pile.at));
        let mut piles: Vec<_> = piles.map(|(&id, pile)| (id, pile.clone())).collect();
        piles.sort_unstable_by_key(|&(id, _)| id);
        let mut view = View::empty(tick, self.zone, Arc::clone(&self.island));
        (view.units, view.piles) = (units, piles);
        view
    }

    /// A record about a unit that is not known is passed over: the part that introduced it was
    /// lost, and the server will send it whole.
    fn take_in(&mut self, record: Record) -> Option<()> {
        match record {
            Record::Gone(Key::Pile(id)) => _ = self.piles.swap_remove(&id),
            Record::Pile(id, pile) => _ = self.piles.insert(id, pile),
            Record::Gone(Key::Unit(id)) => _ = self.ghosts.swap_remove(&id),
            Record::Unit(id, fix, condition, identity) => {
                let identity = match id {
                    UnitId::Player(_) => identity?,
                    UnitId::Monster(id) => Identity::of_monster(self.island.monster(id)?.1),
                };
                self.ghosts.insert(id, Ghost::new(fix, condition, identity));
            }
            Record::Body(id, fix) => self.ghosts.get_mut(&id)?.set_fix(fix),
            Record::Condition(id, condition) => self.ghosts.get_mut(&id)?.set_condition(condition),
            Record::Turn(id, tick, yaw, motion) => {
                let (pace, terrain) = (pace_of(&self.island, id), self.island.terrain());
                let ghost = self.ghosts.get_mut(&id)?;
                let before = ghost.body_at(Tick(tick.0.saturating_sub(1)), pace, terrain);
                let mut body = Body { yaw, motion, ..before };
                body.advance(tick, pace, terrain);
                ghost.set_fix(Fix { body, tick });
            }
            Record::Event(_) => {}
        }
        Some(())
    }
}
