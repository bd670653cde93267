//! The menu that Esc opens.

use egui_macroquad::egui::{Context, RichText};

use super::{Hud, Modal, PlayFrame, character};
use crate::ui::{self, theme};

impl Hud {
    /// Returns whether a modal is still open.
    pub(super) fn menu(&mut self, ctx: &Context, frame: &PlayFrame<'_>) -> bool {
        ui::dialog(ctx, "menu", |ui| {
            ui.set_width(200.0);
            let rows = ui.vertical_centered_justified(|ui| {
                ui.label(RichText::new("Waystone").heading().color(theme::GOLD));
                ui.add_space(6.0);
                let resumes = ui::action(ui, "Back to the game", true);
                let looks =
                    character::can_restyle(frame).then_some(("Your looks", Modal::Character));
                for (name, modal) in [("Settings", Modal::Settings), ("Controls", Modal::Help)]
                    .into_iter()
                    .chain(looks)
                {
                    if ui::choice(ui, name) {
                        self.modal = Some(modal);
                    }
                }
                self.is_logging_out |= self.can_log_out && ui::choice(ui, "Log out");
                self.is_leaving |= ui::choice(ui, "Quit");
                !resumes
            });
            rows.inner
        })
    }
}
