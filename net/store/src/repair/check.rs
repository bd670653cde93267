//! Finds the damage in a SQLite file that would otherwise stop a server in the middle of play.
//! SQLite has no checksums, so a wrong value of the right type goes unnoticed.

use std::path::Path;

use rusqlite::Connection;
use rusqlite::types::ValueRef;

use crate::{Error, Store, name_key};

/// The columns that are read as `u32`.
const NARROW: [&str; 6] = ["attempts", "epoch", "latest", "players", "saved_epoch", "series"];

#[doc(hidden)]
impl Store {
    /// As [`open_sqlite`](Self::open_sqlite), but reads the whole file, and fails with
    /// [`Error::Failed`] if it is damaged.
    pub fn open_sqlite_checked(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let check = |check: fn(&Connection) -> Result<(), Fault>| {
            connect(path).and_then(|file| check(&file)).map_err(|fault| fault.about(path))
        };
        // Migrating a damaged file could spread the damage.
        if path.exists() {
            check(check_pages)?;
        }
        let store = Self::open_sqlite(path)?;
        check(check_contents).map(|()| store)
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Store(#[from] Error),
    #[error("{0}")]
    Found(String),
}

impl Fault {
    pub(super) fn about(self, path: &Path) -> Error {
        use rusqlite::ErrorCode::{CannotOpen, DatabaseBusy, DiskFull, SystemIoFailure};
        let code = if let Self::Sqlite(error) = &self { error.sqlite_error_code() } else { None };
        // The words may quote damaged bytes.
        let why = self.to_string().replace(char::is_control, " ");
        match (self, code) {
            (Self::Store(error), _) => error,
            (Self::Io(_), _)
            | (_, Some(CannotOpen | DatabaseBusy | DiskFull | SystemIoFailure)) => {
                Error::Unavailable(format!("{}: {why}", path.display()))
            }
            _ => Error::Failed(format!("{}: {why}", path.display())),
        }
    }
}

/// A column, as its table declares it.
pub(super) struct Column {
    pub(super) name: String,
    kind: String,
    is_required: bool,
}

impl Column {
    pub(super) fn all_of(file: &Connection, table: &str) -> rusqlite::Result<Vec<Self>> {
        let columns = r#"SELECT name, type, "notnull" OR pk FROM pragma_table_info(?1)"#;
        let column = |row: &rusqlite::Row| {
            Ok(Self { name: row.get(0)?, kind: row.get(1)?, is_required: row.get(2)? })
        };
        file.prepare(columns)?.query_map([table], column)?.collect()
    }

    pub(super) fn fits(&self, value: ValueRef) -> bool {
        match (self.kind.as_str(), value) {
            (_, ValueRef::Null) => !self.is_required,
            ("BIGINT", ValueRef::Integer(number)) => {
                u32::try_from(number).is_ok() || !NARROW.contains(&self.name.as_str())
            }
            ("TEXT", ValueRef::Text(text)) => str::from_utf8(text).is_ok(),
            ("BYTEA", ValueRef::Blob(_)) => true,
            _ => false,
        }
    }
}

pub(super) fn connect(path: &Path) -> Result<Connection, Fault> {
    // An absolute path is never taken for `:memory:` or a `file:` URI.
    Ok(Connection::open(std::path::absolute(path)?)?)
}

/// The name and the definition of each table that a store has.
pub(super) fn tables() -> Result<Vec<(String, String)>, Error> {
    let tables = "SELECT name, sql FROM sqlite_schema WHERE type = 'table'";
    let rows = Store::in_memory()?.transact(|transaction| transaction.rows(tables, &[]))?;
    rows.into_iter().map(|mut row| Ok((row.take()?, row.take()?))).collect()
}

/// The key and the name of each account where they do not belong together.
pub(super) fn misnamed(file: &Connection) -> rusqlite::Result<Vec<(String, String)>> {
    let mut accounts = file.prepare("SELECT name_key, name FROM accounts")?;
    let accounts = accounts.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
    let fits = |(key, name): &(String, String)| name_key(name).as_ref() == Ok(key);
    accounts.filter(|account| !account.as_ref().is_ok_and(fits)).collect()
}

fn check_pages(file: &Connection) -> Result<(), Fault> {
    let verdict: String = file.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    require(verdict == "ok", verdict)?;
    // Otherwise a damaged number would pass for a later release's.
    if file.table_exists(None::<&str>, "migrations")? {
        let counted = "SELECT COUNT(*) = COALESCE(MAX(version), 0) FROM migrations";
        require(file.query_row(counted, [], |row| row.get(0))?, "its format's number is wrong")?;
    }
    Ok(())
}

fn check_contents(file: &Connection) -> Result<(), Fault> {
    for (table, definition) in tables()? {
        let sql = "SELECT sql FROM sqlite_schema WHERE name = ?1";
        let found: String = file.query_row(sql, [&table], |row| row.get(0))?;
        let is_same = found.split_whitespace().eq(definition.split_whitespace());
        require(is_same, format_args!("table {table} has the wrong definition"))?;
        let columns = Column::all_of(file, &table)?;
        let mut rows = file.prepare(&format!("SELECT * FROM {table}"))?;
        let mut rows = rows.query([])?;
        while let Some(row) = rows.next()? {
            for (index, column) in columns.iter().enumerate() {
                let what = format_args!("{table}.{} holds an impossible value", column.name);
                require(column.fits(row.get_ref(index)?), what)?;
            }
        }
    }
    let epochs = "SELECT COUNT(*) = 1 FROM epochs";
    require(file.query_row(epochs, [], |row| row.get(0))?, "its last epoch is lost")?;
    require(misnamed(file)?.is_empty(), "an account's name does not match its key")
}

fn require(holds: bool, otherwise: impl ToString) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::Found(otherwise.to_string())) }
}
