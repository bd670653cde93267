//! Copies the rows that can still be read from a damaged SQLite file to a new one.

use std::fs;
use std::path::Path;

use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};

use super::check::{Column, Fault, connect, misnamed, tables};
use crate::{Error, Store, name_key};

#[doc(hidden)]
impl Store {
    /// Makes a store at `to` from what can be read of `damaged`, which must be a copy, since it is
    /// spoilt further. Also returns the names whose character was saved but whose account was not.
    pub fn salvage_sqlite(damaged: &Path, to: &Path) -> Result<(Self, Vec<String>), Error> {
        drop(Self::open_sqlite(to)?);
        let guests = salvage(damaged, to).map_err(|fault| fault.about(to))?;
        Ok((Self::open_sqlite_checked(to)?, guests))
    }
}

fn salvage(damaged: &Path, to: &Path) -> Result<Vec<String>, Fault> {
    let new = connect(to)?;
    new.execute_batch("PRAGMA foreign_keys = OFF; BEGIN")?;
    // The others have all their rows from the start.
    let mut copied = Vec::from_iter(tables()?.into_iter().map(|(table, _)| table));
    copied.retain(|table| count(&new, table).is_ok_and(|rows| rows == 0));
    copy_tables(damaged, &new, &copied)?;
    if count(&new, "accounts")? == 0 {
        replace_first_page(damaged)?;
        copy_tables(damaged, &new, &copied)?;
    }
    for (key, name) in misnamed(&new)? {
        // The character's row has the key too, and so says which of the two is right.
        let rename = "UPDATE accounts SET name = ?1 WHERE name_key = ?1
                      AND name_key IN (SELECT name_key FROM characters)";
        if new.execute(rename, [&key])? == 0 {
            let rekey = "UPDATE OR IGNORE accounts SET name_key = ?2 WHERE name_key = ?1";
            new.execute(rekey, [&key, &name_key(&name).unwrap_or(key.clone())])?;
        }
    }
    let adopt = "INSERT INTO accounts (name_key, name) SELECT name_key, name_key FROM characters
                 WHERE name_key NOT IN (SELECT name_key FROM accounts) RETURNING name";
    let guests: Result<_, _> = new.prepare(adopt)?.query_map([], |row| row.get(0))?.collect();
    for (key, _) in misnamed(&new)? {
        new.execute("DELETE FROM characters WHERE name_key = ?1", [&key])?;
        new.execute("DELETE FROM accounts WHERE name_key = ?1", [&key])?;
    }
    // An account's character may be lost, and yet be in a journal.
    new.execute_batch(
        "INSERT OR IGNORE INTO characters (name_key) SELECT name_key FROM accounts; COMMIT",
    )?;
    Ok(guests?)
}

fn count(file: &Connection, table: &str) -> rusqlite::Result<i64> {
    file.query_row(&format!("SELECT COUNT(*) FROM {table}"), [], |row| row.get(0))
}

fn copy_tables(damaged: &Path, new: &Connection, tables: &[String]) -> Result<(), Fault> {
    let old = connect(damaged)?;
    // This passes over tables whose definition does not parse.
    _ = old.execute_batch("PRAGMA writable_schema = ON");
    for table in tables {
        let columns = Column::all_of(new, table)?;
        // From each end, as far as the damage.
        for order in ["ASC", "DESC"] {
            let all = format!("SELECT * FROM {table} NOT INDEXED ORDER BY rowid {order}");
            let Ok(mut rows) = old.prepare(&all) else { continue };
            let mut rows = rows.raw_query();
            while let Ok(Some(row)) = rows.next() {
                copy_row(row, new, table, &columns)?;
            }
        }
    }
    Ok(())
}

/// Goes by position, since a column's name may be damaged. An impossible value gives way to the
/// column's default, and the row is left out if there is none.
fn copy_row(
    row: &rusqlite::Row,
    new: &Connection,
    table: &str,
    columns: &[Column],
) -> rusqlite::Result<()> {
    let (mut names, mut values) = (Vec::new(), Vec::new());
    for (index, column) in columns.iter().enumerate() {
        if row.get_ref(index).is_ok_and(|value| column.fits(value)) {
            names.push(column.name.as_str());
            values.push(row.get::<_, Value>(index)?);
        } else if (table, column.name.as_str()) == ("accounts", "name") {
            // Its key is the same name in small letters.
            names.push("name");
            values.push(values[0].clone());
        } else if index == 0 || column.name == "password_hash" {
            // The key; and a password is not to be lost without a word.
            return Ok(());
        }
    }
    let (names, marks) = (names.join(", "), vec!["?"; values.len()].join(", "));
    let insert = format!("INSERT OR IGNORE INTO {table} ({names}) VALUES ({marks})");
    new.prepare_cached(&insert)?.execute(params_from_iter(values)).map(drop)
}

/// The first page has the file's header and says where each table starts. The first migration's
/// tables start at the same pages in every store, so another store's will do.
fn replace_first_page(damaged: &Path) -> Result<(), Fault> {
    const PAGE_BYTES: usize = 4096;
    const PAGE_COUNT: std::ops::Range<usize> = 28..32;
    let donor = damaged.with_extension("donor");
    let first = include_str!("../../migrations/1.sql");
    connect(&donor)?
        .execute_batch(&format!("CREATE TABLE migrations (v BIGINT PRIMARY KEY); {first}"))?;
    let (page, mut bytes) = (fs::read(donor)?, fs::read(damaged)?);
    if let Some(first) = bytes.get_mut(..PAGE_BYTES) {
        first.copy_from_slice(&page[..PAGE_BYTES]);
        // With zero, SQLite goes by the file's length.
        first[PAGE_COUNT].fill(0);
    }
    Ok(fs::write(damaged, bytes)?)
}
