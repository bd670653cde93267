//! Upright boxes, for finding what a line meets.

use macroquad::math::Vec3;

/// A box whose sides run east, up and south.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub(crate) min: Vec3,
    pub(crate) max: Vec3,
}

impl Bounds {
    /// How many times `step` it is from `from` to where a ray enters the box, if it does.
    pub(crate) fn entry(&self, from: Vec3, step: Vec3) -> Option<f32> {
        let (a, b) = ((self.min - from) / step, (self.max - from) / step);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        (enters <= leaves).then_some(enters)
    }

    pub(crate) fn is_between(&self, from: Vec3, to: Vec3) -> bool {
        self.entry(from, to - from).is_some_and(|along| along < 1.0)
    }
}

#[cfg(test)]
mod tests {
    use macroquad::math::vec3;

    use super::*;

    #[test]
    fn a_ray_meets_a_box_ahead_of_it_and_none_beside_or_behind() {
        let (bounds, from) = (Bounds { min: Vec3::ZERO, max: Vec3::ONE }, vec3(0.5, 0.5, 4.0));
        assert_eq!(bounds.entry(from, Vec3::NEG_Z), Some(3.0));
        assert_eq!(bounds.entry(from, Vec3::Z), None);
        assert_eq!(bounds.entry(from + Vec3::X, Vec3::NEG_Z), None);
        assert!(bounds.is_between(from, vec3(0.5, 0.0, -1.0)));
        assert!(!bounds.is_between(from, vec3(0.5, 0.5, 1.1)), "the line stops short");
    }
}
