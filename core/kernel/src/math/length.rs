use std::fmt;
use std::ops::{Add, Neg, Sub};

use fixed::types::I16F16;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A signed distance in metres, in steps of 1/65,536 m, up to 32 km.
///
/// Binary formats hold its raw bits. Text formats are written in metres, and cannot be read back.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Length(I16F16);

impl Length {
    /// No distance.
    pub const ZERO: Self = Self(I16F16::ZERO);

    /// Whole metres.
    pub const fn metres(metres: i16) -> Self {
        Self::from_bits((metres as i32) << 16)
    }

    /// The length nearest to so many millimetres.
    pub const fn millimetres(millimetres: i32) -> Self {
        let half = millimetres.signum() as i64 * 500;
        Self::saturate((((millimetres as i64) << 16) + half) / 1000)
    }

    /// From steps of 1/65,536 m.
    #[inline]
    pub const fn from_bits(bits: i32) -> Self {
        Self(I16F16::from_bits(bits))
    }

    /// In steps of 1/65,536 m.
    #[inline]
    pub const fn bits(self) -> i32 {
        self.0.to_bits()
    }

    /// To the nearest millimetre.
    pub const fn to_millimetres(self) -> i32 {
        let half = self.bits().signum() as i64 * (1 << 15);
        ((self.bits() as i64 * 1000 + half) / (1 << 16)) as i32
    }

    /// In metres, for drawing and printing. No rule may use it.
    #[expect(clippy::disallowed_types, reason = "the one exit to floats; it is exact")]
    pub fn to_metres(self) -> f64 {
        self.0.to_num()
    }

    /// The size without the sign.
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// This length times `numerator / denominator`. A zero denominator gives zero.
    #[inline]
    pub const fn scaled(self, numerator: i32, denominator: i32) -> Self {
        match (self.bits() as i64 * numerator as i64).checked_div(denominator as i64) {
            Some(bits) => Self::saturate(bits),
            None => Self::ZERO,
        }
    }

    /// The square, in raw steps. `I16F16` could not hold it.
    #[inline]
    pub(crate) const fn squared(self) -> u64 {
        (self.bits().unsigned_abs() as u64).pow(2)
    }

    /// From steps of 1/65,536 m, or the longest length of that sign if there are too many.
    #[inline]
    pub const fn saturate(bits: i64) -> Self {
        Self::from_bits(match bits {
            ..-0x8000_0000 => i32::MIN,
            0x8000_0000.. => i32::MAX,
            _ => bits as i32,
        })
    }
}

impl Add for Length {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Length {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for Length {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

/// Metres to the millimetre, with no trailing zeros and no unit.
impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::ratio::write_thousandths(f, self.to_millimetres().into())
    }
}

impl fmt::Debug for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}m", self.0)
    }
}

impl Serialize for Length {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_f64(self.to_metres())
        } else {
            serializer.serialize_i32(self.bits())
        }
    }
}

impl<'de> Deserialize<'de> for Length {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        i32::deserialize(deserializer).map(Self::from_bits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overflow_saturates_in_every_profile() {
        let most = Length::from_bits(i32::MAX);
        assert_eq!(most + most, most);
        assert_eq!(most.scaled(7, 2), most);
        assert_eq!(-Length::from_bits(i32::MIN), most);
        assert_eq!(most.scaled(1, 0), Length::ZERO);
    }

    #[test]
    fn scaling_is_the_same_in_a_mirror() {
        let length = Length::from_bits(12_345);
        assert_eq!(length.scaled(1, 7), -(-length).scaled(1, 7));
    }

    #[test]
    fn people_see_metres() {
        assert_eq!(Length::millimetres(-1_200).to_string(), "-1.2");
        assert_eq!(Length::metres(3).to_string(), "3");
        assert_eq!(serde_json::to_string(&Length::millimetres(2_500)).unwrap(), "2.5");
    }
}
