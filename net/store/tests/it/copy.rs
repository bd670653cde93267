//! Backups, and moves from SQLite to PostgreSQL.

use std::fs;
use std::path::Path;

use net_store::{Error, Journal, Store};
use rusqlite::Connection;

use crate::database::{acquire, character_rows};
use crate::golden;

fn format_of(file: &Path) -> i64 {
    let latest = "SELECT MAX(version) FROM migrations";
    Connection::open(file).unwrap().query_row(latest, [], |row| row.get(0)).unwrap()
}

#[test]
fn a_backup_keeps_the_format_of_its_store_and_overwrites_nothing() {
    let (folder, file) = golden::copy();
    let backup = folder.path().join("it's a backup");
    Store::back_up_sqlite(&file, &backup).unwrap();
    assert_eq!([format_of(&file), format_of(&backup)], [1, 1]);

    let before = fs::read(&backup).unwrap();
    assert!(matches!(Store::back_up_sqlite(&file, &backup), Err(Error::Failed(_))));
    assert_eq!(fs::read(&backup).unwrap(), before);
    let [mut store, mut copy] = [file, backup].map(|path| Store::open_sqlite(path).unwrap());
    assert_eq!(character_rows(&mut copy), character_rows(&mut store));
    copy.set_clock(Default::default());
    assert_eq!(copy.worlds(), Ok(vec![]), "no lease is live");
}

#[test]
fn a_copy_in_memory_has_the_same_clock_and_leases_and_goes_its_own_way() {
    let mut store = Store::in_memory().unwrap();
    store.set_clock(std::time::Duration::from_secs(100));
    let east = acquire(&mut store, "east", Journal::New(1)).unwrap();
    let mut copy = store.copy_in_memory().unwrap();
    assert_eq!(copy.worlds(), store.worlds());
    copy.claim(&east, "alice").unwrap();
    assert_eq!([&mut copy, &mut store].map(|store| character_rows(store).len()), [1, 0]);
}

#[test]
fn a_move_that_clashes_says_where_and_changes_neither_store() {
    let (_folder, file) = golden::copy();
    let mut target = Store::in_memory().unwrap();
    let east = acquire(&mut target, "east", Journal::New(1)).unwrap();
    for name in ["STRASSE", "Newcomer"] {
        target.claim(&east, name).unwrap();
    }
    let before = character_rows(&mut target);

    let clashes = target.move_in(&file).unwrap().unwrap_err();
    assert_eq!([clashes.worlds, clashes.accounts], [["east"], ["STRASSE"]]);
    assert_eq!((character_rows(&mut target), format_of(&file)), (before, 1));
    assert_eq!(target.world("west"), Ok(None));
}

#[test]
fn a_move_that_is_cut_short_on_either_side_of_its_commit_is_finished_by_the_next() {
    for committed in [false, true] {
        let (_folder, file) = golden::copy();
        let mut target = Store::in_memory().unwrap();
        let last_name =
            if committed { target.move_in(&file).unwrap().unwrap().kept } else { file.clone() };
        fs::rename(last_name, file.with_added_extension("migrating")).unwrap();
        let refusal = || Store::open_sqlite(&file).unwrap_err().to_string();
        assert!(refusal().contains("Run `migrate` again"), "{}", refusal());

        let moved = target.move_in(&file).unwrap().unwrap();
        assert!(moved.characters > 0 && moved.characters == target.characters().unwrap().len());
        assert!(refusal().contains("has moved to PostgreSQL") && !file.exists());
        // The file that is kept goes stale, so it is never moved again.
        assert!(Store::in_memory().unwrap().move_in(&file).is_err());
    }
}

#[cfg(unix)]
mod with_postgres {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use net_testbed::Cluster;
    use rusqlite::types::Value;

    use super::*;
    use crate::database::online;

    fn select(file: &Connection, sql: &str) -> Vec<Vec<Value>> {
        let mut statement = file.prepare(sql).unwrap();
        let width = statement.column_count();
        let rows = statement.query_map([], |row| (0..width).map(|index| row.get(index)).collect());
        rows.unwrap().map(Result::unwrap).collect()
    }

    fn texts(file: &Connection, sql: &str) -> Vec<String> {
        let mut statement = file.prepare(sql).unwrap();
        statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }

    fn tables(file: &Connection) -> Vec<String> {
        texts(file, "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid")
    }

