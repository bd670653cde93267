//! Lays out a replay's panels.

use clap::ValueEnum;
use egui_macroquad::egui::{self, Align2, Button, Context, RichText, Ui};
use waystone_core::View;
use waystone_replay::Focus;

use super::tools::{TOOLS, Tool};
use super::{Action, ReplayScreen, Tab, Window, minimap, plot, timeline};
use crate::land::point;
use crate::options::Overlay;
use crate::platform::IS_BROWSER;
use crate::scene::{Moment, SceneObject};
use crate::ui::boss_bar::BossBar;
use crate::ui::{self, paint, theme};

/// The room that the timeline takes at the bottom, without a plot.
const TIMELINE: f32 = 130.0;
const LEFT: f32 = 250.0;
const RIGHT: f32 = 330.0;
/// What a panel's frame and the gaps round it add to its width.
const FRAME: f32 = 34.0;

impl ReplayScreen {
    fn bottom(&self) -> f32 {
        TIMELINE + self.timeline.plot.as_ref().map_or(0.0, |_| plot::HEIGHT)
    }

    pub(super) fn panels(&mut self, ctx: &Context, view: &View, now: Moment) {
        let (height, unit) = (
            ctx.screen_rect().height() - self.bottom() - 30.0,
            self.selected.and_then(SceneObject::unit),
        );
        if let Some(boss) = BossBar::of(view, point(self.spectator.focus), unit) {
            // In the middle of the room between the left panel and the minimap.
            boss.show(ctx, now, (LEFT - RIGHT - minimap::SIDE - FRAME) / 2.0);
        }
        let actions = [
            ui::panel(ctx, "eye", Align2::LEFT_TOP, [8.0, 8.0], |ui| {
                ui.set_width(LEFT);
                ui.set_max_height(height);
                self.eye(ui, view)
            }),
            ui::panel(ctx, "lists", Align2::RIGHT_TOP, [-8.0, 8.0], |ui| {
                ui.set_width(RIGHT);
                ui.set_height(height);
                self.lists(ui, view)
            }),
            ui::panel(ctx, "minimap", Align2::RIGHT_TOP, [-RIGHT - FRAME, 8.0], |ui| {
                self.minimap
                    .show(ui, view, (self.spectator.focus, self.orbit.yaw), self.selected)
                    .map(Action::Fly)
            }),
            ui::panel(ctx, "timeline", Align2::CENTER_BOTTOM, [0.0, -8.0], |ui| {
                ui.set_width(ctx.screen_rect().width() - 36.0);
                self.transport(ui)
            }),
        ];
        let mut focus = Focus::default();
        (focus.player, focus.place) =
            (self.spectator.name(), Some((view.zone, point(self.spectator.focus))));
        self.clipper.show(
            ctx,
            [-RIGHT - FRAME, -self.bottom()],
            &self.playhead,
            (view.zone, focus),
        );
        actions.into_iter().flatten().for_each(|action| self.act(action));
    }

    /// What is wrong with the journal, or with what was last asked.
    pub(super) fn notices(&self, ctx: &Context) {
        let cut = self.playhead.cut_short().map(|words| (theme::CAST, words));
        let faults = self
            .playhead
            .fault()
            .into_iter()
            .chain(self.refusal.clone())
            .map(|words| (theme::MONSTER, words));
        let notices = Vec::from_iter(faults.chain(cut));
        if !notices.is_empty() {
            ui::panel(ctx, "notices", Align2::CENTER_BOTTOM, [-40.0, -self.bottom() - 6.0], |ui| {
                ui.set_max_width(560.0);
                notices.into_iter().for_each(|(colour, words)| _ = ui.colored_label(colour, words));
            });
        }
    }

    fn eye(&mut self, ui: &mut Ui, view: &View) -> Option<Action> {
        let world = self.playhead.world();
        self.spectator.show(ui, world, world.zone(view.zone)?);
        self.overlay_switches(ui);
        let entity = self.selected?;
        ui.separator();
        self.inspector.update(&mut self.playhead, view.zone, entity);
        self.inspector.show(ui, &self.playhead, view, entity)
    }

    fn overlay_switches(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 6.0);
            for &overlay in Overlay::value_variants() {
                let ((name, tip, colour), is_on) =
                    (overlay.legend(), self.overlays.contains(&overlay));
                let colour = if is_on { paint::colour(colour) } else { theme::DIM };
                let button = Button::new(RichText::new(name).size(13.0).color(colour));
                if ui
                    .add(button.stroke((1.0, if is_on { colour } else { theme::EDGE })))
                    .on_hover_text(tip)
                    .clicked()
                {
                    self.toggle(overlay);
                }
            }
        });
    }

    fn lists(&mut self, ui: &mut Ui, view: &View) -> Option<Action> {
        ui.horizontal(|ui| {
            for (tab, name) in [
                (Tab::Events, "Events"),
                (Tab::Entities, "Entities"),
                (Tab::Bookmarks, "Bookmarks"),
            ] {
                let is_shown = self.tab == tab && self.window.is_none();
                if ui.selectable_label(is_shown, RichText::new(name).size(15.0)).clicked() {
                    self.show_tab(tab);
                }
            }
        });
        let player = self.player();
        match &self.window {
            Some(Window::Why(why)) => return why.show(ui, &self.playhead),
            Some(Window::Recap(recap)) => return recap.show(ui, &self.playhead),
            // Nothing opens it in a browser, and the guard leaves its code out of the download.
            Some(Window::Trial) if !IS_BROWSER => return self.trial.show(ui, player),
            Some(Window::Trial) | None => {}
        }
        match self.tab {
            Tab::Events => {
                self.events.show(ui, &self.playhead).map(|line| Action::Open(line.into()))
            }
            Tab::Entities => {
                self.entities.show(ui, view, self.spectator.focus, self.selected).map(|entity| {
                    self.spectator.look_at(self.playhead.world(), view, entity);
                    Action::Inspect(Some(entity))
                })
            }
            Tab::Bookmarks => self.bookmarks.show(ui, self.playhead.tick()).map(Action::Seek),
        }
    }

    fn transport(&mut self, ui: &mut Ui) -> Option<Action> {
        let (row, mut tool) = (egui::Sides::new().height(24.0), None);
        let buttons = |ui: &mut Ui| {
            for &(it, name, tip) in TOOLS {
                let button =
                    ui.add(Button::new(name).selected(it == Tool::Clip && self.clipper.is_open));
                if button.on_hover_text(tip).clicked() {
                    tool = Some(it);
                }
            }
        };
        row.show(ui, |ui| timeline::transport(ui, &mut self.playhead), buttons);
        tool.into_iter().for_each(|tool| self.use_tool(tool));
        let shaded = self.clipper.range.filter(|_| self.clipper.is_open);
        let line = self.timeline.show(
            ui,
            &mut self.playhead,
            &self.marks.bins(),
            (shaded, &self.bookmarks.notes),
        );
        line.map(Action::Open)
    }
}
