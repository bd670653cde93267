//! Swings, and the one damage function.

use waystone_core::inventory::Place;
use waystone_core::{
    Angle, Command, Event, EventKind, Gait, Input, Intent, MonsterId, Refusal, UnitId,
};

use crate::world::{ANN, ATTACK, BOB, SECOND, World, count, hits, id, m, mm, monster, wear};

const DUMMY: &str = "spawn = [{ monster = 'dummy', at = [0, 20] }]";

/// A world where Ann stands beside a monster that strikes for `damage` every second.
fn beaten(damage: u32, worn: &[&str]) -> World {
    let mut world = World::new(&format!(
        "monster = [{{ id = 'brute', wander = 0, attack = {{ damage = {damage}, swing_ms = 1000 }} }}]
        spawn = [{{ monster = 'brute', at = [0, 20] }}]
        item = [{{ id = 'aegis', equip = {{ slot = 'off_hand', shield = 15 }} }}]"
    ));
    world.join_with("ann", m(0, 19), |ann, content| {
        worn.iter().for_each(|item| wear(ann, content, item))
    });
    world
}

#[test]
fn a_swing_lands_partway_through_and_holding_attack_swings_again() {
    let mut world = World::new(DUMMY);
    world.join_armed("ann", m(0, 19));
    assert_eq!(count(&world.hold(ANN, ATTACK), EventKind::Swung), 1);
    assert_eq!([(); 3].map(|()| world.until(EventKind::Hit)), [18, 40, 40]);
    world.hold(ANN, Intent::default());
    assert_eq!(hits(&world.wait(5 * SECOND)), []);
}

#[test]
fn a_hit_is_a_record_of_who_struck_whom_where_and_how_hard() {
    let mut world = World::new(DUMMY);
    world.join_armed("ann", m(0, 19));
    let (instigator, target) = (UnitId::Player(ANN), monster(1));
    let hit = Event::Hit { instigator, target, at: m(0, 20), damage: 15, absorbed: 0, health: 985 };
    assert!(world.swing(ANN).contains(&hit));
}

#[test]
fn a_swing_reaches_as_far_as_its_weapon() {
    for (z, landed) in [(18_401, 1), (18_399, 0)] {
        let mut world = World::new(DUMMY);
        world.join_armed("ann", mm(0, z));
        let events = world.swing(ANN);
        assert_eq!((hits(&events).len(), count(&events, EventKind::Missed)), (landed, 1 - landed));
    }
}

#[test]
fn a_swing_takes_the_picked_monster_if_in_reach_and_else_the_nearest_living_one() {
    let mut world = World::new(
        "spawn = [{ monster = 'dummy', at = [0, 23] }, { monster = 'dummy', at = [1.5, 20] },
            { monster = 'dummy', at = [-1, 20] }, { monster = 'mouse', at = [0, 20.5] }]",
    );
    world.join_armed("ann", m(0, 20));
    for (picked, struck) in [(None, 4), (None, 3), (Some(2), 2), (Some(1), 3), (Some(4), 3)] {
        world.tell(ANN, Command::Target(picked.map(MonsterId))).unwrap();
        assert_eq!(hits(&world.swing(ANN)), [(monster(struck), 15)], "{picked:?}");
    }
    for missing in [0, 5] {
        assert_eq!(
            world.tell(ANN, Command::Target(Some(MonsterId(missing)))),
            Err(Refusal::NoSuchMonster)
        );
    }
}

#[test]
fn a_swing_misses_a_target_that_is_no_longer_there() {
    let mut world = World::new(DUMMY);
    world.join_armed("ann", m(0, 19));
    world.hold(ANN, ATTACK);
    world.hold(ANN, Intent::going(Gait::Walk, Angle::NORTH));
    assert_eq!(world.until(EventKind::Missed), 17);
    assert_eq!(world.monster(1).condition.health, 1_000);
}

