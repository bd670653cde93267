//! The kit, rolls, potions, loot and the ground.

use std::collections::BTreeSet;

use waystone_core::content::{Stat, WornSlot};
use waystone_core::inventory::{Goods, Place};
use waystone_core::{Command, EventKind, Input, PileId, Refusal, Ticks};

use crate::world::{ANN, ATTACK, BOB, SECOND, World, count, id, m, mm, refusals};

const MOUSE: &str = "spawn = [{ monster = 'mouse', at = [0, 20] }]";
const FIRST: Place = Place::Bag(0);
const PICK_UP: Command = Command::PickUp(PileId(1));

fn drop_first(count: u32) -> Command {
    Command::Drop { place: FIRST, count }
}

fn piles(world: &World) -> Vec<String> {
    let words = |goods: &Goods| match goods {
        Goods::Gold(gold) => format!("{gold} gold"),
        Goods::Items(stack) => format!("{} {}", stack.count, stack.item),
    };
    world
        .field()
        .piles()
        .map(|(_, pile)| format!("{} at {}", words(&pile.goods), pile.at))
        .collect()
}

#[test]
fn a_new_character_gets_the_kit_once() {
    let kit = "player.kit = [{ item = 'sword', worn = true }, { item = 'potion', count = 3 }]";
    let mut world = World::new(kit);
    world.join("ann", m(0, 0));
    assert_eq!(
        (world.find(ANN, "sword"), world.has(ANN, "potion")),
        (Place::Worn(WornSlot::MainHand), 3)
    );
    for item in ["sword", "potion"] {
        world.tell(ANN, Command::Destroy { place: world.find(ANN, item), count: 0 }).unwrap();
    }
    let saved = world.leave(ANN);
    world.rejoin(saved);
    assert_eq!(world.realm.holdings().count(), 0);
}

#[test]
fn rolls_run_from_min_to_max_and_stay_with_that_item_and_its_serial() {
    let mut world = World::new("");
    world.join("ann", m(0, 0));
    (0..3).for_each(|_| world.give(ANN, "blade", 24));
    let blades = Vec::from_iter(world.realm.holdings().map(|(_, _, goods)| match goods {
        Goods::Items(stack) => stack,
        Goods::Gold(_) => unreachable!(),
    }));
    assert_eq!(
        BTreeSet::from_iter(blades.iter().map(|blade| blade.rolls[&Stat::Damage])),
        (0..=5).collect()
    );
    assert!(blades.iter().map(|blade| blade.serial.unwrap().number).eq(1..=72));

    world.join("bob", m(0, 0));
    world.wait(30 * SECOND);
    world.tell(BOB, PICK_UP).unwrap();
    assert_eq!(world.leave(BOB).sheet.bag.get(FIRST), Some(&blades[24]));
}

#[test]
fn loot_follows_the_secret_and_no_zone_holds_it() {
    let [first, second] = [1, 2].map(|secret| {
        let mut world = World::new("");
        world.step([Input::Reseed { secret: [secret; 16], series: 3 }]);
        world.join("ann", m(0, 0));
        let before = world.field().hash();
        world.give(ANN, "blade", 24);
        assert_eq!(world.sheet(ANN).bag.get(FIRST).unwrap().serial, Some(id("3-1")));
        (before, world.sheet(ANN).bag.clone())
    });
    assert!(first.0 == second.0 && first.1 != second.1);
}

#[test]
fn a_potion_heals_40_is_used_up_and_makes_its_kind_wait_10_s() {
    let mut world = World::new("item = [{ id = 'bread', use.heal = 5 }]");
    world.join_with("ann", m(0, 0), |ann, _| ann.health = 30);
    for (item, count) in [("potion", 12), ("bread", 1), ("bone", 1)] {
        world.give(ANN, item, count);
    }
    let mut consume =
        |slot| world.tell(ANN, Command::Use(Place::Bag(slot))).map(|_| world.vitals(ANN).0);
    assert_eq!(consume(0), Ok(70));
    assert_eq!(consume(1), Err(Refusal::TooSoon(Ticks(199))));
    assert_eq!(consume(2), Ok(75));
    assert_eq!(consume(3), Err(Refusal::NotUsable { item: id("bone"), place: Place::Bag(3) }));
    assert_eq!((4..=10 * SECOND).filter_map(|_| consume(1).ok()).collect::<Vec<_>>(), [100]);
    world.wait(10 * SECOND);
    assert_eq!(world.tell(ANN, Command::Use(FIRST)), Err(Refusal::Unhurt));
    assert_eq!((world.has(ANN, "potion"), world.has(ANN, "bread")), (10, 0));
}

#[test]
fn wearing_health_heals_nothing_and_taking_it_off_never_kills() {
    let mut world =
        World::new("item = [{ id = 'curse', equip = { slot = 'feet', health = -500 } }]");
    world.join("ann", m(0, 0));
    let mut put_on = |item, slot| {
        world.give(ANN, item, 1);
        world.tell(ANN, Command::Move { from: FIRST, to: Place::Worn(slot), count: 0 }).unwrap();
        (world.vitals(ANN).0, world.unit(ANN).identity.max_health)
    };
    assert_eq!(put_on("tunic", WornSlot::Body), (100, 110));
    assert_eq!(put_on("curse", WornSlot::Feet), (1, 1));
}

