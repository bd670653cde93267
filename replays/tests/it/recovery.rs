//! A server's journal loses nothing that it called durable.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

use waystone_core::bot::Profile;
use waystone_core::{Input, Realm, Rng, Tick};
use waystone_replay::{
    Folder, FragileDisk, Journal, Playback, Problem, Replay, Result, Segment, Simulation, Volume,
    Writer, recover, recover_watching, salvage, verify,
};

use crate::runs::small_world;

const LAST: Tick = Tick(48);

/// The realm at each tick, and the inputs that led to it.
fn script() -> Vec<(Realm, Vec<Input>)> {
    let mut simulation = Simulation::new(small_world(), Profile::Twitch, 12);
    let mut script = vec![(simulation.realm().clone(), Vec::new())];
    for _ in 0..LAST.0 {
        simulation.step();
        script.push((simulation.realm().clone(), simulation.inputs().to_vec()));
    }
    script
}

/// Recovers and plays on to the end, as a server does. `durable` is what it has promised.
fn serve(
    volume: Arc<dyn Volume>,
    script: &[(Realm, Vec<Input>)],
    durable: &mut Option<Tick>,
) -> Result<()> {
    let (realm, mut writer) = match recover(Arc::clone(&volume), Tick(u64::MAX), |_| {})? {
        Some(recovered) => recovered,
        None if durable.is_none() => (script[0].0.clone(), Writer::create(volume, &script[0].0)?),
        None => panic!("the whole journal is lost"),
    };
    assert!(Some(realm.tick()) >= *durable, "recovered {} of {durable:?}", realm.tick());
    assert_eq!(realm.hash(), script[realm.tick().0 as usize].0.hash());
    *durable = Some(realm.tick());
    writer.rotate_at(1500);
    for (realm, inputs) in &script[realm.tick().0 as usize + 1..] {
        writer.append(realm.tick(), inputs, realm.hash())?;
        match realm.tick().0 % 6 {
            0 => writer.keyframe(realm)?,
            3 => _ = writer.sync()?,
            _ => {}
        }
        *durable = Some(writer.durable());
        if realm.tick() == Tick(43) {
            writer.prune(0, Tick(26))?;
        }
    }
    writer.finish()
}

#[test]
fn crashes_at_any_write_and_again_while_recovering_lose_no_durable_tick() {
    let (script, mut crashes) = (script(), 0);
    for (writes, seed) in (0..100).flat_map(|writes| (0..3).map(move |seed| (writes, seed))) {
        let (disk, mut durable) = (Arc::new(FragileDisk::default()), None);
        let mut rng = Rng::new(seed, writes.into());
        for writes in [writes, rng.below(8)] {
            disk.fail_after(Some(writes));
            if let Err(error) = serve(disk.clone(), &script, &mut durable) {
                assert!(matches!(error.problem, Problem::Io(_)), "{error}");
                crashes += 1;
            }
            // Otherwise only the process died, or the disk was full.
            if rng.below(4) > 0 {
                disk.crash(&mut rng);
            }
            if durable.is_some() {
                assert!(
                    Some(verify(&Journal::on(disk.clone()), |_| {}).unwrap().last_tick) >= durable
                );
            }
        }
        disk.fail_after(None);
        serve(disk.clone(), &script, &mut durable).unwrap();
        let verified = verify(&Journal::on(disk), |_| {}).unwrap();
        assert_eq!((verified.hash, verified.ending.complete), (script[48].0.hash(), true));
        assert!(verified.first_tick <= Tick(26));
    }
    assert!(crashes > 300, "only {crashes} crashes");
}

#[test]
fn recovery_replays_from_the_keyframe_before_the_tick_asked_for() {
    let data = tempfile::tempdir().unwrap();
    let volume = Arc::new(Folder::in_data(&data.path().join("new")).unwrap());
    serve(volume.clone(), &script(), &mut None).unwrap();
    let first = verify(&Journal::at(data.path().join("new")), |_| {}).unwrap().first_tick.0;
    assert!((1..=26).contains(&first), "pruning left tick {first} on");
    for (from, start) in [(0, first), (35, 30), (36, 36), (1000, 48)] {
        let mut seen = Vec::new();
        recover(volume.clone(), Tick(from), |realm| seen.push(realm.tick().0)).unwrap().unwrap();
        assert_eq!(seen, Vec::from_iter(start + 1..=LAST.0));
    }
}

