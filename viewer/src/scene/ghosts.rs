//! Draws the units of a recording beside those of a branch from it.

use macroquad::math::{Affine3A, Quat, Vec3};
use waystone_core::{Tick, View};

use super::figures::look_of;
use super::{Scene, props};
use crate::figure::{self, Outfit};
use crate::gfx::hex;
use crate::land::Ground;

const COLOUR: Vec3 = hex(0xa8e4ff);
/// A ghost that is nearer than this to its unit would only blur it.
const APART: f32 = 0.3;
const FURTHEST: f32 = 60.0;

impl Scene {
    /// Adds each unit of `recorded` that has parted from its own self in `view`, once the frame is composed.
    pub(crate) fn add_ghosts(&mut self, view: &View, recorded: &View, tick: Tick, fraction: f32) {
        let Some(camera) = self.viewport.map(|viewport| viewport.camera) else { return };
        self.ghosts.advance(recorded, tick, fraction);
        for unit in &recorded.units {
            let Some((ghost, look)) = self.ghosts.get(unit.id).zip(look_of(recorded, unit.id))
            else {
                continue;
            };
            let own = self.interpolator.get(unit.id).zip(view.unit(unit.id));
            let is_same = own.is_some_and(|(actor, it)| {
                actor.place.distance(ghost.place) < APART && it.is_alive() == unit.is_alive()
            });
            let foot = Ground(&view.island).at(ghost.place) + Vec3::Y * ghost.lift;
            if !is_same && foot.distance(camera.focus) < FURTHEST {
                let (mesh, outfit) =
                    (&mut self.meshes.translucent, Outfit::of(recorded, unit, look));
                let (first, at) = (
                    mesh.vertices.len(),
                    Affine3A::from_rotation_translation(Quat::from_rotation_y(ghost.yaw), foot),
                );
                figure::draw(mesh, at, (look, &outfit), &ghost.animation, true);
                props::fade(mesh, first, COLOUR, 0.45);
            }
        }
    }
}
