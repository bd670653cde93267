//! Numbers and their units. `3` and `3.0` are the same everywhere.
//!
//! Only what a type cannot hold is refused here. The ranges of the game are the core's to check.

use schemars::{Schema, json_schema};
use toml::de::DeValue;
use waystone_core::{Angle, Length, Point, Ratio, Ticks};

use super::{Read, Reader, Value};

const FAR_OUT: &str = "is far out of range";

/// `value` times `scale`, to the nearest whole number.
fn scaled<T: TryFrom<i128>>(
    reader: &mut Reader<'_, '_>,
    value: &Value<'_>,
    wanted: &str,
    scale: i128,
) -> Option<T> {
    let digits = match value.get_ref() {
        DeValue::Float(float) => Some(float.as_str()),
        other => other.as_str().filter(|_| reader.is_xml),
    };
    let (number, negative) = match (value.get_ref(), digits) {
        (DeValue::Integer(whole), _) if whole.as_str().is_empty() => {
            return reader.refuse(value, "has a prefix such as `0x`, and no digits after it", None);
        }
        (DeValue::Integer(whole), _) => {
            let number = i128::from_str_radix(whole.as_str(), whole.radix()).unwrap_or(i128::MAX);
            (number.saturating_mul(scale), number < 0)
        }
        (_, Some(digits)) => {
            let number = digits.parse().unwrap_or(f64::NAN) * scale as f64;
            if number.is_nan() || (scale == 1 && number.fract() != 0.0) {
                return reader.refuse(value, format_args!("must be {wanted}"), None);
            }
            // Refuse a value that rounds to zero, or a rare drop would silently never happen.
            if number != 0.0 && number.round() == 0.0 {
                return reader.refuse(value, "is too small: the finest step is 0.001", None);
            }
            (number.round() as i128, number < 0.0)
        }
        (other, None) => {
            let quoted = other.as_str().is_some_and(|text| text.starts_with(char::is_numeric));
            let help = quoted.then(|| "write the number without quotes or a unit".into());
            return reader.expected(value, wanted, help);
        }
    };
    T::try_from(number).ok().or_else(|| {
        let unsigned = T::try_from(-1).is_err();
        let why = if negative && unsigned { "must not be negative" } else { FAR_OUT };
        reader.refuse(value, why, None)
    })
}

macro_rules! numbers {
    ($($type:ty: $wanted:literal, $scale:literal, $make:expr, $schema:tt;)+) => {$(
        impl Read for $type {
            fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
                scaled(reader, value, $wanted, $scale).map($make)
            }

            fn guess() -> Self {
                Self::default()
            }

            fn schema() -> Schema {
                json_schema!($schema)
            }
        }
    )+};
}

numbers! {
    u32: "a whole number", 1, u32::into, { "type": "integer", "minimum": 0 };
    u64: "a whole number", 1, u64::into, { "type": "integer", "minimum": 0 };
    i32: "a whole number", 1, i32::into, { "type": "integer" };
    Ticks: "a whole number of milliseconds", 1, Ticks::from_millis, { "type": "integer", "minimum": 0 };
    Ratio: "a number", 1000, Ratio, { "type": "number", "minimum": 0 };
    Angle: "a whole number of degrees", 1, Angle::degrees, { "type": "integer" };
}

impl Read for Length {
    fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
        let millimetres = scaled(reader, value, "a number of metres", 1000)?;
        let held = Some(Self::millimetres(millimetres))
            .filter(|length| length.to_millimetres() == millimetres);
        held.or_else(|| reader.refuse(value, FAR_OUT, None))
    }

    fn guess() -> Self {
        Self::ZERO
    }

    fn schema() -> Schema {
        json_schema!({ "type": "number" })
    }
}

fn pair<T: Read>(reader: &mut Reader<'_, '_>, value: &Value<'_>, wanted: &str) -> Option<(T, T)> {
    let Some([first, second]) = value.get_ref().as_array().map(|list| &list[..]) else {
        return reader.expected(value, wanted, None);
    };
    let both = T::read(reader, first).zip(T::read(reader, second));
    if both.is_none() {
        reader.repairs.values.insert(value.span().start);
    }
    both
}

fn pair_schema<T: Read>() -> Schema {
    json_schema!({ "type": "array", "items": T::schema(), "minItems": 2, "maxItems": 2 })
}

impl Read for Point {
    fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
        pair(reader, value, "[east, south] in metres").map(|(x, z)| Self { x, z })
    }

    fn guess() -> Self {
        Self::MIDDLE
    }

    fn schema() -> Schema {
        pair_schema::<Length>()
    }
}

/// The least and the most of a count: `[1, 3]`, or `2` for both.
#[derive(Clone, Copy)]
pub(crate) struct Between(pub(crate) u32, pub(crate) u32);

impl Read for Between {
    fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
        let both = match value.get_ref() {
            DeValue::Integer(_) | DeValue::Float(_) => u32::read(reader, value).map(|n| (n, n)),
            _ => pair(reader, value, "a whole number or [least, most]"),
        };
        // Return a placeholder for an invalid count, so that the key does not also seem missing.
        Some(both.map_or_else(Self::guess, |(least, most)| Self(least, most)))
    }

    fn guess() -> Self {
        Self(1, 1)
    }

    fn schema() -> Schema {
        json_schema!({ "anyOf": [u32::schema(), pair_schema::<u32>()] })
    }
}
