//! What both of the player's maps mark on the land.

use egui_macroquad::egui::{self, Color32, Mesh, Rect, Shape, StrokeKind};
use waystone_core::content::Barrier;
use waystone_core::{QuestStage, UnitId, View};

use super::PlayFrame;
use crate::gfx::Orbit;
use crate::land::gate_colour;
use crate::scene::{SceneObject, radians};
use crate::ui::chart::MapView;
use crate::ui::{badge, paint, theme};

impl MapView<'_> {
    /// Doors, structures, and the props that can be used or crafted at.
    fn fixtures(&self, frame: &PlayFrame<'_>, size: f32) {
        let view = frame.view;
        let place = |rect: waystone_core::Rect| {
            let (min, max) = (self.offset(rect.min), self.offset(rect.max));
            let is_inside = min.abs().max(max.abs()).length() < self.radius;
            let place = Rect::from_two_pos(self.centre + min, self.centre + max);
            is_inside
                .then(|| Rect::from_center_size(place.center(), place.size().max([2.5; 2].into())))
        };
        for (prop, place) in view.island.props().iter().filter_map(|it| Some((it, place(it.rect)?)))
        {
            let entity = SceneObject::Prop(prop.id);
            let is_open = view.prop_state(prop).is_open;
            if prop.is_door {
                self.painter.rect_filled(
                    place,
                    0.0,
                    theme::CAST.gamma_multiply(if is_open { 0.3 } else { 1.0 }),
                );
            } else if frame.usable(entity).is_some() || frame.is_station(entity) {
                let corners =
                    [egui::Vec2::UP, egui::Vec2::RIGHT, egui::Vec2::DOWN, egui::Vec2::LEFT];
                let corners = corners.map(|way| place.center() + way * size * 1.7).to_vec();
                let colour = if is_open { theme::DIM } else { theme::EXPERIENCE };
                self.painter.add(Shape::convex_polygon(corners, colour, (1.0, theme::WELL)));
            } else if prop.blocks.stops(Barrier::FEET) {
                self.painter.rect_filled(place, 1.0, Color32::from_black_alpha(110));
            }
        }
        for (it, place) in view.structures().filter_map(|(_, it)| Some((it, place(it.rect)?))) {
            let edge = if it.owner == frame.me.sheet.name { Color32::WHITE } else { theme::WELL };
            let fill = if it.is_stowed { Color32::TRANSPARENT } else { theme::STRUCTURE };
            self.painter.rect(place, 0.0, fill, (1.0, edge), StrokeKind::Outside);
        }
    }

    /// Quest badges, with the most urgent on top. One that is ready to turn in stays at the rim.
    fn badges(&self, view: &View) {
        let npcs = view.island.npcs().iter();
        let mut badges =
            Vec::from_iter(npcs.filter_map(|npc| Some((badge::of(view, npc.id)?, npc.at))));
        badges.sort_by_key(|&(stage, _)| stage);
        for (stage, at) in badges {
            if stage == QuestStage::Ready || self.offset(at).length() < self.radius {
                badge::paint(self.painter, self.pinned(at), 6.0, stage);
            }
        }
    }

    pub(super) fn marks(&self, frame: &PlayFrame<'_>, orbit: &Orbit, size: f32) {
        let (view, island) = (frame.view, &frame.view.island);
        self.fixtures(frame, size);
        island.npcs().iter().for_each(|npc| self.dot(npc.at, size, theme::NPC));
        view.piles.iter().for_each(|(_, pile)| self.dot(pile.at, size * 0.8, theme::GOLD));
        for unit in view.units.iter().filter(|unit| unit.id != frame.unit.id && unit.is_alive()) {
            let at = unit.body.position;
            match unit.id {
                UnitId::Player(id) if frame.is_mate(id) => {
                    _ = self.painter.circle(
                        self.pinned(at),
                        size * 1.3,
                        theme::SHIELD,
                        (1.0, theme::WELL),
                    )
                }
                id => self.dot(at, size, theme::name_colour(view, id)),
            }
        }
        for gate in island.gates() {
            let colour = paint::colour(gate_colour(island, gate));
            self.painter.circle(self.pinned(gate.at), size * 1.6, colour, (1.5, Color32::WHITE));
        }
        self.quest_marks(view);
        self.badges(view);
        let me = self.centre + self.offset(frame.here());
        let toward = |yaw: f32, length: f32| me + egui::vec2(yaw.sin(), yaw.cos()) * length;
        let mut sight = Mesh::default();
        sight.colored_vertex(me, Color32::from_white_alpha(110));
        [-0.6, 0.6].into_iter().for_each(|side| {
            sight.colored_vertex(toward(orbit.yaw + side, 52.0), Color32::TRANSPARENT)
        });
        sight.add_triangle(0, 1, 2);
        self.painter.add(sight);
        let yaw = radians(frame.unit.body.yaw);
        let arrow = vec![toward(yaw, 9.0), toward(yaw - 2.4, 7.0), toward(yaw + 2.4, 7.0)];
        self.painter.add(Shape::convex_polygon(arrow, Color32::WHITE, (1.5, theme::WELL)));
    }
}
