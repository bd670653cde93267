//! Which gate is under the pointer.

use egui_macroquad::egui::{Pos2, Rect};
use macroquad::math::Vec3;
use waystone_core::{Point, View};

use super::Scene;
use crate::gfx::metres;
use crate::land::{Ground, flat};

/// How tall a gate's stones and light stand.
const HEIGHT: f32 = 3.7;

impl Scene {
    /// The place of that gate. A ray alone would pass through it, to the ground behind.
    pub(crate) fn gate_at(&self, view: &View, pointer: Pos2) -> Option<Point> {
        let (viewport, tiles) = (self.viewport?, &self.lands.last()?.tiles);
        let (camera, ground) = (viewport.camera, Ground(&view.island));
        let side = camera.right * (metres(view.island.content().world.gate_reach) + 1.0);
        let is_pointed_at = |gate: &Point| {
            let (foot, up) = (ground.at(flat(*gate)), Vec3::Y * HEIGHT);
            let corners = viewport.project(foot - side).zip(viewport.project(foot + side + up));
            // One that the player has just come out of fills the screen, and is not what they mean.
            let is_ahead = (foot - camera.focus).dot(Vec3::Y.cross(camera.right)) > 0.0;
            corners.is_some_and(|(a, b)| Rect::from_two_pos(a, b).contains(pointer))
                && is_ahead
                && !tiles.hides(ground, foot + up / 2.0, camera.focus)
                && !ground.hides(foot + up, camera.eye)
        };
        let gates = view.island.gates().iter().map(|gate| gate.at).filter(is_pointed_at);
        gates.min_by_key(|&gate| ground.at(flat(gate)).distance(camera.eye) as u32)
    }
}
