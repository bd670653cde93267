//! Any tick, reached any way, is the tick of straight play.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use waystone_core::{Hash, Input, Realm, Rng, Tick};
use waystone_replay::{Journal, Playback, Problem, Recorder, Replay, Stream, Volume, verify};

use crate::runs::{SMALL_GAME, default_world, run, small_world};

#[test]
fn seeking_anywhere_both_ways_gives_the_hash_and_events_of_straight_play() {
    let run = run(default_world(), 10, 2_500, 70);
    let journal = Journal::in_memory(run.bytes).with_waypoints();
    let mut playback = Playback::open(&journal).unwrap();
    assert_eq!((playback.first_tick(), playback.last_tick()), (Tick(0), Tick(2_500)));
    // The first half has waypoints, and the rest has none.
    let mut survey = Playback::open(&journal).unwrap();
    (0..1_300).for_each(|_| assert!(survey.step().unwrap()));
    let mut rng = Rng::new(1, 1);
    let jumps = Vec::from_iter((0..60).map(|_| rng.below(2_501)));
    for tick in jumps.into_iter().chain((1_150..1_250).rev()).chain([2_500, 0, 1, 600, 601, 600]) {
        playback.seek(Tick(tick.into())).unwrap();
        let (world, tick) = (playback.world(), tick as usize);
        assert_eq!((world.hash(), world.events().len()), (run.hashes[tick], run.events[tick]));
    }
    playback.seek(Tick(9_999)).unwrap();
    assert!(!playback.step().unwrap() && playback.fault().is_none());
    assert_eq!(playback.tick(), Tick(2_500));
}

#[test]
fn a_seek_starts_from_the_waypoint_that_another_playback_left() {
    let (mut run, file) = (run(small_world(), 2, 200, 50), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, &run.bytes).unwrap();
    let (plain, shared) = (Journal::at(&file), Journal::at(&file).with_waypoints());
    let [mut without, mut with] = [&plain, &shared].map(|it| Playback::open(it).unwrap());
    let mut survey = Playback::open(&shared).unwrap().without_snapshots();
    while survey.step().unwrap() {}
    // Whoever now plays ticks 51 to 100 meets damage.
    let (start, ..) = crate::runs::records(&run.bytes)[3];
    run.bytes[start + 25] ^= 1;
    std::fs::write(&file, &run.bytes).unwrap();
    without.refresh().unwrap();
    assert!(without.seek(Tick(200)).is_err());
    with.seek(Tick(200)).unwrap();
    assert_eq!(with.world().hash(), run.hashes[200]);
}

#[test]
fn no_waypoint_hides_a_divergence() {
    let mut realm = Realm::new(small_world());
    let mut recorder = Recorder::new(Vec::new(), &realm).unwrap();
    for tick in 1..=200 {
        realm.step(&[]);
        let hash = Hash(realm.hash().0 ^ u64::from(tick == 100));
        recorder.append(realm.tick(), &[], Some(hash)).unwrap();
    }
    let journal = Journal::in_memory(recorder.finish().unwrap()).with_waypoints();
    let [mut playback, mut survey] = [(); 2].map(|()| Playback::open(&journal).unwrap());
    while survey.step().unwrap() {}
    playback.seek(Tick(200)).unwrap();
    assert!(matches!(playback.fault().unwrap().problem, Problem::Diverged { tick: Tick(100) }));
}

#[test]
fn any_keyframe_of_a_chain_can_be_started_from_and_costs_little_if_little_has_changed() {
    let run = run(small_world(), 20, 11_000, 600);
    let records = crate::runs::records(&run.bytes);
    let sizes = |kind| {
        let ours = records.iter().filter(|(start, ..)| run.bytes[start + 1] == kind);
        Vec::from_iter(ours.map(|(start, end, _)| end - start))
    };
    let (alone, chained) = (sizes(2), sizes(5));
    assert_eq!((alone.len(), chained.len()), (2, 17));
    assert!(chained[14] < alone[1], "{chained:?} against {alone:?}");
    let journal = Journal::in_memory(run.bytes);
    for tick in (0..11_000).step_by(600) {
        let mut replay = Replay::near(&journal, Tick(tick as u64)).unwrap();
        assert_eq!(replay.world().hash(), run.hashes[tick]);
        (0..601).for_each(|_| _ = replay.step().unwrap());
    }
}

