//! The death screen.

use egui_macroquad::egui::{Align2, Color32, Context, LayerId, RichText};
use waystone_core::{Action, Command, Event, Refusal, Ticks};

use super::PlayFrame;
use crate::settings::{self, Bindings};
use crate::ui::{self, theme};

#[derive(Default)]
pub(super) struct Death {
    killer: Option<String>,
    is_asking: bool,
    /// Why the last respawn request was refused or failed.
    error: Option<String>,
    pub(super) wants_replay: bool,
}

/// How long the player has been dead, and how long they must still wait.
fn times(frame: &PlayFrame<'_>) -> Option<(Ticks, Ticks)> {
    let Action::Dead { since } = frame.unit.condition.action else { return None };
    let wait = match frame.view.may(&Command::Respawn) {
        Err(Refusal::TooSoon(wait)) => wait,
        _ => Ticks(0),
    };
    Some((frame.view.tick.since(since), wait))
}

impl Death {
    pub(super) fn on_event(&mut self, frame: &PlayFrame<'_>, event: &Event) {
        if let Event::Died { unit, killer } = *event
            && unit == frame.unit.id
        {
            self.killer = frame.view.unit(killer).map(|killer| frame.view.name(killer).to_owned());
            self.error = None;
        }
    }

    pub(super) fn ask(&mut self, frame: &mut PlayFrame<'_>) {
        if !self.is_asking && frame.may(&Command::Respawn).is_ok() {
            (self.is_asking, self.error) = (true, None);
            frame.queue(Command::Respawn);
        }
    }

    pub(super) fn answered(&mut self, error: Option<String>) {
        (self.is_asking, self.error) = (false, error);
    }

    pub(super) fn show(&mut self, ctx: &Context, frame: &mut PlayFrame<'_>, keys: &Bindings) {
        let Some((dead, wait)) = times(frame) else { return };
        let shade = Color32::from_rgba_unmultiplied(30, 0, 4, (dead.0.min(20) * 7) as u8);
        ctx.layer_painter(LayerId::background()).rect_filled(ctx.screen_rect(), 0.0, shade);
        ui::window(ctx, "death", Align2::CENTER_TOP, [0.0, 120.0], |ui| {
            ui.set_width(300.0);
            ui.vertical_centered(|ui| {
                ui.label(RichText::new("You have died").size(30.0).color(theme::MONSTER));
                ui.label(format!(
                    "Slain by {}.",
                    self.killer.as_deref().unwrap_or("something unseen")
                ));
                let bound =
                    frame.me.sheet.bind.and_then(|(land, _)| frame.content.lands.get(&land));
                let land = &bound.unwrap_or(frame.view.island.land()).name;
                ui.label(ui::dim(format!("You will wake in the {land}.")));
                ui.add_space(8.0);
                let countdown = match wait.to_seconds_ceil() {
                    0 => "Ready".into(),
                    seconds => format!("Respawn in {seconds}"),
                };
                ui.label(RichText::new(countdown).size(18.0).color(theme::GOLD));
                let offer = format!("Respawn ({})", keys.name(settings::Action::Respawn));
                let words = if self.is_asking { "Respawning…" } else { &offer };
                if ui::action(ui, words, frame.may(&Command::Respawn).is_ok() && !self.is_asking) {
                    self.ask(frame);
                }
                self.wants_replay |= ui::choice(ui, "Watch that again");
                if let Some(error) = &self.error {
                    ui.colored_label(theme::MONSTER, format!("{error} Try again."));
                }
                ui.add_space(4.0);
            });
        });
    }
}
