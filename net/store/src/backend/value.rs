use crate::Error;

/// A statement's parameter. Even a null has a type, because PostgreSQL checks it.
#[derive(Clone, Copy)]
pub(crate) enum Param<'a> {
    Integer(Option<i64>),
    Text(Option<&'a str>),
    Bytes(Option<&'a [u8]>),
}

impl From<i64> for Param<'_> {
    fn from(value: i64) -> Self {
        Self::Integer(Some(value))
    }
}

/// SQL has no unsigned integers, so these keep their bits and are never ordered in SQL.
impl From<u64> for Param<'_> {
    fn from(value: u64) -> Self {
        Some(value).into()
    }
}

impl From<Option<u64>> for Param<'_> {
    fn from(value: Option<u64>) -> Self {
        Self::Integer(value.map(u64::cast_signed))
    }
}

impl From<u32> for Param<'_> {
    fn from(value: u32) -> Self {
        Self::Integer(Some(value.into()))
    }
}

impl<'a> From<&'a str> for Param<'a> {
    fn from(value: &'a str) -> Self {
        Self::Text(Some(value))
    }
}

impl<'a> From<&'a String> for Param<'a> {
    fn from(value: &'a String) -> Self {
        Self::Text(Some(value))
    }
}

impl<'a> From<&'a Vec<u8>> for Param<'a> {
    fn from(value: &'a Vec<u8>) -> Self {
        Self::Bytes(Some(value))
    }
}

impl<'a> From<Option<&'a [u8]>> for Param<'a> {
    fn from(value: Option<&'a [u8]>) -> Self {
        Self::Bytes(value)
    }
}

impl<'a> From<&'a Value> for Param<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Integer(value) => (*value).into(),
            Value::Text(value) => value.into(),
            Value::Bytes(value) => value.into(),
        }
    }
}

impl<'a> Param<'a> {
    pub(crate) fn text(self) -> Option<&'a str> {
        if let Self::Text(text) = self { text } else { None }
    }
}

pub(crate) enum Value {
    Integer(i64),
    Text(String),
    Bytes(Vec<u8>),
}

/// A result row, read from left to right.
pub(crate) struct Row(std::vec::IntoIter<Option<Value>>);

impl Row {
    pub(super) fn new(values: Vec<Option<Value>>) -> Self {
        Self(values.into_iter())
    }

    pub(crate) fn nullable<T: Column>(&mut self) -> Result<Option<T>, Error> {
        let value = self.0.next().ok_or_else(unexpected)?;
        value.map(|value| T::from_value(value).ok_or_else(unexpected)).transpose()
    }

    pub(crate) fn take<T: Column>(&mut self) -> Result<T, Error> {
        self.nullable()?.ok_or_else(unexpected)
    }
}

impl IntoIterator for Row {
    type Item = Option<Value>;
    type IntoIter = std::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0
    }
}

pub(super) fn unexpected() -> Error {
    Error::Failed("a column holds a value that does not fit the schema".into())
}

pub(crate) trait Column: Sized {
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! columns {
    ($($type:ty: $variant:ident($value:ident) => $converted:expr,)*) => {$(
        impl Column for $type {
            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant($value) = value { $converted } else { None }
            }
        }
    )*};
}

columns! {
    i64: Integer(value) => Some(value),
    u64: Integer(value) => Some(value.cast_unsigned()),
    u32: Integer(value) => value.try_into().ok(),
    bool: Integer(value) => Some(value != 0),
    String: Text(value) => Some(value),
    Vec<u8>: Bytes(value) => Some(value),
}
