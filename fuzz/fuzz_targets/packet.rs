//! Forged packets, to a server and to its clients: before decryption, just after it, and after the
//! channels. Each is a true packet, changed as the input says.

#![no_main]

use std::sync::{Arc, LazyLock};

use libfuzzer_sys::arbitrary::Unstructured;
use net_proto::harness::{Harness, mutate};
use net_proto::{ContentCache, MemoryCache};
use waystone_core::Atlas;

static WORLD: LazyLock<(Arc<Atlas>, Arc<MemoryCache>)> = LazyLock::new(|| {
    let (content, cache) = (waystone_content::default_game(), MemoryCache::default());
    cache.keep(content.without_secrets());
    (Atlas::new(1, content).unwrap(), Arc::new(cache))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut harness, mut input) =
        (Harness::new(WORLD.0.clone(), WORLD.1.clone()), Unstructured::new(bytes));
    // How many true packets go by before the next forgery.
    let mut skip = 0_u8;
    for _ in 0..60 {
        harness.tick(&mut |_, packet| {
            if let Some(fewer) = skip.checked_sub(1) {
                skip = fewer;
                return None;
            }
            let [kind, next] = *input.bytes(2).ok()? else { return None };
            skip = next % 128;
            Some(match kind {
                0..200 => mutate(packet, |below| input.choose_index(below).unwrap_or(0)),
                _ => input.arbitrary::<&[u8]>().ok()?.to_vec(),
            })
        });
    }
});
