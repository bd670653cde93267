use serde::{Deserialize, Serialize};

use super::{AiRule, FigureLook, Pace, Weapon};
use crate::{
    Angle, ItemId, LandId, Length, MonsterKindId, NpcKindId, PathId, Point, Ratio, SkillId,
    StatusId, Ticks, Word,
};
use waystone_kernel::tagged;

tagged! {
    /// What the monsters of one kind share.
    pub struct MonsterKind {
        /// What players call one.
        1 => pub name: String,
        /// Shown to players; no rule reads it.
        2 => pub level: u32,
        /// Its maximum health.
        3 => pub health: u32,
        /// Its maximum shield.
        4 => pub shield: u32,
        /// Taken off each blow it receives.
        5 => pub armour: u32,
        /// The experience for killing it.
        6 => pub experience: u32,
        /// How it strikes.
        7 => pub attack: Weapon,
        /// How far from itself it notices a player.
        8 => pub sight: Length,
        /// How far from home it follows one.
        9 => pub leash: Length,
        /// How far from home it wanders.
        10 => pub wander: Length,
        /// Its shortest rest between walks.
        11 => pub rest_min: Ticks,
        /// Its longest rest between walks.
        12 => pub rest_max: Ticks,
        /// How fast it moves.
        13 => pub pace: Pace,
        /// How long it stays dead.
        14 => pub respawn: Ticks,
        /// What its killer may get. Each row is rolled by itself. Clients never see these.
        15 => pub loot: Vec<Loot>,
        /// How it is drawn.
        16 => pub look: FigureLook,
        /// The radius of its body.
        17 => pub size: Length,
        /// The first of these that is ready and in reach is used in place of a swing.
        18 => pub skills: Vec<SkillId>,
        /// What it does, and what sets each off.
        19 => pub rules: Vec<AiRule>,
        /// The statuses that it always has.
        20 => pub statuses: Vec<StatusId>,
        /// The statuses that it cannot be given.
        21 => pub immune: Vec<StatusId>,
        /// If set, each player who did this share of the work is paid in full.
        22 => pub credit: Option<Ratio>,
        /// Whether players see a bar for it across their screen. No rule reads it.
        23 => pub boss: bool,
        /// Whether, in a dungeon, it stays dead for as long as its copy lasts.
        24 => pub stays_dead: bool,
    }
}

tagged! {
    /// One thing that a kill may pay.
    #[derive(Copy)]
    pub struct Loot {
        /// Gold or an item.
        1 => pub prize: Prize,
        /// How often.
        2 => pub chance: Ratio,
        /// At least this many.
        3 => pub min: u32,
        /// At most this many.
        4 => pub max: u32,
    }
}

/// What a loot row pays in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Prize {
    /// Gold.
    #[default]
    Gold,
    /// An item.
    Item(ItemId),
}

tagged! {
    /// One monster with a fixed home.
    #[derive(Copy)]
    pub struct Spawn {
        /// Its kind.
        1 => pub monster: MonsterKindId,
        /// Its land.
        2 => pub land: LandId,
        /// Its home.
        3 => pub at: Point,
        /// The path that it walks in place of wandering. Its leash grows to take in all of that.
        4 => pub patrol: Option<PathId>,
        /// A name by which scenarios can tell it from others of its kind.
        5 => pub label: Option<Word>,
    }
}

tagged! {
    /// Places that a monster walks to in turn, resting at each.
    pub struct Path {
        /// The places.
        1 => pub points: Vec<Point>,
        /// Whether it goes from the last to the first. If not, it goes back the way that it came.
        2 => pub loops: bool,
    }
}

impl Path {
    /// How far from a monster's home its path may go.
    pub(crate) const FURTHEST: Length = Length::metres(64);

    /// The places of one round, after which it goes to the first again.
    pub(crate) fn round(&self) -> impl Iterator<Item = Point> {
        let back = self.points.iter().skip(1).rev().skip(1).filter(|_| !self.loops);
        self.points.iter().chain(back).copied()
    }
}

tagged! {
    /// Groups of monsters at places that the land's seed picks.
    pub struct Camps {
        /// Their kind.
        1 => pub monster: MonsterKindId,
        /// Their land.
        2 => pub land: LandId,
        /// How many places.
        3 => pub count: u32,
        /// How many monsters at each, where the ground allows.
        4 => pub size: u32,
        /// How far from the middle a place may be.
        5 => pub within: Length,
        /// How far a place is from every other camp.
        6 => pub apart: Length,
    }
}

tagged! {
    /// What the NPCs of one kind share. Each service is an optional field.
    pub struct NpcKind {
        /// What players call one.
        1 => pub name: String,
        /// How it is drawn.
        2 => pub look: FigureLook,
        /// What it says, a line at a time.
        3 => pub talk: Vec<String>,
        /// What it sells. Any merchant buys any item that has a value.
        4 => pub merchant: Option<Vec<Ware>>,
        /// Whether it heals, and sets the bind point.
        5 => pub healer: Option<Healer>,
        /// What it teaches.
        6 => pub trainer: Vec<SkillId>,
    }
}

tagged! {
    /// Something a merchant sells.
    #[derive(Copy)]
    pub struct Ware {
        /// The item.
        1 => pub item: ItemId,
        /// Gold for one.
        2 => pub price: u32,
    }
}

tagged! {
    /// Lets an NPC heal and set the bind point.
    pub struct Healer {
        /// Gold for a healing.
        1 => pub price: u32,
    }
}

tagged! {
    /// Where one NPC stands.
    #[derive(Copy)]
    pub struct NpcSpawn {
        /// Its kind.
        1 => pub npc: NpcKindId,
        /// Its land.
        2 => pub land: LandId,
        /// Its place.
        3 => pub at: Point,
        /// Where it faces.
        4 => pub yaw: Angle,
    }
}
