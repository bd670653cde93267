//! Items and their parts.

use waystone_core::content::{self, Stat, WornSlot};
use waystone_core::{Length, SkillId, StatusId, Ticks, Word};

use super::effect::{Effect, compile_effects};
use super::look::ItemLook;
use super::{filled, ids, name_or_id};
use crate::read::table;

table! {
    /// A kind of item. Its `weapon`, `equip` and `use` tables say what it can do.
    Item {
        /// The item's unique id, which other rows and saved bags refer to.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// How many of the item fit in one bag slot.
        stack: u32 = 1,
        /// Makes the item a weapon, and sets its wielder's basic attack.
        weapon: Option<Weapon>,
        /// Lets players equip the item, and sets its slot and bonuses.
        equip: Option<Equip>,
        /// Random stat bonuses, rolled once for each copy of the item when it is created.
        rolls: Vec<Roll>,
        /// Makes the item a consumable, and sets what using it does.
        r#use: Option<Use>,
        /// The gold that a merchant pays for one of the item. If left out, merchants do not buy it.
        value: Option<u32>,
        /// How the item is drawn, in the bag and in a hand.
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
        /// The damage of one hit, before bonuses and the target's armour.
        damage: u32 = 5,
        /// The attack's range, in metres.
        reach: Length = 1.2,
        /// How long one attack takes.
        swing_ms: Ticks = 900,
        /// How long after the attack starts it hits or shoots. If left out, half of `swing_ms`.
        lands_ms: Option<Ticks>,
        /// The speed of the projectile that the attack shoots, in metres a second. 0 makes it a melee attack.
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
        /// The slot that the item is worn in: `main_hand`, `off_hand`, `head`, `body`, `feet`, or one of the world's `slots`.
        slot: WornSlot,
        /// Added to the damage of the wearer's hits. It may be negative.
        damage: i32 = 0,
        /// Added to the wearer's maximum health. It may be negative.
        health: i32 = 0,
        /// Added to the wearer's armour, which is subtracted from each hit that they take. It may be negative.
        armour: i32 = 0,
        /// Added to the wearer's maximum shield. It may be negative.
        shield: i32 = 0,
        /// The ids of the statuses that a player has while wearing the item.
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
        /// The stat that the random bonus is added to.
        stat: Stat,
        /// The lowest bonus that can be rolled.
        min: i32 = 0,
        /// The highest bonus that can be rolled.
        max: i32,
    }
}

table! {
    /// The part that lets an item be used up.
    Use {
        /// The health that the item restores to its user.
        heal: u32 = 0,
        /// The wait before another of this item can be used.
        cooldown_ms: Ticks = 0,
        /// Other effects that the item has on its user, at once.
        effects: Vec<Effect>,
        /// The id of a skill that using the item casts. The user need not know the skill, and its cost and cooldown do not apply.
        skill: Option<Word>,
    }
}

impl From<Use> for content::Use {
    fn from(Use { heal, cooldown_ms, effects, skill }: Use) -> Self {
        let (effects, skill) = (compile_effects(effects), skill.map(SkillId));
        filled!(Self { heal, cooldown: cooldown_ms, effects, skill })
    }
}
