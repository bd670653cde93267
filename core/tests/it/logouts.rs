//! Logging out gains nothing.

use waystone_core::{Command, Cooldown, Event, EventKind, Input, Intent, Refusal, Rules, Ticks};

use crate::world::{ANN, ATTACK, BASE, BOB, SECOND, World, count, game, hits, m};

/// A skeleton is after Ann.
fn in_a_fight(more: &str) -> World {
    let mut world =
        World::new(&format!("spawn = [{{ monster = 'skeleton', at = [0, 30] }}]\n{more}"));
    world.join_armed("ann", m(0, 29));
    world
}

#[test]
fn a_player_in_a_fight_stays_for_the_time_that_content_sets() {
    for (more, ticks) in [("", 200), ("world.logout_wait_ms = 1500", 30)] {
        let mut world = in_a_fight(more);
        let delayed = Event::LogoutDelayed { player: ANN, wait: Ticks(ticks) };
        assert!(world.step([Input::LogOut(ANN)]).contains(&delayed));
        // Asking again does not start the wait again.
        world.step([Input::LogOut(ANN)]);
        assert_eq!(world.until(EventKind::Left), ticks - 1);
    }
}

#[test]
fn a_player_goes_at_once_with_no_fight_no_wait_or_when_made_to() {
    let mut at_peace = World::new("");
    at_peace.join("ann", m(0, 29));
    for (mut world, input) in [
        (at_peace, Input::LogOut(ANN)),
        (in_a_fight("world.logout_wait_ms = 0"), Input::LogOut(ANN)),
        (in_a_fight(""), Input::Leave(ANN)),
    ] {
        assert_eq!(count(&world.step([input]), EventKind::Left), 1);
    }
}

#[test]
fn an_intent_calls_a_logout_off() {
    let mut world = in_a_fight("");
    world.step([Input::LogOut(ANN)]);
    world.hold(ANN, Intent::default());
    assert_eq!(count(&world.wait(11 * SECOND), EventKind::Left), 0);
}

#[test]
fn one_who_dies_while_logging_out_is_saved_with_the_whole_wait_still_to_serve() {
    let mut world = in_a_fight("player = { health = 5, shield = 0 }");
    let events = [world.step([Input::LogOut(ANN)]), world.wait(2 * SECOND)].concat();
    let saved = events.into_iter().find_map(|event| match event {
        Event::Left { character, .. } => Some(*character),
        _ => None,
    });
    world.wait(20 * SECOND);
    let ann = world.rejoin(saved.unwrap());
    assert!(!world.unit(ann).is_alive());
    assert_eq!(world.tell(ann, Command::Respawn), Err(Refusal::TooSoon(Ticks(198))));
    world.wait(197);
    world.tell(ann, Command::Respawn).unwrap();
}

#[test]
fn a_relog_does_not_hurry_the_next_swing() {
    let mut world = World::new("spawn = [{ monster = 'dummy', at = [0, 30] }]");
    world.join_armed("ann", m(0, 29));
    world.hold(ANN, ATTACK);
    world.until(EventKind::Hit);
    let saved = world.leave(ANN);
    let ann = world.rejoin(saved);
    world.hold(ann, ATTACK);
    // Three ticks of the sword's forty have passed.
    assert_eq!(hits(&world.wait(36)), []);
    assert_eq!(hits(&world.wait(1)).len(), 1);
}

#[test]
fn leaving_the_party_is_no_way_out_of_a_fight_in_its_dungeon() {
    let mut world = World::new("spawn = [{ monster = 'skeleton', land = 'pit', at = [10, -10] }]");
    world.join("ann", m(0, 0));
    world.join("bob", m(0, 0));
    world.form_party(ANN, BOB);
    world.run_to(ANN, m(12, 0));
    world.run_to(ANN, m(9, -10));
    assert_eq!(world.tell(ANN, Command::PartyLeave), Err(Refusal::InAFight));
    world.run_to(ANN, m(4, -10));
    world.tell(ANN, Command::PartyLeave).unwrap();
    world.wait(2);
    assert_eq!(world.place(ANN), "field (12, 3)");
}

#[test]
fn no_gate_takes_a_player_who_is_waiting_out_a_fight() {
    let mut world = World::new(
        "player.unarmed = { reach = 15, swing_ms = 500, lands_ms = 50 }
        spawn = [{ monster = 'skeleton', land = 'waste', at = [5, -22] }]",
    );
    world.join("ann", m(0, -8));
    world.run_to(ANN, m(0, -10));
    world.run_to(ANN, m(5, -10));
    world.hold(ANN, ATTACK);
    world.step([Input::LogOut(ANN)]);
    let events = world.wait(10 * SECOND);
    assert_eq!([EventKind::Travelled, EventKind::Left].map(|kind| count(&events, kind)), [0, 1]);
}

#[test]
fn a_world_under_rules_1_drops_the_cooldowns_that_only_later_rules_have() {
    let mut later = World::new("");
    later.join("ann", m(0, -8));
    later.run_to(ANN, m(0, -10));
    let saved = later.leave(ANN);
    assert!(saved.sheet.cooldowns.contains_key(&Cooldown::Gate));
    let mut first = World::under(Rules::FIRST, 1, game(BASE, ""));
    first.rejoin(saved);
    assert!(first.sheet(ANN).cooldowns.is_empty());
}
