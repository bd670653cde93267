//! Watching a journal.

mod clipper;
mod events;
mod inspector;
mod mark_index;
mod overlays;
mod playhead;
mod search;
mod spectator;
#[cfg(test)]
mod tests;
mod timeline;

use std::collections::BTreeSet;
use std::path::Path;

use clap::ValueEnum;
use egui_macroquad::egui::{self, Align2, Context, CursorIcon, Key, RichText, Ui};
use macroquad::math::Vec3;
use serde_json::{Map, Value};
use waystone_core::{Scope, Tick, UnitId, View};
use waystone_replay::Journal;

use self::clipper::Clipper;
use self::events::Events;
use self::inspector::{Inspector, InspectorAction};
use self::mark_index::MarkIndex;
use self::playhead::{PlaybackMode, Playhead, SPEEDS};
use self::spectator::{Following, Spectator};
use self::timeline::Timeline;
use crate::gfx::{Orbit, hex};
use crate::land::{Ground, point};
use crate::options::Overlay;
use crate::scene::{Moment, Scene, SceneObject};
use crate::ui::boss_bar::BossBar;
use crate::ui::{self, Keyboard, keyboard, paint, theme};
use crate::window::{Progress, Screen};
use crate::{Error, Options};

const KEYS: &[(&str, &str)] = &[
    ("Space", "Play or pause"),
    ("R", "Play backward"),
    ("Left, Right", "One tick back or on; with Shift, five seconds"),
    ("Up, Down", "Faster or slower"),
    ("Home, End", "The first or the last tick"),
    ("L", "Keep up with a running server"),
    ("I, O", "Begin or end the range of a clip here"),
    ("Drag, wheel", "Turn and zoom the camera, or seek and zoom the timeline"),
    ("W A S D", "Fly free; with Shift, faster"),
    ("Click", "Inspect a unit, an NPC, a pile, a prop or a structure"),
    ("F", "Follow the player who is inspected"),
    ("1 to 5", "Overlays"),
    ("P", "Hide or show the panels"),
    ("F1, F12", "This list; save a screenshot"),
];
/// The room that the timeline takes at the bottom.
const TIMELINE: f32 = 130.0;

/// The replay screen.
pub(crate) struct ReplayScreen {
    playhead: Playhead,
    clipper: Clipper,
    mark_index: MarkIndex,
    events: Events,
    timeline: Timeline,
    inspector: Inspector,
    spectator: Spectator,
    keyboard: Keyboard,
    orbit: Orbit,
    overlays: BTreeSet<Overlay>,
    selected: Option<SceneObject>,
    shows_panels: bool,
    shows_help: bool,
}

impl ReplayScreen {
    pub(crate) fn open(path: &Path, options: &Options) -> Result<Self, Error> {
        let journal = Journal::at(path);
        let mut playhead = Playhead::open(&journal)?;
        let (first, last) = playhead.span();
        match options.tick.map(Tick) {
            Some(tick) if !(first..=last).contains(&tick) => {
                return Err(Error::Refused(format!(
                    "{} has ticks {first} to {last}, and not {tick}",
                    path.display()
                )));
            }
            Some(tick) => playhead.seek(tick),
            None if options.live => playhead.set(PlaybackMode::Live),
            None => {}
        }
        if options.frames.is_none() && (options.tick.is_some() || options.screenshot.is_some()) {
            playhead.mode = PlaybackMode::Paused;
        }
        let spectator = Spectator::new(playhead.world(), options)?;
        Ok(Self {
            selected: spectator
                .player(playhead.world())
                .map(|player| SceneObject::Unit(UnitId::Player(player))),
            clipper: Clipper::new(journal.clone()),
            mark_index: MarkIndex::start(journal.clone(), first),
            events: Events::new(journal, first),
            timeline: Timeline::default(),
            inspector: Inspector::default(),
            orbit: options.camera.unwrap_or(Orbit {
                pitch: 0.4,
                distance: 14.0,
                ..Orbit::default()
            }),
            overlays: options.overlays.iter().copied().collect(),
            keyboard: Keyboard::default(),
            shows_panels: true,
            shows_help: false,
            playhead,
            spectator,
        })
    }

