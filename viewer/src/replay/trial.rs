//! The window that picks changed content to try from this tick.

use std::path::Path;

use egui_macroquad::egui::{RichText, ScrollArea, Ui};
use waystone_core::Name;

use super::Action;
use crate::ui::{self, theme};

#[derive(Default)]
pub(super) struct Trial {
    pub(super) folder: String,
    /// What was wrong with the game there, or why the world could not take it.
    pub(super) error: Option<String>,
}

impl Trial {
    /// `player` is who could be played.
    pub(super) fn show(&mut self, ui: &mut Ui, player: Option<Name>) -> Option<Action> {
        let is_closed = ui::title(ui, "Try changed content");
        ui.label("Everyone does what they did, from this tick, under the game in this folder.");
        let is_entered = ui::field(ui, &mut self.folder, "A game's folder", f32::INFINITY);
        let choice = ui.horizontal(|ui| {
            let watches = ui::action(ui, "Watch", true) || is_entered;
            let plays = player.is_some_and(|name| ui::choice(ui, &format!("Play as {name}")));
            (watches || plays).then_some(plays)
        });
        ui.label(
            ui::dim("To start from the recording's own game, run waystone-replay content.").small(),
        );
        if let Some(error) = &self.error {
            ScrollArea::both().id_salt("trial").show(ui, |ui| {
                ui.label(RichText::new(error).monospace().size(11.0).color(theme::MONSTER))
            });
        }
        let Some(is_piloted) = choice.inner else {
            return is_closed.then_some(Action::CloseWindow);
        };
        let game = waystone_content::load(Path::new(self.folder.trim()));
        self.error = game.as_ref().err().map(ToString::to_string);
        game.ok().map(|game| Action::Try(Box::new(game), is_piloted))
    }
}
