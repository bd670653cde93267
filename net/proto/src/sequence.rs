//! Counters are 64 bits and never wrap, but only their low bits are sent.

/// The number nearest to `near` whose low `bits` bits are `low`.
pub(crate) fn widen(low: u64, bits: u32, near: u64) -> u64 {
    let span = 1_u64 << bits;
    let ahead = low.wrapping_sub(near) & (span - 1);
    match near.checked_sub(span - ahead) {
        Some(behind) if ahead > span / 2 => behind,
        _ => near.saturating_add(ahead),
    }
}

/// The latest number, up to `limit`, whose low `bits` bits are `low`.
pub(crate) fn widen_back(low: u64, bits: u32, limit: u64) -> u64 {
    limit.saturating_sub(limit.wrapping_sub(low) & ((1 << bits) - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn low_bits_are_widened_across_every_wrap() {
        for edge in [1_u64 << 16, 1 << 32] {
            for (actual, near) in [(edge + 2, edge - 3), (edge - 3, edge + 2), (edge, edge)] {
                assert_eq!(widen(actual & 0xffff, 16, near), actual);
            }
            assert_eq!(widen_back((edge - 200) & 0xff, 8, edge + 5), edge - 200);
        }
        assert_eq!(widen(0xffff, 16, 0), 0xffff);
    }
}
