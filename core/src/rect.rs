//! Rectangles on the ground. Every wall, prop, region and structure is one.

use serde::{Deserialize, Serialize};

use crate::{Angle, Length, Point};

/// A rectangle whose sides run east and south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    /// Its north-west corner.
    pub min: Point,
    /// Its south-east corner.
    pub max: Point,
}

impl Rect {
    /// Whatever is solid has its sides on a grid of this pitch.
    pub const GRID: Length = Length::millimetres(500);

    /// The rectangle on the [grid](Self::GRID) that is nearest to one of `size` round `centre`.
    /// `size` is for a thing that faces south, and is turned by the nearest quarter to `facing`.
    pub fn placed(centre: Point, size: Point, facing: Angle) -> Self {
        let is_turned = facing.0.wrapping_add(1 << 13) & (1 << 14) != 0;
        let size = if is_turned { Point { x: size.z, z: size.x } } else { size };
        let size = Point { x: snap(size.x).max(Self::GRID), z: snap(size.z).max(Self::GRID) };
        let corner = centre - size.scaled(1, 2);
        let min = Point { x: snap(corner.x), z: snap(corner.z) };
        Self { min, max: min + size }
    }

    /// Its middle.
    pub fn centre(&self) -> Point {
        self.min + self.size().scaled(1, 2)
    }

    /// How far it runs east, and south.
    pub fn size(&self) -> Point {
        self.max - self.min
    }

    /// The same, with each side moved out by `margin`.
    #[inline]
    pub fn grown(&self, margin: Length) -> Self {
        let margin = Point { x: margin, z: margin };
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Whether `place` is in it, or on its edge.
    #[inline]
    pub fn contains(&self, place: Point) -> bool {
        self.nearest(place) == place
    }

    /// Whether the two have more than an edge in common.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.x < other.max.x
            && other.min.x < self.max.x
            && self.min.z < other.max.z
            && other.min.z < self.max.z
    }

    /// The place in it that is nearest to `place`.
    #[inline]
    pub fn nearest(&self, place: Point) -> Point {
        Point {
            x: place.x.max(self.min.x).min(self.max.x),
            z: place.z.max(self.min.z).min(self.max.z),
        }
    }

    /// The least rectangle that holds both places.
    #[inline]
    pub(crate) fn between(a: Point, b: Point) -> Self {
        let min = Point { x: a.x.min(b.x), z: a.z.min(b.z) };
        Self { min, max: Point { x: a.x.max(b.x), z: a.z.max(b.z) } }
    }

    pub(crate) fn encloses(&self, other: &Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }
}

/// A rectangle of no size.
impl From<Point> for Rect {
    #[inline]
    fn from(place: Point) -> Self {
        Self { min: place, max: place }
    }
}

fn snap(length: Length) -> Length {
    let pitch = i64::from(Rect::GRID.bits());
    Length::saturate((i64::from(length.bits()) + pitch / 2).div_euclid(pitch) * pitch)
}
