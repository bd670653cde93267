//! The built-in figures that do not go on two legs.

use std::f32::consts::{FRAC_PI_2, PI};

use macroquad::math::{Affine3A, Quat, Vec3, vec3};

use super::{AnimationState, Coat};
use crate::gfx::{Mesh, hex};

const IVORY: Vec3 = hex(0xf4ecd8);
const DARK: Vec3 = hex(0x201a1c);
const SIDES: [f32; 2] = [-1.0, 1.0];

fn shifted(at: Affine3A, by: Vec3) -> Affine3A {
    at * Affine3A::from_translation(by)
}

/// Lays a lathe's axis along +z.
fn lengthwise(at: Affine3A) -> Affine3A {
    at * Affine3A::from_rotation_x(FRAC_PI_2)
}

/// A limb through `points`, each with its radius, in the figure's own space.
fn limb(mesh: &mut Mesh, at: Affine3A, points: &[(Vec3, f32)], colour: Vec3) {
    let scale = at.matrix3.x_axis.length();
    let placed = |(point, radius): (Vec3, f32)| (at.transform_point3(point), radius * scale);
    points.windows(2).for_each(|ends| mesh.rod(placed(ends[0]), placed(ends[1]), 4, colour));
}

fn eyes(mesh: &mut Mesh, head: Affine3A, right: Vec3, size: f32, colour: Vec3) {
    mesh.glowing(|mesh| {
        for side in SIDES {
            mesh.cuboid(head, right * vec3(side, 1.0, 1.0), Vec3::splat(size), colour);
        }
    });
}

/// Where the body of a four-legged beast is. It crouches, springs, and falls on its side.
fn trunk(at: Affine3A, animation: &AnimationState) -> Affine3A {
    let ((back, forth), fallen) = (animation.lunge(), animation.fallen());
    let bound = (animation.seconds * 11.0).sin() * animation.run;
    let turn = Quat::from_rotation_z(FRAC_PI_2 * fallen)
        * Quat::from_rotation_x(0.2 * back - 0.15 * forth + 0.05 * bound);
    let place = vec3(0.9 * fallen, 0.4 * fallen + 0.06 * bound.abs(), 0.7 * forth - 0.35 * back);
    at * Affine3A::from_rotation_translation(turn, place)
}

/// Four legs that trot, the front right one from `hip`.
fn legs(
    mesh: &mut Mesh,
    at: Affine3A,
    (hip, girth): (Vec3, f32),
    animation: &AnimationState,
    colour: Vec3,
) {
    for (side, end) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
        let (sin, cos) = (animation.seconds * 11.0 + FRAC_PI_2 * side * end).sin_cos();
        let (swing, lift) =
            (0.42 * sin * animation.moving(), 0.2 * cos.max(0.0) * animation.moving());
        let hip = hip * vec3(side, 1.0, end);
        let (knee, paw) = (
            vec3(hip.x, hip.y * 0.45 + lift, hip.z + swing * 0.6 - 0.1),
            vec3(hip.x, lift, hip.z + swing),
        );
        limb(mesh, at, &[(hip, girth), (knee, girth * 0.55), (paw, girth * 0.5)], colour);
    }
}

pub(super) fn wolf(
    mesh: &mut Mesh,
    at: Affine3A,
    coat: Coat,
    animation: &AnimationState,
    is_near: bool,
) {
    let (at, fur, round) = (trunk(at, animation), coat.main, if is_near { 6 } else { 4 });
    let body = [(0.0, -1.0), (0.3, -0.8), (0.27, -0.2), (0.42, 0.45), (0.3, 0.85)];
    mesh.lathe(lengthwise(shifted(at, Vec3::Y * 1.05)), round, &body, fur);
    legs(mesh, at, (vec3(0.2, 1.0, 0.6), 0.18), animation, fur * 0.85);
    let wag = 0.2 * (animation.seconds * 4.0).sin();
    let tail = [
        (vec3(0.0, 1.15, -0.85), 0.08),
        (vec3(wag / 2.0, 1.0, -1.35), 0.17),
        (vec3(wag, 0.75, -1.75), 0.0),
    ];
    limb(mesh, at, &tail, fur * 0.8);
    let (back, forth) = animation.lunge();
    let head = shifted(at, vec3(0.0, 1.35 - 0.25 * back, 0.95));
    mesh.lathe(
        lengthwise(head),
        round,
        &[(0.2, -0.25), (0.31, 0.05), (0.16, 0.35), (0.1, 0.7)],
        fur * 1.12,
    );
    limb(
        mesh,
        head,
        &[(vec3(0.0, -0.16, 0.15), 0.13), (vec3(0.0, -0.16 - 0.25 * (back + forth), 0.62), 0.06)],
        fur.lerp(IVORY, 0.6),
    );
    mesh.cuboid(head, vec3(0.0, 0.04, 0.71), Vec3::splat(0.11), DARK);
    for side in SIDES {
        limb(
            mesh,
            head,
            &[(vec3(0.17 * side, 0.18, -0.02), 0.13), (vec3(0.22 * side, 0.52, -0.05), 0.0)],
            fur * 0.7,
        );
    }
    eyes(mesh, head, vec3(0.13, 0.13, 0.27), 0.07, coat.accent.unwrap_or(hex(0xffd040)));
}

