//! Using props, crafting and building.

use egui_macroquad::egui::Key;
use net_proto::Outcome;
use waystone_core::content::Prize;
use waystone_core::{Command, Event, Input, Length, Point, PropId, Refusal, Rules, Structure};

use super::harness::{BOB, Harness, ZOE};
use crate::land::tests::drawn;
use crate::scene::SceneObject;

/// Zoë is at the middle, with a wall to her north that is open at its east end.
const YARD: &str = "............. ............. ............. ............. ###########.. .............
    ............. ............. ............. ............. ............. ............. .............";

const GAME: &str = r#"
    land = [{ id = "field", woods = 0 }]
    player.kit = [{ item = "bone", count = 9 }]
    item = [{ id = "bone", stack = 50 }, { id = "club" }, { id = "key" }]
"#;
const FIRST: SceneObject = SceneObject::Prop(PropId(1));
const RECIPES: &str = r#"
    prop = [{ id = "anvil" }]
    prop_spawn = [{ prop = "anvil", at = [-5, 5] }]
    recipe = [
        { id = "club", takes = [{ item = "bone", count = 4 }], makes = { item = "club" }, craft_ms = 1000 },
        { id = "key", takes = [{ item = "bone" }], makes = { item = "key" }, station = "anvil" },
    ]"#;
const FENCE: &str = r#"structure = [{ id = "fence", takes = [{ item = "bone", count = 4 }], size = [3, 1], build_ms = 500 }]"#;

fn yard(more: &str) -> Harness {
    Harness::of(drawn(&format!("{GAME}{more}"), YARD), Rules::LATEST)
}

fn has(harness: &Harness, item: &str) -> u64 {
    harness.me().sheet.bag.count(item.parse().unwrap())
}

fn built(harness: &Harness) -> Vec<Structure> {
    harness.view().structures().map(|(_, it)| it).collect()
}

#[test]
fn a_click_on_a_node_runs_round_the_wall_stops_and_works_until_it_is_used_up() {
    let mut harness = yard(
        r#"prop = [{ id = "vein", look.shape = "rock", use = { time_ms = 1000, uses = 2, loot = [{ item = "key" }] } }]
        prop_spawn = [{ prop = "vein", at = [0, -4] }]"#,
    );
    assert!(!harness.shows("E: "), "it is near, but behind the wall");
    harness.click_world(Some(FIRST));
    harness.until(|it| it.view().work(ZOE).is_some());
    harness.wait(1);
    assert!(harness.count("Vein") > 0, "the bar of her work");
    assert!(harness.here().within(Length::metres(2), Point::metres(0, -4)));
    harness.until(|it| it.shows("You gather Key.") && it.shows("E: mine the Vein"));

    harness.failure = Some(Outcome::Refused(Refusal::MustStandStill));
    harness.type_keys(&[Key::E]);
    harness.until(|it| has(it, "key") == 2);
    harness.wait(2);
    assert!(
        !harness.was_refused() && !harness.shows("stand still"),
        "an early command is sent again"
    );
    assert!(!harness.shows("E: "));
}

#[test]
fn a_locked_door_says_what_it_needs_and_a_run_to_what_is_behind_it_gives_up() {
    let mut harness = yard(
        r#"prop = [{ id = "lever", use = {}, rule = [{ when = "used", do.say = "<b>Clank</b>" }] },
            { id = "gate", door = true, use = { needs.item = "key" } }]
        prop_spawn = [{ prop = "lever", at = [-4, -4] }, { prop = "gate", at = [5.5, -2], size = [2, 1] },
            { prop = "gate", at = [0, -7], size = [15, 1] }, { prop = "gate", at = [7, -4], size = [1, 5] },
            { prop = "gate", at = [-7, -4], size = [1, 5] }]"#,
    );
    harness.click_world(Some(FIRST));
    harness.until(|it| it.shows("Something is in the way.") || it.shows("too far"));
    let gate = Some(SceneObject::Prop(PropId(2)));
    harness.click_world(gate);
    harness.until(|it| it.shows("Gate: You need Key."));
    harness.wait(30);
    harness.give(Input::Give(ZOE, Prize::Item("key".parse().unwrap()), 1));
    harness.click_world(gate);
    for prompt in ["E: shut the Gate", "E: open the Gate"] {
        harness.until(|it| it.shows(prompt));
        harness.wait(30);
        harness.type_keys(&[Key::E]);
    }
    harness.until(|it| it.shows("E: shut the Gate"));
    harness.click_world(Some(FIRST));
    harness.until(|it| it.shows("Lever: <b>Clank</b>"));
}

