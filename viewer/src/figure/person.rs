//! The built-in human figure.

use std::f32::consts::TAU;

use macroquad::math::{Affine3A, Quat, Vec3, vec3};
use waystone_core::content::Hairstyle;

use super::outfit::{Headwear, Outfit};
use super::pose::{FOREARM, Joints, SHIN, THIGH, UPPER_ARM};
use crate::gfx::{Mesh, hex};

const LEATHER: Vec3 = hex(0x5c3d26);
const BRASS: Vec3 = hex(0xf0c552);

pub(super) fn draw(mesh: &mut Mesh, joints: &Joints, cloth: Vec3, outfit: &Outfit, is_near: bool) {
    let (sides, round) = if is_near { (5, 8) } else { (3, 4) };
    let slim = Affine3A::from_scale(vec3(1.0, 1.0, 0.68));
    let trousers = hex(0x45404a).lerp(cloth, 0.12);
    for [hip, knee] in joints.legs {
        mesh.lathe(hip, sides, &[(0.078, -THIGH - 0.03), (0.105, 0.0)], trousers);
        mesh.lathe(knee, sides, &[(0.065, -SHIN + 0.02), (0.085, -0.02)], trousers);
        if let Some(boots) = outfit.boots {
            mesh.lathe(knee, sides, &[(0.08, -SHIN + 0.02), (0.098, -0.13), (0.118, -0.05)], boots);
        }
        if is_near {
            mesh.cuboid(
                knee,
                vec3(0.0, 0.025 - SHIN, 0.045),
                vec3(0.125, 0.09, 0.24),
                outfit.boots.unwrap_or(LEATHER) * 0.85,
            );
        }
    }
    let hem = if outfit.has_robe { (0.36, -0.76) } else { (0.27, -0.2) };
    mesh.lathe(joints.hips * slim, round, &[hem, (0.19, 0.1)], cloth * 0.9);
    let torso = [(0.19, 0.0), (0.255, 0.34), (0.22, 0.46), (0.07, 0.51)];
    mesh.lathe(joints.chest * slim, round, &torso[..if is_near { 4 } else { 3 }], cloth);
    if let Some(armour) = outfit.armour {
        mesh.lathe(
            joints.chest * slim,
            round,
            &[(0.215, 0.03), (0.28, 0.33), (0.24, 0.43)],
            armour,
        );
        mesh.lathe(joints.hips * slim, round, &[(0.275, -0.1), (0.215, 0.05)], armour * 0.85);
    }
    for [shoulder, elbow] in joints.arms {
        mesh.lathe(shoulder, sides, &[(0.06, -UPPER_ARM - 0.02), (0.078, 0.03)], cloth);
        let sleeve = if outfit.has_robe { (0.085, cloth * 0.9) } else { (0.052, LEATHER * 1.25) };
        mesh.lathe(elbow, sides, &[(sleeve.0, 0.03 - FOREARM), (0.062, 0.01)], sleeve.1);
        if is_near {
            mesh.cuboid(elbow, Vec3::Y * -(FOREARM + 0.02), vec3(0.085, 0.11, 0.095), outfit.skin);
            let (girth, colour) =
                outfit.armour.map_or((0.09, cloth), |armour| (0.125, armour * 1.1));
            mesh.lathe(shoulder, 5, &[(girth, -0.07), (girth * 0.9, 0.04), (0.0, 0.09)], colour);
        }
    }
    if is_near {
        mesh.lathe(joints.hips * slim, round, &[(0.218, 0.04), (0.208, 0.12)], LEATHER * 0.7);
        mesh.patch(joints.hips, vec3(0.0, 0.08, 0.142), (0.07, 0.07), BRASS);
    }
    if let Some(colour) = outfit.cape {
        let at = joints.chest
            * Affine3A::from_rotation_translation(
                Quat::from_rotation_x(joints.wind),
                vec3(0.0, 0.47, -0.15),
            );
        for side in [-1.0, 1.0] {
            let corners = [
                vec3(0.0, 0.0, -0.02),
                vec3(0.17, 0.0, 0.02),
                vec3(0.27, -0.8, 0.0),
                vec3(0.0, -0.86, -0.07),
            ];
            let mut corners =
                corners.map(|corner| at.transform_point3(corner * vec3(side, 1.0, 1.0)));
            for _ in 0..2 {
                mesh.face(&corners, colour);
                corners.reverse();
            }
        }
    }
    head(mesh, joints.head, outfit, is_near);
}

