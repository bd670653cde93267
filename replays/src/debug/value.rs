//! A piece of state that knows its units.

use std::borrow::Cow;
use std::collections::VecDeque;

use serde::Serialize;
use serde_json::json;
use waystone_core::{Angle, Ratio, Tick, Ticks, UnitId};

use super::builder::Builder;
use crate::Narrator;
use crate::text::printable;

/// A piece of state or content, with what each number in it means.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// There is none.
    #[default]
    Nothing,
    /// Yes or no.
    Flag(bool),
    /// A count or an amount.
    Number(i128),
    /// A length.
    Metres(f64),
    /// A direction.
    Angle(Angle),
    /// A share.
    Share(Ratio),
    /// A moment, by the zone's clock.
    Tick(Tick),
    /// A length of time.
    Ticks(Ticks),
    /// A player or a monster.
    Unit(UnitId),
    /// Something else that has a number, such as a `pile`.
    Id(&'static str, u32),
    /// Words, or an id in content.
    Text(String),
    /// Values in order.
    List(Vec<Value>),
    /// Values by name. A variant that holds something is one field.
    Fields(Vec<(String, Value)>),
}

impl Value {
    /// Any part of the state or the content.
    pub fn of(part: &impl Serialize) -> Self {
        part.serialize(Builder::All).unwrap_or_default()
    }

    /// Its fields, or its entries named from 1.
    pub fn children(&self) -> impl Iterator<Item = (Cow<'_, str>, &Self)> {
        let (fields, entries): (&[_], &[_]) = match self {
            Self::Fields(fields) => (fields, &[]),
            Self::List(entries) => (&[], entries),
            _ => (&[], &[]),
        };
        let entries =
            entries.iter().zip(1..).map(|(it, index): (_, u32)| (index.to_string().into(), it));
        fields.iter().map(|(name, value)| (name.into(), value)).chain(entries)
    }

    /// The value at a path such as `bag.revision`. Each name finds the least deep field that has it,
    /// so any part of a path may be left out.
    pub fn find(&self, path: &str) -> Option<&Self> {
        path.split('.').try_fold(self, Self::nearest)
    }

    fn nearest(&self, wanted: &str) -> Option<&Self> {
        let plain = |byte: u8| if byte == b' ' { b'_' } else { byte.to_ascii_lowercase() };
        let is_wanted = |name: &str| name.bytes().map(plain).eq(wanted.bytes().map(plain));
        let mut queue = VecDeque::from([self]);
        while let Some(value) = queue.pop_front() {
            for (name, child) in value.children() {
                // A cooldown's key is such as `skill thrust`.
                if is_wanted(&name) || name.split_once(' ').is_some_and(|(_, id)| is_wanted(id)) {
                    return Some(child);
                }
                queue.push_back(child);
            }
        }
        None
    }

    /// The smallest parts that differ, each with its path from here, and both its values.
    pub fn differences<'a>(&'a self, other: &'a Self) -> Vec<(String, &'a Self, &'a Self)> {
        let child =
            |value: &'a Self, name: &str| value.children().find(|it| it.0 == name).map(|it| it.1);
        let is_whole = |value: &Self| !matches!(value, Self::Fields(_)) || value.point().is_some();
        if self == other {
            return Vec::new();
        } else if is_whole(self) || is_whole(other) {
            return vec![(String::new(), self, other)];
        }
        let added = other.children().filter(|(name, _)| child(self, name).is_none());
        let mut found = Vec::new();
        for (name, _) in self.children().chain(added) {
            let [from, to] = [self, other].map(|side| child(side, &name).unwrap_or(&Self::Nothing));
            let within = |path: String| {
                if path.is_empty() { name.to_string() } else { format!("{name}.{path}") }
            };
            found.extend(
                from.differences(to).into_iter().map(|(path, from, to)| (within(path), from, to)),
            );
        }
        found
    }

    /// What to plot it as, if it is one number.
    pub fn number(&self) -> Option<f64> {
        Some(match *self {
            Self::Flag(flag) => u8::from(flag).into(),
            Self::Number(number) => number as f64,
            Self::Metres(metres) => metres,
            Self::Angle(angle) => (f64::from(angle.0) * 360_000.0 / 65_536.0).round() / 1e3,
            Self::Share(share) => f64::from(share.0) / 1e3,
            Self::Ticks(ticks) => ticks.to_millis() as f64 / 1e3,
            _ => return None,
        })
    }

    /// Its metres east and south, if it is a place.
    pub fn point(&self) -> Option<[f64; 2]> {
        let Self::Fields(fields) = self else { return None };
        match &fields[..] {
            [(x, Self::Metres(east)), (z, Self::Metres(south))] if x == "x" && z == "z" => {
                Some([*east, *south])
            }
            _ => None,
        }
    }

    /// On one line, with names and units.
    pub fn words(&self, narrator: &Narrator<'_>) -> String {
        let rounded = |number: f64| (number * 1e3).round() / 1e3 + 0.0;
        let inner = |value: &Self| match value.children().count() > 1 && value.point().is_none() {
            true => format!("[{}]", value.words(narrator)),
            false => value.words(narrator),
        };
        let number = self.number().map_or(0.0, rounded);
        match self {
            _ if self.point().is_some() => {
                let [x, z] = self.point().unwrap_or_default().map(rounded);
                format!("({x}, {z})")
            }
            Self::Flag(flag) => if *flag { "yes" } else { "no" }.into(),
            Self::Number(number) => number.to_string(),
            Self::Metres(_) => format!("{number} m"),
            Self::Angle(_) => format!("{}°", (number * 10.0).round() / 10.0),
            Self::Share(_) => format!("{}%", rounded(number * 100.0)),
            Self::Tick(Tick(u64::MAX)) => "never".into(),
            Self::Tick(tick) => format!("tick {tick}"),
            Self::Ticks(_) => format!("{number} s"),
            Self::Unit(unit) => printable(narrator.unit(*unit)),
            Self::Id(kind, id) => format!("{kind} {id}"),
            Self::Text(text) => printable(text),
            Self::List(entries) if !entries.is_empty() => {
                Vec::from_iter(entries.iter().map(inner)).join(", ")
            }
            Self::Fields(fields) if !fields.is_empty() => {
                let said = fields.iter().filter(|(_, it)| *it != Self::Nothing);
                Vec::from_iter(said.map(|(name, it)| format!("{name} {}", inner(it)))).join(", ")
            }
            _ => "none".into(),
        }
    }

    /// As JSON: metres, degrees, shares of 1, ticks, and units by name.
    pub fn json(&self, narrator: &Narrator<'_>) -> serde_json::Value {
        match self {
            Self::Nothing => json!(null),
            Self::Flag(flag) => json!(flag),
            Self::Number(number) => json!(number),
            Self::Metres(_) | Self::Angle(_) | Self::Share(_) => json!(self.number()),
            Self::Tick(tick) => json!(tick),
            Self::Ticks(ticks) => json!(ticks),
            Self::Unit(unit) => json!(narrator.unit(*unit)),
            Self::Id(_, id) => json!(id),
            Self::Text(text) => json!(text),
            Self::List(entries) => entries.iter().map(|it| it.json(narrator)).collect(),
            Self::Fields(fields) => {
                fields.iter().map(|(name, it)| (name, it.json(narrator))).collect()
            }
        }
    }
}
