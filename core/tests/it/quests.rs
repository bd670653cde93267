//! Quests: taking, counting, turning in, and rewards that do not fit.

use std::sync::Arc;

use waystone_core::inventory::{Goods, MOST_GOLD, Place, Stack};
use waystone_core::{
    Character, Command, Event, EventKind, Input, NpcId, PlayerId, QuestStage, Refusal, Scope, codec,
};

use crate::world::{ANN, BASE, BOB, SECOND, World, count, game, id, m, mm, refusals, wear};

const LAND: &str = "npc = [{ id = 'guard' }, { id = 'cook' }]
npc_spawn = [{ npc = 'guard', at = [0, 20] }, { npc = 'cook', at = [0, 20] }]
monster = [
    { id = 'rat', health = 1, experience = 0, sight = 0, wander = 0, respawn_ms = 500 },
    { id = 'bat', health = 1, experience = 0, sight = 0, wander = 0 },
]
spawn = [{ monster = 'rat', at = [0, 21] }, { monster = 'bat', at = [0, 31] }]
";
const QUESTS: &str = "
[[quest]]
id = 'rats'
giver = 'guard'
tasks = [{ kill = 'rat', count = 2 }]
reward = { experience = 100, gold = 7, items = [{ item = 'blade' }, { item = 'potion', count = 3 }] }

[[quest]]
id = 'bats'
giver = 'guard'
after = ['rats']
level = 3
tasks = [{ kill = 'bat' }]

[[quest]]
id = 'broth'
giver = 'cook'
repeatable = true
tasks = [{ bring = 'bone', count = 60 }, { bring = 'cap' }]
reward.items = [{ item = 'tunic' }, { item = 'tunic' }, { item = 'blade' }]
";
const GUARD: NpcId = NpcId(1);
const COOK: NpcId = NpcId(2);

fn giver(quest: &str) -> NpcId {
    if quest == "broth" { COOK } else { GUARD }
}

fn take(quest: &str) -> Command {
    Command::QuestTake { npc: giver(quest), quest: id(quest) }
}

fn turn_in(quest: &str) -> Command {
    Command::QuestTurnIn { npc: giver(quest), quest: id(quest) }
}

fn collect(quest: &str) -> Command {
    Command::QuestCollect(id(quest))
}

/// Ann by both givers and the rat.
fn start() -> World {
    let mut world = World::new(&format!("{LAND}{QUESTS}"));
    world.join_armed("ann", m(0, 20));
    world
}

/// Ann with the rats killed, and `free` slots.
fn ready(free: u32) -> World {
    let mut world = start();
    world.give(ANN, "cap", 24 - free);
    world.tell(ANN, take("rats")).unwrap();
    (0..2).for_each(|_| _ = world.swing(ANN));
    world
}

fn stage(world: &World, player: PlayerId, quest: &str) -> Option<QuestStage> {
    Some(world.sheet(player).quest(world.realm.atlas().content(), id(quest))?.stage)
}

/// What a tracker would show.
fn log(world: &World, player: PlayerId) -> Vec<String> {
    let view = world.realm.view(player, Scope::Cells).unwrap();
    let lines = view.quest_log().into_iter().map(|status| {
        let tasks =
            status.tasks.iter().map(|task| format!(", {}", task.words(view.island.content())));
        format!("{} {:?}{}", status.id, status.stage, String::from_iter(tasks))
    });
    lines.collect()
}

fn reload(world: &mut World, base: &str, quests: &str) {
    let game = Arc::new(game(base, &format!("{LAND}{quests}")));
    assert_eq!(world.step([Input::Reload(game)]), [Event::Reloaded]);
}

