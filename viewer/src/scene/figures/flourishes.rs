//! The light that a skill makes round its caster. It follows from the skill's shapes and tint.

use std::f32::consts::{PI, TAU};

use macroquad::math::{Affine3A, Vec3, vec3};
use waystone_core::content::{Anchor, Content, Shape};
use waystone_core::{Action, Unit};

use crate::gfx::{Mesh, hex, metres, rgb};
use crate::scene::Moment;

/// How long it lasts after the skill lands.
const SECONDS: f32 = 0.3;

/// `at` is the caster's feet, facing +z.
pub(super) fn add(mesh: &mut Mesh, at: Affine3A, (content, unit): (&Content, &Unit), now: Moment) {
    let Action::Swing { started, lands, skill: Some(id), .. } = unit.condition.action else {
        return;
    };
    let Some(skill) = content.skills.get(&id) else { return };
    let (colour, age) =
        (skill.look.tint.map_or(hex(0xfff0c0), rgb), now.since(started + lands) / SECONDS);
    if age < 0.0 && now.since(started) > 0.0 && skill.look.tint.is_some() {
        let gathered = now.between(started, started + lands);
        band(mesh, at, PI, [(1.1 - 0.5 * gathered, 0.08), (0.45, 0.08)], (colour, 0.6 * gathered));
    }
    if !(0.0..1.0).contains(&age) {
        return;
    }
    let (grown, light) = (0.5 + 0.5 * age.sqrt(), (colour, 0.85 * (1.0 - age)));
    for step in skill.all_steps() {
        let (half, reach) = match step.shape {
            Shape::Circle(radius) if step.at == Anchor::Caster => (PI, metres(radius)),
            Shape::Cone(degrees) => ((degrees as f32).to_radians() / 2.0, metres(skill.reach)),
            Shape::Line(_) => (0.15, metres(skill.reach).min(4.0)),
            Shape::Caster => {
                band(mesh, at, PI, [(0.7, 0.3 + 1.6 * age), (0.7, 0.0)], light);
                continue;
            }
            _ => continue,
        };
        band(mesh, at, half, [(reach * grown, 0.7), (reach * grown * 0.45, 0.9)], light);
    }
}

/// An arc of `half` radians each side of +z, from a bright edge to a clear one. Each is a radius and a height.
fn band(
    mesh: &mut Mesh,
    at: Affine3A,
    half: f32,
    edges: [(f32, f32); 2],
    (colour, alpha): (Vec3, f32),
) {
    let steps = (half / TAU * 40.0).ceil().max(1.0);
    let corner = |step: f32, edge: usize| {
        let ((sin, cos), (radius, up)) =
            ((half * (2.0 * step / steps - 1.0)).sin_cos(), edges[edge]);
        (
            at.transform_point3(vec3(sin * radius, up, cos * radius)),
            colour,
            if edge == 0 { alpha } else { 0.0 },
        )
    };
    for step in (0..steps as u8).map(f32::from) {
        mesh.blend(&[
            corner(step, 0),
            corner(step + 1.0, 0),
            corner(step + 1.0, 1),
            corner(step, 1),
        ]);
    }
}
