//! Effects: all that one unit can do to another. Content's keys are lowered into these.

use super::{Skill, Use};
use crate::Length;

/// One thing that happens to one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// A blow of this much, before armour.
    Damage(u32),
    /// A push this far away from the source.
    Push(Length),
    /// Restores up to this much health.
    Heal(u32),
    /// Adds this much shield, which may take it that far past its maximum.
    Shield(u32),
}

impl Effect {
    /// Whether only an enemy may do it, and a monster retaliates.
    pub(crate) fn is_harmful(self) -> bool {
        matches!(self, Self::Damage(_) | Self::Push(_))
    }
}

impl Skill {
    pub(crate) fn effects_on_caster(&self) -> impl Iterator<Item = Effect> + use<> {
        [self.heal.map(Effect::Heal), self.shield.map(Effect::Shield)].into_iter().flatten()
    }
}

/// What a cast does to each unit that it strikes: a blow of `damage` if it is a plain swing or its
/// skill has one, then the rest of the skill.
pub(crate) fn effects_on_target(
    skill: Option<&Skill>,
    damage: u32,
) -> impl Iterator<Item = Effect> + use<> {
    let blow = skill.is_none_or(|skill| skill.damage.is_some()).then_some(Effect::Damage(damage));
    [blow, skill.and_then(|skill| skill.knockback).map(Effect::Push)].into_iter().flatten()
}

impl Use {
    pub(crate) fn effects(&self) -> impl Iterator<Item = Effect> + use<> {
        [Effect::Heal(self.heal)].into_iter()
    }
}
