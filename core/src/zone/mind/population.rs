//! How monsters come and go: those that content puts in a land, and those that are spawned.

use std::sync::Arc;

use serde::Serialize;
use waystone_kernel::Table;

use super::wandering::wander_radius;
use crate::island::HomeIndex;
use crate::permission::require;
use crate::zone::Step;
use crate::zone::state::{Mind, Monster, UnitKey, Vitals};
use crate::zone::units::{MonsterRef, UnitRef};
use crate::{
    Body, Event, MonsterId, MonsterKindId, Motion, Point, Refusal, Terrain, Tick, UnitId, caps,
};

impl Step<'_> {
    /// Starts the land's monsters afresh, and forgets all about any others.
    pub(crate) fn populate(&mut self) {
        let ids = (1..=self.island.monster_count()).map(MonsterId);
        self.state.monsters = ids.map(|id| (id, unborn())).collect();
        let state = &mut *self.state;
        (state.spawned, state.fights, state.lockouts) = Default::default();
        (state.memories, state.adds, state.routes) = Default::default();
        keep_players(&mut state.mobility);
        keep_players(&mut state.statuses);
        keep_players(&mut state.casts);
        keep_players(&mut state.flights);
        let is_a_monsters = |source: Option<UnitId>| source.and_then(UnitId::monster).is_some();
        state.warnings.extract_if(|warning| is_a_monsters(warning.caster));
        state.projectiles.extract_if(|shot| is_a_monsters(shot.seen.source));
        state.areas.extract_if(|patch| is_a_monsters(patch.seen.source));
        (0..self.state.monsters.len()).for_each(|index| self.give_birth(index));
        self.index_monsters();
    }

    pub(crate) fn spawn(
        &mut self,
        kind: MonsterKindId,
        home: Point,
    ) -> Result<MonsterRef, Refusal> {
        require(self.content.monsters.contains_key(&kind), Refusal::UnknownMonster(kind))?;
        let fits = |terrain: &Terrain| terrain.reachable(home) && terrain.clear_line(home, home);
        require(fits(self.terrain()) && fits(&self.island.shut), Refusal::NotWalkable)?;
        // Ids are never used twice, so nothing that names a monster that has gone finds another.
        let last = self.state.counters.last_monster.max(self.island.monster_count());
        let id = last.checked_add(1).filter(|_| self.state.spawned.len() < caps::SPAWNED as usize);
        let id = MonsterId(id.ok_or(Refusal::ZoneFull { most: caps::SPAWNED })?);
        let index = self.state.monsters.len();
        self.state.counters.last_monster = id.0;
        self.state.spawned.insert(id, (kind, home));
        self.state.monsters.insert(id, unborn());
        self.give_birth(index);
        self.derived.timers.resize(index + 1);
        self.set_timer(MonsterRef { id, index });
        self.index_spawned();
        self.emit(Event::Spawned { monster: id, kind, at: home });
        Ok(MonsterRef { id, index })
    }

    /// Removes a monster, which must be a spawned one.
    pub(crate) fn despawn(&mut self, it: MonsterRef) {
        self.emit(Event::Despawned { monster: it.id, kind: self.state.kind_id(self.island, it) });
        self.forget(it);
        self.index_spawned();
    }

    /// Fits every monster to new numbers for its kind. A spawned one goes if its kind has.
    pub(crate) fn refit_monsters(&mut self) {
        for index in (self.state.residents()..self.state.monsters.len()).rev() {
            let it = self.state.monster_at(index);
            if !self.content.monsters.contains_key(&self.state.kind_id(self.island, it)) {
                // First, or ending its swing would look up the attack of a kind that has gone.
                self.state.monsters.row_mut(index).mind = Mind::Dead { since: self.now };
                self.forget(it);
            }
        }
        (0..self.state.monsters.len())
            .for_each(|index| self.refit_monster(self.state.monster_at(index)));
        self.index_monsters();
    }

    /// Works out the timers and the index of homes from the state.
    pub(crate) fn index_monsters(&mut self) {
        self.derived.timers.resize(self.state.monsters.len());
        (0..self.state.monsters.len())
            .for_each(|index| self.set_timer(self.state.monster_at(index)));
        self.index_spawned();
    }

    fn index_spawned(&mut self) {
        let rows = self.state.spawned.rows();
        self.derived.spawned =
            (!rows.is_empty()).then(|| Arc::new(HomeIndex::new(self.content, rows)));
    }

    fn give_birth(&mut self, index: usize) {
        let yaw = self.state.header.rng.angle();
        self.put_home(self.state.monster_at(index), yaw);
    }

    fn forget(&mut self, it: MonsterRef) {
        self.cleanse(UnitRef::Monster(it));
        self.disown_adds(UnitId::Monster(it.id));
        self.state.adds.remove(it.id);
        self.state.memories.remove(it.id);
        self.forget_route(it);
        self.state.monsters.remove(it.id);
        self.state.spawned.remove(it.id);
        self.state.fights.remove(it.id);
        self.state.mobility.remove(UnitKey(UnitId::Monster(it.id)));
        self.derived.timers.remove(it.index);
        self.out.awake.retain(|&index| index != it.index);
        self.out.awake.iter_mut().filter(|index| **index > it.index).for_each(|index| *index -= 1);
    }

    fn refit_monster(&mut self, it: MonsterRef) {
        let (home, kind) = self.state.home(self.island, it);
        let Monster { body, mind, .. } = self.state.monsters.rows()[it.index];
        // A wanderer is looked for only near its home, so it must be inside its new circle.
        let ends = match body.motion {
            Motion::Stroll(stroll) => [stroll.from, stroll.to],
            _ => [body.position; 2],
        };
        let strayed = !ends.iter().all(|&end| home.within(wander_radius(kind), end));
        match mind {
            Mind::Wandering { .. } if strayed => self.put_home(it, body.yaw),
            // Its kind may have lost the rules that would go on with it.
            Mind::Wandering { .. } => self.drop_cast(UnitRef::Monster(it)),
            _ => {}
        }
        let Monster { vitals, mind, .. } = self.state.monsters.row_mut(it.index);
        *vitals = match mind {
            Mind::Wandering { .. } => Vitals::full(kind.health, kind.shield),
            _ => Vitals {
                health: vitals.health.min(kind.health),
                shield: vitals.shield.min(kind.shield),
                ..*vitals
            },
        };
    }
}

fn keep_players<V: Serialize>(table: &mut Table<UnitKey, V>) {
    *table =
        std::mem::take(table).into_rows().filter(|(key, _)| key.0.player().is_some()).collect();
}

/// A row that is about to be [put home](Step::put_home).
fn unborn() -> Monster {
    Monster {
        body: Body::default(),
        vitals: Vitals::default(),
        mind: Mind::Dead { since: Tick(0) },
    }
}
