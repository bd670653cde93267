//! Source loading and diagnostics, shared with the scenario parser.

use std::ops::Range;
use std::path::Path;
use std::slice;

use crate::report::{Findings, Span};
use crate::text::Text;
use crate::{Report, Source, source, suggest};

/// The text of one source file, under the same size limit as a game.
pub struct SourceFile(Text);

/// An error message about a byte range of a [`SourceFile`].
#[derive(Clone, Debug)]
pub struct Diagnostic {
    bytes: Range<usize>,
    message: String,
    help: Option<String>,
}

impl Diagnostic {
    /// A diagnostic with no suggestion.
    pub fn new(bytes: Range<usize>, message: impl Into<String>) -> Self {
        Self { bytes, message: message.into(), help: None }
    }

    /// Suggests the choice that `word` is a likely typo for, or else lists the choices.
    pub fn among(self, word: &str, choices: &[&str]) -> Self {
        Self { help: suggest::hint(suggest::nearest(word, choices), choices), ..self }
    }
}

impl SourceFile {
    /// The largest that one may be.
    #[doc(hidden)]
    pub const MOST_BYTES: usize = source::MOST_BYTES;

    /// The file at `path`.
    pub fn read(path: &Path) -> Result<Self, Report> {
        Self::new(source::read_file(path, source::MOST_BYTES + 1).map_err(Report::of_a_file)?)
    }

    /// A file in memory, which must be UTF-8.
    pub fn new(source: Source) -> Result<Self, Report> {
        let text = source::decode(source, Self::MOST_BYTES).map_err(Report::of_a_file)?;
        let mut findings = Findings::new(slice::from_ref(&text));
        findings.is_utf8(0);
        findings.finish().map_err(Report::of_a_file)?;
        Ok(Self(text))
    }

    /// Its text, without a byte order mark.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The text from byte `start`, as a content [`Source`] that keeps this file's line numbers.
    /// It finds maps where this file would: beside it, if it was [read](Self::read) from disk.
    pub fn source_from(&self, start: usize) -> Source {
        let (before, rest) = self.text().split_at(start);
        let Text { name, folder, .. } = &self.0;
        let source = Source::new(name, "\n".repeat(before.matches('\n').count()) + rest);
        folder.iter().fold(source, Source::in_folder)
    }

    /// Fails with a report of `diagnostics`, if there are any.
    pub fn check(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Result<(), Report> {
        let mut findings = Findings::new(slice::from_ref(&self.0));
        for Diagnostic { bytes, message, help } in diagnostics {
            findings.add(Some(Span { file: 0, bytes }), message, || help);
        }
        findings.finish().map_err(Report::of_a_file)
    }
}
