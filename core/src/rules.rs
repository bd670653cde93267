//! Every change ever made to what the world does with an input.
//!
//! A change takes the next number and one switch here, named for what it changes:
//!
//! ```text
//! /// Rules 2: a shield that refills does not wait for the fight to end.
//! pub(crate) fn shields_refill_in_a_fight(self) -> bool {
//!     self.0 >= 2
//! }
//! ```
//!
//! The old behaviour stays beside the new for good. `docs/extending.md` has the whole recipe.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

/// Which rules a world is played by. They cover all that decides a hash or an event: each phase,
/// the generating of lands, the check of content, and the hashes themselves.
///
/// Only rules that this build knows can be made or decoded, and it knows all earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Rules(u32);

impl Rules {
    /// The rules of the first release.
    pub const FIRST: Self = Self(1);
    /// The newest that this build knows, which new worlds play by.
    pub const LATEST: Self = Self(1);

    /// The rules with this number, if this build knows them.
    pub fn numbered(number: u32) -> Option<Self> {
        Some(Self(number)).filter(|rules| (Self::FIRST..=Self::LATEST).contains(rules))
    }

    /// Their number, from 1.
    pub const fn number(self) -> u32 {
        self.0
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = u32::deserialize(deserializer)?;
        Self::numbered(number).ok_or_else(|| crate::codec::newer(format_args!("rules {number}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::{CodecError, decode, encode};

    #[test]
    fn known_rules_decode_and_later_ones_are_named_as_such() {
        assert_eq!(decode(&encode(&Rules::LATEST)), Ok(Rules::LATEST));
        let next = Rules::LATEST.number() + 1;
        let newer = CodecError::Newer(format!("rules {next}"));
        assert_eq!(decode::<Rules>(&encode(&next)), Err(newer));
        assert_eq!(Rules::numbered(0), None);
    }
}
