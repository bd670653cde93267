//! Every row of a store, in memory. The tables and columns come from the schema itself, so a
//! new table is copied unless it is listed below.

use std::collections::BTreeSet;

use super::Clashes;
use crate::backend::{Backend, Param, Value};
use crate::transaction::{Transaction, params};
use crate::{Error, Store, schema};

/// The tables that the migrations fill, so every store has the same.
const BUILT_IN: [&str; 2] = ["migrations", "name_lock"];
/// The tables that are about running processes.
const LIVE: [&str; 3] = ["mirrors", "mirror_ticks", "standbys"];
/// Few enough to insert well within the statement timeout.
const ROWS_AT_ONCE: usize = 1000;

pub(super) struct Snapshot {
    /// In the order they were made, so each follows those that it refers to.
    tables: Vec<Table>,
}

struct Table {
    name: String,
    columns: Vec<Column>,
    rows: Vec<Vec<Option<Value>>>,
}

struct Column {
    name: String,
    /// A null of its type.
    null: Param<'static>,
}

impl Snapshot {
    /// A store as if all its worlds had stopped: with no lease, mirror or standby.
    pub(super) fn at_rest(source: &mut dyn Backend) -> Result<Self, Error> {
        source.begin_snapshot()?;
        let mut snapshot = Self::read(source, &LIVE)?;
        source.roll_back();
        let worlds = snapshot.tables.iter_mut().filter(|table| table.name == "worlds");
        for Table { columns, rows, .. } in worlds {
            for (column, value) in rows.iter_mut().flat_map(|row| columns.iter().zip(row)) {
                match column.name.as_str() {
                    "expires_ms" => *value = None,
                    "players" => *value = Some(Value::Integer(0)),
                    _ => {}
                }
            }
        }
        Ok(snapshot)
    }

    /// Reads a store of this format or an earlier one, in a transaction that has begun. It leaves
    /// out the tables that are `skipped`.
    pub(super) fn read(source: &mut dyn Backend, skipped: &[&str]) -> Result<Self, Error> {
        let mut tables = Store::in_memory()?.transact(empty_tables)?;
        tables.retain(|table| !skipped.contains(&table.name.as_str()));
        if source.columns("migrations")?.is_empty() {
            return Err(Error::Failed("no world has ever used that database".into()));
        }
        schema::check_format(source)?;
        for table in &mut tables {
            // What an earlier format lacks has a default.
            let present = source.columns(&table.name)?;
            table.columns.retain(|column| present.contains(&column.name));
            if !table.columns.is_empty() {
                let select = format!("SELECT {} FROM {}", table.column_list(), table.name);
                table.rows = source.query(&select, &[])?.into_iter().map(Vec::from_iter).collect();
            }
        }
        Ok(Self { tables })
    }

    /// Adds every row to a store that has no [clash](Self::clashes) with it.
    pub(super) fn write(&self, transaction: &mut Transaction) -> Result<(), Error> {
        for table in &self.tables {
            let sql = if table.name == "epochs" { table.raise() } else { table.insert() };
            for rows in table.rows.chunks(ROWS_AT_ONCE) {
                let each = Vec::from_iter(rows.iter().map(|row| table.params(row)));
                let each = Vec::from_iter(each.iter().map(Vec::as_slice));
                transaction.backend.execute_each(&sql, &each)?;
            }
        }
        Ok(())
    }

    pub(super) fn clashes(&self, transaction: &mut Transaction) -> Result<Clashes, Error> {
        let mut shared = |table: &str, key: &str| -> Result<Vec<String>, Error> {
            let ours = BTreeSet::from_iter(self.values(table, key).filter_map(Param::text));
            let mut names = Vec::new();
            for mut row in
                transaction.backend.query(&format!("SELECT {key}, name FROM {table}"), &[])?
            {
                if ours.contains(row.take::<String>()?.as_str()) {
                    names.push(row.take()?);
                }
            }
            names.sort();
            Ok(names)
        };
        Ok(Clashes { worlds: shared("worlds", "name")?, accounts: shared("accounts", "name_key")? })
    }

    /// Whether it has been written to this store already.
    pub(super) fn is_in(&self, transaction: &mut Transaction) -> Result<bool, Error> {
        let find = "SELECT name FROM worlds WHERE name = $1 AND journal_id = $2";
        match self.values("worlds", "name").zip(self.values("worlds", "journal_id")).next() {
            Some(world) => Ok(transaction.row(find, &<[_; 2]>::from(world))?.is_some()),
            None => Ok(false),
        }
    }

    pub(super) fn count(&self, table: &str) -> usize {
        self.table(table).rows.len()
    }

    fn table(&self, name: &str) -> &Table {
        self.tables.iter().find(|table| table.name == name).expect("a table of the first format")
    }

    fn values(&self, table: &str, column: &str) -> impl Iterator<Item = Param<'_>> {
        let table = self.table(table);
        let index = table.columns.iter().position(|known| known.name == column);
        table.rows.iter().filter_map(move |row| Some(row[index?].as_ref()?.into()))
    }
}

impl Table {
    fn column_list(&self) -> String {
        self.list(|_, column| column.into())
    }

    fn insert(&self) -> String {
        let values = self.list(|number, _| format!("${number}"));
        format!("INSERT INTO {} ({}) VALUES ({values})", self.name, self.column_list())
    }

    /// For a single row of counters, which never go back.
    fn raise(&self) -> String {
        let greater = self.list(|number, column| {
            format!("{column} = CASE WHEN {column} < ${number} THEN ${number} ELSE {column} END")
        });
        format!("UPDATE {} SET {greater}", self.name)
    }

    /// Something for each column, given its parameter's number and its name.
    fn list(&self, item: impl Fn(usize, &str) -> String) -> String {
        let items = (1..).zip(&self.columns).map(|(number, column)| item(number, &column.name));
        Vec::from_iter(items).join(", ")
    }

    fn params<'a>(&self, row: &'a [Option<Value>]) -> Vec<Param<'a>> {
        let cells = row.iter().zip(&self.columns);
        cells.map(|(value, column)| value.as_ref().map_or(column.null, Param::from)).collect()
    }
}

/// The tables to copy, from a SQLite store of the latest format.
fn empty_tables(latest: &mut Transaction) -> Result<Vec<Table>, Error> {
    let mut tables = Vec::new();
    let all = "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid";
    for mut row in latest.rows(all, &[])? {
        let (name, mut columns) = (row.take::<String>()?, Vec::new());
        for mut row in
            latest.rows("SELECT name, type FROM pragma_table_info($1)", &params![&name])?
        {
            let name = row.take()?;
            let null = match row.take::<String>()?.as_str() {
                "TEXT" => Param::Text(None),
                "BYTEA" => Param::Bytes(None),
                _ => Param::Integer(None),
            };
            columns.push(Column { name, null });
        }
        if !BUILT_IN.contains(&name.as_str()) {
            tables.push(Table { name, columns, rows: Vec::new() });
        }
    }
    Ok(tables)
}
