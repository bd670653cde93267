use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use crate::content::{Content, WornSlot};

/// How many slots a bag has, beside the worn ones.
pub const BAG_SLOTS: usize = 24;

/// Somewhere a player keeps a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Place {
    /// A slot of the bag, from 0. People count them from 1.
    Bag(u8),
    /// A worn slot.
    Worn(WornSlot),
}

impl Place {
    /// The slots of the bag, in order.
    pub fn bag_slots() -> impl Iterator<Item = Self> {
        (0..BAG_SLOTS as u8).map(Self::Bag)
    }

    /// What players call it, with a worn slot's name from `content`.
    pub fn words(self, content: &Content) -> String {
        match self {
            Self::Bag(_) => self.to_string(),
            Self::Worn(slot) => format!("{} slot", content.slot_name(slot)),
        }
    }

    pub(super) fn exists(self) -> bool {
        !matches!(self, Self::Bag(slot) if usize::from(slot) >= BAG_SLOTS)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bag(slot) => write!(f, "bag slot {}", u32::from(*slot) + 1),
            Self::Worn(slot) => write!(f, "{slot} slot"),
        }
    }
}

/// Text formats get a string, so that it can be the key of a JSON object.
impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            _ if serializer.is_human_readable() => serializer.collect_str(self),
            Self::Bag(slot) => serializer.serialize_newtype_variant("Place", 0, "Bag", slot),
            Self::Worn(slot) => serializer.serialize_newtype_variant("Place", 1, "Worn", slot),
        }
    }
}
