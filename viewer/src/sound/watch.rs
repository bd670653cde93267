//! The sounds that no event tells a client of: steps, swings, doors and the like. They are found by
//! comparing each view with the one before.

use std::collections::BTreeSet;

use macroquad::math::Vec2;
use waystone_core::content::ItemLook;
use waystone_core::{
    Action, EntityId, GroundArea, Projectile, PropId, StatusId, Tick, Ticks, Unit, UnitId, View,
    Warning, ZoneId,
};

use super::cue::{Creature, Cue, Fight, Footing, Signal, Thing};
use super::events::OTHERS;
use super::{EARSHOT, Emission};
use crate::figure::AnimationState;
use crate::land::{Ground, Tiles, flat};
use crate::scene::{Interpolator, TICK_SECONDS, look_of};
use crate::ui::LOW_HEALTH;

/// After a longer gap between views, what differs did not just happen.
const LONGEST_GAP: Ticks = Ticks::from_millis(1_000);
/// Seconds after which it is too late to play something, such as a swing that has come into view.
const STALE: f32 = 0.6;
/// A swing is loudest this many seconds in, so it starts that long before the blow.
const WIND: f32 = 0.1;
/// Steps a second, as the figures walk and run.
const CADENCE: [f32; 2] = [2.3, 3.0];
/// Steps are heard within this many metres.
const STEPS_CARRY: f32 = 16.0;

/// Something that is so in a view. It makes its sound in the frame in which it becomes so.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fact {
    Near(UnitId),
    Swung(UnitId, Tick),
    /// The unit is in its step of this number, as counted at a walk or at a run.
    Stepped(UnitId, bool, i32),
    /// The unit's work is past the blow of a stroke.
    Struck(UnitId),
    Has(UnitId, StatusId),
    Hazard(EntityId),
    Prop(PropId, bool),
    Heartbeat(i32),
    /// One of the three kinds of request is waiting.
    Asked(u8),
}

#[derive(Default)]
pub(super) struct Watch {
    shown: Option<(ZoneId, Tick)>,
    /// Whether the last view was a player's own.
    was_playing: bool,
    facts: BTreeSet<Fact>,
    /// The warnings that have yet to land.
    pending: Vec<Warning>,
}

/// One frame's comparison.
struct Comparison<'a> {
    view: &'a View,
    actors: &'a Interpolator,
    tiles: &'a Tiles,
    ears: Vec2,
    before: &'a BTreeSet<Fact>,
    facts: BTreeSet<Fact>,
    heard: Vec<Emission>,
}

impl Watch {
    /// Adds to `out` what has begun since the last call, within earshot of `ears`.
    pub(super) fn compare(
        &mut self,
        view: &View,
        actors: &Interpolator,
        (tiles, ears): (&Tiles, Vec2),
        out: &mut Vec<Emission>,
    ) {
        let (before, (facts, heard)) = (&self.facts, Default::default());
        let mut now = Comparison { view, actors, tiles, ears, before, facts, heard };
        view.units.iter().for_each(|unit| _ = now.unit(unit));
        now.hazards(&mut self.pending);
        now.props();
        now.player();
        let Comparison { facts, heard, .. } = now;
        self.facts = facts;
        let is_playing = view.me.is_some();
        let was_playing = std::mem::replace(&mut self.was_playing, is_playing);
        match self.shown.replace((view.zone, view.tick)) {
            Some((zone, _)) if zone != view.zone && was_playing && is_playing => {
                out.push(Emission::of(Cue::Thing(Thing::Gate)))
            }
            Some((zone, tick))
                if zone == view.zone && (tick..=tick + LONGEST_GAP).contains(&view.tick) =>
            {
                out.extend(heard)
            }
            _ => {}
        }
    }
}

/// The look of what is in a unit's main hand.
fn weapon<'a>(view: &'a View, unit: &Unit) -> Option<&'a ItemLook> {
    let item = unit.identity.main_hand.and_then(|id| view.island.content().items.get(&id));
    item.map(|item| &item.look).or_else(|| look_of(view, unit.id)?.holds.first())
}

fn has_bow(view: &View, unit: &Unit) -> bool {
    weapon(view, unit).is_some_and(|look| look.icon == "bow")
}

