//! Steering, on a heading that is held for about a second.

use super::{Context, Profile};
use crate::{Angle, Gait, Intent, Length, Point, TICKS_PER_SECOND, Ticks};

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
    /// but one at `goal`.
    pub(super) fn go(&mut self, goal: Point, near: Length, gait: Gait) -> Movement {
        let speed = self.view.mobility(self.unit.id).speed(gait);
        let distance = self.here.distance(goal);
        let mut heading = self.view.island.terrain().steer(self.here, goal);
        if self.is_stuck(speed) {
            heading = self.bot.rng.angle();
        } else if distance > SWAYS_BEYOND || self.bot.profile == Profile::Twitch {
            heading = heading.turned(Angle::degrees(self.bot.rng.between_signed(-20, 20)));
        }
        let ahead = speed.scaled(2, 1).min(distance + Length::metres(1));
        let turns = [0, 30, -30, 60, -60, 90, -90, 135, -135, 180].map(Angle::degrees);
        let mut choices = turns.into_iter().map(|turn| heading.turned(turn));
        let heading = choices.find(|&way| self.misses_gates(way, ahead, goal)).unwrap_or(heading);

        let ticks_left = i64::from((distance - near).bits()) * i64::from(TICKS_PER_SECOND)
            / i64::from(speed.bits().max(1));
        let wait = match self.bot.profile {
            Profile::Twitch => 1,
            _ => self.bot.rng.between(18, 20).min(ticks_left.clamp(4, 20) as u32 + 1),
        };
        Movement { intent: Intent::going(gait, heading), wait: Ticks(wait) }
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
            island.terrain().reachable(place)
                && island.gates().iter().all(|gate| !gate.at.within(clearance, place))
        };
        (0..16).map(|_| self.bot.rng.point_near(centre, radius)).find(fits).unwrap_or(centre)
    }
}
