//! A torn tail is not damage, and damage never passes for a torn tail.

use waystone_core::{Hash, Realm, Tick};
use waystone_replay::{Journal, Problem, Recorder, Verified, verify};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::runs::{default_world, records, run, small_world};

fn check(bytes: &[u8]) -> Result<Verified, Problem> {
    verify(&Journal::in_memory(bytes), |_| {}).map_err(|error| error.problem)
}

#[test]
fn a_replay_cut_or_zero_filled_at_any_byte_verifies_up_to_its_last_whole_record() {
    let run = run(small_world(), 2, 12, 4);
    let records = records(&run.bytes);
    assert!(check(&run.bytes).unwrap().ending.complete);
    for cut in 1..run.bytes.len() {
        let zeroed = [&run.bytes[..cut], &vec![0; run.bytes.len() - cut]].concat();
        let whole = records[1..].iter().rfind(|&&(_, end, _)| end <= cut);
        for bytes in [&run.bytes[..cut], &zeroed] {
            match (check(bytes), whole) {
                (Ok(verified), Some(&(_, end, tick))) => {
                    assert_eq!(verified.hash, run.hashes[tick as usize]);
                    assert_eq!((verified.last_tick.0, verified.ending.offset), (tick, end as u64));
                    assert!(!verified.ending.complete);
                }
                (Err(Problem::Unfinished), None) => {}
                other => panic!("cut at {cut}: {other:?}"),
            }
        }
    }
}

#[test]
fn any_flipped_bit_is_damage_at_the_offset_of_its_record() {
    let run = run(small_world(), 2, 8, 4);
    let records = records(&run.bytes);
    // Without its end mark the last record is one of ticks, as after a kill.
    let killed = &run.bytes[..records[records.len() - 1].0];
    for bit in 0..killed.len() * 8 {
        let mut bytes = killed.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes.resize(bytes.len() + bit % 3 * 300, 0);
        let start = records.iter().rfind(|record| record.0 <= bit / 8).map_or(0, |record| record.0);
        match check(&bytes) {
            Err(Problem::Damaged { offset, .. }) if offset == start as u64 => {}
            other => panic!("bit {bit}: {other:?}"),
        }
    }
}

#[test]
fn a_blank_sector_with_synced_records_after_it_is_damage() {
    let mut bytes = run(default_world(), 10, 300, 10).bytes;
    let sector = bytes.len() / 512 - 2;
    bytes[sector * 512..][..512].fill(0);
    assert!(matches!(check(&bytes), Err(Problem::Damaged { .. })));
}

#[test]
fn a_record_taken_out_breaks_the_chain() {
    let mut bytes = run(small_world(), 0, 12, 4).bytes;
    let (start, end, _) = records(&bytes)[3];
    bytes.drain(start..end);
    assert!(
        matches!(check(&bytes), Err(Problem::Damaged { offset, .. }) if offset == start as u64)
    );
}

#[test]
fn other_files_and_newer_journals_are_named_as_such() {
    let with_header = |at: usize, value: u8| {
        let mut bytes = run(small_world(), 0, 1, 1).bytes;
        bytes[at] = value;
        let sum = xxh3_64(&bytes[..24]);
        bytes[24..32].copy_from_slice(&sum.to_le_bytes());
        check(&bytes).map_err(|problem| problem.to_string())
    };
    assert!(matches!(check(b""), Err(Problem::Empty)));
    assert!(matches!(check(b"hello"), Err(Problem::Foreign)));
    assert!(matches!(check(&[b'x'; 4096]), Err(Problem::Foreign)));
    assert!(with_header(8, 1).is_ok());
    assert!(with_header(8, 2).unwrap_err().contains("format 2, which needs a newer Waystone"));
    assert!(with_header(12, 99).unwrap_err().contains("rules 99, which need a newer Waystone"));
    assert!(with_header(12, 0).unwrap_err().contains("no Waystone wrote this header"));
}

#[test]
fn a_record_from_a_newer_waystone_is_not_called_damage_unless_it_may_be_skipped() {
    let bytes = run(small_world(), 0, 1, 1).bytes;
    let followed_by = |kind: u8, tick: u64, body: &[u8]| {
        let (mut file, start) = (bytes.clone(), bytes.len());
        let chain = u64::from_le_bytes(bytes[start - 9..start - 1].try_into().unwrap());
        let packed = zstd::bulk::compress(body, 1).unwrap();
        file.extend([0xa5, kind, 0]);
        file.extend(
            [packed.len(), body.len()].map(|length| (length as u32).to_le_bytes()).concat(),
        );
        file.extend(tick.to_le_bytes());
        file.extend((xxh3_64_with_seed(&file[start..], start as u64) as u32).to_le_bytes());
        file.extend(packed);
        file.extend(xxh3_64_with_seed(&file[start..], chain).to_le_bytes());
        file.push(0xa5);
        check(&file)
    };
    assert!(followed_by(128, 1, b"notes").unwrap().ending.complete);
    // One tick with no hash, whose one input is variant 200.
    let ticks = [1, 0, 1, 1, 0, 0, 1, 0, 1, 8, 200];
    for (kind, tick, body, unknown) in [
        (127, 1, &b"notes"[..], "data of kind 127"),
        (1, 1, &[99], "rules 99"),
        (1, 1, &[1, 1, 250], "field 250 of Content"),
        (3, 2, &ticks, "variant 200 of an enum"),
    ] {
        let problem = followed_by(kind, tick, body).unwrap_err();
        assert!(
            matches!(&problem, Problem::NewerRecord { what, .. } if what == unknown),
            "{problem}"
        );
    }
    assert!(matches!(followed_by(1, 1, &[1, 1]), Err(Problem::Damaged { .. })));
}

#[test]
fn the_first_bad_tick_is_named_and_a_tick_with_no_hash_is_not_bad() {
    let recorded = |spoil: fn(Hash) -> Option<Hash>, at: u64| {
        let mut realm = Realm::new(small_world());
        let mut recorder = Recorder::new(Vec::new(), &realm).unwrap();
        for tick in 1..=20 {
            realm.step(&[]);
            let hash = if tick == at { spoil(realm.hash()) } else { Some(realm.hash()) };
            recorder.append(realm.tick(), &[], hash).unwrap();
        }
        check(&recorder.finish().unwrap())
    };
    assert_eq!(recorded(|_| None, 13).unwrap().last_tick, Tick(20));
    let low_bit = recorded(|hash| Some(Hash(hash.0 ^ 1)), 13);
    assert!(matches!(low_bit, Err(Problem::Diverged { tick: Tick(13) })));
    let high_bit = recorded(|hash| Some(Hash(hash.0 ^ 1 << 63)), 20);
    assert!(matches!(high_bit, Err(Problem::Diverged { tick: Tick(20) })));
}

#[test]
fn a_keyframe_that_is_not_what_replays_is_named_with_a_field() {
    let (mut realm, mut other) = (Realm::new(small_world()), Realm::new(small_world()));
    let mut recorder = Recorder::new(Vec::new(), &realm).unwrap();
    realm.step(&[]);
    other.step(&[waystone_core::Input::Reseed { secret: [1; 16], series: 4 }]);
    recorder.record(&realm, &[]).unwrap();
    recorder.keyframe(&other).unwrap();
    let message = check(&recorder.finish().unwrap()).unwrap_err().to_string();
    assert!(message.contains("tick 1") && message.contains("series is 4 against 0"), "{message}");
}
