//! The sky, which follows from a land's one sky colour, and what drifts in the air.

use std::f32::consts::TAU;

use macroquad::math::{Vec3, vec3};
use waystone_core::content::LandLook;

use crate::gfx::{Camera, Light, Mesh, VisualRng, rgb};

const RADIUS: f32 = 2000.0;

fn toward(turn: f32, rise: f32) -> Vec3 {
    vec3(turn.sin() * rise.cos(), rise.sin(), turn.cos() * rise.cos()) * RADIUS
}

/// The sky round the origin. At the horizon it is the colour of the fog.
pub(super) fn dome(look: &LandLook) -> Mesh {
    const SIDES: usize = 16;
    let (horizon, sun) = (rgb(look.sky), rgb(look.sun));
    let zenith = horizon * (horizon / horizon.max_element().max(0.01)).powf(1.4) * 0.86;
    let mut mesh = Mesh::default();
    let bands = [(0.02, 0.0), (0.16, 0.5), (0.45, 0.9), (1.57, 1.0)];
    for side in 0..SIDES {
        let corner = |side: usize, (rise, deep): (f32, f32)| {
            (toward(side as f32 * TAU / SIDES as f32, rise), horizon.lerp(zenith, deep), 1.0)
        };
        for pair in bands.windows(2) {
            let (low, high) = (pair[0], pair[1]);
            mesh.blend(&[
                corner(side, low),
                corner(side + 1, low),
                corner(side + 1, high),
                corner(side, high),
            ]);
        }
    }
    let disc = |mesh: &mut Mesh, centre: Vec3, size: f32, colour: Vec3, alpha: f32| {
        let (across, up) = centre.normalize().any_orthonormal_pair();
        mesh.spot(colour, alpha, |x, y| centre + (across * x + up * y) * size);
    };
    for (size, alpha) in [(520.0, 0.5), (130.0, 1.0), (110.0, 1.0), (90.0, 1.0)] {
        disc(&mut mesh, Light::SUN * RADIUS, size, sun.lerp(Vec3::ONE, 0.5), alpha);
    }
    let mut rng = VisualRng::new(1, 2);
    if horizon.max_element() < 0.3 {
        for _ in 0..260 {
            let at = toward(rng.roll() * TAU, 0.05 + rng.roll().powi(2) * 1.3);
            disc(
                &mut mesh,
                at,
                rng.between(3.0, 6.5),
                sun.lerp(Vec3::ONE, 0.7),
                rng.between(0.4, 1.0),
            );
        }
        return mesh;
    }
    let (top, belly) =
        (horizon.lerp(sun * 0.5 + 0.5, horizon.max_element().powi(2)), horizon * 1.06);
    for cloud in 0..22 {
        let (turn, rise) = ((cloud as f32 + rng.roll()) * TAU / 22.0, rng.between(0.06, 0.36));
        let size = rng.between(0.018, 0.034) + rise * 0.05;
        for (along, bulk) in [(-1.7, 0.55), (1.8, 0.5), (0.8, 0.85), (-0.5, 1.1)] {
            let bulk = bulk * size * rng.between(0.8, 1.2);
            let puff: [_; 7] = std::array::from_fn(|corner| {
                let (sin, cos) = (corner as f32 * TAU / 12.0).sin_cos();
                let at = toward(turn + along * size + cos * bulk * 1.7, rise + sin * bulk * 0.8);
                (at, belly.lerp(top, 0.5 + 0.5 * sin * bulk / size), 1.0)
            });
            mesh.blend(&puff);
        }
    }
    mesh
}

/// Adds the sparks that drift over a land whose sea glows.
pub(crate) fn motes(translucent: &mut Mesh, look: &LandLook, camera: &Camera, seconds: f32) {
    const SPAN: Vec3 = vec3(36.0, 12.0, 36.0);
    let mut rng = VisualRng::new(8, 9);
    for _ in 0..look.glow.0 / 9 {
        let start = vec3(rng.roll(), rng.roll(), rng.roll()) * SPAN;
        let drift = vec3(rng.between(0.1, 0.5), rng.between(0.2, 0.6), rng.between(-0.2, 0.2));
        let offset = (start + drift * seconds - camera.focus).rem_euclid(SPAN) - SPAN / 2.0;
        let (at, fade) = (camera.focus + offset, 1.0 - (offset / SPAN * 2.0).abs().max_element());
        if at.distance(camera.eye) > 3.0 {
            let place = |x, y| at + (camera.right * x + camera.up * y) * 0.07;
            translucent.spot(rgb(look.sea) + 0.25, (fade * 3.0).min(1.0), place);
        }
    }
}
