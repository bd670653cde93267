//! The world's and the players' numbers, and classes.

use waystone_core::content::{self, Colour, Figure, Pace, PlayerClass, PlayerRules, WorldRules};
use waystone_core::{ItemId, LandId, Length, SkillId, StatusId, Ticks, Word};

use super::item::Weapon;
use super::look::FigureLook;
use super::{filled, ids, name_or_id};
use crate::read::table;

table! {
    /// Numbers that hold everywhere.
    World {
        /// The id of the land where new characters begin. If left out, the first open land.
        start: Option<Word>,
        /// How near a gate a player must be to travel, in metres.
        gate_reach: Length = 1,
        /// How far from the destination gate a player arrives, in metres.
        gate_exit: Length = 3,
        /// How long a party's copy (instance) of a dungeon is kept once it is empty.
        copy_kept_ms: Ticks = 300_000,
        /// How near a player must be to use an NPC, a prop or a crafting station, in metres.
        npc_reach: Length = 4,
        /// How near each other two players must be to trade, in metres.
        trade_reach: Length = 5,
        /// How near a player must be to pick up items from the ground, in metres.
        pickup_reach: Length = 3,
        /// How long items on the ground can be picked up only by their owner.
        pile_owned_ms: Ticks = 30_000,
        /// How long items lie on the ground before they vanish.
        pile_kept_ms: Ticks = 120_000,
        /// The most players in a party.
        party_size: u32 = 5,
        /// How near a kill a party member must be to share its experience, in metres.
        party_reach: Length = 60,
        /// How many chat lines a player may say at once.
        chat_burst: u32 = 5,
        /// The wait between a player's chat lines, once they have used up `chat_burst`.
        chat_interval_ms: Ticks = 2_000,
        /// How long a player or monster must go unhurt before their shield refills.
        shield_refill_ms: Ticks = 8_000,
        /// How long a monster may take to run home before it is teleported there. An attacked monster also gives up a chase after this long without getting nearer.
        return_limit_ms: Ticks = 10_000,
        /// The longest that a character stays in the world after logging out in a fight. If left out, 10 s.
        logout_wait_ms: Option<Ticks>,
        /// How long a player must wait after taking a gate before taking another. If left out, 2 s.
        gate_wait_ms: Option<Ticks>,
        /// The ids of extra equipment slots, beside `main_hand`, `off_hand`, `head`, `body` and `feet`.
        slots: Vec<Word>,
    }
}

impl World {
    pub(crate) fn compile(self, first_open: LandId) -> WorldRules {
        filled!(WorldRules {
            start: self.start.map_or(first_open, LandId),
            gate_reach: self.gate_reach,
            gate_exit: self.gate_exit,
            copy_kept: self.copy_kept_ms,
            npc_reach: self.npc_reach,
            trade_reach: self.trade_reach,
            pickup_reach: self.pickup_reach,
            pile_owned: self.pile_owned_ms,
            pile_kept: self.pile_kept_ms,
            party_size: self.party_size,
            party_reach: self.party_reach,
            chat_burst: self.chat_burst,
            chat_interval: self.chat_interval_ms,
            shield_refill: self.shield_refill_ms,
            return_limit: self.return_limit_ms,
            logout_wait: self.logout_wait_ms,
            gate_wait: self.gate_wait_ms,
            slots: self.slots,
        })
    }
}

table! {
    /// Numbers that hold for every player.
    Player {
        /// A player's maximum health at level 1.
        health: u32 = 100,
        /// Maximum health added for each level after the first.
        health_per_level: u32 = 20,
        /// Damage added to a player's hits for each level after the first.
        damage_per_level: u32 = 5,
        /// A player's maximum shield, which absorbs damage before health does.
        shield: u32 = 20,
        /// Going from level n to the next takes n times this much experience.
        experience_per_level: u32 = 100,
        /// Walking speed, in metres a second.
        walk: Length = 1.8,
        /// Running speed, in metres a second.
        run: Length = 3.1,
        /// How long a dead player must wait to respawn.
        respawn_wait_ms: Ticks = 10_000,
        /// A player's basic attack when they hold no weapon.
        unarmed: Weapon = {},
        /// The items that a new character starts with.
        kit: Vec<KitItem>,
        /// The gold that a new character is given.
        gold: u32 = 0,
        /// The radius of a player's body, in metres.
        size: Length = 0,
        /// The health that a player regains each second, after going unhurt for the world's `shield_refill_ms`.
        regen: u32 = 0,
        /// The resource that players spend on skills, such as mana or rage.
        resource: Option<Resource>,
        /// The ids of the statuses that every player always has.
        statuses: Vec<Word>,
        /// How players are drawn.
        look: FigureLook = {},
    }
}

