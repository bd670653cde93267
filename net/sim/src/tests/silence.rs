//! On a link that loses nothing, a tick with no news costs no datagram, and news is not delayed.

use std::collections::BTreeSet;

use net_proto::Proof;
use waystone_core::bot::{Bot, Profile};
use waystone_core::{Angle, Command, Event, Gait, Intent, Point, Scope, Tick};

use super::ATLAS;
use super::stage::{Land, turret};
use super::yard::{USE_FIRST_PROP, yard};
use crate::network::LinkConditions;
use crate::sim::Sim;
use crate::{Conditions, measure};

/// Long enough for a client to trust its link.
const SETTLING_MS: u32 = 6000;

/// Alice, and Bob so many metres east of her.
fn pair(metres: i16, rows: &str) -> (Sim, usize, usize) {
    let mut sim = Sim::staged(1, rows);
    sim.place("alice", Point::metres(-30, 0));
    sim.place("bob", Point::metres(metres - 30, 0));
    let (alice, bob) = (sim.guest("alice"), sim.guest("bob"));
    sim.run(SETTLING_MS);
    (sim, alice, bob)
}

/// How many go up and down in a second.
fn datagrams(sim: &mut Sim) -> [u64; 2] {
    let before = sim.env.network.datagrams();
    sim.run(1000);
    [0, 1].map(|way| sim.env.network.datagrams()[way] - before[way])
}

/// How many ticks each of Bob's turns waits before Alice is sent it.
fn waits(metres: i16) -> Vec<u32> {
    let (mut sim, alice, bob) = pair(metres, "");
    let id = sim.unit_id(bob);
    let wait = |turn: u16| {
        let yaw = Angle(turn % 2 * 0x8000 + turn);
        sim.run(400 + 50 * u32::from(turn));
        sim.client(bob).set_intent(Intent::going(Gait::Walk, yaw));
        sim.within(500, |sim| sim.unit(bob).body.yaw == yaw);
        let turned = sim.realm().tick();
        let seen = |sim: &mut Sim| sim.client(alice).confirmed_view(Scope::Zone).unwrap();
        sim.within(500, |sim| seen(sim).1.unit(id).unwrap().body.yaw == yaw);
        seen(&mut sim).0.since(turned).0
    };
    (1..=8).map(wait).collect()
}

#[test]
fn with_no_news_each_end_sends_five_datagrams_a_second() {
    for land in [Land::Open, Land::Dungeon] {
        let mut sim = Sim::staged(1, "");
        let alice = sim.distant_guest("alice", land);
        assert_eq!(datagrams(&mut sim)[1], 20, "{land:?}");
        sim.client(alice).set_intent(Intent::going(Gait::Walk, Angle::SOUTH));
        sim.run(SETTLING_MS);
        let before = sim.client(alice).stats();
        assert_eq!(datagrams(&mut sim), [5, 5], "{land:?}");
        assert_eq!(sim.client(alice).stats(), before);
    }
}

#[test]
fn a_turn_within_44_m_is_sent_at_once_and_a_further_one_within_three_ticks() {
    assert_eq!([10, 40].map(waits), [[0; 8]; 2]);
    assert_eq!(waits(60).into_iter().max(), Some(3));
}

#[test]
fn one_lost_snapshot_ends_the_silence_until_the_link_is_trusted_again() {
    let mut sim = Sim::staged(1, "");
    let alice = sim.guest("alice");
    sim.run(SETTLING_MS);
    sim.players[alice].set_link(LinkConditions::steady(10, 100));
    sim.run(200);
    sim.players[alice].set_link(LinkConditions::steady(10, 0));
    sim.run(1000);
    assert_eq!(datagrams(&mut sim), [10, 20]);
    sim.run(SETTLING_MS);
    assert_eq!(datagrams(&mut sim), [5, 5]);
}

#[test]
fn a_turn_that_is_lost_in_the_silence_is_made_good() {
    let (mut sim, alice, bob) = pair(10, "");
    sim.players[alice].set_link(LinkConditions::steady(10, 100));
    sim.client(bob).set_intent(Intent::going(Gait::Walk, Angle::SOUTH));
    sim.run(200);
    sim.players[alice].set_link(LinkConditions::steady(10, 0));
    let id = sim.unit_id(bob);
    let has_him = |sim: &mut Sim| {
        let (_, view) = sim.client(alice).confirmed_view(Scope::Zone).unwrap();
        view.unit(id).unwrap().body == sim.unit(bob).body
    };
    assert!(!has_him(&mut sim));
    sim.within(400, has_him);
}

