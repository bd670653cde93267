//! The icons of the statuses on a unit.

use egui_macroquad::egui::{Align2, Color32, Painter, Rect, Sense, StrokeKind, Ui, vec2};
use waystone_core::{ShownStatus, Ticks, UnitId, View};

use super::{heading, items, paint, theme, tip, wording};

const SIDE: f32 = 28.0;

/// An icon with its stacks, which darkens from the top as its time runs out.
pub(crate) fn icon(painter: &Painter, place: Rect, shown: &ShownStatus<'_>) {
    let (status, side) = (shown.status, place.height());
    painter.rect(place, 3.0, theme::RAISED, (1.0, theme::WELL), StrokeKind::Inside);
    items::emblem(painter, place, &status.look, &status.name);
    if let Some((left, whole)) = shown.left.zip(status.lasts) {
        let spent = place.with_max_y(place.bottom() - side * paint::share(left.0, whole.0));
        painter.rect_filled(spent, 3.0, Color32::from_black_alpha(140));
    }
    if shown.stacks > 1 {
        let (corner, stacks) = (place.right_bottom() + vec2(-1.0, 1.0), shown.stacks.to_string());
        paint::text(painter, corner, Align2::RIGHT_BOTTOM, &stacks, 12.5, Color32::WHITE);
    }
}

/// A unit's statuses, each with its time left and a tooltip. It takes no room if there are none.
pub(crate) fn row(ui: &mut Ui, view: &View, unit: UnitId) {
    if view.statuses(unit).next().is_none() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 1.0);
        for shown in view.statuses(unit) {
            let (place, response) = ui.allocate_exact_size(vec2(SIDE, SIDE + 13.0), Sense::hover());
            icon(ui.painter(), place.with_max_y(place.top() + SIDE), &shown);
            if let Some(left) = shown.left {
                let at = place.center_bottom();
                paint::text(
                    ui.painter(),
                    at,
                    Align2::CENTER_BOTTOM,
                    &brief(left),
                    11.0,
                    theme::TEXT,
                );
            }
            tip(&response, |ui| {
                heading(ui, &shown.status.name);
                ui.label(wording::status(view.island.content(), shown.status));
            });
        }
    });
}

fn brief(left: Ticks) -> String {
    match left.to_seconds_ceil() {
        seconds @ ..100 => format!("{seconds} s"),
        seconds @ ..6000 => format!("{} m", seconds.div_ceil(60)),
        seconds => format!("{} h", seconds.div_ceil(3600)),
    }
}
