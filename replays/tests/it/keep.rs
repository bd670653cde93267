//! Bots in the example game that has a town and a dungeon of rooms.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use waystone_core::bot::Profile;
use waystone_core::{Atlas, Event, EventKind};
use waystone_replay::{Narrator, Simulation};

use crate::census::Census;

fn keep(seed: u64) -> Arc<Atlas> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../content/examples/keep");
    let atlas = Atlas::new(seed, waystone_content::load(folder.as_ref()).unwrap()).unwrap();
    assert_eq!(Vec::from_iter(atlas.warnings()), [""; 0]);
    atlas
}

#[test]
fn a_party_of_bots_finds_the_key_pulls_the_lever_is_shut_in_with_the_boss_wins_and_leaves() {
    let steps = [
        "uses Old Chest",
        "loses Iron Key",
        "Iron Door#3 opens",
        "uses Lever",
        "Portcullis#4 opens",
        "Hall Door#5 shuts",
        "kills The Castellan",
        "Hall Door#5 opens",
        "uses Hoard",
        "takes the gate from The Old Keep",
    ];
    for seed in 1..=6 {
        let mut simulation = Simulation::new(keep(seed), Profile::Dungeon, 5);
        let (mut left, mut story) = (steps.iter().peekable(), Vec::new());
        while left.peek().is_some() && simulation.realm().tick().0 < 6_000 {
            simulation.step();
            let realm = simulation.realm();
            for happened in realm.events() {
                let mut narrator = Narrator::new(realm.atlas().content());
                narrator.zone = happened.zone.and_then(|zone| realm.zone(zone));
                let line = narrator.tell(&happened.event);
                left.next_if(|step| line.contains(**step));
                story.push(format!("{} {line}", realm.tick()));
            }
        }
        assert_eq!(left.next(), None, "seed {seed}:\n{}", story.join("\n"));
    }
}

#[test]
fn bots_that_play_open_doors_gather_craft_build_and_are_never_stuck() {
    let mut simulation = Simulation::new(keep(1), Profile::Play, 20);
    let (mut census, mut counts, mut finished) =
        (Census::default(), BTreeMap::new(), BTreeSet::new());
    for _ in 0..24_000 {
        simulation.step();
        census.take(simulation.realm(), simulation.inputs());
        for happened in simulation.realm().events() {
            *counts.entry(happened.event.kind()).or_insert(0) += 1;
            if let Event::QuestFinished { quest, .. } = happened.event {
                finished.insert(quest.to_string());
            }
        }
    }
    use EventKind::*;
    for kind in [PropUsed, PropSwitched, PropReset, Crafted, Built, QuestProgressed] {
        assert!(counts.get(&kind) >= Some(&10), "{kind}: {counts:?}");
    }
    assert_eq!(Vec::from_iter(finished), ["look_around", "the_castellan"]);
    assert!(census.stillest_bot.to_millis() < 120_000, "{:?}", census.stillest_bot);
}
