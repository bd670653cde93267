//! The `test` command.

use crate::workdir::Workdir;

fn with_a_game() -> Workdir {
    let workdir = Workdir::empty();
    workdir.add_game("game", "");
    workdir
}

#[test]
fn the_test_that_init_writes_passes_under_its_own_game_from_wherever_it_is_named() {
    let workdir = with_a_game();
    let ways =
        ["game", "game/tests", "game/tests/first_kill.scenario", "game/tests --content game"];
    ways.iter().for_each(|way| assert_eq!(workdir.json(&format!("test {way}"))["passed"], 1));
    workdir.edit("game/monsters.toml", "experience = 50", "experience = 51");
    ways.iter().for_each(|way| assert_eq!(workdir.exits(1, &format!("test {way}"))["failed"], 1));
    workdir.write("other/tests/a.scenario", workdir.read("game/tests/first_kill.scenario"));
    workdir.write("other/Cargo.toml", "[package]");
    assert!(workdir.run("test other/tests").1.contains("or else the built-in one"));
}

#[test]
fn a_failure_says_what_happened_and_leaves_a_replay_that_shows_it_at_that_tick() {
    let workdir = with_a_game();
    workdir.write(
        "game/tests/a b/<it's>.scenario",
        "player ann\n1s operator give ann 5 gold\n2s expect ann gold < 5",
    );
    workdir.write("game/tests/broken.scenario", "player ann\n1s ann drop bone");
    workdir.write(
        "game/tests/own.scenario",
        "player ann\n0 expect ann in f\ngame\nland = [{ id = 'f' }]",
    );
    let (code, out, _) = workdir.run("test game --junit out/junit.xml");
    let expected = r"  expected: 2s expect ann gold < 5 (line 3)
  happened: at tick 40, ann has gold = 5
  watch it: waystone-viewer 'waystone-failures/tests/a b/<it'\''s>.replay' --tick 40 --follow=ann";
    assert!(code == 1 && out.contains(expected) && out.contains("ann has no bone"), "{out}");
    assert!(out.ends_with("2 passed, 2 failed\n"), "{out}");
    workdir.write("copy.replay", workdir.read("waystone-failures/tests/a b/<it's>.replay"));
    assert!(workdir.run("state copy.replay --tick 40").1.contains("gold"));

    let xml = workdir.text("out/junit.xml");
    assert!(
        xml.contains("tests=\"4\" failures=\"2\"")
            && xml.contains("message=\"2s expect ann gold &lt; 5\""),
        "{xml}"
    );
    assert!(!xml.contains("<it"), "{xml}");
}

#[test]
fn a_story_is_stored_only_on_request_and_then_any_change_to_it_fails() {
    let (workdir, story) = (with_a_game(), "game/tests/first_kill.story");
    workdir.json("test game");
    assert!(!workdir.path(story).exists());
    workdir.json("test game --update");
    let stored = workdir.text(story);
    workdir.write(story, format!("\u{feff}{}\r\n", stored.replace('\n', " \r\n")));
    workdir.json("test game");

    workdir.edit("game/monsters.toml", "damage = 5", "damage = 6");
    let failure = &workdir.exits(1, "test game")["tests"][0]["failures"][0];
    let first_blow = stored.lines().find(|line| line.contains("hits alice")).unwrap();
    assert!(
        failure["found"].as_str().unwrap().contains(&format!("\n-{first_blow}\n+")),
        "{failure}"
    );
    assert!(first_blow.starts_with(&format!("t={} ", failure["tick"])));
    workdir.json("test game --update");
    workdir.json("test game");

    let kept = workdir.text(story);
    workdir.edit("game/monsters.toml", "experience = 50", "experience = 51");
    workdir.exits(1, "test game --update");
    assert_eq!(workdir.text(story), kept);
}

#[test]
fn no_tests_is_a_failure_and_no_output_replaces_an_input() {
    let workdir = with_a_game();
    workdir.write("empty/notes.txt", "");
    assert!(
        workdir.exits(1, "test empty")["error"]
            .as_str()
            .unwrap()
            .contains("no file whose name ends in .scenario")
    );
    assert!(workdir.exits(1, "test nowhere")["error"].as_str().unwrap().starts_with("nowhere: "));
    for line in ["test game --junit game/items.toml", "playtest --out game/items.toml"] {
        assert_eq!(workdir.run(line).0, 2);
    }
}