#[test]
fn each_tick_that_changes_what_is_near_has_a_snapshot() {
    let props = [("lever", [22.0, 0.0], [1.0, 1.0]), ("door", [10.0, 4.5], [8.0, 1.0])];
    let bolt = "[[skill]]\nid = \"trick\"\nreach = 30\nshape = { projectile = 10 }\neffects = [{ damage = 1 }]";
    let rows = [&yard(&props), &turret("{ every_ms = 1_350 }"), bolt].concat();
    for land in [Land::Open, Land::Dungeon] {
        let mut sim = Sim::staged(1, &rows);
        let (alice, bob) =
            (sim.distant_guest("alice", land), sim.builder("bob", Point::metres(20, 0)));
        sim.spawn_by(alice, "turret", Point::metres(-12, 0));
        sim.run(SETTLING_MS);
        let (id, first) = (sim.id(alice), sim.realm().tick());
        let (mut news, mut sent, mut last) = (BTreeSet::new(), BTreeSet::new(), None);
        for step in 0..2000 {
            match step {
                300 | 510 | 720 | 930 => _ = sim.send(bob, USE_FIRST_PROP),
                1410 => sim.client(bob).leave(),
                _ => {}
            }
            sim.step(|_, world| {
                let (tick, view) =
                    (world.realm().tick(), world.realm().view(id, Scope::Cells).unwrap());
                let units = Vec::from_iter(view.units.iter().map(|unit| unit.id));
                // A dungeon's client foresees all but the blows, which it shows once they are confirmed.
                let now = (land == Land::Open).then_some((units, view.entities));
                let is_hit =
                    world.realm().events().iter().any(|it| matches!(it.event, Event::Hit { .. }));
                news.extend(
                    (last.replace(now.clone()).is_some_and(|was| was != now) || is_hit)
                        .then_some(tick),
                );
            })
            .unwrap();
            sent.extend(sim.client(alice).confirmed_tick().filter(|&tick| tick > first));
        }
        news.retain(|tick| Some(tick) < sent.last());
        assert!(news.len() >= 6 && sent.len() < 120, "{land:?}: {news:?} {sent:?}");
        assert_eq!(Vec::from_iter(news.difference(&sent)), [] as [&Tick; 0], "{land:?}");
    }
}

#[test]
fn the_blows_of_a_tick_with_no_part_are_not_lost() {
    let quake = r#"
[[skill]]
id = "quake"
innate = true
cooldown_ms = 50
shape = { circle = 20 }
effects = [{ damage = 1 }]

[[monster]]
id = "post"
health = 1000
statuses = ["planted"]
"#;
    let (mut sim, alice, bob) = pair(30, quake);
    sim.spawn_by(bob, "post", Point::metres(5, 0));
    // It now sends each client every other tick.
    sim.world().server().set_load_shedding(4);
    for cast in 0..4 {
        sim.send(bob, Command::Cast("quake".parse().unwrap()));
        sim.run(2000 + 50 * cast);
    }
    let hits = |player| sim.events(player).filter(|it| matches!(it, Event::Hit { .. })).count();
    assert!(hits(bob) >= 4);
    assert_eq!(hits(alice), hits(bob));
}

#[test]
fn roaming_bots_see_each_other_as_soon_and_as_exactly_when_datagrams_are_saved() {
    let [every_tick, quiet] = [true, false].map(|every_tick| {
        let (content, conditions) =
            ((**ATLAS.content()).clone(), Conditions::new(Profile::Crowd, 12));
        measure(&Conditions { content, delay_ms: 50, seconds: 10, every_tick, ..conditions })
            .unwrap()
    });
    assert!(every_tick.down_datagrams_per_second >= 20.0 && quiet.down_datagrams_per_second < 14.0);
    assert!(quiet.decision_ms_p99 > 0 && quiet.decision_ms_p99 <= every_tick.decision_ms_p99);
    assert_eq!((quiet.error_mm_mean, quiet.corrections), (0, 0));
}

#[test]
fn a_light_client_says_and_is_sent_just_what_a_whole_one_is() {
    let [light, whole] = [true, false].map(|is_light| {
        let mut sim = Sim::with_one_world();
        for number in 1..=6 {
            let bot = Bot::new(Profile::Crowd, 1, "bot", number).unwrap();
            sim.add_bot(0, bot, Proof::Guest, LinkConditions::steady(30, number % 2 * 5));
            sim.client(number as usize - 1).set_light(is_light);
        }
        sim.run(10_000);
        let traffic = Vec::from_iter(sim.players.iter().map(|player| player.remote.traffic()));
        let units = sim.client(0).view(Scope::Zone).unwrap().units.len();
        (units, (traffic, sim.realm().hash()))
    });
    assert!(light.0 == 1 && whole.0 >= 6);
    assert_eq!(light.1, whole.1);
}
