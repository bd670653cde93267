use std::collections::BTreeSet;
use std::sync::Arc;

use net_proto::Proof;
use net_server::engine::{Progress, Startup};
use waystone_core::inventory::Place;
use waystone_core::{Command, Input, Tick};
use waystone_replay::{Journal, ReplayWorld, verify};

use super::durability::potions;
use crate::ms;
use crate::sim::Sim;

const DISCARD: Command = Command::Destroy { place: Place::Bag(0), count: 1 };

/// Stops a host cleanly, and for good.
fn stop(sim: &mut Sim, host: usize) {
    sim.players.iter_mut().for_each(|player| player.client().leave());
    sim.hosts[host].start_at = None;
    sim.hosts[host].process.as_mut().unwrap().world.drain();
    sim.within(1000, |sim| sim.hosts[host].process.is_none());
}

fn start(sim: &mut Sim, host: usize) -> Result<(), String> {
    (sim.hosts[host].start_at, sim.hosts[host].options.force) = (Some(sim.env.now), false);
    let started = sim.run_until(ms(4000), |sim| sim.hosts[host].process.is_some());
    sim.hosts[host].start_at.take_if(|_| started.is_err());
    started.map(|started| assert!(started))
}

#[test]
fn after_a_mistyped_folder_the_real_one_starts_again_with_what_lies_on_its_ground() {
    let mut sim = Sim::with_one_world();
    let alice = sim.guest("alice");
    sim.order(alice, Command::Drop { place: Place::Bag(0), count: 1 });
    stop(&mut sim, 0);
    sim.add_host_like(0);
    let astray = sim.log_in(1, "alice", Proof::Guest).unwrap();
    sim.order(astray, DISCARD);
    stop(&mut sim, 1);

    start(&mut sim, 0).unwrap();
    let back = sim.guest("alice");
    assert_eq!(potions(&mut sim, back), 1);
    assert_eq!(sim.client(back).view(waystone_core::Scope::Zone).unwrap().piles.len(), 1);
}

#[test]
fn after_a_kill_it_does_so_only_if_nobody_has_played_its_characters() {
    for played in [false, true] {
        let mut sim = Sim::with_one_world();
        let alice = sim.guest("alice");
        sim.run(5000);
        sim.order(alice, DISCARD);
        sim.hosts[0].start_at = None;
        sim.kill(0);
        sim.add_host_like(0);
        start(&mut sim, 1).unwrap();
        sim.log_in(1, if played { "alice" } else { "bob" }, Proof::Guest).unwrap();
        stop(&mut sim, 1);
        if played {
            assert!(start(&mut sim, 0).unwrap_err().contains("would duplicate items"));
        } else {
            start(&mut sim, 0).unwrap();
            let back = sim.guest("alice");
            assert_eq!(potions(&mut sim, back), 2);
        }
    }
}

#[test]
fn a_copy_waits_for_the_lease_and_then_the_original_is_refused_as_a_fork() {
    let mut sim = Sim::with_one_world();
    sim.run(1000);
    let (disk, journal_id) = (Arc::new(sim.hosts[0].disk.copy()), sim.hosts[0].options.journal_id);
    let copy = sim.add_host_like(0);
    (copy.disk, copy.options.journal_id) = (disk, journal_id);
    sim.run(3000);
    assert_eq!((sim.hosts[0].starts, sim.hosts[1].starts), (1, 0));

    sim.hosts[0].start_at = None;
    sim.kill(0);
    start(&mut sim, 1).unwrap();
    stop(&mut sim, 1);
    assert!(start(&mut sim, 0).unwrap_err().contains("is not of this journal"));
}

#[test]
fn a_store_from_before_the_journals_first_tick_is_refused_with_the_gap() {
    let mut sim = Sim::with_one_world();
    sim.hosts[0].options.retain_bytes = Some(1);
    sim.within(6000, |sim| sim.env.now > ms(5500));
    let backup = sim.env.store.copy_in_memory().unwrap();
    sim.within(40_000, |sim| sim.realm().tick() == Tick(650));
    stop(&mut sim, 0);
    sim.env.store = backup;
    let refusal = start(&mut sim, 0).unwrap_err();
    let gap = "has saved tick 100, and the journal reaches back only to tick 600";
    assert!(refusal.contains(gap) && refusal.contains("net-server repair"), "{refusal}");
}

#[test]
fn no_series_of_serials_is_used_twice_when_a_restored_stores_worlds_start_in_the_other_order() {
    let mut sim = Sim::with_one_world();
    sim.add_host(2, Tick(0));
    sim.run(3000);
    (0..2).for_each(|host| stop(&mut sim, host));
    let mut backup = sim.env.store.copy_in_memory().unwrap();
    for order in [[0, 1], [1, 0]] {
        sim.env.store = backup.copy_in_memory().unwrap();
        for host in order {
            start(&mut sim, host).unwrap();
            sim.run(1000);
            stop(&mut sim, host);
        }
    }
    let mut series = BTreeSet::new();
    for host in &sim.hosts {
        let note = |world: &ReplayWorld| {
            if let [Input::Reseed { series: number, .. }, ..] = world.inputs() {
                series.insert(*number);
            }
        };
        verify(&Journal::on(host.disk.clone()), note).unwrap();
    }
    assert_eq!(series.len(), 6, "{series:?}");
}

#[test]
fn a_store_that_hangs_is_reported_as_down_within_four_seconds() {
    let mut sim = Sim::with_one_world();
    let is_up = |sim: &mut Sim| {
        sim.hosts[0].settings.metrics.render().contains("store_up{world=\"world1\"} 1")
    };
    sim.run(1000);
    sim.hosts[0].process.as_mut().unwrap().store_due = sim.env.now + ms(6000);
    assert!(is_up(&mut sim));
    sim.run(4000);
    assert!(!is_up(&mut sim));
    sim.run(2500);
    assert!(is_up(&mut sim));
}

#[test]
fn a_folder_that_lost_its_journal_and_is_killed_before_it_saves_starts_again() {
    let mut sim = Sim::with_one_world();
    sim.guest("alice");
    stop(&mut sim, 0);
    sim.hosts[0].move_journal_aside();
    let mut startup = Startup::new(sim.hosts[0].disk.clone(), sim.hosts[0].options.clone());
    assert!(matches!(startup.poll(&mut sim.env.store, sim.env.now), Ok(Progress::Ready(_))));
    start(&mut sim, 0).unwrap();
}
