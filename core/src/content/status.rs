//! What lasts: statuses on a unit, and areas on the ground.

use waystone_kernel::tagged;

use super::{Colour, Effect, ItemLook, Side, Skill};
use crate::{Length, Ratio, Refusal, StatusId, Ticks};

tagged! {
    /// Something that a unit has for a while, or always.
    pub struct Status {
        /// What players call it.
        1 => pub name: String,
        /// How long it lasts. With none, until it is removed or its holder dies.
        2 => pub lasts: Option<Ticks>,
        /// How often `effects` happen.
        3 => pub every: Option<Ticks>,
        /// What whoever applied it does to its holder, each period.
        4 => pub effects: Vec<Effect>,
        /// How many times it piles up. Amounts and modifiers count once for each.
        5 => pub stacks: u32,
        /// Added to each blow that its holder strikes.
        6 => pub damage: i32,
        /// Added to its holder's armour.
        7 => pub armour: i32,
        /// The holder's share of their speed.
        8 => pub pace: Option<Ratio>,
        /// The holder's share of the damage that they deal.
        9 => pub deals: Option<Ratio>,
        /// The holder's share of the damage that gets past their armour.
        10 => pub takes: Option<Ratio>,
        /// How many times as fast the holder swings and casts.
        11 => pub haste: Option<Ratio>,
        /// What it stops.
        12 => pub blocks: Blocks,
        /// The statuses that it removes, and keeps off.
        13 => pub immune: Vec<StatusId>,
        /// What its holder does to whomever they hit.
        14 => pub on_hit: Vec<Effect>,
        /// What its holder does to whoever hits them.
        15 => pub on_hurt: Vec<Effect>,
        /// What whoever applied it does where its holder dies.
        16 => pub on_death: Vec<Effect>,
        /// What whoever applied it does to its holder when its time runs out.
        17 => pub on_end: Vec<Effect>,
        /// How its icon is drawn.
        18 => pub look: ItemLook,
    }
}

impl Status {
    /// Each list of effects, with its key in content files.
    #[doc(hidden)]
    pub fn effect_lists(&self) -> [(&'static str, &[Effect]); 5] {
        [
            ("effects", &self.effects),
            ("on_hit", &self.on_hit),
            ("on_hurt", &self.on_hurt),
            ("on_death", &self.on_death),
            ("on_end", &self.on_end),
        ]
    }
}

tagged! {
    /// What a unit cannot do, or have done to it.
    #[derive(Copy)]
    pub struct Blocks {
        /// Walking, running and dashing.
        1 => pub moving: bool,
        /// Swinging, casting and using items.
        2 => pub acting: bool,
        /// Casting skills.
        3 => pub skills: bool,
        /// Being pushed, pulled or thrown.
        4 => pub pushes: bool,
        /// Taking damage.
        5 => pub damage: bool,
    }
}

impl Blocks {
    /// Why a unit that has these cannot cast `skill`, if it cannot.
    pub(crate) fn refuse(self, skill: &Skill) -> Option<Refusal> {
        match self {
            Self { acting: true, .. } => Some(Refusal::CannotAct),
            Self { skills: true, .. } => Some(Refusal::CannotCast),
            Self { moving, .. } => (moving && skill.dashes()).then_some(Refusal::CannotMove),
        }
    }

    /// What either blocks.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            moving: self.moving || other.moving,
            acting: self.acting || other.acting,
            skills: self.skills || other.skills,
            pushes: self.pushes || other.pushes,
            damage: self.damage || other.damage,
        }
    }
}

tagged! {
    /// A circle that stays on the ground, and acts on who is in it.
    pub struct Area {
        /// What players call it.
        1 => pub name: String,
        /// Its radius.
        2 => pub radius: Length,
        /// How long it lasts.
        3 => pub lasts: Ticks,
        /// How often it acts.
        4 => pub every: Ticks,
        /// Whom it acts on.
        5 => pub aims_at: Side,
        /// What whoever made it does to each of them.
        6 => pub effects: Vec<Effect>,
        /// Its colour.
        7 => pub tint: Option<Colour>,
    }
}
