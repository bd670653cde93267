//! Two journals side by side, and one journal under two games.

use waystone_core::content::Prize;
use waystone_core::{Angle, Gait, Input, Intent, PlayerId, Tick};
use waystone_replay::{Journal, clip, compare, rerun};

use crate::runs::{RecordedRealm, default_world, join, run, small_world};

const ANN: PlayerId = PlayerId(1);

/// Ann stands for 700 ticks, and `at_650` plays tick 650.
fn standing(at_650: impl Fn(&mut RecordedRealm)) -> Journal {
    let mut recording = RecordedRealm::new(small_world());
    recording.step(&[join(1, "ann")]);
    (2..650).for_each(|_| recording.step(&[]));
    at_650(&mut recording);
    (650..700).for_each(|_| recording.step(&[]));
    recording.journal()
}

fn part(whole: &Journal, from: u64, to: u64) -> Journal {
    let mut bytes = Vec::new();
    clip(whole, Tick(from)..=Tick(to), None, &mut bytes, |_| {}).unwrap();
    Journal::in_memory(bytes)
}

#[test]
fn the_first_difference_is_named_with_its_input_entity_field_and_values() {
    let east = Input::Intent(ANN, Intent::going(Gait::Run, Angle::EAST));
    let (still, runs) = (
        standing(|recording| recording.step(&[])),
        standing(|recording| recording.step(std::slice::from_ref(&east))),
    );
    let found = compare(&still, &part(&runs, 620, 690), |_| {}).unwrap();
    assert_eq!(found.ticks, Tick(620)..=Tick(650));
    assert!(found.inputs[0].is_empty() && found.inputs[1][0].contains("Run"), "{:?}", found.inputs);
    let lines = Vec::from_iter(found.differences.iter().map(ToString::to_string));
    let moved = "player 1 (ann) in zone 1: body.position.x is 0.0 against 0.15";
    assert!(lines.iter().any(|line| line.starts_with(moved)), "{lines:#?}");
}

#[test]
fn journals_are_compared_over_the_ticks_they_share_and_must_share_one() {
    let whole = standing(|recording| recording.step(&[]));
    let (early, late) = (part(&whole, 5, 640), part(&whole, 610, 700));
    for (left, right) in [(&early, &late), (&late, &early)] {
        let found = compare(left, right, |_| {}).unwrap();
        assert_eq!((found.ticks, found.differences), (Tick(610)..=Tick(640), vec![]));
    }
    let apart = compare(&early, &part(&whole, 641, 700), |_| {}).unwrap_err();
    assert!(apart.to_string().contains("shares no tick"), "{apart}");
}

#[test]
fn machines_that_differ_on_the_same_inputs_show_it_at_the_keyframe() {
    let faulty = standing(|recording| {
        let mut other = recording.realm.clone();
        other.step(&[Input::Give(ANN, Prize::Gold, 5)]);
        recording.step(&[]);
        recording.swap(other);
    });
    let found = compare(&standing(|recording| recording.step(&[])), &faulty, |_| {}).unwrap();
    assert_eq!((*found.ticks.end(), found.divergences.len()), (Tick(650), 1));
    assert_eq!(found.differences[0].to_string(), "player 1 (ann) in zone 1: gold is 0 against 5");
}

#[test]
fn a_rerun_under_the_same_game_is_the_same_and_under_a_harder_one_is_harder() {
    let whole = Journal::in_memory(run(default_world(), 12, 2_400, 600).bytes);
    let (game, mut harder) = (waystone_content::default_game(), waystone_content::default_game());
    harder.monsters.values_mut().for_each(|kind| kind.attack.damage *= 20);
    for journal in [part(&whole, 300, 2_400), whole] {
        let same = rerun(&journal, game.clone(), |_| {}).unwrap();
        assert_eq!((same.parts_at, &same.rerun), (None, &same.recorded));
        let was = same.recorded;
        assert!(
            was.kills > 5
                && was.kills == was.kills_of.values().sum::<u64>()
                && !was.loot.is_empty()
        );
        let hard = rerun(&journal, harder.clone(), |_| {}).unwrap();
        assert!(hard.parts_at.is_some() && hard.recorded == was);
        assert!(hard.rerun.deaths > was.deaths && hard.rerun.kills < was.kills, "{hard:?}");
    }
}

#[test]
fn a_world_in_mid_life_cannot_be_rerun_without_its_lands() {
    let whole = standing(|recording| recording.step(&[]));
    rerun(&whole, waystone_content::default_game(), |_| {}).unwrap();
    let refusal =
        rerun(&part(&whole, 9, 20), waystone_content::default_game(), |_| {}).unwrap_err();
    assert!(refusal.to_string().contains("field"), "{refusal}");
}
