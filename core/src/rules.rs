//! Every change ever made to what the world does with an input.
//!
//! A change takes one switch here, named for what it changes. The old behaviour stays for good.
//! `docs/extending.md` has the whole recipe.

use std::fmt;
use std::str::FromStr;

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
    pub const LATEST: Self = Self(2);

    /// The rules with this number, if this build knows them.
    pub fn numbered(number: u32) -> Option<Self> {
        Some(Self(number)).filter(|rules| (Self::FIRST..=Self::LATEST).contains(rules))
    }

    /// Their number, from 1.
    pub const fn number(self) -> u32 {
        self.0
    }
}

/// Rules 2.
impl Rules {
    /// A monster follows an attacker past its leash, as far as the blow came from.
    pub(crate) fn monsters_answer_from_afar(self) -> bool {
        self.0 >= 2
    }

    /// A monster that gives up says why, and nothing hurts it on its way home.
    pub(crate) fn monsters_evade(self) -> bool {
        self.0 >= 2
    }

    /// A player who logs out in a fight stays for a while.
    pub(crate) fn fights_delay_logouts(self) -> bool {
        self.0 >= 2
    }

    /// Logging out does not skip the wait to respawn.
    pub(crate) fn the_dead_wait_offline(self) -> bool {
        self.0 >= 2
    }

    /// A kill pays those who dealt the damage, and not only the last blow.
    pub(crate) fn credit_follows_damage(self) -> bool {
        self.0 >= 2
    }

    /// A dungeon's monster pays a character only once for each respawn, in any copy.
    pub(crate) fn dungeons_lock_out(self) -> bool {
        self.0 >= 2
    }

    /// Whoever leaves a party is put out of its dungeon copy.
    pub(crate) fn copies_expel_outsiders(self) -> bool {
        self.0 >= 2
    }

    /// Cutting a swing short after its blow does not bring the next one sooner.
    pub(crate) fn swings_keep_their_rate(self) -> bool {
        self.0 >= 2
    }

    /// A skill that a reload gives an `area` in mid-cast does not strike its target twice.
    pub(crate) fn blasts_strike_once(self) -> bool {
        self.0 >= 2
    }

    /// A monster goes for whoever is at the top of its threat table, and not whoever hit it last.
    pub(crate) fn monsters_follow_threat(self) -> bool {
        self.0 >= 2
    }

    /// Monsters that fight one player step apart.
    pub(crate) fn monsters_spread_out(self) -> bool {
        self.0 >= 2
    }

    /// Players may aim their skills, pick each other, duel, whisper and choose their looks.
    #[doc(hidden)]
    pub fn players_aim_and_duel(self) -> bool {
        self.0 >= 2
    }

    /// Those near see what a player wears, and how they have chosen to look.
    pub(crate) fn looks_are_shown(self) -> bool {
        self.0 >= 2
    }

    /// A tree stops sight and blows, as it does projectiles.
    pub(crate) fn trees_give_cover(self) -> bool {
        self.0 >= 2
    }

    /// A wanderer that finds no walk across its circle takes a short one.
    pub(crate) fn wanderers_sidestep(self) -> bool {
        self.0 >= 2
    }

    /// A player who has come through a gate can take no other for a moment.
    pub(crate) fn gates_do_not_bounce(self) -> bool {
        self.0 >= 2
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Rules {
    type Err = UnknownRules;

    fn from_str(text: &str) -> Result<Self, UnknownRules> {
        text.parse().ok().and_then(Self::numbered).ok_or(UnknownRules)
    }
}

/// The text is not the number of any rules that this build knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this build knows rules {} to {}", Rules::FIRST, Rules::LATEST)]
#[non_exhaustive]
pub struct UnknownRules;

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
