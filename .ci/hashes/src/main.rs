//! Verifies the embedded replays, and prints the name, last tick and final hash of each.

use waystone_replay::{Journal, verify};

const REPLAYS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/replays.rs"));

fn main() {
    let line = |&(name, bytes): &(&str, &[u8])| match verify(&Journal::in_memory(bytes), |_| {}) {
        Ok(end) => format!("{name} {} {}\n", end.last_tick, end.hash),
        Err(error) => format!("{name}: {error}\n"),
    };
    let report: String = REPLAYS.iter().map(line).collect();
    if cfg!(target_family = "wasm") {
        // Bare wasm has no output, and an import takes `unsafe`. So `run.mjs` finds this in memory.
        std::hint::black_box(format!("{}{report}\0", "report:".to_uppercase()).leak());
    } else {
        print!("{report}");
    }
}
