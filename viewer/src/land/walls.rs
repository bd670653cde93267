//! Walls. One under a roof is a house's, a tall one in the open is a rampart, and the rest are
//! plain masonry.

use macroquad::math::{Affine3A, IVec2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use waystone_core::content::TileKind;

use super::Ground;
use super::tiles::{CORNERS, SIDES, Tiles};
use crate::gfx::{Brush, Light, Mesh, VisualRng, hex, metres, rgb};

const TIMBER: Vec3 = hex(0x5b4230);
/// A wall in the open that is this tall has battlements.
const RAMPART: f32 = 3.5;
/// How far a wall goes into the ground, which is coarser far from the camera.
const FOOTING: f32 = 0.4;

/// One side of a tile of wall, as it is seen from outside.
struct Face<'a> {
    mesh: &'a mut Mesh,
    /// The ground at its left and its right.
    feet: [Vec3; 2],
    out: Vec3,
    width: f32,
    /// Where it begins and ends, above the ground.
    bottom: f32,
    top: f32,
    rng: VisualRng,
}

/// Adds a tile's wall or lintel, if it has one, and its shadow. Only a fine one has trim.
pub(super) fn add(
    (mesh, shadows): (&mut Mesh, &mut Mesh),
    (tiles, ground): (&Tiles, Ground<'_>),
    cell: IVec2,
    is_fine: bool,
) {
    let wall = tiles.wall(cell).map(|kind| (kind, 0.0)).or_else(|| tiles.lintel(cell));
    let Some((kind, bottom)) = wall else { return };
    let (is_lintel, is_house) = (bottom > 0.0, tiles.roof(cell).is_some());
    let is_rampart = !is_house && !ground.0.is_dungeon() && metres(kind.height) >= RAMPART;
    let colour = rgb(kind.colour) * VisualRng::new(cell.x, cell.y).between(0.975, 1.025);
    let top = |cell, kind: &TileKind, foot: Vec3| foot.with_y(tiles.wall_top(cell, kind, foot.y));
    mesh.brush = Brush { stem: is_lintel.then(|| tiles.centre(cell)), ..Brush::default() };

    let feet = CORNERS.map(|corner| ground.at(tiles.place(cell + corner)));
    let cap = if is_house { TIMBER * 1.25 } else { colour * if is_rampart { 0.9 } else { 0.62 } };
    mesh.face(&feet.map(|foot| top(cell, kind, foot)), cap);
    if is_lintel {
        mesh.face(&[3, 2, 1, 0].map(|corner| feet[corner] + Vec3::Y * bottom), colour * 0.7);
    }
    for side in SIDES {
        let (out, next) = (side.as_vec2(), cell + side);
        let end =
            |way: f32| tiles.centre(cell) + (out + vec2(out.y, -out.x) * way) * tiles.side / 2.0;
        let feet = [-1.0, 1.0].map(|way| ground.at(end(way)));
        let tops = feet.map(|foot| top(cell, kind, foot));
        let covers = |other| (0..2).all(|end| top(next, other, feet[end]).y >= tops[end].y);
        if tiles.wall(next).is_some_and(covers) {
            continue;
        }
        let out = vec3(out.x, 0.0, out.y);
        let lit = mesh.lit(colour, out);
        let base = |end: usize| feet[end] + Vec3::Y * if is_lintel { bottom } else { -FOOTING };
        // The foot of a wall gets less of the sky's light.
        let low = if is_lintel { lit } else { lit * 0.8 };
        mesh.blend(&[
            (base(0), low, 1.0),
            (base(1), low, 1.0),
            (tops[1], lit, 1.0),
            (tops[0], lit, 1.0),
        ]);
        if out.dot(Light::SUN) < 0.0 {
            let cast = |at: Vec3, foot: Vec3| {
                ground.at(at.xz() - Light::SUN.xz() / Light::SUN.y * (at.y - foot.y).max(0.0))
            };
            let corners = [(base(0), 0), (tops[0], 0), (tops[1], 1), (base(1), 1)];
            shadows.shade(corners.map(|(at, end)| cast(at, feet[end])));
        }
        let is_inner = tiles.lintel(next).is_some();
        let top = (tops[0].y - feet[0].y).min(tops[1].y - feet[1].y);
        let rng = VisualRng::new(cell.x * 3 + side.x, cell.y * 3 + side.y);
        let mut face = Face { mesh, feet, out, width: tiles.side, bottom, top, rng };
        if is_rampart && !is_inner {
            face.merlons(colour);
        }
        let is_straight = |way: i32| tiles.wall(cell + side.perp() * way).is_some();
        let ends = [1, -1].map(is_straight);
        match (is_fine, is_house) {
            (false, _) => {}
            (true, false) => face.stones(colour),
            (true, true) => {
                let is_due = (cell.x + cell.y) % (3.0 / tiles.side).ceil() as i32 == 0;
                face.timbers(ends, is_due && tiles.buildings.is_outer(cell));
            }
        }
    }
    mesh.brush = Brush::default();
}

impl Face<'_> {
    /// A rectangle that stands `proud` of the wall. It is measured from the left and from the ground.
    fn patch(&mut self, [left, right]: [f32; 2], [low, high]: [f32; 2], proud: f32, colour: Vec3) {
        let (low, high) = (low.max(self.bottom), high.min(self.top));
        let at = |along: f32, up: f32| {
            let foot = self.feet[0].lerp(self.feet[1], (along / self.width).clamp(0.0, 1.0));
            foot + Vec3::Y * up + self.out * proud
        };
        if low < high {
            let corners = [at(left, low), at(right, low), at(right, high), at(left, high)];
            self.mesh.face(&corners, colour);
        }
    }

    /// A plinth, a coping, and a scatter of stones that are lighter or darker than the rest.
    fn stones(&mut self, colour: Vec3) {
        const COURSE: f32 = 0.45;
        let whole = [0.0, self.width];
        self.patch(whole, [0.0, 0.35], 0.02, colour * 0.68);
        self.patch(whole, [self.top - 0.25, self.top], 0.02, colour * 1.1);
        for course in 1..((self.top - 0.25) / COURSE) as u32 {
            for metre in 0..self.width.ceil() as u32 {
                if self.rng.roll() < 0.42 {
                    let (left, low) =
                        (metre as f32 + self.rng.between(0.0, 0.35), course as f32 * COURSE);
                    let tone = self.rng.pick(&[0.74, 0.8, 1.02, 1.08]);
                    self.patch(
                        [left, left + 0.65],
                        [low, low + COURSE - 0.08],
                        0.02,
                        colour * tone,
                    );
                }
            }
        }
    }

    /// A timber frame on a stone plinth. `goes_on` says whether the wall does, to the left and right.
    fn timbers(&mut self, goes_on: [bool; 2], wants_window: bool) {
        const BEAM: f32 = 0.14;
        let (width, top) = (self.width, self.top);
        self.patch([0.0, width], [0.0, 0.42], 0.035, hex(0x7d7870));
        self.patch([0.0, width], [top - 0.55, top - 0.55 + BEAM], 0.02, TIMBER);
        if self.bottom > 0.0 {
            return self.patch([0.0, width], [self.bottom, self.bottom + 0.2], 0.03, TIMBER);
        }
        let has_window = wants_window && goes_on == [true; 2] && top > 2.4 && width >= 1.0;
        for (post, goes_on) in [[0.0, BEAM], [width - BEAM, width]].into_iter().zip(goes_on) {
            if !goes_on || has_window {
                self.patch(post, [0.0, top], 0.025, TIMBER);
            }
        }
        if has_window {
            self.patch([0.0, width], [1.1, 2.15], 0.02, TIMBER);
            for pane in [[BEAM, width / 2.0 - 0.03], [width / 2.0 + 0.03, width - BEAM]] {
                for row in [[1.22, 1.6], [1.66, 2.04]] {
                    self.patch(pane, row, 0.04, hex(0x8fb4cc));
                }
            }
        }
    }

    fn merlons(&mut self, colour: Vec3) {
        let count = self.width.round().max(1.0);
        let (along, thick) =
            ((self.feet[1] - self.feet[0]).xz().abs() / count, self.out.xz().abs());
        let size: Vec2 = along * 0.52 + thick * 0.24;
        for merlon in 0..count as u32 {
            let foot = self.feet[0].lerp(self.feet[1], (merlon as f32 + 0.5) / count);
            let centre = foot - self.out * 0.125 + Vec3::Y * (self.top + 0.25);
            self.mesh.cuboid(Affine3A::IDENTITY, centre, vec3(size.x, 0.6, size.y), colour);
        }
    }
}
