//! How a monster gets round walls. It searches seldom and keeps what it found, so that a tick of
//! following costs a line or two.

use waystone_kernel::tagged;

use crate::body::stride;
use crate::zone::Step;
use crate::zone::units::{MonsterRef, UnitRef};
use crate::{Angle, Gait, Length, Motion, Point, Ratio, Tick, Ticks, caps};

/// How many turns of a route are kept. It searches again when it has taken them.
const TURNS: usize = 24;
/// It searches again for a goal that has moved this far.
const DRIFT: Length = Length::metres(2);
/// After a search it makes no other for this long, and a tick more for each so many places of it.
const REST: (Ticks, u32) = (Ticks::from_millis(500), 64);
/// A way round is too long to prefer to breaking through if it is twice the straight line and this.
const DETOUR: Length = Length::metres(16);

tagged! {
    /// The way that a monster is taking.
    pub(crate) struct Route {
        1 => goal: Point,
        /// Where it has yet to turn, the next one last.
        2 => turns: Vec<Point>,
        /// Whether it leads to the goal.
        3 => is_whole: bool,
        4 => is_a_detour: bool,
        /// When it may search again.
        5 => rests_until: Tick,
    }
}

/// How a tick of running went.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    /// It went straight, or is waiting for its turn to search.
    Unknown,
    /// It went some way along a route that leads to its goal.
    Sure,
    /// Its search found no way.
    Lost,
}

impl Step<'_> {
    /// Runs a monster toward a goal for one tick. One that a status holds stands still.
    #[inline]
    pub(super) fn run_toward(&mut self, it: MonsterRef, goal: Point) -> Progress {
        let me = UnitRef::Monster(it);
        if self.modifiers(me).speed() == Ratio(0) && !self.is_flying(me) {
            self.stand(me);
        } else if self.terrain().solids.is_empty() {
            self.run_straight(me, goal);
        } else {
            return self.run_among_walls(it, goal);
        }
        Progress::Unknown
    }

    fn run_among_walls(&mut self, it: MonsterRef, goal: Point) -> Progress {
        let (me, from) = (UnitRef::Monster(it), self.state.position(UnitRef::Monster(it)));
        if self.terrain().is_direct(from, goal) {
            self.forget_route(it);
            self.run_straight(me, goal);
            return Progress::Unknown;
        }
        self.review_route(it, from, goal);
        let Some(route) = self.state.routes.get(it.id) else {
            self.stand(me);
            return Progress::Unknown;
        };
        let (is_whole, mut turns) = (route.is_whole, route.turns.iter().rev().copied());
        let (next, after) = (turns.next(), turns.next());
        let step = stride(self.mobility(me).speed(Gait::Run));
        let (turn, is_done) =
            match (next, after.filter(|&after| self.terrain().is_direct(from, after))) {
                (_, Some(after)) => (Some(after), true),
                (next, None) => (
                    next,
                    next.is_some_and(|next| {
                        from.within(step, next) && self.terrain().is_direct(from, next)
                    }),
                ),
            };
        match turn {
            // A quick one would overshoot a narrow way.
            Some(turn) if is_done && from.within(step, turn) && !self.is_flying(me) => {
                let body = self.state.body_mut(me);
                (body.yaw, body.position, body.motion) =
                    (Angle::toward(from, turn), turn, Motion::Run);
            }
            Some(turn) => self.run_straight(me, turn),
            None => self.stand(me),
        }
        if is_done {
            self.state.routes.get_mut(it.id).and_then(|route| route.turns.pop());
        }
        match is_whole {
            true if self.state.position(me) != from => Progress::Sure,
            true => Progress::Unknown,
            false => Progress::Lost,
        }
    }

    /// Where a monster would strike the structure between it and `goal`, if there is one and no way
    /// round is short.
    pub(super) fn breach(&mut self, it: MonsterRef, goal: Point) -> Option<Point> {
        let from = self.state.position(UnitRef::Monster(it));
        let (_, spot) = self.structure_across(from, goal)?;
        self.review_route(it, from, goal);
        self.state.routes.get(it.id)?.is_a_detour.then_some(spot)
    }

    #[inline]
    pub(super) fn forget_route(&mut self, it: MonsterRef) {
        self.state.routes.remove(it.id);
    }

    /// Searches, if a monster needs to, has rested, and the tick has room.
    fn review_route(&mut self, it: MonsterRef, from: Point, goal: Point) {
        let is_due = self.state.routes.get(it.id).is_none_or(|route| {
            let is_open = |&next: &Point| self.terrain().is_direct(from, next);
            let is_stale =
                || !route.goal.within(DRIFT, goal) || !route.turns.last().is_some_and(is_open);
            route.is_whole && route.turns.is_empty() || route.rests_until <= self.now && is_stale()
        });
        if !is_due || self.out.searched >= caps::SEARCHES {
            return;
        }
        let mut way = self.terrain().way(from, goal.into(), caps::SEARCH, TURNS);
        // Setting a search up costs about as much as this many places.
        self.out.searched += way.cost + 64;
        way.turns.reverse();
        let route = Route {
            goal,
            is_a_detour: !way.is_whole || way.length > from.distance(goal).scaled(2, 1) + DETOUR,
            is_whole: way.is_whole && !way.turns.is_empty(),
            turns: way.turns,
            rests_until: self.now + REST.0 + Ticks(way.cost / REST.1),
        };
        self.state.routes.insert(it.id, route);
    }
}
