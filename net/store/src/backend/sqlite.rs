use std::fs::OpenOptions;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::types::{Assign, Value as Stored, ValueRef};
use rusqlite::{CachedStatement, Connection, ErrorCode, ToSql, params_from_iter};

use super::value::{Value, unexpected};
use super::{Backend, Param, Row};
use crate::Error;

const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

pub(crate) struct Sqlite(Connection);

/// What a file is renamed to as its store moves to PostgreSQL.
pub(crate) struct Moving {
    pub(crate) begun: PathBuf,
    pub(crate) done: PathBuf,
}

impl Moving {
    pub(crate) fn of(path: &Path) -> Self {
        let [begun, done] = ["migrating", "migrated"].map(|end| path.with_added_extension(end));
        Self { begun, done }
    }

    /// Refuses a store that has moved. A new, empty one would otherwise take its place.
    fn check(path: &Path) -> Result<(), Error> {
        let why = match Self::of(path) {
            Self { done, .. } if done.exists() => {
                "has moved to PostgreSQL\nGive its URL as --store."
            }
            Self { begun, .. } if begun.exists() => {
                "was being moved to PostgreSQL\nRun `migrate` again, with the same --store."
            }
            _ => return Ok(()),
        };
        Err(Error::Failed(format!("this store {why}")))
    }
}

impl Sqlite {
    /// Opens a file, making it if need be.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        Moving::check(path)?;
        // An absolute path is never taken for `:memory:` or a `file:` URI.
        let path = std::path::absolute(path).map_err(failed)?;
        // An existing file is left unopened: closing it would drop the POSIX locks of this
        // process's other connections.
        if let Err(error) = create_private(&path)
            && error.kind() != io::ErrorKind::AlreadyExists
        {
            return Err(failed(error));
        }
        let mut sqlite = Self::new(Connection::open(path))?;
        // Switching to WAL does not wait for others who are doing the same.
        let deadline = Instant::now() + BUSY_TIMEOUT;
        loop {
            match sqlite.script("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL") {
                Err(Error::Unavailable(_)) if Instant::now() < deadline => {
                    std::thread::sleep(Duration::from_millis(5));
                }
                outcome => return outcome.map(|()| sqlite),
            }
        }
    }

    pub(crate) fn open_existing(path: &Path) -> Result<Self, Error> {
        Moving::check(path)?;
        if !path.is_file() {
            let why =
                "is not there\nIf the world is in PostgreSQL, its store is the --store it runs on.";
            return Err(Error::Failed(format!("{} {why}", path.display())));
        }
        Self::open(path)
    }

    /// Makes an empty file, which must not exist.
    pub(crate) fn create(path: &Path) -> Result<(), Error> {
        create_private(path).map_err(|error| Error::Failed(format!("{}: {error}", path.display())))
    }

    /// Writes the database, as of one moment, to a new file.
    pub(crate) fn copy_to(&mut self, path: &Path) -> Result<(), Error> {
        Self::create(path)?;
        let path = std::path::absolute(path).map_err(failed)?;
        let name = path.as_os_str().as_encoded_bytes();
        self.0.execute("VACUUM INTO CAST(?1 AS TEXT)", [name]).map(drop).map_err(classify)
    }

    /// Leaves everything in the one file, and nothing in its write-ahead log.
    pub(crate) fn close(self) -> Result<(), Error> {
        let busy = self.0.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
        if busy.map_err(classify)? {
            return Err(Error::Unavailable("another program is using the SQLite file".into()));
        }
        Ok(())
    }

    pub(crate) fn in_memory() -> Result<Self, Error> {
        Self::new(Connection::open_in_memory())
    }

    fn new(connection: rusqlite::Result<Connection>) -> Result<Self, Error> {
        let connection = connection.map_err(classify)?;
        connection.busy_timeout(BUSY_TIMEOUT).map_err(classify)?;
        connection.set_prepared_statement_cache_capacity(64);
        Ok(Self(connection))
    }

    /// SQLite numbers `$2` by where it first appears, and `?2` as written.
    fn prepare(&self, sql: &str) -> Result<CachedStatement<'_>, Error> {
        self.0.prepare_cached(&sql.replace('$', "?")).map_err(classify)
    }
}

impl Backend for Sqlite {
    fn begin(&mut self) -> Result<i64, Error> {
        self.script("BEGIN IMMEDIATE")?;
        let mut now = self.prepare("SELECT CAST(unixepoch('subsec') * 1000 AS INTEGER)")?;
        now.query_row([], |row| row.get(0)).map_err(classify)
    }

    fn begin_snapshot(&mut self) -> Result<(), Error> {
        self.script("BEGIN DEFERRED")
    }

    fn columns(&mut self, table: &str) -> Result<Vec<String>, Error> {
        let sql = "SELECT name FROM pragma_table_info($1)";
        self.query(sql, &[table.into()])?.iter_mut().map(Row::take).collect()
    }

    fn roll_back(&mut self) {
        // This fails only when SQLite has already rolled back.
        let _ = self.script("ROLLBACK");
    }

    fn lock_schema(&mut self) -> Result<(), Error> {
        // `BEGIN IMMEDIATE` has locked the whole file.
        Ok(())
    }

    fn script(&mut self, sql: &str) -> Result<(), Error> {
        self.0.execute_batch(sql).map_err(classify)
    }

    fn query(&mut self, sql: &str, params: &[Param]) -> Result<Vec<Row>, Error> {
        let mut statement = self.prepare(sql)?;
        let width = statement.column_count();
        let mut rows = statement.query(params_from_iter(params)).map_err(classify)?;
        let mut all = Vec::new();
        while let Some(row) = rows.next().map_err(classify)? {
            let values = (0..width).map(|column| match row.get(column).map_err(classify)? {
                Stored::Null => Ok(None),
                Stored::Integer(value) => Ok(Some(Value::Integer(value))),
                Stored::Text(value) => Ok(Some(Value::Text(value))),
                Stored::Blob(value) => Ok(Some(Value::Bytes(value))),
                Stored::Real(_) => Err(unexpected()),
            });
            all.push(Row::new(values.collect::<Result<_, _>>()?));
        }
        Ok(all)
    }

    fn execute_each(&mut self, sql: &str, each: &[&[Param]]) -> Result<Vec<u64>, Error> {
        let mut statement = self.prepare(sql)?;
        let changed = each.iter().map(|&params| statement.execute(params_from_iter(params)));
        changed.map(|rows| rows.map(|rows| rows as u64).map_err(classify)).collect()
    }
}

impl ToSql for Param<'_> {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        match *self {
            Self::Integer(value) => value.to_sql(slot),
            Self::Text(value) => value.map_or(ValueRef::Null, ValueRef::from).to_sql(slot),
            Self::Bytes(value) => value.to_sql(slot),
        }
    }
}

/// A store holds password hashes, so only its owner may read it.
fn create_private(path: &Path) -> io::Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path).map(drop)
}

fn failed(error: io::Error) -> Error {
    Error::Failed(error.to_string())
}

fn classify(error: rusqlite::Error) -> Error {
    use ErrorCode::{DatabaseBusy, DatabaseLocked, DiskFull, SystemIoFailure};
    match error.sqlite_error_code() {
        Some(DatabaseBusy | DatabaseLocked | DiskFull | SystemIoFailure) => {
            Error::Unavailable(error.to_string())
        }
        _ => Error::Failed(error.to_string()),
    }
}
