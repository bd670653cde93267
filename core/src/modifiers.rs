//! What a unit's statuses add up to.

use crate::content::{Blocks, Content, Status, share_of};
use crate::{Ratio, StatusId};

/// No product of shares grows past this.
const MOST: Ratio = Ratio(1_000_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Modifiers {
    pub(crate) damage: i32,
    pub(crate) armour: i32,
    pub(crate) pace: Ratio,
    pub(crate) deals: Ratio,
    pub(crate) takes: Ratio,
    pub(crate) haste: Ratio,
    pub(crate) blocks: Blocks,
}

impl Default for Modifiers {
    #[inline]
    fn default() -> Self {
        let (one, blocks) = (Ratio::ONE, Blocks::default());
        Self { damage: 0, armour: 0, pace: one, deals: one, takes: one, haste: one, blocks }
    }
}

impl Modifiers {
    /// Those of the statuses that a unit always has.
    #[inline]
    pub(crate) fn innate(content: &Content, ids: impl Iterator<Item = StatusId>) -> Self {
        let statuses = ids.filter_map(|id| content.statuses.get(&id));
        statuses.fold(Self::default(), |sum, status| sum.with(status, 1))
    }

    /// Points add up, and shares multiply, once for each stack.
    pub(crate) fn with(self, status: &Status, stacks: u32) -> Self {
        let stacks = stacks.min(status.stacks);
        let add = |sum: i32, each: i32| sum.saturating_add(each.saturating_mul(stacks as i32));
        let times = |product: Ratio, factor: Option<Ratio>| {
            let factors =
                factor.into_iter().flat_map(|it| std::iter::repeat_n(it, stacks as usize));
            factors.fold(product, |product, factor| Ratio(share_of(product.0, factor)).min(MOST))
        };
        Self {
            damage: add(self.damage, status.damage),
            armour: add(self.armour, status.armour),
            pace: times(self.pace, status.pace),
            deals: times(self.deals, status.deals),
            takes: times(self.takes, status.takes),
            haste: times(self.haste, status.haste),
            blocks: self.blocks.or(status.blocks),
        }
    }

    /// The share of its speed that is left.
    pub(crate) fn speed(&self) -> Ratio {
        if self.blocks.moving { Ratio(0) } else { self.pace }
    }
}
