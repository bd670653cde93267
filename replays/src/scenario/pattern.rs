//! Words to look for among events.

use std::collections::BTreeSet;

use waystone_core::content::Spawn;
use waystone_core::{Atlas, Content, MonsterId, Name, Tick, Word};

/// Words in lower case.
type Phrase = Vec<String>;

/// The runs of words that were written with `*` between them.
#[derive(Clone)]
pub(crate) struct Pattern(Vec<Vec<Term>>);

/// One word of a pattern.
#[derive(Clone)]
struct Term {
    /// What an event may have for it, of which the first is the word itself.
    spellings: Vec<Phrase>,
    /// If it may be a misspelling: the word, and the spellings of each name that it is like.
    guesses: Vec<Phrase>,
}

/// The events so far that have a pattern's words.
#[derive(Clone, Default)]
pub(super) struct Matches {
    pub(super) count: u32,
    pub(super) first: Option<(Tick, String)>,
    /// Of the rest, the first that has the most of its words, and how many.
    pub(super) nearest: Option<(usize, Tick, String)>,
    /// The first that would have them, if a name in the pattern were spelt otherwise.
    guessed: Option<(Tick, String)>,
}

/// Punctuation parts words, so that `Skeleton` is found in `Skeleton#1`, and `5` is not in `15`. A
/// name may have `_` and `-` inside it.
fn words(text: &str) -> Phrase {
    let words = text.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it));
    words
        .map(|word| word.trim_matches('-').to_lowercase())
        .filter(|word| !word.is_empty())
        .collect()
}

/// A serial, such as `0-7`, counts as one.
fn is_number(word: &str) -> bool {
    word.bytes().all(|it| it.is_ascii_digit() || it == b'-')
}

impl Pattern {
    /// None if it has no words.
    pub(crate) fn new(text: &str) -> Option<Self> {
        let term = |word| Term { spellings: vec![vec![word]], guesses: Vec::new() };
        let runs = text.split('*').map(|run| Vec::from_iter(words(run).into_iter().map(term)));
        let runs = Vec::from_iter(runs.filter(|run| !run.is_empty()));
        (!runs.is_empty()).then_some(Self(runs))
    }

    /// Events have names where all other lines have ids and labels, so it also looks for those.
    pub(super) fn learn_names(&mut self, atlas: &Atlas, names: &Names) {
        for run in &mut self.0 {
            // With no word beside it, `kills` would pass for a misspelling of `Hills`.
            let has_context = run.len() > 1;
            for term in run {
                let word = term.word().to_owned();
                term.spellings = spellings(atlas, &word);
                if has_context {
                    term.guesses = names.like(&word).flat_map(|it| spellings(atlas, it)).collect();
                }
                if !term.guesses.is_empty() {
                    term.guesses.push(vec![word]);
                }
            }
        }
    }

    pub(crate) fn finds(&self, text: &str) -> bool {
        self.is_in(&words(text), Term::as_written)
    }

    fn is_in(&self, line: &[String], spell: fn(&Term) -> &[Phrase]) -> bool {
        let end = self.0.iter().try_fold(0, |from, run| {
            // Each place in the line that the run could have come to.
            let mut places = Vec::from_iter(from..line.len());
            for term in run {
                let ends = |&at: &usize| {
                    spell(term).iter().filter_map(move |phrase| end_of(phrase, line, at))
                };
                places = places.iter().flat_map(ends).collect();
                places.sort_unstable();
                places.dedup();
            }
            places.first().copied()
        });
        end.is_some()
    }
}

impl Term {
    fn word(&self) -> &str {
        &self.spellings[0][0]
    }

    fn as_written(&self) -> &[Phrase] {
        &self.spellings
    }

    fn as_guessed(&self) -> &[Phrase] {
        if self.guesses.is_empty() { &self.spellings } else { &self.guesses }
    }
}

/// Where `phrase` ends, if `line` has it from `at` on. The line's numbers are passed over unless the
/// phrase has one there, so `rat bites` is in `Rat#2 bites`, and `rat#1 bites` is not.
fn end_of(phrase: &[String], line: &[String], at: usize) -> Option<usize> {
    phrase.iter().try_fold(at, |at, word| {
        let at = (at..line.len()).find(|&at| is_number(word) || !is_number(&line[at]))?;
        (line[at] == *word).then_some(at + 1)
    })
}

/// The id and the name of each row that an event may name.
fn rows(game: &Content) -> impl Iterator<Item = (Word, &String)> {
    macro_rules! rows {
        ($($table:ident),*) => {
            std::iter::empty()$(.chain(game.$table.iter().map(|(id, row)| (id.0, &row.name))))*
        };
    }
    rows!(
        monsters, npcs, items, skills, statuses, quests, lands, props, areas, structures, classes,
        recipes
    )
}

