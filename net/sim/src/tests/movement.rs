use net_proto::Proof;
use waystone_core::bot::{Bot, Profile};
use waystone_core::{Angle, Gait, Intent, Rng, Scope, Tick, UnitId};

use crate::invariants::converge;
use crate::network::LinkConditions;
use crate::sim::Sim;
use crate::{Conditions, measure, ms};

fn crowd(delay_ms: u32, loss_percent: u32) -> Conditions {
    let conditions = Conditions::new(Profile::Crowd, 12);
    Conditions { delay_ms, loss_percent, warm_up_seconds: 3, seconds: 20, ..conditions }
}

fn roaming(delay_ms: u32, loss_percent: u32) -> crate::Measured {
    measure(&crowd(delay_ms, loss_percent)).unwrap()
}

/// How many ticks ahead of the server's a client's clock is.
fn lead(sim: &mut Sim, player: usize) -> i64 {
    sim.client(player).tick().0 as i64 - sim.realm().tick().0 as i64
}

#[test]
fn with_round_trips_of_150_ms_movement_needs_no_correction() {
    let measured = roaming(75, 0);
    assert!(measured.units_compared > 1000);
    assert_eq!(measured.corrections, 0);
    assert!(measured.error_cm_p99 <= 10, "{measured:?}");
}

#[test]
fn loss_ages_the_world_by_two_ticks_at_most_and_nothing_blinks() {
    let clean = measure(&Conditions { every_tick: true, ..crowd(50, 0) }).unwrap();
    let lossy = roaming(50, 10);
    assert!(lossy.world_age_ms_p99 > clean.world_age_ms_p99);
    assert!(lossy.world_age_ms_p99 <= clean.world_age_ms_p99 + 100, "{lossy:?} {clean:?}");
    assert_eq!(lossy.blinks, 0);
}

#[test]
fn under_loss_few_turns_come_too_late() {
    // Twelve bots turn about 240 times. One in ten is lost on its way up, and one on its way down.
    let corrections = roaming(50, 10).corrections;
    assert!((1..12).contains(&corrections), "{corrections}");
}

#[test]
fn a_client_is_sent_its_own_cells_and_nothing_further() {
    let mut sim = Sim::with_one_world();
    let alice = sim.guest("alice");
    sim.client(alice).set_intent(Intent::going(Gait::Run, Angle::default()));
    let mut seen = std::collections::BTreeSet::new();
    sim.run_until(ms(40_000), |sim| {
        let (_, view) = sim.client(alice).confirmed_view(Scope::Zone).unwrap();
        let eye = view.my_unit().unwrap().body.position;
        assert!(view.units.iter().all(|unit| Scope::Cells.holds(eye, unit.body.position)));
        seen.extend(view.units.iter().map(|unit| unit.id));
        false
    })
    .unwrap();
    let id = sim.id(alice);
    assert!((4..sim.realm().zone_of(id).unwrap().units().count()).contains(&seen.len()));
}

#[test]
fn a_client_whose_clock_runs_fast_moves_no_faster() {
    let mut sim = Sim::with_one_world();
    let alice = sim.guest("alice");
    sim.players[alice].skew_ppm = 4_000_000;
    sim.client(alice).set_intent(Intent::going(Gait::Run, Angle::default()));
    let start = sim.unit(alice).body.position;
    sim.run(3000);
    let metres = sim.unit(alice).body.position.distance(start).to_metres();
    assert!((1.0..=3.0 * 3.1 + 0.01).contains(&metres), "{metres}");
}

#[test]
fn the_clock_settles_within_two_ticks_under_skew_and_after_stalls() {
    for skew_ppm in [-500, 500] {
        let mut sim = Sim::with_one_world();
        let alice = sim.guest("alice");
        sim.players[alice].skew_ppm = skew_ppm;
        sim.run(3000);
        let settled = lead(&mut sim, alice);
        assert!((0..=2).contains(&settled), "{settled}");
        // Left alone, it would drift by three ticks in all.
        for round in 0..10 {
            let until = sim.env.now + ms(2000);
            match round {
                2 => sim.players[alice].frozen_until = until,
                4 => sim.hosts[0].frozen_until = until,
                _ => {}
            }
            sim.run(4000);
            sim.run_until(ms(26_000), |sim| {
                assert!((lead(sim, alice) - settled).abs() <= 2, "round {round}");
                false
            })
            .unwrap();
            assert_eq!(lead(&mut sim, alice), settled, "round {round}");
        }
        assert_eq!(sim.client(alice).stats().reconnects, 0);
    }
}

#[test]
fn views_agree_across_the_wrap_of_sixteen_and_of_thirty_two_bits() {
    for bits in [16, 32] {
        let mut sim = Sim::from_tick(Tick((1 << bits) - 100));
        let (alice, guest_in_dungeon) = (sim.guest("alice"), sim.guest_in_dungeon("bob"));
        let mut rng = Rng::new(1, 0);
        for _ in 0..30 {
            sim.client(alice).set_intent(Intent::going(Gait::Walk, rng.angle()));
            sim.client(guest_in_dungeon).set_intent(Intent::going(Gait::Walk, rng.angle()));
            sim.run(300);
        }
        assert!(sim.realm().tick().0 > 1 << bits);
        converge(&mut sim).unwrap();
        assert_eq!(
            sim.client(alice).stats().reconnects + sim.client(guest_in_dungeon).stats().desyncs,
            0
        );
    }
}

#[test]
#[ignore = "simulates an hour"]
fn a_unit_that_idles_for_over_two_to_the_sixteen_ticks_is_still_seen_to_move() {
    let mut sim = Sim::with_one_world();
    let (idler, watcher) = (sim.guest("idler"), sim.guest("watcher"));
    sim.add_bot(
        0,
        Bot::new(Profile::Twitch, 1, "bot", 1).unwrap(),
        Proof::Guest,
        LinkConditions::steady(20, 5),
    );
    sim.run(67_000 * 50);
    sim.client(idler).set_intent(Intent::going(Gait::Walk, Angle::default()));
    sim.run(1000);
    let (id, truth) = (sim.id(idler), sim.unit(idler).body);
    let seen =
        sim.client(watcher).view(Scope::Zone).unwrap().unit(UnitId::Player(id)).unwrap().body;
    assert_eq!(seen.motion, truth.motion);
    converge(&mut sim).unwrap();
    assert!(sim.players.iter().all(|player| player.remote.client.stats().reconnects == 0));
}

#[test]
fn an_overloaded_server_sends_half_the_datagrams_and_everyone_plays_on() {
    let received = [1, 8].map(|level| {
        let mut sim = Sim::with_one_world();
        let (alice, bob) = (sim.guest("alice"), sim.guest_in_dungeon("bob"));
        for number in 1..=10 {
            let bot = Bot::new(Profile::Crowd, 1, "bot", number).unwrap();
            sim.add_bot(0, bot, Proof::Guest, LinkConditions::steady(20, 0));
        }
        [alice, bob].into_iter().for_each(|player| sim.client(player).want_every_tick(true));
        sim.run(2000);
        sim.world().server().set_load_shedding(level);
        let before = [alice, bob].map(|player| sim.players[player].remote.traffic());
        sim.run(10_000);
        let after = [alice, bob].map(|player| sim.players[player].remote.traffic());
        converge(&mut sim).unwrap();
        assert!(sim.players.iter().all(|player| player.remote.client.stats().reconnects == 0));
        [0, 1].map(|index| after[index].received - before[index].received)
    });
    assert!((0..2).all(|index| received[1][index] * 10 < received[0][index] * 7), "{received:?}");
}
