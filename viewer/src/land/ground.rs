//! The shape and colour of the ground and the sea.

use macroquad::math::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use waystone_core::content::{LandLook, Map};
use waystone_core::{Island, Length, Point, Rect, Terrain};

use super::{Detail, SIDE};
use crate::gfx::{Brush, Mesh, VisualRng, ease, metres, rgb};

/// East and south, in metres.
pub(crate) fn flat(place: Point) -> Vec2 {
    vec2(metres(place.x), metres(place.z))
}

/// The reverse of [`flat`].
pub(crate) fn point(place: Vec2) -> Point {
    let length = |metres: f32| Length::from_bits((metres * 65536.0) as i32);
    Point { x: length(place.x), z: length(place.y) }
}

/// An island's ground, in floats.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a>(pub(crate) &'a Island);

impl<'a> Ground<'a> {
    pub(crate) fn look(self) -> &'a LandLook {
        &self.0.land().look
    }

    /// The height of the very triangles that are drawn, so that feet neither sink nor float.
    pub(crate) fn height(self, place: Vec2) -> f32 {
        let grid = (place / metres(Terrain::CELL) + (Terrain::CELLS / 2) as f32)
            .clamp(Vec2::splat(-1.0), Vec2::splat(Terrain::CELLS as f32 + 1.0));
        let (cell, inside) = (grid.floor().as_ivec2(), grid - grid.floor());
        let at =
            |east, south| metres(self.0.terrain().corner_height(cell.x + east, cell.y + south));
        let (first, last) = (at(0, 0), at(1, 1));
        if inside.x > inside.y {
            first + (at(1, 0) - first) * inside.x + (last - at(1, 0)) * inside.y
        } else {
            first + (at(0, 1) - first) * inside.y + (last - at(0, 1)) * inside.x
        }
    }

    /// The point of the ground at `place`.
    pub(crate) fn at(self, place: Vec2) -> Vec3 {
        vec3(place.x, self.height(place), place.y)
    }

    /// The point of the ground or the sea, whichever is higher.
    pub(crate) fn surface(self, place: Vec2) -> Vec3 {
        vec3(place.x, self.height(place).max(0.0), place.y)
    }

    /// The rise for each metre east, and south.
    pub(crate) fn slope(self, place: Vec2) -> Vec2 {
        let rise = |way: Vec2| self.height(place + way * 0.5) - self.height(place - way * 0.5);
        vec2(rise(Vec2::X), rise(Vec2::Y))
    }

    /// Whether a hill stands between two points.
    pub(crate) fn hides(self, from: Vec3, to: Vec3) -> bool {
        (1..8).map(|step| from.lerp(to, step as f32 / 8.0)).any(|at| self.height(at.xz()) > at.y)
    }

    /// Where a ray first meets the ground or the sea, if it does within 80 m.
    pub(crate) fn meets(self, from: Vec3, direction: Vec3) -> Option<Vec2> {
        let mut points = (0..800).map(|step| from + direction * step as f32 * 0.1);
        points.find(|at| at.y <= self.surface(at.xz()).y).map(Vec3Swizzles::xz)
    }

    /// Whether the middle is paved, with a road to each gate. A map has roads of its own.
    pub(super) fn has_roads(self) -> bool {
        self.0.land().map.is_none()
    }

    /// The map, if it is the whole land. Its ground falls away into the sea, and that is no shore.
    fn whole_map(self) -> Option<Rect> {
        self.0.land().map.as_ref().filter(|map| !map.is_inset).map(Map::rect)
    }

    /// How far `place` is from the middle, or from the way to a gate.
    pub(super) fn off_road(self, place: Vec2) -> f32 {
        if !self.has_roads() {
            return f32::MAX;
        }
        let roads = self.0.gates().iter().map(|gate| {
            let gate = flat(gate.at);
            let along = (place.dot(gate) / gate.length_squared().max(0.01)).clamp(0.0, 1.0);
            place.distance(gate * along).min(place.distance(gate) - 1.6)
        });
        roads.fold(place.length() - 2.2, f32::min)
    }

    /// The colour of the ground at a point, before light.
    pub(crate) fn colour(self, at: Vec3) -> Vec3 {
        let (look, place) = (self.look(), at.xz());
        let patches = 0.6 * noise(place / 23.0) + 0.4 * noise(place / 6.5);
        let turf = rgb(look.ground) * vec3(0.8, 0.88, 0.92).lerp(vec3(1.26, 1.12, 0.98), patches);
        if self.whole_map().is_some_and(|map| !map.contains(point(place))) {
            return turf;
        }
        let trodden = 0.5 * ease(2.6, 0.2, self.off_road(place));
        let turf = turf.lerp(rgb(look.beach) * 0.8, trodden);
        let bare = ease(0.42, 0.62, self.slope(place).length()).max(ease(
            13.0,
            17.0,
            at.y + patches * 3.0 - 1.5,
        ));
        let dry = turf.lerp(rgb(look.rock), bare).lerp(rgb(look.beach), ease(1.25, 0.7, at.y));
        // A glowing sea lights its shore.
        dry + rgb(look.sea) * (self.glow() * 0.75 * ease(1.1, -0.2, at.y))
    }

    /// The colour of the sea over ground of this height, before light.
    pub(crate) fn sea_colour(self, floor: f32) -> Vec3 {
        let (sea, glow) = (rgb(self.look().sea), self.glow());
        if self.whole_map().is_some() {
            return sea;
        }
        let shallows =
            sea.lerp(vec3(0.55, 0.92, 0.88), 0.6).lerp(sea * 1.1 + vec3(0.1, 0.3, 0.1), glow);
        let water = shallows.lerp(sea, ease(0.0, -2.6, floor));
        water.lerp(Vec3::ONE, 0.55 * (1.0 - glow) * ease(-0.35, 0.1, floor))
    }

    pub(super) fn glow(self) -> f32 {
        self.look().glow.0 as f32 / 1000.0
    }

    /// Adds the chunk whose north-west corner is `corner`.
    pub(super) fn build(self, mesh: &mut Mesh, corner: Vec2, detail: Detail) {
        let cells = [16, 8, 4][detail as usize];
        let step = SIDE / cells as f32;
        let grid: Vec<(Vec3, Vec3)> = (0..(cells + 1) * (cells + 1))
            .map(|index| vec2((index % (cells + 1)) as f32, (index / (cells + 1)) as f32))
            .map(|offset| self.at(corner + offset * step))
            .map(|at| (at, self.colour(at)))
            .collect();
        let node = |column: usize, row: usize| grid[row * (cells + 1) + column];
        for (column, row) in (0..cells).flat_map(|row| (0..cells).map(move |column| (column, row)))
        {
            let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)]
                .map(|(east, south)| node(column + east, row + south));
            let mut rng = VisualRng::new(a.0.x as i32, a.0.z as i32);
            for facet in [[a, b, c], [a, c, d]] {
                self.facet(mesh, facet, rng.between(-1.0, 1.0));
            }
        }
        // A skirt hides the cracks beside a chunk at another level of detail.
        for along in 0..cells {
            let (next, end) = (along + 1, cells);
            for (a, b) in [
                (node(next, 0), node(along, 0)),
                (node(along, end), node(next, end)),
                (node(0, along), node(0, next)),
                (node(end, next), node(end, along)),
            ] {
                if a.0.y.max(b.0.y) > 0.0 {
                    let (colour, down) = (mesh.lit(a.1, Vec3::Y), Vec3::Y * 1.5);
                    mesh.blend(&[a.0 - down, b.0 - down, b.0, a.0].map(|at| (at, colour, 1.0)));
                }
            }
        }
    }

    /// Adds one triangle of ground, and of the sea over it. `random` varies its shade.
    fn facet(self, mesh: &mut Mesh, corners: [(Vec3, Vec3); 3], random: f32) {
        let [a, b, c] = corners.map(|corner| corner.0);
        if a.y.max(b.y).max(c.y) > 0.0 {
            // Slopes are overstated, so that gentle hills still show their shape.
            let normal = ((b - a).cross(c - a) * vec3(1.7, 1.0, 1.7)).normalize();
            let light = mesh.light.on(normal) * (1.0 + 0.022 * random);
            mesh.blend(&corners.map(|(at, colour)| (at, colour * light, 1.0)));
        }
        if a.y.min(b.y).min(c.y) < 0.0 {
            let glow = self.glow();
            mesh.with(Brush { glow, shimmer: 0.6 + 0.4 * glow, ..Brush::default() }, |mesh| {
                let corners = [a, b, c].map(|at| {
                    let crust = 1.0
                        - 0.55
                            * glow
                            * ease(0.45, 0.8, noise(at.xz() / 7.0))
                            * ease(-0.5, -2.0, at.y);
                    let colour = self.sea_colour(at.y) * crust * (1.0 + 0.035 * random);
                    (vec3(at.x, 0.0, at.z), mesh.lit(colour, Vec3::Y), 1.0)
                });
                mesh.blend(&corners);
            });
        }
    }
}

/// Smooth noise from 0 to 1, with a feature in about each unit square.
pub(super) fn noise(place: Vec2) -> f32 {
    let (cell, inside) = (place.floor().as_ivec2(), place - place.floor());
    let at = |east, south| VisualRng::new(cell.x + east, cell.y + south).roll();
    let edge = |south| at(0, south) + (at(1, south) - at(0, south)) * ease(0.0, 1.0, inside.x);
    edge(0) + (edge(1) - edge(0)) * ease(0.0, 1.0, inside.y)
}
