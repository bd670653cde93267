//! The built-in shapes of things in a hand.

use std::f32::consts::FRAC_PI_2;

use macroquad::math::{Affine3A, Quat, Vec3, vec3};
use waystone_core::content::ItemLook;

use crate::gfx::{Mesh, hex, rgb};

const WOOD: Vec3 = hex(0x6c4a2c);

/// Adds the shape that goes with an item's icon, gripped at the origin of `hand`.
pub(crate) fn held(mesh: &mut Mesh, hand: Affine3A, look: &ItemLook) {
    let tint = |usual: u32| look.tint.map_or(hex(usual), rgb);
    match look.icon.as_str() {
        "sword" | "thrust" => {
            let edge = hand
                * Affine3A::from_rotation_y(FRAC_PI_2)
                * Affine3A::from_scale(vec3(1.0, 1.0, 0.25));
            let diamond = edge * Affine3A::from_rotation_y(FRAC_PI_2 / 2.0);
            mesh.lathe(
                diamond,
                4,
                &[(0.055, 0.1), (0.05, 0.74), (0.0, 0.88)],
                tint(0xdde6f0) * 1.15,
            );
            mesh.cuboid(hand, Vec3::Y * 0.09, vec3(0.045, 0.04, 0.25), hex(0xe0b448));
            mesh.lathe(hand, 3, &[(0.035, -0.13), (0.022, 0.08)], hex(0x4a3020));
        }
        "shield" => {
            let at = hand
                * Affine3A::from_rotation_translation(
                    Quat::from_rotation_z(-FRAC_PI_2),
                    vec3(0.06, 0.0, -0.08),
                );
            mesh.lathe(at, 8, &[(0.0, 0.0), (0.28, 0.0), (0.27, 0.035)], hex(0x6b6f78));
            mesh.lathe(at, 8, &[(0.235, 0.035), (0.08, 0.07)], tint(0x9a6a3a));
            mesh.lathe(at, 8, &[(0.07, 0.07), (0.0, 0.12)], hex(0xd0d6de));
        }
        "bow" => {
            // It stands across the forearm, so that it is upright when the arm points.
            let at = |along: f32, across: f32| hand.transform_point3(vec3(0.0, along, across));
            let (wood, thick) = (tint(0x9a6a3a), hand.matrix3.x_axis.length() * 0.028);
            for side in [-1.0, 1.0] {
                let (bend, tip) = (at(-0.05, side * 0.3), at(-0.22, side * 0.58));
                mesh.rod((at(0.02, 0.0), thick), (bend, thick), 4, wood);
                mesh.rod((bend, thick), (tip, thick * 0.5), 4, wood);
                mesh.rod((tip, thick * 0.3), (at(-0.22, 0.0), thick * 0.3), 3, hex(0xece4cf));
            }
        }
        "staff" => {
            // It is tipped back, so that it stands upright in a resting hand.
            let at = hand * Affine3A::from_rotation_x(-1.7);
            mesh.lathe(at, 4, &[(0.022, -0.7), (0.028, 0.7), (0.07, 0.8)], WOOD);
            let gem = [(0.0, 0.78), (0.085, 0.92), (0.0, 1.1)];
            mesh.glowing(|mesh| mesh.lathe(at, 4, &gem, tint(0x70b0ff)));
        }
        "axe" => {
            mesh.lathe(hand, 4, &[(0.026, -0.15), (0.026, 0.72)], WOOD);
            let head = hand
                * Affine3A::from_translation(Vec3::Y * 0.58)
                * Affine3A::from_rotation_x(FRAC_PI_2)
                * Affine3A::from_scale(vec3(0.15, 1.0, 1.0));
            mesh.lathe(head, 4, &[(0.1, -0.07), (0.1, 0.06), (0.26, 0.26)], tint(0xc8d0dc));
        }
        "pick" => {
            mesh.lathe(hand, 4, &[(0.026, -0.15), (0.026, 0.6)], WOOD);
            let head = hand
                * Affine3A::from_translation(Vec3::Y * 0.55)
                * Affine3A::from_rotation_x(FRAC_PI_2);
            mesh.lathe(head, 4, &[(0.0, -0.28), (0.055, 0.0), (0.0, 0.28)], tint(0x9aa2ae));
        }
        "bone" => {
            let profile = [(0.05, -0.12), (0.028, 0.0), (0.032, 0.45), (0.08, 0.56), (0.0, 0.62)];
            mesh.lathe(hand, 5, &profile, tint(0xece4cf));
        }
        _ => mesh.ball(hand * Affine3A::from_translation(Vec3::Y * 0.1), 0.11, 6, tint(0xb08a52)),
    }
}
