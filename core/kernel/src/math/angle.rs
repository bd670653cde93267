use serde::{Deserialize, Serialize};

use super::{Length, Point};

/// A direction on the ground, in 65,536ths of a turn. Zero faces south (+z), a quarter east (+x).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Angle(pub u16);

const QUARTER: u16 = 1 << 14;
/// Both tables hold this many intervals, and are read with linear interpolation.
const STEPS: usize = 256;
/// Fraction bits of a sine.
const ONE: i64 = 1 << 30;
const HALF_PI: i64 = 1_686_629_713;

/// The sine over a quarter turn.
static SINE: [i32; STEPS + 2] = {
    let mut table = [ONE as i32; STEPS + 2];
    let mut index = 0;
    while index < STEPS {
        table[index] = taylor_sine(HALF_PI * index as i64 / STEPS as i64) as i32;
        index += 1;
    }
    table
};

/// The angle, with eight more bits, whose tangent is `index / STEPS`.
static ARCTANGENT: [i32; STEPS + 2] = {
    let mut table = [0; STEPS + 2];
    let mut index = 0;
    while index < table.len() {
        let (mut low, mut high) = (0, (QUARTER as i64) << 8);
        while low + 1 < high {
            let middle = (low + high) / 2;
            let radians = (HALF_PI * middle) >> 22;
            let (sine, cosine) = (taylor_sine(radians), taylor_sine(HALF_PI - radians));
            if sine * STEPS as i64 <= cosine * index as i64 { low = middle } else { high = middle }
        }
        table[index] = low as i32;
        index += 1;
    }
    table
};

const fn taylor_sine(radians: i64) -> i64 {
    let square = radians * radians / ONE;
    let (mut sum, mut term, mut power) = (0, radians, 1);
    while term != 0 {
        sum += term;
        term = -term * square / ONE / ((power + 1) * (power + 2));
        power += 2;
    }
    sum
}

/// Reads a table at `position / 2^shift` entries.
#[inline]
fn interpolate(table: &[i32; STEPS + 2], position: u32, shift: u32) -> i64 {
    let index = (position >> shift) as usize;
    let (low, high) = (i64::from(table[index]), i64::from(table[index + 1]));
    low + (((high - low) * i64::from(position & ((1 << shift) - 1))) >> shift)
}

impl Angle {
    /// Toward +z.
    pub const SOUTH: Self = Self(0);
    /// Toward +x.
    pub const EAST: Self = Self(QUARTER);
    /// Toward -z.
    pub const NORTH: Self = Self(2 * QUARTER);
    /// Toward -x.
    pub const WEST: Self = Self(3 * QUARTER);

    /// From whole degrees, of any sign or size.
    pub const fn degrees(degrees: i32) -> Self {
        Self(((degrees.rem_euclid(360) * 65_536 + 180) / 360) as u16)
    }

    /// To the nearest degree, from 0 to 359.
    pub const fn to_degrees(self) -> u32 {
        (self.0 as u32 * 360 + 32_768) / 65_536 % 360
    }

    /// The direction from one place to another; south if they are the same.
    pub fn toward(from: Point, to: Point) -> Self {
        let step = to - from;
        let [x, z] = [step.x, step.z].map(|side| u64::from(side.bits().unsigned_abs()));
        let Some(tangent) = (x.min(z) << 16).checked_div(x.max(z)) else { return Self::SOUTH };
        let octant = ((interpolate(&ARCTANGENT, tangent as u32, 8) + 128) >> 8) as u16;
        let quadrant = if x > z { QUARTER - octant } else { octant };
        let half = if step.z < Length::ZERO { 2 * QUARTER - quadrant } else { quadrant };
        Self(if step.x < Length::ZERO { half.wrapping_neg() } else { half })
    }

    /// The step that goes `length` in this direction: `length * (sin, cos)`.
    #[inline]
    pub fn step(self, length: Length) -> Point {
        let along = |angle: Self| Length::saturate(i64::from(length.bits()) * angle.sine() / ONE);
        Point { x: along(self), z: along(self.turned(Self::EAST)) }
    }

    /// This direction turned on by another.
    pub const fn turned(self, by: Self) -> Self {
        Self(self.0.wrapping_add(by.0))
    }

    #[inline]
    fn sine(self) -> i64 {
        let half = self.0 % (2 * QUARTER);
        let size = interpolate(&SINE, half.min(2 * QUARTER - half).into(), 6);
        if self.0 == half { size } else { -size }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaw_zero_faces_south_and_a_quarter_turn_faces_east() {
        let metre = Length::metres(1);
        assert_eq!(Angle::degrees(0).step(metre), Point::metres(0, 1));
        assert_eq!(Angle::degrees(90).step(metre), Point::metres(1, 0));
        assert_eq!(Angle::degrees(180).step(metre), Point::metres(0, -1));
        assert_eq!(Angle::degrees(-90).step(metre), Point::metres(-1, 0));
        assert_eq!(Angle::degrees(30).step(Length::metres(10)).x.to_millimetres(), 5_000);
        assert_eq!(Angle::degrees(30).step(Length::metres(10)).z.to_millimetres(), 8_660);
    }

    #[test]
    fn every_direction_keeps_its_length_mirrors_exactly_and_is_found_again() {
        for angle in (0..=u16::MAX).map(Angle) {
            let step = angle.step(Length::metres(100));
            assert!((Point::MIDDLE.distance(step).to_millimetres() - 100_000).abs() <= 1);
            let mirrored = Angle(angle.0.wrapping_neg()).step(Length::metres(100));
            assert_eq!(mirrored, Point { x: -step.x, z: step.z });
            let error = Angle::toward(Point::MIDDLE, step).0.wrapping_sub(angle.0) as i16;
            assert!(error.abs() <= 1, "{angle:?} is off by {error}");
        }
    }
}
