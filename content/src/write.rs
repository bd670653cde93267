//! Writes values as TOML, in the units that `read` takes them in.

use std::fmt;

use toml_writer::ToTomlValue;
use waystone_core::content::{Colour, WornSlot};
use waystone_core::{Angle, Length, Point, Ratio, Ticks, Word};

use crate::read::{Between, Either, Icon, OneOrMore, Row};

/// A list that is longer than this has a line for each entry.
const WIDEST_LIST: usize = 90;

/// A TOML value. A table's keys keep the order that the manual gives them in.
#[derive(PartialEq)]
pub(crate) enum Node {
    Atom(String),
    List(Vec<Node>),
    Table(Vec<(&'static str, Node)>),
}

/// A type that can be written in a content file.
pub(crate) trait Write {
    /// None if its key is to be left out. `slots` is the worn slots that the game adds.
    fn write(&self, slots: &[Word]) -> Option<Node>;
}

impl Node {
    pub(crate) fn text(text: &str) -> Self {
        Self::Atom(text.to_toml_value())
    }

    /// As the key `name` at the top of a file, with a header for each row.
    pub(crate) fn sections(&self, name: &str) -> String {
        let keys = |keys: &[(&str, Self)]| String::from_iter(keys.iter().map(Self::line));
        match self {
            Self::Table(table) => format!("\n[{name}]\n{}", keys(table)),
            Self::List(rows) if matches!(rows.first(), Some(Self::Table(_))) => {
                rows.iter().map(|row| row.sections(&format!("[{name}]"))).collect()
            }
            _ => format!("\n{name} = {self}\n"),
        }
    }

    fn line((key, value): &(&str, Self)) -> String {
        match (value, value.to_string()) {
            (Self::List(entries), text) if text.len() > WIDEST_LIST => {
                let lines = String::from_iter(entries.iter().map(|it| format!("    {it},\n")));
                format!("{key} = [\n{lines}]\n")
            }
            (_, text) => format!("{key} = {text}\n"),
        }
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Atom(text) => f.write_str(text),
            Self::List(list) => {
                write!(f, "[{}]", Vec::from_iter(list.iter().map(Self::to_string)).join(", "))
            }
            Self::Table(keys) if keys.is_empty() => f.write_str("{}"),
            Self::Table(keys) => {
                let keys = keys.iter().map(|(key, value)| format!("{key} = {value}"));
                write!(f, "{{ {} }}", Vec::from_iter(keys).join(", "))
            }
        }
    }
}

macro_rules! atoms {
    ($($($type:ty),+ => |$it:ident| $text:expr;)+) => {$($(
        impl Write for $type {
            fn write(&self, _: &[Word]) -> Option<Node> {
                let $it = self;
                Some(Node::Atom($text.to_string()))
            }
        }
    )+)+};
}

atoms! {
    bool, u32, u64, i32, Length, Ratio => |it| it;
    // The longest time that can be written is rounded up to a tick when it is read.
    Ticks => |it| it.to_millis().min(u32::MAX.into());
    Angle => |it| it.to_degrees();
    Point => |it| format!("[{}, {}]", it.x, it.z);
    Between => |it| if it.0 == it.1 { it.0.to_string() } else { format!("[{}, {}]", it.0, it.1) };
    Colour => |it| Node::text(&it.to_string());
    String, Word => |it| Node::text(it.as_str());
    Icon => |it| Node::text(it.0);
}

impl Write for WornSlot {
    fn write(&self, slots: &[Word]) -> Option<Node> {
        let names = Self::KEYS.iter().copied().chain(slots.iter().map(Word::as_str));
        let mut named = Self::ALL.iter().chain(Self::EXTRA).zip(names);
        named.find(|(slot, _)| *slot == self).map(|(_, name)| Node::text(name))
    }
}

impl<T: Write> Write for Option<T> {
    fn write(&self, slots: &[Word]) -> Option<Node> {
        self.as_ref()?.write(slots)
    }
}

impl<T: Write> Write for Vec<T> {
    fn write(&self, slots: &[Word]) -> Option<Node> {
        Some(Node::List(self.iter().filter_map(|entry| entry.write(slots)).collect()))
    }
}

impl<T: Write> Write for Row<T> {
    fn write(&self, slots: &[Word]) -> Option<Node> {
        self.value.write(slots)
    }
}

impl<S: Write, T: Write> Write for Either<S, T> {
    fn write(&self, slots: &[Word]) -> Option<Node> {
        match self {
            Self::Short(short) => short.write(slots),
            Self::Table(table) => table.write(slots),
        }
    }
}

impl<T: Write> Write for OneOrMore<T> {
    fn write(&self, slots: &[Word]) -> Option<Node> {
        if let [only] = &self.0[..] { only.write(slots) } else { self.0.write(slots) }
    }
}
