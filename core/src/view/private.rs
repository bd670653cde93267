//! What only the player sees of themselves.

use serde::{Deserialize, Serialize};

use crate::inventory::{Place, Stack};
use crate::{LandId, MonsterId, Name, PlayerId, Sheet};

/// What a player alone sees.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Me {
    /// Who they are.
    pub id: PlayerId,
    /// What they own and know.
    pub sheet: Sheet,
    /// Whom they are fighting or trading with.
    pub dealings: Interactions,
    /// Their party.
    pub company: Party,
}

/// Whom a player is fighting or trading with, in their zone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Interactions {
    /// The monster they picked.
    pub target: Option<MonsterId>,
    /// Someone who has asked them to trade, and is waiting.
    pub asked_by: Option<PlayerId>,
    /// The trade they have open.
    pub trade: Option<Trade>,
}

/// An open trade, from one side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trade {
    /// The other side.
    pub with: PlayerId,
    /// Rises with each change to either offer or bag.
    pub version: u32,
    /// What this side gives.
    pub mine: Offer,
    /// What it gets.
    pub theirs: Offer,
}

/// One side of a trade.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Offer {
    /// The stacks, and where in the giver's bag each comes from.
    pub items: Vec<(Place, Stack)>,
    /// The gold.
    pub gold: u64,
    /// Whether the giver has accepted the trade as it stands.
    pub accepted: bool,
}

/// A player's party, which the realm knows and a zone does not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Party {
    /// Everyone in it, the player too, in the order they joined. Empty with no party.
    pub party: Vec<Mate>,
    /// Someone who has invited them, and is waiting.
    pub invited_by: Option<Name>,
}

/// A member of a party.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mate {
    /// Their id.
    pub id: PlayerId,
    /// Their name.
    pub name: Name,
    /// The land they are in.
    pub land: LandId,
}