    fn keys(&mut self, passed: f32) {
        if let Some(way) = self.keyboard.way(&self.orbit) {
            self.spectator.fly(
                way * passed
                    * (6.0 + self.orbit.distance)
                    * if self.keyboard.shift { 3.0 } else { 1.0 },
            );
        }
        let (playhead, stride) = (&mut self.playhead, if self.keyboard.shift { 100 } else { 1 });
        for &key in &self.keyboard.pressed {
            match key {
                Key::Space if playhead.mode == PlaybackMode::Paused => {
                    playhead.set(PlaybackMode::Forward)
                }
                Key::Space => playhead.set(PlaybackMode::Paused),
                Key::R => playhead.set(PlaybackMode::Reverse),
                Key::L => playhead.set(PlaybackMode::Live),
                Key::ArrowLeft => playhead.step(-stride),
                Key::ArrowRight => playhead.step(stride),
                Key::ArrowUp => playhead.speed = (playhead.speed + 1).min(SPEEDS.len() - 1),
                Key::ArrowDown => playhead.speed = playhead.speed.saturating_sub(1),
                Key::Home => playhead.seek(playhead.span().0),
                Key::End => playhead.seek(playhead.span().1),
                Key::F => {
                    if let Some(SceneObject::Unit(UnitId::Player(id))) = self.selected {
                        self.spectator.following =
                            playhead.world().name(id).map_or(Following::Nobody, Following::Player);
                    }
                }
                Key::I => self.clipper.begin_here(playhead),
                Key::O => self.clipper.end_here(playhead),
                Key::P => self.shows_panels ^= true,
                Key::F1 => self.shows_help ^= true,
                Key::Escape if self.shows_help => self.shows_help = false,
                Key::Escape if self.clipper.range.is_some() => self.clipper.range = None,
                Key::Escape => self.selected = None,
                _ => {
                    if let Some(&overlay) =
                        keyboard::digit(key).and_then(|index| Overlay::value_variants().get(index))
                    {
                        toggle(&mut self.overlays, overlay);
                    }
                }
            }
        }
    }

    /// Composes the scene, and returns the view that it shows.
    fn compose(&mut self, ctx: &Context, scene: &mut Scene) -> Option<View> {
        let new_events = std::mem::take(&mut self.playhead.new_events);
        if std::mem::take(&mut self.playhead.has_jumped) {
            scene.clear_events();
        }
        let world = self.playhead.world();
        let zone = self.spectator.zone(world)?;
        let view = zone.view(None, Scope::Zone);
        scene.advance(&view, world.tick(), self.playhead.fraction);
        for (tick, happened) in
            new_events.iter().filter(|(_, happened)| happened.zone.is_none_or(|id| id == zone.id()))
        {
            scene.show(&happened.event, &view, world.tick().since(*tick).0.into());
        }
        if let Some((place, _)) =
            self.spectator.player(world).and_then(|player| scene.place(UnitId::Player(player)))
        {
            self.spectator.focus = place;
        }

        let pointer = ui::world(ctx, &mut self.orbit, 260.0);
        let focus = Ground(&view.island).surface(self.spectator.focus) + Vec3::Y;
        scene.compose(&view, &self.orbit, focus, ctx.screen_rect());
        let pointed = pointer.hover_pos().and_then(|at| scene.pick(&view, at, |_| true));
        if pointed.is_some() {
            ctx.set_cursor_icon(CursorIcon::PointingHand);
        }
        if pointer.clicked() {
            self.selected = pointed;
        }
        for overlay in &self.overlays {
            overlay.draw(scene, &view, zone, (self.spectator.focus, self.orbit.distance));
        }
        self.selected.into_iter().for_each(|entity| scene.highlight(&view, entity, hex(0xffffff)));
        let fixture = pointed.filter(|it| it.fixture(&view).is_some());
        scene.annotate(ctx, &view, fixture.or(self.selected));
        Some(view)
    }

