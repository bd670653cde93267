//! What must hold of any world, whatever its game and its players do.

use std::collections::BTreeMap;
use std::sync::Arc;

use waystone_core::inventory::Goods;
use waystone_core::{Event, ItemId, Realm};

use crate::Narrator;

/// How much there is of each item, and under `None` of gold.
pub(crate) type Stock = BTreeMap<Option<ItemId>, i128>;

/// Adds `goods` to `stock`, or takes them away if `sign` is -1.
pub(crate) fn add_goods(stock: &mut Stock, goods: &Goods, sign: i128) {
    let (key, count) = match goods {
        Goods::Gold(gold) => (None, i128::from(*gold)),
        Goods::Items(stack) => (Some(stack.item), stack.count.into()),
    };
    let total = stock.remove(&key).unwrap_or(0) + count * sign;
    stock.extend((total != 0).then_some((key, total)));
}

/// Follows a world from its start.
#[derive(Clone, Default)]
pub(super) struct Invariants {
    /// What the events say that it holds.
    booked: Stock,
    /// A zone alone has no books, since travellers come and go with no event, and is no realm to save.
    is_lone: bool,
}

impl Invariants {
    /// For a world that has already been played.
    pub(super) fn resuming(realm: &Realm, is_lone: bool) -> Self {
        let mut booked = Stock::new();
        realm.holdings().for_each(|(.., goods)| add_goods(&mut booked, &goods, 1));
        Self { booked, is_lone }
    }

    pub(super) fn post(&mut self, event: &Event) {
        match event {
            Event::Made { goods, .. } => add_goods(&mut self.booked, goods, 1),
            Event::Destroyed { goods, .. } => add_goods(&mut self.booked, goods, -1),
            _ => {}
        }
    }

    /// Says which is broken, if any is.
    pub(super) fn check(&self, realm: &Realm) -> Result<(), String> {
        let mut unbooked = self.booked.clone();
        realm.holdings().for_each(|(.., goods)| add_goods(&mut unbooked, &goods, -1));
        if let Some((item, by)) = unbooked.pop_first().filter(|_| !self.is_lone) {
            let what = item.map_or("gold".into(), |item| item.to_string());
            return Err(format!("the world's {what} differs by {} from what its events say", -by));
        }
        for (zone, unit) in
            realm.zones().flat_map(|zone| zone.units().map(move |unit| (zone, unit)))
        {
            let wrong = if unit.condition.health > unit.identity.max_health {
                "has more than its most health"
            } else if !zone.terrain().walkable(unit.body.position) {
                "stands in something solid"
            } else {
                continue;
            };
            let who = Narrator::of(realm.atlas().content(), Some(zone), &|id| realm.name(id))
                .unit(unit.id);
            return Err(format!("{who} {wrong}, at {} in {}", unit.body.position, zone.land()));
        }
        if self.is_lone {
            return Ok(());
        }
        match Realm::load(Arc::clone(realm.atlas()), &realm.save()) {
            Ok(loaded) if loaded.hash() == realm.hash() => Ok(()),
            Ok(_) => Err("the world is not the same once it is saved and loaded".into()),
            Err(error) => Err(format!("the world cannot be loaded once it is saved: {error}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use waystone_core::{Atlas, Character, Input, PlayerId};

    use super::*;

    #[test]
    fn goods_that_no_event_made_are_found() {
        let mut realm = Realm::new(Atlas::new(1, waystone_content::default_game()).unwrap());
        realm.step(&[Input::Join(PlayerId(1), Box::new(Character::new("ann".parse().unwrap())))]);
        let mut invariants = Invariants::default();
        assert!(invariants.check(&realm).unwrap_err().contains("health_potion differs by 3"));
        realm.events().iter().for_each(|happened| invariants.post(&happened.event));
        assert_eq!(invariants.check(&realm), Ok(()));
    }
}
