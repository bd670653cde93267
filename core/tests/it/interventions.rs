//! An operator's changes to a character.

use waystone_core::content::Prize;
use waystone_core::inventory::{Goods, MOST_GOLD, Serial, Stack};
use waystone_core::{
    Attribution, Command, Event, GoodsDiff, Input, Intervention, PlayerId, Refusal, Tick,
};

use crate::world::{ANN, BOB, World, id, m, refusals};

fn item(name: &str) -> Prize {
    Prize::Item(id(name))
}

fn intervene(
    world: &mut World,
    player: PlayerId,
    what: Intervention,
) -> Result<GoodsDiff, Refusal> {
    let mut asked = Attribution::default();
    asked.by = "sam\u{1b}".into();
    let before = world.sheet(player).clone();
    let events = world.step([Input::Intervene(player, Box::new(what), Box::new(asked))]);
    let done = events.iter().find_map(|event| match event {
        Event::Intervened { attribution, diff, .. } => Some((&attribution.by, diff)),
        _ => None,
    });
    let Some((by, diff)) = done else {
        assert_eq!(*world.sheet(player), before);
        return Err(refusals(&events)[0]);
    };
    assert_eq!(by, "sam");
    Ok(GoodsDiff::clone(diff))
}

fn serial(world: &World, player: PlayerId, item: &str) -> Serial {
    world.sheet(player).bag.get(world.find(player, item)).unwrap().serial.unwrap()
}

#[test]
fn a_gift_fits_whole_or_is_refused() {
    let mut world = World::new("");
    world.join("ann", m(0, 20));
    world.give(ANN, "cap", 22);
    world.give(ANN, "potion", 5);
    let mut give = |prize, count| intervene(&mut world, ANN, Intervention::Give(prize, count));
    assert_eq!(give(item("potion"), 16), Err(Refusal::BagFull(id("potion"))));
    assert_eq!(
        give(item("potion"), 15).unwrap().made,
        [Goods::Items(Stack::new(id("potion"), 15))]
    );
    assert_eq!(give(item("spoon"), 1), Err(Refusal::UnknownItem(id("spoon"))));
    assert_eq!(give(Prize::Gold, 0), Err(Refusal::ZeroCount));
    assert_eq!(give(Prize::Gold, MOST_GOLD).unwrap().made, [Goods::Gold(MOST_GOLD)]);
    assert_eq!(give(Prize::Gold, 1), Err(Refusal::TooRich));
}

#[test]
fn taking_empties_the_bag_before_the_body_and_needs_enough() {
    let mut world = World::new("");
    world.join_armed("ann", m(0, 20));
    world.give(ANN, "sword", 1);
    world.give(ANN, "potion", 25);
    let spare = serial(&world, ANN, "sword");
    let mut take = |what| intervene(&mut world, ANN, what);
    let too_few = Refusal::TooFew { prize: item("potion"), has: 25 };
    assert_eq!(take(Intervention::Take(item("potion"), 26)), Err(too_few));
    let taken = take(Intervention::Take(item("potion"), 12)).unwrap().destroyed;
    assert_eq!(taken, [Goods::Items(Stack::new(id("potion"), 12))]);
    assert_eq!(
        take(Intervention::Take(item("sword"), 1)).unwrap().destroyed[0].serial(),
        Some(spare)
    );
    assert_eq!(take(Intervention::TakeItem(spare)), Err(Refusal::NotHeld(spare)));
    take(Intervention::Take(item("sword"), 1)).unwrap();
    assert_eq!((world.has(ANN, "sword"), world.has(ANN, "potion")), (0, 13));
}

#[test]
fn a_restore_keeps_the_serials_still_held_and_numbers_the_rest_anew() {
    let mut world = World::new("");
    world.join("ann", m(0, 20));
    world.join("bob", m(0, 20));
    world.give(ANN, "blade", 1);
    world.give(ANN, "cap", 1);
    let (past, blade, cap) =
        (world.sheet(ANN).clone(), serial(&world, ANN, "blade"), serial(&world, ANN, "cap"));
    let place = world.find(ANN, "blade");
    world.tell(ANN, Command::Drop { place, count: 1 }).unwrap();
    world.give(ANN, "bone", 3);

    let preview = GoodsDiff::of_restore(world.sheet(ANN), &past);
    let revision = world.sheet(ANN).bag.revision();
    let restore = || Intervention::Restore(Tick(4), Box::new(past.clone()));
    let diff = intervene(&mut world, ANN, restore()).unwrap();
    assert_eq!(diff.destroyed, [Goods::Items(Stack::new(id("bone"), 3))]);
    assert_eq!((preview.made.len(), diff.made.len(), preview.destroyed), (1, 1, diff.destroyed));
    assert_eq!(serial(&world, ANN, "cap"), cap);
    assert_ne!(serial(&world, ANN, "blade"), blade);
    assert_eq!(world.sheet(ANN).bag.get(place).unwrap().rolls, past.bag.get(place).unwrap().rolls);
    assert!(world.sheet(ANN).bag.revision() > revision);

    intervene(&mut world, BOB, restore()).unwrap();
    assert_ne!(serial(&world, BOB, "cap"), cap);
    assert_eq!(world.sheet(BOB).name, id("bob"));
}

#[test]
fn an_erased_character_leaves_with_nothing() {
    let mut world = World::new("");
    world.join("ann", m(0, 20));
    world.join("bob", m(0, 20));
    world.give(ANN, "cap", 1);
    let events = world.step([Input::Intervene(ANN, Box::new(Intervention::Erase), Box::default())]);
    let Some(Event::Left { character, .. }) = events.last() else { panic!("{events:?}") };
    assert!(character.is_erased() && character.sheet.goods().next().is_none());
    assert!(!world.leave(BOB).is_erased());
}

#[test]
fn a_muted_line_counts_as_a_command_and_is_refused() {
    let mut world = World::new("");
    world.join("ann", m(0, 20));
    assert_eq!(refusals(&world.step([Input::Muted(ANN)])), [Refusal::Muted]);
    assert_eq!(world.realm.commands_given(ANN), Some(1));
}
