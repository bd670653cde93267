//! Makes TOML values whose spans point into a map.

use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use super::object::Written;
use crate::read::Value;
use crate::report::Span;

pub(super) type Made = Value<'static>;

pub(super) fn text(text: &str, span: &Span) -> Made {
    Spanned::new(span.bytes.clone(), DeValue::String(text.to_owned().into()))
}

pub(super) fn word(written: &Written) -> Made {
    text(&written.text, &written.span)
}

pub(super) fn truth(truth: bool, span: &Span) -> Made {
    Spanned::new(span.bytes.clone(), DeValue::Boolean(truth))
}

/// To the nearest thousandth, as text, which [`Reader::of_a_map`](crate::read::Reader) takes.
pub(super) fn number(number: f64, span: &Span) -> Made {
    text(&format!("{number:.3}"), span)
}

pub(super) fn pair(pair: [f64; 2], span: &Span) -> Made {
    list(pair.map(|part| number(part, span)), span)
}

pub(super) fn list(entries: impl IntoIterator<Item = Made>, span: &Span) -> Made {
    Spanned::new(span.bytes.clone(), DeValue::Array(DeArray::from_iter(entries)))
}

pub(super) fn table(entries: impl IntoIterator<Item = (&'static str, Made)>, span: &Span) -> Made {
    let entries =
        entries.into_iter().map(|(key, value)| (Spanned::new(value.span(), key.into()), value));
    Spanned::new(span.bytes.clone(), DeValue::Table(DeTable::from_iter(entries)))
}