#[test]
fn the_crafting_window_counts_materials_crafts_all_and_says_why_it_cannot() {
    let mut harness = yard(RECIPES);
    assert!(harness.shows("Craft") && !harness.shows("Build"));
    harness.type_keys(&[Key::C]);
    assert!(
        harness.shows("Bone 9/4")
            && harness.shows("at Anvil")
            && harness.shows("You must be near Anvil.")
    );
    harness.press("All 9");
    assert!(harness.view().work(ZOE).is_none() && !harness.was_refused(), "that button is off");
    harness.press("All 2");
    harness.until(|it| has(it, "club") == 2);
    harness.wait(10);
    assert!(
        harness.shows("Bone 1/4")
            && harness.shows("You need 4 Bone.")
            && harness.shows("You make Club.")
    );
    assert!(!harness.was_refused());

    harness.type_keys(&[Key::Escape]);
    assert!(!harness.shows("Bone 1/4"));
    harness.click_world(Some(FIRST));
    harness.until(|it| it.shows("Bone 1/4"));
    assert!(!harness.shows("You must be near"), "a click on a station runs there, and opens it");
}

#[test]
fn stop_ends_a_batch_after_this_one_and_a_step_breaks_it_off_at_no_cost() {
    let mut harness = yard(RECIPES);
    harness.give(Input::Give(ZOE, Prize::Item("bone".parse().unwrap()), 7));
    harness.type_keys(&[Key::C]);
    harness.press("All 4");
    harness.press("Stop");
    harness.wait(60);
    assert_eq!((has(&harness, "club"), has(&harness, "bone")), (1, 12));
    harness.press("All 3");
    harness.type_keys(&[Key::S]);
    assert!(harness.shows("Your work is broken off."));
    harness.wait(60);
    assert_eq!((has(&harness, "club"), has(&harness, "bone")), (1, 12));
}

#[test]
fn a_preview_says_why_a_place_is_refused_turns_and_builds_where_it_is_shown() {
    let mut harness = yard(FENCE);
    harness.type_keys(&[Key::V]);
    harness.press("Place");
    assert!(harness.shows("Point at the ground to place the Fence."));
    let point = |harness: &mut Harness, east, south| {
        harness.pointed = Some(Point::millimetres(east, south));
        harness.wait(1);
    };
    point(&mut harness, 0, 1_000);
    assert!(harness.shows("That is too near"));
    harness.click_world(None);
    assert!(
        !harness.was_refused()
            && !harness.events.iter().any(|it| matches!(it, Event::Swung { .. }))
    );
    point(&mut harness, 4_100, -600);
    assert!(harness.shows("Click to build the Fence here."));
    harness.type_keys(&[Key::R]);
    assert!(
        harness.shows("Something is in the way.") || harness.shows("A wall, a tree"),
        "turned, it meets the wall"
    );
    point(&mut harness, 4_100, 2_900);
    harness.click_world(None);
    harness.until(|it| it.shows("You build the Fence."));
    let rect = built(&harness)[0].rect;
    assert_eq!((rect.centre(), rect.size()), (Point::metres(4, 3), Point::metres(1, 3)));
    assert!(!harness.shows("R turns it"));
}

#[test]
fn only_its_owner_is_offered_to_take_a_structure_down_and_is_asked_first() {
    let mut harness = yard(FENCE);
    for (player, east) in [(ZOE, 4), (BOB, -4)] {
        let (kind, at) = ("fence".parse().unwrap(), Point::metres(east, 3));
        harness.give(Input::Command(player, Command::Build { kind, at, facing: <_>::default() }));
        harness.wait(12);
    }
    let ids = Vec::from_iter(harness.view().structures().map(|(id, _)| SceneObject::Structure(id)));
    harness.click_world(Some(ids[1]));
    assert!(harness.shows("Fence of Боб") && !harness.shows("Take down"));
    harness.click_world(Some(ids[0]));
    harness.press("Take down");
    harness.press("Keep");
    harness.press("Take down");
    assert_eq!(built(&harness).len(), 2);
    harness.press("Take it down");
    assert_eq!(built(&harness).len(), 1);
    assert!(harness.shows("You get back Bone"));
}

#[test]
fn a_game_with_nothing_to_make_has_no_window_button_or_key_for_it() {
    let mut harness = Harness::new("");
    harness.type_keys(&[Key::C]);
    assert!(!harness.shows("Craft"));
    harness.type_keys(&[Key::V, Key::F1]);
    assert!(harness.shows("Controls") && !harness.shows("Craft") && !harness.shows("Build"));
}

#[test]
fn talking_to_someone_counts_toward_a_quest_in_a_toast() {
    let mut harness = yard(
        r#"npc = [{ id = "sage", talk = ["Hm."] }, { id = "smith", talk = ["Ho."] }]
        npc_spawn = [{ npc = "sage", at = [1, 1] }, { npc = "smith", at = [0, -3.5] }]
        quest = [{ id = "call", giver = "sage", tasks = [{ talk = "smith" }] }]"#,
    );
    harness.type_keys(&[Key::E]);
    harness.press("Take the quest");
    harness.click_world(Some(SceneObject::Npc(waystone_core::NpcId(2))));
    harness.until(|it| it.shows("Call: Smith spoken to: 1 of 1"));
    assert!(!harness.was_refused(), "she went round the wall before she spoke");
}
