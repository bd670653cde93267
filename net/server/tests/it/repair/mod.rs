//! `net-server repair`.

mod history;
mod sweep;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use net_proto::{Password, Proof};
use net_testbed::Cluster;
use serde_json::{Value, json};
use tempfile::TempDir;
use waystone_core::{Character, Tick, codec};
use waystone_replay::{Journal, verify};

use self::history::{LAST, PASSWORD, files, flip, nothing_is_held_twice, segment, spoil_ticks};
use crate::process::{Server, until};
use crate::{ask, discard_a_potion, folder, log_in, potions, run_briefly};

fn played(saved: u64) -> (TempDir, PathBuf) {
    let (keep, data) = folder();
    history::play(&data, None, saved);
    (keep, data)
}

fn store_flags(url: Option<&str>) -> Vec<&str> {
    Vec::from_iter(url.into_iter().flat_map(|url| ["--store", url]))
}

/// Mends a folder, checking all that every repair promises, and gives the report.
fn mend(data: &Path, url: Option<&str>) -> Value {
    let repair = |flags: &[&str]| ask(data, &[&["repair"], flags, &store_flags(url)].concat());
    let mut before = files(data);
    let shown = repair(&[]).unwrap();
    // Taking the folder's lock does this much.
    before.remove(Path::new("server.pid"));
    before.entry("server.lock".into()).or_default();
    assert!(files(data) == before, "it changed the folder without --yes");

    let done = repair(&["--yes"]).unwrap();
    assert_eq!((&shown["mended"], &done["mended"]), (&json!(false), &json!(true)));
    assert_eq!((&shown["findings"], &shown["lost"]), (&done["findings"], &done["lost"]));
    let (after, aside) = (files(data), files(Path::new(done["aside"].as_str().unwrap())));
    for (path, bytes) in &before {
        assert!([after.get(path), aside.get(path)].contains(&Some(bytes)), "{path:?} is gone");
    }
    assert_eq!(repair(&["--yes"]).unwrap()["sound"], true);
    done
}

/// Serves the world for a moment, and gives how many swords each character then has.
fn swords(data: &Path, url: Option<&str>) -> Value {
    run_briefly(data, &store_flags(url)).unwrap();
    assert!(nothing_is_held_twice(data, url));
    let count = |saved: net_store::Character| {
        let character: Character = codec::decode(&saved.bytes.unwrap()).unwrap();
        (saved.name, character.sheet.goods().filter_map(|goods| goods.serial()).count())
    };
    json!(BTreeMap::from_iter(
        history::open(data, url).characters().unwrap().into_iter().map(count)
    ))
}

fn after_the_gift() -> Value {
    json!({ "Alice": 0, "Bob": 2, "Carol": 1 })
}

fn span(data: &Path) -> (u64, u64) {
    let verified = verify(&Journal::at(data), |_| {}).unwrap();
    (verified.first_tick.0, verified.last_tick.0)
}

fn with_password() -> Proof {
    Proof::Password(Password(PASSWORD.into()))
}

#[test]
fn a_sound_folder_is_left_alone_and_a_mistyped_running_or_migrated_one_is_refused() {
    let (_keep, data) = played(380);
    assert_eq!(ask(&data, &["repair", "--yes"]).unwrap()["sound"], true);
    assert!(!data.join("repair-1").exists());
    let typo = data.join("typo");
    assert!(ask(&typo, &["repair"]).unwrap_err().contains("holds no world") && !typo.exists());
    let server = Server::start(&data, &[]);
    assert!(ask(&data, &["repair"]).unwrap_err().contains("Only a stopped world"));
    server.interrupt();
    fs::rename(data.join("store.sqlite"), data.join("store.sqlite.migrated")).unwrap();
    assert!(ask(&data, &["repair"]).unwrap_err().contains("give its URL as --store"));
}

#[test]
fn damage_after_the_last_save_cuts_the_journal_there_and_says_who_loses_what() {
    let (_keep, data) = played(380);
    spoil_ticks(&data, 390);
    let lost = &mend(&data, None)["lost"];
    assert_eq!((&lost["ticks"], &lost["seconds"]), (&json!(15), &json!(0.75)));
    assert_eq!(lost["characters"], json!([{ "name": "Bob", "goods": [], "commands": 1 }]));
    assert_eq!((span(&data), swords(&data, None)), ((0, 380), after_the_gift()));
}

