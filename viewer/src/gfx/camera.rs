//! Where the world is seen from.

use std::f32::consts::PI;

use macroquad::math::{Mat4, Vec2, Vec3, Vec4, vec2, vec3};

const FIELD_OF_VIEW: f32 = 0.87;

/// A camera that circles a place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Orbit {
    /// The way it looks, as a unit's yaw.
    pub(crate) yaw: f32,
    /// How far it looks down.
    pub(crate) pitch: f32,
    pub(crate) distance: f32,
}

impl Default for Orbit {
    /// Facing north, from high enough to see a foe, and the ground, past the player.
    fn default() -> Self {
        Self { yaw: PI, pitch: 0.42, distance: 10.5 }
    }
}

impl Orbit {
    /// Turns by a drag of so many points, and zooms by a scroll.
    pub(crate) fn steer(&mut self, drag: Vec2, scroll: f32, furthest: f32) {
        self.yaw -= drag.x * 0.006;
        self.pitch = (self.pitch + drag.y * 0.005).clamp(-0.15, 1.5);
        self.distance = (self.distance * (-scroll * 0.003).exp()).clamp(2.0, furthest);
    }

    /// The level direction that is `ahead` forward and `right` to the right.
    pub(crate) fn level(&self, ahead: f32, right: f32) -> Vec2 {
        let (sin, cos) = self.yaw.sin_cos();
        vec2(sin, cos) * ahead + vec2(-cos, sin) * right
    }

    /// The camera that looks at `focus`, and stays above the `floor`.
    pub(crate) fn camera(&self, focus: Vec3, aspect: f32, floor: impl Fn(Vec2) -> f32) -> Camera {
        let back = self.level(-1.0, 0.0) * self.pitch.cos();
        let mut eye = focus + vec3(back.x, self.pitch.sin(), back.y) * self.distance;
        eye.y = eye.y.max(floor(vec2(eye.x, eye.z)) + 0.6);
        Camera::new(eye, focus, aspect)
    }
}

/// One frame's point of view.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera {
    pub(crate) eye: Vec3,
    pub(crate) focus: Vec3,
    pub(crate) right: Vec3,
    pub(crate) up: Vec3,
    pub(crate) matrix: Mat4,
    aspect: f32,
    /// The left, right, bottom and top of what it sees.
    planes: [Vec4; 4],
}

impl Camera {
    fn new(eye: Vec3, focus: Vec3, aspect: f32) -> Self {
        let view = Mat4::look_at_rh(eye, focus, Vec3::Y);
        let matrix = Mat4::perspective_rh_gl(FIELD_OF_VIEW, aspect, 0.4, 3000.0) * view;
        let [x, y, _, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
        let planes = [w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length());
        Self {
            eye,
            focus,
            right: view.row(0).truncate(),
            up: view.row(1).truncate(),
            matrix,
            aspect,
            planes,
        }
    }

    /// Whether any of a ball may be in sight.
    pub(crate) fn sees(&self, centre: Vec3, radius: f32) -> bool {
        self.planes.iter().all(|plane| plane.dot(centre.extend(1.0)) > -radius)
    }

    /// Where a point is on the screen, from (0, 0) at the top left to (1, 1). None if it is behind.
    pub(crate) fn project(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.matrix * point.extend(1.0);
        (clip.w > 0.4).then(|| vec2(0.5 + 0.5 * clip.x / clip.w, 0.5 - 0.5 * clip.y / clip.w))
    }

    /// The direction from the eye through a place on the screen: the reverse of [`Self::project`].
    pub(crate) fn ray(&self, at: Vec2) -> Vec3 {
        let (ahead, rise) = (self.up.cross(self.right), (FIELD_OF_VIEW / 2.0).tan());
        let out = (at * 2.0 - 1.0) * rise;
        (ahead + self.right * out.x * self.aspect - self.up * out.y).normalize()
    }

    /// How far beyond its focus fog is pushed back, so that a view from on high is not all fog.
    pub(crate) fn fog_offset(&self) -> f32 {
        (self.eye.distance(self.focus) - 12.0).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ray_through_where_a_point_is_drawn_points_at_it() {
        let camera = Orbit::default().camera(vec3(4.0, 2.0, 9.0), 1.7, |_| 0.0);
        let point = vec3(7.0, 0.5, 3.0);
        let ray = camera.ray(camera.project(point).unwrap());
        assert!(ray.abs_diff_eq((point - camera.eye).normalize(), 1e-4), "{ray}");
    }
}
