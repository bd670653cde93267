//! NPCs, and what each part of one does.

use std::collections::BTreeSet;

use waystone_core::content::Colour;
use waystone_core::inventory::{MOST_GOLD, Place};
use waystone_core::{Command, Event, EventKind, Input, Length, NpcId, Refusal};

use crate::world::{ANN, World, count, id, m, mm, refusals};

const NPCS: &str = "npc = [
    { id = 'guard', talk = ['One.', 'Two.'] },
    { id = 'merchant', merchant.sells = [{ item = 'potion', price = 10 }, { item = 'blade', price = 30 }] },
    { id = 'healer', healer.price = 2 },
    { id = 'trainer', trainer.teaches = ['kick'] },
]
npc_spawn = [
    { npc = 'guard', at = [0, 0] }, { npc = 'merchant', at = [0, 0] },
    { npc = 'guard', at = [-21, 1] },
    { npc = 'healer', at = [0, 0] }, { npc = 'trainer', at = [0, 0] },
    { npc = 'healer', land = 'pit', at = [0, -7] },
]";
const GUARD: NpcId = NpcId(1);
const MERCHANT: NpcId = NpcId(2);
const HEALER: NpcId = NpcId(3);
const TRAINER: NpcId = NpcId(4);

/// Ann among the NPCs, hurt, with `gold`.
fn visit(gold: u64, experience: u64) -> World {
    let mut world = World::new(NPCS);
    world.join_with("ann", m(1, 2), |ann, _| {
        (ann.health, ann.sheet.gold, ann.sheet.experience) = (10, gold, experience);
    });
    world
}

fn buy(item: &str, count: u32) -> Command {
    Command::Buy { npc: MERCHANT, item: id(item), count }
}

fn sell(count: u32) -> Command {
    Command::Sell { npc: MERCHANT, place: Place::Bag(0), count }
}

#[test]
fn an_npc_is_white_and_half_a_metre_unless_said_and_is_no_part_of_the_state() {
    let world = World::new(NPCS);
    let look = &world.field().island().npc(GUARD).unwrap().1.look;
    assert_eq!((look.colour, look.radius), (Colour([255; 3]), Length::millimetres(500)));
    assert_eq!(world.field().save(), World::new("").field().save());
}

#[test]
fn an_npc_whose_place_is_not_walkable_is_left_out_with_a_warning_of_which_and_where() {
    let world = World::new(NPCS);
    assert_eq!(world.field().island().npcs().len(), 4);
    let warnings = Vec::from_iter(world.realm.atlas().warnings());
    assert!(
        matches!(warnings[..], [only] if only.starts_with("Guard at (-21, 1) in Field")),
        "{warnings:?}"
    );
}

#[test]
fn an_npc_does_only_what_its_parts_say_and_only_within_4_m() {
    let mut world = World::new(NPCS);
    let (near, far) = (world.join("ann", mm(0, 4_000)), world.join("bob", mm(0, 4_001)));
    world.tell(near, Command::Talk(GUARD)).unwrap();
    let (learn, heal) = (|npc| Command::Learn { npc, skill: id("kick") }, Command::Heal);
    for command in [
        Command::Talk(GUARD),
        buy("potion", 1),
        sell(1),
        heal(HEALER),
        Command::Bind(HEALER),
        learn(TRAINER),
    ] {
        assert_eq!(world.tell(far, command), Err(Refusal::TooFar));
    }
    for command in [Command::Talk(HEALER), heal(GUARD), Command::Bind(GUARD), learn(GUARD)] {
        assert_eq!(world.tell(near, command), Err(Refusal::NotOffered));
    }
    for nobody in [0, 5] {
        assert_eq!(world.tell(near, Command::Talk(NpcId(nobody))), Err(Refusal::NoSuchNpc));
    }
}

#[test]
fn talking_gives_one_of_the_npcs_lines() {
    let events = visit(0, 0).step(vec![Input::Command(ANN, Command::Talk(GUARD)); 20]);
    let lines = events.iter().map(|event| match event {
        Event::Talked { line, .. } => *line,
        other => panic!("{other:?}"),
    });
    assert_eq!(BTreeSet::from_iter(lines), [0, 1].into());
}

#[test]
fn a_purchase_happens_whole_or_not_at_all() {
    let mut world = visit(100, 0);
    world.give(ANN, "cap", 23);
    world.give(ANN, "potion", 7);
    let before = world.sheet(ANN).clone();
    assert_eq!(world.tell(ANN, buy("potion", 4)), Err(Refusal::BagFull(id("potion"))));
    assert_eq!(world.tell(ANN, buy("bone", 1)), Err(Refusal::NotForSale(id("bone"))));
    for count in [0, 11, u32::MAX] {
        assert_eq!(world.tell(ANN, buy("potion", count)), Err(Refusal::BadCount { most: 10 }));
    }
    assert_eq!(*world.sheet(ANN), before);
    world.tell(ANN, buy("potion", 3)).unwrap();
    assert_eq!((world.sheet(ANN).gold, world.has(ANN, "potion")), (70, 10));

    let mut world = visit(29, 0);
    assert_eq!(world.tell(ANN, buy("potion", 3)), Err(Refusal::TooPoor { price: 30 }));
    assert_eq!((world.sheet(ANN).gold, world.has(ANN, "potion")), (29, 0));
}