#[test]
fn a_watcher_of_recovery_sees_the_keyframe_and_then_each_ticks_inputs() {
    let (disk, script, mut seen) = (Arc::new(FragileDisk::default()), script(), Vec::new());
    serve(disk.clone(), &script, &mut None).unwrap();
    recover_watching(disk, Tick(43), |world| seen.push((world.hash(), world.inputs().to_vec())))
        .unwrap();
    let mut played = Vec::from_iter(script[42..].iter().map(|at| (at.0.hash(), at.1.clone())));
    played[0].1.clear();
    assert_eq!(seen, played);
}

#[test]
fn a_flipped_bit_outlasts_a_crash_and_spares_a_copy() {
    let (disk, mut rng) = (Arc::new(FragileDisk::default()), Rng::new(1, 1));
    assert!(!disk.flip_bit(&mut rng));
    serve(disk.clone(), &script(), &mut None).unwrap();
    let copy = Arc::new(disk.copy());
    assert!(disk.flip_bit(&mut rng));
    disk.crash(&mut rng);
    assert!(verify(&Journal::on(disk), |_| {}).is_err());
    assert!(verify(&Journal::on(copy), |_| {}).is_ok());
}

type Files = BTreeMap<String, Vec<u8>>;

fn files_on(volume: &dyn Volume) -> Files {
    let read = |(name, _): (String, u64)| {
        let mut bytes = Vec::new();
        volume.open(&name).unwrap().read_to_end(&mut bytes).unwrap();
        (name, bytes)
    };
    volume.list().unwrap().into_iter().map(read).collect()
}

#[test]
fn damage_stops_recovery_and_changes_nothing() {
    let disk = Arc::new(FragileDisk::default());
    serve(disk.clone(), &script(), &mut None).unwrap();
    let files = files_on(&*disk);
    assert!(files.len() >= 3);
    let middle = files.keys().nth(1).unwrap();
    let outcome = |spoil: &dyn Fn(&mut Files)| {
        let mut spoilt = files.clone();
        spoil(&mut spoilt);
        let disk = Arc::new(FragileDisk::default());
        for (name, bytes) in &spoilt {
            disk.create(name).and_then(|()| disk.append(name, bytes)).unwrap();
        }
        let error = recover(disk.clone(), Tick(0), |_| {}).err().unwrap();
        assert!(files_on(&*disk) == spoilt);
        error.problem
    };
    let flipped = outcome(&|files| files.last_entry().unwrap().get_mut()[40] ^= 1);
    assert!(matches!(flipped, Problem::Damaged { offset: 32, .. }));
    let cut = outcome(&|files| _ = files.get_mut(middle).unwrap().pop());
    assert!(matches!(cut, Problem::Damaged { .. }));
    assert!(matches!(outcome(&|files| _ = files.remove(middle)), Problem::Gap { .. }));
}

#[test]
fn after_any_flipped_bit_each_stretch_that_is_salvaged_is_a_sound_journal() {
    let (whole, script) = (Arc::new(FragileDisk::default()), script());
    serve(whole.clone(), &script, &mut None).unwrap();
    let sound = salvage(&Journal::on(whole.clone()), |_, _| {}).unwrap();
    assert!(sound.damage.is_empty() && sound.stretches.len() == 1);
    assert!(sound.stretches[0].segments.iter().all(|segment| segment.bytes.is_none()));

    let (mut unbroken, mut resumed) = (0, 0);
    for seed in 0..200 {
        let disk = Arc::new(whole.copy());
        disk.flip_bit(&mut Rng::new(seed, 0));
        let found = salvage(&Journal::on(disk.clone()), |_, world| {
            assert_eq!(world.hash(), script[world.tick().0 as usize].0.hash());
        });
        let (found, files) = (found.unwrap(), files_on(&*disk));
        assert!(!found.damage.is_empty(), "seed {seed}");
        for stretch in &found.stretches {
            let mended = Arc::new(FragileDisk::default());
            for Segment { name, bytes, .. } in &stretch.segments {
                mended.create(name).unwrap();
                mended.append(name, bytes.as_ref().or(files.get(name)).unwrap()).unwrap();
            }
            let verified = verify(&Journal::on(mended), |_| {}).unwrap();
            assert_eq!(verified.first_tick, stretch.first_tick);
            assert_eq!(verified.hash, stretch.end.hash());
        }
        let reaches_the_end = found.stretches.last().unwrap().end.tick() == LAST;
        unbroken += usize::from(reaches_the_end && found.stretches.len() == 1);
        resumed += usize::from(reaches_the_end && found.stretches.len() == 2);
    }
    assert!(unbroken > 50 && resumed > 20, "{unbroken} unbroken, {resumed} resumed");
}

