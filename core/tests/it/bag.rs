//! The bag by itself.

use std::cell::RefCell;
use std::collections::BTreeMap;

use proptest::prelude::*;
use waystone_core::content::WornSlot::{self, Body, Head, MainHand};
use waystone_core::inventory::Place::{Bag as Slot, Worn};
use waystone_core::inventory::{Bag, Place, Stack};
use waystone_core::{Content, ItemId, Refusal, codec};

use crate::determinism::runner;
use crate::world::{BASE, game, id};

/// A bag, and the content it is under.
struct Held(Bag, Content);

impl Held {
    fn new(stacks: &[(&str, u32)]) -> Self {
        let mut held = Self(Bag::default(), game(BASE, ""));
        stacks.iter().for_each(|&(item, count)| assert_eq!(held.add(item, count), 0));
        held
    }

    /// How many did not fit.
    fn add(&mut self, item: &str, count: u32) -> u32 {
        self.0.add(&self.1, Stack::new(id(item), count)).map_or(0, |left| left.count)
    }

    /// The bag after the move, as `place:count item`.
    fn shift(&mut self, from: Place, to: Place, count: u32) -> Result<String, Refusal> {
        self.0.shift(&self.1, from, to, count).map(|()| self.shown())
    }

    fn shown(&self) -> String {
        let stack = |(place, Stack { item, count, .. }): (Place, &Stack)| match place {
            Slot(slot) => format!("{slot}:{count} {item}"),
            Worn(slot) => format!("{slot}:{count} {item}"),
        };
        Vec::from_iter(self.0.iter().map(stack)).join(", ")
    }
}

#[test]
fn add_fills_stacks_first_and_then_empty_slots_from_the_first() {
    let mut held = Held::new(&[("bone", 30), ("potion", 3), ("bone", 25)]);
    assert_eq!(held.shown(), "0:50 bone, 1:3 potion, 2:5 bone");
    held.0.take(Slot(0), 0).unwrap();
    held.add("bone", 46);
    assert_eq!(held.shown(), "0:1 bone, 1:3 potion, 2:50 bone");
}

#[test]
fn add_returns_what_did_not_fit_in_24_slots_and_any_unknown_item() {
    let mut held = Held::new(&[]);
    assert_eq!([held.add("ghost", 2), held.add("potion", 243), held.add("cap", 1)], [2, 3, 1]);
}

#[test]
fn a_move_to_an_empty_place_moves_or_splits_and_0_or_too_many_means_all() {
    for (count, after) in
        [(4, "0:6 bone, 5:4 bone"), (0, "5:10 bone"), (10, "5:10 bone"), (11, "5:10 bone")]
    {
        assert_eq!(Held::new(&[("bone", 10)]).shift(Slot(0), Slot(5), count).unwrap(), after);
    }
}

#[test]
fn a_move_onto_the_same_item_merges_what_fits_and_a_full_stack_refuses() {
    let mut held = Held::new(&[("potion", 17)]);
    assert_eq!(
        held.shift(Slot(1), Slot(0), 0),
        Err(Refusal::StackFull { item: id("potion"), place: Slot(0) })
    );
    assert_eq!(held.shift(Slot(0), Slot(1), 1).unwrap(), "0:9 potion, 1:8 potion");
    assert_eq!(held.shift(Slot(0), Slot(1), 0).unwrap(), "0:7 potion, 1:10 potion");
}

#[test]
fn a_move_onto_another_item_swaps_whole_stacks_and_refuses_part_of_one() {
    let mut held = Held::new(&[("bone", 10), ("potion", 3)]);
    assert_eq!(
        held.shift(Slot(0), Slot(1), 9),
        Err(Refusal::PartialSwap { item: id("bone"), place: Slot(1) })
    );
    assert_eq!(held.shift(Slot(0), Slot(1), 10).unwrap(), "0:3 potion, 1:10 bone");
}

