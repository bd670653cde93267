//! Builds a [`Value`] through serde, which names each newtype. So new state shows with no change here.

use std::fmt::Error;

use serde::ser::{self, Serialize, Serializer};
use waystone_core::{Angle, MonsterId, PlayerId, Ratio, Tick, Ticks, UnitId};

use super::Value;

type Built<T = Value> = Result<T, Error>;

#[derive(Clone, Copy)]
pub(super) enum Builder<'a> {
    All,
    /// Of a zone: for each table, only the row that has one of these keys.
    Tables(&'a [Value]),
    /// Of one table: that row.
    Row(&'a [Value]),
}

/// A list, a struct or a map, as far as it has been built.
pub(super) struct Parts<'a> {
    builder: Builder<'a>,
    variant: Option<&'static str>,
    value: Value,
    /// The name of the map's next value, unless that is left out.
    key: Option<String>,
}

impl<'a> Builder<'a> {
    fn begin(self, variant: Option<&'static str>, value: Value) -> Built<Parts<'a>> {
        Ok(Parts { builder: self, variant, value, key: None })
    }
}

impl Parts<'_> {
    fn push(&mut self, name: &str, part: &(impl Serialize + ?Sized)) -> Built<()> {
        match &mut self.value {
            Value::List(entries) => entries.push(part.serialize(Builder::All)?),
            Value::Fields(fields) => {
                let builder = match self.builder {
                    Builder::Tables(keys) => Builder::Row(keys),
                    _ => Builder::All,
                };
                fields.push((name.into(), part.serialize(builder)?));
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(self) -> Built {
        Ok(self.variant.into_iter().fold(self.value, |value, variant| of_variant(variant, value)))
    }
}

fn of_variant(variant: &str, value: Value) -> Value {
    Value::Fields(vec![(snake_case(variant), value)])
}

fn snake_case(name: &str) -> String {
    let parted =
        name.chars().flat_map(|it| it.is_uppercase().then_some('_').into_iter().chain([it]));
    String::from_iter(parted).trim_start_matches('_').to_lowercase()
}

macro_rules! numbers {
    ($($method:ident: $type:ty),+) => {$(
        fn $method(self, number: $type) -> Built {
            Ok(Value::Number(number.into()))
        }
    )+};
}

impl<'a> Serializer for Builder<'a> {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    numbers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    numbers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    fn serialize_bool(self, flag: bool) -> Built {
        Ok(Value::Flag(flag))
    }

    fn serialize_f32(self, metres: f32) -> Built {
        self.serialize_f64(metres.into())
    }

    /// Only a length is ever a float.
    fn serialize_f64(self, metres: f64) -> Built {
        Ok(Value::Metres(metres))
    }

    fn serialize_char(self, text: char) -> Built {
        Ok(Value::Text(text.into()))
    }

    fn serialize_str(self, text: &str) -> Built {
        Ok(Value::Text(text.into()))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Built {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Built {
        Ok(Value::Nothing)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Built {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Built {
        Ok(Value::Nothing)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Built {
        Ok(Value::Nothing)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Built {
        Ok(Value::Text(snake_case(variant)))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        inner: &T,
    ) -> Built {
        let value = inner.serialize(self)?;
        let Value::Number(number) = value else { return Ok(value) };
        Ok(match (name, number as u32) {
            ("PlayerId", id) => Value::Unit(UnitId::Player(PlayerId(id))),
            ("MonsterId", id) => Value::Unit(UnitId::Monster(MonsterId(id))),
            ("PileId", id) => Value::Id("pile", id),
            ("PropId", id) => Value::Id("prop", id),
            ("StructureId", id) => Value::Id("structure", id),
            ("Tick", _) => Value::Tick(Tick(number as u64)),
            ("Ticks", ticks) => Value::Ticks(Ticks(ticks)),
            ("Angle", _) => Value::Angle(Angle(number as u16)),
            ("Ratio", share) => Value::Share(Ratio(share)),
            _ => value,
        })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        inner: &T,
    ) -> Built {
        inner
            .serialize(self)
            .map(|value| if name == "UnitId" { value } else { of_variant(variant, value) })
    }

    fn serialize_seq(self, _: Option<usize>) -> Built<Parts<'a>> {
        self.begin(None, Value::List(Vec::new()))
    }

    fn serialize_tuple(self, _: usize) -> Built<Parts<'a>> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Built<Parts<'a>> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Built<Parts<'a>> {
        self.begin(Some(variant), Value::List(Vec::new()))
    }

    fn serialize_map(self, _: Option<usize>) -> Built<Parts<'a>> {
        self.begin(
            None,
            if matches!(self, Self::Row(_)) { Value::Nothing } else { Value::Fields(Vec::new()) },
        )
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Built<Parts<'a>> {
        self.serialize_map(None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Built<Parts<'a>> {
        self.begin(Some(variant), Value::Fields(Vec::new()))
    }
}

impl ser::SerializeMap for Parts<'_> {
    type Ok = Value;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Built<()> {
        self.key = match (self.builder, key.serialize(Builder::All)?) {
            (Builder::Row(keys), key) => keys.contains(&key).then(String::new),
            (_, Value::Text(text)) => Some(text),
            (_, Value::Unit(unit)) => Some(unit_name(unit)),
            (_, Value::Number(number)) => Some(number.to_string()),
            (_, other) => Some(format!("{other:?}")),
        };
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Built<()> {
        match (self.builder, self.key.take()) {
            (_, None) => Ok(()),
            (Builder::Row(_), _) => value.serialize(Builder::All).map(|row| self.value = row),
            (_, Some(name)) => self.push(&name, value),
        }
    }

    fn end(self) -> Built {
        self.finish()
    }
}

/// As the tables that hold both players and monsters write their keys.
pub(super) fn unit_name(unit: UnitId) -> String {
    match unit {
        UnitId::Player(id) => format!("player {id}"),
        UnitId::Monster(id) => format!("monster {id}"),
    }
}

macro_rules! parts {
    ($($trait:ident $method:ident($($name:ident)?);)+) => {$(
        impl ser::$trait for Parts<'_> {
            type Ok = Value;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? part: &T) -> Built<()> {
                self.push([$($name,)? ""][0], part)
            }

            fn end(self) -> Built {
                self.finish()
            }
        }
    )+};
}

parts! {
    SerializeSeq serialize_element();
    SerializeTuple serialize_element();
    SerializeTupleStruct serialize_field();
    SerializeTupleVariant serialize_field();
    SerializeStruct serialize_field(name);
    SerializeStructVariant serialize_field(name);
}