table! {
    /// One stack of the kit.
    KitItem {
        /// The item's id.
        item: Word,
        /// How many of the item, up to its `stack` size.
        count: u32 = 1,
        /// Whether the character starts with the item equipped.
        worn: bool = false,
    }
}

impl From<KitItem> for content::KitItem {
    fn from(KitItem { item, count, worn }: KitItem) -> Self {
        filled!(Self { item: ItemId(item), count, worn })
    }
}

impl From<Player> for PlayerRules {
    fn from(player: Player) -> Self {
        filled!(Self {
            health: player.health,
            health_per_level: player.health_per_level,
            damage_per_level: player.damage_per_level,
            shield: player.shield,
            experience_per_level: player.experience_per_level,
            pace: filled!(Pace { walk: player.walk, run: player.run }),
            respawn_wait: player.respawn_wait_ms,
            unarmed: player.unarmed.into(),
            kit: player.kit.into_iter().map(Into::into).collect(),
            gold: player.gold,
            look: player.look.compile(Figure::Person),
            size: player.size,
            regen: player.regen,
            resource: player.resource.map(Into::into),
            statuses: ids(player.statuses, StatusId),
        })
    }
}

table! {
    /// What skills cost, such as mana.
    Resource {
        /// The resource's name, as players see it.
        name: String = "Mana",
        /// A player's maximum amount of the resource at level 1.
        most: u32 = 100,
        /// Added to the resource's maximum for each level after the first.
        per_level: u32 = 0,
        /// How much of the resource a player gains each second. If it is negative, as for rage, the resource drains and starts empty.
        regen: i32 = 5,
        /// The colour of the resource's bar.
        tint: Option<Colour>,
    }
}

impl From<Resource> for content::Resource {
    fn from(Resource { name, most, per_level, regen, tint }: Resource) -> Self {
        filled!(Self { name, most, per_level, regen, tint })
    }
}

table! {
    /// A kind of character, which a player picks once. What it leaves out, it takes from `[player]`.
    Class {
        /// The class's unique id, which other rows and saved characters refer to.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// The description that a player reads when choosing a class.
        about: Option<String>,
        /// The ids of the skills that the class gets with no trainer, each at the skill's `level`.
        skills: Vec<Word>,
        /// The items that a character gets on choosing the class, in addition to the `kit` of `[player]`.
        kit: Vec<KitItem>,
        /// The gold that a character gets on choosing the class.
        gold: u32 = 0,
        /// The ids of the statuses that the class always has, in addition to those of `[player]`.
        statuses: Vec<Word>,
        /// The class's maximum health at level 1.
        health: Option<u32>,
        /// Maximum health added for each level after the first.
        health_per_level: Option<u32>,
        /// Damage added to a player's hits for each level after the first.
        damage_per_level: Option<u32>,
        /// The class's maximum shield, which absorbs damage before health does.
        shield: Option<u32>,
        /// Walking speed, in metres a second.
        walk: Option<Length>,
        /// Running speed, in metres a second.
        run: Option<Length>,
        /// The class's basic attack when no weapon is held.
        unarmed: Option<Weapon>,
        /// The radius of a player's body, in metres.
        size: Option<Length>,
        /// The health that a player regains each second, after going unhurt for the world's `shield_refill_ms`.
        regen: Option<u32>,
        /// The resource that the class spends on skills, such as mana or rage.
        resource: Option<Resource>,
        /// How players of the class are drawn.
        look: Option<FigureLook>,
    }
}

impl Class {
    pub(crate) fn compile(self, usual: &PlayerRules) -> PlayerClass {
        let (walk, run) =
            (self.walk.unwrap_or(usual.pace.walk), self.run.unwrap_or(usual.pace.run));
        let rules = filled!(PlayerRules {
            health: self.health.unwrap_or(usual.health),
            health_per_level: self.health_per_level.unwrap_or(usual.health_per_level),
            damage_per_level: self.damage_per_level.unwrap_or(usual.damage_per_level),
            shield: self.shield.unwrap_or(usual.shield),
            experience_per_level: usual.experience_per_level,
            pace: filled!(Pace { walk, run }),
            respawn_wait: usual.respawn_wait,
            unarmed: self.unarmed.map_or(usual.unarmed, Into::into),
            kit: self.kit.into_iter().map(Into::into).collect(),
            gold: self.gold,
            look: self.look.map_or_else(|| usual.look.clone(), |look| look.compile(Figure::Person)),
            size: self.size.unwrap_or(usual.size),
            regen: self.regen.unwrap_or(usual.regen),
            resource: self.resource.map(Into::into).or_else(|| usual.resource.clone()),
            statuses: [ids(self.statuses, StatusId), usual.statuses.clone()].concat(),
        });
        filled!(PlayerClass {
            name: name_or_id(self.name, self.id),
            rules,
            about: self.about.unwrap_or_default(),
            skills: ids(self.skills, SkillId)
        })
    }
}
