//! The built-in human figure.

use macroquad::math::{Affine3A, Quat, Vec3, vec3};
use waystone_core::content::NpcKind;

use super::pose::{FOREARM, Joints, SHIN, THIGH, UPPER_ARM};
use crate::gfx::{Mesh, VisualRng, hex};

const LEATHER: Vec3 = hex(0x5c3d26);
const STEEL: Vec3 = hex(0xb9c2cc);
const BRASS: Vec3 = hex(0xf0c552);

/// What varies between human figures, besides the colour of their look.
pub(crate) struct Outfit {
    skin: Vec3,
    hair: Vec3,
    cape: Option<Vec3>,
    headwear: Headwear,
    has_robe: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Headwear {
    ShortHair,
    LongHair,
    Helmet,
    WideHat,
    PointedHat,
    Hood,
}

impl Outfit {
    /// It follows from the name, so a player looks the same to everyone and in every replay.
    pub(crate) fn of(name: &str) -> Self {
        let mut rng = VisualRng::of(name);
        let capes =
            [0x2f62c4, 0x2c9470, 0xe0a82e, 0x7a48b8, 0xe8e2d2, 0x2b3a55, 0x28a0b8, 0xd86a28];
        Self {
            skin: hex(rng.pick(&[0xf6cfae, 0xeab98f, 0xcf9567, 0xa06a44, 0x7a4e32])),
            hair: hex(rng.pick(&[0x2a211d, 0x573820, 0x8c5a2b, 0xdcb45c, 0xb04a22, 0xcfcfcf])),
            cape: Some(hex(rng.pick(&capes))),
            headwear: rng.pick(&[Headwear::ShortHair, Headwear::ShortHair, Headwear::LongHair]),
            has_robe: false,
        }
    }

    /// An NPC is dressed for what it does.
    pub(crate) fn of_npc(kind: &NpcKind) -> Self {
        let headwear = match kind {
            NpcKind { merchant: Some(_), .. } => Headwear::WideHat,
            NpcKind { healer: Some(_), .. } => Headwear::Hood,
            _ if !kind.trainer.is_empty() => Headwear::PointedHat,
            _ => Headwear::Helmet,
        };
        Self {
            cape: None,
            headwear,
            has_robe: headwear != Headwear::Helmet,
            ..Self::of(&kind.name)
        }
    }
}

pub(super) fn draw(mesh: &mut Mesh, joints: &Joints, cloth: Vec3, outfit: &Outfit, is_near: bool) {
    let (sides, round) = if is_near { (5, 8) } else { (3, 4) };
    let slim = Affine3A::from_scale(vec3(1.0, 1.0, 0.68));
    let trousers = hex(0x45404a).lerp(cloth, 0.12);
    for [hip, knee] in joints.legs {
        mesh.lathe(hip, sides, &[(0.078, -THIGH - 0.03), (0.105, 0.0)], trousers);
        mesh.lathe(knee, sides, &[(0.065, -SHIN + 0.02), (0.092, -0.02)], LEATHER);
        if is_near {
            mesh.cuboid(
                knee,
                vec3(0.0, 0.025 - SHIN, 0.045),
                vec3(0.125, 0.09, 0.24),
                LEATHER * 0.85,
            );
        }
    }
    let hem = if outfit.has_robe { (0.36, -0.76) } else { (0.27, -0.2) };
    mesh.lathe(joints.hips * slim, round, &[hem, (0.19, 0.1)], cloth * 0.9);
    let torso = [(0.19, 0.0), (0.255, 0.34), (0.22, 0.46), (0.07, 0.51)];
    mesh.lathe(joints.chest * slim, round, &torso[..if is_near { 4 } else { 3 }], cloth);
    for [shoulder, elbow] in joints.arms {
        mesh.lathe(shoulder, sides, &[(0.06, -UPPER_ARM - 0.02), (0.078, 0.03)], cloth);
        let sleeve = if outfit.has_robe { (0.085, cloth * 0.9) } else { (0.052, LEATHER * 1.25) };
        mesh.lathe(elbow, sides, &[(sleeve.0, 0.03 - FOREARM), (0.062, 0.01)], sleeve.1);
        if is_near {
            mesh.cuboid(elbow, Vec3::Y * -(FOREARM + 0.02), vec3(0.085, 0.11, 0.095), outfit.skin);
        }
        if is_near && !outfit.has_robe {
            mesh.lathe(shoulder, 5, &[(0.115, -0.07), (0.095, 0.05), (0.0, 0.09)], STEEL);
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
    head(mesh, joints.head, cloth, outfit, is_near);
}

fn head(mesh: &mut Mesh, at: Affine3A, cloth: Vec3, outfit: &Outfit, is_near: bool) {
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
    let back = |colour: Vec3, low: f32, mesh: &mut Mesh| {
        let behind = at * Affine3A::from_translation(Vec3::Z * -0.045);
        mesh.lathe(behind, round, &[(0.15, low), (0.172, 0.23)], colour);
    };
    let mut cap = |profile: &[_], colour| mesh.lathe(at, round, profile, colour);
    let dome = [(0.178, 0.205), (0.165, 0.29), (0.08, 0.345)];
    match outfit.headwear {
        Headwear::ShortHair | Headwear::LongHair => cap(&dome, outfit.hair),
        Headwear::Helmet => cap(&[(0.2, 0.195), (0.165, 0.3), (0.04, 0.38), (0.0, 0.5)], STEEL),
        Headwear::WideHat => {
            cap(&[(0.0, 0.22), (0.34, 0.21), (0.17, 0.27), (0.13, 0.4)], LEATHER * 1.4)
        }
        Headwear::PointedHat => {
            cap(&[(0.0, 0.22), (0.29, 0.21), (0.16, 0.28), (0.0, 0.62)], cloth * 0.8)
        }
        Headwear::Hood => cap(&[(0.19, 0.2), (0.17, 0.3), (0.0, 0.4)], hex(0xf2efe4)),
    }
    match outfit.headwear {
        Headwear::LongHair => back(outfit.hair, -0.07, mesh),
        Headwear::Hood => back(hex(0xf2efe4), -0.05, mesh),
        _ if is_near => back(outfit.hair, 0.08, mesh),
        _ => {}
    }
}