#[test]
fn what_a_failed_sync_left_only_in_the_cache_is_written_again() {
    let script = script();
    // The second writes a whole new segment.
    for (rotate_at, writes) in [(u64::MAX, 2), (0, 6)] {
        let disk = Arc::new(FragileDisk::default());
        let mut writer = Writer::create(disk.clone(), &script[0].0).unwrap();
        writer.rotate_at(rotate_at);
        writer.append(Tick(1), &script[1].1, script[1].0.hash()).unwrap();
        disk.fail_after(Some(writes));
        writer.keyframe(&script[1].0).unwrap_err();
        disk.fail_after(None);

        let (cached, only_synced) = (files_on(&*disk), disk.copy());
        only_synced.sync_file(cached.keys().next_back().unwrap()).unwrap();
        only_synced.sync_folder().unwrap();
        only_synced.crash(&mut Rng::new(1, 1));
        assert!(files_on(&only_synced) != cached, "a second sync must not be enough");

        let (realm, _) = recover(disk.clone(), Tick(1), |_| {}).unwrap().unwrap();
        disk.crash(&mut Rng::new(1, 1));
        assert!(realm.tick() == Tick(1) && files_on(&*disk) == cached);
    }
}

#[test]
fn a_reader_that_pruning_overtakes_is_told_so() {
    let (disk, script) = (Arc::new(FragileDisk::default()), script());
    let mut writer = Writer::create(disk.clone(), &script[0].0).unwrap();
    writer.rotate_at(0);
    for (realm, inputs) in &script[1..4] {
        writer.append(realm.tick(), inputs, realm.hash()).unwrap();
        writer.keyframe(realm).unwrap();
    }
    let mut replay = Replay::open(&Journal::on(disk)).unwrap();
    writer.prune(0, Tick(3)).unwrap();
    assert!(replay.step().unwrap());
    let message = replay.step().unwrap_err().to_string();
    assert!(message.contains("01.replay") && message.contains("--retain-mb"), "{message}");
}

#[test]
fn a_writer_takes_nothing_after_an_error() {
    let (disk, script) = (Arc::new(FragileDisk::default()), script());
    let mut writer = Writer::create(disk.clone(), &script[0].0).unwrap();
    writer.append(Tick(1), &script[1].1, script[1].0.hash()).unwrap();
    disk.fail_after(Some(1));
    assert!(matches!(writer.sync().unwrap_err().problem, Problem::Io(_)));
    disk.fail_after(None);
    assert!(matches!(writer.sync().unwrap_err().problem, Problem::Poisoned));
    assert_eq!(writer.durable(), Tick(0));
}

#[test]
fn playback_follows_a_journal_that_grows_rotates_and_is_pruned() {
    let (disk, script) = (Arc::new(FragileDisk::default()), script());
    let mut writer = Writer::create(disk.clone(), &script[0].0).unwrap();
    writer.rotate_at(0);
    let mut playback = Playback::open(&Journal::on(disk)).unwrap();
    for (realm, inputs) in &script[1..] {
        assert!(!playback.refresh().unwrap() && !playback.step().unwrap());
        writer.append(realm.tick(), inputs, realm.hash()).unwrap();
        writer.sync().unwrap();
        if realm.tick().0 % 10 == 0 {
            writer.keyframe(realm).unwrap();
            writer.prune(0, realm.tick()).unwrap();
        }
        assert!(playback.refresh().unwrap() && playback.step().unwrap());
        assert_eq!(playback.world().hash(), realm.hash());
    }
    assert_eq!(playback.first_tick(), Tick(40));
}
