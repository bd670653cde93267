//! The player in the world: the camera, the controls and the panels.

use egui_macroquad::egui::{Context, CursorIcon};
use macroquad::math::Vec3;
use net_proto::Notice;
use waystone_core::{Intent, Tick, UnitId, ZoneId};

use super::controls::Controls;
use super::hud::Hud;
use super::turn::Turn;
use crate::gfx::{Orbit, hex};
use crate::land::{Ground, flat};
use crate::scene::{Scene, Thing};
use crate::ui::{self, Keyboard};

const FURTHEST: f32 = 26.0;
/// The height of the point that the camera circles.
const SHOULDER: f32 = 1.6;

pub(super) struct Game {
    pub(super) hud: Hud,
    controls: Controls,
    keys: Keyboard,
    orbit: Orbit,
    zone: Option<ZoneId>,
}

impl Game {
    pub(super) fn new(orbit: Orbit) -> Self {
        let mut hud = Hud::default();
        hud.remark("W A S D walks, Shift runs, Space attacks. F1 lists the rest.".into());
        Self { hud, controls: Controls::default(), keys: Keyboard::default(), orbit, zone: None }
    }

    /// Takes in what the server has said.
    pub(super) fn hear(&mut self, turn: &mut Turn<'_>, notices: &[Notice]) {
        if self.zone.replace(turn.view.zone) != Some(turn.view.zone) {
            self.controls = Controls::default();
            self.hud.enter(turn);
        }
        for notice in notices {
            match notice {
                Notice::Event(event) => {
                    self.controls.hear(turn, event);
                    self.hud.hear(turn, event);
                }
                Notice::Outcome(_, kind, outcome) => self.hud.conclude(turn, *kind, *outcome),
                _ => {}
            }
        }
    }

    /// Composes the world at `fraction` of the way to the client's tick `beat`, and takes clicks on it.
    pub(super) fn look(
        &mut self,
        ctx: &Context,
        scene: &mut Scene,
        turn: &mut Turn<'_>,
        (beat, fraction): (Tick, f32),
    ) {
        let (view, me) = (turn.view, turn.unit.id);
        scene.advance(view, beat, fraction);
        let pointer = ui::world(ctx, &mut self.orbit, FURTHEST);
        let place = scene.place(me).map_or(flat(turn.here()), |(place, _)| place);
        let focus = Ground(&view.island).surface(place) + Vec3::Y * SHOULDER;
        scene.compose(view, &self.orbit, focus, ctx.screen_rect());

        let is_wanted = |thing| thing != Thing::Unit(me) && turn.is_there(thing);
        let pointed = pointer.hover_pos().and_then(|at| scene.pick(at, is_wanted));
        if pointed.is_some() {
            ctx.set_cursor_icon(CursorIcon::PointingHand);
        }
        if pointer.clicked() {
            self.controls.click(turn, pointed);
        } else if pointer.secondary_clicked() {
            self.controls.approach(turn, pointed);
        }
        if let Some(thing) = self.controls.chosen {
            let colour = match thing {
                Thing::Unit(UnitId::Monster(_)) => 0xff5044,
                Thing::Unit(_) => 0xffffff,
                Thing::Npc(_) => 0x80f088,
                Thing::Pile(_) => 0xfad06e,
            };
            scene.highlight(view, thing, hex(colour));
        }
        scene.annotate(ctx, view, pointed.or(self.controls.chosen));
    }

    /// Takes the keys and shows the panels. Returns what is held down.
    pub(super) fn play(&mut self, ctx: &Context, turn: &mut Turn<'_>, link: &str) -> Intent {
        self.keys.read(ctx);
        for &key in &self.keys.pressed {
            self.hud.press(turn, &mut self.controls, key);
        }
        let intent = self.controls.intent(turn, &self.keys, &self.orbit);
        self.hud.show(ctx, turn, &mut self.controls, (&self.keys, &self.orbit, link));
        self.keys.settle(ctx);
        intent
    }
}
