//! The names that earlier releases gave to things, which programs may still use.

use crate::{Content, Interactions, Party, PlayerId, Realm, Sheet, UnitStats, Zone};

/// Another name for [`UnitStats`].
pub type Prowess = UnitStats;
/// Another name for [`Interactions`].
pub type Dealings = Interactions;
/// Another name for [`Party`].
pub type Company = Party;

impl Sheet {
    /// Another name for [`Self::stats`].
    pub fn prowess(&self, content: &Content) -> UnitStats {
        self.stats(content)
    }
}

impl Zone {
    /// Another name for [`Self::interactions`].
    pub fn dealings(&self, player: PlayerId) -> Option<Interactions> {
        self.interactions(player)
    }
}

impl Realm {
    /// Another name for [`Self::party`].
    pub fn company(&self, player: PlayerId) -> Party {
        self.party(player)
    }
}
