//! Arbitrary content files. A report must be safe to print, and a game that passes must play.
//!
//! Random text is almost never a game, so most inputs are read as edits to an invented one.

#![no_main]

#[path = "../../core/tests/it/chaos/mod.rs"]
#[expect(dead_code, reason = "this target brings its own games")]
mod chaos;
mod progress;

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use chaos::{Chaos, Dice, invent};
use waystone_content::Source;
use waystone_core::{Atlas, Rng};

/// The ends of the ranges that the check allows, and some values past them.
const NUMBERS: &str = "0 1 2 -1 0.001 0.1 0.5 1.1 8 10 16 24 30 32 50 60 64 100 230 -230 240 256 \
    1000000 86400000 1000000000 -1000000000 4294967295 1e19 inf nan";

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

fn edit(mut text: Vec<u8>, dice: &mut Dice<'_>) -> Vec<u8> {
    let lines = runs(&text, |byte| byte != b'\n');
    let words = runs(&text, |byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    let numeric = |word: &&Range<usize>| matches!(text[word.start], b'0'..=b'9' | b'-');
    let any =
        |among: &[Range<usize>], dice: &mut Dice<'_>| dice.pick(among).cloned().unwrap_or_default();
    let (old, new) = match dice.below(16) {
        0 => (any(&words, dice), Vec::from_iter((0..dice.below(8)).map(|_| dice.byte()))),
        1 => (any(&words, dice), text[any(&words, dice)].to_vec()),
        2 => (any(&lines, dice), text[any(&lines, dice)].to_vec()),
        3 | 4 => (any(&lines, dice), Vec::new()),
        _ => {
            let old = dice.pick(words.iter().filter(numeric)).cloned().unwrap_or_default();
            (old, dice.pick(NUMBERS.split(' ')).unwrap().into())
        }
    };
    text.splice(old, new);
    text
}

/// The longest stretches of `text` whose bytes all pass `within`.
fn runs(text: &[u8], within: fn(u8) -> bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let spans = text.chunk_by(|&a, &b| within(a) == within(b)).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    spans.filter(|span| within(text[span.start])).collect()
}
