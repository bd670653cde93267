//! Each file in `scenarios/` is a test, whose snapshot is its story. Also the faults of the format.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use waystone_core::Tick;
use waystone_replay::{Journal, Recorder, Scenario, Story, audit};

/// Records a scenario, and tells what its replay holds.
pub(crate) fn story(mut scenario: Scenario) -> Result<String, String> {
    let mut recorder = Recorder::new(Vec::new(), scenario.realm()).unwrap();
    while scenario.step().map_err(|report| report.to_string())? {
        recorder.record(scenario.realm(), scenario.inputs()).unwrap();
    }
    assert_eq!((scenario.unmet(), scenario.check_invariants()), (&[][..], Ok(())));
    let journal = Journal::in_memory(recorder.finish().unwrap());
    assert_eq!(audit(&journal, |_| {}).unwrap().findings, []);
    let lines = Story::open(&journal, Tick(0), Tick(u64::MAX)).unwrap();
    Ok(String::from_iter(lines.map(|line| format!("{}\n", line.unwrap()))) + &scenario.ending())
}

fn told(text: impl Into<Vec<u8>>) -> Result<String, String> {
    story(Scenario::parse("test.scenario", text, None).map_err(|report| report.to_string())?)
}

fn scenarios() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|end| end == "scenario")).collect()
}

/// Users' scenarios stand on the built-in game as these do, so it must keep room for them.
#[test]
fn each_scenario_plays_to_its_end_in_todays_game_too() {
    for path in scenarios() {
        let story = Scenario::load(&path, None).map_err(|it| it.to_string()).and_then(story);
        assert_eq!(story.err(), None, "{path:?}");
    }
}

#[test]
fn each_scenario_tells_the_story_in_its_snapshot() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios");
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(&folder);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let paths = scenarios();
    // Going on past a failure leaves every changed story for one review.
    let changed = Vec::from_iter(paths.iter().filter(|path| {
        let story = story(
            Scenario::load(
                path,
                crate::runs::first_game_for(&std::fs::read_to_string(path).unwrap()),
            )
            .unwrap(),
        )
        .unwrap_or_else(|why| panic!("{why}"));
        let name = path.file_stem().unwrap().to_str().unwrap();
        catch_unwind(AssertUnwindSafe(|| settings.bind(|| insta::assert_snapshot!(name, story))))
            .is_err()
    }));
    assert!(changed.is_empty(), "these tell another story: {changed:#?}");
    assert!(paths.len() >= 25);
}

#[test]
fn every_fault_comes_in_one_pass_with_its_place() {
    let text = "seed seven
player alice at 0, 900
player alice
player bob has 3 bon
player cy bound crypt
player dee at 250, 250
player eve has 25 sword
player fay wears bone
playr gus
1s alise attack
1s alice atack
1x alice attack
2s alice cast
2s alice buy 2 sword to merchant
2s alice stop now
9999m alice stop
1m alice stop
end 30s";
    insta::assert_snapshot!(told(text).unwrap_err());
}

#[test]
fn a_line_that_cannot_be_played_names_its_tick_and_why() {
    for (line, why) in [
        ("1s ann drop bone", "ann has no bone"),
        ("1s ann talk to ash_warden", "there is no ash_warden in the land of ann"),
        ("1s ann run to monster 999", "ann has no such thing to go to in their land"),
        ("1s ann login", "ann is still online"),
        ("1s ann stop\n10 ann logout", "ann is not online"),
    ] {
        let report = told(format!("player ann\n{line}")).unwrap_err();
        assert!(report.contains(&format!("at tick 20, {why}\n --> test.scenario:2:1")), "{report}");
    }
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let plain =
        "player Zoë at -1.5, 2 gold 3\n1s Zoë walk 90 # east\n+500ms Zoë say привет, #1\nend 2s\n";
    let expected = told(plain).unwrap();
    assert!(expected.contains("t=30 Zoë says: привет, #1\n"), "{expected}");
    for variant in [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        plain.replace('\n', " \r").replace("at -", "AT\t\u{2212}"),
        plain.replace("gold 3", "gold\u{a0}3.0").replace("1s", "20").replace("+500ms", "1.5s"),
    ] {
        assert_eq!(told(variant).unwrap(), expected);
    }
    assert!(told(b"player Zo\xeb").unwrap_err().contains("not UTF-8"));
    assert!(told("# nothing").unwrap_err().contains("empty"));
    assert!(told("#".repeat(5 << 20)).unwrap_err().contains("too large"));
}

#[test]
fn a_fault_in_a_scenarios_own_game_has_the_scenarios_line() {
    let game = |id| told(format!("player ann\ngame\nland = [{{ {id} = 'field' }}]"));
    assert!(game("id").unwrap().contains("ann is at (0, 0) in field"));
    assert!(game("idd").unwrap_err().contains("test.scenario:3:11"));
}