#[test]
fn a_quest_is_taken_once_from_its_own_giver_within_4_m() {
    for (z, outcome) in [(16_000, Ok(1)), (15_999, Err(Refusal::TooFar))] {
        let mut world = start();
        world.join("bob", mm(0, z));
        assert_eq!(world.tell(BOB, take("rats")).map(|events| events.len()), outcome);
    }
    let mut world = start();
    for (npc, quest, reason) in [
        (COOK, "rats", Refusal::NotOffered),
        (GUARD, "cats", Refusal::NotOffered),
        (NpcId(3), "rats", Refusal::NoSuchNpc),
    ] {
        let quest = id(quest);
        assert_eq!(world.tell(ANN, Command::QuestTake { npc, quest }), Err(reason));
        assert_eq!(world.tell(ANN, Command::QuestTurnIn { npc, quest }), Err(reason));
    }
    assert_eq!(world.tell(ANN, turn_in("rats")), Err(Refusal::NotOnQuest(id("rats"))));
    world.tell(ANN, take("rats")).unwrap();
    assert_eq!(world.tell(ANN, take("rats")), Err(Refusal::AlreadyOnQuest(id("rats"))));
}

#[test]
fn only_kills_of_its_kind_since_it_was_taken_count_and_no_more_than_it_asks() {
    let mut world = start();
    assert_eq!(count(&world.swing(ANN), EventKind::Died), 1);
    world.tell(ANN, take("rats")).unwrap();
    world.run_to(ANN, m(0, 30));
    let bat = world.swing(ANN);
    assert_eq!([EventKind::Died, EventKind::QuestAdvanced].map(|kind| count(&bat, kind)), [1, 0]);
    assert_eq!(log(&world, ANN), ["rats UnderWay, Rat slain: 0 of 2"]);
    world.run_to(ANN, m(0, 20));
    world.swing(ANN);
    assert_eq!(world.tell(ANN, turn_in("rats")), Err(Refusal::TasksLeft(id("rats"))));
    let counted = [(); 2].map(|()| count(&world.swing(ANN), EventKind::QuestAdvanced));
    assert_eq!(counted, [1, 0]);
    assert_eq!(log(&world, ANN), ["rats Ready, Rat slain: 2 of 2"]);
}

#[test]
fn turning_in_pays_once_however_often_it_is_sent_in_a_tick() {
    let mut world = ready(23);
    let events = world.step(vec![Input::Command(ANN, turn_in("rats")); 100]);
    assert_eq!(refusals(&events), [Refusal::NotOnQuest(id("rats")); 99]);
    let sheet = world.sheet(ANN);
    assert_eq!((sheet.experience, sheet.gold, world.unit(ANN).identity.level), (100, 7, 2));
    assert_eq!([world.has(ANN, "blade"), world.has(ANN, "potion")], [1, 3]);
    let blade = sheet.bag.get(world.find(ANN, "blade")).unwrap();
    assert!(blade.serial.is_some() && blade.rolls.len() == 1, "{blade:?}");
    assert_eq!(world.tell(ANN, take("rats")), Err(Refusal::AlreadyFinished(id("rats"))));
    assert_eq!(log(&world, ANN), [""; 0]);
}

#[test]
fn a_giver_shows_a_quest_once_its_level_is_reached_and_those_before_it_are_finished() {
    let offers = |world: &World| {
        let view = world.realm.view(*world.realm.players().last().unwrap(), Scope::Cells).unwrap();
        Vec::from_iter(view.quests_at(GUARD).iter().map(|at| (at.id.to_string(), at.stage)))
    };
    assert_eq!(offers(&start()), [("rats".into(), QuestStage::Offered)]);
    let mut world = ready(23);
    assert_eq!(offers(&world), [("rats".into(), QuestStage::Ready)]);
    assert_eq!(world.tell(ANN, take("bats")), Err(Refusal::FinishFirst(id("rats"))));
    world.tell(ANN, turn_in("rats")).unwrap();
    assert_eq!(world.tell(ANN, take("bats")), Err(Refusal::LevelTooLow { needed: 3 }));
    assert_eq!(offers(&world), []);
    let mut ann = world.leave(ANN);
    ann.sheet.experience = 300;
    let ann = world.rejoin(ann);
    assert_eq!(offers(&world), [("bats".into(), QuestStage::Offered)]);
    world.tell(ann, take("bats")).unwrap();
    assert_eq!(world.field().view(None, Scope::Zone).quests_at(GUARD), []);
}

