//! Copies of a dungeon.

use std::sync::Arc;

use waystone_core::inventory::Place;
use waystone_core::{Command, EventKind, Input, PlayerId, ZoneId};

use crate::world::{ANN, BOB, SECOND, World, count, id, m, monster};

const PIT: &str = "world.gate_wait_ms = 0
    spawn = [{ monster = 'mouse', land = 'pit', at = [8, -20] },
    { monster = 'reaper', land = 'pit', at = [-8, -10] }]";

fn enter(world: &mut World, player: PlayerId) -> ZoneId {
    world.run_to(player, m(12, 0));
    assert_eq!(world.zone(player).land(), id("pit"));
    world.zone(player).id()
}

/// Ends one tick after the copy last held them.
fn come_out(world: &mut World, player: PlayerId) {
    world.run_to(player, m(0, -10));
    assert_eq!(world.zone(player).land(), id("field"));
}

fn kill_the_mouse(world: &mut World, player: PlayerId) {
    world.run_to(player, m(8, -19));
    assert_eq!(count(&world.swing(player), EventKind::Died), 1);
}

fn two_at_the_gate(more: &str) -> World {
    let mut world = World::new(&format!("{PIT}\n{more}"));
    world.join("ann", m(12, 2));
    world.join("bob", m(12, 2));
    world
}

#[test]
fn an_open_land_has_one_copy_which_always_runs_and_a_dungeon_none_until_entered() {
    let mut world = World::new(PIT);
    world.wait(7);
    let zones = world.realm.zones().map(|zone| (zone.land(), zone.tick().0));
    assert_eq!(Vec::from_iter(zones), [(id("field"), 7), (id("waste"), 7)]);
}

#[test]
fn each_player_gets_a_copy_with_its_own_monsters_and_the_same_ground() {
    let mut world = two_at_the_gate("");
    assert_ne!(enter(&mut world, ANN), enter(&mut world, BOB));
    kill_the_mouse(&mut world, ANN);
    assert_eq!(
        [ANN, BOB].map(|player| world.zone(player).unit(monster(1)).unwrap().is_alive()),
        [false, true]
    );
    assert!(Arc::ptr_eq(world.zone(ANN).island(), world.zone(BOB).island()));
}

#[test]
fn a_party_shares_one_copy_even_if_it_forms_with_a_member_inside() {
    let mut world = two_at_the_gate("");
    world.form_party(ANN, BOB);
    assert_eq!(enter(&mut world, ANN), enter(&mut world, BOB));

    let mut world = two_at_the_gate("");
    let copy = enter(&mut world, ANN);
    enter(&mut world, BOB);
    come_out(&mut world, BOB);
    world.form_party(BOB, ANN);
    assert_eq!(enter(&mut world, BOB), copy);
}

#[test]
fn an_empty_copy_does_not_step_and_at_4_59_is_as_it_was_left() {
    let mut world = two_at_the_gate("");
    let copy = enter(&mut world, ANN);
    kill_the_mouse(&mut world, ANN);
    come_out(&mut world, ANN);
    let left = world.realm.zone(copy).unwrap().hash();
    world.wait(299 * SECOND - 1);
    assert_eq!(
        (world.realm.zone(copy).unwrap().hash(), world.realm.zone_inputs(copy)),
        (left, None)
    );
    assert_eq!(enter(&mut world, ANN), copy);
    assert!(!world.zone(ANN).unit(monster(1)).unwrap().is_alive());
    assert_eq!(count(&world.wait(301 * SECOND), EventKind::CopyDropped), 0);
}

#[test]
fn an_empty_copy_is_dropped_after_5_minutes_with_what_lies_in_it() {
    let mut world = two_at_the_gate("");
    let copy = enter(&mut world, ANN);
    world.give(ANN, "bone", 3);
    world.tell(ANN, Command::Drop { place: Place::Bag(0), count: 0 }).unwrap();
    come_out(&mut world, ANN);
    assert_eq!(world.until(EventKind::CopyDropped), 300 * SECOND - 1);
    assert_eq!(world.realm.holdings().count(), 0);
    assert_ne!(enter(&mut world, ANN), copy);
}

