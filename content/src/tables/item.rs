//! Items and their parts.

use waystone_core::content::{self, Stat, WornSlot};
use waystone_core::{Length, SkillId, StatusId, Ticks, Word};

use super::effect::{Effect, compile_effects};
use super::look::ItemLook;
use super::{filled, ids, name_or_id};
use crate::read::table;

table! {
    /// An item is the parts it has.
    Item {
        /// What other rows, and saved bags, call it.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// How many fit a slot.
        stack: u32 = 1,
        /// How it strikes from the main hand.
        weapon: Option<Weapon>,
        /// Where it is worn, and what that gives.
        equip: Option<Equip>,
        /// Modifiers drawn when one is made, which stay with that one.
        rolls: Vec<Roll>,
        /// What using one up does.
        r#use: Option<Use>,
        /// The gold that a merchant pays for one. If left out, merchants refuse it.
        value: Option<u32>,
        /// How it is drawn.
        look: ItemLook = {},
    }
}

impl From<Item> for content::Item {
    fn from(item: Item) -> Self {
        let roll = |Roll { stat, min, max }| filled!(content::Roll { stat, min, max });
        filled!(Self {
            name: name_or_id(item.name, item.id),
            stack: item.stack,
            weapon: item.weapon.map(Into::into),
            equip: item.equip.map(Into::into),
            rolls: item.rolls.into_iter().map(roll).collect(),
            on_use: item.r#use.map(Into::into),
            look: item.look.into(),
            value: item.value,
        })
    }
}

table! {
    /// A way to strike.
    Weapon {
        /// The blow, before levels, modifiers and armour.
        damage: u32 = 5,
        /// How far away the target may be, in metres.
        reach: Length = 1.2,
        /// How long a swing takes.
        swing_ms: Ticks = 900,
        /// How far into the swing the blow lands. If left out, half way.
        lands_ms: Option<Ticks>,
        /// Makes it shoot a projectile that flies this many metres a second.
        projectile: Length = 0,
    }
}

impl From<Weapon> for content::Weapon {
    fn from(Weapon { damage, reach, swing_ms, lands_ms, projectile }: Weapon) -> Self {
        filled!(Self {
            damage,
            reach,
            swing: swing_ms,
            lands: landing(lands_ms, swing_ms),
            projectile
        })
    }
}

/// The moment that was written, or half way through `whole`.
pub(super) fn landing(written: Option<Ticks>, whole: Ticks) -> Ticks {
    written.unwrap_or(Ticks(whole.0.div_ceil(2)))
}

table! {
    /// The part that lets an item be worn.
    Equip {
        /// Where it is worn: `main_hand`, `off_hand`, `head`, `body`, `feet`, or one of the world's `slots`.
        slot: WornSlot,
        /// Added to each blow. It may be negative.
        damage: i32 = 0,
        /// Added to the most health. It may be negative.
        health: i32 = 0,
        /// Taken off each blow received. It may be negative.
        armour: i32 = 0,
        /// Added to the most shield. It may be negative.
        shield: i32 = 0,
        /// The statuses that its wearer has.
        statuses: Vec<Word>,
    }
}

impl From<Equip> for content::Equip {
    fn from(Equip { slot, damage, health, armour, shield, statuses }: Equip) -> Self {
        let stats = [Stat::Damage, Stat::Health, Stat::Armour, Stat::Shield];
        let modifiers = stats.into_iter().zip([damage, health, armour, shield]);
        filled!(Self {
            slot,
            modifiers: modifiers.filter(|&(_, amount)| amount != 0).collect(),
            statuses: ids(statuses, StatusId)
        })
    }
}

table! {
    /// A modifier that differs from one item to the next.
    Roll {
        /// What it changes.
        stat: Stat,
        /// The least it can be.
        min: i32 = 0,
        /// The most it can be.
        max: i32,
    }
}

table! {
    /// The part that lets an item be used up.
    Use {
        /// The health it restores.
        heal: u32 = 0,
        /// The wait before another of this item can be used.
        cooldown_ms: Ticks = 0,
        /// What else it does to its user, at once.
        effects: Vec<Effect>,
        /// A skill that its user casts, known or not, without that skill's cost or cooldown.
        skill: Option<Word>,
    }
}

impl From<Use> for content::Use {
    fn from(Use { heal, cooldown_ms, effects, skill }: Use) -> Self {
        let (effects, skill) = (compile_effects(effects), skill.map(SkillId));
        filled!(Self { heal, cooldown: cooldown_ms, effects, skill })
    }
}