#[test]
fn a_kill_counts_in_full_for_each_who_would_share_its_experience() {
    let mut world = World::new(&format!("world.party_reach = 4\n{LAND}{QUESTS}"));
    world.join_armed("ann", m(0, 20));
    let others = [("near", 17_000), ("far", 16_999), ("stranger", 20_000)];
    let [near, far, stranger] = others.map(|(name, z)| world.join(name, mm(0, z)));
    for player in [near, far, stranger] {
        world.tell(player, take("rats")).unwrap();
    }
    [near, far].into_iter().for_each(|guest| world.form_party(ANN, guest));
    (0..2).for_each(|_| _ = world.swing(ANN));
    assert_eq!(log(&world, near), ["rats Ready, Rat slain: 2 of 2"]);
    for player in [far, stranger] {
        assert_eq!(log(&world, player), ["rats UnderWay, Rat slain: 0 of 2"]);
    }
}

#[test]
fn brought_items_are_counted_in_the_bag_and_not_on_the_body_and_only_what_is_asked_is_taken() {
    let mut world = start();
    world.join_with("bob", m(0, 19), |bob, content| wear(bob, content, "cap"));
    world.give(BOB, "bone", 75);
    world.tell(BOB, take("broth")).unwrap();
    assert_eq!(log(&world, BOB), ["broth UnderWay, Bone: 60 of 60, Cap: 0 of 1"]);
    assert_eq!(world.tell(BOB, turn_in("broth")), Err(Refusal::TasksLeft(id("broth"))));
    assert_eq!(world.has(BOB, "bone"), 75);
    world.give(BOB, "cap", 1);
    world.tell(BOB, turn_in("broth")).unwrap();
    assert_eq!(["bone", "cap", "tunic"].map(|item| world.has(BOB, item)), [15, 1, 2]);
    assert!(matches!(world.find(BOB, "cap"), Place::Worn(_)));
    world.tell(BOB, take("broth")).unwrap();
    assert_eq!(log(&world, BOB), ["broth UnderWay, Bone: 15 of 60, Cap: 0 of 1"]);
}

#[test]
fn with_two_rewards_and_one_free_slot_the_other_waits_through_time_distance_and_logging_out() {
    let mut world = ready(1);
    let events = world.tell(ANN, turn_in("rats")).unwrap();
    let goods = Goods::Items(Stack::new(id("potion"), 3));
    assert!(events.contains(&Event::RewardHeld { player: ANN, quest: id("rats"), goods }));
    assert_eq!([world.has(ANN, "blade"), world.has(ANN, "potion")], [1, 0]);
    assert_eq!(world.tell(ANN, collect("rats")), Err(Refusal::BagFull(id("potion"))));
    assert_eq!(
        world.tell(ANN, Command::QuestAbandon(id("rats"))),
        Err(Refusal::NotOnQuest(id("rats")))
    );
    world.run_to(ANN, m(0, 5));
    world.wait(200 * SECOND);
    let saved = codec::encode(&world.leave(ANN));
    let ann = world.rejoin(codec::decode(&saved).unwrap());
    assert_eq!(log(&world, ann), ["rats RewardWaits"]);
    world.tell(ann, Command::Destroy { place: Place::Bag(0), count: 0 }).unwrap();
    let events = world.step(vec![Input::Command(ann, collect("rats")); 100]);
    assert_eq!(refusals(&events), [Refusal::NoRewardWaits(id("rats")); 99]);
    assert_eq!((world.has(ann, "potion"), stage(&world, ann, "rats")), (3, None));
}

#[test]
fn handing_in_makes_room_first_and_a_quest_is_not_repeated_while_its_reward_waits() {
    let mut world = start();
    world.give(ANN, "bone", 61);
    world.give(ANN, "cap", 22);
    world.tell(ANN, take("broth")).unwrap();
    world.tell(ANN, turn_in("broth")).unwrap();
    assert_eq!([world.has(ANN, "tunic"), world.has(ANN, "blade")], [2, 0]);
    assert_eq!(world.tell(ANN, take("broth")), Err(Refusal::RewardWaits(id("broth"))));
    let held = world.sheet(ANN).goods().last().unwrap();
    let place = world.find(ANN, "bone");
    world.tell(ANN, Command::Destroy { place, count: 0 }).unwrap();
    world.tell(ANN, collect("broth")).unwrap();
    assert_eq!(Goods::Items(world.sheet(ANN).bag.get(place).unwrap().clone()), held);
    world.tell(ANN, take("broth")).unwrap();
}

