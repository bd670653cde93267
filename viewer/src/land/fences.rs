//! Fences: posts and rails, or bars if they are too tall to look over.

use macroquad::math::{IVec2, Vec2, Vec3};

use super::Ground;
use super::tiles::{SIDES, Tiles};
use crate::gfx::{Mesh, VisualRng, metres, rgb};

const TALL: f32 = 1.8;
const BAR_GAP: f32 = 0.25;

/// Adds a tile's fence, if it has one, and its shadow.
pub(super) fn add(
    (mesh, shadows): (&mut Mesh, &mut Mesh),
    (tiles, ground): (&Tiles, Ground<'_>),
    cell: IVec2,
) {
    let Some(kind) = tiles.fence(cell) else { return };
    let (centre, height, mark) = (tiles.centre(cell), metres(kind.height), mesh.mark());
    let colour = rgb(kind.colour) * VisualRng::new(cell.x, cell.y).between(0.92, 1.08);
    let at = |place: Vec2, up: f32| ground.at(place) + Vec3::Y * up;
    let upright = |mesh: &mut Mesh, place: Vec2, radius: f32, height: f32| {
        mesh.rod((at(place, -0.1), radius), (at(place, height), radius), 4, colour);
    };
    upright(mesh, centre, 0.09, height + 0.08);
    let is_fence = |side: IVec2| tiles.fence(cell + side).is_some();
    let is_joined = |side: IVec2| is_fence(side) || tiles.wall(cell + side).is_some();
    // A fence that runs beside a wall has no rails to it.
    let is_railed = |side: IVec2| {
        let is_alongside = is_fence(side.perp()) && is_fence(-side.perp());
        is_fence(side) || is_joined(side) && !is_alongside
    };
    for side in SIDES.into_iter().filter(|&side| is_railed(side)) {
        let end = centre + side.as_vec2() * tiles.side / 2.0;
        for up in if height < TALL { [0.42, 0.85] } else { [0.1, 0.92] } {
            let [from, to] = [centre, end].map(|place| (at(place, height * up), 0.055));
            mesh.rod(from, to, 4, colour * 1.1);
        }
        let bars = if height < TALL { 0.0 } else { (tiles.side / 2.0 / BAR_GAP).round() };
        for bar in 0..bars as u32 {
            upright(mesh, centre.lerp(end, (bar as f32 + 0.5) / bars), 0.035, height);
        }
    }
    shadows.shadow(mesh, mark, ground.at(centre), ground.slope(centre));
}