pub(super) fn boar(
    mesh: &mut Mesh,
    at: Affine3A,
    coat: Coat,
    animation: &AnimationState,
    is_near: bool,
) {
    let (at, hide, round) = (trunk(at, animation), coat.main, if is_near { 7 } else { 4 });
    let body = [(0.0, -1.15), (0.5, -0.9), (0.62, -0.1), (0.7, 0.45), (0.5, 0.85)];
    mesh.lathe(lengthwise(shifted(at, Vec3::Y * 1.0)), round, &body, hide);
    legs(mesh, at, (vec3(0.33, 0.75, 0.58), 0.24), animation, hide * 0.7);
    for bristle in 0..5_u8 {
        let root = vec3(0.0, 1.55 - 0.04 * f32::from(bristle), 0.55 - 0.3 * f32::from(bristle));
        limb(mesh, at, &[(root, 0.17), (root + vec3(0.0, 0.33, -0.15), 0.0)], hide * 0.5);
    }
    let (back, forth) = animation.lunge();
    let head = shifted(at, vec3(0.0, 0.95, 0.8))
        * Affine3A::from_rotation_x(0.25 + 0.35 * back - 0.6 * forth);
    mesh.lathe(lengthwise(head), round, &[(0.52, 0.0), (0.38, 0.4), (0.2, 0.8)], hide * 0.9);
    mesh.lathe(lengthwise(head), round, &[(0.2, 0.8), (0.22, 0.88)], hex(0xd89888));
    for side in SIDES {
        let flip = vec3(side, 1.0, 1.0);
        let tusk = [
            (vec3(0.2, -0.1, 0.6), 0.08),
            (vec3(0.4, 0.05, 0.82), 0.07),
            (vec3(0.38, 0.42, 0.85), 0.0),
        ];
        limb(mesh, head, &tusk.map(|(point, radius)| (point * flip, radius)), IVORY);
        limb(
            mesh,
            head,
            &[(vec3(0.3, 0.3, 0.1) * flip, 0.15), (vec3(0.52, 0.62, 0.05) * flip, 0.0)],
            hide * 0.65,
        );
    }
    eyes(mesh, head, vec3(0.24, 0.26, 0.42), 0.08, coat.accent.unwrap_or(hex(0xff5030)));
}

/// It rears to strike, and dies on its back.
pub(super) fn spider(
    mesh: &mut Mesh,
    at: Affine3A,
    coat: Coat,
    animation: &AnimationState,
    is_near: bool,
) {
    let ((back, forth), fallen) = (animation.lunge(), animation.fallen());
    let at = shifted(at, Vec3::Y * 1.3 * fallen) * Affine3A::from_rotation_z(PI * fallen);
    let body = shifted(at, vec3(0.0, 0.8 + 0.2 * back, 0.5 * forth))
        * Affine3A::from_rotation_x(0.15 * forth - 0.45 * back);
    let (round, marks) = (if is_near { 8 } else { 4 }, coat.accent.unwrap_or(hex(0xff4030)));
    mesh.ball(shifted(body, vec3(0.0, 0.3, -0.85)), 0.7, round, coat.main);
    mesh.ball(shifted(body, Vec3::Z * 0.15), 0.45, round, coat.main * 1.25);
    for (up, along) in [(0.9, -0.55), (0.96, -0.9), (0.82, -1.22)] {
        mesh.cuboid(body, vec3(0.0, up, along), vec3(0.3, 0.1, 0.16), marks);
    }
    eyes(mesh, body, vec3(0.1, 0.16, 0.54), 0.12, marks);
    eyes(mesh, body, vec3(0.25, 0.24, 0.42), 0.08, marks);
    for side in SIDES {
        limb(
            mesh,
            body,
            &[(vec3(0.13 * side, -0.05, 0.55), 0.08), (vec3(0.06 * side, -0.4, 0.72), 0.0)],
            IVORY,
        );
        for (index, spread) in [0.95_f32, 0.35, -0.25, -0.85].into_iter().enumerate() {
            let (sin, cos) =
                (animation.seconds * 13.0 + PI * index as f32 + FRAC_PI_2 * side).sin_cos();
            let (ahead, across) = (spread + 0.22 * sin * animation.moving()).sin_cos();
            let out = vec3(across * side, 0.0, ahead) * (1.0 - 0.55 * fallen);
            let lift =
                0.25 * cos.max(0.0) * animation.moving() + 1.2 * back * f32::from(index == 0);
            let knee = out * 1.1 + Vec3::Y * (1.45 - fallen + lift / 2.0);
            let leg = [
                (out * 0.25 + Vec3::Y * 0.8, 0.1),
                (knee, 0.085),
                (out * 1.9 + Vec3::Y * lift, 0.025),
            ];
            limb(mesh, at, &leg, coat.main * 0.8);
        }
    }
}

