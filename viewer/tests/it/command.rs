//! The command line.

use std::fs::{self, File};

use waystone_core::Tick;
use waystone_replay::{Journal, Replay};

use crate::harness::{ViewerWindow, viewer};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../replays/sample.replay");

#[test]
fn what_cannot_be_shown_gets_a_plain_message_and_exit_1() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.txt"), "These are notes, and no kind of replay at all.")
        .unwrap();
    let mut cases: Vec<(&[&str], &str)> = vec![
        (&["missing.replay"], "missing.replay"),
        (&["notes.txt"], "not a Waystone"),
        (&[SAMPLE, "--tick", "99999999"], "and not 99999999"),
        (&[SAMPLE, "--land", "moon"], "these do: "),
        (&["--connect", "no-port"], "an address looks like 127.0.0.1:7777"),
    ];
    if cfg!(target_os = "linux") {
        cases.extend([(&[][..], "cannot open a window"), (&[SAMPLE], "cannot open a window")]);
    }
    for (arguments, cause) in cases {
        let output = viewer(folder.path()).args(arguments).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            said.starts_with("error: ") && said.contains(cause) && said.lines().count() == 1,
            "{arguments:?}: {said}"
        );
        assert_eq!(output.status.code(), Some(1), "{arguments:?}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1, "nothing is left behind");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_screenshot_shows_the_meadows_at_the_tick_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "--tick 700 --land meadows --at 40,0 --screenshot shot.png".split(' ');
    let mut window = ViewerWindow::open(viewer(folder.path()).arg(SAMPLE).args(arguments));
    let report = window.outcome(|_| {}).unwrap();
    let hash = Replay::at(&Journal::at(SAMPLE), Tick(700)).unwrap().world().hash();
    assert_eq!(report["hash"], hash.to_string());

    let mut picture =
        png::Decoder::new(File::open(folder.path().join("shot.png")).unwrap()).read_info().unwrap();
    let mut pixels = vec![0; picture.output_buffer_size()];
    let frame = picture.next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width, frame.height), (640, 360));
    let percent = |is_it: fn(&[u8]) -> bool| {
        pixels.chunks(3).filter(|pixel| is_it(pixel)).count() * 300 / pixels.len()
    };
    assert!(percent(|pixel| pixel[1] > pixel[0].max(pixel[2]).saturating_add(20)) > 30, "grass");
    assert!(percent(|pixel| pixel.iter().all(|&part| part < 50)) > 15, "panels");
}
