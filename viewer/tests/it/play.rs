//! Whole games, played with real key and mouse events.

mod settings;
#[cfg(target_os = "linux")]
mod sound;

use std::fs;

use waystone_core::{Event, Length, Tick, UnitId};
use waystone_replay::{Journal, Story, verify};

use crate::harness::{JournalTail, ViewerWindow, viewer, wait};

const SKY: [u32; 2] = [640, 60];
const FIRST_SLOT: [u32; 2] = [996, 468];
const HEAD_SLOT: [u32; 2] = [1092, 388];
pub(crate) const LOG_OUT: [u32; 2] = [640, 407];
const RESPAWN: [u32; 2] = [640, 262];
const QUIT: [u32; 2] = [640, 440];

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_player_walks_kills_dresses_chats_travels_dies_and_respawns_and_the_recording_holds_it_all() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.toml"), include_str!("game.toml")).unwrap();
    let mut window = ViewerWindow::open(
        viewer(folder.path()).args("--content . --seed 1 --bots 0 --name Zoë".split(' ')),
    );
    let data = folder.path().join("waystone-data");
    let mut journal = JournalTail::of(&data);
    journal.sees("Zoë arrives", wait, |event| matches!(event, Event::Arrived { .. }));

    let step = || {
        window.at(SKY, "keydown w");
        window.send("keyup w");
    };
    journal.until("W walks north", step, |journal| journal.place().z < Length::metres(-1));
    window.send("key Tab e");
    journal.sees("the skeleton dies", wait, |event| matches!(event, Event::Died { .. }));

    window.send("key b");
    let drag = || {
        window.at(FIRST_SLOT, "mousedown 1");
        window.at(HEAD_SLOT, "mouseup 1");
    };
    journal.sees("the cap is worn", drag, |event| matches!(event, Event::Equipped { .. }));

    let before = journal.place();
    window.send("key b Return w a s d space w w w Return");
    journal.sees("a line is said", wait, |event| matches!(event, Event::Said { .. }));
    assert_eq!(journal.place(), before);

    window.send("keydown shift keydown d");
    journal.sees("Zoë dies", wait, |event| {
        matches!(event, Event::Died { unit: UnitId::Player(_), .. })
    });
    window.send("keyup d keyup shift");
    journal.sees(
        "Zoë respawns",
        || window.at(RESPAWN, "click 1"),
        |event| matches!(event, Event::Respawned { .. }),
    );
    let report = window.outcome(|window| {
        window.send("key Escape");
        window.at(QUIT, "click 1");
    });
    let report = report.unwrap();

    let journal = Journal::at(&data);
    assert_eq!(verify(&journal, |_| {}).unwrap().hash.to_string(), report["hash"]);
    let story = Story::open(&journal, Tick(0), Tick(u64::MAX)).unwrap();
    let mut told = story.map(|line| line.unwrap().text);
    for line in [
        "Zoë kills Skeleton#1",
        "Zoë puts on Cap",
        "Zoë says: wasd www",
        "Zoë takes the gate from Meadows to Crypt",
        "Ogre#1 kills Zoë",
        "Zoë respawns in Crypt at (0, 0)",
        "Zoë leaves",
    ] {
        assert!(told.any(|text| text.starts_with(line)), "{line}");
    }
}
