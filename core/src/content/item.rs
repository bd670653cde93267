use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::ItemLook;
use crate::{Length, Ticks};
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
    }
}

tagged! {
    /// The component that lets an item be worn.
    pub struct Equip {
        /// Where.
        1 => pub slot: WornSlot,
        /// What it adds while worn.
        2 => pub modifiers: Stats,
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
}

impl WornSlot {
    /// All of them, in order.
    pub const ALL: &[Self] = &Self::EACH;

    /// The same as an array. It is private, so that adding a slot breaks no user.
    pub(crate) const EACH: [Self; 5] =
        [Self::MainHand, Self::OffHand, Self::Head, Self::Body, Self::Feet];
}

impl fmt::Display for WornSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["main hand", "off hand", "head", "body", "feet"][*self as usize])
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
    }
}
