//! The rules of monsters and props: when something happens, do something.

use serde::{Deserialize, Serialize};
use strum::{EnumDiscriminants, IntoStaticStr, VariantArray};
use waystone_kernel::tagged;

use super::Requirement;
use crate::{Length, MonsterKindId, Ratio, SkillId, StatusId, Tick, Ticks, Word};

tagged! {
    /// One rule of a monster's or a prop's.
    pub struct AiRule {
        /// What sets it off.
        1 => pub when: Trigger,
        /// What it then does, in order.
        2 => pub deeds: Vec<Deed>,
        /// The phases in which it holds. With none, all. A fight begins in phase 1.
        3 => pub phases: Vec<u32>,
        /// How often it fires when it is set off, if not always.
        4 => pub chance: Option<Ratio>,
        /// The least time between two firings.
        5 => pub cooldown: Ticks,
        /// What must hold for it to fire, of the zone and of whoever set it off.
        6 => pub needs: Requirement,
        /// Whether it fires only once: for a monster, until it is next at home.
        7 => pub once: bool,
    }
}

impl AiRule {
    /// When it may next fire, if it fires at `now`.
    pub(crate) fn ready_after(&self, now: Tick) -> Tick {
        if self.once { Tick(u64::MAX) } else { now + self.cooldown }
    }
}

/// What sets an [`AiRule`] off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, EnumDiscriminants)]
#[strum_discriminants(name(TriggerKind), derive(IntoStaticStr, VariantArray, PartialOrd, Ord))]
#[strum_discriminants(
    doc = "Which [`Trigger`], without its details.",
    strum(serialize_all = "snake_case"),
    non_exhaustive
)]
#[non_exhaustive]
pub enum Trigger {
    /// A fight begins.
    #[default]
    Engaged,
    /// The monster is born, returns to life, or is home after a fight.
    Spawned,
    /// It is hit.
    Hit,
    /// It dies.
    Death,
    /// So much of a fight has passed, again and again.
    #[strum_discriminants(strum(serialize = "every_ms"))]
    Every(Ticks),
    /// So much of a fight has passed, once.
    #[strum_discriminants(strum(serialize = "after_ms"))]
    After(Ticks),
    /// So much time has passed at rest, again and again.
    #[strum_discriminants(strum(serialize = "resting_ms"))]
    Resting(Ticks),
    /// Its health is below this share, once a fight.
    HealthBelow(Ratio),
    /// Its target is this near.
    Within(Length),
    /// Its target is further than this.
    Beyond(Length),
    /// It, or a monster near it, has less than this share of its health.
    AllyBelow(Ratio),
    /// It is fighting without this status.
    Missing(StatusId),
    /// This signal is given: near a monster, or anywhere in a prop's zone.
    Signal(Word),
    /// A player uses the prop.
    Used,
    /// A player comes onto the prop's ground.
    Entered,
    /// A player leaves the prop's ground, or dies on it.
    Exited,
}

impl Trigger {
    /// Which trigger this is.
    #[doc(hidden)]
    pub fn kind(&self) -> TriggerKind {
        self.into()
    }
}

impl TriggerKind {
    /// Every kind.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Its word or key in content files.
    pub fn key(self) -> &'static str {
        self.into()
    }
}

/// What an [`AiRule`] has a monster or a prop do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, EnumDiscriminants)]
#[strum_discriminants(name(DeedKind), derive(IntoStaticStr, VariantArray, PartialOrd, Ord))]
#[strum_discriminants(
    doc = "Which [`Deed`], without its details.",
    strum(serialize_all = "snake_case"),
    non_exhaustive
)]
#[non_exhaustive]
pub enum Deed {
    /// It goes, and pays nobody.
    #[default]
    Despawn,
    /// It casts a skill as soon as it can, whatever the skill's cooldown.
    Cast(SkillId, Pick),
    /// It says a line to those near.
    Say(String),
    /// It says a line to the whole world.
    Announce(String),
    /// It runs from its target for so long.
    #[strum_discriminants(strum(serialize = "flee_ms"))]
    Flee(Ticks),
    /// From now on it backs away, between attacks, from a target who is nearer than this.
    KeepRange(Length),
    /// It enters this phase.
    Phase(u32),
    /// It brings so many monsters.
    Summon(MonsterKindId, u32),
    /// The resting monsters within this range join its fight.
    CallForHelp(Length),
    /// It gives a signal to the monsters near it, and to all of its zone's props.
    Signal(Word),
    /// A monster takes a status. A prop gives it to the player who set it off.
    Apply(StatusId),
    /// As `Apply`, but the status is lost.
    Remove(StatusId),
    /// It opens each prop in its zone that has this kind or label.
    Open(Word),
    /// It shuts them. Whoever is in a doorway is moved out of it.
    Shut(Word),
    /// It opens those that are shut, and shuts those that are open.
    Toggle(Word),
}

impl Deed {
    /// Which deed this is.
    #[doc(hidden)]
    pub fn kind(&self) -> DeedKind {
        self.into()
    }
}

impl DeedKind {
    /// Every kind.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Its key in content files.
    pub fn key(self) -> &'static str {
        self.into()
    }
}

/// Whom a rule's cast is aimed at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pick {
    /// Whoever set the rule off, if the skill is for their side. Else its target, or itself.
    #[default]
    Cause,
    /// Its target.
    Target,
    /// Itself.
    Itself,
    /// Any enemy within the skill's reach.
    Random,
    /// The furthest enemy within the skill's reach.
    Furthest,
}
