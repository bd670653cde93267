//! The player in the world: the camera, the controls and the panels.

use std::f32::consts::PI;

use egui_macroquad::egui::{Context, CursorIcon, Key, PointerButton, Response};
use macroquad::math::Vec3;
use net_proto::Notice;
use waystone_core::{Intent, Point, Tick, UnitId, View, ZoneId};

use super::controls::Controls;
use super::frame::PlayFrame;
use super::hud::Hud;
use super::ignoring;
use super::killcam::Killcam;
use crate::gfx::{Orbit, hex};
use crate::land::{Ground, flat};
use crate::scene::{Scene, SceneObject, radians};
use crate::settings::Settings;
use crate::ui::{self, Keyboard};

const FURTHEST: f32 = 26.0;
/// The height of the point that the camera circles.
const SHOULDER: f32 = 1.6;
const WAIST: f32 = 1.05;

pub(super) struct Game {
    pub(super) hud: Hud,
    controls: Controls,
    keys: Keyboard,
    orbit: Orbit,
    /// The camera that faces the player while they make their character.
    portrait: Option<Orbit>,
    zone: Option<ZoneId>,
    killcam: Killcam,
}

impl Game {
    pub(super) fn new(orbit: Orbit) -> Self {
        let (hud, controls, keys, zone, killcam) = Default::default();
        Self { hud, controls, keys, orbit, portrait: None, zone, killcam }
    }

    /// Passes the server's events and command outcomes to the controls and the panels. What ignored
    /// players said is taken out of `notices`.
    pub(super) fn on_notices(
        &mut self,
        ctx: &Context,
        frame: &mut PlayFrame<'_>,
        notices: &mut Vec<Notice>,
    ) {
        let settings = Settings::of(ctx);
        notices.retain(|notice| {
            !matches!(notice, Notice::Event(event) if ignoring::hides(frame.view, &settings, event))
        });
        self.keys.bindings = settings.keys;
        if self.zone.is_none() {
            // Or the lobby's field would seem to be typed in for one more frame, and take its keys.
            ctx.memory_mut(|memory| memory.stop_text_input());
            self.hud.greet(&settings.keys);
        }
        if self.zone.replace(frame.view.zone) != Some(frame.view.zone) {
            self.controls = Controls::default();
            self.hud.enter(frame);
        }
        self.killcam.keep(frame);
        for notice in notices {
            match notice {
                Notice::Event(event) => {
                    self.killcam.keep_event(event);
                    self.controls.on_event(frame, event);
                    self.hud.on_event(frame, event);
                }
                Notice::Outcome(_, kind, outcome) if self.controls.retries(*kind, *outcome) => {}
                Notice::Outcome(_, kind, outcome) => self.hud.on_outcome(frame, *kind, *outcome),
                _ => {}
            }
        }
    }

