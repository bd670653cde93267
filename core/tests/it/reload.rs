//! Changing the content of a running world, and saving one.

use std::sync::Arc;

use waystone_core::inventory::Place;
use waystone_core::{
    Atlas, Command, Event, EventKind, Input, LoadError, Realm, Refusal, Rules, Tick, Zone,
};

use crate::world::{ANN, ATTACK, BASE, SECOND, World, count, game, hits, id, m, monster, refusals};

const DUMMY: &str = "spawn = [{ monster = 'dummy', at = [0, 20] }]";

fn reload(world: &mut World, base: &str, more: &str) -> Vec<Event> {
    world.step([Input::Reload(Arc::new(game(base, more)))])
}

fn in_a_fight() -> World {
    let mut world = World::new(DUMMY);
    world.join_armed("ann", m(0, 19));
    world.swing(ANN);
    world
}

#[test]
fn new_numbers_take_effect_and_a_fight_goes_on() {
    let mut world = in_a_fight();
    let events = reload(&mut world, &BASE.replace("damage = 15", "damage = 70"), DUMMY);
    assert_eq!(events, [Event::Reloaded]);
    assert_eq!(hits(&world.swing(ANN)), [(monster(1), 70)]);
    assert_eq!(world.monster(1).condition.health, 1_000 - 15 - 70);
}

#[test]
fn a_worn_item_that_content_no_longer_has_stays_and_gives_nothing() {
    let mut world = in_a_fight();
    reload(&mut world, &BASE.replace("\"sword\"", "\"sabre\""), DUMMY);
    assert_eq!((hits(&world.swing(ANN)), world.has(ANN, "sword")), (vec![(monster(1), 5)], 1));
    let place = world.find(ANN, "sword");
    assert_eq!(
        world.tell(ANN, Command::Drop { place, count: 0 }),
        Err(Refusal::UnknownItem(id("sword")))
    );
    reload(&mut world, BASE, DUMMY);
    assert_eq!(hits(&world.swing(ANN)), [(monster(1), 15)]);
}

#[test]
fn new_ground_moves_whoever_it_blocks_and_starts_the_monsters_afresh() {
    let mut world = in_a_fight();
    let bob = world.join("bob", m(5, 5));
    reload(&mut world, &BASE.replace("[[-21, 1]]", "[[5, 5]]"), DUMMY);
    assert_eq!([ANN, bob].map(|player| world.place(player)), ["field (0, 19)", "field (0, 0)"]);
    assert_eq!(world.monster(1).condition.health, 1_000);
}

#[test]
fn a_land_may_be_added_but_not_removed_and_faulty_content_is_refused() {
    let mut world = World::new("");
    reload(&mut world, BASE, "land = [{ id = 'moor', radius = 30 }]");
    assert_eq!(world.realm.zones().count(), 3);
    let kept = Arc::clone(world.realm.atlas().content());
    assert_eq!(refusals(&reload(&mut world, BASE, "")), [Refusal::LandChanged(id("moor"))]);
    let mut faulty = (*kept).clone();
    faulty.player.health = 0;
    assert_eq!(refusals(&world.step([Input::Reload(faulty.into())])), [Refusal::FaultyContent]);
    assert!(Arc::ptr_eq(world.realm.atlas().content(), &kept));
}

#[test]
fn lands_prepared_ahead_are_used_and_change_no_hash() {
    let (mut prepared, mut plain) = (in_a_fight(), in_a_fight());
    let atlas = Atlas::new(1, game(BASE, "")).unwrap();
    prepared.realm.prepare_reload(Arc::clone(&atlas)).unwrap();
    reload(&mut prepared, BASE, "");
    reload(&mut plain, BASE, "");
    assert!(Arc::ptr_eq(prepared.realm.atlas(), &atlas));
    assert_eq!(prepared.realm.hash(), plain.realm.hash());
}

#[test]
fn adopting_the_rules_in_force_changes_nothing() {
    let (mut adopted, mut plain) = (in_a_fight(), in_a_fight());
    assert!(adopted.step([Input::Adopt(Rules::LATEST)]).contains(&Event::Reloaded));
    plain.step([]);
    assert_eq!(adopted.realm.hash(), plain.realm.hash());
}

