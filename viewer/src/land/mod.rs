//! What never moves: the ground, the sea, trees, tiles, gates and the sky.
//!
//! A land is cut into square chunks. Each is built when first seen, at the detail that its distance
//! needs, and then stays on the GPU.

mod buildings;
mod chunk;
mod fences;
mod floors;
mod gates;
mod ground;
mod roofs;
mod sky;
#[cfg(test)]
pub(crate) mod tests;
mod tiles;
mod trees;
mod walls;

use std::collections::HashMap;
use std::sync::Arc;

use macroquad::math::{IVec2, Vec2, Vec3Swizzles, ivec2, vec2};
use waystone_core::Island;

pub(crate) use self::buildings::BuildingId;
use self::chunk::Chunk;
pub(crate) use self::gates::{gate_colour, gate_light};
pub(crate) use self::ground::{Ground, flat, point};
pub(crate) use self::sky::motes;
pub(crate) use self::tiles::{Tiles, cells};
use crate::gfx::{Buffer, Camera, Fog, Gpu, Layer, Mesh, QualitySettings, metres, rgb};

/// The side of a chunk, in metres.
const SIDE: f32 = 32.0;
/// Past this many cached chunks, those out of sight are freed.
const MOST_KEPT: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Detail {
    Near,
    Middle,
    Far,
}

/// One land, ready to draw.
pub(crate) struct Land {
    pub(crate) island: Arc<Island>,
    pub(crate) tiles: Tiles,
    settings: QualitySettings,
    trees: HashMap<IVec2, Vec<Vec2>>,
    chunks: HashMap<(IVec2, Detail), Chunk>,
    /// Nearest first, so that little is drawn only to be covered.
    in_sight: Vec<(IVec2, Detail)>,
    /// Those of them with trees that may stand between the camera and its focus.
    in_the_way: Vec<(IVec2, Detail)>,
    stones: Buffer,
    stone_shadows: Buffer,
    sky: Buffer,
    heavens: Mesh,
}

impl Land {
    pub(crate) fn new(island: &Arc<Island>, settings: QualitySettings) -> Self {
        let mut trees: HashMap<_, Vec<_>> = HashMap::new();
        for tree in island.terrain().trees().map(flat) {
            trees.entry((tree / SIDE).floor().as_ivec2()).or_default().push(tree);
        }
        let (stones, shadows) = gates::stonework(island);
        Self {
            island: Arc::clone(island),
            tiles: Tiles::of(island),
            settings,
            trees,
            chunks: HashMap::new(),
            in_sight: Vec::new(),
            in_the_way: Vec::new(),
            stones: Buffer::of(&stones),
            stone_shadows: Buffer::of(&shadows),
            sky: Buffer::default(),
            heavens: sky::dome(&island.land().look),
        }
    }

    pub(crate) fn fog(&self, camera: &Camera, seconds: f32) -> Fog {
        let look = &self.island.land().look;
        let range = vec2(metres(look.fog_near), metres(look.fog_far));
        let range = range * (self.settings.horizon / range.y).min(1.0) + camera.fog_offset();
        Fog { colour: rgb(look.sky), range, seconds }
    }

    /// Finds the chunks that `camera` sees within `reach`, and builds those that are new.
    pub(crate) fn prepare(&mut self, camera: &Camera, reach: f32) {
        let ground = Ground(&self.island);
        let corner = |offset: f32| ((camera.eye.xz() + offset) / SIDE).floor().as_ivec2();
        let (low, high) = (corner(-reach), corner(reach));
        let mut seen = Vec::new();
        for place in (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| ivec2(x, z))) {
            let centre = ground.surface((place.as_vec2() + 0.5) * SIDE);
            let away = centre.distance(camera.eye);
            if away < reach + SIDE * 0.75 && camera.sees(centre, SIDE * 0.95) {
                seen.push((away, place));
            }
        }
        seen.sort_by(|a, b| a.0.total_cmp(&b.0));
        let detail = |away: f32| match self.settings.ground {
            [near, _] if away < near => Detail::Near,
            [_, middle] if away < middle => Detail::Middle,
            _ => Detail::Far,
        };
        self.in_sight = seen.into_iter().map(|(away, place)| (place, detail(away))).collect();
        let (eye, focus) = (camera.eye.xz(), camera.focus.xz());
        let (low, high) = (eye.min(focus) - SIDE - 4.0, eye.max(focus) + 4.0);
        let is_between = |corner: Vec2| corner.cmpge(low).all() && corner.cmple(high).all();
        self.in_the_way = self
            .in_sight
            .iter()
            .copied()
            .filter(|key| is_between(key.0.as_vec2() * SIDE))
            .collect();
        if self.chunks.len() > MOST_KEPT + self.in_sight.len() {
            self.chunks.retain(|key, _| self.in_sight.contains(key));
        }
        for &(place, detail) in &self.in_sight {
            let trees = self.trees.get(&place).map_or(&[][..], Vec::as_slice);
            let build = || Chunk::new((&self.tiles, ground), place.as_vec2() * SIDE, detail, trees);
            self.chunks.entry((place, detail)).or_insert_with(build);
        }
        let mut sky = self.heavens.clone();
        sky.vertices.iter_mut().for_each(|vertex| vertex.position += camera.eye);
        self.sky.fill(&sky);
    }

    fn seen(&self) -> impl Iterator<Item = &Chunk> {
        self.in_sight.iter().map(|key| &self.chunks[key])
    }

    /// Each piece of roof in sight, with its shadow and its `opacity`.
    fn roofs(
        &self,
        opacity: impl Fn(BuildingId) -> f32,
    ) -> impl Iterator<Item = (&[Buffer; 2], f32)> {
        self.seen().flat_map(|chunk| &chunk.roofs).map(move |(id, roof)| (roof, opacity(*id)))
    }

    /// Draws the walls, the roofs that are whole, the ground, and the shadows of what stands still.
    pub(crate) fn draw_ground(&self, gpu: &mut Gpu, opacity: impl Fn(BuildingId) -> f32) {
        let whole = Vec::from_iter(self.roofs(opacity).filter(|it| it.1 == 1.0).map(|it| it.0));
        gpu.draw(Layer::Solid, whole.iter().map(|[roof, _]| roof));
        gpu.draw(Layer::Walls, self.seen().map(|chunk| &chunk.walls).chain([&self.stones]));
        gpu.draw(Layer::Solid, self.seen().map(|chunk| &chunk.ground));
        let shadows = self.seen().map(|chunk| &chunk.shadows).chain([&self.stone_shadows]);
        gpu.draw(Layer::Shadow, shadows.chain(whole.iter().map(|[_, shadow]| shadow)));
    }

    /// Draws the trees, the sky wherever nothing else is, and then the trees and roofs that fade.
    pub(crate) fn draw_growth_and_sky(&self, gpu: &mut Gpu, opacity: impl Fn(BuildingId) -> f32) {
        gpu.draw(Layer::Solid, self.seen().flat_map(|chunk| [&chunk.trees, &chunk.undergrowth]));
        gpu.draw(Layer::Sky, [&self.sky]);
        gpu.draw(Layer::Ghost, self.in_the_way.iter().map(|key| &self.chunks[key].trees));
        for ([roof, _], opacity) in self.roofs(opacity).filter(|it| it.1 > 0.0 && it.1 < 1.0) {
            gpu.draw(Layer::Fading(opacity), [roof]);
        }
    }
}