#[test]
fn damage_before_the_last_save_goes_on_from_a_later_keyframe_and_loses_no_play() {
    type Spoil = fn(&Path);
    let spoilers: [(Spoil, u64); 3] = [
        (|data| spoil_ticks(data, 320), 350),
        (|data| fs::remove_file(segment(data, 100)).unwrap(), 200),
        // A keyframe, which the ticks before it make again.
        (|data| flip(&segment(data, 200), 8 * 60), 0),
    ];
    for (spoil, first) in spoilers {
        let (_keep, data) = played(380);
        spoil(&data);
        let lost = &mend(&data, None)["lost"];
        assert_eq!((&lost["ticks"], &lost["characters"]), (&json!(0), &json!([])));
        assert_eq!((span(&data), swords(&data, None)), ((first, LAST), after_the_gift()));
    }
}

#[test]
fn with_no_later_keyframe_it_goes_on_from_the_stores_save_in_the_same_game() {
    let (_keep, data) = played(390);
    spoil_ticks(&data, 380);
    let lost = &mend(&data, None)["lost"];
    assert_eq!((&lost["ticks"], &lost["ground"]), (&json!(5), &json!(["1 Potion"])));
    assert_eq!((span(&data), swords(&data, None)), ((390, 390), after_the_gift()));
    let world = waystone_replay::Replay::near(&Journal::at(&data), Tick(u64::MAX)).unwrap();
    assert_eq!(world.world().atlas().content().lands.len(), 1);
}

#[test]
fn a_few_seconds_are_undone_rather_than_pass_a_gap_in_which_somebody_left() {
    let (_keep, data) = played(140);
    spoil_ticks(&data, 160);
    let lost = &mend(&data, None)["lost"];
    assert_eq!(lost["characters"][1]["goods"], json!(["Sword #1-1"]), "{lost}");
    assert_eq!(span(&data), (0, 150));
    assert_eq!(swords(&data, None), json!({ "Alice": 1, "Bob": 1, "Carol": 1 }));
}

#[test]
fn a_backup_older_than_the_journal_is_accepted_and_the_sword_that_changed_hands_is_not_doubled() {
    let (_keep, data) = played(140);
    [0, 100].into_iter().for_each(|pruned| fs::remove_file(segment(&data, pruned)).unwrap());
    let lost = &mend(&data, None)["lost"];
    assert_eq!(lost["gap_ticks"], 60);
    let alice = json!({ "name": "Alice", "goods": ["Sword #1-1"], "commands": 0 });
    assert_eq!(lost["characters"], json!([alice]));
    assert_eq!((span(&data), swords(&data, None)), ((200, LAST), after_the_gift()));
}

