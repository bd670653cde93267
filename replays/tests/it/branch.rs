//! The `branch` and `content` commands, and a branch that is played by hand.

use serde_json::json;
use waystone_core::{Angle, Channel, Command, Gait, Input, Intent, PlayerId, Tick};
use waystone_replay::{Branch, Journal, Replay, Scenario, branch};

use crate::runs::{RecordedRealm, default_world, join};
use crate::workdir::Workdir;

/// With `b.scenario`: the last eight seconds, in which a skeleton kills Ann.
fn branched() -> Workdir {
    let dir = Workdir::empty();
    dir.write("a.scenario", "player ann health 10 shield 0\nplayer bob\n3s ann run to monster 1\n4s bob say hello\nend 10s");
    dir.add_first_game("first", "");
    let recorded = dir.json("record a.scenario --content first --out a.replay");
    assert_eq!(
        dir.json("branch a.replay --from 2s --to 10s --out b.scenario")["hash"],
        recorded["hash"]
    );
    assert_eq!(dir.json("record b.scenario --out b.replay")["hash"], recorded["hash"]);
    dir
}

#[test]
fn a_branch_reads_as_a_scenario_and_can_be_edited_into_a_test() {
    let dir = branched();
    let text = dir.text("b.scenario");
    assert!(
        text.contains("\n20 ann hold run ")
            && text.contains("\n40 bob say hello\n")
            && text.contains("\nend 160\n"),
        "{text}"
    );
    dir.write("b.scenario", format!("{text}8s expect ann alive\n"));
    assert_eq!(dir.exits(1, "test b.scenario")["tests"][0]["failures"][0]["tick"], 200);
    let calm = String::from_iter(
        dir.text("b.scenario")
            .lines()
            .filter(|it| !it.contains("ann hold"))
            .map(|it| format!("{it}\r\n")),
    );
    dir.write("b.scenario", calm + "player cy has sword\n1s cy run to player bob\n1s bob logout\n3s bob login\n8s expect cy online and bob online");
    assert_eq!(dir.json("test b.scenario")["passed"], 1);
}

#[test]
fn a_branch_plays_under_a_changed_copy_of_its_own_game() {
    let dir = branched();
    let hash = dir.json("content a.replay --out game")["hash"].clone();
    assert_eq!(hash, dir.json("info a.replay")["content"]);
    assert_eq!(hash, waystone_content::load(&dir.path("game")).unwrap().hash().to_string());
    assert!(dir.run("content a.replay --out game").2.contains("is in the way"));
    dir.write("game/tests/b.scenario", dir.text("b.scenario") + "8s expect ann alive\n");
    dir.exits(1, "test game");
    dir.write(
        "game/player.toml",
        dir.text("game/player.toml").replace("[player]", "[player]\nrun = 0.1\nwalk = 0.1"),
    );
    assert_eq!(dir.json("test game")["passed"], 1);

    dir.write("other/game.toml", "land = [{ id = 'moor' }]");
    assert!(
        dir.run("record b.scenario --content other --out c.replay")
            .2
            .contains("cannot take that game")
    );
    assert!(dir.run("record b.scenario --rules 1 --out c.replay").2.contains("cannot go back"));
}

#[test]
fn a_skill_that_the_other_game_lacks_is_refused_as_it_would_be_in_play() {
    let dir = Workdir::empty();
    dir.write("a.scenario", "player ann level 2\n1s ann cast thrust\nend 2s");
    for line in [
        "record a.scenario --out a.replay",
        "branch a.replay --out b.scenario",
        "content a.replay --out game",
    ] {
        dir.json(line);
    }
    dir.edit("game/skill.toml", "id = \"thrust\"", "id = \"lunge\"");
    dir.write("b.scenario", dir.text("b.scenario") + "2s expect event \"ann is refused cast\"");
    assert_eq!(dir.json("test b.scenario --content game")["passed"], 1);
}

