//! What can be seen of a zone. Viewers and bots read a [`View`], and cannot tell whether a live
//! realm, a replay, parts from a server or a lockstep copy made it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::inventory::{Goods, Place, Stack};
use crate::{
    Body, Island, ItemId, LandId, Length, MonsterId, Name, PileId, PlayerId, Point, Sheet, SkillId,
    Tick, Ticks, UnitId, ZoneId,
};

/// A zone at one tick, as someone sees it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    /// The zone's own clock, which every other tick in here is measured by. A dungeon's falls
    /// behind the realm's while it is empty.
    pub tick: Tick,
    /// Which zone.
    pub zone: ZoneId,
    /// Its ground, gates and NPCs, and the content.
    pub island: Arc<Island>,
    /// The players, then the monsters, in the order of their ids.
    pub units: Vec<Unit>,
    /// What lies on the ground, in the order of the ids.
    pub piles: Vec<(PileId, Pile)>,
    /// What only the one who is looking may see. None for an onlooker.
    pub me: Option<Me>,
}

impl View {
    /// A view of bare land, for a client to fill with what it has been sent.
    pub fn empty(tick: Tick, zone: ZoneId, island: Arc<Island>) -> Self {
        Self { tick, zone, island, units: Vec::new(), piles: Vec::new(), me: None }
    }

    /// A unit, if it is in view.
    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        Some(&self.units[self.units.binary_search_by_key(&id, |unit| unit.id).ok()?])
    }

    /// The unit of the one who is looking.
    pub fn my_unit(&self) -> Option<&Unit> {
        self.unit(UnitId::Player(self.me.as_ref()?.id))
    }

    /// What to call a unit: a player's name, or a monster's kind.
    pub fn name<'a>(&'a self, unit: &'a Unit) -> &'a str {
        match unit.id {
            UnitId::Player(_) => unit.identity.name.0.as_str(),
            UnitId::Monster(id) => self.island.monster(id).map_or("", |(_, kind)| &kind.name),
        }
    }
}

/// How much of a zone a view holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// Everything.
    Zone,
    /// What a client is sent: the player's [`Cell`], and two each way.
    Cells,
    /// What is this near the player.
    Within(Length),
}

impl Scope {
    /// Whether someone at `eye` has `place` in view.
    #[inline]
    pub fn holds(self, eye: Point, place: Point) -> bool {
        match self {
            Self::Zone => true,
            Self::Cells => Cell::of(eye).sees(Cell::of(place)),
            Self::Within(range) => eye.within(range, place),
        }
    }
}

/// A 32 m square of interest, counted from the one south-east of the middle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    /// Eastward.
    pub column: i32,
    /// Southward.
    pub row: i32,
}

impl Cell {
    /// The side of a cell.
    pub const SIDE: Length = Length::metres(32);
    /// How many cells each way a player sees.
    pub const SIGHT: u32 = 2;

    /// The cell that holds `place`.
    #[inline]
    pub fn of(place: Point) -> Self {
        let index = |length: Length| length.bits().div_euclid(Self::SIDE.bits());
        Self { column: index(place.x), row: index(place.z) }
    }

    /// Whether a player in this cell is told of what is in `other`.
    #[inline]
    pub fn sees(self, other: Self) -> bool {
        self.column.abs_diff(other.column).max(self.row.abs_diff(other.row)) <= Self::SIGHT
    }
}

/// A player or a monster, as everyone near sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    /// Who.
    pub id: UnitId,
    /// Where, as of the view's tick.
    pub body: Body,
    /// What rarely changes.
    pub identity: Identity,
    /// What changes in a fight.
    pub condition: Condition,
}

impl Unit {
    /// Whether they have any health.
    pub fn is_alive(&self) -> bool {
        self.condition.health > 0
    }
}

/// What rarely changes about a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Identity {
    /// A player's name. A monster's is empty; see [`View::name`].
    pub name: Name,
    /// Their level.
    pub level: u32,
    /// Their most health.
    pub max_health: u32,
    /// Their most shield.
    pub max_shield: u32,
    /// What is in their main hand.
    pub main_hand: Option<ItemId>,
    /// What is in their other hand.
    pub off_hand: Option<ItemId>,
}

impl Identity {
    /// A monster's, which follows from its kind.
    pub fn of_monster(kind: &crate::content::MonsterKind) -> Self {
        Self {
            level: kind.level,
            max_health: kind.health,
            max_shield: kind.shield,
            ..Self::default()
        }
    }
}

/// What changes about a unit in a fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Condition {
    /// Their health.
    pub health: u32,
    /// Their shield, which a skill may raise past its most.
    pub shield: u32,
    /// What they are doing.
    pub action: Action,
}

/// What a unit is doing, beside moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Action {
    /// Nothing.
    #[default]
    Idle,
    /// Swinging, or casting.
    Swing {
        /// When it began.
        started: Tick,
        /// How far into it the blow lands.
        lands: Ticks,
        /// How long it takes.
        lasts: Ticks,
        /// The skill, if it is a cast.
        skill: Option<SkillId>,
    },
    /// Lying dead.
    Dead {
        /// When they died.
        since: Tick,
    },
}

/// Goods on the ground.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pile {
    /// Where.
    pub at: Point,
    /// What.
    pub goods: Goods,
    /// Who alone may take it at first.
    pub owner: PlayerId,
    /// When anyone may.
    pub shared: Tick,
    /// When it goes.
    pub expires: Tick,
}

impl Pile {
    /// Whether `player` may take it at `now`.
    pub fn is_open_to(&self, player: PlayerId, now: Tick) -> bool {
        self.owner == player || self.shared <= now
    }
}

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
