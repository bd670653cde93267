use net_proto::{Outcome, Proof};
use waystone_core::inventory::Place;
use waystone_core::{Atlas, Command, Event, Scope, Tick};
use waystone_replay::{audit, verify};

use super::{ATLAS, say};
use crate::invariants::converge;
use crate::ms;
use crate::sim::Sim;

/// Alice offers her three potions, and all that is left is for Bob to accept this version.
pub(super) fn prepare_trade(sim: &mut Sim) -> (usize, usize, u32) {
    let (alice, bob) = (sim.guest("alice"), sim.guest("bob"));
    let (alice_id, bob_id) = (sim.id(alice), sim.id(bob));
    sim.order(alice, Command::TradeAsk(bob_id));
    sim.order(bob, Command::TradeAsk(alice_id));
    sim.order(alice, Command::TradeOffer { items: vec![(Place::Bag(0), 3)], gold: 0 });
    let version =
        sim.realm().view(bob_id, Scope::Zone).unwrap().me.unwrap().dealings.trade.unwrap().version;
    assert_eq!(sim.order(alice, Command::TradeAccept(version)), Outcome::Done);
    (alice, bob, version)
}

pub(super) fn potions(sim: &mut Sim, player: usize) -> u64 {
    let me = sim.client(player).view(Scope::Zone).unwrap().me.unwrap();
    me.sheet.bag.count("health_potion".parse().unwrap())
}

#[test]
fn a_trade_happens_once_whichever_write_the_power_fails_at() {
    let mut lost_answers = 0;
    for writes in 0..12 {
        let mut sim = Sim::with_one_world();
        let (alice, bob, version) = prepare_trade(&mut sim);
        sim.hosts[0].power_fails = true;
        sim.hosts[0].disk.fail_after(Some(writes));
        lost_answers += u32::from(sim.order(bob, Command::TradeAccept(version)) != Outcome::Done);
        sim.within(8000, |sim| sim.hosts[0].starts == 2);
        sim.run(1000);
        converge(&mut sim).unwrap();
        assert_eq!((potions(&mut sim, alice), potions(&mut sim, bob)), (0, 6), "write {writes}");
        assert!(audit(&sim.journal(), |_| {}).unwrap().balanced());
    }
    assert!(lost_answers < 4);
}

#[test]
fn nothing_is_confirmed_until_it_is_on_disk() {
    let mut sim = Sim::with_one_world();
    let (alice, bob, version) = prepare_trade(&mut sim);
    sim.hosts[0].process.as_mut().unwrap().disk_due = sim.env.now + ms(2000);
    let ticket = sim.send(bob, Command::TradeAccept(version));
    sim.run(1900);
    let traded = |sim: &Sim| sim.events(alice).any(|event| matches!(event, Event::Traded { .. }));
    assert_eq!((sim.outcome(bob, ticket), traded(&sim), potions(&mut sim, bob)), (None, false, 3));
    assert!(sim.client(bob).confirmed_tick().unwrap() > sim.world().durable());
    sim.run(200);
    assert_eq!(
        (sim.outcome(bob, ticket), traded(&sim), potions(&mut sim, bob)),
        (Some(Outcome::Done), true, 6)
    );
}

#[test]
fn a_crash_or_a_handover_keeps_a_player_in_the_same_dungeon_copy() {
    for hand_over in [false, true] {
        let mut sim = Sim::with_one_world();
        let alice = sim.guest_in_dungeon("alice");
        let (id, before) = (sim.id(alice), sim.client(alice).view(Scope::Zone).unwrap());
        if hand_over {
            sim.world().halt()
        } else {
            sim.kill(100)
        }
        sim.within(1000, |sim| {
            sim.client(alice).stats().reconnects == 1 && sim.players[alice].is_playing()
        });
        converge(&mut sim).unwrap();
        let after = sim.client(alice).view(Scope::Zone).unwrap();
        assert_eq!((after.zone, sim.id(alice)), (before.zone, id));
        assert!(after.island.is_dungeon() && after.tick > before.tick);
    }
}

