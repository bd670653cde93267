use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Place, Stack};
use crate::content::{Content, WornSlot};
use crate::{ItemId, Refusal};

/// What a player carries and wears. A change either happens whole or is refused.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Bag {
    stacks: BTreeMap<Place, Stack>,
    revision: u64,
}

impl Bag {
    /// Rises with each change, and only then.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// What is at `place`.
    pub fn get(&self, place: Place) -> Option<&Stack> {
        self.stacks.get(&place)
    }

    /// Every stack: the bag's in order, then the worn ones.
    pub fn iter(&self) -> impl Iterator<Item = (Place, &Stack)> {
        self.stacks.iter().map(|(&place, stack)| (place, stack))
    }

    /// How many of `item` there are, worn or not.
    pub fn count(&self, item: ItemId) -> u64 {
        self.stacks
            .values()
            .filter(|stack| stack.item == item)
            .map(|stack| u64::from(stack.count))
            .sum()
    }

    /// The empty slots of the bag, in order.
    pub fn free_slots(&self) -> impl Iterator<Item = Place> {
        Place::bag_slots().filter(|place| !self.stacks.contains_key(place))
    }

    /// Fills that item's stacks, then empty slots from the first, and returns what did not fit.
    /// An item that `content` does not have does not go in.
    #[must_use = "what did not fit would be lost"]
    pub fn add(&mut self, content: &Content, stack: Stack) -> Option<Stack> {
        let Some(item) = content.items.get(&stack.item) else { return Some(stack) };
        let mut left = stack.count;
        for held in self.stacks.range_mut(..Place::Worn(WornSlot::MainHand)).map(|(_, held)| held) {
            let moved = room(content, held, &stack).unwrap_or(0).min(left);
            held.count += moved;
            left -= moved;
        }
        while left > 0
            && let Some(place) = { self.free_slots().next() }
        {
            let moved = left.min(item.stack.max(1));
            self.stacks.insert(place, stack.with_count(moved));
            left -= moved;
        }
        if left < stack.count {
            self.changed();
        }
        (left > 0).then_some(Stack { count: left, ..stack })
    }

    /// Moves, splits, merges or swaps. A `count` of 0, or of more than there is, means all.
    pub fn shift(
        &mut self,
        content: &Content,
        from: Place,
        to: Place,
        count: u32,
    ) -> Result<(), Refusal> {
        let moving = self.peek(from, count)?;
        if !to.exists() {
            return Err(Refusal::NoSuchPlace(to));
        }
        if from == to {
            return Ok(());
        }
        let item = moving.item;
        match self.get(to).map(|there| (there, room(content, there, &moving))) {
            None => {
                belongs(content, &moving, to)?;
                self.remove(from, moving.count);
                self.stacks.insert(to, moving);
            }
            Some((_, Some(0))) => return Err(Refusal::StackFull { item, place: to }),
            Some((there, Some(room))) => {
                let moved = room.min(moving.count);
                let merged = there.with_count(there.count + moved);
                belongs(content, &merged, to)?;
                self.stacks.insert(to, merged);
                self.remove(from, moved);
            }
            Some((there, None)) => {
                if moving.count < self.stacks[&from].count {
                    return Err(Refusal::PartialSwap { item, place: to });
                }
                belongs(content, &moving, to)?;
                belongs(content, there, from)?;
                if *there == moving {
                    return Ok(());
                }
                self.stacks.insert(from, there.clone());
                self.stacks.insert(to, moving);
            }
        }
        self.changed();
        Ok(())
    }

    /// Puts a new item straight into the empty worn slot it belongs in, or gives it back.
    #[must_use = "what could not be worn would be lost"]
    pub fn wear(&mut self, content: &Content, stack: Stack) -> Option<Stack> {
        match worn_slot(content, stack.item).map(Place::Worn) {
            Some(place) if stack.count == 1 && self.get(place).is_none() => {
                self.stacks.insert(place, stack);
                self.changed();
                None
            }
            _ => Some(stack),
        }
    }

    /// Takes off what is worn where `item` would be, if the bag has room for it.
    pub(crate) fn make_way_for(&mut self, content: &Content, item: ItemId) {
        let free = self.free_slots().next();
        if let Some((slot, to)) = worn_slot(content, item).zip(free) {
            _ = self.shift(content, Place::Worn(slot), to, 0);
        }
    }

    /// Puts a stack, as it is, in the first empty slot, or gives it back.
    pub(crate) fn stow(&mut self, stack: Stack) -> Option<Stack> {
        let Some(place) = self.free_slots().next() else { return Some(stack) };
        self.stacks.insert(place, stack);
        self.changed();
        None
    }

