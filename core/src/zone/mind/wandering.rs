//! A monster at home: it rests, strolls, and rests again.

use crate::body::stride;
use crate::content::MonsterKind;
use crate::zone::Step;
use crate::zone::state::{Mind, Vitals};
use crate::zone::units::{MonsterRef, UnitRef};
use crate::{Angle, Body, Gait, Length, Motion, Point, Stroll, Tick, Ticks};

/// How many places a wanderer considers for one walk.
const PICKS: u32 = 4;
/// If all are blocked, it looks round for a step of one of these lengths.
const SIDESTEPS: [Length; 2] = [Length::metres(1), Length::millimetres(350)];

/// How far from home a walk may end. The margin keeps rounding along it inside the circle.
pub(super) fn wander_radius(kind: &MonsterKind) -> Length {
    (kind.wander - Length::from_bits(2)).max(Length::ZERO)
}

impl Step<'_> {
    /// Puts a monster at home, at full health, beginning to rest.
    pub(super) fn put_home(&mut self, it: MonsterRef, yaw: Angle) {
        let (home, kind) = self.state.home(self.island, it);
        self.cleanse(UnitRef::Monster(it));
        self.clear_memory(it);
        self.forget_route(it);
        let monster = self.state.monsters.row_mut(it.index);
        monster.body = Body { position: home, yaw, motion: Motion::Still };
        monster.vitals = Vitals::full(kind.health, kind.shield);
        match kind.rules.is_empty() {
            true => _ = self.wander(it),
            // It wakes on the next tick, to run them.
            false => monster.mind = Mind::Wandering { until: self.now },
        }
    }

    /// What a wanderer does when it wakes.
    #[inline]
    pub(super) fn rest(&mut self, it: MonsterRef) {
        if self.is_stray(it) {
            self.out.leaving.push(it.id);
        } else if self.rules_of(it).is_empty() {
            self.wander(it);
        } else {
            self.rest_by_rules(it);
        }
    }

    #[inline(never)]
    fn rest_by_rules(&mut self, it: MonsterRef) {
        let alarm = self.muse(it);
        let is_busy = self.continue_cast(UnitRef::Monster(it)) || self.cast_waiting(it);
        let until = match self.state.memories.get(it.id).map(|memory| memory.rests_until) {
            _ if is_busy => self.now,
            Some(until) if self.now < until => until.min(alarm),
            _ => {
                let until = self.wander(it);
                self.memory_mut(it).rests_until = until;
                until.min(alarm)
            }
        };
        self.set_mind(it, Mind::Wandering { until });
    }

    /// Plans the next rest, and the walk after it if the way is clear. It returns when they end.
    fn wander(&mut self, it: MonsterRef) -> Tick {
        let kind = self.state.home(self.island, it).1;
        let stride = stride(self.mobility(UnitRef::Monster(it)).speed(Gait::Walk)).bits() as u32;
        let (monster, rng) = (self.state.monsters.row_mut(it.index), &mut self.state.header.rng);
        monster.body.halt(self.now);
        let departs = self.now + Ticks(rng.between(kind.rest_min.0, kind.rest_max.0));
        let from = monster.body.position;
        let goal = match self.island.homes.patrol(it.index) {
            _ if stride == 0 => None,
            [] => self.pick_walk(it, from),
            round => self.pick_leg(it, from, round),
        };
        let (monster, mut until) = (self.state.monsters.row_mut(it.index), departs);
        if let Some(to) = goal {
            let lasts = Ticks((from.distance(to).bits() as u32).div_ceil(stride));
            monster.body.motion = Motion::Stroll(Stroll { from, to, departs, lasts });
            until = departs + lasts;
        }
        monster.mind = Mind::Wandering { until };
        until
    }

    #[inline]
    fn pick_walk(&mut self, it: MonsterRef, from: Point) -> Option<Point> {
        let (island, (home, kind)) = (self.island, self.state.home(self.island, it));
        let (terrain, rng) = (self.derived.terrain(island), &mut self.state.header.rng);
        // Hard by a tree at the rim of its circle, the tree would hide nearly all the rest. It keeps
        // out of doorways, so that no door shuts on it or keeps it from home.
        let is_open = |&to: &Point| {
            from != to
                && terrain.is_roomy(to)
                && terrain.clear_line(from, to)
                && (island.props.doors.is_empty() || island.shut.clear_line(from, to))
        };
        let far = (0..PICKS).map(|_| rng.point_near(home, wander_radius(kind))).find(is_open);
        if far.is_some() || !self.rules.wanderers_sidestep() || kind.wander == Length::ZERO {
            return far;
        }
        let first = rng.angle();
        let ways = SIDESTEPS.into_iter().flat_map(|step| {
            (0..12).map(move |turn| from + first.turned(Angle::degrees(30 * turn)).step(step))
        });
        ways.filter(|&to| home.within(wander_radius(kind), to)).find(is_open)
    }

    /// The next place of its patrol. It waits while the way there is blocked.
    #[inline(never)]
    fn pick_leg(&mut self, it: MonsterRef, from: Point, round: &[Point]) -> Option<Point> {
        let leg = &mut self.memory_mut(it).leg;
        let at = |leg: u32| round[leg as usize % round.len()];
        *leg = leg.wrapping_add((at(*leg) == from).into()) % round.len() as u32;
        let to = at(*leg);
        Some(to).filter(|&to| to != from && self.terrain().clear_line(from, to))
    }

    /// Stops a wanderer where it is, to plan again: a stroll keeps the speed that it began with.
    pub(crate) fn end_stroll(&mut self, it: MonsterRef) {
        if self.state.is_wandering(UnitRef::Monster(it)) {
            self.state.body_mut(UnitRef::Monster(it)).halt(self.now);
            self.state.memories.get_mut(it.id).into_iter().for_each(|it| it.rests_until = Tick(0));
            self.set_mind(it, Mind::Wandering { until: self.now });
        }
    }
}
