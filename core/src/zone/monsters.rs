//! Phases: monsters wake, notice players, and act.
//!
//! A wanderer is touched once for each rest and walk, and noticing starts from the players, so a
//! tick costs what happens in it and not how many monsters there are.

use super::Step;
use super::damage::Hit;
use super::state::{Mind, Monster, Vitals};
use crate::body::stride;
use crate::content::MonsterKind;
use crate::{
    Angle, Body, Event, Length, MonsterId, Motion, PlayerId, Point, Stroll, Tick, Ticks, UnitId,
};

/// How many places a wanderer considers for one walk, before it rests again instead.
const PICKS: u32 = 4;

/// A monster that is being run: its place in the table, and what it gets from the island.
#[derive(Clone, Copy)]
struct Actor<'a> {
    index: usize,
    id: MonsterId,
    home: Point,
    kind: &'a MonsterKind,
}

/// How far from home a walk may end. The margin keeps rounding along it inside the circle.
fn wander_radius(kind: &MonsterKind) -> Length {
    (kind.wander - Length::from_bits(2)).max(Length::ZERO)
}

impl<'a> Step<'a> {
    pub(super) fn wake_monsters(&mut self) {
        let mut awake = std::mem::take(&mut self.out.awake);
        awake.clear();
        // An alarm is one byte, so it also rings every 256 ticks before it is due.
        let ringing = memchr::memchr_iter(self.now.0 as u8, self.alarms);
        awake.extend(ringing.filter(|&index| self.alarm(self.actor(index)) <= self.now));
        self.out.awake = awake;
    }

    pub(super) fn notice_players(&mut self) {
        let mut sightings = std::mem::take(&mut self.out.sightings);
        for (id, player) in self.state.players.iter().filter(|(_, player)| player.is_alive()) {
            let place = player.body.position;
            for index in self.island.homes.near(place, Length::ZERO) {
                let (home, kind) = self.island.homes.get(index);
                let monster = &self.state.monsters.rows()[index];
                if home.within(kind.leash, place)
                    && kind.sight > Length::ZERO
                    && monster.mind.is_watching()
                {
                    let eye = monster.body.position_at(self.now);
                    if eye.within(kind.sight, place) {
                        sightings.push((index, eye.distance_squared(place), id));
                    }
                }
            }
        }
        sightings.sort_unstable();
        sightings.dedup_by_key(|sighting| sighting.0);
        sightings.drain(..).for_each(|(index, _, nearest)| self.engage(index, nearest, false));
        self.out.sightings = sightings;
    }

    pub(super) fn run_monsters(&mut self) {
        for position in 0..self.out.awake.len() {
            let actor = self.actor(self.out.awake[position]);
            let mut monster = self.state.monsters.rows()[actor.index];
            match monster.mind {
                Mind::Wandering { .. } => self.wander(actor, &mut monster),
                Mind::Chasing { player, provoked, swing_started } => {
                    self.chase(actor, &mut monster, player, provoked, swing_started)
                }
                Mind::Returning { by } => self.go_home(actor, &mut monster, by),
                Mind::Dead { .. } => {
                    monster = self.at_home(actor, Angle::SOUTH);
                    self.emit(Event::Revived { monster: actor.id });
                }
            }
            *self.state.monsters.row_mut(actor.index) = monster;
            self.set_alarm(actor.index);
        }
    }

    /// Sets a monster on a player, unless it is dead or on its way home.
    pub(super) fn engage(&mut self, index: usize, player: PlayerId, provoked: bool) {
        let monster = self.state.monsters.row_mut(index);
        let (was_after, swing_started) = match monster.mind {
            Mind::Chasing { player, swing_started, .. } => (Some(player), swing_started),
            Mind::Wandering { .. } => {
                monster.body.halt(self.now);
                (None, None)
            }
            Mind::Returning { .. } | Mind::Dead { .. } => return,
        };
        monster.mind = Mind::Chasing { player, provoked, swing_started };
        self.set_alarm(index);
        if was_after != Some(player) {
            self.emit(Event::Engaged { monster: self.actor(index).id, player });
        }
    }

    pub(super) fn spawn_monsters(&mut self) {
        let count = self.island.homes.len();
        let spawn = |index: usize| {
            let (actor, yaw) = (self.actor(index), self.state.header.rng.angle());
            (actor.id, self.at_home(actor, yaw))
        };
        self.state.monsters = (0..count).map(spawn).collect();
        self.set_all_alarms();
    }

    /// Fits every monster to new numbers for its kind.
    pub(super) fn refit_monsters(&mut self) {
        for index in 0..self.state.monsters.len() {
            let actor @ Actor { home, kind, .. } = self.actor(index);
            let Monster { body, mind, .. } = self.state.monsters.rows()[index];
            // A wanderer is looked for only near its home, so it must be inside its new circle.
            let ends = match body.motion {
                Motion::Stroll(stroll) => [stroll.from, stroll.to],
                _ => [body.position; 2],
            };
            let strayed = !ends.iter().all(|&end| home.within(wander_radius(kind), end));
            if strayed && matches!(mind, Mind::Wandering { .. }) {
                *self.state.monsters.row_mut(index) = self.at_home(actor, body.yaw);
            }
            let Monster { vitals, mind, .. } = self.state.monsters.row_mut(index);
            *vitals = match mind {
                Mind::Wandering { .. } => Vitals::full(kind.health, kind.shield),
                _ => Vitals {
                    health: vitals.health.min(kind.health),
                    shield: vitals.shield.min(kind.shield),
                    ..*vitals
                },
            };
        }
        self.set_all_alarms();
    }

