use net_proto::{Outcome, Status};
use waystone_core::inventory::Place;
use waystone_core::{Command, Scope, Tick};
use waystone_replay::{Journal, audit};

use super::durability::{potions, prepare_trade};
use super::{ATLAS, say};
use crate::invariants::converge;
use crate::ms;
use crate::sim::Sim;

/// Host 0 serves, and has told its clients of the rest.
fn mirrored(standbys: u32) -> Sim {
    let mut sim = Sim::new(1, ATLAS.clone()).unwrap();
    sim.add_mirrored_world(1, Tick(0), standbys);
    sim.run(3000);
    sim
}

pub(super) fn lose_host(sim: &mut Sim, host: usize) {
    sim.hosts[host].start_at = None;
    sim.hosts[host].kill(&mut sim.env, ms(0));
}

fn serving(sim: &Sim) -> Vec<usize> {
    (0..sim.hosts.len()).filter(|&host| sim.hosts[host].process.is_some()).collect()
}

pub(super) fn plays_at(sim: &Sim, player: usize, host: usize) -> bool {
    let player = &sim.players[player];
    player.is_playing() && player.remote.server() == sim.hosts[host].address
}

#[test]
fn a_lost_host_loses_no_trade_no_pile_no_party_and_no_dungeon() {
    let mut sim = mirrored(1);
    let (alice, bob, version) = prepare_trade(&mut sim);
    let carol = sim.guest_in_dungeon("carol");
    sim.order(alice, Command::PartyInvite("bob".parse().unwrap()));
    sim.order(bob, Command::PartyAccept);
    assert_eq!(sim.order(bob, Command::TradeAccept(version)), Outcome::Done);
    assert_eq!(sim.order(bob, Command::Drop { place: Place::Bag(0), count: 1 }), Outcome::Done);
    let dungeon = sim.client(carol).view(Scope::Zone).unwrap().zone;

    lose_host(&mut sim, 0);
    sim.run(2800);
    assert!(serving(&sim).is_empty());
    sim.within(1500, |sim| [alice, bob, carol].iter().all(|&who| plays_at(sim, who, 1)));
    converge(&mut sim).unwrap();
    assert_eq!((potions(&mut sim, alice), potions(&mut sim, bob)), (0, 5));
    let view = sim.client(bob).view(Scope::Zone).unwrap();
    assert_eq!((view.piles.len(), view.me.unwrap().company.party.len()), (1, 2));
    assert_eq!(sim.client(carol).view(Scope::Zone).unwrap().zone, dungeon);
    assert!(audit(&Journal::on(sim.hosts[1].disk.clone()), |_| {}).unwrap().balanced());
}

#[test]
fn a_server_that_is_cut_off_confirms_nothing_more_and_its_players_go_to_the_standby() {
    let mut sim = mirrored(1);
    let (alice, bob, version) = prepare_trade(&mut sim);
    (sim.hosts[0].cut_off_until, sim.env.answers_lost_until) = (sim.env.now + ms(9000), ms(0));
    let ticket = sim.send(bob, Command::TradeAccept(version));
    sim.run(2900);
    assert_eq!((sim.outcome(bob, ticket), potions(&mut sim, bob)), (None, 3));

    sim.within(3000, |sim| plays_at(sim, alice, 1) && plays_at(sim, bob, 1));
    assert!(sim.hosts[0].process.as_ref().unwrap().world.is_paused());
    sim.run(500);
    assert_eq!((sim.outcome(bob, ticket), potions(&mut sim, bob)), (Some(Outcome::Done), 6));

    // It finds out, keeps its unconfirmed ticks aside, and becomes the standby.
    sim.run(8000);
    assert_eq!((serving(&sim), sim.hosts[0].old_disks.len()), (vec![1], 1));
    lose_host(&mut sim, 1);
    sim.within(5000, |sim| plays_at(sim, bob, 0));
    converge(&mut sim).unwrap();
    assert_eq!((potions(&mut sim, alice), potions(&mut sim, bob)), (0, 6));
}

