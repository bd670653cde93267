//! Whatever can be hurt can answer.

use waystone_core::content::Pace;
use waystone_core::{
    Command, Edit, EvadeReason, Event, EventKind, Input, Intent, Mobility, MonsterId, Refusal,
    UnitId,
};

use crate::world::{ANN, ATTACK, BOB, SECOND, World, count, hits, id, m, monster};

const ARCHERY: &str = "player.unarmed = { damage = 1, reach = 15, swing_ms = 500, lands_ms = 50 }
    spawn = [{ monster = 'skeleton', at = [0, 30] }]";

/// Ann has shot the skeleton once, from 10 m.
fn shot() -> World {
    let mut world = World::new(ARCHERY);
    world.join("ann", m(0, 20));
    world.hold(ANN, ATTACK);
    assert_eq!(hits(&world.hold(ANN, Intent::default())), [(monster(1), 1)]);
    world
}

fn reasons(events: &[Event]) -> Vec<EvadeReason> {
    let reason = |event: &Event| match *event {
        Event::Evading { reason, .. } => Some(reason),
        _ => None,
    };
    events.iter().filter_map(reason).collect()
}

#[test]
fn a_monster_follows_as_far_as_the_blow_came_from_and_its_own_reach() {
    let mut world = shot();
    let events = [world.run_to(ANN, m(0, 19)), world.wait(6 * SECOND)].concat();
    assert!(reasons(&events).is_empty() && !hits(&events).is_empty());
    assert_eq!(reasons(&world.run_to(ANN, m(0, 18))), [EvadeReason::Leashed]);
}

#[test]
fn a_monster_turns_on_one_beyond_its_leash_as_they_take_aim_and_not_before() {
    let mut world = World::new(ARCHERY);
    world.join("ann", m(0, 25));
    assert_eq!(count(&world.wait(SECOND), EventKind::Engaged), 0);
    let events = world.hold(ANN, ATTACK);
    assert_eq!((count(&events, EventKind::Engaged), hits(&events)), (1, vec![]));
}

#[test]
fn nothing_hurts_or_aims_at_a_monster_on_its_way_home() {
    let mut world = shot();
    world.wait(6 * SECOND);
    world.run_to(ANN, m(0, 18));
    assert!(world.field().details(monster(1)).evading);
    assert_eq!(world.tell(ANN, Command::Cast(id("thrust"))), Err(Refusal::NoTarget));
    let events = [world.hold(ANN, ATTACK), world.wait(SECOND)].concat();
    assert!(hits(&events).is_empty() && count(&events, EventKind::Missed) > 0);
    world.until(EventKind::CameHome);
    assert!(!hits(&world.wait(SECOND)).is_empty());
}

#[test]
fn a_monster_that_gets_no_nearer_gives_up_instead_of_dying_for_nothing() {
    let mut world = shot();
    world.edit(Edit::SetMobility(monster(1), Some(Mobility::at(Pace::default())))).unwrap();
    world.hold(ANN, ATTACK);
    assert_eq!(reasons(&world.wait(9 * SECOND)), []);
    assert_eq!(reasons(&world.wait(SECOND)), [EvadeReason::Unreachable]);
}

#[test]
fn a_monster_whose_target_goes_turns_to_another_attacker_and_gives_up_after_the_last() {
    let mut world = shot();
    world.join("bob", m(2, 20));
    world.hold(BOB, ATTACK);
    world.hold(BOB, Intent::default());
    assert_eq!(world.field().quarry(MonsterId(1)), Some(ANN));
    world.leave(ANN);
    assert_eq!(world.field().quarry(MonsterId(1)), Some(BOB));
    assert_eq!(reasons(&world.step([Input::Leave(BOB)])), [EvadeReason::TargetGone]);
}

#[test]
fn two_archers_cannot_keep_a_monster_running_between_them() {
    let mut world = World::new(ARCHERY);
    world.join("ann", m(-10, 30));
    world.join("bob", m(10, 30));
    let mut events = [world.hold(ANN, ATTACK), world.wait(4), world.hold(BOB, ATTACK)].concat();
    events.extend(world.wait(4 * SECOND));
    assert!(hits(&events).contains(&(UnitId::Player(ANN), 5)));
    // Its answer has landed, so Bob draws it off once he has the most threat.
    world.hold(ANN, Intent::default());
    world.run_to(BOB, m(4, 30));
    events = [world.hold(BOB, ATTACK), world.wait(11 * SECOND)].concat();
    assert!(hits(&events).contains(&(UnitId::Player(BOB), 5)) && reasons(&events).is_empty());
}

#[test]
fn a_dungeon_monster_does_not_keep_its_wounds_while_its_attacker_rests_outside() {
    let mut world = World::new(
        "player.unarmed = { damage = 1, reach = 15, swing_ms = 500, lands_ms = 50 }
        spawn = [{ monster = 'skeleton', land = 'pit', at = [-10, -10] }]",
    );
    world.join("ann", m(0, 0));
    world.run_to(ANN, m(12, 0));
    world.wait(2 * SECOND);
    world.hold(ANN, ATTACK);
    assert_eq!(hits(&world.wait(1)).len(), 1);
    assert_eq!(reasons(&world.run_to(ANN, m(0, -10))), [EvadeReason::TargetGone]);
}
