//! The same seed and inputs give the same world. Every run here also checks, each tick, that goods
//! are conserved and that each zone steps the same alone; see [`crate::chaos`].

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use waystone_core::content::Part;
use waystone_core::{Angle, CommandKind, EventKind, Gait, Input, Intent, Point, Realm, Rng};

use crate::chaos::{Chaos, atlases, atlases_with_places, invented_atlases};
use crate::world::{ANN, ATTACK, BOB, World, id, m};

pub(crate) fn bytes(seed: u64, count: usize) -> Vec<u8> {
    let mut rng = Rng::new(seed, 0);
    (0..count).map(|_| rng.bits() as u8).collect()
}

pub(crate) fn runner(cases: u32) -> TestRunner {
    let rng_seed = RngSeed::Fixed(1);
    TestRunner::new(Config { cases, rng_seed, failure_persistence: None, ..Config::default() })
}

fn hash(world_seed: u64, input_seed: u64) -> String {
    Chaos::play(&atlases(world_seed), &bytes(input_seed, 20_000)).realm.hash().to_string()
}

#[test]
fn the_same_seed_and_inputs_give_the_same_hash_and_any_other_another() {
    let hashes = [(2, 2), (2, 2), (3, 2), (2, 3)].map(|(world, inputs)| hash(world, inputs));
    assert_eq!(hashes[0], hashes[1]);
    assert_eq!(BTreeSet::from(hashes).len(), 3);
}

#[test]
fn any_play_conserves_goods_rolls_back_to_the_same_hash_and_reaches_every_event() {
    let worlds = [atlases(4), atlases(5)];
    let runs = std::cell::RefCell::new(Vec::new());
    let plays = (0..worlds.len(), prop::collection::vec(any::<u8>(), 0..8_000));
    let outcome = runner(60).run(&plays, |(world, bytes)| {
        runs.borrow_mut().push(Chaos::play(&worlds[world], &bytes).reached);
        Ok(())
    });
    outcome.unwrap();

    let invented =
        (0..40).map(|seed| Chaos::play(&invented_atlases(seed), &bytes(seed, 3_000)).reached);

    let with_places = [atlases_with_places(1), atlases_with_places(2)];
    let built = (0..40)
        .map(|seed| Chaos::play(&with_places[seed as usize % 2], &bytes(seed, 5_000)).reached);

    let (mut events, mut commands, mut feats) = (BTreeSet::new(), BTreeSet::new(), BTreeMap::new());
    let mut parts = BTreeSet::new();
    for reached in runs.into_inner().into_iter().chain(invented).chain(built) {
        parts.extend(reached.parts);
        events.extend(reached.events.into_keys());
        commands.extend(reached.commands);
        reached
            .feats
            .into_iter()
            .for_each(|(feat, count)| *feats.entry(feat).or_insert(0) += count);
    }
    assert_eq!(Vec::from_iter(events), EventKind::ALL);
    assert_eq!(Vec::from_iter(commands), CommandKind::ALL);
    assert_eq!(Vec::from_iter(parts), Vec::from_iter(Part::all()));
    assert!(feats.len() == 11 && feats.values().all(|&count| count > 20), "{feats:?}");
}

#[test]
fn zones_on_threads_of_their_own_give_the_same_hash() {
    let worlds = atlases(6);
    let serial = Chaos::play(&worlds[..1], &bytes(6, 12_000));
    let (mut parallel, mut busy_ticks) = (Realm::new(Arc::clone(&worlds[0])), 0);
    for (inputs, events, hash) in &serial.history {
        parallel.step_with(inputs, |jobs| {
            std::thread::scope(|scope| {
                jobs.iter_mut().for_each(|job| _ = scope.spawn(|| job.run()))
            });
        });
        assert_eq!((parallel.events(), parallel.hash()), (&events[..], *hash));
        let zones = BTreeSet::from_iter(events.iter().filter_map(|event| event.zone));
        busy_ticks += u32::from(zones.len() > 1);
    }
    assert!(busy_ticks > 50, "events in several zones at once on {busy_ticks} ticks");
    let [hits, journeys] =
        [EventKind::Hit, EventKind::Travelled].map(|kind| serial.reached.events[&kind]);
    assert!(hits > 50 && journeys > 5, "{hits} hits and {journeys} journeys");
}

#[test]
fn a_damaged_save_is_refused_or_runs_and_never_panics() {
    for worlds in [atlases(7), invented_atlases(7), atlases_with_places(7)] {
        damage_every_byte(&Chaos::play(&worlds[..1], &bytes(7, 3_000)).realm);
    }
}

fn damage_every_byte(realm: &Realm) {
    let (saved, mut rng) = (realm.save(), Rng::new(7, 0));
    let load = |bytes: &[u8]| Realm::load(Arc::clone(realm.atlas()), bytes);
    assert!((0..saved.len()).all(|length| load(&saved[..length]).is_err()));
    let mut ran = 0;
    for index in (0..saved.len()).cycle().take(4 * saved.len()) {
        let mut damaged = saved.clone();
        damaged[index] ^= rng.between(1, 255) as u8;
        if let Ok(mut realm) = load(&damaged) {
            for _ in 0..20 {
                realm.step(&[]);
            }
            realm.players().iter().for_each(|&id| _ = realm.view(id, waystone_core::Scope::Zone));
            ran += 1;
        }
    }
    assert!(ran > 500, "{ran}");
}

#[test]
fn the_hash_tells_which_zone_a_row_is_in() {
    let mut world = World::new("");
    for (name, land) in [("ann", "field"), ("bob", "waste")] {
        world.join_with(name, Point::MIDDLE, |character, _| character.land = id(land));
    }
    // A zone's rows follow its header, which is all that an empty zone saves.
    let empty = World::new("");
    let [ann, bob] = [ANN, BOB].map(|player| {
        let zone = world.zone(player);
        zone.save().split_off(empty.realm.zone(zone.id()).unwrap().save().len())
    });
    let mut saved = world.realm.save();
    let find = |rows: &[u8]| saved.windows(rows.len()).position(|bytes| bytes == rows).unwrap();
    let (first, second) = (find(&ann), find(&bob));
    saved.splice(second..second + bob.len(), ann.iter().copied());
    saved.splice(first..first + ann.len(), bob);
    let swapped = Realm::load(Arc::clone(world.realm.atlas()), &saved).unwrap();
    assert_eq!(swapped.zones().next().unwrap().players(), [BOB]);
    assert_ne!(swapped.hash(), world.realm.hash());
}

#[test]
fn once_warm_a_tick_of_running_wandering_and_fighting_allocates_nothing_nor_does_its_save() {
    let mut world = World::new(
        "monster = [{ id = 'wanderer' }, { id = 'brute', health = 1_000_000, attack.damage = 1 }]
        spawn = [{ monster = 'wanderer', at = [0, 30] }, { monster = 'brute', at = [-20, 20] }]",
    );
    world.join("ann", m(-20, 20));
    world.join("bob", m(0, 5));
    world.hold(ANN, ATTACK);
    let (mut realm, mut save) = (world.realm.clone(), world.realm);
    let mut play = || {
        let mut hits = 0;
        for turn in 0..600 {
            let circling = Intent::going(Gait::Run, Angle::degrees(turn * 6));
            let events = realm.step(&[Input::Intent(BOB, circling)]);
            hits += events.iter().filter(|one| one.event.kind() == EventKind::Hit).count();
            save.clone_from(&realm);
        }
        assert!(hits > 30, "{hits}");
    };
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}