#[test]
fn an_outage_of_the_store_pauses_the_world_and_causes_no_failover() {
    for outage_ms in [500, 2900, 3100, 100_000] {
        let mut sim = mirrored(2);
        let (alice, start) = (sim.guest("alice"), sim.env.now);
        let id = sim.id(alice);
        (sim.env.store_down_until, sim.env.answers_lost_until) = (start + ms(outage_ms), ms(0));
        sim.run(outage_ms);
        assert!(outage_ms < 4000 || sim.client(alice).status() == Status::Reconnecting);
        sim.run(8000);
        assert_eq!(sim.order(alice, say("still here")), Outcome::Done);
        let starts = Vec::from_iter(sim.hosts.iter().map(|host| host.starts));
        assert_eq!((starts, sim.id(alice)), (vec![1, 0, 0], id), "{outage_ms} ms");
    }
}

#[test]
fn of_two_standbys_one_serves_and_the_other_follows_it() {
    let mut sim = mirrored(2);
    let alice = sim.guest("alice");
    for (lost, next) in [(0, 1), (1, 2)] {
        sim.order(alice, Command::Destroy { place: Place::Bag(0), count: 1 });
        lose_host(&mut sim, lost);
        sim.within(5000, |sim| plays_at(sim, alice, next));
        sim.run(4000);
        assert_eq!(serving(&sim), [next]);
    }
    assert_eq!(potions(&mut sim, alice), 1);
    assert!(sim.hosts[2].old_disks.iter().all(|disk| Journal::on(disk.clone()).span().is_err()));
}

#[test]
fn a_server_that_restarts_within_its_lease_keeps_its_world() {
    let mut sim = mirrored(1);
    let alice = sim.guest("alice");
    sim.kill(1000);
    sim.within(1100, |sim| serving(sim) == [0]);
    sim.run(5000);
    assert!(plays_at(&sim, alice, 0) && sim.hosts[1].starts == 0);
}

#[test]
fn the_mirror_keeps_no_more_than_two_keyframes_and_a_late_standby_follows_it() {
    let mut sim = mirrored(0);
    let alice = sim.guest("alice");
    sim.order(alice, Command::Destroy { place: Place::Bag(0), count: 1 });
    sim.within(100_000, |sim| sim.realm().tick() == Tick(1850));
    assert_eq!(sim.env.store.mirror_ticks("world1", 0, 1).unwrap()[0].tick, 1200);
    sim.add_host_like(0);
    sim.run(3000);
    lose_host(&mut sim, 0);
    sim.within(5000, |sim| plays_at(sim, alice, 1));
    sim.run(500);
    assert_eq!(potions(&mut sim, alice), 2);
}

#[test]
fn a_standby_refuses_a_mirror_that_does_not_replay_to_its_hashes() {
    let mut sim = mirrored(1);
    sim.hosts[0].process = None;
    sim.hosts[0].settings.step = |realm, inputs| {
        let secret = [waystone_core::Input::Reseed { secret: [9; 16], series: 9 }];
        realm.step(if realm.tick() == Tick(100) { &secret } else { inputs });
    };
    let refusal = sim.run_until(ms(5000), |_| false).unwrap_err();
    assert!(refusal.contains("tick 101 of the mirror does not replay to its hash"), "{refusal}");
}

#[test]
fn without_the_flag_an_empty_folder_does_not_discard_a_mirror() {
    let mut sim = mirrored(0);
    let alice = sim.guest("alice");
    sim.order(alice, Command::Destroy { place: Place::Bag(0), count: 1 });
    lose_host(&mut sim, 0);
    sim.run(3500);
    let options = &mut sim.add_host_like(0).options;
    (options.mirror, options.standby) = (false, false);
    let refusal = sim.run_until(ms(5000), |_| false).unwrap_err();
    assert!(refusal.contains("Give --mirror to go on from it"), "{refusal}");

    (sim.hosts[1].options.mirror, sim.hosts[1].startup) = (true, None);
    sim.within(500, |sim| serving(sim) == [1]);
    let again = sim.log_in(1, "alice", net_proto::Proof::Guest).unwrap();
    assert_eq!(potions(&mut sim, again), 2);
}

