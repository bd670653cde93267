//! The database-specific code. The store's logic is written once, above this, in SQL that both
//! databases understand, with parameters `$1`, `$2` and so on.

mod connect;
mod passfile;
mod postgres;
mod settings;
mod sqlite;
mod tls;
mod url;
mod value;

pub(crate) use postgres::Postgres;
pub(crate) use sqlite::{Moving, Sqlite};
pub(crate) use value::{Param, Row, Value};

use crate::Error;

pub(crate) trait Backend: Send {
    /// Starts a transaction, and returns the database's time in Unix milliseconds.
    fn begin(&mut self) -> Result<i64, Error>;

    /// Has the database end a transaction that is left idle for this long, if it can.
    fn limit_idle(&mut self, _limit: std::time::Duration) {}

    /// Starts a transaction that only reads, sees one moment throughout, and holds up no writer.
    fn begin_snapshot(&mut self) -> Result<(), Error>;

    /// The names of a table's columns. There are none if there is no such table.
    fn columns(&mut self, table: &str) -> Result<Vec<String>, Error>;

    /// Ends the transaction without its changes, by hanging up if need be.
    fn roll_back(&mut self);

    /// Keeps other migrations out until this transaction ends.
    fn lock_schema(&mut self) -> Result<(), Error>;

    /// Runs statements that have no parameters.
    fn script(&mut self, sql: &str) -> Result<(), Error>;

    fn query(&mut self, sql: &str, params: &[Param]) -> Result<Vec<Row>, Error>;

    /// Runs a statement for each list of parameters, and returns how many rows each changed.
    fn execute_each(&mut self, sql: &str, each: &[&[Param]]) -> Result<Vec<u64>, Error>;
}
