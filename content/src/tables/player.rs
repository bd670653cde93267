//! The world's and the players' numbers, and skills.

use waystone_core::content::{self, Figure, Pace, PlayerRules, WorldRules};
use waystone_core::{ItemId, LandId, Length, Ticks, Word};

use super::item::{Weapon, landing};
use super::look::{FigureLook, ItemLook};
use super::{filled, name_or_id};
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

impl From<Player> for PlayerRules {
    fn from(player: Player) -> Self {
        let kit_item = |KitItem { item, count, worn }| {
            filled!(content::KitItem { item: ItemId(item), count, worn })
        };
        filled!(Self {
            health: player.health,
            health_per_level: player.health_per_level,
            damage_per_level: player.damage_per_level,
            shield: player.shield,
            experience_per_level: player.experience_per_level,
            pace: filled!(Pace { walk: player.walk, run: player.run }),
            respawn_wait: player.respawn_wait_ms,
            unarmed: player.unarmed.into(),
            kit: player.kit.into_iter().map(kit_item).collect(),
            gold: player.gold,
            look: player.look.compile(Figure::Person),
        })
    }
}

table! {
    /// A skill is the effects it has. It needs at least one.
    Skill {
        /// What other rows, and saved characters, call it.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// The level needed to learn it.
        level: u32 = 1,
        /// Whether everyone of that level knows it without a trainer.
        innate: bool = false,
        /// The gold that a trainer asks.
        price: u32 = 0,
        /// The wait from one cast to the next.
        cooldown_ms: Ticks = 0,
        /// How long casting takes.
        cast_ms: Ticks = 600,
        /// How far into the cast its effects happen. If left out, half way.
        lands_ms: Option<Ticks>,
        /// How far away a target may be, in metres.
        reach: Length = 2,
        /// Whether it strikes every monster in reach.
        area: bool = false,
        /// Effect: a blow of this much, before levels, modifiers and armour.
        damage: Option<u32>,
        /// Effect: pushes each target this many metres away.
        knockback: Option<Length>,
        /// Effect: restores this much of the caster's health.
        heal: Option<u32>,
        /// Effect: gives the caster this much shield, on top of their most.
        shield: Option<u32>,
        /// How it is drawn on the hotbar.
        look: ItemLook = {},
    }
}

impl From<Skill> for content::Skill {
    fn from(skill: Skill) -> Self {
        filled!(Self {
            name: name_or_id(skill.name, skill.id),
            level: skill.level,
            innate: skill.innate,
            price: skill.price,
            cooldown: skill.cooldown_ms,
            cast: skill.cast_ms,
            lands: landing(skill.lands_ms, skill.cast_ms),
            reach: skill.reach,
            area: skill.area,
            damage: skill.damage,
            knockback: skill.knockback,
            heal: skill.heal,
            shield: skill.shield,
            look: skill.look.into(),
        })
    }
}
