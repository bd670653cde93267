//! Items, gold and the bag.

mod bag;
mod goods;
mod place;

pub use bag::Bag;
pub use goods::{Goods, MOST_GOLD, Serial, Stack};
pub use place::{BAG_SLOTS, Place};
