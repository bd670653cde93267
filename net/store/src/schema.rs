use crate::Error;
use crate::backend::Backend;
use crate::transaction::{Transaction, params};

/// Version N is the first N of these. Add to the end, and never edit one that has been released.
const MIGRATIONS: &[&str] =
    &[include_str!("../migrations/1.sql"), include_str!("../migrations/2.sql")];

pub(crate) fn migrate(transaction: &mut Transaction) -> Result<(), Error> {
    transaction.backend.lock_schema()?;
    transaction
        .backend
        .script("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)")?;
    let found = check_format(transaction.backend)?;
    for (version, script) in (1_i64..).zip(MIGRATIONS).filter(|&(version, _)| version > found) {
        transaction.backend.script(script)?;
        transaction.execute("INSERT INTO migrations VALUES ($1)", &params![version])?;
    }
    Ok(())
}

/// The store's format. Fails if a later release has migrated it.
pub(crate) fn check_format(backend: &mut dyn Backend) -> Result<i64, Error> {
    let latest = backend.query("SELECT MAX(version) FROM migrations", &[])?.pop();
    let found: i64 = latest.map(|mut row| row.nullable()).transpose()?.flatten().unwrap_or(0);
    let known = MIGRATIONS.len() as i64;
    if found > known { Err(Error::NewerSchema { found, known }) } else { Ok(found) }
}
