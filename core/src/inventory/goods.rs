use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::ItemId;
use crate::content::Stats;
use waystone_kernel::tagged;

/// The most gold that one player can hold. It is exact as a JSON number.
pub const MOST_GOLD: u64 = 1_000_000_000_000_000;

/// Tells one item that does not stack from every other, in every world. It prints as `3-17`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Serial {
    /// Which run of which world made it; see [`Input::Reseed`](crate::Input::Reseed).
    pub series: u32,
    /// Its place in that series, from 1.
    pub number: u64,
}

impl fmt::Display for Serial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.series, self.number)
    }
}

impl FromStr for Serial {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(series, number): (&str, &str)| {
            Some(Self { series: series.parse().ok()?, number: number.parse().ok()? })
        };
        let text = text.trim_start_matches('#');
        parse(text.split_once('-').unwrap_or(("0", text))).ok_or("a serial looks like 3-17")
    }
}

tagged! {
    /// Some of one item.
    pub struct Stack {
        /// Which item.
        1 => pub item: ItemId,
        /// How many.
        2 => pub count: u32,
        /// Given to an item that does not stack, when it is made.
        3 => pub serial: Option<Serial>,
        /// What was rolled for it, when it was made.
        4 => pub rolls: Stats,
    }
}

impl Stack {
    /// A stack with no serial and no rolls.
    pub fn new(item: ItemId, count: u32) -> Self {
        Self { item, count, ..Self::default() }
    }

    /// Whether nothing tells its items from others of their kind.
    pub(crate) fn is_plain(&self) -> bool {
        self.serial.is_none() && self.rolls.is_empty()
    }

    /// Whether it is valid: not empty, and a single item if it has a serial or rolls.
    pub(crate) fn is_possible(&self) -> bool {
        self.count == 1 || self.count > 1 && self.is_plain()
    }

    pub(crate) fn with_count(&self, count: u32) -> Self {
        Self { count, ..self.clone() }
    }
}

/// Gold or items: anything whose making, passing and destruction are accounted for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goods {
    /// So much gold.
    Gold(u64),
    /// A stack.
    Items(Stack),
}

impl Goods {
    /// Its serial, if it is an item that has one.
    pub fn serial(&self) -> Option<Serial> {
        if let Self::Items(stack) = self { stack.serial } else { None }
    }
}
