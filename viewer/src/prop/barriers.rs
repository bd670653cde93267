//! Shapes that stand in the way. A long one gains parts, and does not stretch them.

use macroquad::math::{Affine3A, Quat, vec3};

use super::{DARK_WOOD, IRON, Model};

/// A door this wide has two leaves.
const DOUBLE: f32 = 1.5;

pub(super) fn door(model: &mut Model<'_>) {
    let (thick, post) = (0.1 / model.size.z, 0.1 / model.size.x);
    let hinges: &[f32] = if model.size.x < DOUBLE { &[-1.0] } else { &[-1.0, 1.0] };
    let width = (1.0 - 2.0 * post) / hinges.len() as f32;
    let planks = (width * model.size.x / 0.25).ceil().min(32.0);
    for side in [-1.0, 1.0] {
        model.block([side * (0.5 - post / 2.0), 0.5, 0.0], [post, 1.0, thick * 2.4], DARK_WOOD);
    }
    for &side in hinges {
        let hinge = side * (0.5 - post);
        let along = |share: f32| hinge - side * width * share;
        model.hinged([hinge, 0.0, 0.0], Quat::from_rotation_y(-side * 1.5 * model.open), |model| {
            for plank in 0..planks as u32 {
                let (middle, colour) = (along((plank as f32 + 0.5) / planks), model.tone());
                model.block([middle, 0.5, 0.0], [width / planks, 0.98, thick], colour);
            }
            for up in [0.2, 0.8] {
                model.block([along(0.48), up, 0.0], [width * 0.94, 0.045, thick * 1.4], IRON * 0.7);
            }
            model.block([along(0.86), 0.46, 0.0], [post, 0.05, thick * 2.2], vec3(0.8, 0.66, 0.3));
        });
    }
}

/// As it rises, what would stand above its frame is left out.
pub(super) fn portcullis(model: &mut Model<'_>) {
    let (raised, colour) = (model.open * 0.86, model.colour);
    for (x, _) in model.row(0.3) {
        let [tip, neck] =
            [0.0, 0.08].map(|up| model.at.transform_point3(vec3(x, raised + up, 0.0)));
        model.mesh.rod((tip, 0.0), (neck, 0.055), 4, colour * 1.3);
        model.rod([x, raised + 0.08, 0.0], [x, 1.0, 0.0], 0.04, colour);
    }
    for up in [0.12, 0.37, 0.62, 0.87].map(|up| up + raised).into_iter().filter(|&up| up < 1.0) {
        model.block([0.0, up, 0.0], [1.0, 0.03, 0.1 / model.size.z], colour * 0.85);
    }
    let post = 0.12 / model.size.x;
    for side in [-1.0, 1.0] {
        model.block(
            [side * (0.5 - post / 2.0), 0.5, 0.0],
            [post, 1.0, 0.25 / model.size.z],
            colour,
        );
    }
}

pub(super) fn palisade(model: &mut Model<'_>) {
    for (x, width) in model.row(0.33) {
        let (top, colour) = (model.rng.between(0.9, 1.0), model.tone());
        let at = model.at
            * Affine3A::from_translation(vec3(x, 0.0, 0.0))
            * Affine3A::from_scale(vec3(width, 1.0, 0.7));
        model.mesh.lathe(at, 6, &[(0.54, -0.1), (0.52, top - 0.14)], colour);
        model.mesh.lathe(at, 6, &[(0.52, top - 0.14), (0.0, top)], colour * 1.35);
    }
    for (x, width) in model.row(1.0) {
        for up in [0.25, 0.65] {
            model.block([x, up, 0.0], [width, 0.05, 0.9], DARK_WOOD);
        }
    }
}

pub(super) fn wall(model: &mut Model<'_>) {
    let courses = (model.size.y / 0.6).round().clamp(1.0, 16.0);
    for (x, width) in model.row(1.0) {
        for course in 0..courses as u32 {
            let (up, colour) = ((course as f32 + 0.5) / courses, model.tone());
            let is_edge = course == 0 || course + 1 == courses as u32;
            model.block(
                [x, up, 0.0],
                [width, 1.0 / courses, if is_edge { 1.0 } else { 0.9 }],
                colour,
            );
        }
    }
}

pub(super) fn pillar(model: &mut Model<'_>) {
    let colour = model.colour;
    model.block([0.0, 0.04, 0.0], [1.0, 0.12, 1.0], colour * 0.8);
    let shaft = [(0.48, 0.1), (0.4, 0.14), (0.35, 0.88), (0.47, 0.94)];
    model.lathe([0.0; 3], 8, &shaft, colour);
    model.block([0.0, 0.97, 0.0], [1.0, 0.06, 1.0], colour * 0.85);
}