    fn panels(&mut self, ctx: &Context, view: &View, now: Moment) {
        let screen = ctx.screen_rect();
        let (world, height) = (self.playhead.world(), screen.height() - TIMELINE - 30.0);
        let Some(zone) = world.zone(view.zone) else { return };
        let selected = self.selected.and_then(SceneObject::unit);
        if let Some(boss) = BossBar::of(view, point(self.spectator.focus), selected) {
            boss.show(ctx, now);
        }
        ui::panel(ctx, "eye", Align2::LEFT_TOP, [8.0, 8.0], |ui| {
            ui.set_width(250.0);
            ui.set_max_height(height);
            self.spectator.show(ui, world, zone);
            overlay_switches(ui, &mut self.overlays);
            let Some(entity) = self.selected else { return };
            ui.separator();
            match self.inspector.show(ui, view, zone, entity) {
                Some(InspectorAction::Close) => self.selected = None,
                Some(InspectorAction::History(serial)) => {
                    self.events.query.text = format!("#{serial}")
                }
                None => {}
            }
        });
        let clicked = ui::panel(ctx, "events", Align2::RIGHT_TOP, [-8.0, 8.0], |ui| {
            ui.set_width(300.0);
            ui.set_height(height.min(340.0));
            self.events.show(ui, &self.playhead)
        });
        if let Some(line) = clicked {
            self.playhead.mode = PlaybackMode::Paused;
            self.playhead.seek(line.tick);
            self.selected =
                self.spectator.go_to_event(self.playhead.world(), &line).map(SceneObject::Unit);
        }
        ui::panel(ctx, "timeline", Align2::CENTER_BOTTOM, [0.0, -8.0], |ui| {
            ui.set_width(screen.width() - 36.0);
            let right = |ui: &mut Ui| {
                self.shows_help ^= ui.button("Help").clicked();
                ui.add(egui::Button::new("Clip").selected(self.clipper.range.is_some())).clicked()
            };
            if egui::Sides::new()
                .height(24.0)
                .show(ui, |ui| timeline::transport(ui, &mut self.playhead), right)
                .1
            {
                self.clipper.toggle(&self.playhead);
            }
            self.timeline.show(ui, &mut self.playhead, &self.mark_index.bins(), self.clipper.range);
        });
        self.clipper.show(ctx, &self.playhead, view.zone);
    }
}

fn toggle(overlays: &mut BTreeSet<Overlay>, overlay: Overlay) {
    if !overlays.remove(&overlay) {
        overlays.insert(overlay);
    }
}

fn overlay_switches(ui: &mut Ui, overlays: &mut BTreeSet<Overlay>) {
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 6.0);
        for &overlay in Overlay::value_variants() {
            let ((name, tip, colour), is_on) = (overlay.legend(), overlays.contains(&overlay));
            let colour = if is_on { paint::colour(colour) } else { theme::DIM };
            let edge = (1.0, if is_on { colour } else { theme::EDGE });
            if ui
                .add(egui::Button::new(RichText::new(name).size(13.0).color(colour)).stroke(edge))
                .on_hover_text(tip)
                .clicked()
            {
                toggle(overlays, overlay);
            }
        }
    });
}

impl Screen for ReplayScreen {
    fn frame(&mut self, ctx: &Context, scene: &mut Scene, passed: f32) -> Progress {
        self.keyboard.read(ctx);
        self.keys(passed);
        self.playhead.advance(passed);
        let is_listed = self.events.update(&self.playhead);
        if let Some(view) = self.compose(ctx, scene).filter(|_| self.shows_panels) {
            self.panels(ctx, &view, scene.own_moment());
        }
        if let Some(fault) = self.playhead.fault() {
            ui::panel(ctx, "fault", Align2::CENTER_BOTTOM, [0.0, -TIMELINE - 6.0], |ui| {
                ui.set_max_width(600.0);
                ui.colored_label(theme::MONSTER, fault);
            });
        }
        self.shows_help = self.shows_help && ui::help(ctx, KEYS);
        self.keyboard.update_focus(ctx);
        if is_listed && self.mark_index.bins().is_complete {
            Progress::Ready
        } else {
            Progress::Loading
        }
    }

    fn finish(mut self) -> Result<Map<String, Value>, Error> {
        self.clipper.finish();
        self.playhead.fault().into_iter().for_each(|fault| eprintln!("warning: {fault}"));
        let world = self.playhead.world();
        Ok(Map::from_iter([
            ("tick".into(), world.tick().0.into()),
            ("hash".into(), world.hash().to_string().into()),
        ]))
    }
}
