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
    /// What the monsters of one kind share.
    Monster {
        /// What other rows call it.
        id: Word,
        /// What players call one. If left out, it is made from the id.
        name: Option<String>,
        /// Shown to players. No rule reads it.
        level: u32 = 1,
        /// Its most health.
        health: u32 = 50,
        /// Its most shield.
        shield: u32 = 0,
        /// Taken off each blow it receives.
        armour: u32 = 0,
        /// What killing it gives.
        experience: u32 = 50,
        /// How it strikes.
        attack: Weapon = {},
        /// How far from itself it notices a player, in metres.
        sight: Length = 3,
        /// How far from home it follows one, in metres.
        leash: Length = 4,
        /// How far from home it wanders, in metres. If left out, 3, or its leash if that is less.
        wander: Option<Length>,
        /// Its shortest rest between walks.
        rest_min_ms: Ticks = 2_000,
        /// Its longest rest between walks.
        rest_max_ms: Ticks = 6_000,
        /// Walking speed, in metres a second.
        walk: Length = 1.8,
        /// Running speed, in metres a second.
        run: Length = 3.1,
        /// How long it stays dead.
        respawn_ms: Ticks = 10_000,
        /// Whether, in a dungeon, it stays dead for as long as its copy lasts.
        stays_dead: bool = false,
        /// What its killer may get. Each row is rolled by itself.
        loot: Vec<Loot>,
        /// The radius of its body, in metres. Reach is measured between bodies.
        size: Length = 0,
        /// Its skills. The first that is ready and in reach is used in place of a swing.
        skills: Vec<Word>,
        /// What it does when.
        rule: Vec<Rule>,
        /// The statuses that it always has.
        statuses: Vec<Word>,
        /// The statuses that it cannot be given.
        immune: Vec<Word>,
        /// Each player who did this share of the work gets all its experience, and their own loot.
        credit: Option<Ratio>,
        /// Whether its health and phases are shown across the screen.
        boss: bool = false,
        /// How it is drawn.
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
        /// How often, from 0 to 1.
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
        /// Its kind.
        monster: Word,
        /// Its land. If left out, the land where new characters begin.
        land: Option<Word>,
        /// Its home: [east, south] of the middle, in metres.
        at: Point,
        /// The path that it walks in place of wandering. Its leash grows to take in all of that.
        patrol: Option<Word>,
        /// A name by which scenarios can tell it from others of its kind.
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
        /// What spawns call it.
        id: Word,
        /// The places, each [east, south] of the middle, in metres.
        points: Vec<Point>,
        /// Whether it goes from the last to the first. If not, it goes back the way that it came.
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
        /// Their kind.
        monster: Word,
        /// Their land. If left out, the land where new characters begin.
        land: Option<Word>,
        /// How many places.
        count: u32 = 1,
        /// How many monsters at each, where the ground allows.
        size: u32 = 3,
        /// How far from the middle a place may be, in metres. If left out, 0.7 of the land's radius.
        within: Option<Length>,
        /// How far a place is from every other camp, in metres.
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
    /// What the NPCs of one kind share. What they do is the parts they have.
    Npc {
        /// What other rows call it.
        id: Word,
        /// What players call one. If left out, it is made from the id.
        name: Option<String>,
        /// What it says, a line at a time.
        talk: Vec<String>,
        /// Makes it buy any item that has a value, and sell its wares.
        merchant: Option<Merchant>,
        /// Makes it heal, and set the bind point.
        healer: Option<Healer>,
        /// Makes it teach skills.
        trainer: Option<Trainer>,
        /// How it is drawn.
        look: FigureLook = {},
    }
}

table! {
    /// The part that lets an NPC buy and sell.
    Merchant {
        /// Its wares.
        sells: Vec<Ware>,
    }
}

table! {
    /// Something a merchant sells.
    Ware {
        /// The item's id.
        item: Word,
        /// Gold for one. It may not be less than the item's value.
        price: u32,
    }
}

table! {
    /// The part that lets an NPC heal and set the bind point.
    Healer {
        /// Gold for a healing.
        price: u32 = 0,
    }
}

table! {
    /// The part that lets an NPC teach.
    Trainer {
        /// The ids of its skills.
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
        /// Its kind.
        npc: Word,
        /// Its land. If left out, the land where new characters begin.
        land: Option<Word>,
        /// Its place: [east, south] of the middle, in metres.
        at: Point,
        /// Where it faces, in degrees: 0 is south, 90 east, 180 north and 270 west.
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
