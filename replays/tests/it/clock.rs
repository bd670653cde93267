//! Clock time in a journal.

use std::fs;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde_json::json;
use waystone_core::{Input, Realm, Tick};
use waystone_replay::{
    Folder, Journal, Playback, When, Writer, keyframe_due, recover, salvage, verify,
};

use crate::runs::{join, records, small_world};
use crate::workdir::Workdir;

/// 2027-01-31T18:00:00Z.
const START: u64 = 1_801_418_400_000;

/// When a tick was played. The server stops for an hour after tick 1000, and runs slow after 1500.
fn played(tick: u64) -> SystemTime {
    let late = if tick > 1_000 { 3_600_000 } else { 0 } + tick.saturating_sub(1_500) * 7;
    SystemTime::UNIX_EPOCH + Duration::from_millis(START + (tick - 1) * 50 + late)
}

fn play(realm: &mut Realm, writer: &mut Writer, until: u64, has_clock: bool) {
    while realm.tick().0 < until {
        let inputs = match realm.tick().0 {
            0 => vec![join(1, "ann")],
            1_100 => vec![Input::Announce("back".into())],
            _ => Vec::new(),
        };
        realm.step(&inputs);
        if has_clock {
            writer.clock(played(realm.tick().0)).unwrap();
        }
        writer.append(realm.tick(), &inputs, realm.hash()).unwrap();
        if keyframe_due(realm.tick()) {
            writer.keyframe(realm).unwrap();
        }
    }
}

/// A data folder with a segment for each keyframe. From tick 2001, a release with no clock writes it.
fn served() -> Workdir {
    let (dir, mut realm) = (Workdir::empty(), Realm::new(small_world()));
    let volume = Arc::new(Folder::in_data(&dir.path("data")).unwrap());
    let mut writer = Writer::create(volume.clone(), &realm).unwrap();
    writer.rotate_at(1);
    play(&mut realm, &mut writer, 2_000, true);
    writer.finish().unwrap();
    let (_, mut writer) = recover(volume, Tick(0), |_| {}).unwrap().unwrap();
    play(&mut realm, &mut writer, 2_100, false);
    writer.finish().unwrap();
    dir
}

#[test]
fn each_tick_has_its_time_however_it_is_reached_and_that_time_finds_it() {
    let dir = served();
    let (journal, mut times) = (Journal::at(dir.path("data")), Vec::new());
    verify(&journal, |world| times.push(world.time())).unwrap();
    let mut playback = Playback::open(&journal).unwrap();
    for tick in [2_000, 1, 600, 601, 1_001, 1_000, 1_200, 1_777, 1_776] {
        let time = times[tick as usize].unwrap();
        assert!(played(tick).duration_since(time).unwrap() <= Duration::from_millis(100), "{tick}");
        playback.seek(Tick(tick)).unwrap();
        assert_eq!(playback.world().time(), Some(time));
        assert_eq!(When::Time(time).tick(&journal).unwrap(), Tick(tick));
    }
    assert!(times[0].is_none() && times[2_001..].iter().all(Option::is_none));
    let steady = fs::read(dir.path("data/journal/00000000000000000000.replay")).unwrap();
    assert_eq!(records(&steady).iter().filter(|record| steady[record.0 + 1] == 128).count(), 1);
}

#[test]
fn a_time_is_taken_and_shown_wherever_a_tick_is() {
    let dir = served();
    for when in ["200", "0:10", "10s", "2027-01-31T18:00:09.950Z", "'2027-01-31 19:00:09.97+01:00'"]
    {
        let state = dir.json(&format!("state data --tick {when}"));
        assert_eq!(
            (&state["tick"], &state["time"]),
            (&json!(200), &json!("2027-01-31T18:00:09.950Z"))
        );
    }
    let range = "--from 2027-01-31T18:30:00Z --to 2027-01-31T19:01:00Z";
    let line = "t=1101 the operator announces: back  2027-01-31T19:00:55.000Z\n";
    assert_eq!(dir.run(&format!("events data {range}")).1, line);
    let (_, _, warning) = dir.run(&format!("clip data {range} --out c.replay"));
    assert!(warning.contains("holds secrets"));
    assert_eq!(dir.run("events c.replay").1, line);
    let (_, _, warning) = dir.run(&format!("branch c.replay {range} --out b.scenario"));
    assert!(
        warning.contains("holds secrets") && dir.text("b.scenario").contains("# It holds secrets")
    );
    assert_eq!(dir.json("info data")["first_time"], "2027-01-31T18:00:00.000Z");

    dir.json("simulate --bots 1 --ticks 1s --out s.replay");
    for (line, why) in [
        (
            "state data --tick 2027-01-31T18:30:00Z",
            "stood still from 2027-01-31T18:00:49.950Z (tick 1000) to",
        ),
        (
            "state data --tick 2026-01-31T18:30:00Z",
            "clock begins at 2027-01-31T18:00:00.000Z (tick 1)",
        ),
        ("events data --from 2028-01-31T18:30:00Z", "(tick 2000)"),
        ("state s.replay --tick 2027-01-31T18:30:00Z", "has no clock"),
        ("state data --tick 2027-01-31T18:30:00", "needs its seconds and its zone"),
    ] {
        let (code, _, error) = dir.run(line);
        assert!(code != 0 && error.contains(why), "{line}: {error}");
    }
}

#[test]
fn a_salvaged_segment_keeps_its_times() {
    let (dir, name) = (served(), "data/journal/00000000000000001200.replay");
    let mut bytes = dir.read(name);
    let last = records(&bytes).last().unwrap().0;
    bytes[last + 30] ^= 1;
    dir.write(name, bytes);
    let mut found = salvage(&Journal::at(dir.path("data")), |_, _| {}).unwrap();
    dir.write("mended.replay", found.stretches[0].segments.pop().unwrap().bytes.unwrap());
    assert_eq!(dir.json("state mended.replay --tick 1300")["time"], "2027-01-31T19:01:04.950Z");
}

#[test]
fn a_date_before_1970_is_read_as_its_start() {
    assert_eq!("1969-07-20T20:17:00Z".parse::<When>(), Ok(When::Time(SystemTime::UNIX_EPOCH)));
}