#[test]
fn a_shorter_life_for_piles_holds_for_old_ones_too_so_none_waits_behind_another() {
    let mut world = World::new("");
    world.join("ann", m(0, 0));
    world.give(ANN, "bone", 2);
    let drop = Command::Drop { place: Place::Bag(0), count: 1 };
    world.tell(ANN, drop.clone()).unwrap();
    reload(&mut world, BASE, "world.pile_kept_ms = 1000");
    world.tell(ANN, drop).unwrap();
    assert_eq!(count(&world.wait(SECOND), EventKind::Destroyed), 2);
}

#[test]
fn a_shorter_tether_brings_wanderers_back_inside_it() {
    let kind = |reach| {
        format!(
            "monster = [{{ id = 'm', leash = {reach}, wander = {reach} }}]\nspawn = [{{ monster = 'm', at = [0, 30] }}]"
        )
    };
    let mut world = World::new(&kind(15));
    world.wait(20 * SECOND);
    assert!(!world.monster(1).body.position.within(waystone_core::Length::metres(1), m(0, 30)));
    reload(&mut world, BASE, &kind(1));
    assert!(world.monster(1).body.position.within(waystone_core::Length::metres(1), m(0, 30)));
}

#[test]
fn a_saved_realm_or_zone_loads_to_the_same_bytes_and_goes_on_the_same() {
    let mut world = in_a_fight();
    world.hold(ANN, ATTACK);
    let (atlas, saved) = (Arc::clone(world.realm.atlas()), world.realm.save());
    let mut realm = Realm::load(Arc::clone(&atlas), &saved).unwrap();
    let mut zone = Zone::load(&atlas, &world.field().save()).unwrap();
    assert_eq!(realm.save(), saved);
    for _ in 0..5 * SECOND {
        realm.step(&[]);
        assert_eq!(zone.step(&[]), world.step([]));
        assert_eq!((realm.hash(), zone.hash()), (world.realm.hash(), world.field().hash()));
    }
}

#[test]
fn a_save_from_another_seed_or_other_content_is_refused() {
    let saved = World::new(DUMMY).realm.save();
    for (seed, more) in [(2, DUMMY), (1, "")] {
        let atlas = Atlas::new(seed, game(BASE, more)).unwrap();
        assert_eq!(Realm::load(atlas, &saved).unwrap_err(), LoadError::OtherWorld);
    }
}

#[test]
fn a_world_plays_the_same_across_2_to_the_16_and_2_to_the_32_ticks() {
    let atlas =
        Atlas::new(1, game(BASE, "spawn = [{ monster = 'skeleton', at = [0, 5] }]")).unwrap();
    let [early, later, latest] = [0, (1 << 16) - 100, (1 << 32) - 100].map(|start| {
        let mut realm = Realm::starting_at(Arc::clone(&atlas), Tick(start));
        let ann = waystone_core::Character::new(id("ann")).placed(id("field"), m(0, 3));
        realm.step(&[Input::Join(ANN, Box::new(ann)), Input::Intent(ANN, ATTACK)]);
        Vec::from_iter((0..60 * SECOND).map(|_| realm.step(&[]).to_vec()))
    });
    assert!(early.concat().iter().any(|event| event.event.kind() == EventKind::Revived));
    assert!(early == later && early == latest);
}

#[test]
fn a_skill_that_gains_an_area_in_mid_cast_strikes_its_target_twice_only_under_the_first_rules() {
    for (rules, blows) in [(Rules::FIRST, 2), (Rules::LATEST, 1)] {
        let mut world = World::under(rules, 1, game(BASE, DUMMY));
        world.join("ann", m(0, 19));
        world.tell(ANN, Command::Cast(id("thrust"))).unwrap();
        reload(&mut world, &BASE.replace("damage = 35", "damage = 35\narea = true"), DUMMY);
        assert_eq!(hits(&world.wait(SECOND)), vec![(monster(1), 35); blows]);
    }
}
