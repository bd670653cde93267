use egui_macroquad::egui::Key;
use waystone_core::content::Prize;
use waystone_core::inventory::Place;
use waystone_core::{Command, Event, Input, NpcId, QuestStage};

use super::table::Table;
use crate::ui::badge;

/// Zoë in the window of a sage, with a rat in front of her.
fn at_the_sage(quest: &str) -> Table {
    let mut table = Table::new(&format!(
        r#"npc = [{{ id = "sage", name = "Sage" }}]
        npc_spawn = [{{ npc = "sage", at = [2, 0] }}]
        monster = [{{ id = "rat", name = "Rat", health = 1, sight = 0, leash = 1, wander = 0 }}]
        spawn = [{{ monster = "rat", at = [0, -3] }}]
        quest = [{{ id = "chores", name = "Chores", giver = "sage", text = "If you would.", {quest} }}]"#
    ));
    table.type_keys(&[Key::E]);
    table
}

fn stage(table: &Table) -> Option<QuestStage> {
    badge::of(&table.view(), NpcId(1))
}

#[test]
fn a_quest_is_offered_with_its_reward_tracked_and_turned_in() {
    let mut table = at_the_sage(
        r#"tasks = [{ kill = "rat", count = 1 }, { bring = "bone", count = 4 }],
        reward = { experience = 70, gold = 15, items = [{ item = "cap" }] }"#,
    );
    assert!(table.shows("“If you would.”") && table.shows("70 xp") && table.count("15") == 1);
    assert_eq!((stage(&table), table.slots("counter").len()), (Some(QuestStage::Offered), 1));
    assert!(!table.shows("Turn in") && !table.shows("Abandon"));
    table.press("Take the quest");
    table.type_keys(&[Key::Escape]);
    assert!(table.shows("New quest: Chores") && table.shows("Rat slain: 0 of 1"));
    assert!(table.shows("Bone: 4 of 4") && !table.shows("Return to"));
    assert!(table.shows("…") && !table.shows("?"), "the badges on the minimap and in the tracker");

    table.type_keys(&[Key::Tab, Key::E]);
    table.wait(40);
    assert!(table.shows("Chores: Rat 1 of 1") && table.shows("Return to the Sage"));
    assert_eq!(stage(&table), Some(QuestStage::Ready));
    table.type_keys(&[Key::E]);
    table.wait(10);
    table.press("Turn in");
    assert!(table.shows("Quest complete: Chores") && table.shows("You hand in Bone × 4."));
    assert_eq!((table.me().sheet.gold, table.held(Place::Bag(2))), (45, Some(("cap".into(), 1))));
    assert_eq!((stage(&table), table.count("Chores"), table.count("?")), (None, 0, 0));
}

#[test]
fn the_minimap_alone_shows_a_quest_on_offer() {
    let mut table = at_the_sage(r#"tasks = [{ kill = "rat", count = 1 }]"#);
    table.type_keys(&[Key::Escape]);
    assert!(table.count("!") > 0 && !table.shows("Chores"));
}

#[test]
fn abandoning_asks_first_at_the_giver_and_in_the_tracker() {
    let mut table = at_the_sage(r#"tasks = [{ kill = "rat", count = 1 }]"#);
    table.press("Take the quest");
    table.press("Abandon");
    table.press("Keep");
    assert_eq!(stage(&table), Some(QuestStage::UnderWay));
    table.press("Abandon");
    table.press("Give it up");
    table.press("Take the quest");

    table.type_keys(&[Key::Escape]);
    assert!(!table.shows("Abandon"));
    table.press("Chores");
    table.press("Abandon");
    table.press("Give it up");
    let abandoned =
        table.events.iter().filter(|event| matches!(event, Event::QuestAbandoned { .. }));
    assert_eq!((abandoned.count(), stage(&table)), (2, Some(QuestStage::Offered)));
}

#[test]
fn a_reward_with_no_room_waits_in_the_tracker_until_it_is_collected() {
    let mut table = at_the_sage(
        r#"tasks = [{ bring = "bone", count = 1 }], reward.items = [{ item = "cap" }]"#,
    );
    table.give(Input::Give(table.me().id, Prize::Item("cap".parse().unwrap()), 22));
    table.press("Take the quest");
    table.press("Turn in");
    table.type_keys(&[Key::Escape]);
    assert!(table.shows("There is no room for Cap.") && table.shows("Cap waits for room"));
    table.press("Collect");
    assert!(table.shows("Your bag has no room for Cap."));
    table.give(Input::Command(table.me().id, Command::Destroy { place: Place::Bag(0), count: 8 }));
    table.press("Collect");
    assert!(table.shows("You collect Cap.") && !table.shows("waits for room"));
}
