//! The ground on which walls are cut down, so that they do not hide someone.
//!
//! The vertex shader does the cutting, so no mesh is rebuilt as the camera moves.

use macroquad::math::{Vec2, Vec3, Vec3Swizzles};

/// A strip that runs from someone's feet toward the eye.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    pub(crate) foot: Vec3,
    /// From 0, at which walls are whole, to 1, at which they are stubs.
    pub(crate) depth: f32,
}

impl Cut {
    /// The most in one frame.
    pub(crate) const MOST: usize = 6;
    /// The height of a wall that is cut right down.
    pub(crate) const STUB: f32 = 0.45;
    const HALF_WIDTH: f32 = 5.0;
    /// The strip ends a little past the eye, or past where the line of sight is this high.
    const HEADROOM: f32 = 7.0;
    const OVERRUN: f32 = 3.5;

    /// The numbers above, for `world.vert`.
    pub(super) fn defines() -> String {
        let lengths = [
            ("STUB", Self::STUB),
            ("HALF_WIDTH", Self::HALF_WIDTH),
            ("HEADROOM", Self::HEADROOM),
            ("OVERRUN", Self::OVERRUN),
        ];
        let lengths = lengths.map(|(name, metres)| format!("#define {name} {metres:?}\n"));
        format!("#define CUTS {}\n{}", Self::MOST, lengths.concat())
    }

    /// The way that the strip runs, and its length.
    fn run(&self, eye: Vec3) -> (Vec2, f32) {
        let back = eye - self.foot;
        let length = back.xz().length() * Self::HEADROOM / back.y.max(Self::HEADROOM);
        (back.xz().try_normalize().unwrap_or(Vec2::Y), length + Self::OVERRUN)
    }

    /// Whether `place` is on the strip.
    pub(crate) fn covers(&self, eye: Vec3, place: Vec2) -> bool {
        let ((back, length), offset) = (self.run(eye), place - self.foot.xz());
        (0.0..length).contains(&offset.dot(back)) && offset.perp_dot(back).abs() < Self::HALF_WIDTH
    }

    /// Places all over the strip, about a metre apart.
    pub(crate) fn places(&self, eye: Vec3) -> impl Iterator<Item = Vec2> {
        let ((back, length), foot) = (self.run(eye), self.foot.xz());
        let half = Self::HALF_WIDTH as i32;
        (0..length as i32).flat_map(move |along| {
            (-half..half)
                .map(move |aside| foot + back * along as f32 + back.perp() * (aside as f32 + 0.5))
        })
    }
}
