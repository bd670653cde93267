//! What a fight costs on the wire, and what goes first when there is not room for all of it.

use waystone_core::bot::Profile;
use waystone_core::{Command, Event, Point, Projectile, Scope};

use super::arena;
use super::stage::Land;
use crate::sim::Sim;
use crate::{Conditions, measure};

#[test]
fn a_projectile_is_sent_once_and_costs_nothing_in_flight() {
    let bolt = r#"
[[skill]]
id = "bolt"
innate = true
cast_ms = 100
lands_ms = 100
reach = 30
shape = { projectile = 10 }
effects = [{ damage = 1 }]
"#;
    let mut sim = Sim::staged(1, bolt);
    let (alice, bob) = (sim.guest("alice"), sim.distant_guest("bob", Land::Open));
    let bytes_in_two_seconds = |sim: &mut Sim| {
        let before = sim.players[bob].remote.traffic().received;
        sim.run(2000);
        sim.players[bob].remote.traffic().received - before
    };
    let seen = |sim: &mut Sim| sim.client(bob).view(Scope::Zone).unwrap().entities;
    // By then the server sends Bob a part only when it has news.
    sim.run(4000);
    let idle = bytes_in_two_seconds(&mut sim);

    sim.send(alice, Command::Cast("bolt".parse().unwrap()));
    sim.within(1000, |sim| !seen(sim).is_empty());
    assert_eq!(bytes_in_two_seconds(&mut sim), idle);
    let id = sim.id(bob);
    let truth = sim.realm().view(id, Scope::Zone).unwrap();
    assert_eq!(truth.entities_of::<Projectile>().count(), 1);
    assert_eq!(seen(&mut sim), truth.entities);
    sim.within(1500, |sim| seen(sim).is_empty());
}

#[test]
fn a_monsters_last_words_go_ahead_of_more_blows_than_fit() {
    let rows = r#"
[[skill]]
id = "quake"
innate = true
shape = { circle = 20 }
effects = [{ damage = 1 }]

[[monster]]
id = "post"
statuses = ["planted"]

[[monster]]
id = "crier"
statuses = ["planted"]
rule = [{ when = "hit", do = [{ say = "You will hear more of this." }, { despawn = true }] }]
"#;
    let mut sim = Sim::staged(1, rows);
    let (alice, bob) = (sim.guest("alice"), sim.guest("bob"));
    for (x, kind) in (-10..).zip(["post"; 20].into_iter().chain(["crier"])) {
        sim.spawn_by(alice, kind, Point::metres(x, 10));
    }
    sim.order(alice, Command::Cast("quake".parse().unwrap()));
    sim.run(1000);
    let hits = |player| sim.events(player).filter(|it| matches!(it, Event::Hit { .. })).count();
    assert!(hits(alice) == 21 && (1..20).contains(&hits(bob)), "{}", hits(bob));
    assert!(matches!(sim.events(bob).next(), Some(Event::MonsterSaid { .. })));
}

#[test]
fn a_hundred_players_at_a_boss_get_under_sixteen_kilobytes_in_every_second() {
    let conditions = Conditions::new(Profile::Dungeon, 100);
    let conditions = Conditions { content: arena(), at_boss: true, delay_ms: 75, ..conditions };
    let measured = measure(&Conditions { warm_up_seconds: 6, seconds: 6, ..conditions }).unwrap();
    assert!(measured.hits > 300 && measured.down_bytes_per_second_peak < 16_000, "{measured:?}");
}

#[test]
fn a_party_of_classes_in_a_dungeon_gets_under_two_kilobytes_a_second() {
    let conditions = Conditions::new(Profile::Dungeon, 5);
    let conditions = Conditions { content: arena(), delay_ms: 75, ..conditions };
    let measured = measure(&Conditions { warm_up_seconds: 15, seconds: 20, ..conditions }).unwrap();
    assert!(measured.hits > 50 && measured.rollbacks > 0 && measured.desyncs == 0, "{measured:?}");
    assert!(measured.down_bytes_per_second_most < 2000, "{measured:?}");
}
