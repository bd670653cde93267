//! What everyone near sees of a player or a monster.

use serde::{Deserialize, Serialize};

use crate::{Body, ItemId, Name, SkillId, Tick, Ticks, UnitId};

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
    /// A player's name. A monster's is empty; see [`View::name`](crate::View::name).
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
