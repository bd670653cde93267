//! Seeded randomness. `rand_pcg` promises stable raw output but `rand` does not promise stable
//! sampling, so the sampling is ours.

use rand_pcg::Pcg64Dxsm;
use rand_pcg::rand_core::Rng as _;
use serde::{Deserialize, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::{Angle, Length, Point, Ratio};

/// A generator whose every draw is the same on every machine.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Rng(Pcg64Dxsm);

impl Rng {
    /// One of many unrelated generators from one seed, told apart by `stream`.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self::from_secret(&seed.to_le_bytes(), stream)
    }

    /// As [`Self::new`], from bytes of any length. It is no cryptographic generator.
    pub fn from_secret(secret: &[u8], stream: u64) -> Self {
        let [state, increment] = [stream, !stream].map(|seed| xxh3_128_with_seed(secret, seed));
        Self(Pcg64Dxsm::new(state, increment))
    }

    /// Any 64 bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number below `count`, or 0 if that is 0. The bias is under one part in 2^32.
    #[inline]
    pub fn below(&mut self, count: u32) -> u32 {
        self.below_wide(count.into()) as u32
    }

    /// A number from `low` to `high`, both included.
    #[inline]
    pub fn between(&mut self, low: u32, high: u32) -> u32 {
        low + self.below_wide(u64::from(high.saturating_sub(low)) + 1) as u32
    }

    /// As [`Self::between`], for numbers with a sign.
    #[inline]
    pub fn between_signed(&mut self, low: i32, high: i32) -> i32 {
        low.wrapping_add_unsigned(self.between(0, high.max(low).abs_diff(low)))
    }

    /// True with the given chance.
    pub fn chance(&mut self, chance: Ratio) -> bool {
        self.below(Ratio::ONE.0) < chance.0
    }

    /// One of `choices`, if there are any.
    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.below_wide(choices.len() as u64) as usize)
    }

    /// Any direction.
    pub fn angle(&mut self) -> Angle {
        Angle(self.bits() as u16)
    }

    /// A place within `radius` of `centre`, uniform by area.
    pub fn point_near(&mut self, centre: Point, radius: Length) -> Point {
        let most = radius.abs().bits();
        loop {
            let [x, z] = [(); 2].map(|()| Length::from_bits(self.between_signed(-most, most)));
            if Point::MIDDLE.within(radius, Point { x, z }) {
                return centre + Point { x, z };
            }
        }
    }

    #[inline]
    fn below_wide(&mut self, count: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(count)) >> 64) as u64
    }
}

impl Default for Rng {
    fn default() -> Self {
        Self(Pcg64Dxsm::new(0, 0))
    }
}

/// Text formats get a digest: JSON cannot hold 128 bits, and a dump should not leak the state.
impl Serialize for Rng {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(&crate::Hash(crate::codec::digest(&self.0)))
        } else {
            self.0.serialize(serializer)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every stored replay depends on these values.
    #[test]
    fn draws_are_pinned() {
        let mut rng = Rng::new(1, 2);
        let drawn = (rng.below(1000), rng.between(40, 120), rng.between_signed(-5, 5), rng.angle());
        assert_eq!(drawn, (221, 52, -1, Angle(51291)));
        assert_eq!(
            rng.point_near(Point::MIDDLE, Length::metres(3)).to_string(),
            "(-0.555, -1.667)"
        );
    }

    #[test]
    fn ranges_reach_both_ends_and_nothing_else() {
        let mut rng = Rng::new(7, 0);
        let seen: std::collections::BTreeSet<_> =
            (0..500).map(|_| rng.between_signed(-2, 2)).collect();
        assert_eq!(Vec::from_iter(seen), [-2, -1, 0, 1, 2]);
        assert_eq!(rng.between(9, 3), 9);
        assert_eq!(rng.below(0), 0);
    }
}
