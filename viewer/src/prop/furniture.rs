//! Shapes that are found in rooms and streets.

use macroquad::math::{Affine3A, Quat, Vec3, vec3};

use super::{DARK_WOOD, IRON, Model, STONE};
use crate::gfx::Brush;

const CORNERS: [(f32, f32); 4] = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)];
/// The inside of something that stands open.
const HOLLOW: Vec3 = vec3(0.13, 0.1, 0.08);

/// A crate. Its lid tips back.
pub(super) fn packing_case(model: &mut Model<'_>) {
    let colour = model.colour;
    model.block([0.0, 0.45, 0.0], [0.9, 0.9, 0.9], colour);
    model.block([0.0, 0.9, 0.0], [0.76, 0.02, 0.76], HOLLOW);
    model.block([0.0, 0.06, 0.0], [0.95, 0.12, 0.95], colour * 0.72);
    for (x, z) in CORNERS {
        model.block([x * 0.43, 0.45, z * 0.43], [0.12, 0.9, 0.12], colour * 0.72);
    }
    model.hinged([0.0, 0.9, -0.48], Quat::from_rotation_x(-1.3 * model.open), |model| {
        model.block([0.0, 0.95, 0.0], [0.98, 0.1, 0.98], colour * 0.85);
    });
}

pub(super) fn chest(model: &mut Model<'_>) {
    let colour = model.colour;
    model.block([0.0, 0.3, 0.0], [0.9, 0.6, 0.8], colour);
    model.block([0.0, 0.6, 0.0], [0.8, 0.02, 0.66], HOLLOW);
    for x in [-0.3, 0.3] {
        model.block([x, 0.29, 0.0], [0.07, 0.58, 0.84], IRON);
    }
    model.hinged([0.0, 0.6, -0.4], Quat::from_rotation_x(-1.75 * model.open), |model| {
        model.block([0.0, 0.73, 0.0], [0.92, 0.24, 0.82], colour * 1.1);
        model.block([0.0, 0.91, 0.0], [0.92, 0.12, 0.54], colour * 1.15);
        for x in [-0.3, 0.3] {
            model.block([x, 0.745, 0.0], [0.07, 0.25, 0.86], IRON);
            model.block([x, 0.93, 0.0], [0.07, 0.13, 0.58], IRON);
        }
        model.block([0.0, 0.62, 0.43], [0.1, 0.22, 0.05], vec3(0.95, 0.8, 0.35));
    });
}

pub(super) fn lever(model: &mut Model<'_>) {
    let colour = model.colour;
    model.block([0.0, 0.15, 0.0], [1.0, 0.3, 1.0], STONE * 0.85);
    model.block([0.0, 0.33, 0.0], [0.4, 0.08, 0.85], IRON);
    model.hinged([0.0, 0.3, 0.0], Quat::from_rotation_x(1.5 * model.open - 0.75), |model| {
        model.rod([0.0, 0.3, 0.0], [0.0, 0.95, 0.0], 0.04, IRON * 1.5);
        let knob = Affine3A::from_translation(model.at.transform_point3(Vec3::Y));
        model.mesh.ball(knob, 0.11, 6, colour);
    });
}

pub(super) fn plate(model: &mut Model<'_>) {
    let (colour, top) = (model.colour, 0.8 - 0.35 * model.open);
    model.block([0.0, 0.15, 0.0], [1.0, 0.3, 1.0], colour * 0.5);
    model.block([0.0, top / 2.0, 0.0], [0.86, top, 0.86], colour);
    for (x, z) in CORNERS {
        model.block([x * 0.25, top, z * 0.25], [0.08, 0.4, 0.08], colour * 0.45);
    }
}

pub(super) fn barrel(model: &mut Model<'_>) {
    let colour = model.colour;
    model.lathe([0.0; 3], 10, &[(0.36, 0.0), (0.46, 0.3), (0.46, 0.68), (0.36, 0.98)], colour);
    for hoop in [[(0.43, 0.17), (0.455, 0.24)], [(0.455, 0.74), (0.43, 0.81)]] {
        model.lathe([0.0; 3], 10, &hoop, IRON);
    }
    model.lathe(
        [0.0; 3],
        10,
        &[(0.31, 0.98), (0.31, 1.0)],
        (colour * 0.75).lerp(HOLLOW, model.open),
    );
}

