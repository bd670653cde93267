//! Arbitrary inputs from five players and an operator, with invariants checked each tick and
//! rollbacks that must reach the same hash.

#![no_main]

#[path = "../../core/tests/it/chaos/mod.rs"]
mod chaos;
mod progress;

use std::sync::{Arc, LazyLock};

use waystone_core::{Atlas, Rng};

/// The fixed games, those with places, and then some that are invented.
static WORLDS: LazyLock<Vec<Vec<Arc<Atlas>>>> = LazyLock::new(|| {
    let built = (0..4).map(chaos::atlases_with_places);
    [chaos::atlases(1)]
        .into_iter()
        .chain(built)
        .chain((0..16).map(chaos::invented_atlases))
        .collect()
});

// Left to itself, libFuzzer lengthens its inputs by a few bytes a minute, and a fight takes hundreds.
// It lifts that limit for a target with a mutator, and this one adds whole stretches of random play.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let (mut rng, room) = (Rng::new(seed.into(), 0), most.saturating_sub(size));
    if room == 0 || rng.below(2) == 0 {
        return libfuzzer_sys::fuzzer_mutate(data, size, most);
    }
    let at = rng.between(0, size as u32) as usize;
    let added = rng.between(1, room as u32) as usize;
    data.copy_within(at..size, at + added);
    data[at..at + added].fill_with(|| rng.bits() as u8);
    size + added
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let atlases = WORLDS.get(usize::from(choice % 28)).unwrap_or(&WORLDS[0]);
    progress::report(chaos::Chaos::play(atlases, bytes).reached);
});
