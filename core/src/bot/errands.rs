//! Where to go next, and going there.

use super::legs::Stride;
use super::visits::Visit;
use super::{Profile, Turn};
use crate::{Gait, Length, MonsterId, Point, Rng, TICKS_PER_SECOND, Ticks};

/// A crowd's goals are this near the middle, which keeps its members within 30 m of it.
const CROWD_RADIUS: Length = Length::metres(24);
/// A party in a dungeon moves on to another camp this often.
const CAMP_TICKS: u64 = 90 * TICKS_PER_SECOND as u64;
const ARRIVED: Length = Length::metres(3);

#[derive(Clone, Copy, Debug)]
pub(super) enum Errand {
    Wait,
    Stroll(Point),
    /// Go to a monster's home, and fight whatever is there.
    Hunt(Point),
    Gate(Point),
    Visit(Visit),
}

impl Turn<'_> {
    pub(super) fn run_errand(&mut self) -> Stride {
        let arrived =
            matches!(self.bot.errand, Errand::Stroll(to) if to.within(ARRIVED, self.here));
        if arrived || self.bot.deadline <= self.bot.now {
            self.choose_errand();
        }
        match self.bot.errand {
            Errand::Stroll(to) => {
                let gait = if self.one_in(4) { Gait::Walk } else { Gait::Run };
                self.go(to, Length::ZERO, gait)
            }
            Errand::Hunt(home) if !home.within(ARRIVED, self.here) => {
                self.go(home, Length::metres(1), Gait::Run)
            }
            // It aims through the gate, so that it does not slow down short of it.
            Errand::Gate(gate) => self.go(gate, -Length::metres(1), Gait::Run),
            Errand::Visit(visit) => self.visit(visit),
            Errand::Hunt(_) | Errand::Wait => self.stand(),
        }
    }

    /// Takes up an errand, with time to get there and `stay` seconds more.
    pub(super) fn take_up(&mut self, errand: Errand, stay: u32) {
        let goal = match errand {
            Errand::Wait => self.here,
            Errand::Stroll(goal) | Errand::Hunt(goal) | Errand::Gate(goal) => goal,
            Errand::Visit(visit) => visit.spot,
        };
        let speed = self.content.player.pace.run.bits().max(1);
        let trip = (self.here.distance(goal).bits() / speed).clamp(0, 600) as u32;
        let seconds = trip + trip / 3 + stay;
        (self.bot.errand, self.bot.deadline) =
            (errand, self.bot.now + Ticks(seconds * TICKS_PER_SECOND));
    }

    fn choose_errand(&mut self) {
        let island = &self.view.island;
        let radius = match self.bot.profile {
            Profile::Play => return self.choose_trip(),
            Profile::Dungeon => return self.choose_delve(),
            Profile::Crowd => CROWD_RADIUS,
            Profile::Roam | Profile::Twitch => island.land().relief.radius,
        };
        let to = self.somewhere(Point::MIDDLE, radius);
        self.take_up(Errand::Stroll(to), 10);
    }

    fn choose_trip(&mut self) {
        let (island, here) = (&self.view.island, self.here);
        let trip = self.bot.rng.below(10);
        let for_a_quest = matches!(trip, 4..8).then(|| self.quest_errand()).flatten();
        let errand = for_a_quest.or_else(|| match trip {
            0..2 => self.bot.rng.pick(island.gates()).map(|gate| Errand::Gate(gate.at)),
            2..5 if !island.npcs().is_empty() => self.plan_visit(|_| true).map(Errand::Visit),
            2..9 => nearest_home(self.view, &mut self.bot.rng, here, 2).map(Errand::Hunt),
            _ => None,
        });
        let errand =
            errand.unwrap_or_else(|| Errand::Stroll(self.somewhere(here, Length::metres(60))));
        let stay = self.bot.rng.between(15, 40);
        self.take_up(errand, stay);
    }

    fn choose_delve(&mut self) {
        let island = &self.view.island;
        let gates = island.gates();
        if island.is_dungeon() || gates.is_empty() {
            // The whole party draws the same camp, because it shares the zone and its clock.
            let mut shared = Rng::new(self.view.tick.0 / CAMP_TICKS, self.view.zone.0.into());
            let home = nearest_home(self.view, &mut shared, Point::MIDDLE, 4);
            self.bot.errand = home.map_or(Errand::Wait, Errand::Hunt);
            self.bot.deadline =
                self.bot.now + Ticks((CAMP_TICKS - self.view.tick.0 % CAMP_TICKS) as u32);
        } else if self.awaits_party() {
            self.take_up(Errand::Wait, 1);
        } else {
            let way_in = gates.iter().find(|gate| !self.content.is_open(gate.leads_to));
            let gate = way_in.or_else(|| self.bot.rng.pick(gates));
            self.take_up(gate.map_or(Errand::Wait, |gate| Errand::Gate(gate.at)), 20);
        }
    }
}

/// Of a few monsters' homes drawn at random, the nearest to `place`.
fn nearest_home(view: &crate::View, rng: &mut Rng, place: Point, draws: u32) -> Option<Point> {
    let island = &view.island;
    (0..draws)
        .filter_map(|_| Some(island.monster(MonsterId(rng.below(island.monster_count()) + 1))?.0))
        .min_by_key(|home| home.distance_squared(place))
}
