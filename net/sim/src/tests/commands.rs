use net_proto::{COMMAND_WINDOW, Failure, Notice, Outcome};
use waystone_core::inventory::Place;
use waystone_core::{Command, CommandKind, Event, Gait, Intent, Point, Refusal, Scope, UnitId};

use super::{ATLAS, say};
use crate::ms;
use crate::network::LinkConditions;
use crate::sim::Sim;

#[test]
fn each_command_is_applied_once_at_any_delay_and_loss() {
    for (delay_ms, loss_percent) in [(0, 0), (0, 20), (150, 10), (300, 0), (300, 20)] {
        let mut sim = Sim::with_one_world();
        let alice = sim.guest("alice");
        let link = LinkConditions::steady(delay_ms, loss_percent);
        sim.players[alice].set_link(LinkConditions {
            jitter_ms: 60,
            duplicate_percent: 20,
            ..link
        });
        let tickets = Vec::from_iter((0..40).map(|_| {
            sim.run(150);
            sim.send(alice, Command::Target(None))
        }));
        sim.within(10_000, |sim| sim.client(alice).commands_pending() == 0);
        assert!(tickets.iter().all(|&ticket| sim.outcome(alice, ticket) == Some(Outcome::Done)));
        let id = sim.id(alice);
        assert_eq!(sim.realm().commands_given(id), Some(40));
    }
}

#[test]
fn a_burst_of_400_is_throttled_and_nobody_is_dropped() {
    let mut sim = Sim::with_one_world();
    let (alice, bob) = (sim.guest("alice"), sim.guest("bob"));
    let tickets = Vec::from_iter((0..400).map(|_| sim.send(alice, Command::Target(None))));
    let before = sim.env.now;
    assert_eq!(sim.order(bob, say("still here")), Outcome::Done);
    assert!(sim.env.now - before <= ms(150));
    sim.run(2500);
    let count = |outcome| {
        tickets.iter().filter(|&&ticket| sim.outcome(alice, ticket) == Some(outcome)).count()
    };
    assert_eq!(count(Outcome::Done), COMMAND_WINDOW);
    assert_eq!(count(Outcome::Failed(Failure::Throttled)), 400 - COMMAND_WINDOW);
    assert!(sim.players.iter().all(|player| player.is_playing()));
}

#[test]
fn a_respawn_that_fails_is_reported_with_its_kind_and_can_be_asked_again() {
    let mut sim = Sim::with_one_world();
    let alice = sim.guest("alice");
    let link = sim.players[alice].link;
    sim.players[alice].set_link(LinkConditions { cut_until: sim.env.now + ms(17_000), ..link });
    let (first, second) = (sim.send(alice, Command::Respawn), sim.send(alice, Command::Respawn));
    sim.run(16_000);
    assert_eq!(sim.outcome(alice, second), Some(Outcome::Failed(Failure::AlreadyAsked)));
    assert!(sim.players[alice].notices.iter().any(|notice| matches!(
        notice,
        &Notice::Outcome(ticket, CommandKind::Respawn, Outcome::Failed(Failure::TimedOut)) if ticket == first
    )));
    sim.within(5000, |sim| sim.players[alice].is_playing());
    assert_eq!(sim.order(alice, Command::Respawn), Outcome::Refused(Refusal::NotDead));
}

#[test]
fn a_client_rejoins_mid_fight_from_a_new_address_with_one_avatar_and_its_command() {
    let mut sim = Sim::with_one_world();
    let island = ATLAS.island(ATLAS.content().world.start).unwrap();
    sim.place("alice", island.monster(waystone_core::MonsterId(1)).unwrap().0);
    let alice = sim.guest("alice");
    sim.client(alice).set_intent(Intent { attack: true, gait: Gait::Still, ..Intent::default() });
    sim.within(10_000, |sim| sim.events(alice).any(|event| matches!(event, Event::Hit { .. })));
    let id = sim.id(alice);
    sim.players[alice].change_address(&mut sim.env);
    let before = sim.env.now;
    assert_eq!(sim.order(alice, say("once")), Outcome::Done);
    assert!(sim.env.now - before < ms(1000));
    sim.within(20_000, |sim| {
        sim.events(alice).any(|event| matches!(event, Event::Died { unit: UnitId::Monster(_), .. }))
    });
    assert_eq!(sim.realm().players(), [id]);
    assert_eq!(sim.events(alice).filter(|event| matches!(event, Event::Said { .. })).count(), 1);
    assert_eq!(sim.client(alice).stats().reconnects, 1);
}

#[test]
fn what_a_player_owns_is_told_to_them_alone() {
    let mut sim = Sim::with_one_world();
    sim.place("bob", Point::MIDDLE);
    let (alice, bob) = (sim.guest("alice"), sim.guest("bob"));
    assert_eq!(
        sim.order(alice, Command::Destroy { place: Place::Bag(0), count: 1 }),
        Outcome::Done
    );
    sim.run(500);
    let destroyed = |sim: &Sim, player| {
        sim.events(player).any(|event| matches!(event, Event::Destroyed { .. }))
    };
    assert!(destroyed(&sim, alice) && !destroyed(&sim, bob));
    let view = sim.client(bob).view(Scope::Zone).unwrap();
    assert_eq!(view.me.unwrap().sheet.bag.get(Place::Bag(0)).unwrap().count, 3);
    assert!(view.island.content().monsters.values().all(|kind| kind.loot.is_empty()));
    assert!(ATLAS.content().monsters.values().all(|kind| !kind.loot.is_empty()));
}
