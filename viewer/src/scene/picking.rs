//! What is under the pointer.

use egui_macroquad::egui::Pos2;
use macroquad::math::{Vec2, Vec3};
use waystone_core::{Point, View};

use super::{OnScreen, Scene, SceneObject, Viewport};
use crate::land::{Ground, point};

impl Viewport {
    fn ray(&self, pointer: Pos2) -> Vec3 {
        let at = (pointer - self.screen.min) / self.screen.size();
        self.camera.ray(Vec2::new(at.x, at.y))
    }

    /// How well the pointer is on something, where less is better. Figures and piles beat props,
    /// which are larger and would take every click in a doorway.
    fn aim(&self, pointer: Pos2, shown: &OnScreen) -> Option<(bool, f32)> {
        if let Some(bounds) = shown.bounds {
            return Some((true, bounds.entry(self.camera.eye, self.ray(pointer))?));
        }
        let (foot, head) =
            (self.project(shown.foot)?, self.project(shown.foot + Vec3::Y * shown.height)?);
        let side = shown.foot + self.camera.right * (shown.height * 0.27).max(0.5);
        let width = foot.distance(self.project(side)?).max(9.0);
        let along = ((pointer - foot).dot(head - foot) / (head - foot).length_sq().max(1.0))
            .clamp(0.0, 1.0);
        let miss = pointer.distance(foot.lerp(head, along)) / width;
        (miss < 1.0).then(|| (false, miss + shown.foot.distance(self.camera.eye) * 0.1))
    }
}

impl Scene {
    /// The ground under the pointer, unless that is sky or far off.
    pub(crate) fn ground_at(&self, view: &View, pointer: Pos2) -> Option<Point> {
        let viewport = self.viewport?;
        Ground(&view.island).meets(viewport.camera.eye, viewport.ray(pointer)).map(point)
    }

    /// The nearest entity under the pointer that `is_wanted`, and is not behind a wall.
    pub(crate) fn pick(
        &self,
        view: &View,
        pointer: Pos2,
        is_wanted: impl Fn(SceneObject) -> bool,
    ) -> Option<SceneObject> {
        let (viewport, tiles) = (self.viewport?, &self.lands.last()?.tiles);
        let hits = self.shown.iter().filter_map(|it| Some((viewport.aim(pointer, it)?, it)));
        hits.filter(|(_, it)| {
            is_wanted(it.entity) && !it.is_walled_off(tiles, view, &viewport.camera)
        })
        .min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
        .map(|(_, it)| it.entity)
    }
}
