//! Misspells every key and reference of each of the default game's files, one at a time.

use std::collections::BTreeSet;
use std::ops::Range;

use toml::de::{DeTable, DeValue};

use crate::load_changed;

/// The keys whose text must be an id that exists, or one of a few choices.
const REFERRING: [&str; 15] = [
    "start", "land", "twin", "monster", "npc", "item", "teaches", "kind", "tree", "figure", "slot",
    "stat", "icon", "giver", "kill",
];

#[derive(Default)]
struct Words {
    keys: Vec<Range<usize>>,
    references: Vec<Range<usize>>,
}

impl Words {
    fn of(text: &str) -> Self {
        let mut words = Self::default();
        words.visit("", &DeValue::Table(DeTable::parse(text).unwrap().into_inner()), 0..0);
        words
    }

    fn visit(&mut self, key: &str, value: &DeValue<'_>, span: Range<usize>) {
        match value {
            DeValue::Table(table) => table.iter().for_each(|(key, value)| {
                self.keys.push(key.span());
                self.visit(key.get_ref(), value.get_ref(), value.span());
            }),
            DeValue::Array(list) => {
                list.iter().for_each(|value| self.visit(key, value.get_ref(), value.span()));
            }
            DeValue::String(_) if REFERRING.contains(&key) => {
                self.references.push(span.start + 1..span.end - 1);
            }
            _ => {}
        }
    }
}

/// Four typos: a letter dropped, doubled, swapped and capitalised.
fn typos(word: &str) -> [String; 4] {
    let (first, second, rest) = (&word[..1], &word[1..2], &word[2..]);
    let capital = first.to_uppercase();
    [
        format!("{first}{rest}"),
        format!("{first}{word}"),
        format!("{second}{first}{rest}"),
        format!("{capital}{second}{rest}"),
    ]
}

/// Each typo in each word must give one fault, at that word, which suggests it.
fn misspell_each(pick: fn(Words) -> Vec<Range<usize>>) -> usize {
    let mut words = 0;
    for (file, text) in crate::toml_files() {
        let mut seen = BTreeSet::new();
        for span in
            pick(Words::of(text)).into_iter().filter(|span| seen.insert(&text[span.clone()]))
        {
            let (before, word) = (&text[..span.start], &text[span.clone()]);
            let after = &text[span.end..];
            for typo in typos(word) {
                let changed = format!("{before}{typo}{after}");
                let report = load_changed(|name, text| {
                    if name == file { &changed } else { text }.to_owned()
                })
                .expect_err(&typo);
                let [fault] = report.faults() else { panic!("{typo} cascades: {report}") };
                let place = fault.place.as_ref().unwrap();
                assert_eq!(
                    (&*place.file, place.line),
                    (file, before.split('\n').count()),
                    "{report}"
                );
                assert_eq!(fault.help, Some(format!("did you mean `{word}`?")), "{report}");
            }
            words += 1;
        }
    }
    words
}

#[test]
fn every_misspelt_key_gives_its_file_line_and_the_key_meant() {
    assert!(misspell_each(|words| words.keys) > 400);
}

#[test]
fn every_misspelt_reference_gives_its_file_line_and_the_id_meant() {
    assert!(misspell_each(|words| words.references) > 80);
}