    /// Composes the world at `fraction` of the way to `local_tick`, and handles clicks on it.
    pub(super) fn compose(
        &mut self,
        ctx: &Context,
        scene: &mut Scene,
        frame: &mut PlayFrame<'_>,
        (local_tick, fraction): (Tick, f32),
        notices: &[Notice],
    ) {
        let (view, me) = (frame.view, frame.unit.id);
        self.hud.cues.drain(..).for_each(|cue| scene.sound.play(cue));
        if let Some(past) = self.killcam.advance(scene) {
            look_at((me, SHOULDER), ctx, scene, past, &mut self.orbit);
            return scene.annotate(ctx, past, None);
        }
        scene.advance(view, local_tick, fraction);
        for notice in notices {
            if let Notice::Event(event) = notice {
                scene.show(event, view, 0);
            }
        }
        if self.hud.is_making_a_character() {
            let yaw = radians(frame.unit.body.yaw) + PI + 0.25;
            let portrait = self.portrait.get_or_insert(Orbit { yaw, pitch: 0.1, distance: 3.0 });
            look_at((me, WAIST), ctx, scene, view, portrait);
            return;
        }
        self.portrait = None;
        let pointer = look_at((me, SHOULDER), ctx, scene, view, &mut self.orbit);

        frame.now = scene.own_moment();
        frame.pointed = pointer.hover_pos().and_then(|at| scene.ground_at(view, at));
        let at = pointer.hover_pos().filter(|_| self.controls.placement.is_none());
        let pointed = at.and_then(|at| scene.pick(view, at, |entity| frame.is_clickable(entity)));
        if pointed.is_some() {
            ctx.set_cursor_icon(CursorIcon::PointingHand);
        }
        for button in [PointerButton::Primary, PointerButton::Secondary] {
            if pointer.clicked_by(button) {
                let place = at.and_then(|at| scene.gate_at(view, at)).or(frame.pointed);
                self.click(frame, (pointed, place), button);
            }
        }
        if let Some(goal) = &self.controls.goal {
            scene.marks(view).circle(flat(goal.at), 0.4, hex(0x80f088), 0.9);
        }
        if let Some(placement) = &mut self.controls.placement {
            placement.follow(frame);
            if let Some(site) = &placement.site {
                scene.preview(
                    view,
                    &site.piece,
                    hex(if site.verdict.is_ok() { 0x50ff68 } else { 0xff4038 }),
                );
            }
        }
        if let Some(fixture) = pointed.filter(|it| it.fixture(view).is_some()) {
            scene.highlight(view, fixture, hex(0xfad06e));
        }
        if let Some(entity) = self.controls.selected {
            let colour = match entity {
                SceneObject::Unit(id) if ui::is_foe(view, id) => 0xff5044,
                SceneObject::Unit(_) | SceneObject::Structure(_) => 0xffffff,
                SceneObject::Npc(_) => 0x80f088,
                SceneObject::Pile(_) | SceneObject::Prop(_) => 0xfad06e,
            };
            scene.highlight(view, entity, hex(colour));
        }
        scene.annotate(ctx, view, pointed.or(self.controls.selected));
    }

    /// A click in the world: on `entity`, or else at `place` on the ground.
    pub(super) fn click(
        &mut self,
        frame: &mut PlayFrame<'_>,
        (entity, place): (Option<SceneObject>, Option<Point>),
        button: PointerButton,
    ) {
        match (self.controls.placement.is_some(), button) {
            (true, PointerButton::Primary) => self.controls.build(frame, self.keys.shift),
            (true, _) => self.controls.placement = None,
            (false, PointerButton::Primary) => self.controls.click(frame, entity),
            (false, _) if entity.is_some() => self.controls.approach(frame, entity),
            (false, _) => place.into_iter().for_each(|at| self.controls.run_to(frame, at)),
        }
    }

    /// Handles the keys and shows the panels. Returns the player's movement and attack intent.
    pub(super) fn play(&mut self, ctx: &Context, frame: &mut PlayFrame<'_>, link: &str) -> Intent {
        self.keys.read(ctx);
        if self.killcam.show(ctx, self.keys.pressed.contains(&Key::Escape)) {
            return Intent::default();
        }
        self.hud.rebind(ctx, &mut self.keys);
        for &key in &self.keys.pressed {
            self.hud.press(frame, &mut self.controls, (key, &self.keys));
        }
        self.controls.placement.iter_mut().for_each(|placement| placement.follow(frame));
        let intent = self.controls.intent(frame, &self.keys, &self.orbit);
        self.hud.show(ctx, frame, &mut self.controls, (&self.keys, &self.orbit, link));
        if self.hud.take_replay_request() {
            self.killcam.begin(ctx);
        }
        self.keys.update_focus(ctx);
        intent
    }
}

/// Composes `view` with the camera on `me` at a height, and returns what the pointer does in the world.
fn look_at(
    (me, height): (UnitId, f32),
    ctx: &Context,
    scene: &mut Scene,
    view: &View,
    orbit: &mut Orbit,
) -> Response {
    let pointer = ui::world(ctx, orbit, FURTHEST);
    let place = scene.place(me).map(|(place, _)| place).unwrap_or_default();
    scene.compose(
        view,
        orbit,
        Ground(&view.island).surface(place) + Vec3::Y * height,
        ctx.screen_rect(),
    );
    pointer
}
