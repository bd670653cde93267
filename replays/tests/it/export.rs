//! The `export` command.

use rusqlite::Connection;
use rusqlite::types::Value as Cell;
use serde_json::json;

use crate::workdir::Workdir;

pub(crate) const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sample.replay");
pub(crate) const TABLES: [&str; 5] = ["events", "goods", "sessions", "positions", "journal"];

pub(crate) fn query(dir: &Workdir, file: &str, sql: &str) -> Vec<Vec<Cell>> {
    let database = Connection::open(dir.path(file)).unwrap();
    let mut statement = database.prepare(sql).unwrap();
    let columns = statement.column_count();
    statement
        .query_map([], |row| (0..columns).map(|at| row.get(at)).collect())
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

pub(crate) fn total(rows: &[Vec<Cell>], column: usize) -> i64 {
    rows.iter()
        .map(|row| if let Cell::Integer(number) = row[column] { number } else { panic!("{row:?}") })
        .sum()
}

#[test]
fn a_growing_journal_adds_only_what_is_new_and_ends_as_one_export_would() {
    let dir = Workdir::empty();
    for to in [0, 601, 1_799, 1_799, 4_800] {
        dir.json(&format!("clip '{SAMPLE}' --to {to} --out a.replay"));
        let before = if to == 0 {
            0
        } else {
            total(&query(&dir, "parts.db", "SELECT count(*) FROM events"), 0)
        };
        let counts = dir.json("export a.replay --sqlite parts.db");
        assert_eq!(counts["added"]["events"], counts["events"].as_i64().unwrap() - before);
    }
    dir.json("export a.replay --sqlite whole.db");
    for sql in TABLES.map(|table| format!("SELECT * FROM {table}")) {
        let rows = query(&dir, "whole.db", &sql);
        assert!(!rows.is_empty() && query(&dir, "parts.db", &sql) == rows, "{sql}");
    }
}

#[test]
fn text_stays_text_and_a_failure_changes_nothing() {
    let dir = Workdir::empty();
    dir.write("a.scenario", "player ann\n1s ann say '); DROP TABLE events; --\nend 40s");
    dir.json("record a.scenario --out a.replay");
    dir.json("clip a.replay --to 100 --out short.replay");
    assert_eq!(dir.json("export short.replay --sqlite :memory:")["sessions"], json!(1));
    let said =
        query(&dir, ":memory:", "SELECT text FROM events WHERE kind = 'said' AND actor = 'ann'");
    assert_eq!(said, [[Cell::Text("ann says: '); DROP TABLE events; --".into())]]);

    let mut bytes = dir.read("a.replay");
    let at = bytes.len() - 60;
    bytes[at] ^= 1;
    dir.write("bad.replay", bytes);
    dir.json("simulate --bots 2 --ticks 200 --out other.replay");
    dir.json("clip a.replay --from 300 --out late.replay");
    dir.write("notes.txt", "These are somebody's notes, and no database at all.");
    Connection::open(dir.path("theirs.db"))
        .unwrap()
        .execute_batch("CREATE TABLE events (x)")
        .unwrap();
    for (journal, file, why) in [
        ("bad", ":memory:", "damaged"),
        ("other", ":memory:", "of another journal"),
        ("late", ":memory:", "it ends at tick 100"),
        ("a", "notes.txt", "not a database"),
        ("a", "theirs.db", "not made by `export`"),
        ("a", "a.replay", "not a database"),
    ] {
        let before = dir.read(file);
        let (code, _, error) = dir.run(&format!("export {journal}.replay --sqlite {file}"));
        assert!(
            code == 1 && error.contains(why) && dir.read(file) == before,
            "{journal} {file}: {error}"
        );
    }
    dir.exits(1, "export bad.replay --sqlite new.db");
    assert!(!dir.path("new.db").exists());
}
