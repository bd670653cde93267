//! The list of keys, and the buttons in the corner that stand for some of them.

use egui_macroquad::egui::{Align2, Button, Context, Key, Ui};
use waystone_core::content::Content;

use super::{Controls, Hud, Modal, PlayFrame, Workshop};
use crate::ui::{self, theme};

const KEYS: &[(&str, &str)] = &[
    ("W A S D", "Walk; with Shift, run"),
    ("Drag, wheel", "Turn and zoom the camera"),
    ("Space, click", "Attack"),
    ("Click, Tab", "Target a foe; click again to run at it"),
    ("E, click", "Run at the target, pick up, talk, or use a thing"),
    ("1 to 9", "Cast a skill at the target, or else at the pointer"),
    ("Ctrl, 1 to 9", "Cast at the pointer, whatever the target"),
    ("Q, F, G", "Use an item on the hotbar, such as a potion"),
    ("B, M", "The bag; the map"),
    ("In the bag", "Drag to move or wear; with Shift, to split"),
    ("Right click", "Use, wear, sell or offer an item"),
    ("Enter", "Chat: /p to the party, /invite NAME, /leave"),
    ("Esc", "Close a window, drop the target, or open the menu"),
    ("F1, F12", "This list; save a screenshot"),
];
/// The keys of a game that has recipes, and of one that has structures.
const CRAFTING_KEYS: &[(&str, &str)] = &[("C", "Craft")];
const BUILDING_KEYS: &[(&str, &str)] = &[
    ("V", "Build, or take down"),
    ("R, click", "While placing: turn; build, and with Shift go on"),
];

/// The windows for making things that this game has a use for, with their names and keys.
pub(super) fn workshops(
    content: &Content,
) -> impl Iterator<Item = (Workshop, &'static str, Key)> + use<> {
    let crafting = (!content.recipes.is_empty()).then_some((Workshop::Crafting, "Craft", Key::C));
    let building =
        (!content.structures.is_empty()).then_some((Workshop::Building, "Build", Key::V));
    crafting.into_iter().chain(building)
}

pub(super) fn list(content: &Content) -> Vec<(&'static str, &'static str)> {
    let more = workshops(content).flat_map(|(workshop, ..)| match workshop {
        Workshop::Crafting => CRAFTING_KEYS,
        Workshop::Building => BUILDING_KEYS,
    });
    KEYS.iter().chain(more).copied().collect()
}

fn corner_button(ui: &mut Ui, name: &str, key: &str) -> bool {
    let button = Button::new(name).shortcut_text(ui::dim(key).small());
    ui.add(button.fill(theme::PANEL).min_size([0.0, 28.0].into())).clicked()
}

impl Hud {
    pub(super) fn buttons(
        &mut self,
        ctx: &Context,
        frame: &PlayFrame<'_>,
        controls: &mut Controls,
    ) {
        // A longer row would meet the hotbar, so these go above the rest, or beside the bag.
        let offset = if self.bag.is_open { [-326.0, -92.0] } else { [-10.0, -44.0] };
        ui::bare(ctx, "workshops", Align2::RIGHT_BOTTOM, offset, |ui| {
            ui.horizontal(|ui| {
                for (workshop, name, key) in workshops(frame.content) {
                    if corner_button(ui, name, key.name()) {
                        controls.toggle_workshop(workshop);
                    }
                }
            });
        });
        ui::bare(ctx, "buttons", Align2::RIGHT_BOTTOM, [-10.0, -10.0], |ui| {
            ui.horizontal(|ui| {
                self.bag.is_open ^= corner_button(ui, "Bag", "B");
                for (name, key, modal) in [
                    ("Map", "M", Modal::Map),
                    ("Help", "F1", Modal::Help),
                    ("Menu", "Esc", Modal::Menu),
                ] {
                    if corner_button(ui, name, key) {
                        self.toggle(modal);
                    }
                }
            });
        });
    }
}
