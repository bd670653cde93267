//! Making a character: their looks, and their class in a game that has classes.

use egui_macroquad::egui::{
    Align2, Color32, Context, RichText, ScrollArea, Sense, Sides, StrokeKind, Ui, Vec2,
};
use waystone_core::Command;
use waystone_core::content::{Appearance, Colour, Content, Hairstyle, Op, PlayerClass};
use waystone_core::inventory::Stack;

use super::PlayFrame;
use crate::figure::usual_appearance;
use crate::ui::{self, items, theme, wording};

const SIDE: f32 = 38.0;

pub(super) fn can_choose(frame: &PlayFrame<'_>) -> bool {
    frame.content.classes.keys().any(|&id| frame.view.may(&Command::ChooseClass(id)).is_ok())
}

pub(super) fn can_restyle(frame: &PlayFrame<'_>) -> bool {
    frame.view.may(&Command::SetAppearance(Appearance::default())).is_ok()
}

/// The button that opens the window again. Returns whether it was clicked.
pub(super) fn reminder(ctx: &Context) -> bool {
    ui::bare(ctx, "classless", Align2::RIGHT_TOP, [-10.0, 250.0], |ui| {
        ui::action(ui, "Choose a class", true)
    })
}

/// The panels stand each side of the figure, which shows each choice at once. Returns whether they
/// are still open.
pub(super) fn show(ctx: &Context, frame: &mut PlayFrame<'_>) -> bool {
    let (has_classes, mut is_open) = (can_choose(frame), true);
    if can_restyle(frame) {
        ui::window(ctx, "looks", Align2::LEFT_CENTER, [40.0, 0.0], |ui| {
            ui.set_width(300.0);
            ui.label(RichText::new(frame.me.sheet.name.to_string()).heading().color(theme::GOLD));
            ui.label(ui::dim("You can change your looks later, from the menu."));
            looks(ui, frame);
            ui.add_space(6.0);
            is_open &= has_classes || !ui::action(ui, "Done", true);
        });
    }
    if has_classes {
        ui::window(ctx, "classes", Align2::RIGHT_CENTER, [-24.0, 0.0], |ui| {
            ui.set_width(420.0);
            is_open &= !ui::title(ui, "Choose a class");
            ui.label(ui::dim(
                "The choice is for good. Point at a skill or an item to read about it.",
            ));
            ScrollArea::vertical().min_scrolled_height(560.0).max_height(560.0).show(ui, |ui| {
                for (&id, class) in &frame.content.classes {
                    ui.separator();
                    if card(ui, frame.content, class) {
                        frame.queue(Command::ChooseClass(id));
                        is_open = false;
                    }
                }
            });
        });
    }
    is_open && (has_classes || can_restyle(frame))
}

fn looks(ui: &mut Ui, frame: &mut PlayFrame<'_>) {
    let sheet = &frame.me.sheet;
    let before = sheet.appearance.unwrap_or_else(|| usual_appearance(sheet.name.0.as_str()));
    let mut look = before;
    let mut skin = Some(look.skin);
    swatches(ui, "Skin", &mut skin, Appearance::SKINS.map(Some));
    let mut hair = Some(look.hair);
    swatches(ui, "Hair", &mut hair, Appearance::HAIRS.map(Some));
    (look.skin, look.hair) = (skin.unwrap_or_default(), hair.unwrap_or_default());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        for &(name, style) in Hairstyle::ALL {
            ui.selectable_value(&mut look.hairstyle, style, wording::sentence(name));
        }
    });
    swatches(ui, "Cape", &mut look.cape, Appearance::CAPES.map(Some).into_iter().chain([None]));
    if look != before {
        frame.queue(Command::SetAppearance(look));
    }
}

fn swatches(
    ui: &mut Ui,
    name: &str,
    chosen: &mut Option<Colour>,
    colours: impl IntoIterator<Item = Option<Colour>>,
) {
    ui.add_space(6.0);
    ui.label(name);
    ui.horizontal(|ui| {
        for colour in colours {
            let (place, response) = ui.allocate_exact_size(Vec2::splat(34.0), Sense::CLICK);
            let fill = colour.map_or(theme::WELL, |Colour([red, green, blue])| {
                Color32::from_rgb(red, green, blue)
            });
            let edge = if colour == *chosen { (3.0, theme::GOLD) } else { (1.0, theme::EDGE) };
            ui.painter().rect(place, 6.0, fill, edge, StrokeKind::Inside);
            if colour.is_none() {
                ui::icons::draw(ui.painter(), place.shrink(7.0), "close", Some(theme::DIM));
            }
            if response.clicked() {
                *chosen = colour;
            }
        }
    });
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
    if !class.about.is_empty() {
        ui.label(&class.about);
    }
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