#[test]
fn rerun_says_which_game_it_takes_and_can_fail_on_a_difference() {
    let workdir = with_a_game();
    workdir.json("record game/tests/first_kill.scenario --out a.replay");
    assert!(workdir.run("rerun a.replay").2.contains("under the built-in game"));
    assert_eq!(workdir.run("rerun a.replay --content game --check").2, "");
    workdir.json("rerun a.replay --content game --check");
    workdir.edit("game/monsters.toml", "damage = 5", "damage = 6");
    workdir.json("rerun a.replay --content game");
    workdir.exits(1, "rerun a.replay --content game --check");
}

#[test]
fn a_replay_of_the_first_release_is_rerun_in_its_own_built_in_game() {
    let workdir = Workdir::empty();
    workdir.json("simulate --rules 1 --bots 5 --ticks 600 --out a.replay");
    assert!(workdir.json("rerun a.replay --check")["parts_at"].is_null());
}

#[test]
fn a_scenario_that_may_be_the_first_releases_is_told_that_monsters_were_renumbered() {
    let workdir = with_a_game();
    for (heading, number, flags, is_told) in [
        ("", 4, "", true),
        ("", 3, "", false),
        ("rules 2", 4, "", false),
        ("", 4, " --rules 1", false),
        ("", 4, " --content game", false),
    ] {
        let text = format!("{heading}\nplayer ann\n0s ann run to monster {number}\nend 1s");
        workdir.write("a.scenario", &text);
        let (code, _, said) = workdir.run(&format!("record a.scenario --out a.replay{flags}"));
        assert_eq!((code, said.contains("--rules 1")), (0, is_told), "{text}{flags}: {said}");
    }
}

#[test]
fn each_of_several_games_in_a_folder_is_played_by_its_own_tests() {
    let workdir = Workdir::empty();
    ["all/easy", "all/hard"].into_iter().for_each(|name| workdir.add_game(name, ""));
    workdir.edit("all/hard/monsters.toml", "experience = 50", "experience = 51");
    for way in ["all", "."] {
        let report = workdir.exits(1, &format!("test {way}"));
        assert_eq!(report["passed"], 1);
        assert!(report["tests"][1]["replay"].as_str().unwrap().contains("hard"), "{report}");
    }
}

#[test]
fn a_story_whose_scenario_was_renamed_fails() {
    let workdir = with_a_game();
    workdir.json("test game --update");
    let [old, new] =
        ["first_kill", "kill"].map(|it| workdir.path(&format!("game/tests/{it}.scenario")));
    std::fs::rename(old, new).unwrap();
    assert_eq!(
        workdir.exits(1, "test game")["tests"][1]["scenario"],
        "game/tests/first_kill.story"
    );
}

#[test]
fn a_never_line_fails_if_it_could_not_have_held_and_its_words_may_be_ids() {
    let workdir = Workdir::empty();
    for (line, found) in [
        ("never ann gold > remembered", Some("no `remember` line was played")),
        ("never ann gold > remembered\n2s ann remember", None),
        ("never monster 9999 dead", Some("there was no such monster")),
        ("never monster 1 dead", None),
        ("never prop 9999 open", Some("there was no such prop")),
        ("never event 'health_potion'\n1s operator give ann health_potion", Some("Health Potion")),
        ("never event 'ash_blade'\n1s operator give ann health_potion", None),
    ] {
        workdir.write("a.scenario", format!("player ann\n{}", line.replace('\'', "\"")));
        let (code, out, _) = workdir.run("test a.scenario");
        assert!(code == i32::from(found.is_some()) && out.contains(found.unwrap_or("ok")), "{out}");
    }
}

#[test]
fn a_scenario_that_fails_to_record_under_the_built_in_game_is_told_of_the_game_above_it() {
    let workdir = Workdir::empty();
    workdir.add_game("game", "item = [{ id = 'plate' }]");
    for (text, flags, is_told) in [
        ("player ann has plate", "", true),
        ("player ann\n1s ann drop bone", "", true),
        ("player ann\n1s expect ann dead", "", true),
        ("player ann", "", false),
        ("player ann has plat", " --content game", false),
        ("player ann has plate\ngame\nland = [{ id = 'f' }]", "", false),
    ] {
        workdir.write("game/tests/a.scenario", text);
        let said = workdir.run(&format!("record game/tests/a.scenario --out a.replay{flags}")).2;
        assert_eq!(said.contains("add --content game/tests/.."), is_told, "{text}: {said}");
    }
}
