//! Icons that content gives as files.

use egui_macroquad::egui::{Context, Painter, Rect};

use crate::assets::Assets;

/// Lets [`draw`] find the game's files.
pub(crate) fn install(_: &Context, _: Assets) {}

/// Draws the image in `file`. Returns false if the built-in icon is to be drawn instead.
pub(crate) fn draw(_: &Painter, _: Rect, _file: &str) -> bool {
    false
}
