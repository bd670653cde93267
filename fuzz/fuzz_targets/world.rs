//! Arbitrary inputs from five players and an operator, with invariants checked each tick and
//! rollbacks that must reach the same hash.
//!
//! It prints a line the first time that it reaches each kind of event, to show how deep it gets.

#![no_main]

#[path = "../../core/tests/it/chaos/mod.rs"]
mod chaos;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, Mutex};

use waystone_core::{Atlas, EventKind, Rng};

static ATLASES: LazyLock<Vec<Arc<Atlas>>> = LazyLock::new(|| chaos::atlases(1));
static SEEN: Mutex<(BTreeSet<EventKind>, BTreeSet<&str>)> =
    Mutex::new((BTreeSet::new(), BTreeSet::new()));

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
    let reached = chaos::Chaos::play(&ATLASES, bytes).reached;
    let (kinds, feats) = &mut *SEEN.lock().unwrap();
    for kind in reached.events.into_keys() {
        if kinds.insert(kind) {
            eprintln!(
                "reached {kind} ({} of {} kinds of event)",
                kinds.len(),
                EventKind::ALL.len()
            );
        }
    }
    for feat in reached.feats.into_keys().filter(|&feat| feats.insert(feat)) {
        eprintln!("reached {feat}");
    }
});
