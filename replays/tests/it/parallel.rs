//! Verifying on several threads gives just what verifying in order does.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use waystone_core::{Hash, Input, Realm, Tick};
use waystone_replay::{Journal, Problem, Recorder, clip, verify, verify_in_parallel};

use crate::runs::{join, records, small_world};

const TICKS: u64 = 42;

/// A replay with a keyframe every other tick. `spoil` is shown each tick before it is recorded.
fn recorded(spoil: impl Fn(&mut Recorder<Vec<u8>>, &Realm) -> Option<()>) -> Vec<u8> {
    let mut realm = Realm::new(small_world());
    let mut recorder = Recorder::new(Vec::new(), &realm).unwrap();
    for tick in 1..=TICKS {
        let inputs = Vec::from_iter((tick == 1).then(|| join(1, "alice")));
        realm.step(&inputs);
        if tick == 1 || spoil(&mut recorder, &realm).is_none() {
            recorder.record(&realm, &inputs).unwrap();
        }
        if tick % 2 == 0 {
            recorder.keyframe(&realm).unwrap();
        }
    }
    recorder.finish().unwrap()
}

/// Whether it verifies, and how many ticks were played in parallel.
#[track_caller]
fn agreed(bytes: &[u8]) -> (bool, u64) {
    let (journal, played) = (Journal::in_memory(bytes), AtomicU64::new(0));
    let in_order = verify(&journal, |_| {}).map_err(|error| error.to_string());
    let count = |ticks| _ = played.fetch_add(ticks, Relaxed);
    let parallel = verify_in_parallel(&journal, 3.try_into().unwrap(), count);
    assert_eq!(parallel.map_err(|error| error.to_string()), in_order);
    (in_order.is_ok(), played.into_inner())
}

#[test]
fn a_sound_replay_has_each_tick_played_once() {
    assert_eq!(agreed(&recorded(|_, _| None)), (true, TICKS));
}

#[test]
fn a_wrong_hash_or_keyframe_is_found_at_any_tick() {
    for at in 2..=TICKS {
        let wrong_hash = recorded(|recorder, realm| {
            let hash = Some(Hash(realm.hash().0 ^ 1));
            (realm.tick().0 == at).then(|| recorder.append(realm.tick(), &[], hash).unwrap())
        });
        // A sound one follows it at every other tick, and a stretch may begin there.
        let wrong_keyframe = recorded(|recorder, realm| {
            (realm.tick().0 == at).then(|| {
                let mut other = Realm::starting_at(small_world(), Tick(at - 1));
                other.step(&[Input::Reseed { secret: [1; 16], series: 4 }]);
                recorder.record(realm, &[]).unwrap();
                recorder.keyframe(&other).unwrap();
            })
        });
        assert!(!agreed(&wrong_hash).0 && !agreed(&wrong_keyframe).0, "at tick {at}");
    }
}

#[test]
fn damage_or_a_cut_is_found_in_any_record() {
    let bytes = recorded(|_, _| None);
    for (start, end, _) in records(&bytes) {
        let mut flipped = bytes.clone();
        flipped[(start + end) / 2] ^= 1;
        assert!(!agreed(&flipped).0);
        assert_eq!(agreed(&bytes[..end - 1]).0, start >= records(&bytes)[2].0);
    }
}

#[test]
fn a_stretch_that_begins_in_a_stray_segment_is_not_taken_to_follow_on() {
    let folder = tempfile::tempdir().unwrap();
    let write = |tick: u64, bytes: &[u8]| {
        std::fs::write(folder.path().join(format!("{tick:020}.replay")), bytes).unwrap()
    };
    // Each is sound by itself, but the second is of tick 12 on, and the first runs on past that.
    let bytes = recorded(|_, _| None);
    let (_, cut, _) = records(&bytes).into_iter().rfind(|record| record.2 == 14).unwrap();
    let mut rest = Vec::new();
    clip(&Journal::in_memory(&bytes[..]), Tick(12)..=Tick(TICKS), None, &mut rest, |_| {}).unwrap();
    write(0, &bytes[..cut]);
    write(12, &rest);
    let journal = Journal::at(folder.path());
    // With so many threads, each keyframe begins a stretch.
    let parallel = verify_in_parallel(&journal, 16.try_into().unwrap(), |_| {});
    assert!(matches!(parallel.unwrap_err().problem, Problem::Gap { .. }));
}