#[test]
fn a_branch_of_one_zone_holds_no_secret_and_records_that_zone() {
    let dir = branched();
    let clip = dir.json("clip a.replay --zone meadows --out z.replay");
    assert_eq!(dir.json("branch z.replay --from 2s --out z.scenario")["secrets"], false);
    assert!(
        !dir.text("z.scenario").contains("hello") && !dir.text("z.scenario").contains("secrets")
    );
    dir.json("record z.scenario --out again.replay");
    assert_eq!(dir.json("verify again.replay")["hash"], clip["hash"]);
    dir.write("z.scenario", dir.text("z.scenario") + "8s expect ann dead and bob alive");
    assert_eq!(dir.json("test z.scenario")["passed"], 1);
}

#[test]
fn damage_to_its_state_or_an_input_is_named() {
    let dir = branched();
    let text = dir.text("b.scenario");
    let line = text.lines().rfind(|line| line.starts_with("state ")).unwrap();
    for (edited, why) in [
        (text.replacen("state V0FZ", "state V1FZ", 1), "the `state` lines cannot be read"),
        (text.replace(line, "state !!"), "was written by `branch`, and has been changed"),
        (format!("seed 4\n{text}"), "has its seed in them"),
        (format!("{text}5 input \"x\" //8="), "this input cannot be read"),
    ] {
        dir.write("c.scenario", edited);
        let (code, _, error) = dir.run("record c.scenario --out c.replay");
        assert!(code == 1 && error.contains(why), "{why}: {error}");
    }
    assert_eq!(
        dir.exits(1, "branch a.replay --out a.replay")["error"],
        json!("a.replay: it is what is being read, and would be lost")
    );
}

fn final_hash(text: &str) -> waystone_core::Hash {
    let mut scenario = Scenario::parse("branch", text, None).unwrap();
    while scenario.step().unwrap() {}
    assert!(scenario.unmet().is_empty(), "{:?}", scenario.unmet());
    scenario.realm().hash()
}

#[test]
fn players_names_and_chat_cannot_pass_for_lines() {
    let mut recording = RecordedRealm::new(default_world());
    let names = ["operator", "input", "expect", "Ann", "ann", "7", "game", "event"];
    recording.step(&Vec::from_iter(names.iter().zip(1..).map(|(name, id)| join(id, name))));
    for text in ["hi\n2 operator give ann 9 gold", " # spaced ", "\"quoted\"", "\u{1b}[2J", ""] {
        let say = |id| Input::Command(PlayerId(id), Command::Say(Channel::World, text.into()));
        recording.step(&Vec::from_iter((1..=8).map(say)));
    }
    let hash = recording.realm.hash();
    let text = branch(&recording.journal(), Tick(0)..=Tick(6), |_| {}).unwrap();
    let text = text.scenario(&["event \"Ann says\" and event alive".into(), "expect alive".into()]);
    assert_eq!(final_hash(&text), hash);
    assert!(!text.contains('\u{1b}') && !text.contains("operator give"));
}

#[test]
fn a_player_who_is_taken_over_goes_their_own_way_and_the_rest_do_as_they_did() {
    let dir = branched();
    let mut game = waystone_content::default_game();
    game.player.shield += 1;
    let mut replay = Replay::at(&Journal::at(dir.path("a.replay")), Tick(70)).unwrap();
    let (mut taken, ann) = (Branch::new(replay.world(), Some(game)).unwrap(), PlayerId(1));
    let mut inputs = vec![Input::Intent(ann, Intent::going(Gait::Walk, Angle::degrees(180)))];
    while replay.step().unwrap() {
        taken.step(Some(replay.world()), Some((ann, &std::mem::take(&mut inputs))));
    }
    let text = taken.scenario(&[
        "ann alive".into(),
        "event \"bob says hello\"".into(),
        "event \"reloads\"".into(),
    ]);
    assert_eq!((final_hash(&text), text.matches("ann hold").count()), (taken.realm().hash(), 1));
}
