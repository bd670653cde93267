//! Where a monster in a fight goes, other than at its target: away, and aside.

use crate::content::Barrier;
use crate::zone::Step;
use crate::zone::units::{MonsterRef, UnitRef};
use crate::{Angle, Length, Motion, Point, Ticks};

/// The longest that a monster backs away between two attacks.
const BACKING: Ticks = Ticks::from_millis(1_500);
/// How far ahead one that runs away looks.
const ESCAPE: Length = Length::metres(3);
/// The gap that monsters round one target like between their bodies.
const ELBOW_ROOM: Length = Length::millimetres(900);
/// How many of the monsters that acted before it one makes room for.
const NEIGHBOURS: usize = 64;

impl Step<'_> {
    /// Flees, or keeps its range after an attack, and says whether it did.
    pub(super) fn retreat(&mut self, it: MonsterRef, foe: UnitRef, has_attacked: bool) -> bool {
        let (me, now) = (UnitRef::Monster(it), self.now);
        let Some(memory) = self.state.memories.get(it.id) else { return false };
        let is_fleeing = now < memory.flees_until;
        let is_too_near = memory.keeps > Length::ZERO && self.is_within(me, foe, memory.keeps);
        let is_backing = is_too_near && (has_attacked || now < memory.backs_until);
        if !is_fleeing && !is_backing {
            return false;
        }
        if has_attacked {
            self.memory_mut(it).backs_until = now + BACKING;
        }
        self.start_closing_in(it);
        match self.way_out(it, self.state.position(foe)).filter(|_| !self.blocks(me).moving) {
            Some(goal) => _ = self.run_toward(it, goal),
            None if is_fleeing => self.stand(me),
            None => return false,
        }
        true
    }

    /// Between a blow and its next swing, a monster steps round its target, away from one that
    /// stands too near. It loses no time by that.
    pub(super) fn make_room(&mut self, it: MonsterRef, target: Point) {
        let me = UnitRef::Monster(it);
        let Some(lands) = self.state.cast(self.island, me).and_then(|cast| cast.swing_lands())
        else {
            return;
        };
        if self.now != lands.next() && self.state.body(me).motion == Motion::Still {
            return;
        }
        let (at, size) = (self.state.position(me), self.stats(me).size);
        let earlier = &self.out.awake[..self.out.awake.partition_point(|&index| index < it.index)];
        let mut others =
            earlier.iter().rev().take(NEIGHBOURS).map(|&index| self.state.monster_at(index));
        let is_in_the_way = |&other: &MonsterRef| {
            self.state.quarry(other) == self.state.quarry(it)
                && self.is_within(me, UnitRef::Monster(other), ELBOW_ROOM)
        };
        if others.any(|other| is_in_the_way(&other)) {
            // Each always goes the same way round, or two neighbours would pass it to and fro.
            let turn = Angle::degrees(if it.id.0.is_multiple_of(2) { 40 } else { -40 });
            let radius = (self.stats(me).weapon.reach.scaled(9, 10) + size)
                .min(at.distance(target) + ELBOW_ROOM);
            let goal = target + Angle::toward(target, at).turned(turn).step(radius);
            // It is not worth a search, or losing its target behind a wall.
            let solids = &self.terrain().solids;
            match solids.is_empty()
                || self.terrain().is_direct(at, goal) && !solids.parts(goal, target, Barrier::ALL)
            {
                true => _ = self.run_toward(it, goal),
                false => self.stand(me),
            }
        } else {
            self.stand(me);
        }
    }

    /// The straightest way from a threat that is open, and stays within its leash.
    fn way_out(&self, it: MonsterRef, threat: Point) -> Option<Point> {
        let (at, (home, kind)) =
            (self.state.position(UnitRef::Monster(it)), self.state.home(self.island, it));
        let (away, range) = (Angle::toward(threat, at), kind.leash.max(home.distance(at)));
        let mut goals = [0, 45, -45, 90, -90]
            .into_iter()
            .map(|turn| at + away.turned(Angle::degrees(turn)).step(ESCAPE));
        goals.find(|&goal| home.within(range, goal) && self.terrain().clear_line(at, goal))
    }
}
