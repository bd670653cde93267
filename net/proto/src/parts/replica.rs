//! The client's picture of an open zone, built from parts.

use std::collections::BTreeMap;
use std::sync::Arc;

use waystone_core::{
    Body, Condition, Event, Identity, Island, Length, Motion, Pile, PileId, Point, Scope,
    TICKS_PER_SECOND, Tick, Ticks, Unit, UnitId, View, ZoneId,
};

use super::pace_of;
use super::record::{Fix, Key, Record};

/// A unit is moved on for no longer than this after its last record, which would have been
/// followed by another.
const MOST_EXTRAPOLATION: u64 = 1200;

/// A unit as last heard of. It is moved on only when someone looks. It is small, because a crowd
/// of them is searched for each view and shifted for each arrival.
#[derive(Debug)]
struct Ghost {
    /// Where its course has it at `tick`, which is as far as anyone has asked.
    at: Point,
    tick: Tick,
    moving: bool,
    known: Box<Known>,
}

#[derive(Debug)]
struct Known {
    fix: Fix,
    condition: Condition,
    identity: Identity,
}

#[derive(Debug)]
pub(crate) struct Replica {
    zone: ZoneId,
    island: Arc<Island>,
    /// The tick of the newest part. Bit n of `applied` is the part n ticks before.
    tick: Tick,
    applied: u32,
    /// In order, with `ghosts` beside it.
    ids: Vec<UnitId>,
    ghosts: Vec<Ghost>,
    piles: BTreeMap<PileId, Pile>,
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
            ids: Vec::new(),
            ghosts: Vec::new(),
            piles: BTreeMap::new(),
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

    /// A unit's body at `tick`, and whether it is alive.
    pub(crate) fn body(&mut self, id: UnitId, tick: Tick) -> Option<(Body, bool)> {
        let ghost = &mut self.ghosts[self.ids.binary_search(&id).ok()?];
        Some((ghost.body_at(id, &self.island, tick), ghost.known.condition.health > 0))
    }

    /// The zone at `tick`, round `eye`, without what is private. It always holds `me`.
    pub(crate) fn view(&mut self, tick: Tick, eye: Point, scope: Scope, me: UnitId) -> View {
        // The server has already left out what is beyond the cells.
        let scope = if scope == Scope::Cells { Scope::Zone } else { scope };
        let mut units = Vec::new();
        let pace = self.island.content().player.pace;
        // Sliding round a tree can add a little to a stride.
        let stride =
            pace.run.max(pace.walk).scaled(2, TICKS_PER_SECOND as i32) + Length::millimetres(1);
        for (&id, ghost) in self.ids.iter().zip(&mut self.ghosts) {
            if let (Scope::Within(range), UnitId::Player(_)) = (scope, id) {
                let ticks = if ghost.moving { tick.0.abs_diff(ghost.tick.0) } else { 0 };
                let strayed = stride.scaled(ticks.min(MOST_EXTRAPOLATION) as i32, 1);
                if id != me && !eye.within(range + strayed, ghost.at) {
                    continue;
                }
            }
            let body = ghost.body_at(id, &self.island, tick);
            if id == me || scope.holds(eye, body.position) {
                units.push(Unit {
                    id,
                    body,
                    identity: ghost.known.identity,
                    condition: ghost.known.condition,
                });
            }
        }
        let piles = self.piles.iter().filter(|(_, pile)| scope.holds(eye, pile.at));
        let mut view = View::empty(tick, self.zone, Arc::clone(&self.island));
        (view.units, view.piles) = (units, piles.map(|(&id, pile)| (id, pile.clone())).collect());
        view
    }

    /// A record about a unit that is not known is passed over: the part that introduced it was
    /// lost, and the server will send it whole.
    fn take_in(&mut self, record: Record) -> Option<()> {
        match record {
            Record::Gone(Key::Pile(id)) => _ = self.piles.remove(&id),
            Record::Pile(id, pile) => _ = self.piles.insert(id, pile),
            Record::Gone(Key::Unit(id)) => {
                let index = self.ids.binary_search(&id).ok()?;
                self.ids.remove(index);
                self.ghosts.remove(index);
            }
            Record::Unit(id, fix, condition, identity) => {
                let identity = match id {
                    UnitId::Player(_) => identity?,
                    UnitId::Monster(id) => Identity::of_monster(self.island.monster(id)?.1),
                };
                let ghost = Ghost::new(Known { fix, condition, identity });
                match self.ids.binary_search(&id) {
                    Ok(index) => self.ghosts[index] = ghost,
                    Err(index) => {
                        self.ids.insert(index, id);
                        self.ghosts.insert(index, ghost);
                    }
                }
            }
            Record::Body(id, fix) => self.ghosts[self.ids.binary_search(&id).ok()?].refix(fix),
            Record::Condition(id, condition) => {
                self.ghosts[self.ids.binary_search(&id).ok()?].known.condition = condition
            }
            Record::Turn(id, tick, yaw, motion) => {
                let ghost = &mut self.ghosts[self.ids.binary_search(&id).ok()?];
                let mut body = Body {
                    yaw,
                    motion,
                    ..ghost.body_at(id, &self.island, Tick(tick.0.saturating_sub(1)))
                };
                body.advance(tick, pace_of(&self.island, id), self.island.terrain());
                ghost.refix(Fix { body, tick });
            }
            Record::Event(_) => {}
        }
        Some(())
    }
}

impl Ghost {
    fn new(known: Known) -> Self {
        let fix = known.fix;
        let mut ghost =
            Self { at: Point::MIDDLE, tick: Tick(0), moving: false, known: known.into() };
        ghost.refix(fix);
        ghost
    }

    fn refix(&mut self, fix: Fix) {
        (self.at, self.tick, self.known.fix) = (fix.body.position, fix.tick, fix);
        self.moving = fix.body.motion != Motion::Still;
    }

    fn body_at(&mut self, id: UnitId, island: &Island, tick: Tick) -> Body {
        let (fix, pace, terrain) = (self.known.fix, pace_of(island, id), island.terrain());
        let mut body = fix.body;
        if !matches!(body.motion, Motion::Walk | Motion::Run) {
            body.advance(tick, pace, terrain);
            return body;
        }
        if self.tick > tick {
            self.refix(fix);
        }
        let until = tick.min(fix.tick + Ticks(MOST_EXTRAPOLATION as u32)).max(self.tick);
        body.position = self.at;
        body.advance_by(until.since(self.tick), until, pace, terrain);
        (self.at, self.tick) = (body.position, until);
        body
    }
}
