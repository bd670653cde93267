use std::fmt;
use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

use super::Length;

/// A place on the ground, measured from its middle, or the step between two places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    /// East.
    pub x: Length,
    /// South.
    pub z: Length,
}

impl Point {
    /// The origin.
    pub const MIDDLE: Self = Self::metres(0, 0);

    /// From whole metres east and south.
    pub const fn metres(x: i16, z: i16) -> Self {
        Self { x: Length::metres(x), z: Length::metres(z) }
    }

    /// From millimetres east and south.
    pub const fn millimetres(x: i32, z: i32) -> Self {
        Self { x: Length::millimetres(x), z: Length::millimetres(z) }
    }

    /// How far `other` is, rounded down.
    #[inline]
    pub fn distance(self, other: Self) -> Length {
        Length::saturate(self.distance_squared(other).isqrt() as i64)
    }

    /// Whether `other` is no further than `range`.
    #[inline]
    pub fn within(self, range: Length, other: Self) -> bool {
        self.distance_squared(other) <= range.squared()
    }

    /// The squared distance in raw steps: enough to tell which of two places is nearer.
    #[inline]
    pub fn distance_squared(self, other: Self) -> u64 {
        let step = other - self;
        step.x.squared() + step.z.squared()
    }

    /// This step times `numerator / denominator`.
    #[inline]
    pub fn scaled(self, numerator: i32, denominator: i32) -> Self {
        Self { x: self.x.scaled(numerator, denominator), z: self.z.scaled(numerator, denominator) }
    }

    /// A step in the same direction, of another length. No step stays no step.
    pub fn with_length(self, length: Length) -> Self {
        self.scaled(length.bits(), Self::MIDDLE.distance(self).bits())
    }

    /// The nearest place on the line from `from` to `to`.
    pub fn nearest_on_line(self, from: Self, to: Self) -> Self {
        let line = to - from;
        let (along, whole) = (line.dot(self - from), line.dot(line));
        if along <= 0 {
            from
        } else if along >= whole {
            to
        } else {
            // Dropping low bits keeps the shift inside 64 bits for any line up to 2 km long.
            let share = ((along >> 8) << 16) / (whole >> 8).max(1);
            from + line.scaled(share as i32, 1 << 16)
        }
    }

    /// A step of the same length, a quarter turn on.
    #[inline]
    pub fn sideways(self) -> Self {
        Self { x: self.z, z: -self.x }
    }

    /// The dot product of two steps, in raw steps squared. It is positive if they point one way.
    #[inline]
    pub fn dot(self, other: Self) -> i64 {
        let product = |a: Length, b: Length| i64::from(a.bits()) * i64::from(b.bits());
        product(self.x, other.x).saturating_add(product(self.z, other.z))
    }
}

impl Add for Point {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, z: self.z + other.z }
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, z: self.z - other.z }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.z)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_across_a_whole_island_do_not_wrap() {
        assert_eq!(
            Point::metres(-150, -200).distance(Point::metres(150, 200)),
            Length::metres(500)
        );
        let (low, high) = (Point::metres(i16::MIN, i16::MIN), Point::metres(i16::MAX, i16::MAX));
        assert!(!low.within(Length::metres(30_000), high));
    }

    #[test]
    fn the_nearest_place_on_a_line_stays_between_its_ends() {
        let (from, to) = (Point::metres(-200, 0), Point::metres(200, 0));
        assert_eq!(Point::metres(100, 9).nearest_on_line(from, to), Point::metres(100, 0));
        assert_eq!(Point::metres(250, 9).nearest_on_line(from, to), to);
        assert_eq!(Point::metres(3, 9).nearest_on_line(from, from), from);
    }
}
