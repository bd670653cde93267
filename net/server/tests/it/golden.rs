//! A data folder as the first release left it when it was killed. If this fails, fix the code:
//! users have such folders.

use std::fs;
use std::path::{Path, PathBuf};

use net_proto::{Notice, Password, Proof};
use waystone_core::{Rules, Tick};
use waystone_replay::{Journal, Story, audit, verify};
use xxhash_rust::xxh3::xxh3_64;

use crate::process::Server;
use crate::{ask, folder, log_in, potions, run_briefly, wait_for_notice};

const FILES: [(&str, u64); 5] = [
    ("journal/00000000000000000000.replay", 0x91d7b6bd98777a08),
    ("server.key", 0xef1075949131c8e2),
    ("store.sqlite", 0x13247e252df03889),
    ("store.sqlite-wal", 0x8a54f19b7063ccbe),
    ("world.json", 0x0bfbbd58c98a9b5c),
];
const LAST: (Tick, &str) = (Tick(249), "49c971bdab0c28ce");
const KEY: &str = "9ed766050c3dc6dc481911337bdcf2c6f1a0c3aaada10f1508ecd28350a5a165";

fn copy_of_the_folder() -> (tempfile::TempDir, PathBuf) {
    let (golden, (keep, data)) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("golden"), folder());
    fs::create_dir_all(data.join("journal")).unwrap();
    for (file, hash) in FILES {
        let bytes = fs::read(golden.join("crashed").join(file)).unwrap();
        assert_eq!(xxh3_64(&bytes), hash, "{file} has changed");
        fs::write(data.join(file), bytes).unwrap();
    }
    (keep, data)
}

#[test]
fn a_killed_first_release_is_resumed_with_its_key_its_players_and_all_that_they_saw_confirmed() {
    let (_folder, data) = copy_of_the_folder();
    let left = verify(&Journal::at(&data), |_| {}).unwrap();
    assert_eq!((left.last_tick, &*left.hash.to_string()), LAST);
    assert!(!left.ending.complete);

    let server = Server::start(&data, &[]);
    assert_eq!(ask(&data, &["list"]).unwrap()["players"].as_array().unwrap().len(), 6);
    // Alice's loss of a potion is in the journal alone. Bob left earlier, and is in the store alone.
    for (name, left) in [("alice", 2), ("bob", 1)] {
        let mut player =
            log_in(server.address, name, Proof::Password(Password("open sesame".into())));
        assert_eq!(potions(&mut player), left, "{name}");
        wait_for_notice(
            &mut player,
            |notice| matches!(notice, Notice::Pinned(key) if key.to_string() == KEY),
        );
    }
    let summary = server.interrupt();

    let mut passed = None;
    let books = audit(&Journal::at(&data), |world| {
        passed = passed.or((world.tick() == left.last_tick).then(|| world.hash()));
    });
    let books = books.unwrap();
    assert_eq!((books.findings, passed), (vec![], Some(left.hash)));
    assert_eq!(summary["hash"], books.extent.hash.to_string());
}

#[test]
fn its_world_stays_on_rules_1_if_asked_then_adopts_the_latest_and_never_goes_back() {
    let (_folder, data) = copy_of_the_folder();
    let rules_played = || {
        let mut rules = Vec::new();
        verify(&Journal::at(&data), |world| rules.push(world.atlas().rules())).unwrap();
        rules.dedup();
        rules
    };
    run_briefly(&data, &["--rules", "1"]).unwrap();
    assert_eq!(rules_played(), [Rules::FIRST]);
    run_briefly(&data, &[]).unwrap();
    let error = run_briefly(&data, &["--rules", "1"]).unwrap_err();
    assert!(error.contains("cannot go back to rules 1"), "{error}");
    assert_eq!(rules_played(), [Rules::FIRST, Rules::LATEST]);
    let mut story = Story::open(&Journal::at(&data), LAST.0, Tick(u64::MAX)).unwrap();
    assert!(story.any(|line| line.unwrap().text.starts_with("the world adopts rules")));
}