    /// Every row of every table, sorted.
    fn dump(file: &Connection) -> Vec<String> {
        let rows = |table| {
            let rows = select(file, &format!("SELECT * FROM {table}"));
            rows.into_iter().map(move |row| format!("{table} {row:?}"))
        };
        let mut lines = Vec::from_iter(tables(file).into_iter().flat_map(rows));
        lines.sort();
        lines
    }

    #[test]
    #[ignore = "starts PostgreSQL"]
    fn every_column_of_every_table_goes_to_postgres_and_back() {
        let (cluster, (folder, path)) = (Cluster::start(), golden::copy());
        drop(Store::open_sqlite(&path).unwrap());
        let file = Connection::open(&path).unwrap();
        // Whatever tables a migration adds get a row too.
        let value = "CASE type WHEN 'TEXT' THEN quote('Жо''ра') WHEN 'BYTEA' THEN quote(x'00ff')
                     ELSE CAST(-5000000000 - cid AS TEXT) END";
        for table in tables(&file) {
            if !["migrations", "name_lock", "epochs"].contains(&&*table) {
                let values =
                    texts(&file, &format!("SELECT {value} FROM pragma_table_info('{table}')"));
                file.execute(&format!("INSERT INTO {table} VALUES ({})", values.join(", ")), [])
                    .unwrap();
            }
        }
        file.execute_batch(
            "UPDATE epochs SET series = 77; UPDATE worlds SET expires_ms = NULL, players = 0;
             WITH RECURSIVE n (i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 2500)
             INSERT INTO accounts (name_key, name) SELECT 'n' || i, 'N' || i FROM n",
        )
        .unwrap();
        let mut expected = dump(&file);
        expected.retain(|line| !line.starts_with("mirror") && !line.starts_with("standbys"));
        drop(file);

        Store::open(&cluster.url()).unwrap().move_in(&path).unwrap().unwrap();
        let backup = folder.path().join("backup");
        Store::back_up_postgres(&cluster.url(), &backup).unwrap();
        assert_eq!(dump(&Connection::open(backup).unwrap()), expected);
    }

    #[test]
    #[ignore = "starts PostgreSQL"]
    fn a_move_takes_no_counter_back_and_leaves_other_worlds_running() {
        let (cluster, (_folder, file)) = (Cluster::start(), golden::copy());
        let mut store = Store::open(&cluster.url()).unwrap();
        let north = acquire(&mut store, "north", Journal::New(1)).unwrap();
        store.move_in(&file).unwrap().unwrap();
        // The file has the later epoch, and PostgreSQL the later series.
        assert_eq!(
            cluster.sql("SELECT latest, series FROM epochs"),
            format!("3|{}", north.series())
        );
        assert_eq!(cluster.sql("SELECT name FROM worlds WHERE expires_ms IS NOT NULL"), "north");
    }

    #[test]
    #[ignore = "starts PostgreSQL"]
    fn a_backup_of_postgres_is_of_one_moment_and_migrates_nothing() {
        let (cluster, folder) = (Cluster::start(), tempfile::tempdir().unwrap());
        let back_up = |name: &str| {
            let file = folder.path().join(name);
            Store::back_up_postgres(&cluster.url(), &file).and_then(|()| Store::open_sqlite(file))
        };
        assert!(back_up("empty").unwrap_err().to_string().contains("no world has ever used"));
        cluster.sql(include_str!("../../golden/1/postgres.sql"));
        let mut released = back_up("released").unwrap();
        assert_eq!(cluster.sql("SELECT MAX(version) FROM public.migrations"), "1");
        let mut store = Store::open(&cluster.url()).unwrap();
        assert_eq!(released.characters(), store.characters());

        let north = acquire(&mut store, "north", Journal::New(1)).unwrap();
        store.claim(&north, "Aaa").unwrap();
        let done = AtomicBool::new(false);
        let copies = std::thread::scope(|scope| {
            scope.spawn(|| {
                for tick in (1..100_000).take_while(|_| !done.load(Relaxed)) {
                    store.save(&north, tick, &[online("Aaa", 1)]).unwrap();
                }
            });
            let copies = Vec::from_iter((0..10).map(|copy| back_up(&copy.to_string())));
            done.store(true, Relaxed);
            copies
        });
        for mut copy in copies.into_iter().map(Result::unwrap) {
            let world = copy.world("north").unwrap().unwrap();
            assert_eq!(copy.characters().unwrap()[0].saved_tick, world.saved_tick);
        }
    }
}
