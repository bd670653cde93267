//! Turns views, which come twenty times a second, into smooth motion.
//!
//! Everything here runs on the zone's clock, so a paused replay is still and a reversed one runs
//! backward.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use macroquad::math::Vec2;
use waystone_core::{Action, Angle, Gait, TICK_MS, Tick, Ticks, Unit, UnitId, View};

use crate::figure::{AnimationState, Stroke, Swing};
use crate::land::flat;

pub(crate) const TICK_SECONDS: f32 = TICK_MS as f32 / 1000.0;
/// A unit that goes further than this in a tick was pushed or put there.
const LONGEST_STRIDE: f32 = 0.8;
/// A push of up to this far is shown as a slide, and a longer one as a jump.
const LONGEST_SLIDE: f32 = 5.0;

pub(crate) fn radians(angle: Angle) -> f32 {
    f32::from(angle.0) * TAU / 65536.0
}

/// The moment that a frame shows: `fraction` of the way from the tick before to `tick`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
    pub(crate) tick: Tick,
    pub(crate) fraction: f32,
}

impl Moment {
    /// Seconds from `earlier` to now, which may be negative.
    pub(crate) fn since(self, earlier: Tick) -> f32 {
        (self.tick.0.wrapping_sub(earlier.0) as i64 as f32 + self.fraction - 1.0) * TICK_SECONDS
    }

    /// A clock for motions that loop. It wraps, so that a float always resolves a frame.
    pub(crate) fn seconds(self) -> f32 {
        self.since(Tick(self.tick.0 - self.tick.0 % 72_000))
    }
}

/// A unit as it is shown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Actor {
    pub(crate) place: Vec2,
    pub(crate) yaw: f32,
    pub(crate) animation: AnimationState,
    /// Where the last view had it, and its step in each tick.
    known: Vec2,
    step: Vec2,
    /// How far it is still shown from where it is, after a push.
    lag: Vec2,
    vitality: u32,
}

/// The interpolated position and animation of every unit in view.
#[derive(Default)]
pub(crate) struct Interpolator {
    actors: BTreeMap<UnitId, Actor>,
    /// The zone's clock.
    pub(crate) now: Moment,
    /// The client's or the playhead's clock, which paces movement.
    local_tick: Moment,
    /// The zone's clock stops while a server is silent, and in an empty dungeon.
    is_stalled: bool,
}

impl Interpolator {
    pub(crate) fn get(&self, id: UnitId) -> Option<&Actor> {
        self.actors.get(&id)
    }

    /// Moves everyone on, or back, to `fraction` of the way to `view`, which is shown at `local_tick`.
    pub(crate) fn advance(&mut self, view: &View, local_tick: Tick, fraction: f32) {
        let before = std::mem::replace(&mut self.local_tick, Moment { tick: local_tick, fraction });
        let ticks = local_tick.0.wrapping_sub(before.tick.0) as i64 as f32;
        let passed = ((ticks + fraction - before.fraction) * TICK_SECONDS).abs();
        if ticks != 0.0 {
            self.is_stalled = view.tick == self.now.tick;
        }
        let now =
            Moment { tick: view.tick, fraction: if self.is_stalled { 1.0 } else { fraction } };
        self.now = now;
        self.actors.retain(|&id, _| passed < 1.0 && view.unit(id).is_some());
        for unit in &view.units {
            let is_new = !self.actors.contains_key(&unit.id);
            let actor = self.actors.entry(unit.id).or_insert_with(|| Actor::new(unit));
            // A new figure takes its pose at once, with no blending.
            let passed = if is_new { f32::INFINITY } else { passed };
            actor.travel(unit, ticks, passed, fraction);
            actor.pose(unit, view, now, passed);
        }
    }
}

/// How much of a gap closes in `passed` seconds, at `rate`.
fn smoothing(rate: f32, passed: f32) -> f32 {
    1.0 - (-rate * passed).exp()
}

impl Actor {
    fn new(unit: &Unit) -> Self {
        let (place, zero) = (flat(unit.body.position), Vec2::ZERO);
        Self {
            place,
            yaw: 0.0,
            animation: AnimationState::default(),
            known: place,
            step: zero,
            lag: zero,
            vitality: 0,
        }
    }

