//! Reads TOML values into types. Unlike serde, it goes on after a fault, to find them all.
//!
//! A misspelt word is reported and then read as the word that was meant. A value that cannot be
//! read is reported and replaced by a placeholder ([`Read::guess`]), which [`Repairs`] records.

mod either;
mod numbers;
mod table;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::Range;

pub(crate) use either::{Either, OneOrMore};
pub(crate) use numbers::Between;
use schemars::{Schema, json_schema};
pub(crate) use table::{Entries, Key, describe, table};
use toml::Spanned;
use toml::de::DeValue;
pub(crate) use words::{Icon, choices, choose};

use crate::report::{Findings, Span};

/// A TOML value, and where it is.
pub(crate) type Value<'a> = Spanned<DeValue<'a>>;

/// A type that can be written in a content file.
pub(crate) trait Read: Sized {
    /// Reads a value, or reports a fault and returns `None`.
    fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self>;

    /// A placeholder for a value that could not be read and has no default.
    fn guess() -> Self;

    /// What `read` accepts, for editors.
    fn schema() -> Schema;

    /// The value of a missing key, for types where the key is optional.
    fn absent() -> Option<Self> {
        None
    }
}

/// The substitutions made in one file so that reading could go on, by byte offset.
#[derive(Default)]
pub(crate) struct Repairs {
    /// How a key was misspelt, by the start and end of its table and the key that was meant.
    pub(crate) keys: BTreeMap<(usize, usize, String), String>,
    /// Values that could not be read.
    pub(crate) values: BTreeSet<usize>,
    /// How many values were skipped or replaced by a placeholder.
    pub(crate) guesses: usize,
}

/// The state of reading one file.
pub(crate) struct Reader<'a, 'b> {
    findings: &'a mut Findings<'b>,
    file: usize,
    /// The key whose value is being read.
    key: &'static str,
    /// Where the entry of a list is that was last begun.
    entry: Option<Range<usize>>,
    /// The worn slots that the game adds, in whichever file.
    pub(crate) slots: &'a [String],
    pub(crate) repairs: Repairs,
    /// Whether numbers are written as text, as everything in XML is.
    is_xml: bool,
}

impl<'a, 'b> Reader<'a, 'b> {
    pub(crate) fn new(findings: &'a mut Findings<'b>, file: usize) -> Self {
        Self {
            findings,
            file,
            key: "",
            entry: None,
            slots: &[],
            repairs: Repairs::default(),
            is_xml: false,
        }
    }

    pub(crate) fn of_a_map(findings: &'a mut Findings<'b>, file: usize) -> Self {
        Self { is_xml: true, ..Self::new(findings, file) }
    }

    /// Reads the value of one key by itself.
    pub(crate) fn read_key<T: Read>(&mut self, key: &'static str, value: &Value<'_>) -> Option<T> {
        self.key = key;
        T::read(self, value)
    }

    fn span(&self, bytes: Range<usize>) -> Span {
        Span { file: self.file, bytes }
    }

    fn report(&mut self, bytes: Range<usize>, message: impl Display, help: Option<String>) {
        self.findings.add(Some(self.span(bytes)), message, || help);
    }

    /// Reports that `value` cannot be used.
    pub(crate) fn refuse<T>(
        &mut self,
        value: &Value<'_>,
        why: impl Display,
        help: Option<String>,
    ) -> Option<T> {
        let key = self.key;
        self.reject(value, format_args!("`{key}` {why}"), help)
    }

    fn reject<T>(
        &mut self,
        value: &Value<'_>,
        message: impl Display,
        help: Option<String>,
    ) -> Option<T> {
        self.report(value.span(), message, help);
        self.repairs.values.insert(value.span().start);
        self.repairs.guesses += 1;
        None
    }

    fn expected<T>(&mut self, value: &Value<'_>, wanted: &str, help: Option<String>) -> Option<T> {
        let found = match value.get_ref() {
            DeValue::String(_) => "text".into(),
            DeValue::Integer(_) | DeValue::Float(_) => "a number".into(),
            DeValue::Boolean(truth) => truth.to_string(),
            DeValue::Datetime(_) => "a date or time".into(),
            DeValue::Array(list) => format!("a list of {}", list.len()),
            DeValue::Table(_) => "a table".into(),
        };
        let each = if self.entry == Some(value.span()) { "each entry of " } else { "" };
        let key = self.key;
        self.reject(value, format_args!("{each}`{key}` must be {wanted}, not {found}"), help)
    }
}

impl<T: Read> Read for Option<T> {
    fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
        T::read(reader, value).map(Some)
    }

    fn guess() -> Self {
        None
    }

    fn schema() -> Schema {
        T::schema()
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
        let DeValue::Array(list) = value.get_ref() else {
            let help = match value.get_ref() {
                DeValue::Table(_) => {
                    "put it in square brackets. A row's header has two brackets each side: [[...]]"
                }
                _ => "put it in square brackets",
            };
            return reader.expected(value, "a list", Some(help.into()));
        };
        // A bad entry keeps its position, because the core's faults count positions.
        let entries = list.iter().map(|entry| {
            reader.entry = Some(entry.span());
            T::read(reader, entry).unwrap_or_else(T::guess)
        });
        Some(entries.collect())
    }

    fn guess() -> Self {
        Vec::new()
    }

    fn schema() -> Schema {
        json_schema!({ "type": "array", "items": T::schema() })
    }

    fn absent() -> Option<Self> {
        Some(Vec::new())
    }
}

/// An entry at the top of a file, with where it came from.
pub(crate) struct Row<T> {
    /// `None` if it could not be read at all.
    pub(crate) value: Option<T>,
    pub(crate) span: Span,
    /// Whether it holds a placeholder for a value that could not be read.
    pub(crate) guessed: bool,
}

impl<T> From<T> for Row<T> {
    fn from(value: T) -> Self {
        Self { value: Some(value), span: Span::default(), guessed: false }
    }
}

impl<T: Read> Read for Row<T> {
    fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
        let before = reader.repairs.guesses;
        let (value, span) = (T::read(reader, value), reader.span(value.span()));
        Some(Self { value, span, guessed: reader.repairs.guesses > before })
    }

    fn guess() -> Self {
        Self { value: None, span: Span::default(), guessed: true }
    }

    fn schema() -> Schema {
        T::schema()
    }
}
