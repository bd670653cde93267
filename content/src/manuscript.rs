//! Lends the reading of files and the reporting of faults to other formats that people write.

use std::ops::Range;
use std::path::Path;

use crate::report::{Findings, Span};
use crate::source::{self, Text};
use crate::{Report, Source, suggest};

/// The text of one hand-written file, within the same limit of size as a game.
pub struct Manuscript(Vec<Text>);

/// A fault at some bytes of a [`Manuscript`].
#[derive(Clone, Debug)]
pub struct Slip {
    bytes: Range<usize>,
    message: String,
    help: Option<String>,
}

impl Slip {
    /// A fault with no suggestion.
    pub fn new(bytes: Range<usize>, message: impl Into<String>) -> Self {
        Self { bytes, message: message.into(), help: None }
    }

    /// Suggests the choice that `word` is a likely slip for, or else lists them.
    pub fn among(self, word: &str, choices: &[&str]) -> Self {
        Self { help: suggest::hint(suggest::nearest(word, choices), choices), ..self }
    }
}

impl Manuscript {
    /// The file at `path`.
    pub fn read(path: &Path) -> Result<Self, Report> {
        Self::new(source::read_file(path, source::MOST_BYTES + 1).map_err(Report::of_a_file)?)
    }

    /// A file in memory, which must be UTF-8.
    pub fn new(source: Source) -> Result<Self, Report> {
        let texts = source::decode([source]).map_err(Report::of_a_file)?;
        let mut findings = Findings::new(&texts);
        findings.is_utf8(0);
        findings.finish().map_err(Report::of_a_file)?;
        Ok(Self(texts))
    }

    /// Its text, without a byte order mark.
    pub fn text(&self) -> &str {
        &self.0[0].text
    }

    /// What follows byte `start`, as a game's file whose lines keep their numbers.
    pub fn source_from(&self, start: usize) -> Source {
        let (before, rest) = self.text().split_at(start);
        Source::new(&self.0[0].name, "\n".repeat(before.matches('\n').count()) + rest)
    }

    /// The report of `slips`, if there are any.
    pub fn check(&self, slips: impl IntoIterator<Item = Slip>) -> Result<(), Report> {
        let mut findings = Findings::new(&self.0);
        for Slip { bytes, message, help } in slips {
            findings.add(Some(Span { file: 0, bytes }), message, || help);
        }
        findings.finish().map_err(Report::of_a_file)
    }
}
