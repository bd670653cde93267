use std::time::Duration;

use crate::Error;
use crate::backend::{Backend, Param, Row};

/// A statement's parameters.
macro_rules! params {
    ($($value:expr),* $(,)?) => { [$($crate::backend::Param::from($value)),*] };
}
pub(crate) use params;

/// An open transaction, which rolls back unless it is committed.
pub(crate) struct Transaction<'a> {
    pub(crate) backend: &'a mut dyn Backend,
    /// The database's time when it began.
    pub(crate) now_ms: i64,
    committed: bool,
}

impl<'a> Transaction<'a> {
    pub(crate) fn begin(backend: &'a mut dyn Backend) -> Result<Self, Error> {
        let mut transaction = Self { backend, now_ms: 0, committed: false };
        transaction.now_ms = transaction.backend.begin()?;
        Ok(transaction)
    }

    pub(crate) fn commit(mut self) -> Result<(), Error> {
        self.backend.script("COMMIT")?;
        self.committed = true;
        Ok(())
    }

    /// The time `span` from now.
    pub(crate) fn after(&self, span: Duration) -> i64 {
        self.now_ms.saturating_add(milliseconds(span))
    }

    /// How long it is until `time_ms`, if that is still to come.
    pub(crate) fn until(&self, time_ms: i64) -> Option<Duration> {
        (time_ms > self.now_ms).then(|| Duration::from_millis(time_ms.abs_diff(self.now_ms)))
    }

    pub(crate) fn rows(&mut self, sql: &'static str, params: &[Param]) -> Result<Vec<Row>, Error> {
        self.backend.query(sql, params)
    }

    pub(crate) fn row(
        &mut self,
        sql: &'static str,
        params: &[Param],
    ) -> Result<Option<Row>, Error> {
        Ok(self.rows(sql, params)?.pop())
    }

    /// The row of a statement that always has one.
    pub(crate) fn one(&mut self, sql: &'static str, params: &[Param]) -> Result<Row, Error> {
        self.row(sql, params)?.ok_or_else(|| Error::Failed(format!("no row for `{sql}`")))
    }

    /// Returns how many rows changed.
    pub(crate) fn execute(&mut self, sql: &'static str, params: &[Param]) -> Result<u64, Error> {
        Ok(self.backend.execute_each(sql, &[params])?.iter().sum())
    }

    /// Returns how many rows changed for each list of parameters.
    pub(crate) fn execute_each<'p, const N: usize>(
        &mut self,
        sql: &'static str,
        each: impl Iterator<Item = [Param<'p>; N]>,
    ) -> Result<Vec<u64>, Error> {
        let each: Vec<_> = each.collect();
        self.backend.execute_each(sql, &each.iter().map(|params| &params[..]).collect::<Vec<_>>())
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        if !self.committed {
            self.backend.roll_back();
        }
    }
}

pub(crate) fn milliseconds(span: Duration) -> i64 {
    span.as_millis().try_into().unwrap_or(i64::MAX)
}
