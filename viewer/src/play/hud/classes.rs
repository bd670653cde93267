//! Choosing a class, in a game that has them.

use egui_macroquad::egui::{Align2, Context, RichText, ScrollArea, Sense, Sides, Ui};
use waystone_core::Command;
use waystone_core::content::{Content, Op, PlayerClass};
use waystone_core::inventory::Stack;

use super::PlayFrame;
use crate::ui::{self, items, wording};

const SIDE: f32 = 38.0;

pub(super) fn can_choose(frame: &PlayFrame<'_>) -> bool {
    frame.content.classes.keys().any(|&id| frame.view.may(&Command::ChooseClass(id)).is_ok())
}

/// The button that opens the window again. Returns whether it was clicked.
pub(super) fn reminder(ctx: &Context) -> bool {
    ui::bare(ctx, "classless", Align2::RIGHT_TOP, [-10.0, 250.0], |ui| {
        ui::action(ui, "Choose a class", true)
    })
}

/// Returns whether it is still open.
pub(super) fn show(ctx: &Context, frame: &mut PlayFrame<'_>) -> bool {
    ui::dialog(ctx, "classes", |ui| {
        ui.set_width(470.0);
        let is_closed = ui::title(ui, "Choose a class");
        ui.label(ui::dim("The choice is for good. Point at a skill or an item to read about it."));
        ScrollArea::vertical().min_scrolled_height(440.0).max_height(440.0).show(ui, |ui| {
            for (&id, class) in &frame.content.classes {
                ui.separator();
                if card(ui, frame.content, class) {
                    frame.queue(Command::ChooseClass(id));
                }
            }
        });
        !is_closed
    })
}

/// Returns whether it was chosen.
fn card(ui: &mut Ui, content: &Content, class: &PlayerClass) -> bool {
    let rules = &class.rules;
    let name = |ui: &mut Ui| {
        ui.label(RichText::new(&class.name).size(18.0));
        let resource = rules.resource.as_ref().map(|it| format!(", {} {}", it.most, it.name));
        ui.label(ui::dim(format!("{} health{}", rules.health, resource.unwrap_or_default())));
    };
    let choose = |ui: &mut Ui| ui::action(ui, &format!("Play as {}", class.name), true);
    let ((), is_chosen) = Sides::new().height(28.0).show(ui, name, choose);
    ui.horizontal_wrapped(|ui| {
        for skill in class.skills.iter().filter_map(|id| content.skills.get(id)) {
            let slot = items::slot(ui, SIDE, Sense::hover());
            items::emblem(ui.painter(), slot.rect, &skill.look, &skill.name);
            ui::tip(&slot, |ui| items::describe_skill(ui, content, rules, skill));
        }
        ui.add_space(14.0);
        for given in &rules.kit {
            items::shown(ui, SIDE, content, &Stack::new(given.item, given.count));
        }
    });
    for (colour, line) in
        wording::glossary(content, rules.statuses.iter().map(|&id| Op::Apply(id).into()))
    {
        ui.colored_label(colour, line);
    }
    is_chosen
}
