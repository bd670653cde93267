//! Floors and pools, laid on the ground.

use macroquad::math::{IVec2, Vec2, Vec3, vec2};
use waystone_core::Terrain;
use waystone_core::content::TileShape;

use super::tiles::{CORNERS, SIDES, Tiles, cells};
use super::{Detail, Ground};
use crate::gfx::{Brush, Mesh, VisualRng, metres, rgb};

/// Enough to be drawn over the ground, and too little to bury a foot or a shadow.
const LIFT: f32 = 0.015;

/// Adds a tile's floor, unless it has none or a wall stands on it.
pub(super) fn add(
    mesh: &mut Mesh,
    (tiles, ground): (&Tiles, Ground<'_>),
    cell: IVec2,
    detail: Detail,
) {
    let Some(kind) = tiles.floor(cell).filter(|_| tiles.wall(cell).is_none()) else { return };
    let (corner, colour) = (tiles.place(cell), rgb(kind.colour));
    let mut rng = VisualRng::new(cell.x, cell.y);
    let is_water = kind.shape == TileShape::Water;
    let is_walled = |side: &IVec2| tiles.wall(cell + *side).is_some();
    let shade = if SIDES.iter().any(is_walled) { 0.93 } else { 1.0 };
    let pieces = pieces(tiles, ground, cell, detail);
    let step = tiles.side / pieces as f32;
    mesh.with(Brush { shimmer: f32::from(is_water), ..Brush::default() }, |mesh| {
        for piece in cells(IVec2::ZERO, IVec2::splat(pieces)) {
            let places = CORNERS.map(|offset| corner + (piece + offset).as_vec2() * step);
            let tone = 1.0 + rng.between(-1.0, 1.0) * if is_water { 0.02 } else { 0.06 };
            mesh.face(&places.map(|at| ground.at(at) + Vec3::Y * LIFT), colour * shade * tone);
        }
    });
    let is_shore = |side: &IVec2| tiles.floor(cell + *side) != Some(kind) && !is_walled(side);
    for side in SIDES.iter().filter(|side| is_water && is_shore(side)) {
        kerb(mesh, ground, tiles.centre(cell), side.as_vec2() * tiles.side / 2.0);
    }
}

/// How many pieces a tile needs along each side. On a slope, each must lie within one of the
/// ground's cells, or the ground would show through it.
fn pieces(tiles: &Tiles, ground: Ground<'_>, cell: IVec2, detail: Detail) -> i32 {
    let level = ground.height(tiles.centre(cell));
    if CORNERS.iter().all(|&corner| ground.height(tiles.place(cell + corner)) == level) {
        return if detail == Detail::Far { 1 } else { (tiles.side as i32).max(1) };
    }
    let fits = |step: &f32| tiles.place(cell).extend(tiles.side) % *step == Vec3::ZERO;
    let step = [metres(Terrain::CELL), 1.0].into_iter().find(fits).unwrap_or(0.5);
    (tiles.side / step).round() as i32
}

/// Adds the stones along the side of a pool's tile that is `out` from its centre.
fn kerb(mesh: &mut Mesh, ground: Ground<'_>, centre: Vec2, out: Vec2) {
    let (right, inward) = (vec2(out.y, -out.x), -out.normalize());
    let colour = rgb(ground.look().rock)
        * VisualRng::new(centre.x as i32, centre.y as i32).between(1.0, 1.2);
    let at = |along: f32, (within, up): (f32, f32)| {
        ground.at(centre + out + right * along + inward * within) + Vec3::Y * up
    };
    for pair in [(-0.04, 0.0), (0.0, 0.12), (0.16, 0.12), (0.22, 0.0)].windows(2) {
        let (a, b) = (pair[0], pair[1]);
        mesh.face(&[at(-1.0, a), at(1.0, a), at(1.0, b), at(-1.0, b)], colour);
    }
}