#[test]
fn a_hundred_repeats_in_a_tick_give_no_more_than_was_paid_for() {
    let mut world = visit(95, 0);
    let events = world.step(vec![Input::Command(ANN, buy("blade", 1)); 100]);
    assert_eq!(
        (world.has(ANN, "blade"), world.sheet(ANN).gold, refusals(&events).len()),
        (3, 5, 97)
    );

    let mut world = visit(0, 0);
    world.give(ANN, "potion", 4);
    world.step(vec![Input::Command(ANN, sell(1)); 100]);
    assert_eq!((world.has(ANN, "potion"), world.sheet(ANN).gold), (0, 12));
}

#[test]
fn a_merchant_pays_an_items_value_and_refuses_one_with_none() {
    let mut world = visit(0, 0);
    world.give(ANN, "potion", 5);
    world.tell(ANN, sell(2)).unwrap();
    assert_eq!((world.sheet(ANN).gold, world.has(ANN, "potion")), (6, 3));
    world.tell(ANN, sell(0)).unwrap();
    world.give(ANN, "cap", 1);
    assert_eq!(
        world.tell(ANN, sell(1)),
        Err(Refusal::Worthless { item: id("cap"), place: Place::Bag(0) })
    );
    assert_eq!(world.sheet(ANN).gold, 15);
}

#[test]
fn a_sale_that_would_overflow_the_purse_is_refused() {
    let mut world = visit(MOST_GOLD - 3, 0);
    world.give(ANN, "potion", 2);
    assert_eq!(world.tell(ANN, sell(2)), Err(Refusal::TooRich));
    world.tell(ANN, sell(1)).unwrap();
}

#[test]
fn a_healer_heals_for_a_fee_and_takes_nothing_from_the_unhurt() {
    assert_eq!(visit(1, 0).tell(ANN, Command::Heal(HEALER)), Err(Refusal::TooPoor { price: 2 }));
    let mut world = visit(5, 0);
    world.tell(ANN, Command::Heal(HEALER)).unwrap();
    assert_eq!(world.tell(ANN, Command::Heal(HEALER)), Err(Refusal::Unhurt));
    assert_eq!((world.vitals(ANN).0, world.sheet(ANN).gold), (100, 3));
}

#[test]
fn a_healer_sets_the_bind_point_but_not_in_a_dungeon() {
    let mut world = visit(0, 0);
    world.tell(ANN, Command::Bind(HEALER)).unwrap();
    world.run_to(ANN, m(12, -3));
    world.run_to(ANN, m(12, 0));
    assert_eq!(world.tell(ANN, Command::Bind(NpcId(1))), Err(Refusal::NotInDungeon));
    assert_eq!(world.sheet(ANN).bind, Some((id("field"), m(1, 2))));
}

#[test]
fn a_trainer_teaches_its_skills_once_to_players_of_their_level() {
    let learn = |skill| Command::Learn { npc: TRAINER, skill: id(skill) };
    assert_eq!(visit(9, 99).tell(ANN, learn("kick")), Err(Refusal::LevelTooLow { needed: 2 }));
    assert_eq!(visit(4, 100).tell(ANN, learn("kick")), Err(Refusal::TooPoor { price: 5 }));
    let mut world = visit(12, 100);
    assert_eq!(world.tell(ANN, learn("thrust")), Err(Refusal::NotOffered));
    assert_eq!(count(&world.tell(ANN, learn("kick")).unwrap(), EventKind::Learned), 1);
    assert_eq!(world.tell(ANN, learn("kick")), Err(Refusal::AlreadyKnown(id("kick"))));
    assert_eq!(world.tell(ANN, Command::Cast(id("kick"))), Err(Refusal::NoTarget));
    assert_eq!(world.sheet(ANN).gold, 7);
}

#[test]
fn asking_for_what_is_not_on_sale_draws_no_roll_and_shows_the_zone_nothing() {
    let (mut asked, mut plain) = (visit(30, 0), visit(30, 0));
    let from_guard = Command::Buy { npc: GUARD, item: id("blade"), count: 1 };
    for (command, reason) in
        [(from_guard, Refusal::NotOffered), (buy("sword", 1), Refusal::NotForSale(id("sword")))]
    {
        assert_eq!(asked.tell(ANN, command), Err(reason));
        assert_eq!(asked.realm.zone_inputs(asked.field().id()), Some(&[][..]));
    }
    for world in [&mut asked, &mut plain] {
        world.tell(ANN, buy("blade", 1)).unwrap();
    }
    assert_eq!(asked.sheet(ANN), plain.sheet(ANN));
}
