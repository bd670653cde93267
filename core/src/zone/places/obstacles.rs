//! Keeps the zone's ground in step with its doors and structures, and keeps units out of both.

use std::sync::Arc;

use crate::content::{Barrier, StructureKind};
use crate::grid::Grid;
use crate::zone::state::State;
use crate::zone::units::UnitRef;
use crate::zone::{Derived, Step};
use crate::{Event, Island, Length, Motion, Point, Rect, Terrain};

impl Derived {
    /// The ground as it is now.
    #[inline]
    pub(in crate::zone) fn terrain<'a>(&'a self, island: &'a Island) -> &'a Terrain {
        self.terrain.as_deref().unwrap_or(island.terrain())
    }

    /// The positions in their table of at least the structures that touch `rect`, in order.
    pub(in crate::zone) fn structures_near(&self, rect: Rect) -> Vec<usize> {
        let range = (rect.size().x.max(rect.size().z) + StructureKind::LARGEST).scaled(1, 2);
        let near = self.structures.iter().flat_map(|grid| grid.near(rect.centre(), range));
        let mut near = Vec::from_iter(near);
        near.sort_unstable();
        near
    }
}

impl State {
    /// Everyone in `rect`, dead or alive.
    fn units_in(&self, rect: Rect) -> impl Iterator<Item = UnitRef> {
        let players = (0..self.players.len()).map(|index| UnitRef::Player(self.player_at(index)));
        let monsters =
            (0..self.monsters.len()).map(|index| UnitRef::Monster(self.monster_at(index)));
        players.chain(monsters).filter(move |&unit| rect.contains(self.position(unit)))
    }

    /// Whether anyone is in `rect`, or a spawned monster has its home there.
    pub(in crate::zone) fn is_occupied(&self, rect: Rect) -> bool {
        self.units_in(rect).next().is_some()
            || self.spawned.rows().iter().any(|row| rect.contains(row.1))
    }
}

impl Step<'_> {
    #[inline]
    pub(crate) fn terrain(&self) -> &Terrain {
        self.derived.terrain(self.island)
    }

    /// Works out the ground, the index of structures and the props' timer from the state.
    pub(crate) fn index_places(&mut self) {
        let standing = self.state.structures.rows().iter().map(|built| &built.seen);
        self.derived.terrain = self.island.ground(|id| self.state.props.get(id).copied(), standing);
        self.index_structures();
        self.set_prop_timer();
    }

    pub(super) fn index_structures(&mut self) {
        let centres = self.state.structures.rows().iter().map(|built| built.seen.rect.centre());
        self.derived.structures = (centres.len() > 0).then(|| {
            let mut grid = Grid::default();
            grid.fill(centres);
            Arc::new(grid)
        });
    }

    /// Makes `rect` solid. Nobody may be in it.
    pub(super) fn block(&mut self, rect: Rect, blocks: Barrier) {
        self.terrain_mut().solids.add(rect, blocks);
        self.end_strolls_across(rect);
    }

    /// Call when something in `rect` has ceased to be solid. Whatever else is there stays so.
    pub(super) fn unblock(&mut self, rect: Rect) {
        let (island, state) = (self.island, &*self.state);
        if island.props.doors.iter().all(|door| state.prop_state(door).is_open)
            && state.structures.rows().iter().all(|built| built.seen.stops() == Barrier::NONE)
        {
            // Monsters steer differently on ground that has ever held a solid, and a load would
            // not know that this had.
            self.derived.terrain = None;
            return;
        }
        let doors = island.props.doors.iter().filter(|door| door.rect.overlaps(&rect));
        let shut = doors.filter(|door| !state.prop_state(door).is_open);
        let built = self.derived.structures_near(rect).into_iter();
        let built =
            built.map(|index| state.structures.rows()[index].seen).map(|it| (it.rect, it.stops()));
        let others = Vec::from_iter(shut.map(|door| (door.rect, door.blocks)).chain(built));
        let solids = &mut self.terrain_mut().solids;
        solids.restore(rect, &island.terrain().solids);
        others.into_iter().for_each(|(rect, blocks)| solids.add(rect, blocks));
    }

    /// Moves everyone out of a doorway, each by the shortest way. If there is no way for one of them
    /// it moves nobody, and says so.
    pub(super) fn clear_doorway(&mut self, door: Rect) -> bool {
        let berth = Terrain::berth(door);
        let ways = self
            .state
            .units_in(berth)
            .map(|unit| Some((unit, self.terrain().way_out_of(berth, self.state.position(unit))?)));
        let Some(ways) = ways.collect::<Option<Vec<(UnitRef, Point)>>>() else { return false };
        for (unit, to) in ways {
            if let UnitRef::Monster(it) = unit {
                self.end_stroll(it);
            }
            self.state.body_mut(unit).position = to;
            self.emit(Event::Nudged { unit: unit.id(), to });
        }
        self.players_moved();
        true
    }

    /// A stroll is planned once, over the ground as it then was.
    fn end_strolls_across(&mut self, rect: Rect) {
        let berth = Terrain::berth(rect);
        let reach = rect.size().x + rect.size().z + Length::metres(1);
        for it in Vec::from_iter(self.homes_near(rect.centre(), reach)) {
            if let Motion::Stroll(stroll) = self.state.body(UnitRef::Monster(it)).motion
                && Rect::between(stroll.from, stroll.to)
                    .grown(Length::from_bits(1))
                    .overlaps(&berth)
            {
                self.end_stroll(it);
            }
        }
    }

    fn terrain_mut(&mut self) -> &mut Terrain {
        let fixed = || Arc::new(self.island.terrain().clone());
        Arc::make_mut(self.derived.terrain.get_or_insert_with(fixed))
    }
}
