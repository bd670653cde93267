//! Adds: monsters that a unit summons. Phase: those that have been sent away go.

use crate::caps::{self, Cap};
use crate::zone::Step;
use crate::zone::units::{MonsterRef, UnitRef};
use crate::{Event, Length, MonsterKindId, PlayerId, Point, UnitId};

/// How far from where they are summoned adds appear.
const SCATTER: Length = Length::metres(3);
/// How many places are tried for each.
const TRIES: u32 = 4;

impl Step<'_> {
    /// Brings monsters, which join their summoner's fight or else go for `foe`. An add's adds belong
    /// to its owner, and those of the dead to nobody.
    pub(crate) fn summon(
        &mut self,
        summoner: UnitId,
        kind: MonsterKindId,
        count: u32,
        at: Point,
        foe: Option<PlayerId>,
    ) {
        let unit = self.state.find(summoner).filter(|&unit| self.standing(unit).is_in_play);
        let inherited = summoner.monster().and_then(|id| self.state.adds.get(id)).copied();
        // A monster that has fallen or given up has sent its adds away, and would leave these behind.
        let can_own = |id: &UnitId| id.player().is_some() || self.standing_of(*id).is_in_play;
        let owner = inherited.unwrap_or(unit.map(UnitRef::id)).filter(can_own);
        let quarry =
            if let Some(UnitRef::Monster(it)) = unit { self.state.quarry(it) } else { foe };
        let quarry = quarry.and_then(|id| Some((id, self.state.players.get(id)?.body.position)));
        let kin = self.state.adds.iter().filter(|&(_, &other)| owner.is_some() && other == owner);
        let living =
            kin.filter(|&(id, _)| self.standing_of(UnitId::Monster(id)).is_in_play).count();
        for brought in 0..count as usize {
            if living + brought >= caps::ADDS || self.state.spawned.len() >= caps::SPAWNED as usize
            {
                return self.meet_cap(Cap::Summons);
            }
            let (terrain, rng) = (self.derived.terrain(self.island), &mut self.state.header.rng);
            let mut places = (0..TRIES).map(|_| rng.point_near(at, SCATTER));
            let home =
                places.find(|&place| terrain.reachable(place) && terrain.clear_line(at, place));
            let Ok(add) = self.spawn(kind, home.unwrap_or(at)) else { continue };
            self.state.adds.insert(add.id, owner);
            if let Some((player, place)) = quarry {
                self.answer(add, player, place);
            }
        }
    }

    /// Sends away the living adds of a monster that has fallen or given up.
    pub(crate) fn dismiss_adds(&mut self, owner: UnitId) {
        let theirs = self.state.adds.iter().filter(|&(_, &other)| other == Some(owner));
        let is_alive =
            |id: &_| self.state.monsters.get(*id).is_some_and(|add| add.vitals.is_alive());
        self.out.leaving.extend(theirs.map(|(id, _)| id).filter(is_alive));
    }

    /// Leaves the adds of a unit that is going to finish their fights.
    pub(crate) fn disown_adds(&mut self, owner: UnitId) {
        for index in 0..self.state.adds.len() {
            if self.state.adds.rows()[index] == Some(owner) {
                *self.state.adds.row_mut(index) = None;
            }
        }
    }

    /// Whether it is an add of nobody's, which goes once it has rested.
    #[inline]
    pub(super) fn is_stray(&self, it: MonsterRef) -> bool {
        it.index >= self.state.residents() && self.state.adds.get(it.id) == Some(&None)
    }

    /// It comes late in the tick, since removing a monster moves the others.
    pub(crate) fn see_monsters_off(&mut self) {
        let mut gone = 0;
        while let Some(&id) = self.out.leaving.get(gone) {
            gone += 1;
            let Some(it) = self.state.find_monster(id) else { continue };
            let me = UnitRef::Monster(it);
            if it.index >= self.state.residents() {
                if self.state.vitals(me).is_alive() {
                    self.dismiss_adds(me.id());
                }
                self.despawn(it);
            } else if self.state.vitals(me).is_alive() {
                // Content's monsters are never removed, so it lies down until it is due back.
                self.emit(Event::Died { unit: me.id(), killer: me.id() });
                self.state.fights.remove(id);
                self.fell(it);
            }
        }
        self.out.leaving.clear();
    }
}
