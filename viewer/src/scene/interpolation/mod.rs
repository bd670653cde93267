//! Turns views, which come twenty times a second, into smooth motion.
//!
//! Everything here runs on the zone's clock, so a paused replay is still and a reversed one runs
//! backward.

mod spread;

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use macroquad::math::Vec2;
use waystone_core::{
    Action, Angle, Flight, Gait, Length, Mobility, TICK_MS, Tick, Ticks, Unit, UnitId, View,
};

use self::spread::Disc;
use super::labour::Labour;
use crate::figure::{AnimationState, Stroke, Swing};
use crate::gfx::metres;
use crate::land::flat;

pub(crate) const TICK_SECONDS: f32 = TICK_MS as f32 / 1000.0;
/// A unit that goes further than this in a tick was pushed or put there.
const LONGEST_STRIDE: f32 = 0.8;
/// A push of up to this far is shown as a slide, and a longer one as a jump.
const LONGEST_SLIDE: f32 = 5.0;
/// The height of the arc of a unit that is thrown.
const THROW_HEIGHT: f32 = 1.5;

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
        self.ticks_since(earlier) * TICK_SECONDS
    }

    /// How far it is from one tick to another, from 0 to 1.
    pub(crate) fn between(self, from: Tick, to: Tick) -> f32 {
        (self.ticks_since(from) / to.since(from).0.max(1) as f32).clamp(0.0, 1.0)
    }

    fn ticks_since(self, earlier: Tick) -> f32 {
        self.tick.0.wrapping_sub(earlier.0) as i64 as f32 + self.fraction - 1.0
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
    /// How far it is above the ground.
    pub(crate) lift: f32,
    pub(crate) animation: AnimationState,
    /// Where the last view had it, and its step in each tick.
    known: Vec2,
    step: Vec2,
    /// How far it is still shown from where it is, after a push.
    lag: Vec2,
    /// How far it is shown from where it is, to make room for others.
    aside: Option<Vec2>,
    vitality: u32,
}

/// The interpolated position and animation of every unit in view.
#[derive(Default)]
pub(crate) struct Interpolator {
    actors: BTreeMap<UnitId, Actor>,
    /// The zone's clock.
    pub(crate) now: Moment,
    /// That clock as the player's own unit has it, which prediction puts ahead.
    pub(crate) own: Moment,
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
        let own =
            if view.lead == Ticks(0) { now } else { Moment { tick: view.own_tick(), fraction } };
        (self.now, self.own) = (now, own);
        let me = view.me.as_ref().map(|me| UnitId::Player(me.id));
        self.actors.retain(|&id, _| passed < 1.0 && view.unit(id).is_some());
        for unit in &view.units {
            let is_new = !self.actors.contains_key(&unit.id);
            let actor = self.actors.entry(unit.id).or_insert_with(|| Actor::new(unit));
            // A new figure takes its pose at once, with no blending.
            let passed = if is_new { f32::INFINITY } else { passed };
            let (mobility, moves_at) =
                (view.mobility(unit.id), if Some(unit.id) == me { own } else { now });
            let labour = Labour::of(view, unit);
            actor.travel(unit, mobility.flight, ticks, passed, fraction);
            actor.turn(labour.and_then(|it| it.yaw).unwrap_or(radians(unit.body.yaw)), passed);
            actor.stride(unit, mobility, moves_at, passed);
            actor.pose(unit, view, now, passed);
            actor.animation.swing = labour.map(|it| it.swing(now)).or(actor.animation.swing);
        }
        self.spread(view, passed);
    }

    /// The player's own figure is never moved, since they dodge by it.
    fn spread(&mut self, view: &View, passed: f32) {
        let me = view.my_unit().map(|unit| unit.id);
        let living = self.actors.iter().filter(|(_, actor)| actor.animation.dead.is_none());
        let units = living.map(|(&id, actor)| Disc {
            place: actor.place,
            radius: metres(view.size(id)).max(spread::GIRTH),
            is_fixed: Some(id) == me,
        });
        let npcs = view.island.npcs().iter().map(|npc| Disc {
            place: flat(npc.at),
            radius: spread::GIRTH,
            is_fixed: true,
        });
        let mut goals = spread::offsets(&Vec::from_iter(units.chain(npcs))).into_iter();
        for actor in self.actors.values_mut() {
            if let Some(goal) = actor.animation.dead.is_none().then(|| goals.next()).flatten() {
                actor.aside = Some(
                    actor.aside.map_or(goal, |aside| aside.lerp(goal, smoothing(8.0, passed))),
                );
            }
            actor.place += actor.aside.unwrap_or_default();
        }
    }
}