pub(super) fn bat(
    mesh: &mut Mesh,
    at: Affine3A,
    coat: Coat,
    animation: &AnimationState,
    is_near: bool,
) {
    let ((back, forth), alive) = (animation.lunge(), 1.0 - animation.fallen());
    let (beat, glow) =
        ((animation.seconds * 13.0).sin() * alive, coat.accent.unwrap_or(hex(0xff4030)));
    let up = 0.2 + (1.15 - 0.06 * beat + 0.3 * back - 0.3 * forth) * alive;
    let at = shifted(at, vec3(0.0, up, 0.8 * forth - 0.3 * back));
    mesh.lathe(
        lengthwise(at),
        if is_near { 6 } else { 4 },
        &[(0.0, -0.5), (0.2, -0.1), (0.17, 0.15)],
        coat.main,
    );
    mesh.ball(shifted(at, vec3(0.0, 0.1, 0.26)), 0.19, 6, coat.main * 1.2);
    eyes(mesh, at, vec3(0.07, 0.14, 0.41), 0.06, glow);
    for side in SIDES {
        limb(
            mesh,
            at,
            &[(vec3(0.1 * side, 0.2, 0.22), 0.08), (vec3(0.17 * side, 0.48, 0.2), 0.0)],
            coat.main,
        );
        let rib = |out: f32, along: f32| {
            vec3(out * side, out * (0.15 * alive + 0.55 * beat * out), along)
        };
        let (wrist, tips) = (
            rib(0.5, 0.25),
            [rib(1.1, 0.0), rib(0.75, -0.35), rib(0.4, -0.42), rib(0.08, -0.3), rib(0.08, 0.12)],
        );
        limb(mesh, at, &[(tips[4], 0.05), (wrist, 0.04), (tips[0], 0.01)], coat.main);
        for pair in tips.windows(2) {
            let [a, b, c] = [wrist, pair[0], pair[1]].map(|corner| at.transform_point3(corner));
            [[a, b, c], [c, b, a]]
                .iter()
                .for_each(|face| mesh.face(face, coat.main.lerp(glow, 0.45)));
        }
    }
}

/// It wobbles, hops, and dies in a puddle.
pub(super) fn slime(
    mesh: &mut Mesh,
    at: Affine3A,
    coat: Coat,
    animation: &AnimationState,
    is_near: bool,
) {
    let ((back, forth), hop) =
        (animation.lunge(), (animation.seconds * 5.0).sin().abs() * animation.moving());
    let stretch =
        1.0 + 0.05 * (animation.seconds * 3.5).sin() + 0.2 * hop - 0.3 * back + 0.15 * forth;
    let tall = stretch * (1.0 - 0.92 * animation.fallen());
    let wide = tall.max(0.55).sqrt().recip();
    let at = shifted(at, vec3(0.0, 0.45 * (hop + forth), forth))
        * Affine3A::from_scale(vec3(wide, tall, wide));
    let blob = [(0.85, 0.0), (1.05, 0.3), (0.95, 0.85), (0.55, 1.4), (0.16, 1.62), (0.0, 1.8)];
    mesh.lathe(at, if is_near { 10 } else { 5 }, &blob, coat.main * 1.1);
    for side in SIDES.into_iter().filter(|_| animation.dead.is_none()) {
        mesh.ball(shifted(at, vec3(0.3 * side, 0.98, 0.74)), 0.2, 6, IVORY * 1.2);
        mesh.cuboid(
            at,
            vec3(0.3 * side, 0.98, 0.91),
            vec3(0.12, 0.17, 0.06),
            coat.accent.unwrap_or(DARK),
        );
    }
}
