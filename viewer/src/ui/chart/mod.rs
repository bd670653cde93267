//! What every map draws: a piece of the land from above, with north up.

mod pictures;

use egui_macroquad::egui::epaint::Vertex;
use egui_macroquad::egui::{self, Color32, Mesh, Painter, Pos2};
use macroquad::math::Vec2;
use waystone_core::{Island, Point};

pub(crate) use self::pictures::{Pictures, span};
use super::theme;
use crate::land::flat;

/// The most that a minimap shows each way, in metres.
const RANGE: f32 = 44.0;

/// A minimap's radius in metres. A small mapped land is shown closer.
pub(crate) fn range(island: &Island) -> f32 {
    let side = island.land().map.as_ref().map(|map| flat(map.rect().size()).max_element());
    side.map_or(RANGE, |side| (side * 0.45).clamp(14.0, RANGE))
}

/// A piece of the land, laid on the screen.
pub(crate) struct MapView<'a> {
    pub(crate) painter: &'a Painter,
    pub(crate) centre: Pos2,
    /// The place at its centre.
    pub(crate) origin: Vec2,
    pub(crate) points_per_metre: f32,
    /// How far from the centre a mark may be.
    pub(crate) radius: f32,
}

impl MapView<'_> {
    pub(crate) fn offset(&self, place: Point) -> egui::Vec2 {
        egui::Vec2::from((flat(place) - self.origin).to_array()) * self.points_per_metre
    }

    pub(crate) fn dot(&self, place: Point, radius: f32, colour: Color32) {
        if self.offset(place).length() < self.radius {
            self.painter.circle(
                self.centre + self.offset(place),
                radius,
                colour,
                (1.0, theme::WELL),
            );
        }
    }

    /// Where `place` is, or the point of the rim toward it.
    pub(crate) fn pinned(&self, place: Point) -> Pos2 {
        let offset = self.offset(place);
        self.centre + offset * (self.radius / offset.length()).min(1.0)
    }

    /// Lays the land's pictures on a convex outline.
    pub(crate) fn land(&self, pictures: &Pictures, outline: &[Pos2]) {
        for (texture, ground) in &pictures.layers {
            let mut mesh = Mesh::with_texture(texture.id());
            for &pos in outline {
                let place = Pos2::from(self.origin.to_array())
                    + (pos - self.centre) / self.points_per_metre;
                let uv = ((place - ground.min) / ground.size()).to_pos2();
                mesh.vertices.push(Vertex { pos, uv, color: Color32::WHITE });
            }
            (2..outline.len() as u32).for_each(|corner| mesh.add_triangle(0, corner - 1, corner));
            self.painter.add(mesh);
        }
    }
}
