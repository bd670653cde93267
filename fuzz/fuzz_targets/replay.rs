//! Arbitrary journals. Every reader must give an answer or a printable error, and a clip that is
//! written must verify.
//!
//! Checksums stop random bytes at the door, so most inputs are read as edits to the records of a
//! sound journal, which is then sealed again as `docs/journal.md` specifies.

#![no_main]

#[path = "../../core/tests/it/chaos/mod.rs"]
#[expect(dead_code, reason = "this target takes only the dice and the game")]
mod chaos;

use std::sync::{Arc, LazyLock};

use chaos::Dice;
use waystone_core::bot::Profile;
use waystone_core::{Atlas, Realm, Tick, Zone, ZoneId, codec};
use waystone_replay::{
    Journal, Playback, Question, Recorder, Result, Scenario, Simulation, Story, audit, branch,
    clip, compare, info, rerun, verify, why,
};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};
use zstd::bulk::{Compressor, Decompressor};

const KEYFRAME: u8 = 2;
const NEXT_KEYFRAME: u8 = 5;

static ATLAS: LazyLock<Arc<Atlas>> = LazyLock::new(|| chaos::atlases(1).swap_remove(0));
/// A realm in mid-life, and one of its zones.
static SOUND: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let mut simulation = Simulation::new(Arc::clone(&ATLAS), Profile::Play, 5);
    (0..1_160).for_each(|_| simulation.step());
    let mut recorder = Recorder::new(Vec::new(), simulation.realm()).unwrap();
    for _ in 0..80 {
        simulation.step();
        recorder.record(simulation.realm(), simulation.inputs()).unwrap();
    }
    let (realm, mut zone) = (recorder.finish().unwrap(), Vec::new());
    let busiest = simulation.realm().zones().max_by_key(|zone| zone.players().len()).map(Zone::id);
    clip(&Journal::in_memory(&*realm), Tick(1_160)..=Tick(1_240), busiest, &mut zone, |_| {})
        .unwrap();
    [realm, zone]
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut dice = Dice(bytes);
    let (sound, reader, edits) = (&SOUND[dice.below(2)], dice.byte(), dice.below(8));
    let file = if edits == 0 {
        let mut file = sound.clone();
        let start = dice.below(file.len());
        file.splice(start..file.len().min(start + dice.below(1 << 16)), dice.0.iter().copied());
        file
    } else {
        let mut records = unseal(sound);
        (0..edits).for_each(|_| edit(&mut records, &mut dice));
        seal(&sound[..24], &records)
    };
    if let Err(error) = read(&Journal::in_memory(file), &Journal::in_memory(&**sound), reader) {
        assert!(!error.to_string().contains(char::is_control), "{error:?}");
    }
});

fn read(journal: &Journal, sound: &Journal, reader: u8) -> Result<()> {
    match reader % 10 {
        0 => drop(verify(journal, |_| {})?),
        1 => drop(info(journal, |_| {})?),
        2 => drop(audit(journal, |_| {})?),
        3 => drop(compare(journal, sound, |_| {})?),
        4 => drop(rerun(journal, (**ATLAS.content()).clone(), |_| {})?),
        5 => Story::open(journal, Tick(0), Tick(u64::MAX))?.try_for_each(|line| {
            line.map(|line| assert!(!line.text.contains(char::is_control), "{line:?}"))
        })?,
        6 => {
            let (zone, mut out) = (u32::from(reader / 8 % 4), Vec::new());
            let zone = (zone > 0).then_some(ZoneId(zone));
            let clipped = clip(journal, journal.span()?, zone, &mut out, |_| {})?;
            assert_eq!(verify(&Journal::in_memory(out), |_| {}).unwrap().hash, clipped.hash);
        }
        7 => {
            let question = Question::new("bot1", "health", *journal.span()?.end());
            drop(why(journal, &question, |_| true)?);
        }
        8 => {
            let branched = branch(journal, journal.span()?, |_| {})?;
            let mut scenario = Scenario::parse("branch", branched.scenario(&[]), None).unwrap();
            while scenario.step().unwrap() {}
            assert_eq!(scenario.realm().hash(), branched.realm().hash());
        }
        _ => {
            let mut playback = Playback::open(journal)?;
            for tick in [1_199, u64::MAX, 1_190, 1_201, 0] {
                _ = playback.seek(Tick(tick));
                let world = playback.world();
                world
                    .players()
                    .iter()
                    .for_each(|&id| _ = world.view(id, waystone_core::Scope::Cells));
            }
        }
    }
    Ok(())
}