/// Whether a unit's plain swing launches a projectile.
fn shoots(unit: &Unit, view: &View) -> bool {
    let content = view.island.content();
    let weapon = match unit.id {
        UnitId::Monster(id) => view.monster(id).map(|(_, kind)| kind.attack),
        UnitId::Player(_) => unit.identity.main_hand.and_then(|id| content.items.get(&id)?.weapon),
    };
    weapon.unwrap_or(content.player_rules(view.details(unit.id).class).unarmed).is_ranged()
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
            lift: 0.0,
            animation: AnimationState::default(),
            known: place,
            step: zero,
            lag: zero,
            aside: None,
            vitality: 0,
        }
    }

    fn travel(
        &mut self,
        unit: &Unit,
        flight: Option<Flight>,
        ticks: f32,
        passed: f32,
        fraction: f32,
    ) {
        let known = flat(unit.body.position);
        let moved = known - std::mem::replace(&mut self.known, known);
        let longest = LONGEST_STRIDE + flight.map_or(0.0, |flight| metres(flight.stride));
        if moved.length() > longest * ticks.abs() {
            let slides = moved.length() < LONGEST_SLIDE && self.animation.dead.is_none();
            self.lag = if slides { self.lag - moved } else { Vec2::ZERO };
            self.step *= f32::from(ticks == 0.0);
        } else if ticks != 0.0 {
            self.step = moved / ticks;
        }
        self.lag *= 1.0 - smoothing(12.0, passed);
        self.place = known - self.step * (1.0 - fraction) + self.lag;
    }

    fn turn(&mut self, toward: f32, passed: f32) {
        let turn = (toward - self.yaw + PI).rem_euclid(TAU) - PI;
        self.yaw += turn * smoothing(13.0, passed);
    }

    /// Moves the legs only as the unit really moves, whatever it is trying to do.
    fn stride(&mut self, unit: &Unit, mobility: Mobility, now: Moment, passed: f32) {
        let flight = mobility.flight.filter(|flight| flight.covers(now.tick));
        let change = mobility.change.filter(|&(from, _)| from <= now.tick);
        let pace = Mobility::at(change.map_or(mobility.pace, |(_, pace)| pace));
        let gait = match (flight, unit.body.gait(now.tick)) {
            _ if !unit.is_alive() => Gait::Still,
            (Some(flight), _) if flight.is_thrown => Gait::Still,
            (Some(_), _) => Gait::Run,
            (None, gait) if pace.speed(gait) == Length::ZERO => Gait::Still,
            (None, gait) => gait,
        };
        let (animation, blend) = (&mut self.animation, smoothing(11.0, passed));
        animation.walk += (f32::from(gait == Gait::Walk) - animation.walk) * blend;
        animation.run += (f32::from(gait == Gait::Run) - animation.run) * blend;
        let thrown = flight.filter(|flight| flight.is_thrown);
        let along = thrown.map_or(0.0, |it| now.between(it.departs, it.departs + it.lasts));
        self.lift = 4.0 * THROW_HEIGHT * along * (1.0 - along);
    }

    fn pose(&mut self, unit: &Unit, view: &View, now: Moment, passed: f32) {
        let (animation, blend) = (&mut self.animation, smoothing(11.0, passed));
        let number = match unit.id {
            UnitId::Player(id) => id.0,
            UnitId::Monster(id) => id.0,
        };
        // Each has a clock of its own, so that a crowd does not march in step.
        animation.seconds = now.seconds() + (number % 97) as f32 * 0.37;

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
                let stroke = match skill.and_then(|id| view.island.content().skills.get(&id)) {
                    Some(skill) => Stroke::of(skill),
                    None if shoots(unit, view) => Stroke::Thrust,
                    None => Stroke::Slash,
                };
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
    use waystone_core::{
        Atlas, Character, Input, Intent, PlayerId, Point, Realm, Scope, UnitDetails,
    };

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
    fn a_rooted_runner_stands_and_a_thrown_one_flies_in_an_arc() {
        let game = waystone_content::parse(r#"land = [{ id = "field", woods = 0 }]"#).unwrap();
        let mut realm = Realm::new(Atlas::new(1, game).unwrap());
        realm.step(&[Input::Join(PlayerId(1), Box::new(Character::new("alice".parse().unwrap())))]);
        realm.step(&[]);
        realm.step(&[Input::Intent(PlayerId(1), Intent::going(Gait::Run, Angle::EAST))]);
        let mut view = realm.view(PlayerId(1), Scope::Zone).unwrap();
        let mut shown = |tick, mobility| {
            let mut details = UnitDetails::default();
            details.mobility = mobility;
            (view.tick, view.details) = (Tick(tick), vec![(ALICE, details)]);
            let mut interpolator = Interpolator::default();
            interpolator.advance(&view, view.tick, 1.0);
            interpolator.get(ALICE).map(|actor| (actor.animation.run, actor.lift)).unwrap()
        };
        assert_eq!(shown(10, None), (1.0, 0.0));
        let (mut mobility, mut flight) = (Mobility::default(), Flight::default());
        assert_eq!(shown(10, Some(mobility)), (0.0, 0.0));
        (flight.departs, flight.lasts, flight.is_thrown) = (Tick(10), Ticks(12), true);
        mobility.flight = Some(flight);
        let lifts = [10, 13, 16, 22].map(|tick| shown(tick, Some(mobility)).1 / THROW_HEIGHT);
        assert_eq!(lifts, [0.0, 0.75, 1.0, 0.0]);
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
