//! `backup` and `migrate`.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use net_bots::SwarmConfig;
use net_proto::{Password, Proof};
use net_store::{Acquire, Credentials, Refusal, Store, Terms, Token};
use net_testbed::{Cluster, PASSWORD};
use serde_json::Value;
use waystone_replay::{Journal, audit, verify};

use crate::process::{Crowd, Server, command, until, verify_and_audit};
use crate::{ask, discard_a_potion, folder, log_in, potions, run_briefly};

const SEGMENT: &str = "journal/00000000000000000000.replay";

/// A copy of the folder that the first release left when it was killed.
fn released_folder() -> (tempfile::TempDir, PathBuf) {
    let (golden, (keep, data)) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("golden"), folder());
    fs::create_dir_all(data.join("journal")).unwrap();
    for file in [SEGMENT, "server.key", "store.sqlite", "store.sqlite-wal", "world.json"] {
        fs::write(data.join(file), fs::read(golden.join("crashed").join(file)).unwrap()).unwrap();
    }
    (keep, data)
}

fn password() -> Password {
    Password("open sesame".into())
}

/// Alice's loss of a potion is in the released journal alone, and Bob is in its store alone.
fn assert_released_players_are_whole(server: &Server) {
    let left = |name| potions(&mut log_in(server.address, name, Proof::Password(password())));
    assert_eq!(["alice", "bob"].map(left), [2, 1]);
}

fn back_up(data: &Path, to: &Path, flags: &[&str]) -> Result<Value, String> {
    ask(data, &[&["backup", to.to_str().unwrap()], flags].concat())
}

fn names_in(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name().into_string());
    let mut names = Vec::from_iter(names.map(Result::unwrap));
    names.sort();
    names
}

#[test]
fn a_backup_of_a_busy_world_is_private_and_starts_with_all_that_was_confirmed() {
    let (root, data) = folder();
    let (server, backup) = (Server::start(&data, &[]), root.path().join("backups/monday"));
    let crowd = Crowd::gather(&SwarmConfig::new(server.address, 5));
    let mut alice = log_in(server.address, "alice", Proof::Register(password()));
    discard_a_potion(&mut alice);
    until(|| !crowd.confirmed.lock().unwrap().is_empty());
    let confirmed = crowd.confirmed.lock().unwrap().clone().into();
    let made = back_up(&data, &backup, &[]).unwrap();
    crowd.leave();

    assert_eq!(names_in(&backup), ["journal", "server.key", "store.sqlite", "world.json"]);
    for path in names_in(&backup).iter().map(String::as_str).chain(["", SEGMENT]) {
        assert_eq!(backup.join(path).metadata().unwrap().permissions().mode() & 0o77, 0, "{path}");
    }
    assert_eq!(made["hash"], verify_and_audit(&backup, &confirmed).0);
    let [key, copied] = [&data, &backup].map(|folder| fs::read(folder.join("server.key")).unwrap());
    assert_eq!(key, copied);
    let restored = Server::start(&backup, &[]);
    assert_eq!(potions(&mut log_in(restored.address, "alice", Proof::Password(password()))), 2);
}

#[test]
fn a_backup_of_a_killed_first_release_leaves_out_a_torn_tail() {
    let (root, data) = released_folder();
    let (backup, whole) = (root.path().join("backup"), fs::read(data.join(SEGMENT)).unwrap());
    let mut segment = fs::File::options().append(true).open(data.join(SEGMENT)).unwrap();
    segment.write_all(&[0xa5, 3, 0, 9]).unwrap();
    assert_eq!(back_up(&data, &backup, &[]).unwrap()["tick"], 249);
    assert_eq!(fs::read(backup.join(SEGMENT)).unwrap(), whole);
    assert_eq!(verify(&Journal::at(&data), |_| {}).unwrap().ending.torn_bytes, 4);
    assert_released_players_are_whole(&Server::start(&backup, &[]));
}

#[test]
fn a_backup_that_would_not_start_or_would_replace_something_is_not_written() {
    let (root, data) = released_folder();
    let backup = root.path().join("backup");
    let refused = |data: &Path, flags: &[&str], cause: &str| {
        let before = names_in(root.path());
        let error = back_up(data, &backup, flags).unwrap_err();
        assert!(error.contains(cause), "{error}");
        assert_eq!(names_in(root.path()), before);
    };
    refused(&root.path().join("typo"), &[], "holds no world");
    refused(&data, &["--key", "no such key"], "cannot copy no such key");
    fs::create_dir(&backup).unwrap();
    refused(&data, &[], "exists already");
    fs::remove_dir(&backup).unwrap();

    let old = fs::read(data.join(SEGMENT)).unwrap();
    run_briefly(&data, &[]).unwrap();
    let mut damaged = fs::read(data.join(SEGMENT)).unwrap();
    *damaged.iter_mut().nth_back(3).unwrap() ^= 1;
    fs::write(data.join(SEGMENT), damaged).unwrap();
    refused(&data, &[], "the copy would not start");
    fs::write(data.join(SEGMENT), old).unwrap();
    refused(&data, &[], "the journal ends at tick 249");
    fs::remove_file(data.join(SEGMENT)).unwrap();
    refused(&data, &[], "the copy would not start");
    fs::remove_file(data.join("store.sqlite")).unwrap();
    refused(&data, &[], "--store");
}