#[test]
fn world_json_is_written_again_from_the_stores_row() {
    let wrong =
        [r#"{"journal_id":1234566,"world":"north"}"#, r#"{"journal_id":1234567,"world":"nortx"}"#];
    for said in [None, Some("{"), Some(wrong[0]), Some(wrong[1])] {
        let (_keep, data) = played(380);
        let path = data.join("world.json");
        said.map_or_else(|| fs::remove_file(&path), |said| fs::write(&path, said)).unwrap();
        assert_eq!(mend(&data, None)["findings"].as_array().unwrap().len(), 1);
        let written: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        assert_eq!((&written["world"], &written["journal_id"]), (&json!("north"), &json!(1234567)));
    }
}

#[test]
fn a_key_that_an_editor_added_a_line_to_is_kept_and_a_short_one_is_replaced() {
    let (_keep, data) = played(380);
    let path = data.join("server.key");
    run_briefly(&data, &[]).unwrap();
    fs::write(&path, [&[9; 32][..], b"\n"].concat()).unwrap();
    mend(&data, None);
    assert_eq!(fs::read(&path).unwrap(), [9; 32]);
    fs::write(&path, [9; 31]).unwrap();
    mend(&data, None);
    run_briefly(&data, &[]).unwrap();
    assert_ne!(fs::read(&path).unwrap(), [9; 32]);
}

#[test]
fn a_lost_store_is_rebuilt_from_the_journal_and_its_names_become_guests() {
    let (_keep, data) = played(380);
    fs::remove_file(data.join("store.sqlite")).unwrap();
    assert_eq!(mend(&data, None)["lost"]["passwords"], json!(["Alice", "Bob", "Carol"]));
    assert_eq!(swords(&data, None), after_the_gift());
    let server = Server::start(&data, &[]);
    assert_eq!(potions(&mut log_in(server.address, "Bob", Proof::Guest)), 1);
}

#[test]
fn a_store_with_a_wiped_first_page_wiped_characters_or_a_damaged_name_keeps_its_passwords() {
    for page in ["first", "characters", "name"] {
        let (_keep, data) = played(380);
        let mut bytes = fs::read(data.join("store.sqlite")).unwrap();
        let is_it =
            |bytes: &&mut [u8]| page == "first" || bytes.windows(6).any(|at| at == b"potion");
        match bytes.windows(10).position(|row| page == "name" && row == b"carolCarol") {
            Some(at) => bytes[at + 9] = 0xff,
            None => bytes.chunks_mut(4096).find(is_it).unwrap().fill(0),
        }
        fs::write(data.join("store.sqlite"), bytes).unwrap();
        assert_eq!(mend(&data, None)["lost"]["passwords"], json!([]), "{page}");
        assert_eq!(swords(&data, None), after_the_gift());
        log_in(Server::start(&data, &[]).address, "Carol", with_password());
    }
}

#[test]
fn a_repair_that_was_interrupted_is_finished_by_the_next() {
    let (_keep, data) = played(380);
    spoil_ticks(&data, 320);
    flip(&data.join("store.sqlite"), 0);
    mend(&data, None);
    // As it was between moving the old store away and renaming the new one.
    fs::rename(data.join("store.sqlite"), data.join("store.sqlite.mended")).unwrap();
    fs::copy(segment(&data.join("repair-1"), 300), segment(&data, 300)).unwrap();
    assert!(run_briefly(&data, &[]).is_err());
    assert_eq!(ask(&data, &["repair", "--yes"]).unwrap()["lost"]["passwords"], json!([]));
    assert_eq!((span(&data), swords(&data, None)), ((350, LAST), after_the_gift()));
    log_in(Server::start(&data, &[]).address, "Carol", with_password());
}

#[test]
#[ignore = "starts PostgreSQL"]
fn a_lost_postgresql_store_is_rebuilt_but_never_under_a_running_world() {
    let (cluster, (_keep, data), (_other, other)) = (Cluster::start(), played(380), folder());
    let url = cluster.url();
    fs::remove_file(data.join("store.sqlite")).unwrap();
    assert_eq!(mend(&data, Some(&url))["lost"]["passwords"], json!(["Alice", "Bob", "Carol"]));
    assert_eq!(swords(&data, Some(&url)), after_the_gift());
    fs::remove_file(data.join("world.json")).unwrap();
    mend(&data, Some(&url));

    fs::create_dir_all(other.join("journal")).unwrap();
    fs::copy(data.join("world.json"), other.join("world.json")).unwrap();
    fs::copy(segment(&data, 0), segment(&other, 0)).unwrap();
    let server = Server::start(&data, &["--store", &url]);
    let error = ask(&other, &["repair", "--yes", "--store", &url]).unwrap_err();
    assert!(error.contains("may be running"), "{error}");
    server.interrupt();
}

#[test]
#[ignore = "starts PostgreSQL"]
fn a_damaged_journal_gives_way_to_the_mirror_and_nothing_confirmed_is_lost() {
    let (cluster, (_keep, data)) = (Cluster::start(), folder());
    let url = cluster.url();
    history::play(&data, Some(&url), 380);
    let flags = ["--store", &url, "--mirror", "--lease-seconds", "3"];
    let server = Server::start(&data, &flags);
    let mut alice = log_in(server.address, "Alice", with_password());
    discard_a_potion(&mut alice);
    drop(server);
    let mut store = history::open(&data, Some(&url));
    until(|| store.world("north").unwrap().unwrap().remaining.is_none());
    spoil_ticks(&data, 390);
    let remedy = mend(&data, Some(&url))["findings"][0]["remedy"].to_string();
    assert!(remedy.contains("--mirror"), "{remedy}");
    let server = Server::start(&data, &flags);
    assert_eq!(potions(&mut log_in(server.address, "Alice", with_password())), 2);
}
