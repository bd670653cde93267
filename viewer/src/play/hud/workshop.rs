//! What the crafting window and the build list have in common.

use egui_macroquad::egui::{Align2, Button, Context, Label, RichText, ScrollArea, Ui};
use waystone_core::Ticks;
use waystone_core::content::ItemCount;

use super::PlayFrame;
use super::trade::CORNER;
use crate::ui::{self, theme, wording};

pub(super) const ICON: f32 = 44.0;

/// Returns whether it is still open.
pub(super) fn window(ctx: &Context, title: &str, fill: impl FnOnce(&mut Ui)) -> bool {
    ui::window(ctx, title, Align2::LEFT_TOP, CORNER, |ui| {
        ui.set_width(350.0);
        ui.set_max_height(370.0);
        let is_closed = ui::title(ui, title);
        ScrollArea::vertical().show(ui, fill);
        !is_closed
    })
}

/// Returns whether it was clicked.
pub(super) fn button(ui: &mut Ui, verb: &str, allowed: &Result<(), String>) -> bool {
    let button = ui.add_enabled(allowed.is_ok(), Button::new(verb).min_size([62.0, 24.0].into()));
    button.on_disabled_hover_text(allowed.as_ref().err().map_or("", String::as_str)).clicked()
}

/// A recipe, or a kind of structure.
pub(super) struct Plan<'a> {
    pub(super) name: &'a str,
    pub(super) takes: &'a [ItemCount],
    pub(super) level: u32,
    pub(super) time: Ticks,
    pub(super) note: Option<String>,
    /// Why it cannot be made now.
    pub(super) refusal: Option<&'a String>,
}

impl Plan<'_> {
    /// A row, between an icon and a column of buttons.
    pub(super) fn show(
        self,
        ui: &mut Ui,
        frame: &PlayFrame<'_>,
        icon: impl FnOnce(&mut Ui),
        buttons: impl FnOnce(&mut Ui),
    ) {
        ui.separator();
        ui.horizontal_top(|ui| {
            icon(ui);
            ui.vertical(|ui| self.describe(ui, frame));
            ui.vertical(buttons);
        });
    }

    fn describe(self, ui: &mut Ui, frame: &PlayFrame<'_>) {
        ui.set_width(222.0);
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.add(Label::new(RichText::new(self.name).size(15.0)).truncate());
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 10.0;
            for &ItemCount { item, count, .. } in self.takes {
                let has = frame.me.sheet.bag.count(item);
                let colour = if has >= u64::from(count) { theme::NPC } else { theme::MONSTER };
                let words = format!("{} {has}/{count}", frame.content.item_name(&item));
                ui.add(Label::new(RichText::new(words).size(13.0).color(colour)).extend());
            }
        });
        let level = (self.level > 1).then(|| format!("level {}", self.level));
        let time = (self.time > Ticks(0)).then(|| wording::seconds(self.time));
        let terms = Vec::from_iter([level, time, self.note].into_iter().flatten()).join(", ");
        ui.label(ui::dim(wording::sentence(&terms)).small());
        if let Some(refusal) = self.refusal {
            ui.label(RichText::new(refusal).small().color(theme::CAST));
        }
    }
}
