//! A clip verifies alone, to the hash that the whole had.

use std::ops::RangeInclusive;
use std::sync::Arc;

use waystone_core::{Angle, Channel, Command, Gait, Input, Intent, PlayerId, Tick, ZoneId};
use waystone_replay::{Journal, Replay, Result, clip, compare, verify};

use crate::runs::{RecordedRealm, bodies, default_world, join, run};

fn cut(whole: &Journal, ticks: RangeInclusive<u64>, zone: Option<u32>) -> Result<Vec<u8>> {
    let (mut bytes, ticks) = (Vec::new(), Tick(*ticks.start())..=Tick(*ticks.end()));
    let clipped = clip(whole, ticks, zone.map(ZoneId), &mut bytes, |_| {})?;
    let verified = verify(&Journal::in_memory(&*bytes), |_| {}).unwrap();
    assert!(verified.ending.complete);
    assert_eq!(
        (verified.first_tick, verified.last_tick, verified.hash),
        (clipped.first_tick, clipped.last_tick, clipped.hash)
    );
    Ok(bytes)
}

#[test]
fn any_range_verifies_alone_to_the_hashes_of_the_whole() {
    let run = run(default_world(), 10, 1_300, 70);
    let whole = Journal::in_memory(run.bytes);
    for ticks in [0..=0, 0..=1, 599..=601, 600..=1_200, 333..=1_300, 1_300..=1_300] {
        let mut hashes = Vec::new();
        let clip = Journal::in_memory(cut(&whole, ticks.clone(), None).unwrap());
        verify(&clip, |world| hashes.push(world.hash())).unwrap();
        assert_eq!(hashes, run.hashes[*ticks.start() as usize..=*ticks.end() as usize]);
    }
    let refusal = |from, to, zone| cut(&whole, from..=to, zone).unwrap_err().to_string();
    assert_eq!(
        refusal(1_290, 1_301, None),
        "there is no tick 1301: the journal runs from tick 0 to 1300"
    );
    assert_eq!(refusal(9, 8, None), "a clip cannot run from tick 9 back to 8");
    assert!(refusal(0, 5, Some(99)).ends_with("the last has 1 (ashlands), 2 (meadows)"));
}

#[test]
fn a_clip_of_one_zone_holds_no_secret_no_loot_table_and_no_chat() {
    let mut recording = RecordedRealm::new(default_world());
    recording.step(&[join(1, "ann")]);
    recording.step(&[Input::Reseed { secret: *b"sixteen secrets!", series: 1 }]);
    recording.step(&[Input::Command(PlayerId(1), Command::Say(Channel::World, "psst".into()))]);
    let whole = recording.journal();
    for (zone, secret) in [(None, true), (Some(2), false)] {
        let bytes = cut(&whole, 0..=3, zone).unwrap();
        let text = String::from_utf8_lossy(&bodies(&bytes)).into_owned();
        assert!(text.contains("ann"));
        assert_eq!([text.contains("sixteen secrets!"), text.contains("psst")], [secret; 2]);
        let replay = Replay::open(&Journal::in_memory(bytes)).unwrap();
        let mut kinds = replay.world().atlas().content().monsters.values();
        assert_eq!(kinds.any(|kind| !kind.loot.is_empty()), secret);
    }
}

#[test]
fn a_clip_of_a_dungeon_starts_when_it_is_made_and_skips_the_time_it_stood_empty() {
    let mut recording = RecordedRealm::new(default_world());
    // A new character under the same name starts at the middle, and finds the same copy.
    for id in [1, 2] {
        let east = Input::Intent(PlayerId(id), Intent::going(Gait::Run, Angle::EAST));
        recording.step(&[join(id, "ann"), east]);
        (0..100).for_each(|_| recording.step(&[]));
        recording.step(&[Input::Leave(PlayerId(id))]);
        (0..500).for_each(|_| recording.step(&[]));
    }
    let (end, crypt) = (recording.realm.tick().0, recording.realm.zone(ZoneId(3)).unwrap().clone());
    let whole = recording.journal();
    let clip = Journal::in_memory(cut(&whole, 0..=end, Some(3)).unwrap());
    let comparison = compare(&whole, &clip, |_| {}).unwrap();
    assert_eq!((comparison.ticks, comparison.differences), (Tick(71)..=crypt.tick(), vec![]));
    assert_eq!(crypt.tick(), Tick(71 + 2 * 31));
    assert_eq!(verify(&clip, |_| {}).unwrap().hash, crypt.hash());
}

#[test]
fn a_clip_of_one_zone_spans_a_reload_only_if_the_zone_cannot_tell() {
    let (mut recording, mut game) =
        (RecordedRealm::new(default_world()), waystone_content::default_game());
    game.monsters.values_mut().for_each(|kind| _ = kind.loot.pop());
    recording.step(&[Input::Reload(Arc::new(game.clone()))]);
    game.player.health += 1;
    recording.step(&[Input::Reload(Arc::new(game))]);
    recording.step(&[]);
    let whole = recording.journal();
    for (ticks, zone) in [(0..=3, None), (0..=1, Some(2)), (2..=3, Some(2))] {
        cut(&whole, ticks, zone).unwrap();
    }
    assert!(cut(&whole, 0..=3, Some(2)).unwrap_err().to_string().contains("reloaded at tick 2"));
}
