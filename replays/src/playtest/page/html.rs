//! Markup in which a game's words can only be text.

use std::fmt::{self, Display};

use quick_xml::escape::escape;

use crate::text::printable;

/// Well-formed markup. A string becomes one only by being escaped.
#[derive(Clone, Default)]
pub(super) struct Html(String);

impl<T: AsRef<str>> From<T> for Html {
    fn from(text: T) -> Self {
        Self(escape(printable(text.as_ref())).into_owned())
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(parts: I) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

impl Display for Html {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(super) fn tag(name: &'static str, inside: impl Into<Html>) -> Html {
    tag_with(name, &[], inside)
}

pub(super) fn tag_with(
    name: &'static str,
    attributes: &[(&'static str, &dyn Display)],
    inside: impl Into<Html>,
) -> Html {
    let attributes =
        attributes.iter().map(|(key, value)| format!(" {key}=\"{}\"", escape(value.to_string())));
    Html(format!("<{name}{}>{}</{name}>", String::from_iter(attributes), inside.into()))
}

pub(super) fn class(name: &'static str, class: &'static str, inside: impl Into<Html>) -> Html {
    tag_with(name, &[("class", &class)], inside)
}

pub(super) fn join<const N: usize>(parts: [Html; N]) -> Html {
    parts.into_iter().collect()
}

/// Its first `words` columns are set to the left, and the rest as numbers. With no rows it is nothing.
pub(super) fn table(
    words: usize,
    headings: &[&str],
    rows: impl IntoIterator<Item = Vec<Html>>,
) -> Html {
    let row = |name, cells: Vec<Html>| {
        let cell = |(index, cell)| {
            if index < words { tag(name, cell) } else { class(name, "number", cell) }
        };
        tag("tr", cells.into_iter().enumerate().map(cell).collect::<Html>())
    };
    let body: Html = rows.into_iter().map(|cells| row("td", cells)).collect();
    if body.0.is_empty() {
        return body;
    }
    let head = tag("thead", row("th", headings.iter().map(Html::from).collect()));
    class("div", "scrolls", tag("table", join([head, tag("tbody", body)])))
}