    fn travel(&mut self, unit: &Unit, ticks: f32, passed: f32, fraction: f32) {
        let known = flat(unit.body.position);
        let moved = known - std::mem::replace(&mut self.known, known);
        if moved.length() > LONGEST_STRIDE * ticks.abs() {
            let slides = moved.length() < LONGEST_SLIDE && self.animation.dead.is_none();
            self.lag = if slides { self.lag - moved } else { Vec2::ZERO };
            self.step *= f32::from(ticks == 0.0);
        } else if ticks != 0.0 {
            self.step = moved / ticks;
        }
        self.lag *= 1.0 - smoothing(12.0, passed);
        self.place = known - self.step * (1.0 - fraction) + self.lag;
        let turn = (radians(unit.body.yaw) - self.yaw + PI).rem_euclid(TAU) - PI;
        self.yaw += turn * smoothing(13.0, passed);
    }

    fn pose(&mut self, unit: &Unit, view: &View, now: Moment, passed: f32) {
        let (animation, blend) = (&mut self.animation, smoothing(11.0, passed));
        let number = match unit.id {
            UnitId::Player(id) => id.0,
            UnitId::Monster(id) => id.0,
        };
        // Each has a clock of its own, so that a crowd does not march in step.
        animation.seconds = now.seconds() + (number % 97) as f32 * 0.37;
        let gait = if unit.is_alive() { unit.body.gait(view.tick) } else { Gait::Still };
        animation.walk += (f32::from(gait == Gait::Walk) - animation.walk) * blend;
        animation.run += (f32::from(gait == Gait::Run) - animation.run) * blend;

        let vitality = unit.condition.health.saturating_add(unit.condition.shield);
        let is_hurt = vitality < std::mem::replace(&mut self.vitality, vitality);
        animation.flinch = if is_hurt { 1.0 } else { (animation.flinch - passed * 5.0).max(0.0) };

        let fading =
            animation.swing.map(|swing| Swing { weight: swing.weight * (1.0 - blend), ..swing });
        (animation.swing, animation.dead) = (fading.filter(|swing| swing.weight > 0.02), None);
        let seconds = |ticks: Ticks| ticks.0 as f32 * TICK_SECONDS;
        match unit.condition.action {
            Action::Dead { since } => animation.dead = Some(now.since(since).max(0.0)),
            Action::Swing { started, lands, lasts, skill } => {
                let stroke =
                    Stroke::of(skill.and_then(|skill| view.island.content().skills.get(&skill)));
                let (elapsed, lands, lasts) =
                    (now.since(started).max(0.0), seconds(lands), seconds(lasts));
                animation.swing = Some(Swing { stroke, elapsed, lands, lasts, weight: 1.0 });
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use macroquad::math::vec2;
    use waystone_core::{Atlas, Character, Input, PlayerId, Point, Realm, Scope};

    use super::*;

    const ALICE: UnitId = UnitId::Player(PlayerId(1));

    /// Shows Alice `east` millimetres from the middle, and returns how far east she is drawn.
    fn show(interpolator: &mut Interpolator, tick: u64, east: i32, fraction: f32) -> f32 {
        let game = waystone_content::parse(r#"land = [{ id = "field" }]"#).unwrap();
        let mut realm = Realm::new(Atlas::new(1, game).unwrap());
        realm.step(&[Input::Join(PlayerId(1), Box::new(Character::new("alice".parse().unwrap())))]);
        realm.step(&[]);
        let mut view = realm.view(PlayerId(1), Scope::Zone).unwrap();
        (view.tick, view.units[0].body.position) = (Tick(tick), Point::millimetres(east, 0));
        interpolator.advance(&view, view.tick, fraction);
        let place = interpolator.get(ALICE).unwrap().place;
        assert_eq!(place, vec2(place.x, 0.0));
        (place.x * 1000.0).round()
    }

    #[test]
    fn a_new_figure_stands_where_it_is_and_then_moves_between_ticks() {
        let interpolator = &mut Interpolator::default();
        assert_eq!(show(interpolator, 2, 3000, 0.0), 3000.0);
        assert_eq!(show(interpolator, 3, 3100, 0.25), 3025.0);
        assert_eq!(show(interpolator, 3, 3100, 1.0), 3100.0);
        assert_eq!(show(interpolator, 6, 3400, 0.5), 3350.0, "a slow frame skips ticks");
        assert_eq!(show(interpolator, 5, 3300, 0.5), 3250.0, "a replay runs backward");
    }

    #[test]
    fn a_push_slides_and_a_journey_or_a_seek_jumps() {
        let interpolator = &mut Interpolator::default();
        show(interpolator, 2, 0, 1.0);
        assert!((500.0..2500.0).contains(&show(interpolator, 3, 3000, 1.0)));
        assert_eq!(show(interpolator, 4, 60_000, 0.5), 60_000.0);
        assert_eq!(show(interpolator, 400, 61_000, 0.5), 61_000.0);
    }
}
