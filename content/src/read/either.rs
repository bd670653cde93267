//! Values that may be written in two ways, so that the common one is short.

use schemars::{Schema, json_schema};

use super::{Read, Reader, Value};

/// A word or a number, or else a table.
pub(crate) enum Either<S, T> {
    Short(S),
    Table(T),
}

impl<S: Read, T: Read> Read for Either<S, T> {
    fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
        let is_a_key = |word: &&str| T::schema().pointer(&format!("/properties/{word}")).is_some();
        if let Some(key) = value.get_ref().as_str().filter(is_a_key) {
            let help = format!("write {{ {key} = ... }}");
            return reader.refuse(value, format_args!("needs a value for `{key}`"), Some(help));
        }
        match value.get_ref().is_table() {
            true => T::read(reader, value).map(Self::Table),
            false => S::read(reader, value).map(Self::Short),
        }
    }

    fn guess() -> Self {
        Self::Short(S::guess())
    }

    fn schema() -> Schema {
        json_schema!({ "anyOf": [S::schema(), T::schema()] })
    }
}

/// A list, whose brackets may be left out if it has one entry.
pub(crate) struct OneOrMore<T>(pub(crate) Vec<T>);

impl<T: Read> Read for OneOrMore<T> {
    fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
        match value.get_ref().is_array() {
            true => Vec::read(reader, value).map(Self),
            false => T::read(reader, value).map(|only| Self(vec![only])),
        }
    }

    fn guess() -> Self {
        Self(Vec::new())
    }

    fn schema() -> Schema {
        json_schema!({ "anyOf": [T::schema(), Vec::<T>::schema()] })
    }
}
