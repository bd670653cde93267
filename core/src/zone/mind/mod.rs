//! Phases: monsters wake, notice players, and act.
//!
//! A wanderer is touched once for each rest and walk, and noticing starts from the players, so a
//! tick costs what happens in it and not how many monsters there are.

mod adds;
mod chasing;
mod deeds;
mod footwork;
mod population;
mod routes;
mod rules;
mod tactics;
mod threat;
mod trace;
mod wandering;

pub(super) use self::routes::Route;
pub(super) use self::rules::{Memory, Stimulus};
pub(super) use self::threat::tally;
pub(super) use self::trace::Trace;
pub use self::trace::Verdict;
use crate::content::Barrier;
use crate::zone::Step;
use crate::zone::state::Mind;
use crate::zone::units::MonsterRef;
use crate::{Angle, Event, Length, Tick, Ticks};

/// The longest that a dead add lies.
const ADD_CORPSE: Ticks = Ticks::from_millis(5_000);

impl Step<'_> {
    pub(super) fn wake_monsters(&mut self) {
        let mut awake = std::mem::take(&mut self.out.awake);
        awake.clear();
        let ringing = self.derived.timers.ringing(self.now);
        awake.extend(ringing.filter(|&index| self.due(self.state.monster_at(index)) <= self.now));
        self.out.awake = awake;
    }

    pub(super) fn notice_players(&mut self) {
        let mut sightings = std::mem::take(&mut self.out.sightings);
        for (id, player) in self.state.players.iter().filter(|row| row.1.vitals.is_alive()) {
            let place = player.body.position;
            self.homes_near(place, Length::ZERO).for_each(|it| {
                let (home, kind) = self.state.home(self.island, it);
                let monster = &self.state.monsters.rows()[it.index];
                if home.within(kind.leash, place)
                    && kind.sight > Length::ZERO
                    && monster.mind.is_watching()
                {
                    let eye = monster.body.position_at(self.now);
                    if eye.within(kind.sight, place)
                        && !self.is_screened(eye, place, Barrier::SIGHT)
                    {
                        sightings.push((it.index, eye.distance_squared(place), id));
                    }
                }
            });
        }
        sightings.sort_unstable();
        sightings.dedup_by_key(|sighting| sighting.0);
        for (index, _, nearest) in sightings.drain(..) {
            self.engage(self.state.monster_at(index), nearest, false);
        }
        self.out.sightings = sightings;
    }

    pub(super) fn run_monsters(&mut self) {
        let mut position = 0;
        while let Some(&index) = self.out.awake.get(position) {
            let it = self.state.monster_at(index);
            match self.state.mind(it) {
                Mind::Wandering { .. } => self.rest(it),
                Mind::Chasing { player, .. } => self.chase(it, player),
                Mind::Returning { by } => self.go_home(it, by),
                Mind::Dead { .. } if index >= self.state.residents() => {
                    // That takes it out of `awake` too.
                    self.despawn(it);
                    continue;
                }
                Mind::Dead { .. } => {
                    self.put_home(it, Angle::SOUTH);
                    self.emit(Event::Revived { monster: it.id });
                }
            }
            self.set_timer(it);
            position += 1;
        }
    }

    pub(super) fn set_mind(&mut self, it: MonsterRef, mind: Mind) {
        self.state.monsters.row_mut(it.index).mind = mind;
        self.set_timer(it);
    }

    #[inline]
    fn set_timer(&mut self, it: MonsterRef) {
        self.derived.timers.set(it.index, self.due(it), self.now);
    }

    /// When a monster next has something to do.
    #[inline(always)]
    fn due(&self, it: MonsterRef) -> Tick {
        match self.state.mind(it) {
            Mind::Wandering { until } => until,
            Mind::Dead { since } => {
                let kind = self.state.home(self.island, it).1;
                match self.state.adds.get(it.id) {
                    Some(_) => since + kind.respawn.min(ADD_CORPSE),
                    None if kind.stays_dead
                        && it.index < self.state.residents()
                        && self.island.is_dungeon() =>
                    {
                        Tick(u64::MAX)
                    }
                    None => since + kind.respawn,
                }
            }
            Mind::Chasing { .. } | Mind::Returning { .. } => self.now,
        }
    }
}
