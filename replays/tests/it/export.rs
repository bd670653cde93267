//! The `export` command, and the manual's queries.

use std::collections::BTreeMap;

use rusqlite::Connection;
use rusqlite::types::Value as Cell;
use serde_json::json;

use crate::workdir::Workdir;

const MANUAL: &str = include_str!("../../../docs/debugging.md");
const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sample.replay");
const TABLES: [&str; 5] = ["events", "goods", "sessions", "positions", "journal"];

fn query(dir: &Workdir, file: &str, sql: &str) -> Vec<Vec<Cell>> {
    let database = Connection::open(dir.path(file)).unwrap();
    let mut statement = database.prepare(sql).unwrap();
    let columns = statement.column_count();
    statement
        .query_map([], |row| (0..columns).map(|at| row.get(at)).collect())
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

fn total(rows: &[Vec<Cell>], column: usize) -> i64 {
    rows.iter()
        .map(|row| if let Cell::Integer(number) = row[column] { number } else { panic!("{row:?}") })
        .sum()
}

#[test]
fn the_manuals_queries_agree_with_the_events_and_the_audit() {
    let dir = Workdir::empty();
    dir.write("a.replay", std::fs::read(SAMPLE).unwrap());
    dir.json("export a.replay --sqlite a.db");
    let blocks = MANUAL.split("```sql\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let answers =
        Vec::from_iter(blocks.map(|sql| query(&dir, "a.db", &sql.replace("LIMIT 10", ""))));
    let [killers, gold, deaths, sessions, trades] = &answers[..] else {
        panic!("there are five queries")
    };

    let (events, audit) = (dir.run("events a.replay").1, dir.json("audit a.replay"));
    let count = |is_it: &dyn Fn(&str) -> bool| {
        events.lines().filter(|line| is_it(line.split_once(' ').unwrap().1)).count() as i64
    };
    assert_eq!(
        total(killers, 1),
        count(&|text| text.starts_with("bot") && text.contains(" kills "))
    );
    assert_eq!(total(deaths, 3), count(&|text| text.contains(" kills bot")));
    assert_eq!(total(sessions, 1), count(&|text| text.ends_with(" joins")));
    assert_eq!(total(trades, 3) > 0, count(&|text| text.contains(" hands ")) > 0);
    assert!(answers.iter().all(|rows| !rows.is_empty()));
    let sum = |account: &serde_json::Value, keys: [&str; 2]| {
        keys.iter().map(|key| account[key].as_i64().unwrap()).sum::<i64>()
    };
    assert_eq!(total(gold, 1), sum(&audit["gold"], ["made", "brought"]));
    assert_eq!(total(gold, 2), sum(&audit["gold"], ["destroyed", "taken"]));
    let held = "SELECT item, sum(CASE change WHEN 'made' THEN count WHEN 'destroyed' THEN -count ELSE 0 END) FROM goods WHERE item != 'gold' GROUP BY item";
    let held = BTreeMap::from_iter(
        query(&dir, "a.db", held).into_iter().map(|row| (format!("{:?}", row[0]), row[1].clone())),
    );
    for (item, account) in audit["items"].as_object().unwrap() {
        assert_eq!(
            held[&format!("Text({item:?})")],
            Cell::Integer(account["held"].as_i64().unwrap()),
            "{item}"
        );
    }
}

#[test]
fn the_manual_names_every_column() {
    let dir = Workdir::empty();
    dir.json("simulate --bots 1 --ticks 1 --out a.replay");
    dir.json("export a.replay --sqlite a.db");
    for table in TABLES {
        let row = MANUAL.lines().find(|line| line.starts_with(&format!("| `{table}` |"))).unwrap();
        let shared = ["tick", "time", "zone", "land"];
        for column in query(&dir, "a.db", &format!("SELECT name FROM pragma_table_info('{table}')"))
        {
            let Cell::Text(name) = &column[0] else { unreachable!() };
            assert!(
                shared.contains(&&**name) || row.contains(&format!("`{name}`")),
                "{table}.{name}"
            );
        }
    }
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