#[test]
fn a_new_mix_of_parts_needs_no_code() {
    let mut world = World::new(
        "item = [{ id = 'baguette', weapon.damage = 9, equip = { slot = 'main_hand', armour = 2 }, use.heal = 5 }]
        player.kit = [{ item = 'baguette', worn = true }]",
    );
    world.join_with("ann", m(0, 0), |ann, _| ann.health = 30);
    let stats = |world: &World| world.sheet(ANN).stats(world.realm.atlas().content());
    assert_eq!((stats(&world).weapon.damage, stats(&world).armour), (9, 2));
    world.tell(ANN, Command::Use(Place::Worn(WornSlot::MainHand))).unwrap();
    assert_eq!(
        (world.vitals(ANN).0, stats(&world).armour, world.unit(ANN).identity.main_hand),
        (35, 0, None)
    );
}

#[test]
fn each_loot_row_is_rolled_by_itself_for_its_chance_and_count() {
    let mut world = World::new(
        "player.unarmed.swing_ms = 50
        monster = [{ id = 'gnat', health = 1, sight = 0, wander = 0, respawn_ms = 50, loot = [
            { item = 'bone', chance = 0.25 }, { gold = [1, 3] }, { item = 'cap', chance = 0 }] }]
        spawn = [{ monster = 'gnat', at = [0, 20] }]",
    );
    world.join("ann", m(0, 19));
    world.hold(ANN, ATTACK);
    (0..1_000).for_each(|_| _ = world.until(EventKind::Died));
    world.wait(1);
    let paid = (world.has(ANN, "bone"), world.sheet(ANN).gold, world.has(ANN, "cap"));
    assert!(matches!(paid, (210..290, 1_920..2_080, 0)), "{paid:?}");
}

#[test]
fn with_two_rewards_and_one_free_slot_the_other_is_left_to_claim() {
    let mut world = World::new(MOUSE);
    world.join("ann", m(0, 19));
    world.give(ANN, "sword", 23);
    world.swing(ANN);
    assert_eq!((world.has(ANN, "cap"), world.sheet(ANN).gold), (1, 7));
    assert_eq!(world.tell(ANN, PICK_UP), Err(Refusal::BagFull(id("tunic"))));
    assert_eq!(piles(&world), ["1 tunic at (0, 20)"]);
    world.tell(ANN, Command::Destroy { place: FIRST, count: 1 }).unwrap();
    world.tell(ANN, PICK_UP).unwrap();
    assert_eq!((world.has(ANN, "tunic"), piles(&world).len()), (1, 0));
}

#[test]
fn the_loot_of_a_killer_who_logs_out_at_once_is_saved_with_them() {
    let mut world = World::new(MOUSE);
    world.join("ann", m(0, 19));
    world.hold(ANN, ATTACK);
    world.until(EventKind::Died);
    assert_eq!(world.leave(ANN).sheet.goods().count(), 3);
}

#[test]
fn a_pile_is_its_owners_alone_at_first_and_lies_until_it_expires() {
    let mut world =
        World::new("world = { pile_owned_ms = 1000, pile_kept_ms = 3000, pickup_reach = 3 }");
    world.join("ann", m(0, 0));
    let (near, far) = (world.join("bob", mm(0, 3_000)), world.join("cy", mm(0, 3_001)));
    world.give(ANN, "bone", 9);
    world.step([Input::Command(ANN, drop_first(2)), Input::Command(ANN, drop_first(3))]);
    assert_eq!(piles(&world), ["2 bone at (0, 0)", "3 bone at (0, 0)"]);
    world.wait(SECOND - 2);
    assert_eq!(world.tell(near, PICK_UP), Err(Refusal::NotYours));
    world.tell(near, PICK_UP).unwrap();
    assert_eq!(world.tell(far, Command::PickUp(PileId(2))), Err(Refusal::TooFar));
    assert_eq!(world.until(EventKind::Destroyed), 2 * SECOND - 1);
    assert_eq!((world.has(ANN, "bone"), world.has(near, "bone"), piles(&world).len()), (4, 2, 0));
}

#[test]
fn picking_up_takes_what_fits_and_leaves_the_rest() {
    let mut world = World::new("");
    world.join("ann", m(0, 0));
    world.give(ANN, "cap", 23);
    world.give(ANN, "bone", 60);
    world.tell(ANN, Command::Destroy { place: Place::Bag(23), count: 4 }).unwrap();
    world.tell(ANN, PICK_UP).unwrap();
    assert_eq!((world.has(ANN, "bone"), piles(&world)), (50, vec!["6 bone at (0, 0)".into()]));
}

#[test]
fn a_hundred_grabs_at_one_pile_in_a_tick_get_it_once() {
    let mut world = World::new("world.pile_owned_ms = 0");
    world.join("ann", m(0, 0));
    world.join("bob", m(0, 0));
    world.give(ANN, "sword", 1);
    assert_eq!(
        count(&world.step(vec![Input::Command(ANN, drop_first(0)); 100]), EventKind::Passed),
        1
    );
    let grabs =
        Vec::from_iter([BOB, ANN].repeat(50).into_iter().map(|who| Input::Command(who, PICK_UP)));
    assert_eq!(refusals(&world.step(grabs)), [Refusal::NoSuchPile; 99]);
    assert_eq!([ANN, BOB].map(|player| world.has(player, "sword")), [0, 1]);
}

#[test]
fn a_player_can_litter_the_ground_only_so_far() {
    let mut world = World::new("");
    world.join("ann", m(0, 0));
    world.give(ANN, "bone", 50);
    let events = world.step(vec![Input::Command(ANN, drop_first(1)); 33]);
    assert_eq!((refusals(&events), world.has(ANN, "bone")), (vec![Refusal::TooManyPiles], 18));
}
