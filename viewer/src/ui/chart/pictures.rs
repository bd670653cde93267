//! A land as it is seen from above, with all that never changes.

use std::sync::Arc;

use egui_macroquad::egui::{
    Color32, ColorImage, Context, Rect, TextureHandle, TextureOptions, pos2,
};
use macroquad::math::{IVec2, Vec2, Vec3, vec2, vec3};
use waystone_core::{Island, Terrain};

use crate::gfx::{Light, metres, rgb};
use crate::land::{Ground, Tiles, cells, flat};
use crate::ui::paint;

const TEXELS: usize = 384;

pub(crate) struct Pictures {
    pub(crate) island: Arc<Island>,
    /// From the bottom up, each with the ground that it covers, in metres.
    pub(super) layers: Vec<(TextureHandle, Rect)>,
}

impl Pictures {
    pub(crate) fn of(ctx: &Context, island: &Arc<Island>) -> Self {
        let covering =
            |min: Vec2, max: Vec2| Rect::from_min_max(pos2(min.x, min.y), pos2(max.x, max.y));
        let (half, tiles) = (Vec2::splat(span() / 2.0), Tiles::of(island));
        let ground = ctx.load_texture("map", picture(island), TextureOptions::LINEAR);
        let plan = island.land().map.as_ref().map(|_| {
            let texture = ctx.load_texture("plan", plan(&tiles), TextureOptions::NEAREST);
            (texture, covering(tiles.place(IVec2::NEG_ONE), tiles.place(tiles.size + 1)))
        });
        let layers = [(ground, covering(-half, half))].into_iter().chain(plan).collect();
        Self { island: Arc::clone(island), layers }
    }
}

/// A texel for each tile. The border is clear, since it is repeated beyond the edge.
fn plan(tiles: &Tiles) -> ColorImage {
    let texel = |cell| {
        // Walls are dark and floors light, whatever their colours, so that rooms can be told.
        let wall = tiles.wall(cell).map(|kind| rgb(kind.colour) * 0.22);
        let fence = || tiles.fence(cell).map(|kind| rgb(kind.colour) * 0.7);
        let floor =
            || tiles.floor(cell).or(tiles.roof(cell)).map(|kind| rgb(kind.colour) * 0.85 + 0.2);
        wall.or_else(fence).or_else(floor).map_or(Color32::TRANSPARENT, paint::colour)
    };
    let size = (tiles.size + 2).to_array().map(|side| side as usize);
    ColorImage { size, pixels: cells(IVec2::NEG_ONE, tiles.size + 1).map(texel).collect() }
}

/// The width of a land, in metres.
pub(crate) fn span() -> f32 {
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
