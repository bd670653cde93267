//! Where to go next, and going there.

use super::errands::Errand;
use super::steering::Movement;
use super::{Context, Profile};
use crate::{Gait, Length, MonsterId, NpcId, Point, Rng, TICKS_PER_SECOND, Ticks};

/// A crowd's goals are this near the middle, which keeps its members within 30 m of it.
const CROWD_RADIUS: Length = Length::metres(24);
/// A party in a dungeon moves on to another camp this often.
const CAMP_TICKS: u64 = 90 * TICKS_PER_SECOND as u64;
const ARRIVED: Length = Length::metres(3);

#[derive(Clone, Copy, Debug)]
pub(super) enum Plan {
    Wait,
    Stroll(Point),
    /// Go to a monster's home, and fight whatever is there.
    Hunt(Point),
    Gate(Point),
    Visit(NpcVisit),
    /// Do something, at or toward a place.
    Errand(Errand, Point),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct NpcVisit {
    pub(super) npc: NpcId,
    /// Where to stand, so that visitors do not all stand in one place.
    pub(super) spot: Point,
    pub(super) greeted: bool,
}

impl Context<'_> {
    pub(super) fn follow_plan(&mut self) -> Movement {
        let arrived = matches!(self.bot.plan, Plan::Stroll(to) if to.within(ARRIVED, self.here));
        if arrived || self.bot.deadline <= self.bot.now {
            self.choose_plan();
        }
        match self.bot.plan {
            Plan::Stroll(to) => {
                let gait = if self.one_in(4) { Gait::Walk } else { Gait::Run };
                self.go(to, Length::ZERO, gait)
            }
            Plan::Hunt(home) if !home.within(ARRIVED, self.here) => {
                self.go(home, Length::metres(1), Gait::Run)
            }
            // It aims through the gate, so that it does not slow down short of it.
            Plan::Gate(gate) => self.go(gate, -Length::metres(1), Gait::Run),
            Plan::Visit(visit) => self.visit(visit),
            Plan::Errand(errand, goal) => self.run_errand(errand, goal),
            Plan::Hunt(_) | Plan::Wait => self.stand(),
        }
    }

    /// Starts a plan, with time to get there and `stay` seconds more.
    pub(super) fn start_plan(&mut self, plan: Plan, stay: u32) {
        let goal = match plan {
            Plan::Wait => self.here,
            Plan::Stroll(goal) | Plan::Hunt(goal) | Plan::Gate(goal) | Plan::Errand(_, goal) => {
                goal
            }
            Plan::Visit(visit) => visit.spot,
        };
        let speed = self.view.mobility(self.unit.id).speed(Gait::Run).bits().max(1);
        let trip = (self.here.distance(goal).bits() / speed).clamp(0, 600) as u32;
        let seconds = trip + trip / 3 + stay;
        (self.bot.plan, self.bot.deadline) =
            (plan, self.bot.now + Ticks(seconds * TICKS_PER_SECOND));
    }

    fn choose_plan(&mut self) {
        let island = &self.view.island;
        let radius = match self.bot.profile {
            Profile::Play | Profile::Extra | Profile::Dungeon if self.is_in_rooms() => {
                return self.explore();
            }
            Profile::Play | Profile::Extra => return self.choose_trip(),
            Profile::Dungeon => return self.choose_dungeon_plan(),
            Profile::Fight | Profile::Still => {
                let home = nearest_home(self.view, &mut self.bot.rng, self.here, 4);
                return self.start_plan(home.map_or(Plan::Wait, Plan::Hunt), 2);
            }
            Profile::Crowd => CROWD_RADIUS,
            Profile::Roam | Profile::Twitch => island.land().relief.radius,
        };
        let to = self.random_place(island.land().start, radius);
        self.start_plan(Plan::Stroll(to), 10);
    }

    fn choose_trip(&mut self) {
        let is_making_way = self.is_making_way();
        if !is_making_way && (!self.one_in(4) && self.pursue_quests() || self.choose_errand()) {
            return;
        }
        let (view, here) = (self.view, self.here);
        let plan = match if is_making_way { 5 } else { self.bot.rng.below(10) } {
            0..2 => {
                let gate = self.bot.rng.pick(view.island.gates());
                gate.filter(|gate| view.may_pass(gate)).map(|gate| Plan::Gate(gate.at))
            }
            2..5 if !view.island.npcs().is_empty() => self.plan_visit(|_| true).map(Plan::Visit),
            2..9 => self.choose_prey().map(Plan::Hunt),
            _ => None,
        };
        let plan =
            plan.unwrap_or_else(|| Plan::Stroll(self.random_place(here, Length::metres(60))));
        let stay = self.bot.rng.between(15, 40);
        self.start_plan(plan, stay);
    }

    /// The home of a monster near by that is not far above its own level.
    fn choose_prey(&mut self) -> Option<Point> {
        let (island, level) = (&self.view.island, self.unit.identity.level);
        let ids = [0; 8].map(|_| MonsterId(self.bot.rng.below(island.monster_count()) + 1));
        let drawn = ids.into_iter().filter_map(|id| island.monster(id));
        let fair = drawn.filter(|&(home, kind)| kind.level <= level + 2 && !self.is_reserved(home));
        fair.take(2).map(|(home, _)| home).min_by_key(|home| home.distance_squared(self.here))
    }

    fn choose_dungeon_plan(&mut self) {
        let island = &self.view.island;
        let gates = island.gates();
        if island.is_dungeon() || gates.is_empty() {
            // The whole party draws the same camp, because it shares the zone and its clock.
            let mut shared = Rng::new(self.view.tick.0 / CAMP_TICKS, self.view.zone.0.into());
            let home = nearest_home(self.view, &mut shared, Point::MIDDLE, 4);
            self.bot.plan = home.map_or(Plan::Wait, Plan::Hunt);
            self.bot.deadline =
                self.bot.now + Ticks((CAMP_TICKS - self.view.tick.0 % CAMP_TICKS) as u32);
        } else if self.awaits_party() {
            self.start_plan(Plan::Wait, 1);
        } else {
            let way_in = gates
                .iter()
                .find(|gate| !self.content.is_open(gate.leads_to) && self.view.may_pass(gate));
            let gate = way_in.or_else(|| self.bot.rng.pick(gates));
            self.start_plan(gate.map_or(Plan::Wait, |gate| Plan::Gate(gate.at)), 20);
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
