//! Counts who should hold what from events alone, to compare with what is really held.

use std::collections::BTreeMap;

use waystone_core::inventory::{Goods, Serial};
use waystone_core::{Event, Holder, ItemId, Realm, RealmEvent, ZoneId};

/// A holder, with the zone if it is a pile, and an item with its serial, or gold.
type Account = (Option<ZoneId>, Holder, Option<(ItemId, Option<Serial>)>);

#[derive(Debug, Default, PartialEq)]
pub(super) struct Books(BTreeMap<Account, i128>);

impl Books {
    pub(super) fn counted(realm: &Realm) -> Self {
        let mut books = Self::default();
        realm.holdings().for_each(|(zone, holder, goods)| books.add(zone, holder, &goods, 1));
        books
    }

    pub(super) fn enter(&mut self, RealmEvent { zone, event }: &RealmEvent) {
        match event {
            Event::Made { holder, goods, .. } => self.add(*zone, *holder, goods, 1),
            Event::Destroyed { holder, goods, .. } => self.add(*zone, *holder, goods, -1),
            Event::Passed { from, to, goods } => {
                self.add(*zone, *from, goods, -1);
                self.add(*zone, *to, goods, 1);
            }
            _ => {}
        }
    }

    /// A serial that more than one item has.
    pub(super) fn duplicate(&self) -> Option<Serial> {
        let mut counts = BTreeMap::new();
        self.0.iter().find_map(|((_, _, item), count)| {
            let serial = (*item)?.1?;
            let total = counts.entry(serial).or_insert(0);
            *total += count;
            (*total > 1).then_some(serial)
        })
    }

    fn add(&mut self, zone: Option<ZoneId>, holder: Holder, goods: &Goods, sign: i128) {
        let (item, count) = match goods {
            Goods::Gold(gold) => (None, *gold),
            Goods::Items(stack) => (Some((stack.item, stack.serial)), stack.count.into()),
        };
        assert!(count > 0, "{holder:?} has, or is booked, none of {goods:?}");
        let account = (zone.filter(|_| matches!(holder, Holder::Pile(_))), holder, item);
        let total = self.0.entry(account).or_default();
        *total += sign * i128::from(count);
        assert!(*total >= 0, "{account:?} gave up more than it had");
        if *total == 0 {
            self.0.remove(&account);
        }
    }
}
