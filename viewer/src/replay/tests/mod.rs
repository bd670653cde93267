mod harness;
mod panels;

use std::path::Path;
use std::sync::LazyLock;

use waystone_core::{Event, Hash, Tick};
use waystone_replay::{Journal, Line, Story};

use super::marks::{Mark, Marks};
use super::playhead::{PlaybackMode, Playhead};
use super::search::{Kinds, Page, Query};
use super::survey::Bins;

pub(super) fn sample() -> Journal {
    Journal::at(Path::new(env!("CARGO_MANIFEST_DIR")).join("../replays/sample.replay"))
}

/// The hash at each tick of the sample, played straight through and verified.
pub(super) fn hashes() -> &'static [Hash] {
    static HASHES: LazyLock<Vec<Hash>> = LazyLock::new(|| {
        let mut hashes = Vec::new();
        let verified = waystone_replay::verify(&sample(), |world| hashes.push(world.hash()));
        verified.expect("the sample verifies; viewer/showcase.sh makes it again");
        hashes
    });
    &HASHES
}

fn search(text: &str, kinds: Kinds) -> Page {
    let mut page = Page::new(Query { text: text.into(), kinds }, Tick(0));
    page.read_to(&sample(), Tick(hashes().len() as u64 - 1));
    while page.is_busy() {
        std::thread::yield_now();
        page.poll();
    }
    page
}

#[test]
fn a_replay_is_heard_only_while_it_plays_on_at_its_own_speed() {
    let (_folder, path) = harness::recorded();
    let playhead = &mut Playhead::open(&Journal::at(&path)).unwrap();
    let heard = |playhead: &mut Playhead| {
        playhead.advance(0.02);
        playhead.is_audible()
    };
    assert!(heard(playhead));
    for tick in [10, 150, 20] {
        playhead.seek(Tick(tick));
        assert_eq!([heard(playhead), heard(playhead)], [false, true], "after seeking {tick}");
    }
    for mode in [PlaybackMode::Paused, PlaybackMode::Reverse] {
        playhead.set(mode);
        assert!(!heard(playhead));
    }
    playhead.set(PlaybackMode::Forward);
    playhead.speed += 1;
    assert!(!heard(playhead));
}

#[test]
fn the_sample_verifies_and_has_every_kind_of_mark() {
    let story = Story::open(&sample(), Tick(0), Tick(hashes().len() as u64)).unwrap();
    let marks = Vec::from_iter(
        story.only(|event| Mark::of(event).is_some()).map(|line| Mark::of(&line.unwrap().event)),
    );
    assert!(Mark::ALL.iter().all(|&mark| marks.contains(&Some(mark))));
}

#[test]
fn every_way_to_a_tick_gives_the_hash_of_straight_play() {
    let (mut playhead, last) = (Playhead::open(&sample()).unwrap(), hashes().len() as u64 - 1);
    let check = |playhead: &Playhead, tick: u64| {
        assert_eq!(
            (playhead.tick(), playhead.world().hash()),
            (Tick(tick), hashes()[tick as usize])
        );
    };
    for tick in [last, 0, 1, 2500, 2499, 2510, 599, 600, 601, 1200, 17] {
        playhead.seek(Tick(tick));
        check(&playhead, tick);
    }
    playhead.step(-1);
    check(&playhead, 16);
    playhead.step(-100);
    check(&playhead, 0);
    playhead.seek(Tick(1210));
    playhead.set(PlaybackMode::Reverse);
    (0..4).for_each(|_| playhead.advance(0.26));
    check(&playhead, 1190);
    playhead.seek(Tick(u64::MAX));
    check(&playhead, last);
    playhead.set(PlaybackMode::Forward);
    check(&playhead, 0);
    assert_eq!(playhead.fault(), None);
}

#[test]
fn a_search_finds_lines_with_all_its_words_and_a_serial_finds_an_items_history() {
    let kills = search("KILLS bot2 ", Kinds::Notable).lines;
    let names_bot2 = |line: &Line| line.text.split(' ').any(|word| word == "bot2");
    assert!(
        kills.len() > 3
            && kills
                .iter()
                .all(|line| names_bot2(line) && matches!(line.event, Event::Died { .. }))
    );
    let made = search("loot #", Kinds::All).lines;
    let serial = made.iter().find_map(|line| Line::serial(&line.event)).unwrap();
    let history = waystone_replay::item_history(&sample(), serial, |_| {}).unwrap();
    assert_eq!(search(&format!("#{serial}"), Kinds::Only(Mark::Gate)).lines, history.lines);
}

#[test]
fn the_marks_of_a_long_journal_are_all_counted_in_bounded_memory() {
    let mut bins = Bins::default();
    (0..100_000).for_each(|index| {
        bins.add(Tick(index * 1000), Marks { counts: [0, 0, 1, 0], ..Marks::default() })
    });
    assert!(bins.iter().count() <= 8192);
    assert_eq!(
        bins.iter().map(|(_, marks)| marks.counts[Mark::Trade as usize]).sum::<u32>(),
        100_000
    );
}

#[test]
fn a_search_takes_whole_names_and_quoted_phrases() {
    let texts = |query: &str| {
        Vec::from_iter(search(query, Kinds::All).lines.into_iter().map(|line| line.text))
    };
    let all = texts("kills");
    assert!(all.iter().any(|text| text.starts_with("bot15 kills")));
    let with = |wanted: &dyn Fn(&str) -> bool| {
        Vec::from_iter(all.iter().filter(|text| wanted(text)).cloned())
    };
    assert_eq!(texts("bot1 kills"), with(&|text| text.split(' ').any(|word| word == "bot1")));
    let victim = all
        .iter()
        .find_map(|text| Some(text.split_once(" kills bot")?.1.split(' ').next()?.to_owned()))
        .unwrap();
    let deaths = texts(&format!("“kills bot{victim}”"));
    assert!(!deaths.is_empty() && deaths.len() < texts(&format!("kills bot{victim}")).len());
    assert!(deaths.iter().all(|text| !text.starts_with("bot")), "{deaths:?}");
}
