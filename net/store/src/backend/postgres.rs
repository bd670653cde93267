//! The asynchronous driver, run on the calling thread. Its blocking wrapper has no deadline, and
//! would wait for ever on a server that has gone silent.

use std::collections::BTreeMap;
use std::error::Error as _;
use std::time::Duration;

use futures_util::future::try_join_all;
use tokio::runtime::{Builder, Runtime};
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, SimpleQueryMessage, Statement};

use super::url::Settings;
use super::value::{Value, unexpected};
use super::{Backend, Param, Row};
use crate::Error;

/// Added to the client's timeout, so that the server's, which has a better message, fires first.
const GRACE: Duration = Duration::from_millis(500);

pub(crate) struct Postgres {
    settings: Settings,
    /// Dropped on any error, and made again by the next transaction.
    session: Option<Session>,
}

struct Session {
    link: Link,
    /// Owns the socket, so dropping it hangs up.
    runtime: Runtime,
}

struct Link {
    client: Client,
    prepared: BTreeMap<&'static str, Statement>,
}

type Outcome<T> = Result<T, tokio_postgres::Error>;

impl Postgres {
    pub(crate) fn new(url: &str) -> Result<Self, Error> {
        Ok(Self { settings: Settings::parse(url)?, session: None })
    }

    fn connect(&self) -> Result<Session, Error> {
        let Settings { config, tls, connect_timeout, place, .. } = &self.settings;
        let runtime = Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Error::Unavailable(error.to_string()))?;
        match wait(&runtime, *connect_timeout, place, config.connect(tls.clone())) {
            Ok((client, connection)) => {
                runtime.spawn(connection);
                Ok(Session { link: Link { client, prepared: BTreeMap::new() }, runtime })
            }
            Err(error) => {
                // A plain drop would wait for a name lookup that hangs.
                runtime.shutdown_background();
                Err(error)
            }
        }
    }

    fn run<T>(&mut self, work: impl AsyncFnOnce(&mut Link) -> Outcome<T>) -> Result<T, Error> {
        let Settings { statement_timeout, place, .. } = &self.settings;
        let Some(mut session) = self.session.take() else {
            return Err(Error::Unavailable(format!("{place}: not connected")));
        };
        let limit = *statement_timeout + GRACE;
        let value = wait(&session.runtime, limit, place, work(&mut session.link))?;
        self.session = Some(session);
        Ok(value)
    }

    fn start_transaction(&mut self) -> Result<i64, Error> {
        // A frozen process must lose its row locks before its successor times out waiting for them.
        let statement_ms = self.settings.statement_timeout.as_millis();
        let idle_ms = statement_ms / 2;
        let sql = format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED;
             SET LOCAL statement_timeout = {statement_ms};
             SET LOCAL idle_in_transaction_session_timeout = {idle_ms};
             SELECT CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)"
        );
        let messages = self.run(async |link| link.client.simple_query(&sql).await)?;
        let now = messages.iter().find_map(|message| match message {
            SimpleQueryMessage::Row(row) => row.get(0)?.parse().ok(),
            _ => None,
        });
        now.ok_or_else(unexpected)
    }
}

impl Backend for Postgres {
    fn begin(&mut self) -> Result<i64, Error> {
        // An idle connection may have died unnoticed, which says nothing of the server now.
        if self.session.is_some()
            && let Ok(now) = self.start_transaction()
        {
            return Ok(now);
        }
        self.session = Some(self.connect()?);
        self.start_transaction()
    }

    fn roll_back(&mut self) {
        // On failure the connection is closed, which also rolls back.
        let _ = self.script("ROLLBACK");
    }

    fn lock_schema(&mut self) -> Result<(), Error> {
        self.script(&format!("SELECT pg_advisory_xact_lock({})", i64::from_be_bytes(*b"waystone")))
    }

    fn script(&mut self, sql: &str) -> Result<(), Error> {
        self.run(async |link| link.client.batch_execute(sql).await)
    }

    fn query(&mut self, sql: &'static str, params: &[Param]) -> Result<Vec<Row>, Error> {
        self.run(async |link| {
            let statement = link.prepare(sql).await?;
            let params: Vec<_> = params.iter().map(bind).collect();
            link.client.query(&statement, &params).await?.iter().map(read).collect()
        })
    }

    fn execute_each(&mut self, sql: &'static str, each: &[&[Param]]) -> Result<Vec<u64>, Error> {
        self.run(async |link| {
            let statement = link.prepare(sql).await?;
            // Polled together, they are pipelined: none waits a round trip for the one before.
            let pending = each
                .iter()
                .map(|params| link.client.execute_raw(&statement, params.iter().map(bind)));
            try_join_all(pending).await
        })
    }
}

impl Link {
    async fn prepare(&mut self, sql: &'static str) -> Outcome<Statement> {
        if !self.prepared.contains_key(sql) {
            self.prepared.insert(sql, self.client.prepare(sql).await?);
        }
        Ok(self.prepared[sql].clone())
    }
}

fn wait<T>(
    runtime: &Runtime,
    limit: Duration,
    place: &str,
    work: impl Future<Output = Outcome<T>>,
) -> Result<T, Error> {
    match runtime.block_on(async { tokio::time::timeout(limit, work).await }) {
        Ok(outcome) => outcome.map_err(|error| classify(&error, place)),
        Err(_) => Err(Error::Unavailable(format!("{place}: no answer in {limit:?}"))),
    }
}

fn bind<'a>(param: &'a Param) -> &'a (dyn ToSql + Sync) {
    match param {
        Param::Integer(value) => value,
        Param::Text(value) => value,
        Param::Bytes(value) => value,
    }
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

fn classify(error: &tokio_postgres::Error, place: &str) -> Error {
    let (transient, text) = if let Some(refusal) = error.as_db_error() {
        // Connection, deadlock, resources, shutdown or timeout, I/O, lock, standby, idle too long.
        let transient = ["08", "40", "53", "57", "58", "55P03", "25006", "25P03"];
        // Only the message: the detail can quote a row, password hash and all.
        (
            transient.iter().any(|class| refusal.code().code().starts_with(class)),
            refusal.message().into(),
        )
    } else if let Some(cause) = error.source() {
        let network = cause
            .downcast_ref::<std::io::Error>()
            .is_some_and(|io| !io.get_ref().is_some_and(|inner| inner.is::<rustls::Error>()));
        (network, format!("{error}: {cause}"))
    } else {
        (true, error.to_string())
    };
    let text = format!("{place}: {text}");
    if transient { Error::Unavailable(text) } else { Error::Failed(text) }
}
