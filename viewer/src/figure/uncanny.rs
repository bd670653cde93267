//! The built-in golem and wraith, which move as a person does.

use macroquad::math::{Affine3A, Vec3, vec3};

use super::pose::{FOREARM, Joints, SHIN, THIGH, UPPER_ARM};
use super::{AnimationState, Coat};
use crate::gfx::{Mesh, VisualRng, hex};

fn eyes(mesh: &mut Mesh, head: Affine3A, right: Vec3, colour: Vec3) {
    for side in [-1.0, 1.0] {
        mesh.glowing(|mesh| mesh.patch(head, right * vec3(side, 1.0, 1.0), (0.045, 0.03), colour));
    }
}

/// Boulders, with fire between them.
pub(super) fn golem(mesh: &mut Mesh, joints: &Joints, coat: Coat) {
    let (fire, mut rng) = (coat.accent.unwrap_or(hex(0x70d0ff)), VisualRng::new(3, 5));
    let mut boulder = |at: Affine3A, radius: f32, [low, high]: [f32; 2]| {
        let profile =
            [(radius * 0.6, low), (radius, low * 0.4 + high * 0.6), (radius * 0.55, high)];
        let tone = coat.main * rng.between(0.9, 1.35);
        mesh.lump(at, 6, &profile, tone, (radius * 0.14, &mut rng));
    };
    boulder(joints.hips, 0.27, [-0.16, 0.08]);
    boulder(joints.chest, 0.42, [0.07, 0.56]);
    boulder(joints.head * Affine3A::from_translation(Vec3::Z * 0.12), 0.16, [-0.03, 0.24]);
    for (side, out) in [-1.0, 1.0].into_iter().enumerate() {
        let ([shoulder, elbow], [hip, knee]) = (joints.arms[side], joints.legs[side]);
        let wide =
            |joint: Affine3A, by: f32| joint * Affine3A::from_translation(Vec3::X * by * out);
        boulder(wide(shoulder, 0.17), 0.2, [-UPPER_ARM, 0.16]);
        boulder(wide(elbow, 0.19), 0.19, [-FOREARM - 0.25, -0.02]);
        boulder(wide(hip, 0.06), 0.15, [-THIGH, 0.0]);
        boulder(wide(knee, 0.07), 0.18, [-SHIN, -0.02]);
    }
    mesh.glowing(|mesh| {
        mesh.lathe(joints.chest, 6, &[(0.17, -0.04), (0.25, 0.12)], fire);
        mesh.ball(joints.chest * Affine3A::from_translation(vec3(0.0, 0.33, 0.31)), 0.1, 6, fire);
    });
    eyes(mesh, joints.head, vec3(0.055, 0.13, 0.285), fire);
}

/// An empty robe, which trails to a point above the ground.
pub(super) fn wraith(mesh: &mut Mesh, joints: &Joints, coat: Coat, animation: &AnimationState) {
    let (cloth, glow) = (coat.main, coat.accent.unwrap_or(hex(0x70f8d0)));
    let trail = joints.hips
        * Affine3A::from_rotation_x(joints.wind + 0.1 * (animation.seconds * 2.5).sin());
    mesh.lathe(trail, 7, &[(0.0, -0.8), (0.2, -0.5), (0.3, -0.35), (0.2, 0.12)], cloth * 0.85);
    mesh.lathe(joints.chest, 7, &[(0.19, 0.0), (0.24, 0.25), (0.33, 0.3), (0.1, 0.55)], cloth);
    for [shoulder, elbow] in joints.arms {
        mesh.lathe(shoulder, 4, &[(0.08, -UPPER_ARM - 0.02), (0.08, 0.0)], cloth);
        mesh.lathe(elbow, 5, &[(0.14, -FOREARM), (0.07, 0.0)], cloth * 0.85);
        mesh.glowing(|mesh| mesh.lathe(elbow, 3, &[(0.0, -FOREARM - 0.2), (0.06, -FOREARM)], glow));
    }
    mesh.lathe(
        joints.head,
        6,
        &[(0.15, -0.03), (0.2, 0.12), (0.16, 0.28), (0.0, 0.46)],
        cloth * 1.15,
    );
    mesh.patch(joints.head, vec3(0.0, 0.14, 0.178), (0.17, 0.2), hex(0x08080c));
    eyes(mesh, joints.head, vec3(0.042, 0.17, 0.184), glow);
}
