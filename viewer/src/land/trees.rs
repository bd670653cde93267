//! Trees, and the grass and pebbles between them.

use std::f32::consts::TAU;

use macroquad::math::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use waystone_core::content::TreeShape;

use super::ground::noise;
use super::{Detail, Ground, SIDE, Tiles};
use crate::gfx::{Brush, Mesh, VisualRng, ease, hex, rgb};

/// One tree being modelled, a little over 5 units tall with its foot at the origin.
struct Tree<'a> {
    mesh: &'a mut Mesh,
    at: Affine3A,
    rng: VisualRng,
    detail: Detail,
    trunk: Vec3,
    leaves: Vec3,
}

/// Adds the tree at `place`, and its shadow.
pub(super) fn plant(
    mesh: &mut Mesh,
    shadows: &mut Mesh,
    ground: Ground<'_>,
    place: Vec2,
    detail: Detail,
) {
    let (look, foot) = (ground.look(), ground.at(place));
    let mut rng = VisualRng::new((place.x * 8.0) as i32, (place.y * 8.0) as i32);
    let (size, turn) = (rng.between(0.8, 1.25), Quat::from_rotation_y(rng.roll() * TAU));
    let at = Affine3A::from_scale_rotation_translation(Vec3::splat(size), turn, foot);
    let leaves = rgb(look.leaves)
        * vec3(rng.between(0.95, 1.9), rng.between(1.05, 1.4), rng.between(0.9, 1.15));
    let is_pine = noise(place / 40.0) + foot.y * 0.02 + rng.roll() * 0.3 > 0.78;
    let grow = |mesh: &mut Mesh, detail| {
        let mut tree = Tree { mesh, at, rng, detail, trunk: rgb(look.trunk), leaves };
        match look.tree {
            TreeShape::Bare => tree.bare(),
            TreeShape::Pillar => tree.pillar(rgb(look.sea) * ground.glow().sqrt()),
            _ if is_pine => tree.pine(),
            _ => tree.oak(),
        }
    };
    mesh.with(Brush { stem: Some(place), ..Brush::default() }, |mesh| grow(mesh, detail));
    if detail != Detail::Far {
        let mut caster = Mesh::default();
        grow(&mut caster, if detail == Detail::Near { Detail::Middle } else { Detail::Far });
        let first = shadows.vertices.len();
        shadows.shadow(&caster, (0, 0), foot, ground.slope(place));
        for vertex in &mut shadows.vertices[first..] {
            vertex.position = ground.surface(vec2(vertex.position.x, vertex.position.z));
        }
    }
}

impl Tree<'_> {
    fn stem(&mut self, height: f32) {
        let (sides, profile): (_, &[_]) = match self.detail {
            Detail::Near => (6, &[(0.46, -0.3), (0.27, 0.45), (0.19, height)]),
            Detail::Middle => (4, &[(0.36, -0.3), (0.2, height)]),
            Detail::Far => (3, &[(0.45, -0.6), (0.0, height * 2.0)]),
        };
        self.mesh.lathe(self.at, sides, profile, self.trunk);
    }

    fn oak(&mut self) {
        self.stem(2.8);
        self.mesh.brush.sway = 0.7;
        let crown = [(0.0, -1.15), (1.35, -0.75), (1.75, 0.15), (1.1, 1.15), (0.0, 1.5)];
        let top = self.at * Affine3A::from_translation(Vec3::Y * 3.7);
        let (sides, profile): (_, &[_]) = match self.detail {
            Detail::Near => (7, &crown),
            Detail::Middle => (6, &[(0.0, -1.3), (1.8, -0.5), (1.4, 1.0), (0.0, 1.5)]),
            Detail::Far => (4, &[(0.0, -1.4), (2.1, -0.2), (0.9, 1.4)]),
        };
        self.mesh.lump(top, sides, profile, self.leaves, (0.2, &mut self.rng));
        if self.detail == Detail::Near {
            for (offset, shade) in [(vec3(1.25, -0.6, 0.3), 1.12), (vec3(-0.9, -0.35, -0.9), 0.92)]
            {
                let bough = top * Affine3A::from_translation(offset);
                let profile = [(0.0, -0.7), (0.95, -0.3), (0.8, 0.45), (0.0, 0.8)];
                self.mesh.lump(bough, 5, &profile, self.leaves * shade, (0.12, &mut self.rng));
            }
        }
    }

    fn pine(&mut self) {
        self.stem(1.9);
        self.mesh.brush.sway = 0.4;
        let needles = self.leaves * vec3(0.66, 0.8, 1.0);
        let (sides, tiers): (_, &[_]) = match self.detail {
            Detail::Near => (7, &[(1.7, 1.6, 4.2), (1.3, 3.0, 5.3), (0.85, 4.4, 6.6)]),
            Detail::Middle => (5, &[(1.7, 1.6, 4.8), (1.15, 3.6, 6.6)]),
            Detail::Far => (4, &[(1.8, 1.5, 6.6)]),
        };
        for &(radius, bottom, top) in tiers {
            let profile = [(0.0, bottom + 0.2), (radius, bottom), (0.0, top)];
            let profile = &profile[usize::from(self.detail != Detail::Near)..];
            self.mesh.lump(
                self.at,
                sides,
                profile,
                needles * (0.85 + bottom * 0.06),
                (0.1, &mut self.rng),
            );
        }
    }

    fn bare(&mut self) {
        let place = |local: Vec3| self.at.transform_point3(local);
        let fork = vec3(self.rng.between(-0.3, 0.3), 2.2, self.rng.between(-0.3, 0.3));
        let sides = if self.detail == Detail::Near { 5 } else { 3 };
        self.mesh.rod((place(Vec3::Y * -0.3), 0.4), (place(fork), 0.2), sides, self.trunk);
        for branch in 0..3 {
            let out = Vec2::from_angle(branch as f32 * 2.1 + self.rng.roll())
                * self.rng.between(0.5, 1.2);
            let elbow = fork + vec3(out.x, self.rng.between(0.7, 1.4), out.y);
            let tip = elbow + vec3(out.y * 0.4, self.rng.between(0.9, 1.6), -out.x * 0.4);
            let twig = elbow + vec3(out.x * 0.9, 0.45, out.y * 0.9);
            let root = (place(fork - Vec3::Y * 0.25), 0.18);
            if self.detail == Detail::Far {
                self.mesh.rod(root, (place(tip), 0.0), 3, self.trunk);
                continue;
            }
            self.mesh.rod(root, (place(elbow), 0.1), 3, self.trunk);
            self.mesh.rod((place(elbow), 0.1), (place(tip), 0.0), 3, self.leaves);
            if self.detail == Detail::Near {
                self.mesh.rod((place(elbow), 0.07), (place(twig), 0.0), 3, self.leaves);
            }
        }
    }

    fn pillar(&mut self, flame: Vec3) {
        let (is_whole, is_lit) = (self.rng.roll() < 0.55, self.rng.roll() < 0.4);
        let height = if is_whole { 4.4 } else { self.rng.between(1.2, 3.2) };
        let (sides, stone) = ([8, 5, 4][self.detail as usize], self.trunk);
        let rough = if is_whole { 0.0 } else { 0.07 };
        self.mesh.lump(
            self.at,
            sides,
            &[(0.4, -0.4), (0.33, height)],
            stone,
            (rough, &mut self.rng),
        );
        if self.detail == Detail::Far {
            return;
        }
        let plinth = [(0.62, -0.3), (0.62, 0.3), (0.46, 0.45)];
        self.mesh.with(Brush::default(), |mesh| mesh.lathe(self.at, 4, &plinth, stone * 0.85));
        if is_whole {
            let capital = [(0.35, height - 0.3), (0.7, height), (0.7, height + 0.22)];
            self.mesh.lathe(self.at, 4, &capital, stone * 0.9);
        }
        if is_whole && is_lit && flame != Vec3::ZERO {
            let fire = [(0.0, height + 0.3), (0.24, height + 0.6), (0.0, height + 1.25)];
            let brush = Brush { glow: 1.0, shimmer: 1.0, sway: 0.5, ..self.mesh.brush };
            self.mesh.with(brush, |mesh| mesh.lathe(self.at, 4, &fire, flame * 1.5 + 0.1));
        }
    }
}