#[test]
fn a_store_outage_of_half_a_minute_stalls_no_tick_and_drops_nobody() {
    let mut sim = Sim::with_one_world();
    let (alice, bob, version) = prepare_trade(&mut sim);
    let start = sim.realm().tick();
    sim.env.store_down_until = sim.env.now + ms(30_000);
    let deadline = sim.env.store_down_until;
    sim.run(5000);
    assert_eq!(sim.order(bob, Command::TradeAccept(version)), Outcome::Done);
    sim.players[bob].change_address(&mut sim.env);
    assert_eq!(sim.order(bob, say("back with no store")), Outcome::Done);
    sim.client(alice).leave();
    assert!(
        sim.log_in(0, "carol", Proof::Guest).unwrap_err().starts_with("accounts cannot be reached")
    );
    sim.within(30_000, |sim| sim.env.now >= deadline);
    assert_eq!(sim.realm().tick().since(start).0, 600);
    sim.run(1000);
    let again = sim.guest("alice");
    assert_eq!((potions(&mut sim, again), potions(&mut sim, bob)), (0, 6));
}

#[test]
fn a_lost_folder_goes_back_to_the_last_save_and_its_process_is_fenced() {
    let mut sim = Sim::with_one_world();
    let (alice, bob, version) = prepare_trade(&mut sim);
    sim.within(6000, |sim| sim.realm().tick() == Tick(101));
    assert_eq!(sim.order(bob, Command::TradeAccept(version)), Outcome::Done);
    (sim.hosts[0].process.as_mut().unwrap().endpoint, sim.hosts[0].start_at) = (None, None);
    sim.add_host(1, Tick(0));
    sim.within(3000, |sim| sim.hosts[0].process.is_none());
    sim.run(1000);
    converge(&mut sim).unwrap();
    assert_eq!((potions(&mut sim, alice), potions(&mut sim, bob)), (3, 3));

    sim.hosts[0].start_at = Some(sim.env.now);
    let refusal = sim.run_until(ms(100), |_| false).unwrap_err();
    assert!(refusal.contains("resuming this one would duplicate items"), "{refusal}");
}

#[test]
fn a_reload_reaches_every_client_and_the_journal_replays_across_it() {
    let mut sim = Sim::with_one_world();
    let (alice, bob) = (sim.guest("alice"), sim.guest_in_dungeon("bob"));
    let mut content = waystone_content::default_game();
    content.monsters.values_mut().for_each(|kind| kind.health = 7);
    assert!(sim.world().reload(Atlas::new(1, content.clone()).unwrap()).unwrap());
    sim.run(1000);
    converge(&mut sim).unwrap();
    for player in [alice, bob] {
        assert_eq!(**sim.client(player).island().unwrap().content(), content.without_secrets());
    }
    let mut replayed = Vec::new();
    verify(&sim.journal(), |world| replayed.push(world.atlas().content_hash())).unwrap();
    replayed.dedup();
    assert_eq!(replayed, [ATLAS.content_hash(), content.hash()]);

    // A restart keeps it, until the server's own content changes.
    sim.kill(0);
    sim.run(1000);
    assert_eq!(sim.realm().atlas().content_hash(), content.hash());
    content.monsters.values_mut().for_each(|kind| kind.health = 8);
    sim.hosts[0].options.content = Some(Ok(content.clone().into()));
    sim.kill(0);
    sim.run(1000);
    assert_eq!(sim.realm().atlas().content_hash(), content.hash());
}

#[test]
fn a_world_with_nobody_in_it_writes_a_keyframe_only_every_twenty_minutes() {
    let mut sim = Sim::from_tick(Tick(22_700));
    sim.within(100_000, |sim| sim.realm().tick() == Tick(24_650));
    sim.guest("alice");
    sim.within(70_000, |sim| sim.realm().tick() == Tick(25_850));
    let has_keyframe = |&tick: &u64| {
        waystone_replay::Replay::near(&sim.journal(), Tick(tick)).unwrap().world().tick().0 == tick
    };
    // The first follows the inputs of the start.
    let keyframes = Vec::from_iter((22_800..25_850).step_by(600).filter(has_keyframe));
    assert_eq!(keyframes, [22_800, 24_000, 25_200, 25_800]);
    assert_eq!((24_650..24_670).filter(has_keyframe).count(), 1, "the first login brings one");
}
