//! What the game's screens and the replay's have in common.

pub(crate) mod badge;
pub(crate) mod boss_bar;
pub(crate) mod cast_bar;
pub(crate) mod chart;
pub(crate) mod icons;
pub(crate) mod images;
pub(crate) mod items;
pub(crate) mod keyboard;
pub(crate) mod paint;
pub(crate) mod statuses;
pub(crate) mod theme;
pub(crate) mod wording;

use egui_macroquad::egui::{self, Align2, Context, Id, Order, Response, RichText, Sense, Ui};
use macroquad::math::vec2;
use waystone_core::{Structure, UnitId, View};

pub(crate) use self::items::goods_name;
pub(crate) use self::keyboard::Keyboard;
use crate::gfx::Orbit;

/// Below this share of their health, a player is warned.
pub(crate) const LOW_HEALTH: f32 = 0.3;

/// Whether a unit is a monster, or a player whom the one who is looking may harm.
pub(crate) fn is_foe(view: &View, id: UnitId) -> bool {
    let is_rival =
        || view.my_unit().zip(view.unit(id)).is_some_and(|(me, it)| view.may_harm(me.id, it));
    id.monster().is_some() || is_rival()
}

/// The share of its health that a structure has left.
pub(crate) fn health_share(view: &View, structure: &Structure) -> f32 {
    let kind = structure.kind(view.island.content());
    kind.map_or(1.0, |kind| paint::share(structure.health, kind.health))
}

/// Whose a structure is, and whether it is stowed.
pub(crate) fn ownership(structure: &Structure) -> String {
    format!("of {}{}", structure.owner, if structure.is_stowed { ", stowed" } else { "" })
}

/// The area behind every panel, which takes pointer input for the world. Dragging it turns
/// `orbit`, and scrolling over it zooms out to at most `furthest`.
pub(crate) fn world(ctx: &Context, orbit: &mut Orbit, furthest: f32) -> Response {
    let area = egui::CentralPanel::default().frame(egui::Frame::NONE);
    let response =
        area.show(ctx, |ui| ui.allocate_rect(ui.max_rect(), Sense::CLICK | Sense::DRAG)).inner;
    let drag = response.drag_delta();
    let scroll =
        if response.hovered() { ctx.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
    orbit.steer(vec2(drag.x, drag.y), scroll, furthest);
    response
}

/// A panel held to an edge or a corner of the screen, `offset` from it.
pub(crate) fn panel<T>(
    ctx: &Context,
    id: &str,
    anchor: Align2,
    offset: [f32; 2],
    fill: impl FnOnce(&mut Ui) -> T,
) -> T {
    bare(ctx, id, anchor, offset, |ui| theme::panel().show(ui, fill).inner)
}

/// As [`panel`], with nothing behind it.
pub(crate) fn bare<T>(
    ctx: &Context,
    id: &str,
    anchor: Align2,
    offset: [f32; 2],
    fill: impl FnOnce(&mut Ui) -> T,
) -> T {
    egui::Area::new(Id::new(id)).anchor(anchor, offset).fade_in(false).show(ctx, fill).inner
}

/// A panel that is opened and closed.
pub(crate) fn window<T>(
    ctx: &Context,
    id: &str,
    anchor: Align2,
    offset: [f32; 2],
    fill: impl FnOnce(&mut Ui) -> T,
) -> T {
    bare(ctx, id, anchor, offset, |ui| theme::window().show(ui, fill).inner)
}

/// A panel in the middle of the screen, over all others.
pub(crate) fn dialog<T>(ctx: &Context, id: &str, fill: impl FnOnce(&mut Ui) -> T) -> T {
    let area = egui::Area::new(Id::new(id))
        .anchor(Align2::CENTER_CENTER, [0.0, -20.0])
        .order(Order::Foreground);
    area.fade_in(false).show(ctx, |ui| theme::window().inner_margin(20).show(ui, fill).inner).inner
}

/// The title of a panel, with a button that closes it. Returns whether that was clicked.
pub(crate) fn title(ui: &mut Ui, text: &str) -> bool {
    let close = |ui: &mut Ui| icons::button(ui, "close", false).on_hover_text("Close").clicked();
    let heading = |ui: &mut Ui| ui.label(RichText::new(text).size(18.0).color(theme::GOLD));
    egui::Sides::new().height(26.0).show(ui, heading, close).1
}

/// The first line of a tooltip.
pub(crate) fn heading(ui: &mut Ui, name: &str) {
    ui.set_max_width(280.0);
    ui.label(RichText::new(name).size(16.0).color(egui::Color32::WHITE));
}

pub(crate) fn dim(text: impl Into<String>) -> RichText {
    RichText::new(text).color(theme::DIM)
}

/// The list of keys. Returns whether it is still open.
pub(crate) fn help(ctx: &Context, keys: &[(impl AsRef<str>, &str)]) -> bool {
    dialog(ctx, "help", |ui| {
        ui.set_width(470.0);
        let is_closed = title(ui, "Controls");
        egui::Grid::new("keys").spacing([22.0, 5.0]).show(ui, |ui| {
            for (key, does) in keys {
                ui.label(RichText::new(key.as_ref()).color(theme::GOLD));
                ui.label(*does);
                ui.end_row();
            }
        });
        !is_closed
    })
}

/// A button for the main thing to do in a panel.
pub(crate) fn action(ui: &mut Ui, text: &str, is_enabled: bool) -> bool {
    let button = egui::Button::new(RichText::new(text).size(15.0)).min_size(egui::vec2(96.0, 28.0));
    ui.add_enabled(is_enabled, button.fill(ui.visuals().selection.bg_fill)).clicked()
}

/// A button beside an [`action`].
pub(crate) fn choice(ui: &mut Ui, text: &str) -> bool {
    ui.add(egui::Button::new(RichText::new(text).size(15.0)).min_size(egui::vec2(80.0, 28.0)))
        .clicked()
}

/// Lights a row of a list that is current, or pointed at.
pub(crate) fn row_fill(ui: &Ui, row: &Response, is_current: bool) {
    if is_current || row.hovered() {
        let fill = if is_current { ui.visuals().selection.bg_fill } else { theme::RAISED };
        ui.painter().rect_filled(row.rect, 3.0, fill);
    }
}

/// How something that the user asked for has ended.
pub(crate) fn outcome(ui: &mut Ui, outcome: &Result<String, String>) {
    match outcome {
        Ok(words) => ui.colored_label(theme::NPC, words),
        Err(words) => ui.colored_label(theme::MONSTER, words),
    };
}

/// A field for one line of text. Returns whether Enter was pressed in it.
pub(crate) fn field(ui: &mut Ui, text: &mut String, hint: &str, width: f32) -> bool {
    let field = egui::TextEdit::singleline(text).hint_text(dim(hint)).char_limit(1_000);
    let response = ui.add(field.desired_width(width).margin(egui::vec2(6.0, 4.0)));
    response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A tooltip. egui's own stay away after a click, unless there are over 20 frames a second.
pub(crate) fn tip(response: &Response, fill: impl FnOnce(&mut Ui)) {
    if response.hovered() && !response.ctx.input(|input| input.pointer.any_down()) {
        response.show_tooltip_ui(fill);
    }
}
