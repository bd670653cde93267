//! The asynchronous driver, run on the calling thread. Its blocking wrapper has no deadline, and
//! would wait for ever on a server that has gone silent.
//!
//! Nothing outlasts a transaction on the server, neither a setting nor a prepared statement, so a
//! pooler may give each transaction another connection. A statement takes one round trip.

use std::borrow::Cow;
use std::time::Duration;

use futures_util::TryStreamExt;
use futures_util::future::try_join_all;
use tokio::runtime::{Builder, Runtime};
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, SimpleQueryMessage};

use super::connect::{connect, within};
use super::settings::Settings;
use super::url::Keywords;
use super::value::{Value, unexpected};
use super::{Backend, Param, Row};
use crate::Error;

/// Added to the client's timeout, so that the server's, which has a better message, fires first.
const GRACE: Duration = Duration::from_millis(500);
/// From this many rows on, parsing a statement once is worth a round trip of its own.
const PREPARE_FROM: usize = 16;

pub(crate) struct Postgres {
    settings: Settings,
    /// How long a transaction may be left idle.
    idle_limit: Duration,
    /// Dropped on any error, and made again by the next transaction.
    session: Option<Session>,
}

struct Session {
    client: Client,
    /// The host that answered, for messages.
    place: String,
    runtime: Driver,
}

/// The runtime that owns the socket, so dropping it hangs up.
struct Driver(Option<Runtime>);

type Outcome<T> = Result<T, tokio_postgres::Error>;

impl Postgres {
    pub(crate) fn new(url: &str) -> Result<Self, Error> {
        let keywords = Keywords::parse(url, |name| std::env::var_os(name))?;
        let settings = Settings::new(keywords)?;
        // A frozen process must lose its row locks before its successor times out waiting for them.
        Ok(Self { idle_limit: settings.statement_timeout / 2, settings, session: None })
    }

    fn connect(&self) -> Result<Session, Error> {
        let runtime = Builder::new_current_thread().enable_all().build();
        let runtime = Driver(Some(runtime.map_err(|error| Error::Unavailable(error.to_string()))?));
        let (client, place) = runtime.block_on(connect(&self.settings))?;
        Ok(Session { client, place, runtime })
    }

    fn run<T>(&mut self, work: impl AsyncFnOnce(&Client) -> Outcome<T>) -> Result<T, Error> {
        let Some(session) = self.session.take() else {
            return Err(Error::Unavailable("not connected to PostgreSQL".into()));
        };
        let limit = self.settings.statement_timeout + GRACE;
        let outcome = session.runtime.block_on(within(limit, work(&session.client)));
        let value = outcome.map_err(|failure| failure.at(&session.place))?;
        self.session = Some(session);
        Ok(value)
    }

    /// Starts a transaction in this mode, and returns the database's time.
    fn start(&mut self, mode: &str) -> Result<i64, Error> {
        // An idle connection may have died unnoticed, which says nothing of the server now.
        if self.session.is_some()
            && let Ok(now) = self.start_in_session(mode)
        {
            return Ok(now);
        }
        self.session = Some(self.connect()?);
        self.start_in_session(mode)
    }

    fn start_in_session(&mut self, mode: &str) -> Result<i64, Error> {
        let statement_ms = self.settings.statement_timeout.as_millis();
        let (idle_ms, idle_s) = (self.idle_limit.as_millis(), self.idle_limit.as_secs().max(1));
        // No timeout ends a backend that has read half a message from a machine that has vanished.
        // Only TCP does, and by default that takes two hours.
        let sql = format!(
            "BEGIN ISOLATION LEVEL {mode};
             SET LOCAL statement_timeout = {statement_ms};
             SET LOCAL idle_in_transaction_session_timeout = {idle_ms};
             SET LOCAL tcp_keepalives_idle = 1;
             SET LOCAL tcp_keepalives_interval = 1;
             SET LOCAL tcp_keepalives_count = {idle_s};
             SELECT CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)"
        );
        let messages = self.run(async |client| client.simple_query(&sql).await)?;
        let now = messages.iter().find_map(|message| match message {
            SimpleQueryMessage::Row(row) => row.get(0)?.parse().ok(),
            _ => None,
        });
        now.ok_or_else(unexpected)
    }
}

