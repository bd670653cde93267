//! Monsters and NPCs, and where they are put.

use waystone_core::content::{self, Content, Figure, MonsterKind, NpcKind, Pace, Prize};
use waystone_core::{
    Angle, ItemId, LandId, Length, MonsterKindId, NpcKindId, PathId, Point, Ratio, SkillId,
    StatusId, Ticks, Word,
};

use super::ai::Rule;
use super::item::Weapon;
use super::look::FigureLook;
use super::{filled, ids, name_or_id};
use crate::read::{Between, table};

table! {
    /// A kind of monster.
    Monster {
        /// The monster's unique id, which other rows refer to.
        id: Word,
        /// What players call one. If left out, it is made from the id.
        name: Option<String>,
        /// The level that players see on the monster. It has no effect on combat.
        level: u32 = 1,
        /// The monster's maximum health.
        health: u32 = 50,
        /// The monster's maximum shield, which absorbs damage before health does.
        shield: u32 = 0,
        /// Subtracted from the damage of each hit that the monster takes.
        armour: u32 = 0,
        /// The experience for killing the monster.
        experience: u32 = 50,
        /// The monster's basic attack.
        attack: Weapon = {},
        /// The distance at which the monster notices a player, in metres.
        sight: Length = 3,
        /// How far from its spawn point the monster chases a player, in metres.
        leash: Length = 4,
        /// How far from its spawn point the monster wanders, in metres. If left out, 3, or its `leash` if that is less.
        wander: Option<Length>,
        /// The shortest pause between a wandering monster's walks.
        rest_min_ms: Ticks = 2_000,
        /// The longest pause between a wandering monster's walks.
        rest_max_ms: Ticks = 6_000,
        /// Walking speed, in metres a second.
        walk: Length = 1.8,
        /// Running speed, in metres a second.
        run: Length = 3.1,
        /// How long the monster stays dead before it respawns.
        respawn_ms: Ticks = 10_000,
        /// Whether the monster never respawns in the copy of a dungeon where it was killed.
        stays_dead: bool = false,
        /// The items and gold that killing the monster may give. Each row is rolled separately.
        loot: Vec<Loot>,
        /// The radius of the monster's body, in metres. Attack range is measured between the edges of bodies.
        size: Length = 0,
        /// The ids of the monster's skills. It casts the first that is ready and in range, in place of a basic attack.
        skills: Vec<Word>,
        /// The monster's scripted reactions, each a trigger (`when`) and its actions (`do`).
        rule: Vec<Rule>,
        /// The ids of the statuses that the monster always has.
        statuses: Vec<Word>,
        /// The ids of the statuses that the monster is immune to.
        immune: Vec<Word>,
        /// Gives full experience and their own loot to each player whose damage and healing reach this fraction of all the damage to the monster. If left out, experience is split by damage.
        credit: Option<Ratio>,
        /// Whether a boss bar at the top of the screen shows the monster's health and phase.
        boss: bool = false,
        /// How the monster is drawn.
        look: FigureLook = {},
    }
}

impl From<Monster> for MonsterKind {
    fn from(kind: Monster) -> Self {
        filled!(Self {
            name: name_or_id(kind.name, kind.id),
            level: kind.level,
            health: kind.health,
            shield: kind.shield,
            armour: kind.armour,
            experience: kind.experience,
            attack: kind.attack.into(),
            sight: kind.sight,
            leash: kind.leash,
            wander: kind.wander.unwrap_or(kind.leash.min(Length::metres(3))),
            rest_min: kind.rest_min_ms,
            rest_max: kind.rest_max_ms,
            pace: filled!(Pace { walk: kind.walk, run: kind.run }),
            respawn: kind.respawn_ms,
            loot: kind.loot.into_iter().map(Into::into).collect(),
            look: kind.look.compile(Figure::Skeleton),
            size: kind.size,
            skills: ids(kind.skills, SkillId),
            rules: kind.rule.into_iter().map(Into::into).collect(),
            statuses: ids(kind.statuses, StatusId),
            immune: ids(kind.immune, StatusId),
            credit: kind.credit,
            boss: kind.boss,
            stays_dead: kind.stays_dead,
        })
    }
}

table! {
    /// One thing that a kill may pay: an item, or gold.
    Loot {
        /// The item's id.
        item: Option<Word>,
        /// How many of the item: a number, or [least, most]. If left out, 1.
        count: Option<Between>,
        /// How much gold: a number, or [least, most].
        gold: Option<Between>,
        /// The chance that this row drops, from 0 to 1.
        chance: Ratio = 1,
    }
    unless Loot::unclear
}

impl Loot {
    fn unclear(&self) -> Option<&'static str> {
        match (self.item, self.count, self.gold) {
            (Some(_), _, None) | (None, None, Some(_)) => None,
            (None, Some(_), Some(_)) => Some("gives its amount of gold in `gold`, with no `count`"),
            _ => Some("needs either `item` or `gold` in each row"),
        }
    }
}

impl From<Loot> for content::Loot {
    fn from(Loot { item, count, gold, chance }: Loot) -> Self {
        let Between(min, max) = gold.or(count).unwrap_or(Between(1, 1));
        filled!(Self {
            prize: item.map_or(Prize::Gold, |id| Prize::Item(ItemId(id))),
            chance,
            min,
            max
        })
    }
}

