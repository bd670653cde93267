//! The minimap, and the map of the whole land. North is up.

use std::f32::consts::TAU;
use std::sync::Arc;

use egui_macroquad::egui::epaint::Vertex;
use egui_macroquad::egui::{
    self, Align2, Color32, ColorImage, Context, Mesh, Painter, Pos2, Rect, Sense, Shape,
    TextureHandle, TextureId, TextureOptions, Ui, pos2,
};
use macroquad::math::{Vec2, Vec3, vec2, vec3};
use waystone_core::{Island, MonsterId, Point, QuestStage, Terrain, UnitId, View};

use super::PlayFrame;
use crate::gfx::{Light, Orbit, metres, rgb};
use crate::land::{Ground, flat, gate_colour};
use crate::scene::radians;
use crate::ui::{self, badge, paint, theme};

/// The minimap's radius, on the screen and in metres.
const RADIUS: f32 = 84.0;
const RANGE: f32 = 44.0;
const TEXELS: usize = 384;

/// The picture of the land that the player is in.
#[derive(Default)]
pub(super) struct Map(Option<(Arc<Island>, TextureHandle)>);

/// The width of a land, in metres.
fn span() -> f32 {
    metres(Terrain::CELL) * Terrain::CELLS as f32
}

fn picture(island: &Island) -> ColorImage {
    let (ground, step) = (Ground(island), span() / TEXELS as f32);
    let light = Light::of(ground.look());
    // A dark land is brightened, so that its map can be read.
    let gain = 0.95 / light.on(Vec3::Y).max_element().max(0.2);
    let texel = |index: usize| {
        let place =
            (vec2((index % TEXELS) as f32, (index / TEXELS) as f32) + 0.5) * step - span() / 2.0;
        let (at, slope) = (ground.at(place), ground.slope(place) * 1.7);
        let lit = || ground.colour(at) * light.on(vec3(-slope.x, 1.0, -slope.y).normalize()) * gain;
        paint::colour(if at.y < 0.0 { ground.sea_colour(at.y) } else { lit() })
    };
    let mut image =
        ColorImage { size: [TEXELS; 2], pixels: (0..TEXELS * TEXELS).map(texel).collect() };
    for tree in island.terrain().trees() {
        let texel =
            ((flat(tree) + span() / 2.0) / step).as_uvec2().min([TEXELS as u32 - 1; 2].into());
        image[(texel.x as usize, texel.y as usize)] =
            paint::colour(rgb(ground.look().leaves) * 0.75);
    }
    image
}

/// A piece of the land, laid on the screen.
struct MapView<'a> {
    painter: &'a Painter,
    centre: Pos2,
    /// The place at its centre.
    origin: Vec2,
    points_per_metre: f32,
    /// How far from the centre a mark may be.
    radius: f32,
}

impl MapView<'_> {
    fn offset(&self, place: Point) -> egui::Vec2 {
        egui::Vec2::from((flat(place) - self.origin).to_array()) * self.points_per_metre
    }

    fn dot(&self, place: Point, radius: f32, colour: Color32) {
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
    fn pinned(&self, place: Point) -> Pos2 {
        let offset = self.offset(place);
        self.centre + offset * (self.radius / offset.length()).min(1.0)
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

    fn marks(&self, frame: &PlayFrame<'_>, orbit: &Orbit, size: f32) {
        let (view, island) = (frame.view, &frame.view.island);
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
        self.badges(frame.view);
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

impl Map {
    fn texture(&mut self, ctx: &Context, island: &Arc<Island>) -> TextureId {
        self.0.take_if(|(known, _)| !Arc::ptr_eq(known, island));
        let load = || {
            (Arc::clone(island), ctx.load_texture("map", picture(island), TextureOptions::LINEAR))
        };
        self.0.get_or_insert_with(load).1.id()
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
        let mut disc = Mesh::with_texture(self.texture(ctx, &frame.view.island));
        for side in 0..SIDES {
            let out = egui::Vec2::angled(side as f32 * TAU / SIDES as f32);
            let uv = pos2(0.5, 0.5) + (egui::vec2(origin.x, origin.y) + out * RANGE) / span();
            disc.vertices.push(Vertex { pos: centre + out * RADIUS, uv, color: Color32::WHITE });
        }
        (2..SIDES).for_each(|side| disc.add_triangle(0, side - 1, side));
        painter.add(disc);
        painter.circle_stroke(centre, RADIUS - 1.0, (5.0, theme::window().fill));
        painter.circle_stroke(centre, RADIUS + 3.0, theme::window().stroke);
        MapView { painter, centre, origin, points_per_metre: RADIUS / RANGE, radius: RADIUS - 3.0 }
            .marks(frame, orbit, 2.4);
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
        let texture = self.texture(ctx, island);
        ui::dialog(ctx, "map", |ui| {
            ui.set_width(SIDE);
            let is_closed = ui::title(ui, &island.land().name);
            let (response, painter) = &ui.allocate_painter(egui::vec2(SIDE, SIDE), Sense::hover());
            painter.image(
                texture,
                response.rect,
                Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                Color32::WHITE,
            );
            let (centre, points_per_metre) = (response.rect.center(), SIDE / span());
            let chart =
                MapView { painter, centre, origin: Vec2::ZERO, points_per_metre, radius: SIDE };
            // Enough for any land that a map could make sense of.
            let homes = (1..=island.monster_count().min(2000))
                .filter_map(|id| island.monster(MonsterId(id)));
            homes.for_each(|(home, _)| {
                _ = painter.circle_filled(
                    chart.pinned(home),
                    5.0,
                    theme::MONSTER.gamma_multiply(0.55),
                )
            });
            chart.marks(frame, orbit, 2.2);
            ui.horizontal(|ui| {
                for (colour, name) in [
                    (theme::GOLD, "Quests"),
                    (theme::SHIELD, "Party"),
                    (theme::TEXT, "Players"),
                    (theme::NPC, "NPCs"),
                    (theme::MONSTER, "Monsters and their camps"),
                ] {
                    ui.colored_label(colour, format!("• {name}  "));
                }
            });
            !is_closed
        })
    }
}