/// Adds grass, flowers and pebbles to a chunk. None of them blocks movement.
pub(super) fn undergrowth(mesh: &mut Mesh, (tiles, ground): (&Tiles, Ground<'_>), corner: Vec2) {
    let look = ground.look();
    let is_lush = look.tree == TreeShape::Leafy;
    let mut rng = VisualRng::new(corner.x as i32 + 1, corner.y as i32);
    for _ in 0..if is_lush { 520 } else { 170 } {
        let place = corner + vec2(rng.roll(), rng.roll()) * SIDE;
        let (foot, random) = (ground.at(place), rng.roll());
        let thick = ease(0.25, 0.6, noise(place / 5.0));
        if foot.y < 1.0 || ground.off_road(place) < 1.3 || rng.roll() > 0.25 + thick {
            continue;
        }
        if !tiles.is_bare(place) {
            continue;
        }
        let at = Affine3A::from_rotation_translation(Quat::from_rotation_y(rng.roll() * TAU), foot);
        if random < if is_lush { 0.035 } else { 0.4 } {
            let size = rng.between(0.1, 0.3);
            let profile = [(size, -0.05), (size * 0.65, size * 0.6)];
            mesh.lump(
                at,
                5,
                &profile,
                rgb(look.rock) * rng.between(0.9, 1.3),
                (size * 0.2, &mut rng),
            );
        } else if random > 0.86 && is_lush {
            let petals = hex(rng.pick(&[0xfff6e0, 0xffd94a, 0xf08cb4, 0xb9a2ff]));
            tuft(mesh, foot, ground.colour(foot), &mut rng);
            mesh.lathe(at, 5, &[(0.0, 0.2), (0.065, 0.3)], petals);
        } else if random > 0.88 && ground.glow() > 0.0 {
            let shard = [(0.08, -0.02), (0.0, rng.between(0.15, 0.4))];
            let brush = Brush { glow: 1.0, shimmer: 1.0, ..Brush::default() };
            mesh.with(brush, |mesh| mesh.lathe(at, 3, &shard, rgb(look.sea)));
        } else {
            tuft(mesh, foot, ground.colour(foot) * if is_lush { 1.0 } else { 0.75 }, &mut rng);
        }
    }
}

fn tuft(mesh: &mut Mesh, foot: Vec3, colour: Vec3, rng: &mut VisualRng) {
    let (colour, turn) = (mesh.lit(colour, Vec3::Y), rng.roll() * TAU);
    for blade in 0..3 {
        let out = Vec2::from_angle(turn + blade as f32 * 2.1);
        let (out, across) = (vec3(out.x, 0.0, out.y), vec3(-out.y, 0.0, out.x) * 0.04);
        let tip = foot + out * rng.between(0.1, 0.22) + Vec3::Y * rng.between(0.18, 0.38);
        let root = |side: f32| (foot + out * 0.04 + across * side, colour * 0.8, 1.0);
        mesh.blend(&[root(-1.0), root(1.0), (tip, colour * vec3(1.3, 1.22, 1.05), 1.0)]);
        let last = mesh.vertices.len() as u32 - 1;
        mesh.vertices[last as usize].traits[1] = 160;
        mesh.indices.extend([last, last - 1, last - 2]);
    }
}
