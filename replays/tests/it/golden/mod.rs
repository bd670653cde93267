//! What was released must open in every later build. These tests only ever read `replays/golden`.
//!
//! A failure here is never fixed by making a file again: see `docs/extending.md`.

mod coverage;
mod debugger;
mod notation;
mod schema;
mod witness;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use sha2::{Digest, Sha256};
use waystone_core::Tick;
use waystone_replay::{Journal, Playback, Result, Scenario, Verified, audit, verify};

use self::witness::Witness;

const ADVICE: &str = "a change to the rules takes a new number; see docs/extending.md";

/// One golden replay, as this build plays it.
struct Played {
    set: PathBuf,
    name: String,
    /// The rest of its line in `hashes.txt`.
    promised: String,
    outcome: Result<Verified>,
    witness: Witness,
}

static PLAYED: LazyLock<Vec<Played>> = LazyLock::new(|| {
    let play = |set: &Path, (name, promised): (String, String)| {
        let mut witness = Witness::default();
        let outcome = verify(&Journal::at(set.join(&name)), |world| witness.watch(world));
        Played { set: set.into(), name, promised, outcome, witness }
    };
    let play_set = |set: PathBuf| {
        Vec::from_iter(manifest(&set, "hashes.txt").into_iter().map(|line| play(&set, line)))
    };
    sets().into_iter().flat_map(play_set).collect()
});

/// The set of the first release.
fn first_set() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("golden")
}

fn is_set(folder: &Path) -> bool {
    folder.join("hashes.txt").exists()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn sets() -> Vec<PathBuf> {
    [first_set()].into_iter().chain(entries(&first_set()).filter(|path| is_set(path))).collect()
}

fn replays() -> impl Iterator<Item = PathBuf> {
    sets().into_iter().flat_map(|set| {
        manifest(&set, "hashes.txt").into_iter().map(move |(name, _)| set.join(name))
    })
}

/// The first word of each line, and the rest.
fn manifest(set: &Path, name: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(set.join(name)).unwrap();
    let lines = text.lines().map(|line| line.split_once(' ').unwrap());
    lines.map(|(first, rest)| (first.into(), rest.trim_start().into())).collect()
}

/// Every file under `folder`, but for those of other sets.
fn files(folder: &Path) -> Vec<PathBuf> {
    let within = |path: PathBuf| if path.is_dir() { files(&path) } else { vec![path] };
    entries(folder).filter(|path| !is_set(path)).flat_map(within).collect()
}

#[test]
fn no_golden_file_is_changed_added_or_taken_away() {
    for set in sets() {
        let mut unlisted = BTreeSet::from_iter(files(&set));
        for (promised, name) in manifest(&set, "SHA256SUMS") {
            let sum = Sha256::digest(fs::read(set.join(&name)).unwrap());
            let sum = String::from_iter(sum.iter().map(|byte| format!("{byte:02x}")));
            assert_eq!(sum, promised, "{name} has changed");
            unlisted.remove(&set.join(name));
        }
        let exempt = ["SHA256SUMS", "README.md", ".gitattributes"];
        unlisted.retain(|path| !exempt.iter().any(|name| path.ends_with(name)));
        assert!(unlisted.is_empty(), "new files go in a set of their own: {unlisted:?}");
    }
}

#[test]
fn every_golden_replay_verifies_to_its_hash() {
    assert!(PLAYED.len() >= 10);
    for Played { name, promised, outcome, .. } in &*PLAYED {
        let whole = outcome.as_ref().unwrap_or_else(|error| panic!("{error}; {ADVICE}"));
        assert_eq!(&format!("{} {}", whole.last_tick, whole.hash), promised, "{name}");
        assert_eq!(whole.ending.complete, !name.starts_with("torn"), "{name}");
    }
}

/// No hash covers an event, or ground that nobody walked on.
#[test]
fn every_golden_replay_has_the_events_and_the_lands_that_it_had() {
    let changed = PLAYED.iter().filter_map(|Played { set, name, witness, .. }| {
        let line = (name.clone(), witness.digests());
        (!manifest(set, "digests.txt").contains(&line)).then(|| format!("{name} {}\n", line.1))
    });
    let changed = String::from_iter(changed);
    assert!(changed.is_empty(), "{ADVICE}. These lines are not in digests.txt:\n{changed}");
}

#[test]
fn a_seek_into_a_golden_replay_loads_its_keyframes_to_the_same_end() {
    for Played { set, name, promised, .. } in &*PLAYED {
        let mut playback = Playback::open(&Journal::at(set.join(name))).unwrap();
        playback.seek(Tick(u64::MAX)).unwrap();
        assert_eq!(&format!("{} {}", playback.tick(), playback.world().hash()), promised, "{name}");
    }
}

#[test]
fn the_books_of_the_golden_bots_balance() {
    let books = audit(&Journal::at(first_set().join("bots.replay")), |_| {}).unwrap();
    assert!(books.balanced() && books.all_items().made > 100, "{:?}", books.findings);
}

#[test]
fn every_golden_game_loads_to_its_hash() {
    for set in sets() {
        for (folder, promised) in manifest(&set, "games.txt") {
            let game = waystone_content::load(&set.join(&folder)).unwrap();
            assert_eq!(game.hash().to_string(), promised, "{folder}");
        }
    }
}

/// Steering and bots may change, so a scenario is held to its expectations and not to its replay.
#[test]
fn every_golden_scenario_plays_and_meets_its_expectations() {
    let mut played = 0;
    for set in sets() {
        for path in entries(&set).filter(|it| it.extension().is_some_and(|end| end == "scenario")) {
            let game = Scenario::needs_a_game(&path)
                .then(|| waystone_content::load(&set.join("content")).unwrap());
            let mut scenario =
                Scenario::load(&path, game).unwrap_or_else(|report| panic!("{report}"));
            while scenario.step().unwrap_or_else(|report| panic!("{report}")) {}
            assert!(scenario.unmet().is_empty(), "{path:?}: {:#?}", scenario.unmet());
            played += 1;
        }
    }
    assert!(played >= 4, "{played}");
}
