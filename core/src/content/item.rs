use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Amount, Content, Effect, ItemLook, Op};
use crate::{Length, SkillId, StatusId, Ticks};
use waystone_kernel::tagged;

tagged! {
    /// An item, defined by which optional components it has. The code knows no item types.
    pub struct Item {
        /// What players call it.
        1 => pub name: String,
        /// How many fit a slot.
        2 => pub stack: u32,
        /// How it strikes from the main hand.
        3 => pub weapon: Option<Weapon>,
        /// Where it is worn, and what that gives.
        4 => pub equip: Option<Equip>,
        /// Modifiers drawn when one is made, which stay with that one.
        5 => pub rolls: Vec<Roll>,
        /// What using one up does.
        6 => pub on_use: Option<Use>,
        /// How it is drawn.
        7 => pub look: ItemLook,
        /// What a merchant pays for one. Merchants refuse an item with no value.
        8 => pub value: Option<u32>,
    }
}

tagged! {
    /// A way to strike: a weapon, bare hands, or a monster's claws.
    #[derive(Copy)]
    pub struct Weapon {
        /// Before levels, modifiers and armour.
        1 => pub damage: u32,
        /// How far away the target may be.
        2 => pub reach: Length,
        /// How long a swing takes.
        3 => pub swing: Ticks,
        /// How far into the swing the blow lands.
        4 => pub lands: Ticks,
        /// How far its projectile flies in a second. With none, the blow lands at once.
        5 => pub projectile: Length,
    }
}

impl Weapon {
    /// Whether it strikes with a projectile.
    pub fn is_ranged(&self) -> bool {
        self.projectile != Length::ZERO
    }

    /// What stands in its way.
    #[inline]
    pub(crate) fn barrier(&self) -> super::Barrier {
        super::Barrier::to_attack(self.is_ranged())
    }
}

tagged! {
    /// The component that lets an item be worn.
    pub struct Equip {
        /// Where.
        1 => pub slot: WornSlot,
        /// What it adds while worn.
        2 => pub modifiers: Stats,
        /// The statuses that its wearer has.
        3 => pub statuses: Vec<StatusId>,
    }
}

/// The places on a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WornSlot {
    /// Holds the weapon.
    #[default]
    MainHand,
    /// The other hand.
    OffHand,
    /// The head.
    Head,
    /// The body.
    Body,
    /// The feet.
    Feet,
    /// The first slot that content names.
    Extra1,
    /// The second slot that content names.
    Extra2,
    /// The third slot that content names.
    Extra3,
    /// The fourth slot that content names.
    Extra4,
    /// The fifth slot that content names.
    Extra5,
    /// The sixth slot that content names.
    Extra6,
    /// The seventh slot that content names.
    Extra7,
    /// The eighth slot that content names.
    Extra8,
}

impl WornSlot {
    /// Those that every game has, in order. [`Content::worn_slots`] adds a game's own.
    pub const ALL: &[Self] = Self::EACH.split_at(Self::KEYS.len()).0;
    /// Those that content may name, in order.
    pub const EXTRA: &[Self] = Self::EACH.split_at(Self::KEYS.len()).1;
    /// What content files call [`Self::ALL`].
    #[doc(hidden)]
    pub const KEYS: &[&str] = &["main_hand", "off_hand", "head", "body", "feet"];

    /// Every slot as an array. It is private, so that adding a slot breaks no user.
    pub(crate) const EACH: [Self; 13] = {
        use WornSlot::*;
        [
            MainHand, OffHand, Head, Body, Feet, Extra1, Extra2, Extra3, Extra4, Extra5, Extra6,
            Extra7, Extra8,
        ]
    };
}

impl fmt::Display for WornSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::KEYS.get(*self as usize) {
            Some(key) => f.pad(&key.replace('_', " ")),
            None => f.pad(&format!("extra {}", *self as usize - Self::KEYS.len() + 1)),
        }
    }
}

impl Content {
    /// This game's worn slots, each with what content files call it.
    pub fn worn_slots(&self) -> impl Iterator<Item = (WornSlot, &str)> {
        let named = self.world.slots.iter().map(|word| word.as_str());
        WornSlot::EACH.into_iter().zip(WornSlot::KEYS.iter().copied().chain(named))
    }

    /// What players call a worn slot.
    pub fn slot_name(&self, slot: WornSlot) -> String {
        let key = self.worn_slots().find(|named| named.0 == slot);
        key.map_or_else(|| slot.to_string(), |(_, key)| key.replace('_', " "))
    }
}

/// What worn items can change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stat {
    /// Added to each blow.
    #[default]
    Damage,
    /// Added to maximum health.
    Health,
    /// Taken off each blow received.
    Armour,
    /// Added to maximum shield.
    Shield,
}

impl fmt::Display for Stat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["damage", "health", "armour", "shield"][*self as usize])
    }
}

/// Signed changes to stats.
pub type Stats = BTreeMap<Stat, i32>;

tagged! {
    /// A modifier that differs from one item to the next.
    #[derive(Copy)]
    pub struct Roll {
        /// What it changes.
        1 => pub stat: Stat,
        /// The least it can be.
        2 => pub min: i32,
        /// The most it can be.
        3 => pub max: i32,
    }
}

tagged! {
    /// The component that lets an item be used up.
    pub struct Use {
        /// Health restored.
        1 => pub heal: u32,
        /// The wait before another of this item can be used.
        2 => pub cooldown: Ticks,
        /// What else it does to its user, at once.
        3 => pub effects: Vec<Effect>,
        /// A skill that its user casts, whether or not they know it, for no cost or cooldown.
        4 => pub skill: Option<SkillId>,
    }
}

impl Use {
    /// All that it does to its user at once.
    pub fn all_effects(&self) -> impl Iterator<Item = Effect> {
        let heal = (self.heal > 0).then_some(Op::Heal(Amount::Points(self.heal)).into());
        heal.into_iter().chain(self.effects.iter().copied())
    }

    /// Whether it would be wasted on someone who is unhurt.
    pub(crate) fn only_heals(&self) -> bool {
        self.skill.is_none() && self.all_effects().all(|effect| matches!(effect.op, Op::Heal(_)))
    }
}
