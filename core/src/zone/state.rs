//! All that a zone stores.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};
use waystone_kernel::{Hashed, Table, state, tagged};

use super::combat::{Cast, Patch, Shot, Statuses};
use super::mind::{Memory, Route};
use super::places::Built;
use crate::codec::digest;
use crate::{
    Body, Duel, Entity, EntityId, Flight, Intent, LandId, Length, Mobility, MonsterId,
    MonsterKindId, Offer, PartyId, Pile, PileId, PlayerId, Point, PropId, PropState, Rng, Sheet,
    SkillId, StructureId, Tick, Ticks, UnitId, Warning, Work, ZoneId,
};

state! {
    /// A new feature's state goes in a new table, which costs nothing until it has a row. A row's
    /// fields are stored by position, so no row may gain one unless it is `tagged`.
    pub(crate) struct State {
        1 => header: Header,
        /// What changes from tick to tick. It has the same keys as `sheets`.
        2 => players: Table<PlayerId, Player>,
        3 => sheets: Table<PlayerId, Sheet>,
        /// One for each of the island's homes, and then one for each row of `spawned`.
        4 => monsters: Table<MonsterId, Monster>,
        5 => piles: Table<PileId, Pile>,
        /// A trade is open when two rows name each other.
        6 => trades: Table<PlayerId, TradeSide>,
        7 => counters: Counters,
        /// The kind and home of each monster that content did not put here.
        8 => spawned: Table<MonsterId, (MonsterKindId, Point)>,
        /// The monsters that have been attacked since they were last at home.
        9 => fights: Table<MonsterId, Fight>,
        /// The units that do not move as content says.
        10 => mobility: Table<UnitKey, Mobility>,
        /// The entities that were placed from outside.
        11 => placed: Table<EntityId, Entity>,
        /// When each player who is waiting out a fight goes offline.
        12 => logouts: Table<PlayerId, Tick>,
        /// For each player, the monsters that cannot pay them, and until when.
        13 => lockouts: Table<PlayerId, BTreeMap<MonsterId, Tick>>,
        14 => statuses: Table<UnitKey, Statuses>,
        /// The casts that their units' rows cannot hold.
        15 => casts: Table<UnitKey, Cast>,
        16 => flights: Table<UnitKey, Flight>,
        /// These three are entities, by their numbers.
        17 => warnings: Table<u32, Warning>,
        18 => projectiles: Table<u32, Shot>,
        19 => areas: Table<u32, Patch>,
        20 => duels: Table<PlayerId, Duel>,
        /// The player whom each player has picked.
        21 => picks: Table<PlayerId, PlayerId>,
        22 => memories: Table<MonsterId, Memory>,
        /// The summoned monsters, and whose each is.
        23 => adds: Table<MonsterId, Option<UnitId>>,
        /// The props that are not as they began.
        24 => props: Table<PropId, PropState>,
        /// When each of a prop's rules, by its position, may next fire.
        25 => prop_waits: Table<PropId, BTreeMap<u8, Tick>>,
        /// The watched props that each player is inside.
        26 => regions: Table<PlayerId, Vec<PropId>>,
        27 => work: Table<PlayerId, Work>,
        28 => structures: Table<StructureId, Built>,
        /// The monsters that are going round walls.
        29 => routes: Table<MonsterId, Route>,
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

tagged! {
    /// The last ids given out, beside those in the header, which cannot grow.
    pub(crate) struct Counters {
        1 => pub(super) last_monster: u32,
        2 => pub(super) last_entity: u32,
        3 => pub(super) last_structure: u32,
    }
}

impl Hashed for Counters {
    fn rehash(&mut self) -> u64 {
        if *self == Self::default() { 0 } else { digest(self) }
    }
}

/// A unit as the key of a table. Text formats get words, which can be the key of a JSON object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) struct UnitKey(pub(super) UnitId);

impl Serialize for UnitKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            unit if !serializer.is_human_readable() => unit.serialize(serializer),
            UnitId::Player(id) => serializer.collect_str(&format_args!("player {id}")),
            UnitId::Monster(id) => serializer.collect_str(&format_args!("monster {id}")),
        }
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

    /// The one definition of being alive, which [`Unit::is_alive`](crate::Unit::is_alive) shows.
    #[inline]
    pub(super) fn is_alive(&self) -> bool {
        self.health > 0
    }

    /// How much shield is due back at `now`.
    pub(super) fn refill(&self, now: Tick, max_shield: u32) -> u32 {
        if self.is_alive() && self.refills <= now {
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
    /// On its way home, where it is put at `by` if it has not arrived.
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

tagged! {
    /// What a monster remembers of being attacked.
    pub(crate) struct Fight {
        /// How far from home it follows, if that is further than its leash.
        1 => pub(super) range: Length,
        /// The health and shield that each player has taken off it, in the order that they began.
        2 => pub(super) damage: Vec<(PlayerId, u64)>,
        /// The nearest that it has got to its target since its last swing, and when.
        3 => pub(super) nearest: Option<(Length, Tick)>,
        /// The health that each player has restored to others who fight it.
        4 => pub(super) healing: Vec<(PlayerId, u64)>,
        /// What effects have added to each player's threat.
        5 => pub(super) threat: Vec<(PlayerId, i64)>,
    }
}

/// One player's side of a trade.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TradeSide {
    pub(super) with: PlayerId,
    pub(super) offer: Offer,
    pub(super) version: u32,
    /// The revision of the bag that the offer was last held against.
    pub(super) bag_revision: u64,
}
