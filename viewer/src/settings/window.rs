//! The window in which the settings are changed.

use egui_macroquad::egui::{Button, Context, Grid, Key, RichText, Slider, Ui, vec2};

use super::bindings::ACTIONS;
use super::{Bindings, Caveats, Settings};
use crate::gfx::Quality;
use crate::ui::{self, keyboard, theme};

const HINT: &str = "Click a key to change it.";

#[derive(Default)]
pub(crate) struct SettingsWindow {
    /// The row of [`ACTIONS`] that the next key is for.
    rebinding: Option<usize>,
    /// What came of the last key.
    note: Option<String>,
}

impl SettingsWindow {
    pub(crate) fn wants_key(&self) -> bool {
        self.rebinding.is_some()
    }

    /// Binds `key` to the action that waits for one. Esc leaves that as it was.
    pub(crate) fn take_key(&mut self, ctx: &Context, key: Key) {
        let Some(row) = self.rebinding.take().filter(|_| key != Key::Escape) else { return };
        if !keyboard::is_bindable(key) {
            self.note = Some(format!("{} has a fixed use. Press another key.", key.name()));
            self.rebinding = Some(row);
        } else if let Some(other) = Settings::edit(ctx, |it| it.keys.bind(row, key)) {
            let (action, _, name, _) = ACTIONS[other];
            let (lost, has) = (keyboard::label(key), Settings::of(ctx).keys.name(action));
            self.note = Some(format!("{lost} was the key of \"{name}\", which now has {has}."));
        } else {
            self.note = None;
        }
    }

    /// Shows the keys only if it `has_keys`. Returns whether it is still open.
    pub(crate) fn show(&mut self, ctx: &Context, has_keys: bool) -> bool {
        let caveats = Caveats::of(ctx);
        ui::dialog(ctx, "settings", |ui| {
            ui.set_width(if has_keys { 610.0 } else { 420.0 });
            let is_closed = ui::title(ui, "Settings");
            Settings::edit(ctx, |settings| {
                Grid::new("levels").spacing([18.0, 7.0]).show(ui, |ui| {
                    volumes(ui, settings);
                    quality(ui, settings);
                });
                remarks(ui, &caveats);
                if has_keys {
                    ui.separator();
                    self.keys(ui, &mut settings.keys);
                }
            });
            caveats.file.iter().for_each(|words| _ = ui.colored_label(theme::MONSTER, words));
            !is_closed
        })
    }

    fn keys(&mut self, ui: &mut Ui, keys: &mut Bindings) {
        let rows = ACTIONS.len() / 3;
        Grid::new("bindings").spacing([14.0, 4.0]).min_col_width(74.0).show(ui, |ui| {
            for line in 0..rows {
                (line..ACTIONS.len()).step_by(rows).for_each(|row| self.binding(ui, keys, row));
                ui.end_row();
            }
        });
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            if ui.add_enabled(*keys != Bindings::default(), Button::new("Default keys")).clicked() {
                (*keys, *self) = Default::default();
            }
            match (&self.note, self.rebinding.map(|row| ACTIONS[row].2)) {
                (Some(note), _) => ui.colored_label(theme::CAST, note),
                (None, Some(name)) => ui.label(format!("Press a key for \"{name}\", or Esc.")),
                (None, None) => ui.label(ui::dim(HINT)),
            }
        });
    }

    fn binding(&mut self, ui: &mut Ui, keys: &Bindings, row: usize) {
        let ((action, _, name, _), is_waiting) = (ACTIONS[row], self.rebinding == Some(row));
        ui.label(name);
        let key =
            RichText::new(if is_waiting { "…" } else { keys.name(action) }).color(theme::GOLD);
        let button = Button::new(key).selected(is_waiting);
        if ui.add_sized(vec2(84.0, 22.0), button).clicked() {
            (self.rebinding, self.note) = ((!is_waiting).then_some(row), None);
        }
    }
}

fn volumes(ui: &mut Ui, Settings { volume, .. }: &mut Settings) {
    for (name, percent) in [
        ("Master volume", &mut volume.master),
        ("Effects", &mut volume.effects),
        ("Ambience", &mut volume.ambience),
    ] {
        ui.label(name);
        ui.horizontal(|ui| {
            ui.spacing_mut().slider_width = 240.0;
            ui.add(Slider::new(&mut percent.0, 0..=100).show_value(false).trailing_fill(true));
            ui.label(if percent.0 == 0 { "Off".into() } else { format!("{}%", percent.0) });
        });
        ui.end_row();
    }
}

fn quality(ui: &mut Ui, settings: &mut Settings) {
    ui.label("Quality");
    ui.horizontal(|ui| {
        for (name, it) in
            [("Automatic", None), ("Low", Some(Quality::Low)), ("High", Some(Quality::High))]
        {
            if ui.add(Button::new(name).selected(settings.quality == it)).clicked() {
                settings.quality = it;
            }
        }
    });
    ui.end_row();
}

fn remarks(ui: &mut Ui, caveats: &Caveats) {
    ui.label(
        ui::dim(match caveats.has_quality_flag {
            true => "--quality overrides the quality for this run.",
            false => "The smoothing of edges follows the quality from the next start.",
        })
        .small(),
    );
    if caveats.lacks_device {
        ui.label(RichText::new("No sound device was found.").small().color(theme::CAST));
    }
}
