//! Settings from one run to the next, and playing another name on one's own server.

use std::fs;

use waystone_core::{Event, Length};

use super::{LOG_OUT, SKY};
use crate::harness::{JournalTail, ViewerWindow, eventually, viewer, wait};

const SETTINGS: [u32; 2] = [640, 308];
const FORWARD: [u32; 2] = [497, 326];

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_key_that_was_bound_in_one_run_walks_another_character_in_the_next() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.toml"), include_str!("../game.toml")).unwrap();
    let open = |data: &str| {
        let arguments = ["--content", ".", "--bots", "0", "--data", data];
        let window = ViewerWindow::open(viewer(folder.path()).args(arguments));
        let mut journal = JournalTail::of(&folder.path().join(data));
        journal.sees("someone arrives", wait, |event| matches!(event, Event::Arrived { .. }));
        window.settle(folder.path());
        (window, journal)
    };
    let (window, _) = open("first");
    window.send("key Escape");
    window.settle(folder.path());
    window.at(SETTINGS, "click 1");
    window.settle(folder.path());
    window.at(FORWARD, "click 1");
    window.settle(folder.path());
    window.send("key k");
    eventually("it is saved", || folder.path().join("settings.json").exists());
    drop(window);

    let (window, mut journal) = open("second");
    let log_out = || {
        window.send("key Escape");
        window.at(LOG_OUT, "click 1");
    };
    journal.sees("the wanderer leaves", log_out, |event| matches!(event, Event::Left { .. }));
    window.settle(folder.path());
    window.send("key ctrl+a type ann");
    window.send("key Return");
    journal.sees("ann arrives", wait, |event| matches!(event, Event::Arrived { .. }));
    let step = || {
        window.at(SKY, "keydown k");
        window.send("keyup k");
    };
    journal.until("K walks north", step, |journal| journal.place().z < Length::metres(-1));
    let sidecar = fs::read_to_string(folder.path().join("second/viewer.json")).unwrap();
    assert!(sidecar.contains("\"ann\""), "the recording follows her: {sidecar}");
}