#[test]
fn a_blow_is_the_weapons_damage_plus_5_a_level_plus_worn_damage() {
    let ring = "item = [{ id = 'ring', equip = { slot = 'off_hand', damage = 3 } }]";
    let mut world = World::new(&format!("{DUMMY}\n{ring}"));
    world.join_with("ann", m(0, 19), |ann, content| {
        ann.sheet.experience = 300;
        wear(ann, content, "sword");
        wear(ann, content, "ring");
    });
    assert_eq!(hits(&world.swing(ANN)), [(monster(1), 15 + 10 + 3)]);
    world.tell(ANN, Command::Cast(id("thrust"))).unwrap();
    assert_eq!(hits(&world.wait(SECOND)), [(monster(1), 35 + 10 + 3)]);
    world
        .tell(ANN, Command::Move { from: world.find(ANN, "sword"), to: Place::Bag(0), count: 0 })
        .unwrap();
    assert_eq!(hits(&world.swing(ANN)), [(monster(1), 5 + 10 + 3)]);
}

#[test]
fn armour_comes_off_a_blow_down_to_1() {
    for (blow, worn, dealt) in
        [(5, &[][..], 5), (5, &["cap", "tunic"], 3), (2, &["cap", "tunic"], 1), (0, &["cap"], 1)]
    {
        assert_eq!(hits(&beaten(blow, worn).wait(SECOND)), [(UnitId::Player(ANN), dealt)]);
    }
}

#[test]
fn the_shield_takes_what_it_can_the_rest_comes_off_health_and_neither_goes_below_0() {
    let after = |world: &mut World| (world.until(EventKind::Hit), world.vitals(ANN)).1;
    let mut world = beaten(15, &[]);
    assert_eq!([(); 3].map(|()| after(&mut world)), [(100, 5), (90, 0), (75, 0)]);
    assert_eq!(after(&mut beaten(15, &["aegis"])), (100, 20));
    assert_eq!(after(&mut beaten(119, &[])), (1, 0));
    assert_eq!(after(&mut beaten(500, &[])), (0, 0));
}

#[test]
fn a_shield_refills_after_8_s_unhurt_and_health_does_not() {
    let mut world = beaten(30, &[]);
    world.until(EventKind::Hit);
    world.until(EventKind::Hit);
    world.hold(ANN, Intent::going(Gait::Walk, Angle::WEST));
    assert_eq!(world.until(EventKind::Shielded), 8 * SECOND - 1);
    assert_eq!(world.vitals(ANN), (60, 20));
}

#[test]
fn a_monster_kind_can_have_armour_and_a_shield_that_refills() {
    let mut world = World::new(
        "monster = [{ id = 'golem', armour = 3, shield = 10, wander = 0 }]
        spawn = [{ monster = 'golem', at = [0, 20] }]",
    );
    world.join_armed("ann", m(0, 19));
    let vitals =
        |world: &World| (world.monster(1).condition.health, world.monster(1).condition.shield);
    world.swing(ANN);
    assert_eq!(vitals(&world), (48, 0));
    world.wait(8 * SECOND);
    assert_eq!(vitals(&world), (48, 10));
}

#[test]
fn two_blows_in_one_tick_land_in_the_order_of_ids_and_the_kill_pays_once() {
    let mut world = World::new("spawn = [{ monster = 'mouse', at = [0, 20] }]");
    world.join_armed("ann", m(0, 19));
    world.join_armed("bob", m(0, 21));
    world.step([Input::Intent(BOB, ATTACK), Input::Intent(ANN, ATTACK)]);
    let events = world.wait(5 * SECOND);
    assert_eq!((hits(&events).len(), count(&events, EventKind::Died)), (1, 1));
    let paid = |player| {
        (world.sheet(player).experience, world.sheet(player).gold, world.has(player, "cap"))
    };
    assert_eq!([ANN, BOB].map(paid), [(50, 7, 1), (0, 0, 0)]);
}

#[test]
fn changing_weapons_in_a_swing_gains_nothing() {
    let mut world = World::new(DUMMY);
    world.join_armed("ann", m(0, 19));
    world.give(ANN, "blade", 1);
    let rolled = world.sheet(ANN).bag.get(Place::Bag(0)).unwrap().rolls.values().sum::<i32>();
    world.hold(ANN, ATTACK);
    world
        .tell(ANN, Command::Move { from: Place::Bag(0), to: world.find(ANN, "sword"), count: 0 })
        .unwrap();
    assert_eq!(
        hits(&world.wait(3 * SECOND)),
        [15, 20 + rolled as u32].map(|damage| (monster(1), damage))
    );
}
