//! Text, ids, colours and fixed choices.

use schemars::{Schema, json_schema};
use waystone_core::Word;
use waystone_core::content::{Colour, Figure, LandKind, Stat, TreeShape, WornSlot};

use super::{Read, Reader, Value};
use crate::suggest;

fn text<'a>(reader: &mut Reader<'_, '_>, value: &'a Value<'_>) -> Option<&'a str> {
    value.get_ref().as_str().or_else(|| reader.expected(value, "text in quotes", None))
}

impl Read for bool {
    fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
        value.get_ref().as_bool().or_else(|| reader.expected(value, "true or false", None))
    }

    fn guess() -> Self {
        false
    }

    fn schema() -> Schema {
        json_schema!({ "type": "boolean" })
    }
}

impl Read for String {
    fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
        text(reader, value).map(Self::from)
    }

    fn guess() -> Self {
        Self::new()
    }

    fn schema() -> Schema {
        json_schema!({ "type": "string" })
    }
}

impl Read for Word {
    fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
        let parsed = text(reader, value)?.parse().map_err(|why| format!("is not an id: {why}"));
        // Return a placeholder for an invalid id, so that the key does not also seem missing.
        parsed.map_or_else(|why| reader.refuse(value, why, None).or(Some(Self::guess())), Some)
    }

    /// The empty word, which no file can hold.
    fn guess() -> Self {
        Self::default()
    }

    fn schema() -> Schema {
        json_schema!({ "type": "string", "minLength": 1, "maxLength": Self::MOST_BYTES })
    }
}

impl Read for Colour {
    fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
        let colour = value.get_ref().as_str().and_then(Self::parse);
        colour.or_else(|| reader.refuse(value, "must be a colour, written \"#rrggbb\"", None))
    }

    fn guess() -> Self {
        Self::default()
    }

    fn schema() -> Schema {
        json_schema!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" })
    }
}

/// The position of `value` in `names`, or of the name that it is a typo for.
pub(crate) fn choose(
    reader: &mut Reader<'_, '_>,
    value: &Value<'_>,
    names: &[&str],
) -> Option<usize> {
    let word = text(reader, value)?;
    let position = |word| names.iter().position(|&name| name == word);
    position(word).or_else(|| {
        let meant = suggest::nearest(word, names);
        let help = suggest::hint(meant, names);
        reader.refuse::<()>(value, format_args!("cannot be `{word}`"), help);
        position(meant?)
    })
}

/// The name of one of the viewer's icons. The core holds it as text, so that a client which lacks a
/// newer icon can still play.
pub(crate) struct Icon(pub(crate) &'static str);

const ICONS: &[&str] = &[
    "bag", "sword", "shield", "potion", "bone", "helm", "tunic", "boots", "coin", "gem", "thrust",
    "kick", "heart", "whirl", "bow", "flame", "staff", "axe", "pick", "hat", "crown", "key", "ore",
    "bar", "log", "herb", "hide", "meat", "web", "bomb", "arrow", "frost", "bolt", "skull", "dash",
];

impl Icon {
    /// The usual one, if there is none of that name.
    pub(crate) fn named(name: &str) -> Self {
        ICONS.iter().copied().find(|&icon| icon == name).map_or_else(Self::guess, Self)
    }
}

impl Read for Icon {
    fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
        choose(reader, value, ICONS).map(|index| Self(ICONS[index]))
    }

    fn guess() -> Self {
        Self(ICONS[0])
    }

    fn schema() -> Schema {
        json_schema!({ "type": "string", "enum": ICONS })
    }
}

/// Has enums read and written as one of some words.
macro_rules! choices {
    ($($type:ty { $($name:literal => $variant:ident),+ })+) => {$(
        impl $crate::read::Read for $type {
            fn read(
                reader: &mut $crate::read::Reader<'_, '_>,
                value: &$crate::read::Value<'_>,
            ) -> Option<Self> {
                let index = $crate::read::choose(reader, value, &[$($name),+])?;
                Some([$(Self::$variant),+][index])
            }

            fn guess() -> Self {
                [$(Self::$variant),+][0]
            }

            fn schema() -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "enum": [$($name),+] })
            }
        }

        impl $crate::write::Write for $type {
            fn write(&self, _: &[waystone_core::Word]) -> Option<$crate::write::Node> {
                let names = [$(matches!(self, Self::$variant).then_some($name)),+];
                names.into_iter().flatten().next().map($crate::write::Node::text)
            }
        }
    )+};
}
pub(crate) use choices;

choices! {
    LandKind { "open" => Open, "dungeon" => Dungeon }
    TreeShape { "leafy" => Leafy, "bare" => Bare, "pillar" => Pillar }
    Figure {
        "person" => Person, "skeleton" => Skeleton, "ball" => Ball, "wolf" => Wolf, "boar" => Boar,
        "spider" => Spider, "bat" => Bat, "slime" => Slime, "golem" => Golem, "wraith" => Wraith
    }
    Stat { "damage" => Damage, "health" => Health, "armour" => Armour, "shield" => Shield }
}

impl Read for WornSlot {
    fn read(reader: &mut Reader<'_, '_>, value: &Value<'_>) -> Option<Self> {
        let added = reader.slots.iter().map(String::as_str);
        let names = Vec::from_iter(Self::KEYS.iter().copied().chain(added));
        // A slot too many has a fault of its own.
        let slot = Self::ALL.iter().chain(Self::EXTRA).nth(choose(reader, value, &names)?);
        Some(slot.copied().unwrap_or_default())
    }

    fn guess() -> Self {
        Self::default()
    }

    fn schema() -> Schema {
        json_schema!({ "anyOf": [{ "type": "string", "enum": Self::KEYS }, Word::schema()] })
    }
}
