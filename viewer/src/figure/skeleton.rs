//! The built-in skeleton monster.

use macroquad::math::{Affine3A, Vec3, vec3};

use super::Coat;
use super::pose::{FOREARM, Joints, SHIN, THIGH, UPPER_ARM};
use crate::gfx::{Mesh, hex};

const HOLLOW: Vec3 = hex(0x1c1418);

pub(super) fn draw(
    mesh: &mut Mesh,
    joints: &Joints,
    Coat { main: bone, accent }: Coat,
    is_near: bool,
) {
    let slim = Affine3A::from_scale(vec3(1.0, 1.0, 0.68));
    let round = if is_near { 6 } else { 4 };
    let mut long_bone = |at: Affine3A, length: f32, girth: f32| {
        if is_near {
            let profile =
                [(girth * 1.5, -length), (girth * 0.8, -length * 0.55), (girth * 1.6, 0.02)];
            mesh.lathe(at, 4, &profile, bone);
        } else {
            mesh.lathe(at, 3, &[(girth * 1.4, -length), (girth * 1.6, 0.0)], bone);
        }
    };
    for side in 0..2 {
        long_bone(joints.legs[side][0], THIGH, 0.038);
        long_bone(joints.legs[side][1], SHIN, 0.032);
        long_bone(joints.arms[side][0], UPPER_ARM, 0.032);
        long_bone(joints.arms[side][1], FOREARM, 0.027);
    }
    mesh.lathe(joints.hips * slim, round, &[(0.08, -0.08), (0.19, 0.07)], bone * 0.92);
    mesh.lathe(joints.chest, 4, &[(0.04, -0.04), (0.036, 0.56)], bone * 0.8);
    for (radius, height) in [(0.16, 0.15), (0.205, 0.245), (0.22, 0.34)] {
        let rib = [(radius, height), (radius + 0.008, height + 0.05)];
        mesh.lathe(joints.chest * slim, round, &rib, bone);
    }
    let skull = [(0.1, 0.07), (0.16, 0.15), (0.16, 0.26), (0.085, 0.34)];
    mesh.lathe(joints.head, round, &skull, bone);
    if !is_near {
        return;
    }
    mesh.cuboid(joints.chest, vec3(0.0, 0.44, 0.0), vec3(0.5, 0.045, 0.08), bone);
    mesh.cuboid(joints.head, vec3(0.0, 0.045, 0.055), vec3(0.14, 0.11, 0.15), bone * 0.94);
    mesh.patch(joints.head, vec3(0.0, 0.04, 0.132), (0.12, 0.016), HOLLOW);
    mesh.patch(joints.head, vec3(0.0, 0.125, 0.141), (0.028, 0.035), HOLLOW);
    for (side, out) in [-1.0, 1.0].into_iter().enumerate() {
        mesh.patch(joints.head, vec3(0.048 * out, 0.195, 0.141), (0.066, 0.07), HOLLOW);
        mesh.glowing(|mesh| {
            mesh.patch(
                joints.head,
                vec3(0.048 * out, 0.192, 0.146),
                (0.026, 0.026),
                accent.unwrap_or(hex(0xff5a30)),
            )
        });
        mesh.cuboid(
            joints.legs[side][1],
            vec3(0.0, 0.005 - SHIN, 0.05),
            vec3(0.09, 0.05, 0.2),
            bone * 0.92,
        );
        mesh.lathe(
            joints.arms[side][1],
            4,
            &[(0.0, -FOREARM - 0.14), (0.055, -FOREARM - 0.02)],
            bone,
        );
    }
}

/// What a skeleton has that is given nothing to hold.
pub(super) fn notched_blade(mesh: &mut Mesh, hand: Affine3A) {
    let blade = hand * Affine3A::from_scale(vec3(0.25, 1.0, 1.0));
    mesh.lathe(blade, 4, &[(0.04, -0.08), (0.05, 0.1), (0.085, 0.5), (0.0, 0.66)], hex(0x8c6a52));
}
