//! The vocabulary of combat, for tools that ask how much of it a run has used.

use std::fmt;

use super::{DeedKind, OpKind, TriggerKind};

/// One word of the vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Part {
    /// A kind of effect.
    Effect(OpKind),
    /// What sets a rule off.
    Trigger(TriggerKind),
    /// What a rule does.
    Deed(DeedKind),
}

impl Part {
    /// Every part, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        let effects = OpKind::ALL.iter().copied().map(Self::Effect);
        let triggers = TriggerKind::ALL.iter().copied().map(Self::Trigger);
        effects.chain(triggers).chain(DeedKind::ALL.iter().copied().map(Self::Deed))
    }

    /// Its bit in a set of parts.
    #[inline]
    pub(crate) fn bit(self) -> u128 {
        1 << match self {
            Self::Effect(kind) => kind as u32,
            Self::Trigger(kind) => 64 + kind as u32,
            Self::Deed(kind) => 96 + kind as u32,
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Effect(kind) => write!(f, "effect `{}`", kind.key()),
            Self::Trigger(kind) => write!(f, "trigger `{}`", kind.key()),
            Self::Deed(kind) => write!(f, "deed `{}`", kind.key()),
        }
    }
}
