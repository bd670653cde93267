//! Who holds what, either as counted in a realm or as its events say.

use std::collections::{BTreeMap, BTreeSet};

use waystone_core::content::Stats;
use waystone_core::inventory::{Goods, Serial, Stack};
use waystone_core::{Holder, ItemId, ZoneId};

use crate::ReplayWorld;

/// A kind of goods to count. Items that differ in serial or rolls are different assets.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Asset {
    Gold,
    Item(ItemId, Option<Serial>, Stats),
}

impl Asset {
    /// What `goods` are, and how many.
    pub(super) fn of(goods: &Goods) -> (Self, i128) {
        match goods {
            Goods::Gold(gold) => (Self::Gold, (*gold).into()),
            Goods::Items(stack) => {
                (Self::Item(stack.item, stack.serial, stack.rolls.clone()), stack.count.into())
            }
        }
    }

    /// This asset as goods, in the absolute value of `count`.
    pub(super) fn times(&self, count: i128) -> Goods {
        let count = count.unsigned_abs();
        match self.clone() {
            Self::Gold => Goods::Gold(count.try_into().unwrap_or(u64::MAX)),
            Self::Item(item, serial, rolls) => {
                let mut stack = Stack::new(item, count.try_into().unwrap_or(u32::MAX));
                (stack.serial, stack.rolls) = (serial, rolls);
                Goods::Items(stack)
            }
        }
    }

    pub(super) fn item(&self) -> Option<ItemId> {
        if let Self::Item(item, ..) = self { Some(*item) } else { None }
    }

    pub(super) fn serial(&self) -> Option<Serial> {
        if let Self::Item(_, serial, _) = self { *serial } else { None }
    }
}

/// A holder, with the zone if it is a pile. A player's goods follow them from zone to zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Owner(pub(super) Holder, pub(super) Option<ZoneId>);

impl Owner {
    pub(super) fn new(holder: Holder, zone: Option<ZoneId>) -> Self {
        Self(holder, zone.filter(|_| matches!(holder, Holder::Pile(_))))
    }
}

/// How many there are of each `K`. Zero counts are not stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Counts<K>(pub(super) BTreeMap<K, i128>);

/// Everyone's goods.
pub(super) type Books = Counts<(Owner, Asset)>;

impl<K: Ord + Clone> Counts<K> {
    pub(super) fn of(rows: impl IntoIterator<Item = (K, i128)>) -> Self {
        let mut counts = Self(BTreeMap::new());
        rows.into_iter().for_each(|(key, count)| _ = counts.add(key, count));
        counts
    }

    /// Returns the new count.
    pub(super) fn add(&mut self, key: K, by: i128) -> i128 {
        let total = self.0.remove(&key).unwrap_or(0) + by;
        if total != 0 {
            self.0.insert(key, total);
        }
        total
    }

    /// The non-zero differences `self - other`, by key.
    pub(super) fn minus(&self, other: &Self) -> Vec<(K, i128)> {
        if self == other {
            return Vec::new();
        }
        let count = |side: &Self, key| side.0.get(key).copied().unwrap_or(0);
        let keys = BTreeSet::from_iter(self.0.keys().chain(other.0.keys())).into_iter();
        let gaps = keys.map(|key| (key.clone(), count(self, key) - count(other, key)));
        gaps.filter(|&(_, gap)| gap != 0).collect()
    }
}

impl Books {
    /// What is really held.
    pub(super) fn counted(world: &ReplayWorld) -> Self {
        Self::of(world.holdings().map(|(zone, holder, goods)| {
            let (asset, count) = Asset::of(&goods);
            ((Owner::new(holder, zone), asset), count)
        }))
    }
}
