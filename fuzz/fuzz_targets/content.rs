//! Arbitrary content files. A report must be safe to print, and a game that passes must play.
//!
//! Random text is almost never a game, so most inputs are read as edits to an invented one.

#![no_main]

#[path = "../../core/tests/it/chaos/mod.rs"]
#[expect(dead_code, reason = "this target brings its own games")]
mod chaos;
mod edits;
mod progress;
mod round_trip;

use std::sync::atomic::{AtomicU32, Ordering};

use chaos::{Chaos, Dice, invent};
use edits::edit;
use waystone_content::Source;
use waystone_core::{Atlas, Rng};

static PLAYED: AtomicU32 = AtomicU32::new(0);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut dice = Dice(bytes);
    let (edits, seed) = (dice.below(12), dice.byte().into());
    let text = match edits {
        0 => std::mem::take(&mut dice.0).to_vec(),
        _ => {
            let mut rng = Rng::new(dice.below(1 << 16) as u64, seed);
            let game = invent(&mut Dice(&[(); 4_096].map(|()| rng.bits() as u8)));
            (1..edits).fold(game.into(), |text, _| edit(text, &mut dice))
        }
    };
    let files = text.split(|&byte| byte == 0xff).map(|file| Source::new("fuzz.toml", file));
    match waystone_content::load_sources(files) {
        Err(report) => assert!(!report.to_string().contains(|c: char| c.is_control() && c != '\n')),
        Ok(game) => {
            round_trip::check(&game);
            let atlas = Atlas::new(seed, game).unwrap();
            // A tick is inspected unit by unit, so a vast game gets a short play.
            let monsters: u32 = atlas.islands().map(|island| island.monster_count()).sum();
            let mut rng = Rng::new(seed, dice.below(1 << 16) as u64);
            let play = (0..(200_000 / (monsters + 100))).map(|_| rng.bits() as u8);
            progress::report(Chaos::play(&[atlas], &Vec::from_iter(play)).reached);
            let played = PLAYED.fetch_add(1, Ordering::Relaxed) + 1;
            if played.is_multiple_of(100) {
                eprintln!("played {played} games");
            }
        }
    }
});
