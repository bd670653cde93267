//! All that a zone stores.

use serde::{Deserialize, Serialize};

use crate::codec::digest;
use crate::{
    Body, Intent, LandId, MonsterId, Offer, PartyId, Pile, PileId, PlayerId, Rng, Sheet, SkillId,
    Tick, Ticks, ZoneId,
};
use waystone_kernel::{Hashed, Table, state};

state! {
    /// A new feature's state goes in a new table, which costs nothing until it has a row. A row's
    /// fields are stored by position, so no row may gain one unless it is `tagged`.
    pub(crate) struct State {
        1 => header: Header,
        /// What changes from tick to tick. It has the same keys as `sheets`.
        2 => players: Table<PlayerId, Player>,
        3 => sheets: Table<PlayerId, Sheet>,
        /// In the order of the island's homes.
        4 => monsters: Table<MonsterId, Monster>,
        5 => piles: Table<PileId, Pile>,
        /// A trade is open when two rows name each other.
        6 => trades: Table<PlayerId, Side>,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub(super) id: ZoneId,
    pub(super) land: LandId,
    pub(super) tick: Tick,
    pub(super) rng: Rng,
    pub(super) last_pile: u32,
}

impl Hashed for Header {
    fn rehash(&mut self) -> u64 {
        digest(self)
    }
}

/// A player who is in the zone, and their position in `players`, `sheets` and `stats`. It holds
/// until someone arrives or departs.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    pub(super) id: PlayerId,
    pub(super) index: usize,
}

impl State {
    pub(super) fn seat(&self, id: PlayerId) -> Option<Seat> {
        Some(Seat { id, index: self.players.position(id)? })
    }

    pub(super) fn seat_at(&self, index: usize) -> Seat {
        Seat { id: self.players.keys()[index], index }
    }

    pub(super) fn player(&self, seat: Seat) -> &Player {
        &self.players.rows()[seat.index]
    }

    pub(super) fn player_mut(&mut self, seat: Seat) -> &mut Player {
        self.players.row_mut(seat.index)
    }

    pub(super) fn sheet(&self, seat: Seat) -> &Sheet {
        &self.sheets.rows()[seat.index]
    }

    pub(super) fn sheet_mut(&mut self, seat: Seat) -> &mut Sheet {
        self.sheets.row_mut(seat.index)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Player {
    pub(super) body: Body,
    pub(super) intent: Intent,
    pub(super) vitals: Vitals,
    pub(super) activity: Activity,
    pub(super) target: Option<MonsterId>,
    pub(super) party: Option<PartyId>,
    /// The last to ask them to trade.
    pub(super) asked_by: Option<PlayerId>,
}

impl Player {
    pub(super) fn is_alive(&self) -> bool {
        !matches!(self.activity, Activity::Dead { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Activity {
    Idle,
    Swinging(Swing),
    Dead { since: Tick },
}

/// A swing keeps the numbers it began with, so changing weapons midway gains nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Swing {
    pub(super) started: Tick,
    pub(super) blow: crate::content::Weapon,
    pub(super) skill: Option<SkillId>,
    pub(super) target: Option<MonsterId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Vitals {
    pub(super) health: u32,
    pub(super) shield: u32,
    /// When the shield may next refill.
    pub(super) refills: Tick,
}

impl Vitals {
    pub(super) fn full(health: u32, shield: u32) -> Self {
        Self { health, shield, refills: Tick(0) }
    }

    /// How much shield is due back at `now`.
    pub(super) fn refill(&self, now: Tick, max_shield: u32) -> u32 {
        if self.health > 0 && self.refills <= now {
            max_shield.saturating_sub(self.shield)
        } else {
            0
        }
    }

    /// Takes a blow on the shield first, and returns how much of it the shield took.
    pub(super) fn suffer(&mut self, damage: u32, now: Tick, refill_wait: Ticks) -> u32 {
        let absorbed = damage.min(self.shield);
        self.shield -= absorbed;
        self.health = self.health.saturating_sub(damage - absorbed);
        self.refills = now + refill_wait;
        absorbed
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Monster {
    pub(super) body: Body,
    pub(super) vitals: Vitals,
    pub(super) mind: Mind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Mind {
    /// Resting and strolling, with nothing to decide before `until`.
    Wandering {
        until: Tick,
    },
    /// After a player. One who hurt it is not given up for a nearer one.
    Chasing {
        player: PlayerId,
        provoked: bool,
        swing_started: Option<Tick>,
    },
    /// On its way home, where it is put at `by` if it has not arrived. It can still be hurt.
    Returning {
        by: Tick,
    },
    Dead {
        since: Tick,
    },
}

impl Mind {
    /// Whether it would turn to the nearest player that it sees.
    pub(super) fn is_watching(&self) -> bool {
        matches!(
            self,
            Self::Wandering { .. } | Self::Chasing { provoked: false, swing_started: None, .. }
        )
    }
}

/// One player's side of a trade.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Side {
    pub(super) with: PlayerId,
    pub(super) offer: Offer,
    pub(super) version: u32,
    /// The revision of the bag that the offer was last held against.
    pub(super) bag_revision: u64,
}
