//! Words to look for among events.

use waystone_core::{Content, Tick};

/// Runs of words, in lower case, that were written with `*` between them.
type Runs = Vec<Vec<String>>;

/// Its spellings, of which the first is as it was written.
#[derive(Clone)]
pub(crate) struct Pattern(Vec<Runs>);

/// The events so far that have a pattern's words.
#[derive(Clone, Default)]
pub(super) struct Matches {
    pub(super) count: u32,
    pub(super) first: Option<(Tick, String)>,
    /// Of the rest, the first that has the most of its words, and how many.
    pub(super) nearest: Option<(usize, Tick, String)>,
}

/// Punctuation parts words, so that `Skeleton` is found in `Skeleton#1`, and `5` is not in `15`. A
/// name may have `_` and `-` inside it.
fn words(text: &str) -> Vec<String> {
    let words = text.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it));
    words
        .map(|word| word.trim_matches('-').to_lowercase())
        .filter(|word| !word.is_empty())
        .collect()
}

impl Pattern {
    /// None if it has no words.
    pub(crate) fn new(text: &str) -> Option<Self> {
        let runs = Vec::from_iter(text.split('*').map(words).filter(|run| !run.is_empty()));
        (!runs.is_empty()).then(|| Self(vec![runs]))
    }

    /// Events have names where all other lines have ids, so it also looks for those.
    pub(super) fn with_names_of(mut self, game: &Content) -> Self {
        macro_rules! names {
            ($($table:ident),*) => {
                std::iter::empty()$(.chain(game.$table.iter().map(|(id, row)| (id.0, &row.name))))*
            };
        }
        let spell = |word: &String| {
            let mut rows = names!(
                monsters, npcs, items, skills, statuses, quests, lands, props, areas, structures,
                classes
            );
            let row = rows.find(|(id, _)| id.as_str().eq_ignore_ascii_case(word));
            row.map(|(_, name)| words(name))
                .filter(|it| !it.is_empty())
                .unwrap_or(vec![word.clone()])
        };
        self.0.push(self.0[0].iter().map(|run| run.iter().flat_map(spell).collect()).collect());
        self.0.dedup();
        self
    }

    pub(crate) fn finds(&self, text: &str) -> bool {
        self.is_in(&words(text))
    }

    fn is_in(&self, words: &[String]) -> bool {
        self.0.iter().any(|runs| {
            let mut rest = words;
            runs.iter().all(|run| {
                let at = rest.windows(run.len()).position(|window| window == run);
                at.inspect(|at| rest = &rest[at + run.len()..]).is_some()
            })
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
        let shared = pattern.0[0].iter().flatten().filter(|word| words.contains(word)).count();
        if shared > self.nearest.as_ref().map_or(0, |nearest| nearest.0) {
            self.nearest = Some((shared, tick, text.into()));
        }
    }
}