pub(super) fn table(model: &mut Model<'_>) {
    for z in [-0.33, 0.0, 0.33] {
        let colour = model.tone();
        model.block([0.0, 0.95, z], [1.0, 0.1, 0.32], colour);
    }
    for (x, z) in CORNERS {
        model.rod([x * 0.42, 0.0, z * 0.36], [x * 0.4, 0.9, z * 0.34], 0.06, model.colour * 0.7);
    }
}

pub(super) fn anvil(model: &mut Model<'_>) {
    let colour = model.colour;
    model.lathe([0.0; 3], 8, &[(0.42, 0.0), (0.36, 0.45)], DARK_WOOD * 1.3);
    model.block([0.0, 0.5, 0.0], [0.5, 0.1, 0.36], colour * 0.85);
    model.block([0.0, 0.66, 0.0], [0.26, 0.24, 0.2], colour * 0.85);
    model.block([-0.12, 0.88, 0.0], [0.66, 0.22, 0.3], colour);
    let [root, tip] = [0.2, 0.5].map(|x| model.at.transform_point3(vec3(x, 0.89, 0.0)));
    model.mesh.rod((root, 0.11 * model.size.y), (tip, 0.0), 6, colour);
}

/// Its board is overhead, so it may be wider than its ground.
pub(super) fn sign(model: &mut Model<'_>) {
    let (width, thick) = ((1.0 / model.size.x).max(1.0), 0.18 / model.size.z);
    model.rod([0.0; 3], [0.0, 1.0, 0.0], 0.07, DARK_WOOD);
    model.block([0.0, 0.8, 0.0], [width, 0.28, thick], model.colour);
    for (up, length) in [(0.85, 0.7), (0.76, 0.5)] {
        model.block([0.0, up, 0.0], [width * length, 0.025, thick * 1.15], DARK_WOOD);
    }
}

/// It is out while it is open.
pub(super) fn lamp(model: &mut Model<'_>) {
    let (colour, glow) = (model.colour.lerp(IRON, model.open), 1.0 - model.open);
    model.lathe(
        [0.0; 3],
        6,
        &[(0.4, 0.0), (0.3, 0.06), (0.12, 0.12), (0.09, 0.76), (0.3, 0.79)],
        IRON,
    );
    model.lathe([0.0; 3], 4, &[(0.62, 0.92), (0.0, 1.0)], IRON);
    model.mesh.brush = Brush { glow, shimmer: 0.4 * glow, ..model.mesh.brush };
    model.lathe([0.0; 3], 4, &[(0.3, 0.79), (0.46, 0.92)], colour);
}

pub(super) fn cauldron(model: &mut Model<'_>) {
    for (x, z) in CORNERS {
        model.rod([x * 0.3, 0.0, z * 0.3], [x * 0.24, 0.3, z * 0.24], 0.04, IRON);
    }
    model.lathe([0.0; 3], 10, &[(0.2, 0.18), (0.48, 0.45), (0.4, 0.84), (0.46, 0.92)], IRON);
    model.mesh.brush = Brush { glow: 0.8, shimmer: 0.6, ..model.mesh.brush };
    model.lathe([0.0; 3], 10, &[(0.37, 0.92), (0.3, 0.95)], model.colour);
}

pub(super) fn brazier(model: &mut Model<'_>) {
    let stand = [(0.32, 0.0), (0.1, 0.07), (0.08, 0.42), (0.42, 0.56), (0.44, 0.6)];
    model.lathe([0.0; 3], 7, &stand, IRON);
    model.at *=
        Affine3A::from_translation(Vec3::Y * 0.5) * Affine3A::from_scale(vec3(1.3, 0.5, 1.3));
    super::outdoors::flames(model);
}
