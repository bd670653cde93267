//! The `export` command.

mod rows;

use std::error::Error;
use std::fs;
use std::path::Path;

use rusqlite::{Connection, TransactionBehavior, params};
use serde_json::{Map, Value, json};
use waystone_core::Tick;
use waystone_replay::{Journal, Problem, Replay};

use self::rows::{Rows, signed};
use crate::arguments::Export;
use crate::console::{Console, Outcome};
use crate::files::shown;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// `WAYX`, which marks a database as one of these.
const APPLICATION_ID: i32 = 0x5741_5958;
const SCHEMA_VERSION: i32 = 1;
const TABLES: [&str; 4] = ["events", "goods", "sessions", "positions"];

pub(crate) fn export(console: &mut Console, arguments: &Export) -> Outcome {
    let (journal, path) = (console.open(&arguments.source.path), &arguments.sqlite);
    // SQLite would take a relative name such as `:memory:` or `file:x` for something else.
    let real = std::path::absolute(path)?;
    let is_new = !real.exists();
    let added = add(console, &journal, &real, arguments.every).map_err(|error| {
        if is_new {
            _ = fs::remove_file(&real);
        }
        if error.is::<waystone_replay::Error>() {
            error
        } else {
            format!("{}: {error}", shown(path)).into()
        }
    });
    let (before, after, last_tick) = added?;
    let rows = TABLES.iter().zip(before).zip(after);
    let table = rows
        .clone()
        .map(|((name, was), is)| [name.to_string(), (is - was).to_string(), is.to_string()]);
    console.section(["", "added", "rows"], table)?;
    console.say(format_args!("{} has the journal up to tick {last_tick}", shown(path)))?;
    let added =
        Map::from_iter(rows.clone().map(|((&name, was), is)| (name.into(), json!(is - was))));
    let mut summary = Value::from_iter(rows.map(|((&name, _), is)| (name, is)));
    (summary["added"], summary["last_tick"]) = (added.into(), json!(last_tick));
    console.conclude(true, summary)
}

/// Adds all that is new, or nothing. Returns each table's rows before and after, and the last tick.
fn add(
    console: &Console,
    journal: &Journal,
    path: &Path,
    every: u64,
) -> Result<([i64; 4], [i64; 4], Tick)> {
    let mut connection = Connection::open(path)?;
    let database = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let is_blank: bool =
        database.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))?;
    let mut replay = if is_blank { begin(&database, journal) } else { resume(&database, journal) }?;
    let (before, mut rows) = (counts(&database)?, Rows::new(&database, every)?);
    if is_blank {
        rows.open_sessions(replay.world())?;
    } else {
        rows.resume_sessions(replay.world());
    }
    let start = replay.world().tick();
    while replay.step()? {
        rows.add(replay.world())?;
        console.reached(replay.world().tick());
    }
    let world = replay.world();
    if world.tick() > start {
        rows.extend_sessions(world)?;
    }
    drop(rows);
    let end = params![signed(world.tick().0), world.hash().to_string()];
    database.execute("UPDATE journal SET last_tick = ?, hash = ?", end)?;
    let after = counts(&database)?;
    database.commit()?;
    Ok((before, after, world.tick()))
}

fn begin(database: &Connection, journal: &Journal) -> Result<Replay> {
    let replay = Replay::open(journal)?;
    database.execute_batch(include_str!("schema.sql"))?;
    database.pragma_update(None, "application_id", APPLICATION_ID)?;
    database.pragma_update(None, "user_version", SCHEMA_VERSION)?;
    let (seed, tick) = (replay.world().atlas().seed(), replay.world().tick());
    database.execute(
        "INSERT INTO journal VALUES (?1, ?2, ?2, '')",
        params![seed.to_string(), signed(tick.0)],
    )?;
    Ok(replay)
}

/// The replay at the database's last tick, if this journal passes through the same world there.
fn resume(database: &Connection, journal: &Journal) -> Result<Replay> {
    let refuse = |why: &str| Err(format!("{why}; export to a new file").into());
    let pragma = |name| database.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    if pragma("application_id")? != APPLICATION_ID {
        return refuse("this database was not made by `export`");
    } else if pragma("user_version")? != SCHEMA_VERSION {
        return refuse("this database was made by a newer Waystone");
    }
    let (tick, hash): (i64, String) =
        database.query_row("SELECT last_tick, hash FROM journal", [], |row| row.try_into())?;
    match Replay::at(journal, Tick(tick as u64)) {
        Ok(replay) if replay.world().hash().to_string() == hash => Ok(replay),
        Ok(_) => {
            refuse(&format!("it is of another journal, whose tick {tick} differs from this one's"))
        }
        Err(error) if matches!(error.problem, Problem::NoSuchTick { .. }) => {
            refuse(&format!("it ends at tick {tick}, and {}", error.problem))
        }
        Err(error) => Err(error.into()),
    }
}

fn counts(database: &Connection) -> Result<[i64; 4]> {
    let mut counts = [0; 4];
    for (count, table) in counts.iter_mut().zip(TABLES) {
        *count =
            database.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0))?;
    }
    Ok(counts)
}