fn head(mesh: &mut Mesh, at: Affine3A, outfit: &Outfit, is_near: bool) {
    let round = if is_near { 8 } else { 4 };
    let skull: &[_] = if is_near {
        &[(0.08, -0.02), (0.15, 0.07), (0.155, 0.25)]
    } else {
        &[(0.15, 0.0), (0.17, 0.25)]
    };
    mesh.lathe(at, round, skull, outfit.skin);
    if is_near {
        for side in [-1.0, 1.0] {
            mesh.patch(at, vec3(0.04 * side, 0.15, 0.145), (0.027, 0.045), hex(0x201a1c));
        }
    }
    let behind = at * Affine3A::from_translation(Vec3::Z * -0.045);
    let Outfit { hair, hairstyle, headwear, .. } = *outfit;
    match hairstyle {
        Hairstyle::Bald => {}
        Hairstyle::Long => mesh.lathe(behind, round, &[(0.15, -0.12), (0.172, 0.23)], hair),
        _ => mesh.lathe(behind, round, &[(0.15, 0.08), (0.172, 0.23)], hair),
    }
    if hairstyle == Hairstyle::Bearded {
        let chin = at * Affine3A::from_translation(Vec3::Z * 0.05);
        mesh.lathe(chin, round, &[(0.0, -0.13), (0.115, 0.02), (0.118, 0.095)], hair);
    }
    if headwear.is_none_or(|(hat, _)| hat == Headwear::Crown) {
        let (top, girth) =
            if hairstyle == Hairstyle::Bald { (outfit.skin, 0.155) } else { (hair, 0.178) };
        mesh.lathe(at, round, &[(girth, 0.205), (girth - 0.013, 0.29), (0.08, 0.345)], top);
        if hairstyle == Hairstyle::Topknot {
            mesh.ball(behind * Affine3A::from_translation(Vec3::Y * 0.4), 0.085, 6, hair);
        }
    }
    let Some((hat, colour)) = headwear else { return };
    let mut cap = |profile: &[_]| mesh.lathe(at, round, profile, colour);
    match hat {
        Headwear::Helmet => cap(&[(0.2, 0.195), (0.18, 0.3), (0.05, 0.39), (0.0, 0.46)]),
        Headwear::WideHat => cap(&[(0.0, 0.22), (0.34, 0.21), (0.17, 0.27), (0.13, 0.4)]),
        Headwear::PointedHat => cap(&[(0.0, 0.22), (0.29, 0.21), (0.16, 0.28), (0.0, 0.62)]),
        Headwear::Hood => {
            cap(&[(0.19, 0.2), (0.17, 0.3), (0.0, 0.4)]);
            mesh.lathe(behind, round, &[(0.17, -0.13), (0.185, 0.23)], colour);
        }
        Headwear::Crown => crown(mesh, at, colour),
    }
}

pub(super) fn crown(mesh: &mut Mesh, head: Affine3A, colour: Vec3) {
    mesh.lathe(head, 8, &[(0.185, 0.26), (0.195, 0.33)], colour);
    for point in 0..6_u8 {
        let at = head
            * Affine3A::from_rotation_y(f32::from(point) * TAU / 6.0)
            * Affine3A::from_translation(Vec3::Z * 0.16);
        mesh.lathe(at, 3, &[(0.05, 0.32), (0.0, 0.48)], colour * 1.1);
    }
}
