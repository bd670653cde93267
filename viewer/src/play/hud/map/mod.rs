//! The minimap, and the map of the whole land. North is up.

mod labels;
mod marks;

use std::f32::consts::TAU;
use std::sync::Arc;

use egui_macroquad::egui::{self, Align2, Color32, Context, Sense, Ui};
use macroquad::math::Vec2;
use waystone_core::{Island, MonsterId};

use super::PlayFrame;
use crate::gfx::{Orbit, metres};
use crate::land::flat;
use crate::ui::chart::{MapView, Pictures, range, span};
use crate::ui::{self, paint, theme};

/// The minimap's radius on the screen.
const RADIUS: f32 = 84.0;
/// The width of the whole map, in metres, when it is zoomed right in.
const CLOSEST: f32 = 40.0;
/// Its width when it is first opened, if the land is larger.
const FIRST_WIDTH: f32 = 280.0;

#[derive(Default)]
pub(super) struct Map {
    /// Those of the land that the player is in.
    pictures: Option<Pictures>,
    /// How far the whole map is zoomed in, as a power of e, once it has been opened.
    zoom: Option<f32>,
}

/// The middle and the width of a square that holds the whole land.
fn extent(island: &Island) -> (Vec2, f32) {
    let Some(map) = &island.land().map else { return (Vec2::ZERO, span()) };
    let (centre, half) = (flat(map.rect().centre()), flat(map.rect().size()) / 2.0);
    if map.is_inset {
        let coast = 1.2 * metres(island.land().relief.radius);
        return (Vec2::ZERO, span().min(2.0 * coast.max((centre.abs() + half).max_element())));
    }
    (centre, 2.1 * half.max_element())
}

impl Map {
    fn pictures(&mut self, ctx: &Context, island: &Arc<Island>) -> &Pictures {
        if self.pictures.take_if(|known| !Arc::ptr_eq(&known.island, island)).is_some() {
            self.zoom = None;
        }
        self.pictures.get_or_insert_with(|| Pictures::of(ctx, island))
    }

    /// The minimap, with `link` beneath it. Returns whether it was clicked.
    pub(super) fn corner(
        &mut self,
        ctx: &Context,
        frame: &PlayFrame<'_>,
        orbit: &Orbit,
        link: &str,
    ) -> bool {
        const SIDES: u32 = 40;
        let painter = &ctx.layer_painter(egui::LayerId::background());
        let (centre, origin) = (
            ctx.screen_rect().right_top() + egui::vec2(-RADIUS - 16.0, RADIUS + 16.0),
            flat(frame.here()),
        );
        let points_per_metre = RADIUS / range(&frame.view.island);
        let chart = MapView { painter, centre, origin, points_per_metre, radius: RADIUS - 3.0 };
        let rim = (0..SIDES)
            .map(|side| centre + egui::Vec2::angled(side as f32 * TAU / SIDES as f32) * RADIUS);
        chart.land(self.pictures(ctx, &frame.view.island), &Vec::from_iter(rim));
        painter.circle_stroke(centre, RADIUS - 1.0, (5.0, theme::window().fill));
        painter.circle_stroke(centre, RADIUS + 3.0, theme::window().stroke);
        chart.marks(frame, orbit, 2.4);
        let north = centre - egui::vec2(0.0, RADIUS + 3.0);
        painter.circle(north, 8.0, theme::window().fill, theme::window().stroke);
        paint::text(painter, north, Align2::CENTER_CENTER, "N", 11.0, theme::GOLD);
        let below = centre + egui::vec2(0.0, RADIUS + 8.0);
        paint::text(
            painter,
            below,
            Align2::CENTER_TOP,
            &frame.view.island.land().name,
            16.0,
            Color32::WHITE,
        );
        paint::text(
            painter,
            below + egui::vec2(0.0, 20.0),
            Align2::CENTER_TOP,
            link,
            12.0,
            theme::TEXT,
        );
        let button = |ui: &mut Ui| {
            ui.allocate_response(egui::Vec2::splat(2.0 * RADIUS), Sense::CLICK).clicked()
        };
        ui::bare(ctx, "minimap", Align2::RIGHT_TOP, [-16.0, 16.0], button)
    }

    /// The whole land, with the homes of its monsters. Returns whether it is still open.
    pub(super) fn whole(&mut self, ctx: &Context, frame: &PlayFrame<'_>, orbit: &Orbit) -> bool {
        const SIDE: f32 = 520.0;
        let island = &frame.view.island;
        ui::dialog(ctx, "map", |ui| {
            ui.set_width(SIDE);
            let is_closed = ui::title(ui, &island.land().name);
            let (response, painter) = &ui.allocate_painter(egui::vec2(SIDE, SIDE), Sense::hover());
            let ((middle, whole), rect) = (extent(island), response.rect);
            let scroll =
                if response.hovered() { ui.input(|it| it.smooth_scroll_delta.y) } else { 0.0 };
            let zoom = self.zoom.unwrap_or((whole / FIRST_WIDTH).ln()) + scroll * 0.005;
            let zoom = *self.zoom.insert(zoom.min((whole / CLOSEST).ln()).max(0.0));
            // It zooms toward the player, as far as the edge of the land allows.
            let width = whole / zoom.exp();
            let slack = Vec2::splat((whole - width) / 2.0);
            let origin = flat(frame.here()).clamp(middle - slack, middle + slack);
            let (centre, points_per_metre) = (rect.center(), SIDE / width);
            let chart = MapView { painter, centre, origin, points_per_metre, radius: SIDE };
            let corners =
                [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
            chart.land(self.pictures(ctx, island), &corners);
            // Enough for any land that a map could make sense of.
            let homes = (1..=island.monster_count().min(2000))
                .filter_map(|id| island.monster(MonsterId(id)));
            homes.for_each(|(home, _)| {
                _ = painter.circle_filled(
                    chart.pinned(home),
                    3.5,
                    theme::MONSTER.gamma_multiply(0.55),
                )
            });
            chart.labels(frame.view, rect);
            chart.marks(frame, orbit, 2.2);
            let props = [(theme::CAST, "Doors"), (theme::EXPERIENCE, "Things to use")];
            let props = props.into_iter().filter(|_| !island.props().is_empty());
            ui.horizontal_wrapped(|ui| {
                for (colour, name) in [
                    (theme::GOLD, "Quests and their tasks"),
                    (theme::SHIELD, "Party"),
                    (theme::TEXT, "Players"),
                    (theme::NPC, "NPCs"),
                    (theme::MONSTER, "Monsters and their camps"),
                ]
                .into_iter()
                .chain(props)
                {
                    let words = egui::RichText::new(format!("• {name}  ")).color(colour);
                    ui.add(egui::Label::new(words).extend());
                }
                ui.add(egui::Label::new(ui::dim("The wheel zooms.")).extend());
            });
            !is_closed
        })
    }
}
