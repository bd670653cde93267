//! The few solids that everything is modelled from.

use std::f32::consts::{PI, TAU};

use macroquad::math::{Affine3A, Quat, Vec3, vec3};

use super::{Mesh, VisualRng};

const MOST_SIDES: usize = 16;

impl Mesh {
    /// A solid turned about the y axis. `profile` is radius and height, from the bottom up.
    pub(crate) fn lathe(
        &mut self,
        at: Affine3A,
        sides: usize,
        profile: &[(f32, f32)],
        colour: Vec3,
    ) {
        self.turn(at, sides, profile, colour, |point| point);
    }

    /// As [`Mesh::lathe`], with each corner moved by up to `rough`: a rock, or the crown of a tree.
    pub(crate) fn lump(
        &mut self,
        at: Affine3A,
        sides: usize,
        profile: &[(f32, f32)],
        colour: Vec3,
        (rough, rng): (f32, &mut VisualRng),
    ) {
        self.turn(at, sides, profile, colour, |point| {
            point + (vec3(rng.roll(), rng.roll(), rng.roll()) * 2.0 - 1.0) * rough
        });
    }

    fn turn(
        &mut self,
        at: Affine3A,
        sides: usize,
        profile: &[(f32, f32)],
        colour: Vec3,
        mut nudge: impl FnMut(Vec3) -> Vec3,
    ) {
        let mut spokes = [Vec3::ZERO; MOST_SIDES];
        for (side, spoke) in spokes[..sides].iter_mut().enumerate() {
            let (sin, cos) = ((side as f32 + 0.5) * TAU / sides as f32).sin_cos();
            *spoke = vec3(sin, 0.0, cos);
        }
        let mut below = [Vec3::ZERO; MOST_SIDES];
        for (level, &(radius, height)) in profile.iter().enumerate() {
            let mut ring = [at.transform_point3(Vec3::Y * height); MOST_SIDES];
            if radius > 0.0 {
                for (corner, spoke) in ring.iter_mut().zip(&spokes[..sides]) {
                    *corner = at.transform_point3(nudge(*spoke * radius + Vec3::Y * height));
                }
            }
            for side in (0..sides).filter(|_| level > 0) {
                let next = (side + 1) % sides;
                if radius == 0.0 {
                    self.face(&[below[side], below[next], ring[0]], colour);
                } else if profile[level - 1].0 == 0.0 {
                    self.face(&[below[0], ring[next], ring[side]], colour);
                } else {
                    self.face(&[below[side], below[next], ring[next], ring[side]], colour);
                }
            }
            below = ring;
        }
        // The bottom stays open: it is nearly always on the ground, or inside something else.
        if profile.last().is_some_and(|&(radius, _)| radius > 0.0) {
            self.face(&below[..sides], colour);
        }
    }

    /// A box.
    pub(crate) fn cuboid(&mut self, at: Affine3A, centre: Vec3, size: Vec3, colour: Vec3) {
        let corners: [Vec3; 8] = std::array::from_fn(|index| {
            let sign = |bit: usize| if index & bit == 0 { -0.5 } else { 0.5 };
            at.transform_point3(centre + size * vec3(sign(1), sign(2), sign(4)))
        });
        for face in
            [[4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2], [6, 7, 3, 2], [0, 1, 5, 4]]
        {
            self.face(&face.map(|corner| corners[corner]), colour);
        }
    }

    /// A rectangle that faces +z.
    pub(crate) fn patch(&mut self, at: Affine3A, centre: Vec3, size: (f32, f32), colour: Vec3) {
        let corner = |(x, y)| at.transform_point3(centre + vec3(x * size.0, y * size.1, 0.0));
        self.face(&[(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(corner), colour);
    }

    /// A tapering rod from one place to another, with a radius at each.
    pub(crate) fn rod(&mut self, from: (Vec3, f32), to: (Vec3, f32), sides: usize, colour: Vec3) {
        let along = to.0 - from.0;
        let turn = Quat::from_rotation_arc(Vec3::Y, along.try_normalize().unwrap_or(Vec3::Y));
        let at = Affine3A::from_rotation_translation(turn, from.0);
        self.lathe(at, sides, &[(from.1, 0.0), (to.1, along.length())], colour);
    }

    /// A ball of `sides` facets round.
    pub(crate) fn ball(&mut self, at: Affine3A, radius: f32, sides: usize, colour: Vec3) {
        let bands = sides / 2;
        let mut profile = [(0.0, 0.0); MOST_SIDES];
        for (band, ring) in profile[..=bands].iter_mut().enumerate() {
            let (sin, cos) = (band as f32 * PI / bands as f32).sin_cos();
            *ring = (if band % bands == 0 { 0.0 } else { sin * radius }, -cos * radius);
        }
        self.lathe(at, sides, &profile[..=bands], colour);
    }

    /// A spot that fades from `alpha` at its centre to nothing at its rim. `place` is given points
    /// of the unit disc, anticlockwise.
    pub(crate) fn spot(&mut self, colour: Vec3, alpha: f32, place: impl Fn(f32, f32) -> Vec3) {
        const SIDES: usize = 10;
        let mut fan = [(place(0.0, 0.0), colour, alpha); SIDES + 2];
        for (side, corner) in fan[1..].iter_mut().enumerate() {
            let (sin, cos) = (side as f32 * TAU / SIDES as f32).sin_cos();
            *corner = (place(cos, sin), colour, 0.0);
        }
        self.blend(&fan);
    }
}