#[test]
#[ignore = "starts PostgreSQL"]
fn a_killed_first_release_moves_to_postgres_with_every_account_password_and_character() {
    let (cluster, (_folder, data), (_twin, twin)) =
        (Cluster::start(), released_folder(), released_folder());
    let store = ["--store", &cluster.url()];
    let migrate = |data| ask(data, &[&["migrate"], &store[..]].concat());
    let moved = migrate(&data).unwrap();
    let characters = Store::open_sqlite(twin.join("store.sqlite")).unwrap().characters().unwrap();
    assert_eq!(moved["characters"], characters.len());
    assert_eq!(Store::open(store[1]).unwrap().characters().unwrap(), characters);
    let kept = Store::open_sqlite(moved["kept"].as_str().unwrap()).unwrap().characters();
    assert_eq!(kept.unwrap(), characters);

    for error in [run_briefly(&data, &[]), migrate(&data)].map(Result::unwrap_err) {
        assert!(error.contains("has moved to PostgreSQL"), "{error}");
    }
    let error = migrate(&twin).unwrap_err();
    assert!(error.contains(r#"world "main""#) && error.contains(r#"player "bob""#), "{error}");
    let running = Server::start(&twin, &[]);
    assert!(migrate(&twin).unwrap_err().contains("Stop that server"));
    drop(running);

    let server = Server::start(&data, &store);
    assert_released_players_are_whole(&server);
    server.interrupt();
    assert_eq!(audit(&Journal::at(&data), |_| {}).unwrap().findings, []);
}

#[test]
#[ignore = "starts PostgreSQL"]
fn bans_and_resume_tokens_move_too() {
    let (cluster, (_folder, data)) = (Cluster::start(), folder());
    let server = Server::start(&data, &[]);
    log_in(server.address, "mallory", Proof::Guest);
    ask(&data, &["ban", "mallory"]).unwrap();
    server.interrupt();
    let admit = |store: &mut Store, who, token| {
        let ttl = std::time::Duration::from_secs(3600);
        let request = Acquire::new("other", net_store::Journal::New(1), 1, ttl);
        let (lease, mut terms) = (store.acquire(&request).unwrap(), Terms::new(ttl));
        terms.guests = true;
        store
            .admit(&lease, &who, &Token::new([token; 32]), terms)
            .unwrap()
            .map(|player| player.name)
    };
    let mut sqlite = Store::open_sqlite(data.join("store.sqlite")).unwrap();
    admit(&mut sqlite, Credentials::Guest("carol".into()), 1).unwrap();
    drop(sqlite);

    ask(&data, &["migrate", "--store", &cluster.url()]).unwrap();
    let mut store = Store::open(&cluster.url()).unwrap();
    assert_eq!(admit(&mut store, Credentials::Resume(Token::new([1; 32])), 2), Ok("carol".into()));
    assert_eq!(admit(&mut store, Credentials::Guest("mallory".into()), 3), Err(Refusal::Banned));
}

#[test]
#[ignore = "starts PostgreSQL"]
fn a_running_postgres_world_is_backed_up_and_restored_to_either_database() {
    let (cluster, (root, data)) = (Cluster::start(), folder());
    let (url, new_url) = (cluster.url(), cluster.create_database("restored"));
    let server = Server::start(&data, &["--store", &url]);
    discard_a_potion(&mut log_in(server.address, "alice", Proof::Register(password())));
    let [alone, shared] = ["alone", "shared"].map(|name| root.path().join(name));
    assert!(back_up(&data, &alone, &[]).unwrap_err().contains("--store"));
    back_up(&data, &alone, &["--store", &url]).unwrap();
    back_up(&data, &shared, &["--store", &url]).unwrap();

    ask(&shared, &["migrate", "--store", &new_url]).unwrap();
    for restored in [Server::start(&alone, &[]), Server::start(&shared, &["--store", &new_url])] {
        assert_eq!(potions(&mut log_in(restored.address, "alice", Proof::Password(password()))), 2);
    }
}

#[test]
#[ignore = "starts PostgreSQL"]
fn the_variables_of_libpq_are_obeyed() {
    let (cluster, (_folder, data)) = (Cluster::start(), released_folder());
    let migrate = |host| {
        let mut command = command(&data, &["migrate", "--store", "postgres://"]);
        command.envs([("PGHOST", host), ("PGUSER", "waystone"), ("PGPASSWORD", PASSWORD)]);
        command.envs([("PGDATABASE", "postgres"), ("PGSSLMODE", "verify-full")]);
        command
            .env("PGPORT", cluster.port().to_string())
            .env("PGSSLROOTCERT", cluster.certificate());
        String::from_utf8(command.output().unwrap().stderr).unwrap()
    };
    let error = migrate("127.0.0.1");
    assert!(error.contains("certificate not valid for name"), "{error}");
    assert_eq!(migrate("localhost"), "");
    assert_eq!(cluster.sql("SELECT name FROM worlds"), "main");
}
