//! The land round the camera, from above.

use std::sync::Arc;

use egui_macroquad::egui::{self, Color32, Sense, Ui};
use macroquad::math::Vec2;
use waystone_core::View;

use super::entities;
use crate::land::gate_colour;
use crate::scene::SceneObject;
use crate::ui::chart::{MapView, Pictures, range, span};
use crate::ui::{self, paint, theme};

pub(super) const SIDE: f32 = 140.0;

#[derive(Default)]
pub(super) struct Minimap {
    pictures: Option<Pictures>,
    /// How far it is zoomed out, as a power of e.
    zoom: f32,
}

impl Minimap {
    /// `camera` is what it looks at, and the way that it faces. Returns the place that was clicked.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        view: &View,
        (origin, yaw): (Vec2, f32),
        selected: Option<SceneObject>,
    ) -> Option<Vec2> {
        let (response, painter) = &ui.allocate_painter(egui::Vec2::splat(SIDE), Sense::CLICK);
        let (rect, island) = (response.rect, &view.island);
        let scroll =
            if response.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
        self.zoom = (self.zoom - scroll * 0.005).clamp(-1.0, (span() / range(island) / 2.0).ln());
        let points_per_metre = SIDE / 2.0 / range(island) / self.zoom.exp();
        let chart =
            MapView { painter, centre: rect.center(), origin, points_per_metre, radius: SIDE };
        self.pictures.take_if(|known| !Arc::ptr_eq(&known.island, island));
        let pictures = self.pictures.get_or_insert_with(|| Pictures::of(ui.ctx(), island));
        chart.land(
            pictures,
            &[rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()],
        );

        island
            .gates()
            .iter()
            .for_each(|gate| chart.dot(gate.at, 4.0, paint::colour(gate_colour(island, gate))));
        island.npcs().iter().for_each(|npc| chart.dot(npc.at, 2.4, theme::NPC));
        // Players are drawn last, and so on top.
        for unit in view.units.iter().rev() {
            chart.dot(unit.body.position, 2.4, entities::colour(view, SceneObject::Unit(unit.id)));
        }
        if let Some(place) = selected.and_then(|entity| entity.place(view)) {
            painter.circle_stroke(rect.center() + chart.offset(place), 5.5, (1.5, theme::GOLD));
        }
        for side in [yaw - 0.6, yaw + 0.6] {
            let end = rect.center() + egui::vec2(side.sin(), side.cos()) * 24.0;
            painter.line_segment([rect.center(), end], (1.0, Color32::from_white_alpha(140)));
        }
        ui::tip(response, |ui| {
            _ = ui.label("North is up. A click flies there, and the wheel zooms.")
        });
        let clicked =
            response.interact_pointer_pos().filter(|_| response.clicked())? - rect.center();
        Some(origin + Vec2::new(clicked.x, clicked.y) / points_per_metre)
    }
}
