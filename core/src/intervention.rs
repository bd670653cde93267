//! An operator's change to one character, and the record of what it did.

use serde::{Deserialize, Serialize};
use waystone_kernel::tagged;

use crate::content::Prize;
use crate::inventory::{Goods, Serial};
use crate::{Sheet, Tick};

/// What an operator does to a character. It happens whole, or is refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Intervention {
    /// Makes so many of something, if all of it fits.
    Give(Prize, u64),
    /// Destroys so many of something: from the bag first, and then what is worn.
    Take(Prize, u64),
    /// Destroys the item with this serial.
    TakeItem(Serial),
    /// Puts back the goods, experience, skills, bind point and quests of this sheet, which they had
    /// at this tick. An item that they no longer hold is made again with a new serial, because
    /// somebody else may have the old one.
    Restore(Tick, Box<Sheet>),
    /// Destroys all that they have, and they leave as [erased](crate::Character::is_erased).
    Erase,
}

/// An [`Intervention`] as a zone is given it: with its new items numbered, and no word of who asked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Adjustment {
    /// As [`Intervention::Give`].
    Give(Vec<Goods>),
    /// As [`Intervention::Take`].
    Take(Prize, u64),
    /// As [`Intervention::TakeItem`].
    TakeItem(Serial),
    /// As [`Intervention::Restore`], with a spare serial for each item that may need one.
    Restore(Box<Sheet>, Vec<Serial>),
    /// As [`Intervention::Erase`].
    Erase,
}

tagged! {
    /// Who answers for an [`Intervention`]. No player is shown it.
    pub struct Attribution {
        /// The operator's name.
        1 => pub by: String,
        /// Why, or nothing.
        2 => pub reason: String,
    }
}

impl Attribution {
    /// The most bytes of a name, and of a reason. A longer one is cut.
    pub const MOST_BYTES: usize = 200;

    /// An attribution whose text is [clean](crate::clean_text).
    pub fn new(by: &str, reason: &str) -> Self {
        let [by, reason] = [by, reason].map(|text| crate::clean_text(text, Self::MOST_BYTES));
        Self { by, reason }
    }
}

tagged! {
    /// How the goods of two sheets differ.
    pub struct GoodsDiff {
        /// What only the second has.
        1 => pub made: Vec<Goods>,
        /// What only the first has.
        2 => pub destroyed: Vec<Goods>,
    }
}

impl GoodsDiff {
    /// What [restoring](Intervention::Restore) `now` to `past` would make and destroy. The items to
    /// be made have no serials yet.
    #[doc(hidden)]
    pub fn of_restore(now: &Sheet, past: &Sheet) -> Self {
        Self::between(now, &crate::ledger::restored(now, past, &[]))
    }

    pub(crate) fn between(before: &Sheet, after: &Sheet) -> Self {
        Self { made: surplus(after, before), destroyed: surplus(before, after) }
    }

    /// What was made, and then what was destroyed.
    pub fn iter(&self) -> impl Iterator<Item = &Goods> {
        self.made.iter().chain(&self.destroyed)
    }
}

/// What `sheet` has and `other` lacks, wherever each keeps it.
fn surplus(sheet: &Sheet, other: &Sheet) -> Vec<Goods> {
    // Each kind of goods is one unit of it, with a count.
    let mut counts: Vec<(Goods, i128)> = Vec::new();
    for (side, sign) in [(sheet, 1), (other, -1)] {
        for goods in side.goods() {
            let (unit, count) = match goods {
                Goods::Gold(gold) => (Goods::Gold(1), gold.into()),
                Goods::Items(stack) => (Goods::Items(stack.with_count(1)), i128::from(stack.count)),
            };
            match counts.iter_mut().find(|(kind, _)| *kind == unit) {
                Some((_, total)) => *total += sign * count,
                None => counts.push((unit, sign * count)),
            }
        }
    }
    let mut surplus = Vec::new();
    for (unit, mut left) in counts {
        while left > 0 {
            let (goods, count) = match &unit {
                Goods::Gold(_) => {
                    let gold = left.try_into().unwrap_or(u64::MAX);
                    (Goods::Gold(gold), gold.into())
                }
                Goods::Items(stack) => {
                    let count = left.try_into().unwrap_or(u32::MAX);
                    (Goods::Items(stack.with_count(count)), i128::from(count))
                }
            };
            surplus.push(goods);
            left -= count;
        }
    }
    surplus
}