    pub(super) fn set_all_alarms(&mut self) {
        (0..self.alarms.len()).for_each(|index| self.set_alarm(index));
    }

    pub(super) fn set_alarm(&mut self, index: usize) {
        self.alarms[index] = self.alarm(self.actor(index)).max(self.now.next()).0 as u8;
    }

    /// When a monster next has something to do.
    fn alarm(&self, actor: Actor<'_>) -> Tick {
        match self.state.monsters.rows()[actor.index].mind {
            Mind::Wandering { until } => until,
            Mind::Dead { since } => since + actor.kind.respawn,
            Mind::Chasing { .. } | Mind::Returning { .. } => self.now,
        }
    }

    fn actor(&self, index: usize) -> Actor<'a> {
        let (home, kind) = self.island.homes.get(index);
        Actor { index, id: MonsterId(index as u32 + 1), home, kind }
    }

    /// A monster at home, at full health, beginning to rest.
    fn at_home(&mut self, actor: Actor<'_>, yaw: Angle) -> Monster {
        let mut monster = Monster {
            body: Body { position: actor.home, yaw, motion: Motion::Still },
            vitals: Vitals::full(actor.kind.health, actor.kind.shield),
            mind: Mind::Wandering { until: self.now },
        };
        self.wander(actor, &mut monster);
        monster
    }

    /// Plans the next rest, and the walk after it if the way is clear.
    fn wander(&mut self, Actor { home, kind, .. }: Actor<'_>, monster: &mut Monster) {
        monster.body.halt(self.now);
        let rng = &mut self.state.header.rng;
        let departs = self.now + Ticks(rng.between(kind.rest_min.0, kind.rest_max.0));
        let (from, terrain) = (monster.body.position, self.island.terrain());
        let mut picks = (0..PICKS).map(|_| rng.point_near(home, wander_radius(kind)));
        let mut until = departs;
        // Hard by a tree at the rim of its circle, the tree would hide nearly all the rest.
        if let Some(to) =
            picks.find(|&to| from != to && terrain.is_roomy(to) && terrain.clear_line(from, to))
        {
            let [way, stride] =
                [from.distance(to), stride(kind.pace.walk)].map(|length| length.bits() as u32);
            let lasts = Ticks(way.div_ceil(stride));
            monster.body.motion = Motion::Stroll(Stroll { from, to, departs, lasts });
            until = departs + lasts;
        }
        monster.mind = Mind::Wandering { until };
    }

    fn chase(
        &mut self,
        actor: Actor<'_>,
        monster: &mut Monster,
        player: PlayerId,
        provoked: bool,
        mut swing_started: Option<Tick>,
    ) {
        let Actor { id, home, kind, .. } = actor;
        let (me, from, attack) = (UnitId::Monster(id), monster.body.position, kind.attack);
        let quarry = self.state.players.get(player).filter(|quarry| quarry.is_alive());
        let Some(at) =
            quarry.map(|quarry| quarry.body.position).filter(|&at| home.within(kind.leash, at))
        else {
            monster.body.motion = Motion::Still;
            monster.mind = Mind::Returning { by: self.now + self.content.world.return_limit };
            return self.emit(Event::GaveUp { monster: id });
        };
        let in_reach = from.within(attack.reach, at);
        if swing_started.is_some_and(|started| self.now == started + attack.lands) {
            if in_reach {
                let (target, damage) = (UnitId::Player(player), Some(attack.damage));
                self.out.hits.push(Hit {
                    instigator: me,
                    target,
                    from,
                    at,
                    damage,
                    knockback: None,
                });
            } else {
                self.emit(Event::Missed { unit: me });
            }
        }
        swing_started = swing_started.filter(|&started| self.now < started + attack.swing);
        if swing_started.is_none() && in_reach {
            monster.body =
                Body { position: from, yaw: Angle::toward(from, at), motion: Motion::Still };
            swing_started = Some(self.now);
            self.emit(Event::Swung { unit: me, skill: None });
        } else if swing_started.is_none() {
            self.run_toward(actor, monster, at);
        }
        monster.mind = Mind::Chasing { player, provoked, swing_started };
    }

    fn go_home(&mut self, actor: Actor<'_>, monster: &mut Monster, by: Tick) {
        if self.now >= by || monster.body.position.within(stride(actor.kind.pace.run), actor.home) {
            *monster = self.at_home(actor, monster.body.yaw);
            self.emit(Event::CameHome { monster: actor.id });
        } else {
            self.run_toward(actor, monster, actor.home);
        }
    }

    fn run_toward(&self, actor: Actor<'_>, monster: &mut Monster, goal: Point) {
        let terrain = self.island.terrain();
        monster.body.yaw = terrain.steer(monster.body.position, goal);
        monster.body.motion = Motion::Run;
        monster.body.advance(self.now, actor.kind.pace, terrain);
    }
}