impl Backend for Postgres {
    fn begin(&mut self) -> Result<i64, Error> {
        self.start("READ COMMITTED")
    }

    fn limit_idle(&mut self, limit: Duration) {
        self.idle_limit = self.idle_limit.min(limit);
    }

    fn begin_snapshot(&mut self) -> Result<(), Error> {
        self.start("REPEATABLE READ READ ONLY").map(drop)
    }

    fn columns(&mut self, table: &str) -> Result<Vec<String>, Error> {
        let sql = "SELECT CAST(attname AS TEXT) FROM pg_attribute
                   WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped";
        self.query(sql, &[table.into()])?.iter_mut().map(Row::take).collect()
    }

    fn roll_back(&mut self) {
        // On failure the connection is closed, which also rolls back.
        let _ = self.script("ROLLBACK");
    }

    fn lock_schema(&mut self) -> Result<(), Error> {
        self.script(&format!("SELECT pg_advisory_xact_lock({})", i64::from_be_bytes(*b"waystone")))
    }

    fn script(&mut self, sql: &str) -> Result<(), Error> {
        self.run(async |client| client.batch_execute(sql).await)
    }

    fn query(&mut self, sql: &str, params: &[Param]) -> Result<Vec<Row>, Error> {
        self.run(async |client| {
            let rows = client.query_typed_raw(sql, params.iter().map(bind)).await?;
            rows.and_then(async |row| read(&row)).try_collect().await
        })
    }

    fn execute_each(&mut self, sql: &str, each: &[&[Param]]) -> Result<Vec<u64>, Error> {
        // Polled together, they are pipelined: none waits a round trip for the one before.
        self.run(async |client| {
            if each.len() < PREPARE_FROM {
                return try_join_all(each.iter().map(|params| execute(client, sql, params))).await;
            }
            let types = Vec::from_iter(each[0].iter().map(|param| bind(param).1));
            // Dropping it closes it on the server, ahead of the transaction's next statement.
            let statement = client.prepare_typed(sql, &types).await?;
            let pending = each.iter().map(|params| {
                client.execute_raw(&statement, params.iter().map(|param| bind(param).0))
            });
            try_join_all(pending).await
        })
    }
}

impl Driver {
    fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        self.0.as_ref().expect("only dropping takes the runtime").block_on(work)
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // A plain drop would wait for a name lookup that hangs.
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

async fn execute(client: &Client, sql: &str, params: &[Param<'_>]) -> Outcome<u64> {
    let bound = Vec::from_iter(params.iter().map(bind));
    let params = Vec::from_iter(bound.iter().map(|(value, kind)| (&**value as _, kind.clone())));
    client.execute_typed(sql, &params).await
}

fn bind<'a>(param: &Param<'a>) -> (Box<dyn ToSql + Sync + 'a>, Type) {
    match *param {
        Param::Integer(value) => (Box::new(value), Type::INT8),
        Param::Text(value) => (Box::new(value.map(without_nul)), Type::TEXT),
        Param::Bytes(value) => (Box::new(value), Type::BYTEA),
    }
}

/// PostgreSQL refuses this one character, and no text may be the end of a world.
fn without_nul(text: &str) -> Cow<'_, str> {
    if text.contains('\0') { text.replace('\0', "\u{fffd}").into() } else { text.into() }
}

fn read(row: &tokio_postgres::Row) -> Outcome<Row> {
    let values = row.columns().iter().enumerate().map(|(index, column)| {
        Ok(match *column.type_() {
            Type::TEXT => row.try_get::<_, Option<_>>(index)?.map(Value::Text),
            Type::BYTEA => row.try_get::<_, Option<_>>(index)?.map(Value::Bytes),
            _ => row.try_get::<_, Option<_>>(index)?.map(Value::Integer),
        })
    });
    values.collect::<Outcome<_>>().map(Row::new)
}
