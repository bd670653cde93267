//! Honest books balance, and each way of cheating them is named.

use std::sync::Arc;

use waystone_core::content::{Prize, WornSlot};
use waystone_core::inventory::{Place, Serial, Stack};
use waystone_core::{Character, Command, Input, PileId, PlayerId, Realm, Tick};
use waystone_replay::{
    FindingKind, FragileDisk, Journal, Recorder, Writer, audit, clip, item_history,
};

use crate::runs::{RecordedRealm, default_world, join, run};

const ANN: PlayerId = PlayerId(1);
const HAND: Place = Place::Worn(WornSlot::MainHand);

fn findings(recording: RecordedRealm) -> Vec<(FindingKind, String)> {
    let audit = audit(&recording.journal(), |_| {}).unwrap();
    assert_eq!(audit.balanced(), audit.findings.is_empty());
    audit.findings.iter().map(|finding| (finding.kind, finding.to_string())).collect()
}

/// Ann joins at tick 1 and leaves at tick 2, with the kit.
fn ann_has_left() -> (RecordedRealm, Character) {
    let mut recording = RecordedRealm::new(default_world());
    recording.step(&[join(1, "ann")]);
    let ann = recording.realm.character(ANN).unwrap();
    recording.step(&[Input::Leave(ANN)]);
    (recording, ann)
}

#[test]
fn the_books_of_bots_balance_from_the_start_and_from_mid_life() {
    let whole = Journal::in_memory(run(default_world(), 20, 3_500, 600).bytes);
    let mut tail = Vec::new();
    clip(&whole, Tick(1_100)..=Tick(3_500), None, &mut tail, |_| {}).unwrap();
    for (journal, mid_life) in [(whole, false), (Journal::in_memory(tail), true)] {
        let audit = audit(&journal, |_| {}).unwrap();
        assert_eq!(audit.findings, []);
        for sums in audit.items.values().chain([&audit.gold]) {
            assert_eq!(
                sums.opening + sums.made + sums.brought,
                sums.destroyed + sums.taken + sums.held
            );
        }
        let items = audit.all_items();
        assert_eq!(items.opening > 0, mid_life);
        assert!(
            [items.made, items.brought, items.destroyed, items.taken].iter().all(|&sum| sum > 0)
        );
    }
}

#[test]
fn a_journal_on_a_volume_is_audited_too() {
    let (disk, mut realm) = (Arc::new(FragileDisk::default()), Realm::new(default_world()));
    let mut writer = Writer::create(disk.clone(), &realm).unwrap();
    let inputs = [join(1, "ann")];
    realm.step(&inputs);
    writer.append(realm.tick(), &inputs, realm.hash()).unwrap();
    writer.sync().unwrap();
    let audit = audit(&Journal::on(disk), |_| {}).unwrap();
    assert!(audit.balanced() && !audit.extent.ending.complete);
    assert_eq!((audit.all_items().made, audit.all_items().held), (4, 4));
}

#[test]
fn a_character_must_come_back_with_what_they_took() {
    let back = |change: fn(&mut Character)| {
        let (mut recording, mut ann) = ann_has_left();
        change(&mut ann);
        recording.step(&[Input::Join(PlayerId(2), Box::new(ann))]);
        findings(recording)
    };
    let found = |text: &str| [(FindingKind::ChangedOffline, text.to_owned())];
    assert_eq!(back(|_| {}), []);
    assert_eq!(
        back(|ann| ann.sheet.gold += 9),
        found("t=3 ann comes back with 9 gold that they did not take at t=2")
    );
    assert_eq!(
        back(|ann| _ = ann.sheet.bag.take(HAND, 1)),
        found("t=3 ann comes back without Sword #0-1 that they took at t=2")
    );
}