#[test]
fn a_keyframe_after_a_reload_finds_the_new_content() {
    let tougher = waystone_content::parse(&SMALL_GAME.replace("10", "99")).unwrap();
    let mut realm = Realm::new(small_world());
    let mut recorder = Recorder::new(Vec::new(), &realm).unwrap();
    let (before, after) = (realm.atlas().content_hash(), tougher.hash());
    let reload = [Input::Reload(Arc::new(tougher))];
    for tick in 1..=1_300 {
        let inputs = if tick == 700 { &reload[..] } else { &[] };
        realm.step(inputs);
        recorder.record(&realm, inputs).unwrap();
    }
    let journal = Journal::in_memory(recorder.finish().unwrap());
    assert_eq!(verify(&journal, |_| {}).unwrap().hash, realm.hash());
    let mut playback = Playback::open(&journal).unwrap();
    for (tick, content) in [(1_250, after), (699, before), (700, after), (5, before)] {
        playback.seek(Tick(tick)).unwrap();
        assert_eq!(playback.world().atlas().content_hash(), content);
    }
}

#[test]
fn a_damaged_replay_plays_up_to_the_damage_and_says_so() {
    let mut run = run(small_world(), 3, 100, 10);
    let (start, ..) = crate::runs::records(&run.bytes)[6];
    run.bytes[start + 25] ^= 1;
    let mut playback = Playback::open(&Journal::in_memory(run.bytes)).unwrap();
    playback.seek(Tick(100)).unwrap();
    assert_eq!((playback.tick(), playback.world().hash()), (Tick(40), run.hashes[40]));
    assert!(playback.fault().unwrap().to_string().contains(&format!("byte {start}")));
}

/// One segment, which is longer each time that it is opened.
struct Growing(Vec<u8>, AtomicUsize);

impl Volume for Growing {
    fn list(&self) -> io::Result<Vec<(String, u64)>> {
        Ok(vec![(format!("{:020}.replay", 0), self.1.load(Ordering::Relaxed) as u64)])
    }

    fn open(&self, _: &str) -> io::Result<Box<dyn Stream>> {
        let length = self.1.fetch_add(self.0.len() / 100, Ordering::Relaxed);
        Ok(Box::new(io::Cursor::new(self.0[..length].to_vec())))
    }

    fn create(&self, _: &str) -> io::Result<()> {
        unreachable!()
    }

    fn append(&self, _: &str, _: &[u8]) -> io::Result<()> {
        unreachable!()
    }

    fn truncate(&self, _: &str, _: u64) -> io::Result<()> {
        unreachable!()
    }

    fn remove(&self, _: &str) -> io::Result<()> {
        unreachable!()
    }

    fn sync_file(&self, _: &str) -> io::Result<()> {
        unreachable!()
    }

    fn sync_folder(&self) -> io::Result<()> {
        unreachable!()
    }
}

#[test]
fn the_last_tick_can_be_reached_though_the_journal_grows_while_it_is_opened() {
    let run = run(small_world(), 3, 1_000, 2);
    let half = AtomicUsize::new(run.bytes.len() / 2);
    let mut playback = Playback::open(&Journal::on(Arc::new(Growing(run.bytes, half)))).unwrap();
    for _ in 0..3 {
        playback.seek(playback.last_tick()).unwrap();
        assert_eq!(playback.world().hash(), run.hashes[playback.last_tick().0 as usize]);
        assert!(playback.refresh().unwrap());
    }
}
