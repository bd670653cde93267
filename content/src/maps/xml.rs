//! Reads XML into a tree whose parts know where they were written.
//!
//! The parser is one that does not recurse, so depth and size are limited before they cost anything.

use std::ops::Range;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use waystone_core::content::Map;

use super::Flaw;
use super::limits::{Allowance, DEPTH};
use crate::report::Span;

/// Tiled writes about half as many. Looking for a repeated one takes quadratic time.
const MOST_ATTRIBUTES: usize = 40;

pub(super) struct Element {
    pub(super) name: Box<str>,
    /// Its opening tag.
    pub(super) span: Span,
    attributes: Box<[Attribute]>,
    pub(super) children: Vec<Element>,
    pub(super) text: String,
    /// A layer's `<tile>` children, which are too many to keep as elements.
    pub(super) gids: Vec<u32>,
}

pub(super) struct Attribute {
    name: Box<str>,
    pub(super) value: Box<str>,
    /// Its value.
    pub(super) span: Span,
}

impl Element {
    /// An attribute, unless it is missing or empty.
    pub(super) fn get(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|it| *it.name == *name).filter(|it| !it.value.is_empty())
    }

    pub(super) fn word(&self, name: &str) -> &str {
        self.get(name).map_or("", |attribute| &attribute.value)
    }

    /// Tiled 1.9 wrote `class` where the versions before and after it write `type`.
    pub(super) fn class(&self) -> Option<&Attribute> {
        self.get("class").or_else(|| self.get("type"))
    }

    pub(super) fn all(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| *child.name == *name)
    }

    pub(super) fn whole<T: FromStr>(&self, name: &str) -> Result<Option<T>, Flaw> {
        let read = |it: &Attribute| number(&it.value).ok_or_else(|| it.not("a whole number"));
        self.get(name).map(read).transpose()
    }

    pub(super) fn needed<T: FromStr>(&self, name: &str) -> Result<T, Flaw> {
        let missing = || Flaw::damage(&self.span, format!("<{}> has no `{name}`", self.name));
        self.whole(name)?.ok_or_else(missing)
    }

    pub(super) fn real(&self, name: &str) -> Result<Option<f64>, Flaw> {
        self.get(name).map(|it| real(&it.value).ok_or_else(|| it.not("a number"))).transpose()
    }
}

impl Attribute {
    pub(super) fn not(&self, wanted: &str) -> Flaw {
        Flaw::damage(&self.span, format!("`{}` must be {wanted} in the usual range", self.name))
    }
}

/// A number that is small enough to calculate with.
pub(super) fn real(text: &str) -> Option<f64> {
    number(text).filter(|number: &f64| number.abs() < 1e9)
}

/// The length is limited because a template's numbers are read again for each object.
fn number<T: FromStr>(text: &str) -> Option<T> {
    (text.len() <= 40).then(|| text.trim().parse().ok())?
}

/// The root element of `text`, which is the file numbered `file`.
pub(super) fn parse(text: &str, file: usize, nodes: &mut Allowance) -> Result<Element, Flaw> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| {
            let at = reader.error_position() as usize;
            not_xml(&Span { file, bytes: at..at + 1 }, error)
        })?;
        let span = Span { file, bytes: start..reader.buffer_position() as usize };
        let depth = open.len();
        match (event, open.last_mut()) {
            (Event::Start(_), _) if depth == DEPTH => {
                let why = format!("this is nested more than {DEPTH} deep");
                return Err(Flaw::new(&span, why).help("use fewer groups within groups"));
            }
            (Event::Start(tag), _) => open.push(element(text, &tag, span)?),
            (Event::End(_), _) => {
                let mut closed = open.pop().expect("the parser matches ends to starts");
                closed.children.shrink_to_fit();
                match open.last_mut() {
                    None => return Ok(closed),
                    Some(parent) if holds_tiles(parent) && *closed.name == *"tile" => {
                        if parent.gids.len() == Map::MOST_TILES.pow(2) as usize {
                            return Err(Flaw::damage(&parent.span, "no layer has this many tiles"));
                        }
                        parent.gids.push(closed.whole("gid")?.unwrap_or(0));
                    }
                    Some(parent) => {
                        nodes.spend(1 + closed.attributes.len(), &closed.span)?;
                        parent.children.push(closed);
                    }
                }
            }
            (Event::Text(_), Some(parent)) if holds_tiles(parent) => {
                parent.text.push_str(text[span.bytes].trim_ascii());
            }
            (Event::Eof, Some(parent)) => {
                let why = format!("the file ends before this <{}> does", parent.name);
                return Err(Flaw::damage(&parent.span, why));
            }
            (Event::Eof, None) => {
                return Err(not_xml(&Span { file, bytes: 0..0 }, "it has no element"));
            }
            // Old versions of Tiled name a DTD. None is read, so no entity is ever expanded.
            _ => {}
        }
    }
}

fn holds_tiles(element: &Element) -> bool {
    matches!(&*element.name, "data" | "chunk")
}

fn element(text: &str, tag: &BytesStart<'_>, span: Span) -> Result<Element, Flaw> {
    let mut attributes = Vec::new();
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(|error| not_xml(&span, error))?;
        if attributes.len() == MOST_ATTRIBUTES {
            return Err(Flaw::damage(&span, "this element has too many attributes"));
        }
        let span = Span { file: span.file, bytes: range_in(text, &attribute.value) };
        let value = attribute.normalized_value(XmlVersion::Implicit1_0);
        let value = value.map_err(|error| not_xml(&span, error))?.into();
        let name = String::from_utf8_lossy(attribute.key.as_ref()).into();
        attributes.push(Attribute { name, value, span });
    }
    Ok(Element {
        name: String::from_utf8_lossy(tag.name().as_ref()).into(),
        span,
        attributes: attributes.into(),
        children: Vec::new(),
        text: String::new(),
        gids: Vec::new(),
    })
}

/// Where `part` is in `text`, from which it is borrowed.
fn range_in(text: &str, part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn not_xml(span: &Span, why: impl std::fmt::Display) -> Flaw {
    Flaw::damage(span, format!("not XML: {why}"))
}
