//! Hipped roofs, which slope up from every edge of a building whatever its plan.

use macroquad::math::{Affine3A, IVec2, Vec2, Vec3, vec3};

use super::Ground;
use super::buildings::{BuildingId, PITCH};
use super::tiles::{CORNERS, Tiles};
use crate::gfx::{Mesh, VisualRng, hex, rgb};

/// How far the eaves stand out from the walls.
const OVERHANG: f32 = 0.4;
/// The depth of the board along the eaves.
const FASCIA: f32 = 0.14;

/// Adds the roof over one tile of a building, and its shadow.
pub(super) fn add(
    [mesh, shadows]: &mut [Mesh; 2],
    (tiles, ground): (&Tiles, Ground<'_>),
    id: BuildingId,
    cell: IVec2,
) {
    let Some(kind) = tiles.roof(cell) else { return };
    let (buildings, mark) = (&tiles.buildings, mesh.mark());
    let mut rng = VisualRng::new(id.0 as i32, 11);
    let colour = rgb(kind.colour) * vec3(rng.between(0.88, 1.08), rng.between(0.88, 1.2), 1.0);
    for quarter in CORNERS.map(|corner| cell * 2 + corner) {
        let nodes = CORNERS.map(|corner| quarter + corner);
        let (corners, depths) =
            (nodes.map(|node| point(tiles, id, node)), nodes.map(|node| buildings.depth(node)));
        // A hip or a valley runs along the steeper diagonal.
        let first = usize::from(depths[0].abs_diff(depths[2]) < depths[1].abs_diff(depths[3]));
        let course = depths.into_iter().min().unwrap_or(0);
        let tone = VisualRng::new(quarter.x, quarter.y).between(0.96, 1.04)
            * if course % 2 == 0 { 0.94 } else { 1.03 };
        for half in [[0, 1, 2], [0, 2, 3]] {
            mesh.face(&half.map(|corner| corners[(corner + first) % 4]), colour * tone);
        }
        for (a, b) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            if depths[a] == 0 && depths[b] == 0 {
                let (a, b, down) = (corners[a], corners[b], Vec3::Y * FASCIA);
                mesh.face(&[a - down, b - down, b, a], colour * 0.5);
            }
        }
    }
    if buildings.has_chimney(cell) {
        let at = Affine3A::from_translation(point(tiles, id, cell * 2 + 1));
        mesh.cuboid(at, Vec3::Y * 0.45, vec3(0.7, 1.9, 0.7), hex(0x8f8880));
        mesh.cuboid(at, Vec3::Y * 1.45, vec3(0.86, 0.16, 0.86), hex(0x6c6660));
    }
    let centre = tiles.centre(cell);
    shadows.shadow(mesh, mark, ground.at(centre), ground.slope(centre));
}

/// Where a building's roof is at `node`. One on its edge is moved out and down.
pub(super) fn point(tiles: &Tiles, id: BuildingId, node: IVec2) -> Vec3 {
    let buildings = &tiles.buildings;
    let is_outside =
        |corner: &IVec2| buildings.at((node - *corner).div_euclid(IVec2::splat(2))) != Some(id);
    let out: IVec2 = CORNERS.iter().filter(|it| is_outside(it)).map(|&it| 1 - it * 2).sum();
    let place = tiles.place(IVec2::ZERO) + node.as_vec2() * tiles.side / 2.0;
    let place: Vec2 = place + out.signum().as_vec2() * OVERHANG;
    let drop = if out == IVec2::ZERO { 0.0 } else { OVERHANG * PITCH };
    vec3(place.x, buildings.eaves(id) + 0.06 + buildings.rise(node) - drop, place.y)
}
