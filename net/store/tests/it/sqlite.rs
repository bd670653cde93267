use net_store::{Error, Journal, Store};

use crate::database::{Database, TTL, acquire, character_rows, online};

#[test]
fn a_newer_format_is_refused_in_plain_words_and_left_alone() {
    let (_folder, path) = crate::golden::copy();
    let migrate = "INSERT INTO migrations VALUES (99)";
    rusqlite::Connection::open(&path).unwrap().execute_batch(migrate).unwrap();
    let before = std::fs::read(&path).unwrap();
    let error = Store::open_sqlite(&path).unwrap_err();
    assert!(matches!(error, Error::NewerSchema { found: 99, .. }));
    assert!(error.to_string().starts_with("a later release has moved the store to format 99"));
    assert!(std::fs::read(&path).unwrap() == before);
}

#[test]
fn a_save_that_fails_half_way_writes_nobody() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store");
    let (mut store, east, _) = Database::Sqlite(path.clone()).east_and_west();
    store.claim(&east, "alice").unwrap();
    store.claim(&east, "bob").unwrap();
    let trap = "CREATE TRIGGER trap BEFORE UPDATE ON characters WHEN NEW.name_key = 'bob'
                BEGIN SELECT RAISE(FAIL, 'trapped'); END";
    rusqlite::Connection::open(&path).unwrap().execute_batch(trap).unwrap();
    assert!(store.save(&east, 1, &[online("alice", 1), online("bob", 1)]).is_err());
    assert_eq!(character_rows(&mut store), ["alice [] r0 east", "bob [] r0 east"]);
}

#[test]
fn a_file_that_is_no_database_is_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("notes.txt"), "not a database\n".repeat(100));
    std::fs::write(&path, &text).unwrap();
    let Err(Error::Failed(why)) = Store::open_sqlite(&path) else { panic!("it opened") };
    assert!(why.contains("notes.txt") && why.contains("not a database"), "{why}");
    assert_eq!(std::fs::read_to_string(path).unwrap(), text);
}

#[test]
fn time_stands_still_in_memory() {
    let mut store = Store::in_memory().unwrap();
    acquire(&mut store, "east", Journal::New(1)).unwrap();
    store.set_clock(TTL / 3);
    assert_eq!(store.worlds().unwrap()[0].remaining, Some(TTL * 2 / 3));
}