#[test]
fn a_serial_is_held_once_online_or_off() {
    let (mut recording, ann) = ann_has_left();
    let mut twin = ann.clone();
    twin.sheet.name = "bob".parse().unwrap();
    recording.step(&[Input::Join(PlayerId(2), Box::new(twin))]);
    recording.step(&[Input::Join(PlayerId(3), Box::new(ann))]);
    let expected = [
        (FindingKind::ChangedOffline, "t=3 bob gets Sword #0-1 (login), which ann took offline"),
        (FindingKind::HeldTwice, "t=4 Sword #0-1 is held twice, by bob and ann"),
    ];
    assert_eq!(findings(recording), expected.map(|(kind, text)| (kind, text.to_owned())));
}

#[test]
fn a_serial_held_twice_at_the_first_keyframe_is_found() {
    let (mut realm, mut bob) =
        (Realm::new(default_world()), Character::new("bob".parse().unwrap()));
    let serial = Some(Serial { series: 0, number: 1 });
    let mut sword = Stack::new("sword".parse().unwrap(), 1);
    sword.serial = serial;
    assert_eq!(bob.sheet.bag.add(realm.atlas().content(), sword), None);
    realm.step(&[join(1, "ann"), Input::Join(PlayerId(2), Box::new(bob))]);
    let bytes = Recorder::new(Vec::new(), &realm).unwrap().finish().unwrap();
    let audit = audit(&Journal::in_memory(bytes), |_| {}).unwrap();
    assert_eq!(audit.findings[0].to_string(), "t=1 Sword #0-1 is held twice, by ann and bob");
}

#[test]
fn goods_that_no_event_accounts_for_are_found_once() {
    let mut recording = RecordedRealm::new(default_world());
    recording.step(&[join(1, "ann")]);
    let mut forged = recording.realm.clone();
    let destroy = Command::Destroy { place: Place::Bag(0), count: 2 };
    forged.step(&[Input::Give(ANN, Prize::Gold, 50), Input::Command(ANN, destroy)]);
    recording.step(&[]);
    recording.swap(forged);
    (0..450).for_each(|_| recording.step(&[]));
    let found = findings(recording);
    assert_eq!(found[0].0, FindingKind::Diverged);
    let expected = [
        "t=2 ann holds 50 gold that no event gave them",
        "t=2 ann lacks 2 Health Potion that no event took",
    ];
    assert_eq!(found[1..], expected.map(|text| (FindingKind::Unbooked, text.to_owned())));
}

#[test]
fn an_items_history_runs_from_its_making_or_the_first_keyframe() {
    let (mut recording, bob) = (RecordedRealm::new(default_world()), PlayerId(2));
    recording.step(&[join(1, "ann"), join(2, "bob")]);
    recording.step(&[Input::Command(ANN, Command::Drop { place: HAND, count: 0 })]);
    (0..600).for_each(|_| recording.step(&[]));
    recording.step(&[Input::Command(bob, Command::PickUp(PileId(1)))]);
    recording.step(&[Input::Command(bob, Command::Destroy { place: Place::Bag(1), count: 0 })]);
    let (whole, mut tail) = (recording.journal(), Vec::new());
    clip(&whole, Tick(9)..=Tick(603), None, &mut tail, |_| {}).unwrap();
    let told = |journal: &Journal, serial: &str| {
        let history = item_history(journal, serial.parse().unwrap(), |_| {}).unwrap();
        Vec::from_iter(
            history.opening.into_iter().chain(history.lines.iter().map(ToString::to_string)),
        )
    };
    let life = [
        "t=1 ann gets Sword #0-1 (kit)",
        "t=2 ann drops Sword #0-1 as pile#1",
        "t=603 bob picks up Sword #0-1 from pile#1",
        "t=604 bob loses Sword #0-1 (discarded)",
    ];
    assert_eq!(told(&whole, "0-1"), life);
    let opening = "t=9 pile#1 in zone 2 holds Sword #0-1";
    assert_eq!(told(&Journal::in_memory(tail), "0-1"), [opening, life[2]]);
    assert!(told(&whole, "0-3").is_empty());
}
