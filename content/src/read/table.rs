//! Tables with fixed keys. One declaration gives the reader, the writer, the defaults and the schema.

use std::collections::BTreeMap;
use std::ops::Range;

use schemars::{Schema, json_schema};
use toml::de::DeValue;
use waystone_core::Word;

use super::{Read, Reader, Value};
use crate::report::Findings;
use crate::suggest;
use crate::write::{Node, Write};

/// Declares a table. A default follows `=` and is written in TOML. A key with none is required,
/// unless it is an `Option` or a `Vec`. A closing `unless` names a function that may refuse the
/// whole.
macro_rules! table {
    (
        $(#[doc = $about:literal])+
        $name:ident {
            $($(#[doc = $doc:literal])+ $field:ident: $type:ty $(= $default:tt)?,)+
        }
        $(unless $objection:path)?
    ) => {
        $(#[doc = $about])+
        pub(crate) struct $name {
            $($(#[doc = $doc])+ pub(crate) $field: $type,)+
        }

        const _: () = {
            use $crate::read::{Entries, Key, Read, Reader, Value, describe};
            use $crate::write::{Node, Write};

            struct Keys {
                $($field: Key,)+
            }

            const KEYS: Keys = Keys {$(
                $field: Key::new(stringify!($field), concat!($($doc),+), concat!($(stringify!($default))?)),
            )+};

            impl Read for $name {
                fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
                    let _guesses = reader.repairs.guesses;
                    let entries = Entries::new(reader, value, &[$(KEYS.$field.name),+])?;
                    let table = Self { $($field: entries.read(reader, &KEYS.$field),)+ };
                    // A key that could not be read would seem to be missing too.
                    $(if let Some(why) = $objection(&table).filter(|_| reader.repairs.guesses == _guesses) {
                        return reader.refuse(value, why, None);
                    })?
                    Some(table)
                }

                fn guess() -> Self {
                    Self { $($field: KEYS.$field.default().unwrap_or_else(Read::guess),)+ }
                }

                fn schema() -> schemars::Schema {
                    describe(concat!($($about),+), &[$(KEYS.$field.schema::<$type>()),+])
                }
            }

            impl Write for $name {
                fn write(&self, slots: &[waystone_core::Word]) -> Option<Node> {
                    let keys = [$(KEYS.$field.entry(&self.$field, slots)),+];
                    Some(Node::Table(keys.into_iter().flatten().collect()))
                }
            }
        };
    };
}
pub(crate) use table;

/// One key of a table.
pub(crate) struct Key {
    pub(crate) name: &'static str,
    doc: &'static str,
    /// In TOML, or empty.
    default: &'static str,
}

impl Key {
    pub(crate) const fn new(field: &'static str, doc: &'static str, default: &'static str) -> Self {
        let name =
            if matches!(field.as_bytes(), [b'r', b'#', ..]) { field.split_at(2).1 } else { field };
        Self { name, doc, default }
    }

    /// What it is when left out, unless it is required.
    pub(crate) fn default<T: Read>(&self) -> Option<T> {
        if self.default.is_empty() {
            return T::absent();
        }
        let value = DeValue::parse(self.default).expect("a default is TOML");
        T::read(&mut Reader::new(&mut Findings::new(&[]), 0), &value)
    }

    /// Its name and `value`, unless leaving it out says the same.
    pub(crate) fn entry<T: Read + Write>(
        &self,
        value: &T,
        slots: &[Word],
    ) -> Option<(&'static str, Node)> {
        let usual = self.default::<T>().write(slots);
        Some((self.name, value.write(slots).filter(|node| Some(node) != usual.as_ref())?))
    }

    /// Its name, its schema, and whether it is required.
    pub(crate) fn schema<T: Read>(&self) -> (&'static str, Schema, bool) {
        let mut schema = T::schema();
        schema.insert("description".into(), self.doc.trim().into());
        if let Ok(default) = self.default.parse::<toml::Value>() {
            schema.insert("default".into(), serde_json::json!(default));
        }
        (self.name, schema, self.default::<T>().is_none())
    }
}

/// The schema of a table with these keys.
pub(crate) fn describe(about: &str, keys: &[(&str, Schema, bool)]) -> Schema {
    let properties = BTreeMap::from_iter(keys.iter().map(|(name, schema, _)| (name, schema)));
    let required = Vec::from_iter(keys.iter().filter(|key| key.2).map(|key| key.0));
    json_schema!({
        "description": about.trim(),
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

/// The values in a table, under the keys that were meant.
pub(crate) struct Entries<'a, 'b> {
    table: &'a Value<'b>,
    values: BTreeMap<&'static str, &'a Value<'b>>,
}

impl<'a, 'b> Entries<'a, 'b> {
    /// Reports every key of `table` that is not in `known`.
    pub(crate) fn new(
        reader: &mut Reader<'_, '_>,
        table: &'a Value<'b>,
        known: &[&'static str],
    ) -> Option<Self> {
        let DeValue::Table(written) = table.get_ref() else {
            let help = suggest::hint(None, known).map(|keys| format!("for its keys, {keys}"));
            return reader.expected(table, "a table", help);
        };
        let mut values =
            BTreeMap::from_iter(known.iter().filter_map(|&name| Some((name, written.get(name)?))));
        for (key, value) in written.iter().filter(|(key, _)| !known.contains(&&**key.get_ref())) {
            let word = &**key.get_ref();
            // A key that is written already is not read twice, and loses a tie.
            let mut choices = known.to_vec();
            choices.sort_by_key(|name| values.contains_key(name));
            let nearest = suggest::nearest(word, &choices);
            let meant = nearest.filter(|name| !values.contains_key(name));
            if let Some(name) = meant {
                values.insert(name, value);
                let Range { start, end } = table.span();
                reader.repairs.keys.insert((start, end, name.into()), word.into());
            } else {
                reader.repairs.values.insert(value.span().start);
                reader.repairs.guesses += 1;
            }
            let help = match meant {
                None if matches!(word, "format" | "retired") => {
                    Some("it goes above the file's first table".into())
                }
                _ => suggest::hint(nearest, known),
            };
            let within = match reader.key {
                "" => String::new(),
                outer => format!(" in `{outer}`"),
            };
            reader.report(key.span(), format_args!("unknown key `{word}`{within}"), help);
        }
        Some(Self { table, values })
    }

    pub(crate) fn read<T: Read>(&self, reader: &mut Reader<'_, '_>, key: &Key) -> T {
        let outer = std::mem::replace(&mut reader.key, key.name);
        let written = self.values.get(key.name);
        let value = written.and_then(|value| T::read(reader, value)).or_else(|| key.default());
        reader.key = outer;
        if value.is_none() && written.is_none() {
            let message = format_args!("`{outer}` needs the key `{}`", key.name);
            let help = format!("`{}`:{}", key.name, key.doc);
            reader.report(self.table.span(), message, Some(help));
            reader.repairs.guesses += 1;
        }
        value.unwrap_or_else(T::guess)
    }
}