#[test]
fn gold_that_does_not_fit_waits_too() {
    let mut world = ready(23);
    let mut ann = world.leave(ANN);
    ann.sheet.gold = MOST_GOLD - 3;
    let ann = world.rejoin(ann);
    world.tell(ann, turn_in("rats")).unwrap();
    assert_eq!(world.tell(ann, collect("rats")), Err(Refusal::TooRich));
    assert_eq!(world.sheet(ann).goods().last(), Some(Goods::Gold(4)));
}

#[test]
fn abandoning_forgets_the_kills() {
    let mut world = ready(23);
    world.tell(ANN, Command::QuestAbandon(id("rats"))).unwrap();
    world.tell(ANN, take("rats")).unwrap();
    assert_eq!(log(&world, ANN), ["rats UnderWay, Rat slain: 0 of 2"]);
}

#[test]
fn a_quest_that_the_content_drops_is_as_it_was_when_it_comes_back() {
    let mut world = ready(23);
    reload(&mut world, BASE, "");
    assert_eq!(log(&world, ANN), [""; 0]);
    assert_eq!(world.tell(ANN, turn_in("rats")), Err(Refusal::NotOffered));
    reload(&mut world, BASE, &QUESTS.replace("count = 2", "count = 1"));
    assert_eq!(log(&world, ANN), ["rats Ready, Rat slain: 1 of 1"]);
    world.swing(ANN);
    reload(&mut world, BASE, &QUESTS.replace("count = 2", "count = 3"));
    assert_eq!(log(&world, ANN), ["rats UnderWay, Rat slain: 2 of 3"]);
}

#[test]
fn a_reward_outlasts_its_quest_and_waits_for_an_item_that_the_content_lacks() {
    let mut world = ready(0);
    world.tell(ANN, turn_in("rats")).unwrap();
    reload(&mut world, &BASE.replace("\"blade\"", "\"sabre\""), "");
    for slot in 0..2 {
        world.tell(ANN, Command::Destroy { place: Place::Bag(slot), count: 0 }).unwrap();
    }
    world.tell(ANN, collect("rats")).unwrap();
    assert_eq!((world.has(ANN, "potion"), log(&world, ANN)), (3, vec!["rats RewardWaits".into()]));
    assert_eq!(world.tell(ANN, collect("rats")), Err(Refusal::UnknownItem(id("blade"))));
    reload(&mut world, BASE, "");
    world.tell(ANN, collect("rats")).unwrap();
    assert_eq!(world.has(ANN, "blade"), 1);
}

#[test]
fn a_waiting_reward_that_is_retired_takes_a_slot_as_it_would_in_an_old_bag() {
    let mut world = ready(0);
    world.tell(ANN, turn_in("rats")).unwrap();
    let retired = format!("retired = [\"blade\"]\n{}", BASE.replace("\"blade\"", "\"sabre\""));
    reload(&mut world, &retired, "");
    assert!(world.tell(ANN, collect("rats")).is_err());
    for slot in 0..2 {
        world.tell(ANN, Command::Destroy { place: Place::Bag(slot), count: 0 }).unwrap();
    }
    world.tell(ANN, collect("rats")).unwrap();
    assert_eq!((world.has(ANN, "blade"), log(&world, ANN)), (1, vec![]));
}

#[test]
fn a_character_whose_waiting_reward_no_bag_could_hold_is_refused() {
    for (count, refused) in [(1, vec![]), (2, vec![Refusal::BadCharacter])] {
        let mut stack = Stack::new(id("blade"), count);
        stack.serial = Some(id("1-1"));
        // A book with one field, number 3, which holds one reward.
        let book = codec::encode(&(1_u8, 3_u8, 1_u8, "rats", vec![Goods::Items(stack)]));
        let mut bob = Character::new(id("bob"));
        bob.sheet.quests = codec::decode(&book).unwrap();
        assert_eq!(refusals(&start().step([Input::Join(BOB, Box::new(bob))])), refused);
    }
}
