//! The list of keys, and the buttons in the corner that stand for some of them.

use egui_macroquad::egui::{Align2, Button, Context, Ui};
use waystone_core::content::Content;

use super::{Controls, Hud, Modal, PlayFrame, Workshop, hotbar};
use crate::platform::IS_BROWSER;
use crate::settings::{Action, Bindings};
use crate::ui::keyboard::HELP_ROW;
use crate::ui::{self, theme};

/// The windows for making things that this game has a use for, with their names and actions.
pub(super) fn workshops(
    content: &Content,
) -> impl Iterator<Item = (Workshop, &'static str, Action)> + use<> {
    let crafting =
        (!content.recipes.is_empty()).then_some((Workshop::Crafting, "Craft", Action::Craft));
    let building =
        (!content.structures.is_empty()).then_some((Workshop::Building, "Build", Action::Build));
    crafting.into_iter().chain(building)
}

fn walking(keys: &Bindings) -> String {
    [Action::Forward, Action::Left, Action::Back, Action::Right].map(|it| keys.name(it)).join(" ")
}

pub(super) fn list(content: &Content, keys: &Bindings) -> Vec<(String, &'static str)> {
    let key = |action| keys.name(action);
    let skills = Vec::from_iter((0..hotbar::ROW).map(|slot| key(Action::Skill(slot)))).join(" ");
    let items = Vec::from_iter((0..hotbar::ITEMS).map(|slot| key(Action::Item(slot)))).join(", ");
    let aiming = if IS_BROWSER { "Alt" } else { "Ctrl" };
    let mut rows = vec![
        (walking(keys), "Walk; with Shift, run"),
        ("Right click".into(), "Run there, or through that gate"),
        ("Drag, wheel".into(), "Turn and zoom the camera"),
        (format!("{}, click", key(Action::Attack)), "Attack"),
        (format!("Click, {}", key(Action::NextTarget)), "Target a foe; click again to run at it"),
        (
            format!("{}, click", key(Action::Interact)),
            "Run at the target, pick up, talk, or use a thing",
        ),
        (skills, "Cast a skill at the target, or else at the pointer"),
        (format!("{aiming} and a skill"), "Cast at the pointer, whatever the target"),
        (items, "Use an item on the hotbar, such as a potion"),
        (format!("{}, {}", key(Action::Bag), key(Action::Map)), "The bag; the map"),
        ("Drag an item".into(), "Move or wear it; with Shift, split it"),
        ("Right click an item".into(), "Use, wear, sell or offer it"),
    ];
    for (workshop, _, action) in workshops(content) {
        match workshop {
            Workshop::Crafting => rows.push((key(action).into(), "Craft")),
            Workshop::Building => rows.extend([
                (key(action).into(), "Build, or take down"),
                (
                    format!("{}, click", key(Action::Respawn)),
                    "While placing: turn; build, and with Shift go on",
                ),
            ]),
        }
    }
    rows.extend([
        ("Enter".into(), "Chat; /help lists its commands"),
        ("Esc".into(), "Close a window, drop the target, or open the menu"),
        (HELP_ROW.0.into(), HELP_ROW.1),
    ]);
    rows
}

fn corner_button(ui: &mut Ui, name: &str, key: &str) -> bool {
    let button = Button::new(name).shortcut_text(ui::dim(key).small());
    ui.add(button.fill(theme::PANEL).min_size([0.0, 28.0].into())).clicked()
}

impl Hud {
    pub(in crate::play) fn greet(&mut self, keys: &Bindings) {
        let (walks, attacks) = (walking(keys), keys.name(Action::Attack));
        self.add_system_line(format!(
            "{walks} walks, Shift runs, {attacks} attacks. F1 lists the rest."
        ));
    }

    pub(super) fn buttons(
        &mut self,
        ctx: &Context,
        frame: &PlayFrame<'_>,
        controls: &mut Controls,
        keys: &Bindings,
    ) {
        // A longer row would meet the hotbar, so these go above the rest, or beside the bag.
        let offset = if self.bag.is_open { [-326.0, -92.0] } else { [-10.0, -44.0] };
        ui::bare(ctx, "workshops", Align2::RIGHT_BOTTOM, offset, |ui| {
            ui.horizontal(|ui| {
                for (workshop, name, action) in workshops(frame.content) {
                    if corner_button(ui, name, keys.name(action)) {
                        controls.toggle_workshop(workshop);
                    }
                }
            });
        });
        ui::bare(ctx, "buttons", Align2::RIGHT_BOTTOM, [-10.0, -10.0], |ui| {
            ui.horizontal(|ui| {
                self.bag.is_open ^= corner_button(ui, "Bag", keys.name(Action::Bag));
                for (name, key, modal) in [
                    ("Map", keys.name(Action::Map), Modal::Map),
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
