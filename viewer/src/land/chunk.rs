//! The meshes of one square of a land.

use std::collections::BTreeMap;

use macroquad::math::Vec2;

use super::{BuildingId, Detail, Ground, Tiles, fences, floors, roofs, trees, walls};
use crate::gfx::{Buffer, Light, Mesh};

/// A chunk with more tiles of wall than this, as in a maze, has its trim only when it is near.
const MOST_TRIMMED: usize = 200;

/// One chunk at one level of detail.
pub(super) struct Chunk {
    pub(super) ground: Buffer,
    pub(super) trees: Buffer,
    pub(super) undergrowth: Buffer,
    pub(super) shadows: Buffer,
    pub(super) walls: Buffer,
    /// Its part of each roof, and the shadow of that.
    pub(super) roofs: Vec<(BuildingId, [Buffer; 2])>,
}

impl Chunk {
    /// The chunk whose north-west corner is `corner`, with trees at `places`.
    pub(super) fn new(
        land: (&Tiles, Ground<'_>),
        corner: Vec2,
        detail: Detail,
        places: &[Vec2],
    ) -> Self {
        let (tiles, terrain) = land;
        let empty = || Mesh::new(Light::of(terrain.look()));
        let mut meshes = [(); 5].map(|()| empty());
        let [ground, trees, undergrowth, shadows, walls] = &mut meshes;
        let mut roofs = BTreeMap::new();
        let count = tiles.in_chunk(corner).filter(|&cell| tiles.wall(cell).is_some()).count();
        let is_fine = detail == Detail::Near || detail == Detail::Middle && count <= MOST_TRIMMED;
        for cell in tiles.in_chunk(corner) {
            floors::add(ground, land, cell, detail);
            walls::add((walls, shadows), land, cell, is_fine);
            fences::add((walls, shadows), land, cell);
            if let Some(id) = tiles.buildings.at(cell) {
                roofs::add(roofs.entry(id).or_insert_with(|| [empty(), empty()]), land, id, cell);
            }
        }
        // Floors lie on the finest ground, and a coarser one would rise through them.
        terrain.build(
            ground,
            corner,
            if ground.indices.is_empty() { detail } else { Detail::Near },
        );
        if detail == Detail::Far {
            *shadows = empty();
        }
        for &place in places {
            trees::plant(trees, shadows, terrain, place, detail);
        }
        if detail == Detail::Near {
            trees::undergrowth(undergrowth, land, corner);
        }
        let [ground, trees, undergrowth, shadows, walls] = meshes.each_ref().map(Buffer::of);
        let roofs = roofs.iter().map(|(&id, meshes)| (id, meshes.each_ref().map(Buffer::of)));
        Self { ground, trees, undergrowth, shadows, walls, roofs: roofs.collect() }
    }
}
