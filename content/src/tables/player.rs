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
        /// The land where new characters begin. If left out, the first open land.
        start: Option<Word>,
        /// How near a gate a player must be to travel, in metres.
        gate_reach: Length = 1,
        /// How far past the twin a traveller comes out, in metres.
        gate_exit: Length = 3,
        /// How long an empty dungeon copy is kept.
        copy_kept_ms: Ticks = 300_000,
        /// How near an NPC a player must be to deal with it, in metres.
        npc_reach: Length = 4,
        /// How near each other two traders must be, in metres.
        trade_reach: Length = 5,
        /// How near a pile a player must be to pick it up, in metres.
        pickup_reach: Length = 3,
        /// How long a pile is its owner's alone.
        pile_owned_ms: Ticks = 30_000,
        /// How long a pile lasts.
        pile_kept_ms: Ticks = 120_000,
        /// The most players in a party.
        party_size: u32 = 5,
        /// How near a kill a party member must be to share its experience, in metres.
        party_reach: Length = 60,
        /// How many chat lines a player may say at once.
        chat_burst: u32 = 5,
        /// How often they may say another after that.
        chat_interval_ms: Ticks = 2_000,
        /// How long a unit must go unhurt for its shield to refill.
        shield_refill_ms: Ticks = 8_000,
        /// How long a monster may take to walk home before it is put there.
        return_limit_ms: Ticks = 10_000,
        /// The longest that a player who logs out in a fight stays. If left out, 10 s.
        logout_wait_ms: Option<Ticks>,
        /// How long after one gate a player can take no other. If left out, 2 s.
        gate_wait_ms: Option<Ticks>,
        /// Up to 8 worn slots, beside the five that every game has.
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
        /// The most health at level 1.
        health: u32 = 100,
        /// Added to the most health for each level after the first.
        health_per_level: u32 = 20,
        /// Added to each blow for each level after the first.
        damage_per_level: u32 = 5,
        /// The most shield.
        shield: u32 = 20,
        /// Going from level n to the next takes n times this much experience.
        experience_per_level: u32 = 100,
        /// Walking speed, in metres a second.
        walk: Length = 1.8,
        /// Running speed, in metres a second.
        run: Length = 3.1,
        /// How long the dead must wait to respawn.
        respawn_wait_ms: Ticks = 10_000,
        /// How they strike with no weapon.
        unarmed: Weapon = {},
        /// What a new character is given.
        kit: Vec<KitItem>,
        /// The gold that a new character is given.
        gold: u32 = 0,
        /// The radius of their body, in metres.
        size: Length = 0,
        /// The health that they regain each second, once they have gone unhurt for `shield_refill_ms`.
        regen: u32 = 0,
        /// What their skills cost.
        resource: Option<Resource>,
        /// The statuses that they always have.
        statuses: Vec<Word>,
        /// How they are drawn.
        look: FigureLook = {},
    }
}

table! {
    /// One stack of the kit.
    KitItem {
        /// The item's id.
        item: Word,
        /// How many, up to what a slot holds.
        count: u32 = 1,
        /// Whether it starts worn.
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
        /// What players call it.
        name: String = "Mana",
        /// The most at level 1.
        most: u32 = 100,
        /// Added to the most for each level after the first.
        per_level: u32 = 0,
        /// The change each second. If it is negative, as for rage, a player starts with none.
        regen: i32 = 5,
        /// The colour of its bar.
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
        /// What other rows, and saved characters, call it.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// What a player who is choosing is told of it.
        about: Option<String>,
        /// The skills that it knows from their levels on, with no trainer.
        skills: Vec<Word>,
        /// What a character is given on taking it, beside everyone's kit.
        kit: Vec<KitItem>,
        /// The gold that a character is given on taking it.
        gold: u32 = 0,
        /// The statuses that it always has, beside everyone's.
        statuses: Vec<Word>,
        /// The most health at level 1.
        health: Option<u32>,
        /// Added to the most health for each level after the first.
        health_per_level: Option<u32>,
        /// Added to each blow for each level after the first.
        damage_per_level: Option<u32>,
        /// The most shield.
        shield: Option<u32>,
        /// Walking speed, in metres a second.
        walk: Option<Length>,
        /// Running speed, in metres a second.
        run: Option<Length>,
        /// How they strike with no weapon.
        unarmed: Option<Weapon>,
        /// The radius of their body, in metres.
        size: Option<Length>,
        /// The health that they regain each second, once they have gone unhurt for `shield_refill_ms`.
        regen: Option<u32>,
        /// What their skills cost.
        resource: Option<Resource>,
        /// How they are drawn.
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
