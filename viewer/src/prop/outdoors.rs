//! Shapes that are found out of doors. A node that is used up shrinks to a stump or to rubble.

use std::f32::consts::TAU;

use macroquad::math::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use super::{DARK_WOOD, Model, STONE, WOOD};
use crate::gfx::{Brush, hex};

/// So many places round a circle.
fn ring(count: u32, radius: f32) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |step| Vec2::from_angle(0.4 + step as f32 * TAU / count as f32) * radius)
}

/// Shrinks whatever is modelled next as the piece is used up. Returns whether any of it is left.
fn dwindle(model: &mut Model<'_>) -> bool {
    model.at *= Affine3A::from_scale(Vec3::splat(1.0 - model.open));
    model.open < 0.98
}

pub(super) fn fire(model: &mut Model<'_>) {
    model.lathe([0.0; 3], 8, &[(0.42, 0.0), (0.36, 0.05)], hex(0x2a2422));
    for at in ring(8, 0.41) {
        let colour = STONE * model.rng.between(0.7, 1.0);
        model.lump([at.x, 0.0, at.y], 5, &[(0.12, 0.0), (0.08, 0.15)], colour);
    }
    for at in ring(4, 0.3) {
        model.rod([at.x, 0.04, at.y], [0.0, 0.3, 0.0], 0.05, DARK_WOOD);
    }
    flames(model);
}

/// They go out as the piece is used up.
pub(super) fn flames(model: &mut Model<'_>) {
    if dwindle(model) {
        model.mesh.brush = Brush { glow: 1.0, shimmer: 1.0, sway: 0.7, ..model.mesh.brush };
        model.lump([0.0; 3], 5, &[(0.0, 0.1), (0.2, 0.35), (0.0, 1.0)], model.colour);
        for at in ring(3, 0.13) {
            let colour = model.colour.lerp(hex(0xffe98a), 0.7);
            model.lump([at.x, 0.0, at.y], 4, &[(0.0, 0.1), (0.13, 0.28), (0.0, 0.62)], colour);
        }
    }
}

pub(super) fn well(model: &mut Model<'_>) {
    model.lathe([0.0; 3], 10, &[(0.47, 0.0), (0.45, 0.26)], model.colour * 0.85);
    model.lathe([0.0; 3], 10, &[(0.5, 0.26), (0.5, 0.32)], model.colour);
    model.lathe([0.0; 3], 10, &[(0.36, 0.32), (0.36, 0.325)], hex(0x1f3f5c));
    for x in [-0.42, 0.42] {
        model.rod([x, 0.3, 0.0], [x, 0.84, 0.0], 0.07, DARK_WOOD);
    }
    model.rod([-0.46, 0.66, 0.0], [0.46, 0.66, 0.0], 0.06, WOOD);
    model.rod([0.0, 0.52, 0.0], [0.0, 0.66, 0.0], 0.015, hex(0xd8c9a4));
    model.lathe([0.0; 3], 6, &[(0.055, 0.43), (0.075, 0.52)], WOOD);
    gable(model, [0.5, 0.4], [0.8, 1.0], hex(0xa84f3a));
}

/// A prism whose ridge runs across, from the first of `heights` up to the second.
fn gable(model: &mut Model<'_>, [x, z]: [f32; 2], [low, high]: [f32; 2], colour: Vec3) {
    let at = model.at;
    let mut face = |corners: &[Vec3], colour| {
        model.mesh.face(&Vec::from_iter(corners.iter().map(|&it| at.transform_point3(it))), colour);
    };
    for (x, z) in [(x, z), (-x, -z)] {
        face(&[vec3(-x, low, z), vec3(x, low, z), vec3(x, high, 0.0), vec3(-x, high, 0.0)], colour);
        face(&[vec3(x, low, z), vec3(x, low, -z), vec3(x, high, 0.0)], colour * 0.85);
    }
    face(&[vec3(-x, low, -z), vec3(x, low, -z), vec3(x, low, z), vec3(-x, low, z)], colour * 0.6);
}

pub(super) fn tent(model: &mut Model<'_>) {
    let quarter = Affine3A::from_rotation_y(TAU / 4.0);
    model.at *= quarter;
    gable(model, [0.48, 0.5], [0.0, 0.95], model.colour);
    model.at *= quarter.inverse();
    let flap = [vec3(-0.2, 0.0, 0.49), vec3(0.2, 0.0, 0.49), vec3(0.0, 0.72, 0.49)];
    model.mesh.face(&flap.map(|corner| model.at.transform_point3(corner)), model.colour * 0.25);
    for z in [-0.49, 0.49] {
        model.rod([0.0, 0.7, z], [0.0, 1.0, z], 0.035, DARK_WOOD);
    }
}

