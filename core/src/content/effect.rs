//! Effects: all that one unit can do to another.

use serde::{Deserialize, Serialize};
use strum::{EnumDiscriminants, IntoStaticStr, VariantArray};
use waystone_kernel::tagged;

use crate::{AreaId, Length, MonsterKindId, Ratio, SkillId, StatusId};

tagged! {
    /// One thing that a skill, status, area or item does.
    #[derive(Copy)]
    pub struct Effect {
        /// What.
        1 => pub op: Op,
        /// How often, if not always. It is rolled for each target.
        2 => pub chance: Option<Ratio>,
        /// What must hold of the target.
        3 => pub only_if: Option<Test>,
        /// Whether it goes to its source in place of the target, once for each target.
        4 => pub on_self: bool,
    }
}

impl From<Op> for Effect {
    fn from(op: Op) -> Self {
        Self { op, ..Self::default() }
    }
}

/// What an [`Effect`] does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, EnumDiscriminants)]
#[strum_discriminants(name(OpKind), derive(IntoStaticStr, VariantArray, PartialOrd, Ord))]
#[strum_discriminants(
    doc = "Which [`Op`], without its details.",
    strum(serialize_all = "snake_case"),
    non_exhaustive
)]
#[non_exhaustive]
pub enum Op {
    /// Breaks off the target's cast.
    #[default]
    Interrupt,
    /// A blow, before armour.
    Damage(Amount),
    /// Restores health.
    Heal(Amount),
    /// Adds shield, which may take it that far past its maximum.
    Shield(Amount),
    /// Gives a status, or renews it and adds a stack.
    Apply(StatusId),
    /// Takes a status away.
    Remove(StatusId),
    /// Moves the target this far away, at once.
    Push(Length),
    /// Moves the target up to this far toward the source, at once.
    Pull(Length),
    /// Flings the target this far away. It loses its cast, and cannot act until it lands.
    Throw(Length),
    /// Carries the caster this far along their aim, through any unit.
    Dash(Length),
    /// Brings so many monsters.
    Summon(MonsterKindId, u32),
    /// Leaves an area on the ground.
    Area(AreaId),
    /// Changes the source's threat with a monster.
    Threat(i32),
    /// Puts the source at the top of a monster's threat table, and turns it on them.
    Taunt,
    /// Lands every step of a skill at once, for nothing.
    Cast(SkillId),
    /// Adds to a player's resource, or takes from it.
    Resource(i32),
}

impl Op {
    /// Which op this is.
    #[doc(hidden)]
    pub fn kind(&self) -> OpKind {
        self.into()
    }

    /// Whether only an enemy, or the unit itself, may do it.
    pub(crate) fn is_harmful(&self) -> bool {
        use OpKind::*;
        matches!(self.kind(), Interrupt | Damage | Push | Pull | Throw | Threat | Taunt)
    }

    /// Whether it might be given to an ally, and sets nothing else off.
    pub(crate) fn can_help(&self) -> bool {
        matches!(self, Self::Heal(_) | Self::Shield(_) | Self::Apply(_) | Self::Remove(_))
    }

    /// Whether it happens once where a step lands, and not to each unit there.
    pub(crate) fn is_for_a_place(&self) -> bool {
        matches!(self, Self::Dash(_) | Self::Summon(..) | Self::Area(_))
    }
}

impl OpKind {
    /// Every kind.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Its key in content files.
    pub fn key(self) -> &'static str {
        self.into()
    }
}

/// How much damage, healing or shield.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Amount {
    /// So many points. To damage, the source's levels and modifiers are added.
    Points(u32),
    /// A share of the source's plain swing.
    Weapon(Ratio),
    /// A share of the hit that set the effect off.
    Hit(Ratio),
    /// A share of the maximum health of whoever receives it.
    Health(Ratio),
}

/// A condition on a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Test {
    /// It has a status.
    Has(StatusId),
    /// It does not have a status.
    Lacks(StatusId),
    /// Its health is below this share.
    HealthBelow(Ratio),
    /// Its health is above this share.
    HealthAbove(Ratio),
}

/// `amount` times `share`, rounded down.
pub(crate) fn share_of(amount: u32, share: Ratio) -> u32 {
    (u64::from(amount) * u64::from(share.0) / u64::from(Ratio::ONE.0))
        .try_into()
        .unwrap_or(u32::MAX)
}

/// Orders `health` out of `most` against a share, exactly.
pub(crate) fn compare_share(health: u32, most: u32, share: Ratio) -> std::cmp::Ordering {
    (u64::from(health) * u64::from(Ratio::ONE.0)).cmp(&(u64::from(most) * u64::from(share.0)))
}
