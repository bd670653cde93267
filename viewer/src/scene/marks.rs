//! Lines drawn on the ground.

use std::f32::consts::TAU;

use macroquad::math::{Vec2, Vec3};

use crate::gfx::Mesh;
use crate::land::Ground;

/// Draws lines that follow the ground, and stay a few pixels wide at any distance.
pub(crate) struct Marks<'a> {
    mesh: &'a mut Mesh,
    ground: Ground<'a>,
    eye: Vec3,
}

impl<'a> Marks<'a> {
    pub(super) fn new(mesh: &'a mut Mesh, ground: Ground<'a>, eye: Vec3) -> Self {
        Self { mesh, ground, eye }
    }

    /// A strip through `points`, each with the direction across it.
    fn strip(&mut self, points: impl Iterator<Item = (Vec2, Vec2)>, colour: Vec3, alpha: f32) {
        let mut last: Option<[Vec3; 2]> = None;
        for (place, across) in points {
            let half = 0.015 + self.ground.surface(place).distance(self.eye) * 0.0022;
            let edge = [-half, half].map(|side| self.ground.surface(place + across * side));
            if let Some(last) = last.replace(edge) {
                self.mesh
                    .blend(&[last[0], last[1], edge[1], edge[0]].map(|at| (at, colour, alpha)));
            }
        }
    }

    pub(crate) fn circle(&mut self, centre: Vec2, radius: f32, colour: Vec3, alpha: f32) {
        let steps = (20.0 + radius * 4.0).min(120.0) as usize;
        let out = |step: usize| Vec2::from_angle(step as f32 * TAU / steps as f32);
        self.strip((0..=steps).map(|step| (centre + out(step) * radius, out(step))), colour, alpha);
    }

    pub(crate) fn line(&mut self, from: Vec2, to: Vec2, colour: Vec3, alpha: f32) {
        let steps = (from.distance(to) / 1.5).clamp(1.0, 200.0).ceil() as usize;
        let across = (to - from).normalize_or_zero().perp();
        let points = (0..=steps).map(|step| (from.lerp(to, step as f32 / steps as f32), across));
        self.strip(points, colour, alpha);
    }

    /// A line with a head at `to`.
    pub(crate) fn arrow(&mut self, from: Vec2, to: Vec2, colour: Vec3) {
        self.line(from, to, colour, 0.9);
        let back = (from - to).normalize_or_zero() * 0.35;
        for side in [-0.6, 0.6] {
            self.line(to, to + back + back.perp() * side, colour, 0.9);
        }
    }
}
