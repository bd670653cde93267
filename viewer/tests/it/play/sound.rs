//! The whole program and the real libasound, with a file for a device, and with none.

use std::fs;

use tempfile::TempDir;
use waystone_replay::Scenario;

use crate::debugger::play;
use crate::harness::{ViewerWindow, eventually, viewer};

/// A folder with a replay in which an ogre at (0, 18) soon hits Ann.
fn recorded() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let text = include_str!("../death.scenario").replace("5s ann", "1s ann");
    let replay = play(&mut Scenario::parse("death", text, None).unwrap());
    fs::write(folder.path().join("a.replay"), replay).unwrap();
    folder
}

#[test]
#[ignore = "needs Xvfb and libasound"]
fn a_fight_to_the_right_of_the_camera_reaches_the_device_in_the_right_ear() {
    let folder = recorded();
    let device = "pcm.default { type file slave.pcm { type null } file out.raw format raw }";
    fs::write(folder.path().join("asound.conf"), device).unwrap();
    fs::write(folder.path().join("settings.json"), r#"{"volume": {"ambience": 0}}"#).unwrap();
    let _window = ViewerWindow::open(viewer(folder.path()).args(["a.replay", "--at", "-4,16"]));
    let mut peaks = [0; 2];
    // Only a blow is this loud: steps and swings are not.
    eventually("a hit is heard", || {
        let bytes = fs::read(folder.path().join("out.raw")).unwrap_or_default();
        let samples =
            || bytes.as_chunks().0.iter().map(|&it| i16::from_ne_bytes(it).unsigned_abs());
        peaks = [0, 1].map(|ear| samples().skip(ear).step_by(2).max().unwrap_or(0));
        peaks[0].max(peaks[1]) > 10_000
    });
    assert!(peaks[1] > 3 * peaks[0], "{peaks:?}");
}

#[test]
#[ignore = "needs Xvfb"]
fn with_no_sound_device_nothing_is_said() {
    let folder = recorded();
    fs::write(folder.path().join("asound.conf"), "pcm.default { type hw card missing }").unwrap();
    let mut window = ViewerWindow::open(viewer(folder.path()).args(["a.replay", "--frames", "20"]));
    window.outcome(|_| {}).unwrap();
    assert_eq!(window.errors, "");
}
