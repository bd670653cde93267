//! Small changes to a text that mostly leave it well formed.

use std::ops::Range;

use crate::chaos::Dice;

/// The ends of the ranges that the check allows, and some values past them.
const NUMBERS: &str = "0 1 2 -1 0.001 0.1 0.5 1.1 8 10 16 24 30 32 50 60 64 100 230 -230 240 256 \
    1000000 86400000 1000000000 -1000000000 4294967295 1e19 inf nan";

pub(crate) fn edit(mut text: Vec<u8>, dice: &mut Dice<'_>) -> Vec<u8> {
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
