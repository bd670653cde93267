//! Lines and patches drawn on the ground.

use std::f32::consts::TAU;
use std::ops::Range;

use macroquad::math::{Vec2, Vec3};
use waystone_core::{Footprint, Rect};

use super::radians;
use crate::gfx::{Mesh, metres};
use crate::land::{Ground, flat};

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

    /// A line just outside the edge of `rect`.
    pub(crate) fn rectangle(&mut self, rect: Rect, colour: Vec3, alpha: f32) {
        let (min, max) = (flat(rect.min) - 0.08, flat(rect.max) + 0.08);
        let corners = [min, min.with_y(max.y), max, max.with_y(min.y), min];
        corners.windows(2).for_each(|ends| self.line(ends[0], ends[1], colour, alpha));
    }

    /// A line with a head at `to`.
    pub(crate) fn arrow(&mut self, from: Vec2, to: Vec2, colour: Vec3) {
        self.line(from, to, colour, 0.9);
        let back = (from - to).normalize_or_zero() * 0.35;
        for side in [-0.6, 0.6] {
            self.line(to, to + back + back.perp() * side, colour, 0.9);
        }
    }

    /// Shades a band of a footprint, where 0 is its middle or its start, and 1 its far edge.
    pub(crate) fn fill(
        &mut self,
        footprint: Footprint,
        band: Range<f32>,
        colour: Vec3,
        alpha: f32,
    ) {
        let [rows, columns] = divisions(footprint);
        let rows = (rows as f32 * (band.end - band.start)).ceil() as usize;
        let row = |row: usize| {
            let along = band.start + (band.end - band.start) * row as f32 / rows.max(1) as f32;
            let places =
                (0..=columns).map(|at| within(footprint, along, at as f32 / columns as f32));
            Vec::from_iter(places.map(|place| (self.ground.surface(place), colour, alpha)))
        };
        let grid = Vec::from_iter((0..=rows).map(row));
        for (near, far) in grid.iter().zip(&grid[1..]) {
            for at in 0..columns {
                self.mesh.blend(&[near[at], near[at + 1], far[at + 1], far[at]]);
            }
        }
    }

    pub(crate) fn outline(&mut self, footprint: Footprint, colour: Vec3, alpha: f32) {
        let [_, columns] = divisions(footprint);
        let rim = (0..=columns).map(|at| (1.0, at as f32 / columns as f32));
        let is_round =
            matches!(footprint, Footprint::Circle { .. } | Footprint::Cone { degrees: 360.., .. });
        let sides = [(0.0, 1.0), (0.0, 0.0), (1.0, 0.0)].into_iter().filter(|_| !is_round);
        let corners = rim.chain(sides).map(|(along, across)| within(footprint, along, across));
        for ends in Vec::from_iter(corners).windows(2) {
            self.line(ends[0], ends[1], colour, alpha);
        }
    }
}

/// The place that is so far along and across a footprint, each from 0 to 1.
fn within(footprint: Footprint, along: f32, across: f32) -> Vec2 {
    let toward = |yaw: f32| Vec2::new(yaw.sin(), yaw.cos());
    match footprint {
        Footprint::Cone { from, heading, length, degrees } => {
            let turn = (degrees.min(360) as f32).to_radians() * (across - 0.5);
            flat(from) + toward(radians(heading) + turn) * metres(length) * along
        }
        Footprint::Line { from, heading, length, width } => {
            let way = toward(radians(heading));
            flat(from) + way * metres(length) * along + way.perp() * metres(width) * (across - 0.5)
        }
        // A shape that is newer than the viewer is drawn as the circle that holds it.
        _ => {
            let (centre, radius) = footprint.bounds();
            flat(centre) + toward(across * TAU) * metres(radius) * along
        }
    }
}

/// How many pieces a footprint needs, along and across, to look round and to follow the ground.
fn divisions(footprint: Footprint) -> [usize; 2] {
    let apart = |a: (f32, f32), b: (f32, f32)| {
        within(footprint, a.0, a.1).distance(within(footprint, b.0, b.1))
    };
    let (length, rim) = (apart((0.0, 0.0), (1.0, 0.0)), 16.0 * apart((1.0, 0.0), (1.0, 0.0625)));
    [(length / 0.7).clamp(1.0, 40.0), (rim / 0.5).clamp(8.0, 96.0)]
        .map(|count| count.ceil() as usize)
}

#[cfg(test)]
mod tests {
    use waystone_core::{Angle, Length, Point};

    use super::*;
    use crate::land::point;

    #[test]
    fn what_is_drawn_of_a_footprint_is_what_the_rules_strike() {
        let (from, heading, length) = (Point::metres(3, -7), Angle::degrees(70), Length::metres(6));
        let circle = Footprint::Circle { centre: from, radius: length };
        for footprint in [
            circle,
            Footprint::Cone { from, heading, length, degrees: 100 },
            Footprint::Line { from, heading, length, width: Length::metres(2) },
        ] {
            let strikes = |along, across| {
                footprint.touches(point(within(footprint, along, across)), Length::ZERO)
            };
            for across in [0.02, 0.5, 0.98] {
                assert!(strikes(0.1, across) && strikes(0.98, across), "{footprint:?}");
                assert!(!strikes(1.02, across), "{footprint:?}");
            }
            assert_eq!([strikes(0.9, -0.02), strikes(0.9, 1.02)], [footprint == circle; 2]);
        }
    }
}
