//! The `waystone-replay` command, as a script sees it.

use std::fs;

use serde_json::{Value, json};

use crate::workdir::Workdir;

impl Workdir {
    /// With `a.replay` in it, a minute of four bots.
    fn new() -> Self {
        let workdir = Self::empty();
        workdir.json("simulate --seed 3 --bots 4 --ticks 1200 --out a.replay");
        workdir
    }
}

#[test]
fn a_seed_gives_the_same_file_on_any_number_of_threads_and_another_seed_another_world() {
    let workdir = Workdir::new();
    let again = workdir.json("simulate --seed 3 --bots 4 --ticks 1200 --threads 3 --out b.replay");
    assert_eq!(workdir.read("a.replay"), workdir.read("b.replay"));
    let verified = workdir.json("verify a.replay");
    assert_eq!((&verified["hash"], &verified["complete"]), (&again["hash"], &json!(true)));
    assert_eq!(workdir.json("diff a.replay b.replay")["tick"], Value::Null);
    assert_ne!(
        workdir.json("simulate --seed 4 --bots 4 --ticks 1200 --out b.replay")["hash"],
        again["hash"]
    );
    assert_eq!(workdir.exits(1, "diff a.replay b.replay")["tick"], 0);
}

#[test]
fn a_torn_tail_exits_0_and_damage_exits_1_with_its_offset() {
    let workdir = Workdir::new();
    let mut bytes = workdir.read("a.replay");
    workdir.write("torn.replay", &bytes[..bytes.len() - 50]);
    assert_eq!(workdir.json("verify torn.replay")["complete"], false);
    bytes[40] ^= 1;
    workdir.write("bad.replay", bytes);
    for line in
        ["verify", "info", "state", "events", "audit", "rerun", "clip --out c", "diff a.replay"]
    {
        let summary = workdir.exits(1, &format!("{line} bad.replay"));
        assert_eq!(summary["offset"], 32, "{line}");
        assert!(summary["error"].as_str().unwrap().starts_with("bad.replay: "), "{summary}");
    }
}

#[test]
fn info_tells_of_rules_that_a_world_adopted() {
    let workdir = Workdir::new();
    workdir.write("b.replay", include_bytes!("../../golden/complete/limits.replay"));
    assert!(workdir.run("info b.replay").1.contains("rules    1, and 2 at its end\n"));
    assert!(!workdir.run("info a.replay").1.contains("at its end"));
    let info = workdir.json("info b.replay");
    assert_eq!((&info["rules"], &info["last_rules"]), (&json!(1), &json!(2)));
}

#[test]
fn a_clip_has_the_state_of_the_whole_and_a_failed_one_loses_nothing() {
    let workdir = Workdir::new();
    let clip = workdir.json("clip a.replay --from 500 --to 700 --out c.replay");
    assert_eq!(clip["hash"], workdir.json("state a.replay --tick 700")["hash"]);
    assert_eq!(workdir.json("verify c.replay")["first_tick"], 500);
    workdir.json("clip a.replay --zone meadows --out z.replay");
    assert_eq!(workdir.json("info z.replay")["zone"], 2);
    workdir.json("diff z.replay a.replay");
    let before = [workdir.read("a.replay"), workdir.read("c.replay")];
    for (line, why) in [
        ("clip a.replay --to 1201 --out c.replay", "runs from tick 0 to 1200"),
        ("clip a.replay --to 9 --zone 77 --out c.replay", "no zone 77"),
        ("clip a.replay --zone moon --out c.replay", "there are ashlands, crypt, meadows"),
        ("clip a.replay --to 9 --out ./a.replay", "would be lost"),
        ("audit z.replay", "whole realm"),
        ("events a.replay --from 1300", "no tick 1300"),
    ] {
        let (code, _, err) = workdir.run(line);
        assert!(code == 1 && err.contains(why), "{line}: {err}");
    }
    assert_eq!([workdir.read("a.replay"), workdir.read("c.replay")], before);
    assert_eq!(fs::read_dir(&workdir.0).unwrap().count(), 3);
}

#[test]
fn a_recorded_scenario_has_events_books_and_a_rerun() {
    let workdir = Workdir::new();
    workdir.write(
        "s.txt",
        "player ann at 0, 10\nplayer bob\n0 ann attack\n1s bob drop sword\nend 15s",
    );
    assert_eq!(workdir.json("record s.txt --out s.replay")["last_tick"], 300);
    let events = workdir.run("events s.replay --player bob --from 2").1;
    assert_eq!(events, "t=20 bob takes off Sword\nt=20 bob drops Sword #0-2 as pile#1\n");
    let audit = workdir.json("audit s.replay --item 0-2");
    assert_eq!((&audit["balanced"], &audit["destroyed"]), (&json!(true), &json!(0)));
    assert_eq!((&audit["made"], audit["history"].as_array().unwrap().len()), (&audit["held"], 2));
    workdir.exits(1, "audit s.replay --item 7-7");
    fs::create_dir(workdir.0.path().join("game")).unwrap();
    for &(name, text) in waystone_content::DEFAULT_FILES {
        workdir.write(&format!("game/{name}"), text.replace("health = 50", "health = 5000"));
    }
    let rerun = workdir.json("rerun s.replay --content game");
    assert_eq!((&rerun["recorded"]["kills"], &rerun["rerun"]["kills"]), (&json!(1), &json!(0)));
}

#[test]
fn wrong_usage_exits_2_and_each_help_has_an_example() {
    let workdir = Workdir::empty();
    for line in
        ["verify", "clip a --from 9 --to 8 --out b", "audit a --item sword", "simulate --bots -1"]
    {
        assert_eq!(workdir.run(line).0, 2, "{line}");
    }
    for name in "simulate record verify info state events diff clip audit rerun test playtest hunt why branch content export"
        .split(' ')
    {
        assert!(
            workdir
                .run(&format!("{name} --help"))
                .1
                .contains(&format!("\n  waystone-replay {name} "))
        );
    }
}
