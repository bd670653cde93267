//! Which of the store's worlds a folder holds, whatever `world.json` says.

use std::fs;
use std::io::ErrorKind;

use net_store::WorldRecord;

use super::store::{Condition, Examined};
use super::trace::Survey;
use super::{Error, Finding, Options};
use crate::host::folder::{DEFAULT_WORLD, IDENTITY_FILE, Identity};

/// What `world.json` should say, the store's row for that world, and what is wrong with the file.
pub(super) fn find(
    options: &Options,
    store: &Examined,
    survey: &Survey,
) -> Result<(Identity, Option<WorldRecord>, Option<Finding>), Error> {
    let path = options.data.join(IDENTITY_FILE);
    let said = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Err("it is lost".into()),
        read => parse(&read.map_err(Error::file(&path))?),
    };
    let row = row_of(said.as_ref().ok(), store, survey).cloned();
    let identity = match (&row, &said) {
        // The file is a better witness than a row that was salvaged.
        (_, Ok(said)) if matches!(store.condition, Condition::Damaged(_)) => {
            Identity { world: said.world.clone(), journal_id: said.journal_id }
        }
        (Some(row), _) => Identity { world: row.name.clone(), journal_id: row.journal_id },
        (None, said) => without_a_row(options, said.as_ref().ok(), store, survey)?,
    };
    let Identity { world, journal_id } = &identity;
    let problem = match said {
        Ok(said) if (&said.world, &said.journal_id) == (world, journal_id) => None,
        Ok(said) => Some(format!("it says world {:?}, journal {}", said.world, said.journal_id)),
        Err(problem) => Some(problem),
    };
    let remedy = format!("Write it again, as world {world:?}, journal {journal_id}.");
    Ok((identity, row, problem.map(|problem| Finding::new(IDENTITY_FILE, problem, remedy))))
}

fn parse(bytes: &[u8]) -> Result<Identity, String> {
    Identity::parse(bytes).map_err(|why| format!("it is damaged: {why}"))
}

/// Goes by the best evidence that any row has. A name alone is none: another folder may have it.
fn row_of<'a>(
    said: Option<&Identity>,
    store: &'a Examined,
    survey: &Survey,
) -> Option<&'a WorldRecord> {
    let only = |fits: &dyn Fn(&WorldRecord) -> bool| {
        let mut rows = store.worlds.iter().filter(|row| fits(row));
        rows.next().filter(|_| rows.next().is_none())
    };
    let has_id = |row: &WorldRecord| said.is_some_and(|said| said.journal_id == row.journal_id);
    let has_name = |row: &WorldRecord| said.is_some_and(|said| said.world == row.name);
    only(&|row| has_id(row) && has_name(row))
        .or_else(|| only(&has_id))
        .or_else(|| only(&|row| survey.made_the_save_of(row)))
        .or_else(|| only(&|_| store.is_local()))
        .or_else(|| only(&|row| store.is_local() && has_name(row)))
}

fn without_a_row(
    options: &Options,
    said: Option<&Identity>,
    store: &Examined,
    survey: &Survey,
) -> Result<Identity, Error> {
    let world = options.world.as_deref().or(said.map(|said| said.world.as_str()));
    let world = world.or(store.is_local().then_some(DEFAULT_WORLD)).ok_or(Error::Unnamed)?;
    net_store::name_key(world)?;
    if store.worlds.iter().any(|row| row.name == world) {
        return Err(Error::OtherFolder(world.into()));
    }
    // With no row to match, any id will do that is this journal's alone.
    let of_journal = || survey.salvage.stretches.last().map_or(0, |last| last.end.hash().0);
    let journal_id = said.map_or_else(of_journal, |said| said.journal_id);
    Ok(Identity { world: world.into(), journal_id })
}