    /// Takes `count` out of `place`; 0, or more than there is, means all.
    pub fn take(&mut self, place: Place, count: u32) -> Result<Stack, Refusal> {
        let taken = self.peek(place, count)?;
        self.remove(place, taken.count);
        self.changed();
        Ok(taken)
    }

    /// Makes this the next revision of `earlier`, and lends every stack for changing.
    pub(crate) fn succeed(&mut self, earlier: &Self) -> impl Iterator<Item = &mut Stack> + use<'_> {
        self.revision = earlier.revision;
        self.changed();
        self.stacks.values_mut()
    }

    /// Each slot of the bag that holds `item`, and how many. Worn ones are left out.
    pub(crate) fn carried(&self, item: ItemId) -> impl Iterator<Item = (Place, u32)> {
        let ours = self.iter().filter(move |(_, stack)| stack.item == item);
        ours.filter(|(place, _)| matches!(place, Place::Bag(_)))
            .map(|(place, stack)| (place, stack.count))
    }

    /// How many to take from each of the first slots of the bag, to have `count` of `item`.
    pub(crate) fn shares(&self, item: ItemId, mut count: u32) -> Option<Vec<(Place, u32)>> {
        let shares = self.carried(item).map_while(|(place, held)| {
            let share = held.min(count);
            count -= share;
            (share > 0).then_some((place, share))
        });
        Some(shares.collect()).filter(|_| count == 0)
    }

    /// What [`Self::take`] would give.
    pub(crate) fn peek(&self, place: Place, count: u32) -> Result<Stack, Refusal> {
        let missing =
            if place.exists() { Refusal::EmptyPlace(place) } else { Refusal::NoSuchPlace(place) };
        let stack = self.get(place).ok_or(missing)?;
        Ok(stack.with_count(if count == 0 { stack.count } else { count.min(stack.count) }))
    }

    /// The bag with all of `stack` added, if all of it fits.
    pub(crate) fn with_all(mut self, content: &Content, stack: Stack) -> Result<Self, Refusal> {
        match self.add(content, stack) {
            None => Ok(self),
            Some(left) => Err(Self::no_room(content, left.item)),
        }
    }

    /// Why [`Self::add`] gave some of `item` back.
    pub(crate) fn no_room(content: &Content, item: ItemId) -> Refusal {
        if content.items.contains_key(&item) {
            Refusal::BagFull(item)
        } else {
            Refusal::UnknownItem(item)
        }
    }

    /// What is worn in `slot`, if `content` still lets it be worn there.
    pub(crate) fn worn(&self, content: &Content, slot: WornSlot) -> Option<&Stack> {
        self.get(Place::Worn(slot)).filter(|stack| worn_slot(content, stack.item) == Some(slot))
    }

    fn remove(&mut self, place: Place, count: u32) {
        match self.stacks.get_mut(&place) {
            Some(stack) if stack.count > count => stack.count -= count,
            _ => drop(self.stacks.remove(&place)),
        }
    }

    fn changed(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }
}

/// How many of `other` could join `held`, if they are the same stackable item at all.
fn room(content: &Content, held: &Stack, other: &Stack) -> Option<u32> {
    let alike = held.item == other.item && held.is_plain() && other.is_plain();
    let limit = alike.then(|| content.stack_limit(held.item)).filter(|&limit| limit > 1)?;
    Some(limit.saturating_sub(held.count))
}

fn worn_slot(content: &Content, item: ItemId) -> Option<WornSlot> {
    Some(content.items.get(&item)?.equip.as_ref()?.slot)
}

fn belongs(content: &Content, stack: &Stack, place: Place) -> Result<(), Refusal> {
    match place {
        Place::Worn(slot) if stack.count > 1 || worn_slot(content, stack.item) != Some(slot) => {
            Err(Refusal::WrongSlot { item: stack.item, slot })
        }
        _ => Ok(()),
    }
}

impl<'de> Deserialize<'de> for Bag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (stacks, revision) = <(BTreeMap<Place, Stack>, u64)>::deserialize(deserializer)?;
        match stacks.iter().find(|(place, stack)| !(place.exists() && stack.is_possible())) {
            Some((place, Stack { item, count, .. })) => Err(D::Error::custom(format_args!(
                "no bag holds {count} of this {item} in {place}"
            ))),
            None => Ok(Self { stacks, revision }),
        }
    }
}
