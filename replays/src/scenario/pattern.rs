//! Words to look for among events.

use waystone_core::Tick;

/// Runs of words, in lower case, that were written with `*` between them.
#[derive(Clone)]
pub(super) struct Pattern(Vec<Vec<String>>);

/// The events so far that have a pattern's words.
#[derive(Clone, Default)]
pub(super) struct Matches {
    pub(super) count: u32,
    pub(super) first: Option<(Tick, String)>,
    /// Of the rest, the first that has the most of its words, and how many.
    pub(super) nearest: Option<(usize, Tick, String)>,
}

/// Punctuation parts words, so that `Skeleton` is found in `Skeleton#1`, and `5` is not in `15`.
fn words(text: &str) -> Vec<String> {
    let words = text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

impl Pattern {
    /// None if it has no words.
    pub(super) fn new(text: &str) -> Option<Self> {
        let runs = Vec::from_iter(text.split('*').map(words).filter(|run| !run.is_empty()));
        (!runs.is_empty()).then_some(Self(runs))
    }

    fn is_in(&self, mut rest: &[String]) -> bool {
        self.0.iter().all(|run| {
            let at = rest.windows(run.len()).position(|window| window == run);
            at.inspect(|at| rest = &rest[at + run.len()..]).is_some()
        })
    }
}

impl Matches {
    pub(super) fn add(&mut self, pattern: &Pattern, tick: Tick, text: &str) {
        let words = words(text);
        if pattern.is_in(&words) {
            self.count += 1;
            self.first.get_or_insert_with(|| (tick, text.into()));
            return;
        }
        let shared = pattern.0.iter().flatten().filter(|word| words.contains(word)).count();
        if shared > self.nearest.as_ref().map_or(0, |nearest| nearest.0) {
            self.nearest = Some((shared, tick, text.into()));
        }
    }
}