#[test]
fn what_ends_up_worn_at_either_end_must_belong_in_that_slot() {
    let mut held = Held::new(&[("sword", 1), ("blade", 1), ("cap", 1)]);
    let wrong = |item, slot| Err(Refusal::WrongSlot { item: id(item), slot });
    assert_eq!(held.shift(Slot(0), Worn(Head), 0), wrong("sword", Head));
    assert_eq!(
        held.shift(Slot(0), Worn(MainHand), 0).unwrap(),
        "1:1 blade, 2:1 cap, main hand:1 sword"
    );
    assert_eq!(held.shift(Worn(MainHand), Slot(2), 0), wrong("cap", MainHand));
    assert_eq!(held.shift(Worn(MainHand), Worn(Body), 0), wrong("sword", Body));
    assert_eq!(
        held.shift(Worn(MainHand), Slot(1), 0).unwrap(),
        "1:1 sword, 2:1 cap, main hand:1 blade"
    );
}

#[test]
fn a_move_to_the_same_place_changes_nothing_and_a_bad_place_or_empty_source_is_refused() {
    let mut held = Held::new(&[("bone", 10)]);
    let before = held.0.clone();
    held.shift(Slot(0), Slot(0), 3).unwrap();
    assert_eq!(held.shift(Slot(0), Slot(24), 0), Err(Refusal::NoSuchPlace(Slot(24))));
    assert_eq!(held.shift(Slot(24), Slot(1), 0), Err(Refusal::NoSuchPlace(Slot(24))));
    assert_eq!(held.shift(Slot(23), Slot(0), 0), Err(Refusal::EmptyPlace(Slot(23))));
    assert_eq!(held.0, before);
}

#[test]
fn an_item_that_content_no_longer_has_stays_and_moves_but_is_not_worn_or_stacked() {
    let mut held = Held::new(&[("bone", 55), ("cap", 1)]);
    held.1.items.clear();
    assert_eq!(held.shift(Slot(0), Slot(1), 0).unwrap(), "0:5 bone, 1:50 bone, 2:1 cap");
    assert_eq!(held.shift(Slot(2), Slot(9), 0).unwrap(), "0:5 bone, 1:50 bone, 9:1 cap");
    assert_eq!(
        held.shift(Slot(9), Worn(Head), 0),
        Err(Refusal::WrongSlot { item: id("cap"), slot: Head })
    );
}

#[test]
fn a_stack_larger_than_its_item_now_allows_stays_whole() {
    let mut held = Held::new(&[("bone", 50)]);
    held.1.items.get_mut(&id("bone")).unwrap().stack = 20;
    held.add("bone", 1);
    assert_eq!(held.shift(Slot(0), Slot(5), 0).unwrap(), "1:1 bone, 5:50 bone");
    assert_eq!(
        held.shift(Slot(1), Slot(5), 0),
        Err(Refusal::StackFull { item: id("bone"), place: Slot(5) })
    );
}

#[test]
fn a_refusal_has_words_that_name_the_item_and_the_slot() {
    let mut held = Held::new(&[("potion", 12), ("cap", 1)]);
    let moves = [
        (Slot(1), Slot(0), 0),
        (Slot(0), Slot(2), 1),
        (Slot(2), Worn(Body), 0),
        (Slot(8), Slot(0), 0),
    ];
    assert_eq!(
        moves.map(|(from, to, count)| held.shift(from, to, count).unwrap_err().words(&held.1)),
        [
            "The stack of Potion in bag slot 1 is full.",
            "Part of a stack of Potion cannot swap with what is in your bag slot 3.",
            "Cap does not go in the body slot.",
            "Your bag slot 9 is empty.",
        ]
    );
}