impl Comparison<'_> {
    /// Notes that `fact` is so, and returns whether that is new.
    fn becomes(&mut self, fact: Fact) -> bool {
        self.facts.insert(fact) && !self.before.contains(&fact)
    }

    fn unit(&mut self, unit: &Unit) -> Option<()> {
        let (view, id) = (self.view, unit.id);
        let actor = self.actors.get(id).filter(|it| it.place.distance(self.ears) < EARSHOT)?;
        let (place, animation) = (actor.place, &actor.animation);
        let mut heard = Vec::from_iter(self.swing(unit, place));
        heard.extend(self.step(id, place, animation));
        heard.extend(self.work(id, place, animation));
        for shown in view.statuses(id) {
            let emission = || Emission::at(Cue::Fight(Fight::Status), place);
            let is_new = self.becomes(Fact::Has(id, shown.id));
            heard.extend(is_new.then(|| emission().or_file(shown.status.look.sound.as_ref())));
        }
        let is_other = id.player().zip(view.me.as_ref()).is_some_and(|(id, me)| id != me.id);
        let share = if is_other { OTHERS } else { 1.0 };
        if !self.becomes(Fact::Near(id)) {
            self.heard.extend(heard.into_iter().map(|it| Emission { gain: it.gain * share, ..it }));
        }
        Some(())
    }

    fn swing(&mut self, unit: &Unit, place: Vec2) -> Option<Emission> {
        let Action::Swing { started, lands, skill, .. } = unit.condition.action else {
            return None;
        };
        let late = self.actors.now.since(started) - (lands.0 as f32 * TICK_SECONDS - WIND);
        if late < 0.0 || !self.becomes(Fact::Swung(unit.id, started)) || late > STALE {
            return None;
        }
        let (view, has_bow) = (self.view, has_bow(self.view, unit));
        let (sound, look) = match skill.and_then(|id| view.island.content().skills.get(&id)) {
            Some(skill) => (Fight::of_skill(skill, has_bow), Some(&skill.look)),
            None => (if has_bow { Fight::Thrust } else { Fight::Slash }, weapon(view, unit)),
        };
        Some(Emission::at(Cue::Fight(sound), place).or_file(look.and_then(|it| it.sound.as_ref())))
    }

    fn step(&mut self, id: UnitId, place: Vec2, animation: &AnimationState) -> Option<Emission> {
        // Both gaits are counted all the time, so that a change of gait is not taken for a step.
        let [walks, runs] = [false, true].map(|is_run| {
            let count = animation.seconds * CADENCE[usize::from(is_run)] + 0.5;
            self.becomes(Fact::Stepped(id, is_run, count as i32))
        });
        let is_running = animation.run > animation.walk;
        let lands = animation.walk + animation.run > 0.5 && if is_running { runs } else { walks };
        if !lands || place.distance(self.ears) > STEPS_CARRY {
            return None;
        }
        let creature = Creature::of(look_of(self.view, id)?.figure);
        let footing = Footing::of(creature, Ground(&self.view.island), self.tiles, place)?;
        let gain =
            if is_running { 1.0 } else { 0.7 } * if id.player().is_some() { 1.0 } else { 0.7 };
        Some(Emission { gain, ..Emission::at(Cue::Step(footing), place) })
    }

    fn work(&mut self, id: UnitId, place: Vec2, animation: &AnimationState) -> Option<Emission> {
        let work = self.view.work(id.player()?)?;
        animation.swing.filter(|swing| swing.elapsed >= swing.lands)?;
        let cue = Cue::Thing(Thing::of_job(&self.view.island, work.job));
        self.becomes(Fact::Struck(id)).then(|| Emission::at(cue, place))
    }

    fn hazards(&mut self, pending: &mut Vec<Warning>) {
        let (view, Interpolator { now, own, .. }) = (self.view, self.actors);
        let fight = |sound, place| Emission::at(Cue::Fight(sound), flat(place));
        // A warning that goes well before its time was interrupted, and does not land.
        let shown = Vec::from_iter(view.warnings());
        for warning in std::mem::replace(pending, shown.clone()) {
            let has_landed = (0.0..STALE).contains(&own.since(warning.lands));
            if has_landed {
                self.heard.push(fight(Fight::Blast, warning.footprint.bounds().0));
            } else if !shown.contains(&warning) && warning.lands == own.tick {
                pending.push(warning);
            }
        }
        pending.retain(|warning| own.since(warning.lands) < 0.0);
        for (entity, warning) in view.entities_of::<Warning>() {
            if self.becomes(Fact::Hazard(entity.id())) && now.since(warning.shown) < STALE {
                self.heard.push(fight(Fight::Warning, warning.footprint.bounds().0));
            }
        }
        for (entity, shot) in view.entities_of::<Projectile>() {
            if self.becomes(Fact::Hazard(entity.id())) && now.since(shot.launched) < STALE {
                let source = shot.source.and_then(|id| view.unit(id));
                let is_arrow = source.is_some_and(|unit| has_bow(view, unit));
                self.heard.push(fight(if is_arrow { Fight::Bow } else { Fight::Bolt }, shot.from));
            }
        }
        for (entity, area) in view.entities_of::<GroundArea>() {
            if self.becomes(Fact::Hazard(entity.id())) && now.since(area.made) < STALE {
                self.heard.push(fight(Fight::Status, area.at));
            }
        }
    }

    fn props(&mut self) {
        let view = self.view;
        for prop in view.island.props() {
            let place = flat(prop.rect.centre());
            // Further off, a client may not have been sent its state.
            if place.distance(self.ears) > EARSHOT * 0.6 {
                continue;
            }
            let is_open = view.prop_state(prop).is_open;
            self.facts.insert(Fact::Prop(prop.id, is_open));
            if self.before.contains(&Fact::Prop(prop.id, !is_open)) {
                let kind = view.island.prop(prop.id).map(|(_, kind)| kind);
                let sound = kind.and_then(|kind| Thing::of_prop(kind.look.shape, is_open));
                self.heard.extend(sound.map(|it| Emission::at(Cue::Thing(it), place)));
            }
        }
    }

    /// The player's heart, and other players' requests.
    fn player(&mut self) {
        let Some((me, unit)) = self.view.me.as_ref().zip(self.view.my_unit()) else { return };
        let health = unit.condition.health as f32 / unit.identity.max_health.max(1) as f32;
        let beat = Fact::Heartbeat((self.actors.now.seconds() * 1.1) as i32);
        if self.becomes(beat) && unit.is_alive() && health < LOW_HEALTH {
            let gain = 1.0 - 0.5 * health / LOW_HEALTH;
            self.heard.push(Emission { gain, ..Emission::of(Cue::Signal(Signal::Heartbeat)) });
        }
        let is_challenged = self.view.challengers().next().is_some();
        let asked =
            [me.company.invited_by.is_some(), me.dealings.asked_by.is_some(), is_challenged];
        for (index, is_asked) in (0..).zip(asked) {
            if is_asked && self.becomes(Fact::Asked(index)) {
                self.heard.push(Emission::of(Cue::Signal(Signal::Request)));
            }
        }
    }
}