#[test]
fn a_copy_does_not_step_to_tell_a_party_member_who_has_logged_out() {
    let mut world = two_at_the_gate("");
    world.form_party(ANN, BOB);
    let copy = enter(&mut world, ANN);
    world.leave(ANN);
    world.wait(1);
    assert_eq!(world.realm.zone_inputs(copy), None);
}

#[test]
fn one_who_leaves_in_a_dungeon_alive_or_dead_is_saved_3_m_south_of_the_twin_of_its_way_out() {
    for (goal, health) in [(m(0, -20), 30), (m(-8, -10), 100)] {
        let mut world = World::new(PIT);
        world.join_with("ann", m(12, 2), |ann, _| {
            (ann.health, ann.sheet.bind) = (30, Some((id("waste"), m(1, 1))))
        });
        enter(&mut world, ANN);
        world.run_to(ANN, goal);
        let saved = world.leave(ANN);
        assert_eq!((saved.land, saved.position, saved.health), (id("field"), m(12, 3), health));
    }
}

#[test]
fn relogging_makes_no_fresh_copy_and_pays_each_kill_once() {
    let mut world = two_at_the_gate("");
    let copy = enter(&mut world, ANN);
    kill_the_mouse(&mut world, ANN);
    let saved = world.leave(ANN);
    let ann = world.rejoin(saved);
    assert_eq!(enter(&mut world, ann), copy);
    world.run_to(ann, m(8, -19));
    assert_eq!(count(&world.swing(ann), EventKind::Died), 0);
    assert_eq!((world.sheet(ann).experience, world.sheet(ann).gold), (50, 7));
}

#[test]
fn a_copy_that_its_party_has_left_goes_to_the_last_member() {
    let mut world = two_at_the_gate("");
    world.form_party(ANN, BOB);
    let copy = enter(&mut world, ANN);
    come_out(&mut world, ANN);
    world.tell(ANN, Command::PartyLeave).unwrap();
    assert_eq!(enter(&mut world, BOB), copy);
    assert_ne!(enter(&mut world, ANN), copy);
}

#[test]
fn a_player_can_respawn_after_any_order_of_death_leave_party_change_and_expiry() {
    let happenings: [fn(&mut World, &mut PlayerId); 4] = [
        |world, ann| {
            if world.zone(*ann).land() != id("pit") {
                enter(world, *ann);
            }
            world.run_to(*ann, m(-8, -10));
            assert!(!world.unit(*ann).is_alive());
        },
        |world, ann| {
            *ann = {
                let saved = world.leave(*ann);
                world.rejoin(saved)
            }
        },
        |world, _| drop(world.step([Input::Command(BOB, Command::PartyLeave)])),
        |world, _| drop(world.wait(3 * SECOND)),
    ];
    let orders = (0..256).map(|code: usize| [0, 2, 4, 6].map(|shift| code >> shift & 3));
    let orders = Vec::from_iter(orders.filter(|order| (0..4).all(|index| order.contains(&index))));
    assert_eq!(orders.len(), 24);
    for (order, bind) in
        orders.iter().flat_map(|order| [(order, None), (order, Some((id("waste"), m(1, 1))))])
    {
        let mut world = World::new(&format!("{PIT}\nworld.copy_kept_ms = 2000"));
        let mut ann = world.join_with("ann", m(12, 2), |ann, _| ann.sheet.bind = bind);
        world.join("bob", m(0, 0));
        world.form_party(ANN, BOB);
        enter(&mut world, ann);
        order.iter().for_each(|&index| happenings[index](&mut world, &mut ann));
        world.wait(10 * SECOND);
        if !world.unit(ann).is_alive() {
            world.tell(ann, Command::Respawn).unwrap();
        }
        world.wait(1);
        assert_eq!(world.vitals(ann), (100, 20), "{order:?}");
    }
}
