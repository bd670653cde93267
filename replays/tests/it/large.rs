//! Whatever a world can reach, the journal can write, and a small file still cannot fill memory.

use waystone_core::{Input, Intent, PlayerId, Realm, Tick};
use waystone_replay::{Journal, Problem, Recorder, verify};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::runs::{records, small_world};

const PART: u8 = 6;

/// A replay of an empty tick, one with `inputs`, and another empty one.
fn recorded(inputs: &[Input]) -> Vec<u8> {
    let mut realm = Realm::new(small_world());
    let mut recorder = Recorder::new(Vec::new(), &realm).unwrap();
    for inputs in [&[], inputs, &[]] {
        realm.step(inputs);
        recorder.record(&realm, inputs).unwrap();
        recorder.flush().unwrap();
    }
    recorder.finish().unwrap()
}

fn replays(bytes: &[u8], inputs: &[Input]) -> bool {
    let mut same = false;
    let verified = verify(&Journal::in_memory(bytes), |world| same |= world.inputs() == inputs);
    same && verified.unwrap().last_tick == Tick(3)
}

#[test]
fn a_body_over_64_mib_is_written_in_parts_and_counts_only_when_whole() {
    let inputs = [Input::Announce("a".repeat(64 << 20))];
    let bytes = recorded(&inputs);
    assert!(replays(&bytes, &inputs));

    let parts = Vec::from_iter(records(&bytes).into_iter().filter(|at| bytes[at.0 + 1] == PART));
    assert_eq!(parts.len(), 5);
    for &(_, end, _) in &parts {
        let torn = verify(&Journal::in_memory(&bytes[..end]), |_| {}).unwrap();
        assert_eq!((torn.last_tick, torn.ending.offset), (Tick(1), parts[0].0 as u64));
    }

    // A part that claims to unpack to far more than its size is refused unread.
    let (mut bomb, start) = (bytes.clone(), parts[0].0);
    bomb[start + 7..start + 11].copy_from_slice(&(32_u32 << 20).to_le_bytes());
    let sum = xxh3_64_with_seed(&bomb[start..start + 19], start as u64) as u32;
    bomb[start + 19..start + 23].copy_from_slice(&sum.to_le_bytes());
    let problem = verify(&Journal::in_memory(bomb), |_| {}).unwrap_err().problem;
    assert!(matches!(&problem, Problem::Damaged { reason, .. } if reason.contains("too large")));
}

#[test]
fn a_tick_may_have_over_a_million_inputs() {
    let inputs = vec![Input::Intent(PlayerId(1), Intent::default()); (1 << 20) + 1];
    assert!(replays(&recorded(&inputs), &inputs));
}
