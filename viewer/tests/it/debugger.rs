//! From a death in a replay to a test in which it does not happen, with real keys and clicks.

use std::fs;

use waystone_replay::{Recording, Scenario};

use crate::harness::{ViewerWindow, eventually, viewer};

/// The middle of the Deaths lane, at the tick of the death.
const DEATH_MARK: [u32; 2] = [961, 672];
const BACK: [u32; 2] = [964, 86];
const TAKE_CONTROL: [u32; 2] = [1050, 86];
const SAVE: [u32; 2] = [1116, 366];
const SKY: [u32; 2] = [700, 160];

/// Plays `scenario` to its end, and returns its replay.
pub(crate) fn play(scenario: &mut Scenario) -> Vec<u8> {
    let mut recording = Recording::of(scenario).unwrap();
    while scenario.step().unwrap() {
        recording.add(scenario).unwrap();
    }
    recording.finish().unwrap()
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_death_is_opened_taken_over_five_seconds_before_survived_and_saved_as_a_test() {
    let folder = tempfile::tempdir().unwrap();
    // With weaker blows she is already in the fight five seconds before it ends, at tick 299.
    let text = include_str!("death.scenario").replace("damage = 45", "damage = 15");
    let text = text.replace("end 15s", "298 expect ann alive\n299 expect ann dead\nend 20s");
    let mut recorded = Scenario::parse("death", text, None).unwrap();
    fs::write(folder.path().join("a.replay"), play(&mut recorded)).unwrap();
    assert_eq!(recorded.unmet(), []);

    let window = ViewerWindow::open(viewer(folder.path()).args(["a.replay", "--tick", "0"]));
    for button in [DEATH_MARK, BACK, TAKE_CONTROL] {
        window.settle(folder.path());
        window.at(button, "click 1");
    }
    window.settle(folder.path());

    // Saving pauses the branch and W sets it going again, so she never stands still in it.
    let (mut saved, mut saves) = (None, 0);
    eventually("the branch has outlived the death", || {
        window.at(SKY, "keydown w");
        window.settle(folder.path());
        window.at(SAVE, "click 1");
        window.settle(folder.path());
        window.send("keyup w");
        window.settle(folder.path());
        saves += 1;
        let name =
            if saves == 1 { "branch.scenario".into() } else { format!("branch-{saves}.scenario") };
        let path = folder.path().join(name);
        let (text, scenario) =
            (fs::read_to_string(&path).unwrap(), Scenario::load(&path, None).unwrap());
        saved.insert((text, scenario)).1.last_tick().0 > 320
    });
    let (text, mut scenario) = saved.unwrap();
    assert!(
        text.contains(" ann hold walk 180\n") && text.contains(" expect ann alive\n"),
        "{text}"
    );
    assert_eq!(scenario.realm().tick().0, 199);
    play(&mut scenario);
    assert_eq!((scenario.unmet(), scenario.check_invariants()), (&[][..], Ok(())));
}
