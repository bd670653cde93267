//! Who and what. Each kind of thing has an id type of its own, so they cannot be mixed up.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Word, WordError};

macro_rules! ids {
    ($inner:ty: $($(#[$doc:meta])* $name:ident,)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        pub struct $name(pub $inner);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )+};
}

macro_rules! words {
    ($($(#[$doc:meta])* $name:ident,)+) => {$(
        ids! { Word: $(#[$doc])* $name, }

        impl FromStr for $name {
            type Err = WordError;
            fn from_str(text: &str) -> Result<Self, WordError> {
                text.parse().map(Self)
            }
        }
    )+};
}

ids! { u32:
    /// One stay of a player in the realm, from joining to leaving. Ids start at 1.
    PlayerId,
    /// A monster, within its zone. Ids start at 1.
    MonsterId,
    /// An NPC, within its land. Ids start at 1.
    NpcId,
    /// Something lying on the ground, within its zone. Ids start at 1.
    PileId,
    /// One running copy of a land. Ids start at 1.
    ZoneId,
    /// A party. Ids start at 1.
    PartyId,
    /// A prop, within its land. Ids start at 1.
    PropId,
    /// A structure, within its zone. Ids start at 1.
    StructureId,
}

words! {
    /// A player's name.
    Name,
    /// A land in content.
    LandId,
    /// A gate in content.
    GateId,
    /// An item in content.
    ItemId,
    /// A skill in content.
    SkillId,
    /// A kind of monster in content.
    MonsterKindId,
    /// A kind of NPC in content.
    NpcKindId,
    /// A quest in content.
    QuestId,
    /// A status in content.
    StatusId,
    /// A kind of lasting area in content.
    AreaId,
    /// A class of player in content.
    PlayerClassId,
    /// A kind of tile in content.
    TileId,
    /// A path in content.
    PathId,
    /// A kind of prop in content.
    PropKindId,
    /// A recipe in content.
    RecipeId,
    /// A kind of structure in content.
    StructureKindId,
}

/// Anyone who fights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum UnitId {
    /// A player.
    Player(PlayerId),
    /// A monster.
    Monster(MonsterId),
}

impl UnitId {
    /// The player that it is, if it is one.
    pub fn player(self) -> Option<PlayerId> {
        if let Self::Player(id) = self { Some(id) } else { None }
    }

    /// The monster that it is, if it is one.
    pub fn monster(self) -> Option<MonsterId> {
        if let Self::Monster(id) = self { Some(id) } else { None }
    }
}