/// `word`, the name of each row that has it as its id, and the name and number of each monster and
/// prop that has it as its label.
fn spellings(atlas: &Atlas, word: &str) -> Vec<Phrase> {
    let game = atlas.content();
    let is_it = |id: Word| id.as_str().to_lowercase() == word;
    let mut names = Vec::from_iter(rows(game).filter(|row| is_it(row.0)).map(|row| row.1.clone()));
    let spawns = game.spawns.iter().filter(|row| row.label.is_some_and(is_it));
    names.extend(spawns.filter_map(|row| monster_of(atlas, row)));
    let props = atlas.islands().flat_map(|island| island.props());
    let props = props.filter(|prop| prop.label.is_some_and(is_it));
    names.extend(props.map(|prop| format!("{}#{}", game.prop_name(&prop.kind), prop.id)));
    let names = names.iter().map(|name| words(name)).filter(|name| !name.is_empty());
    std::iter::once(vec![word.to_owned()]).chain(names).collect()
}

/// What events call the monster of a spawn.
fn monster_of(atlas: &Atlas, row: &Spawn) -> Option<String> {
    let (island, name) = (atlas.island(row.land)?, atlas.content().monster_name(&row.monster));
    let is_it = |&id: &MonsterId| {
        island.monster(id).is_some_and(|(home, kind)| home == row.at && kind.name == name)
    };
    (1..=island.monster_count()).map(MonsterId).find(is_it).map(|id| format!("{name}#{id}"))
}

/// Each word of the names, ids and labels of a game and its players.
pub(super) struct Names(BTreeSet<String>);

impl Names {
    pub(super) fn of(game: &Content, players: impl Iterator<Item = Name>) -> Self {
        let of_spawns = game.spawns.iter().filter_map(|row| row.label);
        let labels = of_spawns.chain(game.prop_spawns.iter().filter_map(|row| row.label));
        let ids = rows(game).map(|row| row.0).chain(labels).chain(players.map(|name| name.0));
        let mut all = BTreeSet::from_iter(ids.flat_map(|id| words(id.as_str())));
        all.extend(rows(game).flat_map(|row| words(row.1)));
        // It stands where an item's name does.
        all.insert("gold".into());
        Self(all)
    }

    /// Those that `word` may be a misspelling of, unless it is one itself.
    fn like(&self, word: &str) -> impl Iterator<Item = &String> {
        let is_strange = word.len() > 2 && !is_number(word) && !self.0.contains(word);
        self.0.iter().filter(move |name| is_strange && differ_by_one_edit(word, name))
    }
}

/// Whether a letter is added, dropped or changed, or two neighbours are swapped.
fn differ_by_one_edit(one: &str, other: &str) -> bool {
    let [mut one, mut other] = [one, other].map(str::chars);
    while !one.as_str().is_empty() && one.clone().next() == other.clone().next() {
        _ = (one.next(), other.next());
    }
    while !one.as_str().is_empty() && one.clone().next_back() == other.clone().next_back() {
        _ = (one.next_back(), other.next_back());
    }
    match (one.clone().count(), other.clone().count()) {
        (0, 1) | (1, 0) | (1, 1) => true,
        (2, 2) => one.eq(other.rev()),
        _ => false,
    }
}

impl Matches {
    /// `gist` is other words for the same event.
    pub(super) fn add(&mut self, pattern: &Pattern, tick: Tick, text: &str, gist: Option<&str>) {
        let (line, gist) = (words(text), gist.map(words));
        let has = |spell: fn(&Term) -> &[Phrase]| {
            std::iter::once(&line).chain(&gist).any(|words| pattern.is_in(words, spell))
        };
        if has(Term::as_written) {
            self.count += 1;
            self.first.get_or_insert_with(|| (tick, text.into()));
            return;
        }
        let terms = || pattern.0.iter().flatten();
        let has_guesses = terms().any(|term| !term.guesses.is_empty());
        if has_guesses && self.guessed.is_none() && has(Term::as_guessed) {
            self.guessed = Some((tick, text.into()));
        }
        let shared = terms().filter(|term| line.iter().any(|word| word == term.word())).count();
        if shared > self.nearest.as_ref().map_or(0, |nearest| nearest.0) {
            self.nearest = Some((shared, tick, text.into()));
        }
    }

    /// The event that only a misspelt name keeps from being the first match.
    pub(super) fn misspelt(&self) -> Option<&(Tick, String)> {
        self.guessed.as_ref().filter(|_| self.count == 0)
    }
}
