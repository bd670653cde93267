//! Smooth integer noise.

/// The top of the noise's range.
pub(super) const FULL: i32 = 1 << 12;

/// A hash of a point of a lattice (the SplitMix64 finaliser).
pub(super) fn hash_point(seed: u64, column: i32, row: i32) -> u64 {
    let place = (u64::from(column as u32) << 32) | u64::from(row as u32);
    let mut bits =
        (seed ^ place.wrapping_mul(0x9e37_79b9_7f4a_7c15)).wrapping_add(seed.rotate_left(29));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// An S-curve from 0 to [`FULL`], flat outside that range.
pub(super) fn ease(share: i32) -> i32 {
    let share = share.clamp(0, FULL);
    share * share / FULL * (3 * FULL - 2 * share) / FULL
}

/// Noise from 0 to [`FULL`] over the terrain's grid, with features `2^shift` cells apart.
pub(super) struct Noise {
    shift: u32,
    width: i32,
    lattice: Vec<i32>,
}

impl Noise {
    pub(super) fn new(seed: u64, shift: u32) -> Self {
        let width = (super::Terrain::CELLS >> shift) + 2;
        let value = |index: i32| (hash_point(seed, index % width, index / width) >> 52) as i32;
        Self { shift, width, lattice: (0..width * width).map(value).collect() }
    }

    pub(super) fn at(&self, column: i32, row: i32) -> i32 {
        let share = |index: i32| ease(((index & ((1 << self.shift) - 1)) * FULL) >> self.shift);
        let blend = |a: i32, b: i32, share: i32| a + (b - a) * share / FULL;
        let corner = ((row >> self.shift) * self.width + (column >> self.shift)) as usize;
        let edge =
            |start: usize| blend(self.lattice[start], self.lattice[start + 1], share(column));
        blend(edge(corner), edge(corner + self.width as usize), share(row))
    }
}
