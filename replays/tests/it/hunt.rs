//! The `hunt` command, on the first game with each file of `tests/exploits` added.

use std::fs;

use serde_json::{Value, json};

use crate::workdir::Workdir;

/// One thread and a count of moves make the search the same on any machine.
const HUNT: &str = "hunt --content game --out found --threads 1 --seconds 3600";

fn planted(name: &str) -> Workdir {
    let path = format!("{}/tests/exploits/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let dir = Workdir::empty();
    dir.add_first_game("game", &fs::read_to_string(path).unwrap());
    dir
}

/// The first finding, which must be short, and must fail as a test.
#[track_caller]
fn first(dir: &Workdir, flags: &str) -> Value {
    let report = dir.exits(1, &format!("{HUNT} --first --moves 20000 {flags}"));
    let finding = report["findings"][0].clone();
    let scenario = dir.text(finding["scenario"].as_str().unwrap());
    assert!(scenario.lines().count() <= 30, "{scenario}");
    assert_eq!(dir.exits(1, "test found --content game")["failed"], 1);
    finding
}

/// Finds the exploit `name`, and shows that its scenario passes once `mend` has been made.
#[track_caller]
fn is_found(name: &str, flags: &str, (kind, ids): (&str, &[&str]), mend: (&str, &str)) {
    let dir = planted(name);
    let finding = first(&dir, flags);
    assert_eq!((&finding["kind"], &finding["ids"]), (&json!(kind), &json!(ids)));
    dir.edit("game/more.toml", mend.0, mend.1);
    assert_eq!(dir.json("test found --content game")["passed"], 1);
}

#[test]
fn gold_from_recipes_and_merchants_in_two_lands() {
    let mend = ("price = 4", "price = 5");
    is_found("salvage", "", ("gold", &["forge_blade", "salvage_sword"]), mend);
}

#[test]
fn gold_from_each_new_copy_of_a_dungeon() {
    let mend = ("uses = 1,", "uses = 1, needs.level = 5,");
    is_found("cryptchest", "", ("gold", &["offering_chest"]), mend);
}

#[test]
fn experience_from_a_quest_that_another_unlocks() {
    let mend = ("repeatable = true", "");
    is_found("courier", "", ("experience", &["dispatches"]), mend);
}

#[test]
fn experience_from_a_prop() {
    let mend = (", experience = 25", "");
    is_found("lockpick", "", ("experience", &["shed_door"]), mend);
}

#[test]
fn items_from_a_ring_of_recipes_at_a_built_station() {
    let mend = ("\"bone_meal\", count = 3", "\"bone_meal\", count = 4");
    is_found("bonemill", "", ("items", &["crush_brick", "fire_brick"]), mend);
}

#[test]
fn a_kill_over_a_fence() {
    let mend = ("reach = 1.2", "reach = 12, projectile = 30");
    is_found("penned", "", ("unanswered_kill", &["bull"]), mend);
}

#[test]
fn a_trap_whose_key_is_spent() {
    let mend = ("\"cellar_down\"\nneeds.item = \"cellar_key\"", "\"cellar_down\"");
    is_found("cellar", "", ("trap", &["cellar"]), mend);
}

#[test]
fn what_must_never_happen_by_way_of_a_trade() {
    let mend = ("needs.item = \"sanctum_pass\"", "needs.quest = \"oath\"");
    is_found("pass", "--never 'anyone in sanctum and not finished oath'", ("never", &[]), mend);
}

#[test]
fn the_default_game_gives_nothing_but_under_rules_1_a_kill_from_past_the_leash() {
    let dir = Workdir::empty();
    dir.add_game("game", "");
    let report = dir.json(&format!("{HUNT} --moves 1500"));
    assert_eq!(report["findings"], json!([]));
    assert!(report["moves"].as_u64().unwrap() >= 1_500);

    let dir = Workdir::empty();
    dir.add_first_game("game", "");
    let finding = first(&dir, "--rules 1");
    assert_eq!(finding["kind"], "unanswered_kill");
    dir.edit(finding["scenario"].as_str().unwrap(), "rules 1\n", "");
    assert_eq!(dir.json("test found --content game")["passed"], 1);
}

#[test]
fn a_rules_line_in_the_start_picks_the_built_in_game_as_it_does_in_a_test() {
    let dir = Workdir::empty();
    dir.write("start.scenario", "rules 1\n");
    let (code, _, error) = dir.run("hunt --from start.scenario --out found --moves 1 --allow tomb");
    assert!(code != 0 && error.contains("`tomb` to allow"), "{error}");
    dir.json("hunt --out found --moves 1 --allow tomb");
}

#[test]
fn what_is_allowed_is_passed_over_and_must_exist() {
    let dir = planted("lockpick");
    assert_eq!(dir.json(&format!("{HUNT} --moves 300 --allow shed_door"))["findings"], json!([]));
    let (code, _, error) = dir.run(&format!("{HUNT} --moves 300 --allow shed"));
    assert!(code != 0 && error.contains("`shed` to allow"), "{error}");
    dir.exits(1, &format!("{HUNT} --moves 300"));
}

#[test]
fn the_same_hunt_finds_the_same_and_replaces_no_file_that_was_edited() {
    let dir = planted("lockpick");
    let found = || dir.exits(1, &format!("{HUNT} --first"))["findings"][0]["scenario"].clone();
    let path = found();
    assert_eq!(found(), path);
    let (path, original) = (path.as_str().unwrap(), dir.text(path.as_str().unwrap()));
    dir.write(path, "# mine");
    assert_eq!(dir.text(found().as_str().unwrap()), original);
    assert_eq!(dir.text(path), "# mine");
}

#[test]
fn a_file_gives_the_only_players_and_what_they_must_never_do() {
    let dir = Workdir::empty();
    dir.add_game("game", "");
    dir.write("start.scenario", "player ann level 3\nnever ann in ashlands");
    let scenario = dir.text(first(&dir, "--from start.scenario")["scenario"].as_str().unwrap());
    assert!(scenario.contains("player ann") && !scenario.contains("hunter"), "{scenario}");
}

#[test]
fn what_is_soon_broken_does_not_hide_what_comes_after_it() {
    let dir = Workdir::empty();
    dir.add_game("game", "");
    let nevers = "--never 'anyone kills > 0' --never 'anyone kills > 5'";
    let report = dir.exits(1, &format!("{HUNT} --moves 500 {nevers}"));
    assert_eq!(report["findings"].as_array().unwrap().len(), 2, "{report}");
}
