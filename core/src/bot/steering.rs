//! Steering, on a heading that is held for about a second.

use super::{Context, Profile};
use crate::body::stride;
use crate::content::Barrier;
use crate::terrain::FAR_SEARCH;
use crate::{
    Angle, Command, Gait, Intent, Length, Point, Prop, Rect, Refusal, TICKS_PER_SECOND, Ticks,
};

/// How far outside a gate's reach to stay. It allows for a view that lags.
const GATE_MARGIN: Length = Length::metres(2);
/// Beyond this distance from its goal, a bot does not hold a straight line.
const SWAYS_BEYOND: Length = Length::metres(8);

/// What to hold down, and for how long.
pub(super) struct Movement {
    pub(super) intent: Intent,
    pub(super) wait: Ticks,
}

impl Context<'_> {
    pub(super) fn stand(&mut self) -> Movement {
        self.bot.progress_check = None;
        Movement { intent: Intent::default(), wait: Ticks(self.bot.rng.between(8, 16)) }
    }

    /// Heads for `goal`, and thinks again by the time it is within `near` of it. It takes no gate
    /// but one at `goal`. If walls leave no way there, it gives its plan up.
    pub(super) fn go(&mut self, goal: Point, near: Length, gait: Gait) -> Movement {
        self.try_to_go(goal.into(), near, gait).unwrap_or_else(|| {
            self.bot.deadline = self.bot.now;
            self.stand()
        })
    }

    /// As [`Self::go`], opening the doors on its way. None if there is no way.
    pub(super) fn try_to_go(&mut self, goal: Rect, near: Length, gait: Gait) -> Option<Movement> {
        let (terrain, end) = (self.view.terrain(), goal.nearest(self.here));
        if terrain.solids.is_empty() {
            return Some(self.head_for(end, near, gait));
        }
        let mut goal = goal;
        if let Some(door) = self.door_before(goal) {
            match self.view.may(&Command::UseProp(door.id)) {
                Ok(()) | Err(Refusal::MustStandStill | Refusal::Busy) => {
                    self.send_first([Command::UseProp(door.id)]);
                    return Some(self.stand());
                }
                Err(Refusal::TooFar | Refusal::Obstructed) => goal = door.rect,
                // There may be another way in.
                Err(_) => {}
            }
        }
        let (turn, is_whole) = self.waypoint(goal);
        is_whole.then(|| match turn == end && self.is_in_the_open(end) {
            true => self.head_for(end, near, gait),
            false => self.head_for_turn(turn, end, gait),
        })
    }

    /// The next turn on the way to `goal`, and whether there is a way. A search is most of what a
    /// bot costs, so it keeps to a turn until it is there.
    fn waypoint(&mut self, goal: Rect) -> (Point, bool) {
        let (terrain, here) = (self.view.terrain(), self.here);
        let is_good = |&(to, turn): &(Rect, Point)| {
            to == goal && !turn.within(Length::metres(1), here) && terrain.is_direct(here, turn)
        };
        let kept = self.bot.turn.filter(is_good).map(|(_, turn)| (turn, true));
        let (turn, is_whole) = kept.unwrap_or_else(|| terrain.waypoint(here, goal));
        self.bot.turn = is_whole.then_some((goal, turn));
        (turn, is_whole)
    }

    /// The first shut door on the way that it would take if all were open.
    fn door_before(&self, goal: Rect) -> Option<Prop> {
        let (island, terrain) = (&self.view.island, self.view.terrain());
        if island.props.doors.is_empty() || terrain.is_direct(self.here, goal.nearest(self.here)) {
            return None;
        }
        let way = island.terrain().way(self.here, goal, FAR_SEARCH, usize::MAX);
        let places = Vec::from_iter([self.here].into_iter().chain(way.turns));
        places.windows(2).find_map(|leg| {
            let pieces = leg[0].distance(leg[1]).to_millimetres() / 250 + 1;
            let along = (0..=pieces).map(|piece| leg[0] + (leg[1] - leg[0]).scaled(piece, pieces));
            let mut blocked = along.filter(|&place| terrain.barrier(place) != Barrier::NONE);
            blocked
                .find_map(|place| island.props.doors.iter().find(|door| door.rect.contains(place)))
                .copied()
        })
    }

    /// Whether it has room to sway for the next stretch toward `goal`.
    fn is_in_the_open(&self, goal: Point) -> bool {
        let ahead =
            self.here + (goal - self.here).with_length(self.here.distance(goal).min(SWAYS_BEYOND));
        !self.view.terrain().solids.crosses(self.here, ahead, GATE_MARGIN, Barrier::FEET)
    }

    /// Goes straight to a turn of its way among walls, and thinks again when it is there.
    fn head_for_turn(&mut self, turn: Point, end: Point, gait: Gait) -> Movement {
        let (view, speed) = (self.view, self.view.mobility(self.unit.id).speed(gait));
        let is_for_a_gate = turn == end && view.island.gates().iter().any(|gate| gate.at == end);
        let heading = match self.is_stuck(speed) {
            true => self.bot.rng.angle(),
            false if is_for_a_gate => view.terrain().steer_past_trees(self.here, turn),
            false => view.island.steer_over(view.terrain(), self.here, turn),
        };
        let twitches = self.bot.profile == Profile::Twitch;
        let heading = if twitches { self.sway(heading) } else { heading };
        // In a corridor there is no room to give a gate a wide berth.
        let heading =
            if self.is_in_rooms() { heading } else { self.round_gates(heading, speed, turn) };
        let ticks = if twitches {
            1
        } else {
            self.here.distance(turn).bits() / stride(speed).bits().max(1)
        };
        Movement { intent: Intent::going(gait, heading), wait: Ticks(ticks.clamp(1, 10) as u32) }
    }

    fn head_for(&mut self, goal: Point, near: Length, gait: Gait) -> Movement {
        let speed = self.view.mobility(self.unit.id).speed(gait);
        let distance = self.here.distance(goal);
        let mut heading = self.view.terrain().steer(self.here, goal);
        if self.is_stuck(speed) {
            heading = self.bot.rng.angle();
        } else if distance > SWAYS_BEYOND || self.bot.profile == Profile::Twitch {
            heading = self.sway(heading);
        }
        let heading = self.round_gates(heading, speed, goal);

        let ticks_left = i64::from((distance - near).bits()) * i64::from(TICKS_PER_SECOND)
            / i64::from(speed.bits().max(1));
        let wait = match self.bot.profile {
            Profile::Twitch => 1,
            _ => self.bot.rng.between(18, 20).min(ticks_left.clamp(4, 20) as u32 + 1),
        };
        Movement { intent: Intent::going(gait, heading), wait: Ticks(wait) }
    }

    fn sway(&mut self, heading: Angle) -> Angle {
        heading.turned(Angle::degrees(self.bot.rng.between_signed(-20, 20)))
    }

    /// The nearest to `heading` that takes it into no gate but one at `goal`.
    fn round_gates(&self, heading: Angle, speed: Length, goal: Point) -> Angle {
        let ahead = speed.scaled(2, 1).min(self.here.distance(goal) + Length::metres(1));
        let turns = [0, 30, -30, 60, -60, 90, -90, 135, -135, 180].map(Angle::degrees);
        let mut choices = turns.into_iter().map(|turn| heading.turned(turn));
        choices.find(|&way| self.misses_gates(way, ahead, goal)).unwrap_or(heading)
    }

    /// Whether it has barely moved in two seconds of trying.
    fn is_stuck(&mut self, speed: Length) -> bool {
        let now = self.bot.now;
        let (from, since) = *self.bot.progress_check.get_or_insert((self.here, now));
        if now.since(since).0 < 2 * TICKS_PER_SECOND {
            return false;
        }
        self.bot.progress_check = Some((self.here, now));
        from.within(speed.scaled(1, 3), self.here)
    }

    fn misses_gates(&self, heading: Angle, ahead: Length, goal: Point) -> bool {
        let (step, clearance) = (heading.step(ahead), self.content.world.gate_reach + GATE_MARGIN);
        self.view.island.gates().iter().all(|gate| {
            gate.at == goal
                || (gate.at - self.here).dot(step) <= 0
                || !gate.at.within(clearance, gate.at.nearest_on_line(self.here, self.here + step))
        })
    }

    /// A place that can be walked to, within `radius` of `centre` and clear of every gate.
    pub(super) fn random_place(&mut self, centre: Point, radius: Length) -> Point {
        let (island, clearance) = (&self.view.island, self.content.world.gate_reach + GATE_MARGIN);
        let fits = |&place: &Point| {
            self.view.terrain().reachable(place)
                && island.gates().iter().all(|gate| !gate.at.within(clearance, place))
        };
        (0..16).map(|_| self.bot.rng.point_near(centre, radius)).find(fits).unwrap_or(centre)
    }
}