#[test]
fn a_clean_stop_hands_the_world_at_once_even_to_a_standby_that_has_just_started() {
    let mut sim = mirrored(0);
    sim.add_host_like(0);
    sim.run(300);
    sim.hosts[0].start_at = None;
    sim.world().drain();
    sim.within(300, |sim| serving(sim) == [1]);
}

#[test]
fn a_standby_that_lags_keeps_its_journal_when_the_server_hands_over() {
    let mut sim = mirrored(1);
    sim.hosts[1].frozen_until = sim.env.now + ms(1000);
    sim.run(500);
    let moved = sim.hosts[1].old_disks.len();
    sim.world().halt();
    sim.run(3000);
    assert_eq!((sim.hosts[0].starts, sim.hosts[1].old_disks.len()), (2, moved));
}

#[test]
fn a_failover_does_not_undo_a_reload_that_the_standby_has_not_read() {
    let mut sim = mirrored(1);
    let mut content = waystone_content::default_game();
    content.monsters.values_mut().for_each(|kind| kind.health = 7);
    sim.world().reload(waystone_core::Atlas::new(1, content.clone()).unwrap()).unwrap();
    sim.world().note_content_read(content.hash());
    sim.run(1000);
    lose_host(&mut sim, 0);
    sim.run(5000);
    assert_eq!(sim.realm().atlas().content_hash(), content.hash());
}

#[test]
fn a_server_is_fenced_even_when_a_restored_store_gives_its_epoch_to_another() {
    let mut sim = mirrored(1);
    let backup = sim.env.store.copy_in_memory().unwrap();
    sim.kill(0);
    sim.run(200);
    let epoch = sim.env.store.world("world1").unwrap().unwrap().epoch;
    (sim.hosts[0].cut_off_until, sim.env.answers_lost_until) = (sim.env.now + ms(6000), ms(0));
    sim.env.store = backup;
    sim.run(8000);
    assert_eq!(sim.env.store.world("world1").unwrap().unwrap().epoch, epoch);
    assert_eq!(serving(&sim), [1]);
}

#[test]
fn a_journal_far_past_a_restored_mirror_is_not_given_up_for_an_older_one() {
    let mut sim = mirrored(1);
    let backup = sim.env.store.copy_in_memory().unwrap();
    lose_host(&mut sim, 0);
    sim.run(45_000);
    lose_host(&mut sim, 1);
    sim.env.store = backup;
    sim.hosts[0].start_at = Some(sim.env.now);
    sim.run(1000);
    sim.hosts[1].start_at = Some(sim.env.now);
    let refusal = sim.run_until(ms(1000), |_| false).unwrap_err();
    assert!(refusal.contains("the store has gone back to a backup"), "{refusal}");
}

#[test]
fn a_folder_that_was_replaced_does_not_come_back_over_a_mirror() {
    let mut sim = Sim::with_one_world();
    sim.run(1000);
    lose_host(&mut sim, 0);
    sim.add_host_like(0).options.mirror = true;
    sim.within(5000, |sim| serving(sim) == [1]);
    lose_host(&mut sim, 1);
    (sim.hosts[0].start_at, sim.hosts[0].options.force) = (Some(sim.env.now), false);
    let refusal = sim.run_until(ms(5000), |_| false).unwrap_err();
    assert!(refusal.contains("is not the one that world \"world1\" is mirrored from"), "{refusal}");
}

#[test]
fn a_standby_that_served_last_starts_its_world_again_when_the_mirror_is_gone() {
    let mut sim = mirrored(1);
    sim.hosts[1].options.mirror = false;
    sim.hosts[1].kill(&mut sim.env, ms(0));
    lose_host(&mut sim, 0);
    sim.within(5000, |sim| serving(sim) == [1]);
    let process = sim.hosts[1].process.take().unwrap();
    process.store_worker.remove_mirror(&mut sim.env.store).unwrap();
    sim.hosts[1].move_journal_aside();
    sim.within(500, |sim| serving(sim) == [1]);
}
