//! Turns views, which come twenty times a second, into smooth motion.
//!
//! Everything here runs on the zone's clock, so a paused replay is still and a reversed one runs
//! backward.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use macroquad::math::Vec2;
use waystone_core::{Action, Angle, Gait, TICK_MS, Tick, Ticks, Unit, UnitId, View};

use crate::figure::{Stance, Stroke, Swing};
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
    pub(crate) stance: Stance,
    /// Where the last view had it, and its step in each tick.
    known: Vec2,
    step: Vec2,
    /// How far it is still shown from where it is, after a push.
    lag: Vec2,
    vitality: u32,
}

/// Everyone in view.
#[derive(Default)]
pub(crate) struct Cast {
    actors: BTreeMap<UnitId, Actor>,
    /// The zone's clock.
    pub(crate) now: Moment,
    /// The watcher's clock, which paces movement.
    beat: Moment,
    /// The zone's clock stands while a server is silent, and in an empty dungeon.
    is_stalled: bool,
}

impl Cast {
    pub(crate) fn get(&self, id: UnitId) -> Option<&Actor> {
        self.actors.get(&id)
    }

    /// Moves everyone on, or back, to `fraction` of the way to `view`, which is shown at `beat`.
    pub(crate) fn advance(&mut self, view: &View, beat: Tick, fraction: f32) {
        let before = std::mem::replace(&mut self.beat, Moment { tick: beat, fraction });
        let ticks = beat.0.wrapping_sub(before.tick.0) as i64 as f32;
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
            // A new figure takes up its stance at once.
            let passed = if is_new { f32::INFINITY } else { passed };
            actor.travel(unit, ticks, passed, fraction);
            actor.pose(unit, view, now, passed);
        }
    }
}

/// How much of a gap closes in `passed` seconds, at `rate`.
fn closing(rate: f32, passed: f32) -> f32 {
    1.0 - (-rate * passed).exp()
}

impl Actor {
    fn new(unit: &Unit) -> Self {
        let (place, zero) = (flat(unit.body.position), Vec2::ZERO);
        Self {
            place,
            yaw: 0.0,
            stance: Stance::default(),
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
            let slides = moved.length() < LONGEST_SLIDE && self.stance.dead.is_none();
            self.lag = if slides { self.lag - moved } else { Vec2::ZERO };
            self.step *= f32::from(ticks == 0.0);
        } else if ticks != 0.0 {
            self.step = moved / ticks;
        }
        self.lag *= 1.0 - closing(12.0, passed);
        self.place = known - self.step * (1.0 - fraction) + self.lag;
        let turn = (radians(unit.body.yaw) - self.yaw + PI).rem_euclid(TAU) - PI;
        self.yaw += turn * closing(13.0, passed);
    }

    fn pose(&mut self, unit: &Unit, view: &View, now: Moment, passed: f32) {
        let (stance, blend) = (&mut self.stance, closing(11.0, passed));
        let number = match unit.id {
            UnitId::Player(id) => id.0,
            UnitId::Monster(id) => id.0,
        };
        // Each has a clock of its own, so that a crowd does not march in step.
        stance.seconds = now.seconds() + (number % 97) as f32 * 0.37;
        let gait = if unit.is_alive() { unit.body.gait(view.tick) } else { Gait::Still };
        stance.walk += (f32::from(gait == Gait::Walk) - stance.walk) * blend;
        stance.run += (f32::from(gait == Gait::Run) - stance.run) * blend;

        let vitality = unit.condition.health.saturating_add(unit.condition.shield);
        let is_hurt = vitality < std::mem::replace(&mut self.vitality, vitality);
        stance.flinch = if is_hurt { 1.0 } else { (stance.flinch - passed * 5.0).max(0.0) };

        let fading =
            stance.swing.map(|swing| Swing { weight: swing.weight * (1.0 - blend), ..swing });
        (stance.swing, stance.dead) = (fading.filter(|swing| swing.weight > 0.02), None);
        let seconds = |ticks: Ticks| ticks.0 as f32 * TICK_SECONDS;
        match unit.condition.action {
            Action::Dead { since } => stance.dead = Some(now.since(since).max(0.0)),
            Action::Swing { started, lands, lasts, skill } => {
                let stroke =
                    Stroke::of(skill.and_then(|skill| view.island.content().skills.get(&skill)));
                let (elapsed, lands, lasts) =
                    (now.since(started).max(0.0), seconds(lands), seconds(lasts));
                stance.swing = Some(Swing { stroke, elapsed, lands, lasts, weight: 1.0 });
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
    fn show(cast: &mut Cast, tick: u64, east: i32, fraction: f32) -> f32 {
        let game = waystone_content::parse(r#"land = [{ id = "field" }]"#).unwrap();
        let mut realm = Realm::new(Atlas::new(1, game).unwrap());
        realm.step(&[Input::Join(PlayerId(1), Box::new(Character::new("alice".parse().unwrap())))]);
        realm.step(&[]);
        let mut view = realm.view(PlayerId(1), Scope::Zone).unwrap();
        (view.tick, view.units[0].body.position) = (Tick(tick), Point::millimetres(east, 0));
        cast.advance(&view, view.tick, fraction);
        let place = cast.get(ALICE).unwrap().place;
        assert_eq!(place, vec2(place.x, 0.0));
        (place.x * 1000.0).round()
    }

    #[test]
    fn a_new_figure_stands_where_it_is_and_then_moves_between_ticks() {
        let cast = &mut Cast::default();
        assert_eq!(show(cast, 2, 3000, 0.0), 3000.0);
        assert_eq!(show(cast, 3, 3100, 0.25), 3025.0);
        assert_eq!(show(cast, 3, 3100, 1.0), 3100.0);
        assert_eq!(show(cast, 6, 3400, 0.5), 3350.0, "a slow frame skips ticks");
        assert_eq!(show(cast, 5, 3300, 0.5), 3250.0, "a replay runs backward");
    }

    #[test]
    fn a_push_slides_and_a_journey_or_a_seek_jumps() {
        let cast = &mut Cast::default();
        show(cast, 2, 0, 1.0);
        assert!((500.0..2500.0).contains(&show(cast, 3, 3000, 1.0)));
        assert_eq!(show(cast, 4, 60_000, 0.5), 60_000.0);
        assert_eq!(show(cast, 400, 61_000, 0.5), 61_000.0);
    }
}
