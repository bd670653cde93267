//! Classes, resources, regeneration, worn slots that content names, and items that cast.

use waystone_core::content::WornSlot;
use waystone_core::inventory::Place;
use waystone_core::{Command, EventKind, Refusal};

use crate::world::{ANN, SECOND, World, hits, id, m, monster};

const GAME: &str = "
    world.slots = ['ring']
    player = { kit = [{ item = 'sword', worn = true }], regen = 3 }
    spawn = [{ monster = 'dummy', at = [0, 21] }]
    status = [{ id = 'keen', damage = 5 }]
    item = [
        { id = 'band', equip = { slot = 'ring', statuses = ['keen'] } },
        { id = 'wand', stack = 5, use.skill = 'bolt' },
    ]
    skill = [
        { id = 'bolt', cost = 30, cast_ms = 50, damage = 9, classes = ['mage'] },
        { id = 'sip', innate = true, cast_ms = 50, shape = 'self', effects = [{ resource = 500 }] },
        { id = 'cut', innate = true, shape = 'self', effects = [{ damage = 30 }] },
    ]
    [[class]]
    id = 'mage'
    health = 160
    skills = ['bolt']
    resource = { most = 70, regen = 10 }
    kit = [{ item = 'blade', worn = true }]
    gold = 4";

fn world() -> World {
    let mut world = World::new(GAME);
    world.join("ann", m(0, 20));
    world
}

fn mage() -> World {
    let mut world = world();
    world.tell(ANN, Command::ChooseClass(id("mage"))).unwrap();
    world
}

#[test]
fn a_class_is_taken_once_with_its_numbers_kit_and_skills() {
    let mut plain = world();
    assert_eq!(
        plain.tell(ANN, Command::Cast(id("bolt"))).err(),
        Some(Refusal::UnknownSkill(id("bolt")))
    );
    assert_eq!(
        plain.tell(ANN, Command::ChooseClass(id("bard"))).err(),
        Some(Refusal::UnknownClass(id("bard")))
    );

    let mut world = mage();
    assert_eq!((world.vitals(ANN).0, world.sheet(ANN).gold), (160, 4));
    assert_eq!(
        (world.unit(ANN).identity.main_hand, world.has(ANN, "sword")),
        (Some(id("blade")), 1)
    );
    let saved = world.leave(ANN);
    let ann = world.rejoin(saved);
    assert_eq!(world.tell(ann, Command::ChooseClass(id("mage"))).err(), Some(Refusal::HasAClass));
    assert_eq!(hits(&world.cast(ann, "bolt")).len(), 1);
}

#[test]
fn a_skill_costs_a_resource_that_comes_back_only_while_online() {
    let mut world = mage();
    (0..2).for_each(|_| _ = world.cast(ANN, "bolt"));
    let saved = world.leave(ANN);
    world.wait(9 * SECOND);
    let ann = world.rejoin(saved);
    // She has 13 of the 30 on the next tick, and gains a half each tick.
    let refusals = (0..).map_while(|_| world.tell(ann, Command::Cast(id("bolt"))).err());
    assert_eq!(Vec::from_iter(refusals), [Refusal::TooLittleResource { cost: 30 }; 34]);
}

#[test]
fn health_comes_back_once_a_player_has_gone_unhurt() {
    let mut world = world();
    world.cast(ANN, "cut");
    assert!((7 * SECOND..9 * SECOND).contains(&world.until(EventKind::Healed)));
    assert_eq!((world.until(EventKind::Healed), world.vitals(ANN).0), (SECOND, 96));
}

#[test]
fn an_item_gives_its_status_only_while_it_is_worn_in_its_slot() {
    let mut world = world();
    world.give(ANN, "band", 1);
    assert_eq!(hits(&world.swing(ANN)), [(monster(1), 15)]);
    let wear = |slot| Command::Move { from: Place::Bag(0), to: Place::Worn(slot), count: 0 };
    assert!(matches!(world.tell(ANN, wear(WornSlot::Extra2)), Err(Refusal::WrongSlot { .. })));
    world.tell(ANN, wear(WornSlot::Extra1)).unwrap();
    assert_eq!(hits(&world.swing(ANN)), [(monster(1), 20)]);
}

#[test]
fn an_item_casts_a_skill_that_its_user_does_not_know_and_is_kept_if_it_cannot() {
    let mut world = world();
    world.give(ANN, "wand", 2);
    world.tell(ANN, Command::Use(Place::Bag(0))).unwrap();
    assert_eq!(hits(&world.wait(1)), [(monster(1), 9)]);
    world.run_to(ANN, m(0, 17));
    assert_eq!(world.tell(ANN, Command::Use(Place::Bag(0))).err(), Some(Refusal::NoTarget));
    assert_eq!(world.has(ANN, "wand"), 1);
}

#[test]
fn an_effect_refills_a_resource_up_to_its_most() {
    let mut world = mage();
    for skill in ["bolt", "bolt", "sip", "bolt", "bolt"] {
        world.cast(ANN, skill);
    }
    let refusal = world.tell(ANN, Command::Cast(id("bolt"))).err();
    assert_eq!(refusal, Some(Refusal::TooLittleResource { cost: 30 }));
}

#[test]
fn looks_are_kept_and_seen_but_not_under_rules_1_whose_clients_could_not_read_them() {
    use waystone_core::content::{Appearance, Hairstyle};
    use waystone_core::{Rules, UnitDetails, UnitId};
    let mut look = Appearance::default();
    look.hairstyle = Hairstyle::Bald;
    let game = || {
        waystone_content::parse(
            "land = [{ id = 'field' }]
            item = [{ id = 'cap', equip.slot = 'head' }]
            player.kit = [{ item = 'cap', worn = true }]",
        )
    };
    let mut world = World::of(1, game().unwrap());
    world.join("ann", m(0, 0));
    world.tell(ANN, Command::SetAppearance(look)).unwrap();
    let saved = world.leave(ANN);
    let ann = world.rejoin(saved.clone());
    assert_eq!(world.field().details(UnitId::Player(ann)).appearance, Some(look));

    let mut old = World::under(Rules::FIRST, 1, game().unwrap());
    let ann = old.rejoin(saved);
    assert_eq!(old.field().details(UnitId::Player(ann)), UnitDetails::default());
    for command in [Command::SetAppearance(look), Command::Whisper(id("ann"), "hi".into())] {
        assert_eq!(old.tell(ann, command), Err(Refusal::NeedsLaterRules));
    }
}
