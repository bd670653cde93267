//! Levels, joining and leaving.

use waystone_core::inventory::{MOST_GOLD, Place};
use waystone_core::{
    Audience, Character, Command, Event, EventKind, Input, Intent, PlayerId, Refusal, Scope, Ticks,
    UnitId, codec,
};

use crate::world::{ANN, BASE, BOB, SECOND, World, count, game, id, m, refusals, wear};

#[test]
fn level_n_to_the_next_takes_100_times_n_experience() {
    let rules = game(BASE, "").player;
    assert_eq!(
        [0, 99, 100, 299, 300, 450, 1_000_000].map(|total| rules.level(total)),
        [1, 1, 2, 2, 3, 3, 141]
    );
    assert_eq!(
        (450 - rules.experience_at(3), rules.experience_at(4) - rules.experience_at(3)),
        (150, 300)
    );
    let mut total = 0;
    for level in 1..2_000 {
        total += 100 * u64::from(level);
        assert_eq!((rules.level(total - 1), rules.level(total)), (level, level + 1));
    }
}

#[test]
fn most_health_is_100_plus_20_a_level_plus_what_is_worn() {
    let mut world = World::new("");
    world.join("ann", m(0, 0));
    world.join_with("bob", m(0, 0), |bob, content| {
        bob.sheet.experience = 450;
        wear(bob, content, "tunic");
    });
    assert_eq!([ANN, BOB].map(|player| world.unit(player).identity.max_health), [100, 150]);
    assert_eq!([ANN, BOB].map(|player| world.vitals(player)), [(100, 20), (150, 20)]);
}

#[test]
fn a_new_level_refills_health_and_other_experience_does_not() {
    for (before, health, levelled) in [(49, 10, 0), (50, 120, 1)] {
        let mut world = World::new("spawn = [{ monster = 'mouse', at = [0, 20] }]");
        world
            .join_with("ann", m(0, 19), |ann, _| (ann.health, ann.sheet.experience) = (10, before));
        assert_eq!(count(&world.swing(ANN), EventKind::Levelled), levelled);
        assert_eq!((world.vitals(ANN).0, world.sheet(ANN).experience), (health, before + 50));
    }
}

#[test]
fn others_see_level_health_and_shield_and_only_the_owner_sees_the_rest() {
    let mut world = World::new("spawn = [{ monster = 'mouse', at = [0, 20] }]");
    world.join_with("ann", m(0, 19), |ann, _| ann.sheet.experience = 99);
    world.join("bob", m(0, 0));
    let events = world.swing(ANN);
    let private =
        events.iter().filter(|event| matches!(event, Event::Gained { .. } | Event::Made { .. }));
    assert_eq!(Vec::from_iter(private.map(Event::audience)), [Audience::Player(ANN); 4]);
    let view = world.realm.view(BOB, Scope::Cells).unwrap();
    let ann = view.unit(UnitId::Player(ANN)).unwrap();
    assert_eq!((ann.identity.level, ann.condition.health, ann.condition.shield), (2, 120, 20));
    assert_eq!(view.me.unwrap().sheet.name, id("bob"));
}

#[test]
fn leaving_and_rejoining_resets_no_cooldown_and_heals_no_wound() {
    let mut world = World::new("spawn = [{ monster = 'dummy', at = [0, 20] }]");
    world.join_with("ann", m(0, 19), |ann, _| (ann.health, ann.shield_wait) = (10, Ticks(160)));
    world.give(ANN, "potion", 2);
    world.tell(ANN, Command::Use(Place::Bag(0))).unwrap();
    world.tell(ANN, Command::Cast(id("thrust"))).unwrap();
    let saved = codec::encode(&world.leave(ANN));
    world.wait(60 * SECOND);
    let ann = world.rejoin(codec::decode(&saved).unwrap());
    assert_eq!((world.vitals(ann), world.place(ann)), ((50, 0), "field (0, 19)".into()));
    assert_eq!(world.tell(ann, Command::Use(Place::Bag(0))), Err(Refusal::TooSoon(Ticks(196))));
    assert_eq!(world.tell(ann, Command::Cast(id("thrust"))), Err(Refusal::TooSoon(Ticks(156))));
}

#[test]
fn ids_start_at_1_and_one_name_is_online_once() {
    let mut world = World::new("");
    assert_eq!(world.join("ann", m(0, 0)), PlayerId(1));
    let join = |player, name| Input::Join(PlayerId(player), Box::new(Character::new(id(name))));
    let mut rich = Character::new(id("cy"));
    rich.sheet.gold = MOST_GOLD + 1;
    let rich = Input::Join(PlayerId(3), Box::new(rich));
    let events = world.step([join(0, "bob"), join(1, "bob"), join(2, "ann"), rich, join(2, "bob")]);
    let online = Refusal::AlreadyOnline(id("ann"));
    assert_eq!(
        refusals(&events),
        [Refusal::BadPlayerId, Refusal::BadPlayerId, online, Refusal::BadCharacter]
    );
    assert_eq!(world.realm.players(), [ANN, BOB]);
}

#[test]
fn an_input_for_nobody_is_refused_and_changes_nothing() {
    let (mut world, mut idle) = (World::new(""), World::new(""));
    let inputs = [
        Input::Intent(ANN, Intent::default()),
        Input::Command(ANN, Command::Respawn),
        Input::Leave(ANN),
    ];
    assert_eq!(refusals(&world.step(inputs)), [Refusal::NotOnline; 3]);
    idle.wait(1);
    assert_eq!(world.realm.hash(), idle.realm.hash());
}

#[test]
fn a_character_saved_where_nobody_can_be_joins_at_a_middle() {
    let mut world = World::new("");
    for (land, at, place) in [
        ("waste", m(3, 4), "waste (3, 4)"),
        ("waste", m(200, 0), "waste (0, 0)"),
        ("field", m(-21, 1), "field (0, 0)"),
        ("field", m(i16::MAX, i16::MIN), "field (0, 0)"),
        ("pit", m(3, 4), "field (0, 0)"),
        ("gone", m(3, 4), "field (0, 0)"),
    ] {
        let ann = world.join_with("ann", at, |ann, _| ann.land = id(land));
        assert_eq!(world.place(ann), place);
        world.leave(ann);
    }
}
