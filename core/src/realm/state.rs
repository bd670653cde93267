//! All that a realm stores, beside its zones.

use serde::{Deserialize, Serialize};

use crate::codec::digest;
use crate::inventory::Serial;
use crate::{LandId, MonsterId, Name, PartyId, PlayerId, Rng, Tick, ZoneId, ZoneInput};
use waystone_kernel::{Hashed, Table, state};

state! {
    /// A new feature's state goes in a new table, which costs nothing until it has a row.
    pub(super) struct State {
        1 => header: Header,
        2 => roster: Table<PlayerId, Member>,
        /// The members of each party, in the order they joined.
        3 => parties: Table<PartyId, Vec<PlayerId>>,
        4 => copies: Table<ZoneId, DungeonCopy>,
        /// What each zone gets at the start of the next tick. Travellers wait here.
        5 => mail: Table<ZoneId, Vec<ZoneInput>>,
        /// The dungeon monsters that have lately paid each character, online or not.
        6 => lockouts: Table<Name, Vec<Lockout>>,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) tick: Tick,
    pub(super) last_player: u32,
    pub(super) last_zone: u32,
    pub(super) last_party: u32,
    pub(super) last_serial: Serial,
    /// The only secret in the world.
    pub(super) loot: Rng,
}

impl Header {
    pub(super) fn next_serial(&mut self) -> Serial {
        self.last_serial.number = self.last_serial.number.wrapping_add(1);
        self.last_serial
    }
}

impl Hashed for Header {
    fn rehash(&mut self) -> u64 {
        digest(self)
    }
}

/// A player who is online.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Member {
    pub(super) name: Name,
    /// Where they are, or are about to arrive.
    pub(super) zone: ZoneId,
    pub(super) party: Option<PartyId>,
    pub(super) invited_by: Option<PlayerId>,
    /// When they will have their whole burst of chat back.
    pub(super) chat_rested: Tick,
    /// How many commands they have given, refused ones too.
    pub(super) commands: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct DungeonCopy {
    pub(super) land: LandId,
    pub(super) owner: Owner,
    /// Set while it is empty.
    pub(super) drops: Option<Tick>,
}

/// A dungeon monster that cannot pay a character again, in any copy, until it would have respawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Lockout {
    pub(super) land: LandId,
    pub(super) monster: MonsterId,
    pub(super) until: Tick,
}

/// Whose a dungeon copy is. A player's goes by name, so logging in again makes no fresh one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Owner {
    Player(Name),
    Party(PartyId),
}
