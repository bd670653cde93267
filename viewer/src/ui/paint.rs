//! Shadowed text and bars.

use std::sync::Arc;

use egui_macroquad::egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Sense, Ui, vec2};
use macroquad::math::Vec3;
use waystone_core::{Sheet, Unit, View};

use super::theme;
use crate::gfx::rgb;

pub(crate) fn colour(colour: Vec3) -> Color32 {
    let [red, green, blue] = (colour * 255.0).to_array().map(|part| part as u8);
    Color32::from_rgb(red, green, blue)
}

/// `part` of `whole`, from 0 to 1.
pub(crate) fn share(part: impl Into<u64>, whole: impl Into<u64>) -> f32 {
    (part.into() as f32 / whole.into().max(1) as f32).min(1.0)
}

/// Text that can be read over anything.
pub(crate) fn galley(painter: &Painter, at: Pos2, words: Arc<Galley>) {
    for (offset, shade) in [(vec2(-0.8, -0.6), 110), (vec2(1.0, 1.0), 255), (vec2(1.0, 1.0), 160)] {
        painter.galley_with_override_text_color(
            at + offset,
            Arc::clone(&words),
            Color32::from_black_alpha(shade),
        );
    }
    // Twice, because the font is thin.
    painter.galley(at, Arc::clone(&words), theme::TEXT);
    painter.galley(at, words, theme::TEXT);
}

/// Large text, made bold and outlined, to be read at a glance in a fight.
pub(crate) fn outlined(painter: &Painter, at: Pos2, words: Arc<Galley>) {
    for (x, y) in [(-1.5, -1.0), (1.5, -1.0), (-1.5, 1.0), (1.5, 1.0), (0.0, 1.8), (0.0, -1.5)] {
        painter.galley_with_override_text_color(
            at + vec2(x, y),
            Arc::clone(&words),
            Color32::BLACK,
        );
    }
    for x in [-0.6, 0.0, 0.6] {
        painter.galley(at + vec2(x, 0.0), Arc::clone(&words), theme::TEXT);
    }
}

/// Shadowed text on a dark backing. Returns where it is.
pub(crate) fn label(painter: &Painter, at: Pos2, anchor: Align2, words: Arc<Galley>) -> Rect {
    let place = anchor.anchor_size(at, words.size());
    painter.rect_filled(place.expand2(vec2(5.0, 0.5)), 4.0, Color32::from_black_alpha(140));
    painter.galley_with_override_text_color(
        place.min + vec2(1.0, 1.0),
        Arc::clone(&words),
        Color32::BLACK,
    );
    // Twice, because the font is thin.
    painter.galley(place.min, Arc::clone(&words), theme::TEXT);
    painter.galley(place.min, words, theme::TEXT);
    place
}

/// One line of [`galley`] text.
pub(crate) fn text(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: &str,
    size: f32,
    colour: Color32,
) {
    let words = painter.layout_no_wrap(text.to_owned(), FontId::proportional(size), colour);
    galley(painter, anchor.anchor_size(at, words.size()).min, words);
}

/// The room that words already take on the screen.
#[derive(Default)]
pub(crate) struct Labels(pub(crate) Vec<Rect>);

impl Labels {
    /// Takes `wanted`, or the first free place up to `most` above it. Two never share a line
    /// without a clear gap, or 5 and 25 would read as 525.
    pub(crate) fn place_above(&mut self, wanted: Rect, most: f32) -> Option<Rect> {
        let mut place = wanted;
        while let Some(other) =
            self.0.iter().find(|other| other.expand2(vec2(16.0, -2.0)).intersects(place))
        {
            place = place.translate(vec2(0.0, other.top() + 1.0 - place.bottom()));
        }
        (wanted.top() - place.top() <= most).then(|| self.0.push(place)).map(|()| place)
    }
}

pub(crate) fn thin_bar(painter: &Painter, place: Rect, share: f32, colour: Color32) {
    painter.rect_filled(place.expand(1.0), 0.0, Color32::from_black_alpha(200));
    painter.rect_filled(place.with_max_x(place.left() + place.width() * share), 0.0, colour);
}

/// A bar as wide as `ui`, with `words` on it.
pub(crate) fn bar(ui: &mut Ui, height: f32, share: f32, colour: Color32, words: &str) -> Rect {
    let place = row(ui, height);
    bar_at(ui.painter(), place, share, colour, words);
    place
}

/// Takes a row as wide as `ui`.
pub(crate) fn row(ui: &mut Ui, height: f32) -> Rect {
    ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover()).0
}

pub(crate) fn bar_at(painter: &Painter, place: Rect, share: f32, colour: Color32, words: &str) {
    let full = place.with_max_x(place.left() + place.width() * share);
    painter.rect_filled(place, 3.0, theme::WELL);
    if share > 0.0 {
        painter.rect_filled(full, 3.0, colour);
        painter.rect_filled(
            full.with_max_y(full.center().y - 1.0),
            3.0,
            Color32::from_white_alpha(3),
        );
    }
    text(
        painter,
        place.center(),
        Align2::CENTER_CENTER,
        words,
        (place.height() - 2.0).min(13.0),
        Color32::WHITE,
    );
}

/// A unit's bars of health and shield. Returns where the first is.
pub(crate) fn vitals(ui: &mut Ui, unit: &Unit) -> Rect {
    let (now, most) = (unit.condition, unit.identity);
    let words = if unit.is_alive() {
        format!("Health {} / {}", now.health, most.max_health)
    } else {
        "Dead".into()
    };
    let health =
        bar(ui, 18.0, share(now.health, most.max_health), theme::health_colour(unit.id), &words);
    if most.max_shield > 0 || now.shield > 0 {
        let words = format!("Shield {} / {}", now.shield, most.max_shield);
        bar(ui, 13.0, share(now.shield, most.max_shield), Color32::from_rgb(56, 132, 204), &words);
    }
    health
}

/// A player's bar of mana or the like, if their skills cost any.
pub(crate) fn resource(ui: &mut Ui, view: &View, sheet: &Sheet) {
    if let Some((resource, has, most)) = sheet.resource(view.island.content(), view.tick) {
        let tint =
            resource.tint.map_or(Color32::from_rgb(64, 104, 220), |tint| colour(rgb(tint) * 0.75));
        bar(ui, 15.0, share(has, most), tint, &format!("{} {has} / {most}", resource.name));
    }
}

#[cfg(test)]
mod tests {
    use egui_macroquad::egui::pos2;

    use super::*;

    #[test]
    fn numbers_side_by_side_take_a_line_each_until_there_is_no_room() {
        let mut labels = Labels::default();
        let mut top = |x| {
            labels
                .place_above(Rect::from_min_size(pos2(x, 100.0), vec2(20.0, 21.0)), 45.0)
                .map(|it| it.top())
        };
        assert_eq!(
            [0.0, 22.0, 10.0, 10.0, 70.0].map(&mut top),
            [Some(100.0), Some(80.0), Some(60.0), None, Some(100.0)]
        );
    }
}
