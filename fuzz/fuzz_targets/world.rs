//! Arbitrary inputs from five players and an operator, with invariants checked each tick and
//! rollbacks that must reach the same hash.
//!
//! It prints a line the first time that it reaches each kind of event, to show how deep it gets.

#![no_main]

#[path = "../../core/tests/it/chaos/mod.rs"]
mod chaos;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, Mutex};

use waystone_core::{Atlas, EventKind};

static ATLASES: LazyLock<Vec<Arc<Atlas>>> = LazyLock::new(|| chaos::atlases(1));
static SEEN: Mutex<(BTreeSet<EventKind>, BTreeSet<&str>)> =
    Mutex::new((BTreeSet::new(), BTreeSet::new()));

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
