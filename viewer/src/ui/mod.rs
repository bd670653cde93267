//! What the game's screens and the replay's have in common.

pub(crate) mod icons;
pub(crate) mod items;
pub(crate) mod paint;
pub(crate) mod theme;

use egui_macroquad::egui::{self, Align2, Context, Id, Key, Order, Response, RichText, Sense, Ui};
use macroquad::input::{KeyCode, is_key_down, is_key_pressed};
use macroquad::math::{Vec2, vec2};

pub(crate) use self::items::goods_name;
use crate::gfx::Orbit;

/// The world behind every panel, as something to point at. Dragging it turns `orbit`, and
/// scrolling over it zooms out to at most `furthest`.
pub(crate) fn world(ctx: &Context, orbit: &mut Orbit, furthest: f32) -> Response {
    let area = egui::CentralPanel::default().frame(egui::Frame::NONE);
    let response = area.show(ctx, |ui| ui.allocate_rect(ui.max_rect(), Sense::CLICK | Sense::DRAG)).inner;
    let drag = response.drag_delta();
    let scroll = if response.hovered() { ctx.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
    orbit.steer(vec2(drag.x, drag.y), scroll, furthest);
    response
}

/// Whether a key is down, or was tapped since the last frame.
pub(crate) fn held(key: KeyCode) -> bool {
    is_key_down(key) || is_key_pressed(key)
}

pub(crate) fn shift() -> bool {
    held(KeyCode::LeftShift) || held(KeyCode::RightShift)
}

/// The level direction that W, A, S and D ask for, as the camera faces.
pub(crate) fn wasd(orbit: &Orbit) -> Option<Vec2> {
    let axis = |more, less| f32::from(held(more)) - f32::from(held(less));
    orbit.level(axis(KeyCode::W, KeyCode::S), axis(KeyCode::D, KeyCode::A)).try_normalize()
}

/// The keys that went down in this frame, in order. `repeats` counts those of a held key too.
pub(crate) fn presses(ctx: &Context, repeats: &[Key]) -> Vec<Key> {
    let pressed = |event: &egui::Event| match *event {
        egui::Event::Key { key, pressed: true, repeat, .. } if !repeat || repeats.contains(&key) => Some(key),
        _ => None,
    };
    ctx.input(|input| input.events.iter().filter_map(pressed).collect())
}

/// A panel held to an edge or a corner of the screen, `offset` from it.
pub(crate) fn panel<T>(ctx: &Context, id: &str, anchor: Align2, offset: [f32; 2], fill: impl FnOnce(&mut Ui) -> T) -> T {
    bare(ctx, id, anchor, offset, |ui| theme::panel().show(ui, fill).inner)
}

/// As [`panel`], with nothing behind it.
pub(crate) fn bare<T>(ctx: &Context, id: &str, anchor: Align2, offset: [f32; 2], fill: impl FnOnce(&mut Ui) -> T) -> T {
    egui::Area::new(Id::new(id)).anchor(anchor, offset).fade_in(false).show(ctx, fill).inner
}

/// A panel in the middle of the screen, over all others.
pub(crate) fn dialog<T>(ctx: &Context, id: &str, fill: impl FnOnce(&mut Ui) -> T) -> T {
    let area = egui::Area::new(Id::new(id)).anchor(Align2::CENTER_CENTER, [0.0, -20.0]).order(Order::Foreground);
    area.fade_in(false).show(ctx, |ui| theme::window().inner_margin(20).show(ui, fill).inner).inner
}

/// The title of a panel, with a button that closes it. Returns whether that was clicked.
pub(crate) fn title(ui: &mut Ui, text: &str) -> bool {
    let close = |ui: &mut Ui| icons::button(ui, "close", false).on_hover_text("Close").clicked();
    let heading = |ui: &mut Ui| ui.label(RichText::new(text).size(18.0).color(theme::GOLD));
    egui::Sides::new().height(26.0).show(ui, heading, close).1
}

pub(crate) fn dim(text: impl Into<String>) -> RichText {
    RichText::new(text).color(theme::DIM)
}

/// The list of keys. Returns whether it is still open.
pub(crate) fn help(ctx: &Context, keys: &[(&str, &str)]) -> bool {
    dialog(ctx, "help", |ui| {
        ui.set_width(470.0);
        let is_closed = title(ui, "Controls");
        egui::Grid::new("keys").spacing([22.0, 5.0]).show(ui, |ui| {
            for &(key, does) in keys {
                ui.label(RichText::new(key).color(theme::GOLD));
                ui.label(does);
                ui.end_row();
            }
        });
        !is_closed
    })
}

/// Which of the keys 1 to 9 this is, counted from 0.
pub(crate) fn digit(key: Key) -> Option<usize> {
    key.name().parse::<usize>().ok()?.checked_sub(1)
}

/// Whether a text field has the keys. A button may not keep them, or Space would press it.
pub(crate) fn is_typing(ctx: &Context) -> bool {
    let Some(focused) = ctx.memory(|memory| memory.focused()) else { return false };
    let is_text = egui::TextEdit::load_state(ctx, focused).is_some();
    if !is_text {
        ctx.memory_mut(|memory| memory.surrender_focus(focused));
    }
    is_text
}
