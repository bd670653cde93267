//! The death screen.

use egui_macroquad::egui::{Align2, Color32, Context, LayerId, RichText};
use waystone_core::{Action, Command, Event, TICKS_PER_SECOND, Ticks};

use super::Turn;
use crate::ui::{self, theme};

#[derive(Default)]
pub(super) struct Death {
    killer: Option<String>,
    is_asking: bool,
    /// Why the last request came to nothing.
    trouble: Option<String>,
}

/// How long the player has been dead, and how long they must still wait.
fn times(turn: &Turn<'_>) -> Option<(Ticks, Ticks)> {
    let Action::Dead { since } = turn.unit.condition.action else { return None };
    let ready = since + turn.content.player.respawn_wait;
    Some((turn.view.tick.since(since), ready.since(turn.view.tick)))
}

impl Death {
    pub(super) fn hear(&mut self, turn: &Turn<'_>, event: &Event) {
        if let Event::Died { unit, killer } = *event
            && unit == turn.unit.id
        {
            self.killer = turn.view.unit(killer).map(|killer| turn.view.name(killer).to_owned());
            self.trouble = None;
        }
    }

    pub(super) fn ask(&mut self, turn: &mut Turn<'_>) {
        if !self.is_asking && times(turn).is_some_and(|(_, wait)| wait.0 == 0) {
            (self.is_asking, self.trouble) = (true, None);
            turn.give(Command::Respawn);
        }
    }

    pub(super) fn answered(&mut self, trouble: Option<String>) {
        (self.is_asking, self.trouble) = (false, trouble);
    }

    pub(super) fn show(&mut self, ctx: &Context, turn: &mut Turn<'_>) {
        let Some((dead, wait)) = times(turn) else { return };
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
                let bound = turn.me.sheet.bind.and_then(|(land, _)| turn.content.lands.get(&land));
                let land = &bound.unwrap_or(turn.view.island.land()).name;
                ui.label(ui::dim(format!("You will wake in the {land}.")));
                ui.add_space(8.0);
                let countdown = match wait.0.div_ceil(TICKS_PER_SECOND) {
                    0 => "Ready".into(),
                    seconds => format!("Respawn in {seconds}"),
                };
                ui.label(RichText::new(countdown).size(18.0).color(theme::GOLD));
                let words = if self.is_asking { "Respawning…" } else { "Respawn (R)" };
                if ui::action(ui, words, wait.0 == 0 && !self.is_asking) {
                    self.ask(turn);
                }
                if let Some(trouble) = &self.trouble {
                    ui.colored_label(theme::MONSTER, format!("{trouble} Try again."));
                }
                ui.add_space(4.0);
            });
        });
    }
}
