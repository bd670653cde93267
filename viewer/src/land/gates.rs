//! Gates, and the paving that leads to them.

use std::f32::consts::TAU;

use macroquad::math::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use waystone_core::{Gateway, Island};

use super::{Ground, flat};
use crate::gfx::{Brush, Camera, Light, Mesh, VisualRng, metres, rgb};

/// The colour of the sky beyond a gate.
fn sky_beyond(island: &Island, gate: &Gateway) -> Vec3 {
    island.content().lands.get(&gate.leads_to).map_or(Vec3::ONE, |land| rgb(land.look.sky))
}

/// The hue of the sky beyond a gate, made vivid enough to shine.
pub(crate) fn gate_colour(island: &Island, gate: &Gateway) -> Vec3 {
    let sky = sky_beyond(island, gate) + 0.004;
    (sky / sky.max_element()).powf(1.5)
}

fn slab_radius(island: &Island) -> f32 {
    metres(island.content().world.gate_reach) + 0.25
}

/// All the stones of a land, and their shadows.
pub(super) fn stonework(island: &Island) -> (Mesh, Mesh) {
    let ground = Ground(island);
    let (mut mesh, mut shadows) = (Mesh::new(Light::of(ground.look())), Mesh::default());
    let (rock, radius) = (rgb(ground.look().rock) * 1.12 + 0.03, slab_radius(island));
    let mut rng = VisualRng::new(3, 4);
    for gate in island.gates() {
        let (centre, light) = (flat(gate.at), gate_colour(island, gate));
        let (foot, mark) = (ground.at(centre), mesh.mark());
        // A gap in the ring faces the middle of the land.
        let facing = (-centre.x).atan2(-centre.y);
        let ring = |turn: f32, out: f32| {
            let turn = Quat::from_rotation_y(facing + turn * TAU);
            Affine3A::from_rotation_translation(turn, foot + turn * Vec3::Z * out)
        };
        for stone in 0..6 {
            let at = ring((stone as f32 + 0.5) / 6.0, radius + 1.15);
            let is_tall = matches!(stone, 2 | 3);
            let height = if is_tall { 3.3 } else { rng.between(1.5, 2.2) };
            let profile = [(0.46, -0.6), (0.5, height * 0.45), (0.36, height)];
            let slender = at * Affine3A::from_scale(vec3(1.0, 1.0, 0.62));
            mesh.lump(slender, 4, &profile, rock * rng.between(0.9, 1.1), (0.04, &mut rng));
            let rune = at
                * Affine3A::from_scale_rotation_translation(
                    vec3(0.42, 1.0, 1.0),
                    Quat::IDENTITY,
                    Vec3::Y * height * 0.55,
                );
            mesh.glowing(|mesh| {
                mesh.lathe(rune, 4, &[(0.0, -0.5), (0.38, 0.0), (0.0, 0.5)], light)
            });
        }
        let lintel = ring(0.5, (radius + 1.15) * 0.866);
        mesh.cuboid(lintel, Vec3::Y * 3.48, vec3(radius + 2.3, 0.5, 0.8), rock);
        shadows.shadow(&mesh, mark, foot, ground.slope(centre));

        let at = Affine3A::from_translation(foot);
        mesh.lathe(at, 12, &[(radius + 0.4, -0.5), (radius + 0.3, 0.07)], rock * 0.8);
        let brush = Brush { glow: 1.0, shimmer: 1.0, ..Brush::default() };
        mesh.with(brush, |mesh| {
            mesh.lathe(at, 12, &[(radius, 0.0), (radius, 0.09)], light);
            mesh.lathe(
                at,
                12,
                &[(radius - 0.12, 0.0), (radius - 0.12, 0.11)],
                sky_beyond(island, gate),
            );
        });

        let (length, way) = (centre.length(), centre.normalize_or_zero());
        let steps = ((length - radius - 3.4) / 0.52).max(0.0) as u32;
        for step in (0..steps).filter(|_| ground.has_roads()) {
            let aside =
                way.perp() * (rng.between(0.3, 0.45) * if step % 2 == 0 { 1.0 } else { -1.0 });
            flagstone(&mut mesh, ground, way * (3.0 + step as f32 * 0.52) + aside, 0.42, &mut rng);
        }
    }
    if !ground.has_roads() {
        return (mesh, shadows);
    }
    flagstone(&mut mesh, ground, Vec2::ZERO, 0.7, &mut rng);
    for (out, count) in [(1.2, 7), (2.12, 13)] {
        for stone in 0..count {
            let place = Vec2::from_angle(stone as f32 * TAU / count as f32) * out;
            flagstone(&mut mesh, ground, place, 0.47, &mut rng);
        }
    }
    (mesh, shadows)
}

fn flagstone(mesh: &mut Mesh, ground: Ground<'_>, place: Vec2, radius: f32, rng: &mut VisualRng) {
    let colour =
        rgb(ground.look().rock).lerp(rgb(ground.look().beach), 0.35) * rng.between(1.0, 1.2);
    let turn = rng.roll() * TAU;
    let corners: [Vec3; 6] = std::array::from_fn(|side| {
        let out =
            Vec2::from_angle(turn - side as f32 * TAU / 6.0) * radius * rng.between(0.88, 1.08);
        ground.at(place + out) + Vec3::Y * 0.03
    });
    mesh.face(&corners, colour);
}

/// Adds the light that rises from each gate.
pub(crate) fn gate_light(translucent: &mut Mesh, island: &Island, camera: &Camera, seconds: f32) {
    const SIDES: usize = 12;
    let radius = slab_radius(island) - 0.05;
    for gate in island.gates() {
        let (foot, colour) =
            (Ground(island).at(flat(gate.at)) + Vec3::Y * 0.1, gate_colour(island, gate));
        if !camera.sees(foot, 5.0) {
            continue;
        }
        for side in 0..SIDES {
            let [(a, a_top), (b, b_top)] = [side, (side + 1) % SIDES].map(|side| {
                let turn = (side as f32 + 0.5) * TAU / SIDES as f32;
                let at = foot + Vec2::from_angle(turn).extend(0.0).xzy() * radius;
                (at, at + Vec3::Y * (2.3 + 0.6 * (seconds * 1.7 + turn * 3.0).sin()))
            });
            translucent.blend(&[
                (a, colour, 0.5),
                (b, colour, 0.5),
                (b_top, colour, 0.0),
                (a_top, colour, 0.0),
            ]);
        }
        let mut rng = VisualRng::new(5, 6);
        for _ in 0..14 {
            let rise = (seconds * rng.between(0.15, 0.3) + rng.roll()).fract();
            let round =
                Vec2::from_angle(rng.roll() * TAU + rise * 4.0) * radius * rng.between(0.3, 0.9);
            let at = foot + vec3(round.x, rise * 3.6, round.y);
            let place = |x, y| at + (camera.right * x + camera.up * y) * 0.1 * (1.0 - rise);
            translucent.spot(colour.lerp(Vec3::ONE, 0.6), 1.0, place);
        }
    }
}
