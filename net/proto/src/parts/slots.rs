//! Sets of a scene's slots, as bits. A client's work is a few passes over these, a block at a time,
//! and then only the records that it is sent.

use std::ops::{BitAnd, BitOr, BitXor, Not};

const WORDS: usize = 4;
/// How many slots a block has.
pub(super) const BLOCK: usize = 64 * WORDS;

/// Some of one block's slots. The compiler works on its words together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(16))]
pub(super) struct Slots([u64; WORDS]);

impl Slots {
    pub(super) const ALL: Self = Self([u64::MAX; WORDS]);

    /// Those of its block that come before `slot`.
    pub(super) fn before(slot: usize) -> Self {
        let count = |word: usize| (slot % BLOCK).saturating_sub(64 * word) as u32;
        Self(std::array::from_fn(|word| !u64::MAX.unbounded_shl(count(word))))
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline]
    pub(super) fn has(&self, slot: usize) -> bool {
        self.0[slot / 64 % WORDS] >> (slot % 64) & 1 == 1
    }

    /// It has no branch, which would be mispredicted at every other record.
    #[inline]
    pub(super) fn insert_if(&mut self, slot: usize, is_in: bool) {
        self.0[slot / 64 % WORDS] |= u64::from(is_in) << (slot % 64);
    }

    #[inline]
    pub(super) fn remove(&mut self, slot: usize) {
        self.0[slot / 64 % WORDS] &= !(1 << (slot % 64));
    }

    /// Each slot, in order, given the number of its block.
    #[inline]
    pub(super) fn iter(mut self, block: usize) -> impl Iterator<Item = usize> {
        // A bit for each word that is not spent, so that passing to the next takes no branch.
        let mut left = (0..WORDS).fold(0, |left, word| left | u32::from(self.0[word] != 0) << word);
        std::iter::from_fn(move || {
            let word = (left != 0).then(|| left.trailing_zeros() as usize % WORDS)?;
            let bits = self.0[word];
            self.0[word] = bits & (bits - 1);
            left &= left - u32::from(self.0[word] == 0);
            Some(BLOCK * block + 64 * word + bits.trailing_zeros() as usize)
        })
    }

    #[inline]
    fn zip(self, other: Self, operator: impl Fn(u64, u64) -> u64) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([operator(a, e), operator(b, f), operator(c, g), operator(d, h)])
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident),*) => {$(
        impl $operator for Slots {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u64::$method)
            }
        }
    )*};
}

operators!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl Not for Slots {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_gives_its_slots_in_order_on_either_side_of_any_slot() {
        let (all, mut slots) = ([256, 257, 319, 320, 448, 511], Slots::default());
        (BLOCK..2 * BLOCK).for_each(|slot| slots.insert_if(slot, all.contains(&slot)));
        for edge in BLOCK..2 * BLOCK {
            let (before, after) = all.split_at(all.partition_point(|&slot| slot < edge));
            assert_eq!(Vec::from_iter((slots & Slots::before(edge)).iter(1)), before);
            assert_eq!(Vec::from_iter((slots & !Slots::before(edge)).iter(1)), after);
        }
    }
}