table! {
    /// One monster with a fixed home.
    Spawn {
        /// The id of the monster to place.
        monster: Word,
        /// The id of the land to place the monster in. If left out, the land where new characters begin.
        land: Option<Word>,
        /// The monster's spawn point, or home: [east, south] of the land's middle, in metres.
        at: Point,
        /// The id of a path that the monster patrols instead of wandering. Its `leash` grows to cover the whole path.
        patrol: Option<Word>,
        /// A name for this one monster, which scenarios (scripted tests) can refer to.
        label: Option<Word>,
    }
}

impl Spawn {
    pub(crate) fn compile(self, game: &Content) -> content::Spawn {
        let land = land_or_start(self.land, game);
        filled!(content::Spawn {
            monster: MonsterKindId(self.monster),
            land,
            at: self.at,
            patrol: self.patrol.map(PathId),
            label: self.label
        })
    }
}

table! {
    /// Places that a monster walks to in turn, resting at each.
    Path {
        /// The path's unique id, which a spawn names as its `patrol`.
        id: Word,
        /// The waypoints in order, each [east, south] of the land's middle, in metres.
        points: Vec<Point>,
        /// Whether the monster walks on from the last waypoint to the first. If not, it turns back along the path.
        loops: bool = false,
    }
}

impl From<Path> for content::Path {
    fn from(Path { id: _, points, loops }: Path) -> Self {
        filled!(Self { points, loops })
    }
}

table! {
    /// Groups of monsters at places that the land's seed picks.
    Camps {
        /// The id of the monster that fills the camps.
        monster: Word,
        /// The id of the land to place the camps in. If left out, the land where new characters begin.
        land: Option<Word>,
        /// How many camps to place.
        count: u32 = 1,
        /// How many monsters each camp has, if there is room.
        size: u32 = 3,
        /// The furthest that a camp may be from the land's middle, in metres. If left out, 0.7 of the land's radius.
        within: Option<Length>,
        /// The least distance from each of these camps to any camp placed before it, in metres.
        apart: Length = 20,
    }
}

impl Camps {
    pub(crate) fn compile(self, game: &Content) -> content::Camps {
        let Self { monster, land, count, size, within, apart } = self;
        let land = land_or_start(land, game);
        let within = within.unwrap_or(usual_within(land, game));
        filled!(content::Camps {
            monster: MonsterKindId(monster),
            land,
            count,
            size,
            within,
            apart
        })
    }
}

pub(super) fn usual_within(land: LandId, game: &Content) -> Length {
    game.lands.get(&land).map_or(Length::ZERO, |land| land.relief.radius.scaled(7, 10))
}

table! {
    /// A kind of NPC, which may talk, trade, heal and teach.
    Npc {
        /// The NPC's unique id, which other rows refer to.
        id: Word,
        /// What players call one. If left out, it is made from the id.
        name: Option<String>,
        /// The NPC's lines of dialogue, shown one at a time.
        talk: Vec<String>,
        /// Makes the NPC a merchant, who sells items and buys any item that has a `value`.
        merchant: Option<Merchant>,
        /// Makes the NPC a healer, who restores health and sets a player's respawn point.
        healer: Option<Healer>,
        /// Makes the NPC a trainer, who teaches skills.
        trainer: Option<Trainer>,
        /// How the NPC is drawn.
        look: FigureLook = {},
    }
}

table! {
    /// The part that lets an NPC buy and sell.
    Merchant {
        /// The items that the merchant sells, with their prices.
        sells: Vec<Ware>,
    }
}

table! {
    /// Something a merchant sells.
    Ware {
        /// The item's id.
        item: Word,
        /// The price of one item, in gold. It may not be less than the item's `value`.
        price: u32,
    }
}

table! {
    /// The part that lets an NPC heal and set the bind point.
    Healer {
        /// The price of being healed, in gold.
        price: u32 = 0,
    }
}

table! {
    /// The part that lets an NPC teach.
    Trainer {
        /// The ids of the skills that the trainer teaches.
        teaches: Vec<Word>,
    }
}

impl From<Npc> for NpcKind {
    fn from(kind: Npc) -> Self {
        let ware = |Ware { item, price }| filled!(content::Ware { item: ItemId(item), price });
        filled!(Self {
            name: name_or_id(kind.name, kind.id),
            look: kind.look.compile(Figure::Ball),
            talk: kind.talk,
            merchant: kind.merchant.map(|part| part.sells.into_iter().map(ware).collect()),
            healer: kind.healer.map(|Healer { price }| filled!(content::Healer { price })),
            trainer: kind.trainer.into_iter().flat_map(|part| part.teaches).map(SkillId).collect(),
        })
    }
}

table! {
    /// Where one NPC stands.
    NpcSpawn {
        /// The id of the NPC to place.
        npc: Word,
        /// The id of the land to place the NPC in. If left out, the land where new characters begin.
        land: Option<Word>,
        /// Where the NPC stands: [east, south] of the land's middle, in metres.
        at: Point,
        /// The direction that the NPC faces, in degrees: 0 is south, 90 east, 180 north and 270 west.
        yaw: Angle = 0,
    }
}

impl NpcSpawn {
    pub(crate) fn compile(self, game: &Content) -> content::NpcSpawn {
        let Self { npc, land, at, yaw } = self;
        filled!(content::NpcSpawn { npc: NpcKindId(npc), land: land_or_start(land, game), at, yaw })
    }
}

pub(super) fn land_or_start(land: Option<Word>, game: &Content) -> LandId {
    land.map_or(game.world.start, LandId)
}
