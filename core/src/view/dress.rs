//! What a player wears, as everyone near sees it.

use serde::{Deserialize, Serialize};

use crate::content::{Content, Item, WornSlot};
use crate::inventory::Bag;

/// The items on a player's head, body and feet. Each is its position in content, counted from 1,
/// because a server compares every player's at every tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dress([u16; 3]);

impl Dress {
    pub(crate) fn new(content: &Content, bag: &Bag) -> Self {
        Self([WornSlot::Head, WornSlot::Body, WornSlot::Feet].map(|slot| {
            bag.worn(content, slot).map_or(0, |it| content.items.range(..=it.item).count() as u16)
        }))
    }

    /// What is on the head, the body and the feet.
    pub fn items(self, content: &Content) -> [Option<&Item>; 3] {
        self.0.map(|number| content.items.values().nth(usize::from(number).checked_sub(1)?))
    }
}