pub(super) fn rock(model: &mut Model<'_>) {
    for at in ring(6, 0.34) {
        let (size, colour) = (model.rng.between(0.1, 0.16), model.tone() * 0.85);
        model.lump([at.x, 0.0, at.y], 5, &[(size, -0.03), (size * 0.7, size * 1.3)], colour);
    }
    if dwindle(model) {
        let boulder = [(0.4, -0.05), (0.45, 0.35), (0.32, 0.75), (0.12, 0.95)];
        model.lump([0.0; 3], 6, &boulder, model.colour);
        for at in ring(5, 0.34) {
            let up = model.rng.between(0.3, 0.6);
            let shard = [(0.0, -0.1), (0.1, 0.03), (0.0, 0.24)];
            model.lump([at.x, up, at.y], 4, &shard, (model.colour * 1.5).min(Vec3::ONE));
        }
    }
}

/// Its fruit goes when it is used up, and it is left small and dull.
pub(super) fn bush(model: &mut Model<'_>) {
    model.at *= Affine3A::from_scale(Vec3::splat(1.0 - 0.35 * model.open));
    model.mesh.brush.sway = 0.25;
    let colour = model.colour.lerp(hex(0x77704a), 0.6 * model.open);
    model.lump([0.0; 3], 7, &[(0.25, 0.0), (0.48, 0.35), (0.38, 0.75), (0.0, 1.0)], colour);
    let count = if model.open < 0.5 { 11 } else { 0 };
    for at in ring(count, 1.0) {
        let up = model.rng.between(0.3, 0.8);
        let at = at * (0.56 - 0.24 * up);
        model.lathe([at.x, up, at.y], 4, &[(0.0, -0.06), (0.06, 0.0), (0.0, 0.06)], hex(0xd8324f));
    }
}

/// The trunk fills its ground, and the crown spreads by its height.
pub(super) fn tree(model: &mut Model<'_>) {
    let (bark, stump) = (hex(0x6b4a2f), 0.45 / model.size.y);
    model.lathe([0.0; 3], 7, &[(0.52, -0.03), (0.36, stump)], bark);
    model.lathe([0.0; 3], 7, &[(0.3, stump), (0.3, stump * 1.04)], hex(0xd9b779));
    if !dwindle(model) {
        return;
    }
    model.mesh.brush.stem = Some(Vec3::from(model.at.translation).xz());
    model.lathe([0.0; 3], 7, &[(0.36, stump), (0.24, 0.55)], bark);
    let spread = model.size.y / model.size;
    model.at *= Affine3A::from_scale(spread);
    model.mesh.brush.sway = 0.6;
    model.lump(
        [0.0; 3],
        7,
        &[(0.0, 0.48), (0.28, 0.56), (0.34, 0.74), (0.2, 0.92), (0.0, 1.0)],
        model.colour,
    );
    for at in ring(3, 0.25) {
        let colour = model.tone();
        model.lump(
            [at.x, 0.58, at.y],
            5,
            &[(0.0, -0.13), (0.18, -0.05), (0.15, 0.09), (0.0, 0.15)],
            colour,
        );
    }
}

pub(super) fn grave(model: &mut Model<'_>) {
    let (colour, lean) = (model.tone(), model.rng.between(-0.12, 0.12));
    model.block([0.0, 0.05, 0.0], [1.0, 0.1, 1.0], colour * 0.75);
    model.hinged([0.0; 3], Quat::from_rotation_z(lean), |model| {
        if model.rng.roll() < 0.35 {
            model.block([0.0, 0.52, 0.0], [0.2, 0.92, 0.36], colour);
            model.block([0.0, 0.7, 0.0], [0.66, 0.18, 0.34], colour);
        } else {
            model.block([0.0, 0.4, 0.0], [0.7, 0.7, 0.4], colour);
            model.block([0.0, 0.81, 0.0], [0.46, 0.12, 0.4], colour);
            model.block([0.0, 0.55, 0.0], [0.4, 0.05, 0.43], colour * 0.55);
        }
    });
}

/// A counter of wares, under a striped awning.
pub(super) fn stall(model: &mut Model<'_>) {
    model.block([0.0, 0.16, 0.1], [0.94, 0.32, 0.7], WOOD);
    for (x, z) in [(-0.46, -0.44), (0.46, -0.44), (-0.46, 0.44), (0.46, 0.44)] {
        model.rod([x, 0.0, z], [x, 0.88 - 0.14 * z, z], 0.05, DARK_WOOD);
    }
    for (stripe, (x, width)) in model.row(0.45).enumerate() {
        let cloth = if stripe % 2 == 0 { model.colour } else { hex(0xf2ead8) };
        model.hinged([0.0, 0.9, 0.0], Quat::from_rotation_x(0.24), |model| {
            model.block([x, 0.9, 0.0], [width, 0.02, 1.0], cloth);
        });
        let wares = hex(model.rng.pick(&[0xd8483c, 0xe8b838, 0x70b048, 0x8c68c0]));
        model.lump([x * 0.85, 0.32, 0.15], 5, &[(0.05, 0.0), (0.06, 0.04), (0.0, 0.09)], wares);
    }
}
