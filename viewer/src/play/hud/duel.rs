//! The player's own duel or challenge, and its countdown.

use egui_macroquad::egui::{Align2, Label, LayerId, RichText, Ui, vec2};
use waystone_core::{Command, Duel, TICKS_PER_SECOND, Ticks};

use super::PlayFrame;
use crate::ui::{paint, theme};

/// Adds a panel of this `width` to a column, if there is a duel to tell of.
pub(super) fn show(ui: &mut Ui, frame: &mut PlayFrame<'_>, width: f32) {
    let Some(duel) = frame.view.details(frame.unit.id).duel else { return };
    let (name, now) = (frame.name(duel.with()), frame.view.own_tick());
    let (words, verb) = match duel {
        Duel::Agreed { begins, .. } if now < begins + Ticks(TICKS_PER_SECOND) => {
            let count = match begins.since(now).to_seconds_ceil() {
                0 => "Fight!".into(),
                seconds => format!("Duel in {seconds}"),
            };
            let painter = ui.ctx().layer_painter(LayerId::background());
            let at = ui.ctx().screen_rect().center_top() + vec2(0.0, 180.0);
            paint::text(&painter, at, Align2::CENTER_CENTER, &count, 42.0, theme::GOLD);
            (format!("Duel with {name}"), if now < begins { "Back out" } else { "Yield" })
        }
        Duel::Agreed { .. } => (format!("Duel with {name}"), "Yield"),
        _ => (format!("Waiting for {name} to duel"), "Withdraw"),
    };
    theme::panel().show(ui, |ui| {
        ui.set_width(width);
        ui.add(Label::new(RichText::new(words).color(theme::CAST)).wrap());
        if ui.button(verb).clicked() {
            frame.queue(Command::DuelCancel);
        }
    });
}
