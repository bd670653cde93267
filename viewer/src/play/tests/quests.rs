use egui_macroquad::egui::Key;
use waystone_core::content::Prize;
use waystone_core::inventory::Place;
use waystone_core::{Command, Event, Input, NpcId, QuestStage};

use super::harness::Harness;
use crate::ui::badge;

/// Zoë in the window of a sage, with a rat in front of her.
fn at_the_sage(quest: &str) -> Harness {
    let mut harness = Harness::new(&format!(
        r#"npc = [{{ id = "sage", name = "Sage" }}]
        npc_spawn = [{{ npc = "sage", at = [2, 0] }}]
        monster = [{{ id = "rat", name = "Rat", health = 1, sight = 0, leash = 1, wander = 0 }}]
        spawn = [{{ monster = "rat", at = [0, -3] }}]
        quest = [{{ id = "chores", name = "Chores", giver = "sage", text = "If you would.", {quest} }}]"#
    ));
    harness.type_keys(&[Key::E]);
    harness
}

fn stage(harness: &Harness) -> Option<QuestStage> {
    badge::of(&harness.view(), NpcId(1))
}

#[test]
fn a_quest_is_offered_with_its_reward_tracked_and_turned_in() {
    let mut harness = at_the_sage(
        r#"tasks = [{ kill = "rat", count = 1 }, { bring = "bone", count = 4 }],
        reward = { experience = 70, gold = 15, items = [{ item = "cap" }] }"#,
    );
    assert!(harness.shows("“If you would.”") && harness.shows("70 xp") && harness.count("15") == 1);
    assert_eq!((stage(&harness), harness.slots("counter").len()), (Some(QuestStage::Offered), 1));
    assert!(!harness.shows("Turn in") && !harness.shows("Abandon"));
    harness.press("Take the quest");
    harness.type_keys(&[Key::Escape]);
    assert!(harness.shows("New quest: Chores") && harness.shows("Rat slain: 0 of 1"));
    assert!(harness.shows("Bone: 4 of 4") && !harness.shows("Return to"));
    assert!(
        harness.shows("…") && !harness.shows("?"),
        "the badges on the minimap and in the tracker"
    );

    harness.type_keys(&[Key::Tab, Key::E]);
    harness.wait(40);
    assert!(harness.shows("Chores: Rat 1 of 1") && harness.shows("Return to Sage"));
    assert_eq!(stage(&harness), Some(QuestStage::Ready));
    harness.type_keys(&[Key::E]);
    harness.wait(10);
    harness.press("Turn in");
    assert!(harness.shows("Quest complete: Chores") && harness.shows("You hand in Bone × 4."));
    assert_eq!(
        (harness.me().sheet.gold, harness.held(Place::Bag(2))),
        (45, Some(("cap".into(), 1)))
    );
    assert_eq!((stage(&harness), harness.count("Chores"), harness.count("?")), (None, 0, 0));
}

#[test]
fn the_minimap_alone_shows_a_quest_on_offer() {
    let mut harness = at_the_sage(r#"tasks = [{ kill = "rat", count = 1 }]"#);
    harness.type_keys(&[Key::Escape]);
    assert!(harness.count("!") > 0 && !harness.shows("Chores"));
}

#[test]
fn abandoning_asks_first_at_the_giver_and_in_the_tracker() {
    let mut harness = at_the_sage(r#"tasks = [{ kill = "rat", count = 1 }]"#);
    harness.press("Take the quest");
    harness.press("Abandon");
    harness.press("Keep");
    assert_eq!(stage(&harness), Some(QuestStage::UnderWay));
    harness.press("Abandon");
    harness.press("Give it up");
    harness.press("Take the quest");

    harness.type_keys(&[Key::Escape]);
    assert!(!harness.shows("Abandon"));
    harness.press("Chores");
    harness.press("Abandon");
    harness.press("Give it up");
    let abandoned =
        harness.events.iter().filter(|event| matches!(event, Event::QuestAbandoned { .. }));
    assert_eq!((abandoned.count(), stage(&harness)), (2, Some(QuestStage::Offered)));
}

#[test]
fn a_reward_with_no_room_waits_in_the_tracker_until_it_is_collected() {
    let mut harness = at_the_sage(
        r#"tasks = [{ bring = "bone", count = 1 }], reward.items = [{ item = "cap" }]"#,
    );
    harness.give(Input::Give(harness.me().id, Prize::Item("cap".parse().unwrap()), 22));
    harness.press("Take the quest");
    harness.press("Turn in");
    harness.type_keys(&[Key::Escape]);
    assert!(harness.shows("There is no room for Cap.") && harness.shows("Cap waits for room"));
    harness.press("Collect");
    assert!(harness.shows("Your bag has no room for Cap."));
    harness
        .give(Input::Command(harness.me().id, Command::Destroy { place: Place::Bag(0), count: 8 }));
    harness.press("Collect");
    assert!(harness.shows("You collect Cap.") && !harness.shows("waits for room"));
}