#[derive(Clone)]
struct Record {
    kind: u8,
    tick: u64,
    body: Vec<u8>,
}

fn edit(records: &mut Vec<Record>, dice: &mut Dice<'_>) {
    let (index, other) = (dice.below(records.len()), dice.below(records.len()));
    let count = records.len();
    let Record { kind, tick, body } = &mut records[index];
    let at = dice.below(body.len().clamp(1, 1 << 16)).min(body.len());
    let end = body.len().min(at + 1);
    match dice.below(16) {
        0 => *kind = dice.byte(),
        1 => *tick = [0, 1_160, 1_200, 1_201, u64::MAX][dice.below(5)],
        2 => return records.insert(other, records[index].clone()),
        3 if count > 1 => return drop(records.remove(index)),
        4 => body.truncate(at),
        5 | 6 => drop(body.splice(at..end, (0..dice.below(10)).map(|_| dice.byte()))),
        // The widest numbers that a 32-bit or a 64-bit field can hold.
        7 | 8 => drop(body.splice(at..end, [252, 255 - dice.byte(), 255, 255, 255])),
        9 => {
            drop(body.splice(at..end, [253, 255 - dice.byte(), 255, 255, 255, 255, 255, 255, 255]))
        }
        _ => drop(body.splice(at..end, [dice.byte()])),
    }
    if matches!(*kind, KEYFRAME | NEXT_KEYFRAME) {
        rehash(tick, body);
    }
}

/// Gives an edited keyframe the hash and tick that it loads to, so that it is played from.
fn rehash(tick: &mut u64, body: &mut Vec<u8>) {
    let mut state = &body[..];
    _ = codec::decode_front::<u64>(&mut state);
    let realm = Realm::load(Arc::clone(&ATLAS), state).map(|realm| (realm.hash(), realm.tick()));
    let zone = || Zone::load(&ATLAS, state).map(|zone| (zone.hash(), zone.tick()));
    if let Ok((hash, now)) = realm.or_else(|_| zone()) {
        (*tick, *body) = (now.0, [&codec::encode(&hash), state].concat());
    }
}

fn unseal(file: &[u8]) -> Vec<Record> {
    let (mut rest, mut records) = (&file[32..], Vec::new());
    while let Some((head, after)) = rest.split_at_checked(23) {
        let (packed, after) =
            after.split_at(u32::from_le_bytes(head[3..7].try_into().unwrap()) as usize);
        let tick = u64::from_le_bytes(head[11..19].try_into().unwrap());
        let length = u32::from_le_bytes(head[7..11].try_into().unwrap()) as usize;
        let mut zstd = Decompressor::with_dictionary(dictionary(head[1], &records)).unwrap();
        records.push(Record {
            kind: head[1],
            tick,
            body: zstd.decompress(packed, length).unwrap(),
        });
        rest = &after[9..];
    }
    records
}

fn seal(header: &[u8], records: &[Record]) -> Vec<u8> {
    let mut chain = xxh3_64(header);
    let mut file = [header, &chain.to_le_bytes()].concat();
    for (index, Record { kind, tick, body }) in records.iter().enumerate() {
        let zstd = Compressor::with_dictionary(1, dictionary(*kind, &records[..index]));
        let (start, packed) =
            (file.len(), zstd.and_then(|mut zstd| zstd.compress(body)).unwrap_or_default());
        file.extend([0xa5, *kind, 1]);
        file.extend(
            [packed.len(), body.len()].into_iter().flat_map(|length| (length as u32).to_le_bytes()),
        );
        file.extend(tick.to_le_bytes());
        file.extend((xxh3_64_with_seed(&file[start..], start as u64) as u32).to_le_bytes());
        file.extend(packed);
        chain = xxh3_64_with_seed(&file[start..], chain);
        file.extend(chain.to_le_bytes());
        file.push(0xa5);
    }
    file
}

/// What a record of this `kind` is packed against.
fn dictionary(kind: u8, before: &[Record]) -> &[u8] {
    let keyframe = before.iter().rfind(|record| matches!(record.kind, KEYFRAME | NEXT_KEYFRAME));
    keyframe.filter(|_| kind == NEXT_KEYFRAME).map_or(&[], |record| &record.body)
}