#[derive(Clone, Debug)]
enum Operation {
    Add(&'static str, u32),
    Wear(&'static str),
    Move(Place, Place, u32),
    Take(Place, u32),
}

fn operation() -> impl Strategy<Value = Operation> {
    let item = || {
        prop::sample::select(&[
            "bone", "bone", "bone", "potion", "potion", "sword", "blade", "cap", "tunic", "ghost",
        ])
    };
    let place = || {
        let worn = prop::sample::select(WornSlot::ALL).prop_map(Worn);
        prop_oneof![8 => (0..8_u8).prop_map(Slot), 3 => (0..26_u8).prop_map(Slot), 3 => worn, 1 => any::<u8>().prop_map(Slot)]
    };
    let count = || prop_oneof![2 => Just(0), 4 => 1..4_u32, 2 => 0..70_u32];
    prop_oneof![
        4 => (item(), count()).prop_map(|(item, count)| Operation::Add(item, count)),
        1 => item().prop_map(Operation::Wear),
        15 => (place(), place(), count()).prop_map(|(from, to, count)| Operation::Move(from, to, count)),
        6 => (place(), count()).prop_map(|(place, count)| Operation::Take(place, count)),
    ]
}

/// Applies `operation`, and returns what went into the bag, or out of it if negative.
fn apply(Held(bag, content): &mut Held, operation: &Operation) -> Option<(ItemId, i64)> {
    let (offered, left) = match *operation {
        Operation::Move(from, to, count) => {
            return bag.shift(content, from, to, count).ok().and(None);
        }
        Operation::Take(place, count) => {
            return bag.take(place, count).ok().map(|taken| (taken.item, -i64::from(taken.count)));
        }
        Operation::Add(item, count) => {
            ((id(item), count), bag.add(content, Stack::new(id(item), count)))
        }
        Operation::Wear(item) => ((id(item), 1), bag.wear(content, Stack::new(id(item), 1))),
    };
    Some((offered.0, i64::from(offered.1 - left.map_or(0, |left| left.count))))
}

/// What a move did, judged from the bag before and after.
fn outcome(before: &Bag, after: &Bag, from: Place, to: Place) -> &'static str {
    let item = |bag: &Bag, place| bag.get(place).map(|stack| stack.item);
    match (item(before, to), item(after, from)) {
        _ if before == after => "nothing",
        _ if matches!(to, Worn(_)) => "wear",
        (None, Some(_)) => "split",
        (None, None) => "move",
        (there, _) if there == item(before, from) => "merge",
        _ => "swap",
    }
}

#[test]
fn twenty_thousand_operations_make_and_lose_nothing() {
    let seen = RefCell::new(BTreeMap::<_, u32>::new());
    let result = runner(100).run(&prop::collection::vec(operation(), 200), |operations| {
        let (mut held, mut expected) = (Held::new(&[]), BTreeMap::new());
        for operation in &operations {
            let before = held.0.clone();
            if let Some((item, change)) = apply(&mut held, operation) {
                *expected.entry(item).or_insert(0) += change;
            }
            let Held(bag, content) = &held;
            prop_assert!(expected.iter().all(|(&item, &count)| bag.count(item) as i64 == count));
            let changed = !bag.iter().eq(before.iter());
            prop_assert_eq!(bag.revision(), before.revision() + u64::from(changed));
            for (place, stack) in bag.iter() {
                let item = &content.items[&stack.item];
                let home = item.equip.as_ref().map(|equip| Worn(equip.slot));
                prop_assert!(matches!(place, Slot(0..24)) || Some(place) == home);
                prop_assert!((1..=item.stack).contains(&stack.count));
            }
            if let Operation::Move(from, to, _) = *operation {
                *seen.borrow_mut().entry(outcome(&before, bag, from, to)).or_default() += 1;
            }
        }
        prop_assert_eq!(codec::decode(&codec::encode(&held.0)), Ok(held.0));
        Ok(())
    });
    result.unwrap();
    let seen = seen.into_inner();
    assert!(seen["split"] > 100 && seen["merge"] > 50 && seen["wear"] > 0, "{seen:?}");
}
