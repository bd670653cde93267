//! The store under repair. A SQLite one is worked on as a copy, since opening it would change it.

use std::fs;
use std::path::Path;

use net_store::{MendedWorld, Mirror, Store, WorldRecord};
use tempfile::TempDir;

use super::aside::{copy_durably, sync_parent};
use super::report::list;
use super::{Aside, Characters, Course, Error, Finding, Options, Survey};
use crate::host::folder::STORE_FILE;

const LOG: &str = "store.sqlite-wal";
const LOG_INDEX: &str = "store.sqlite-shm";
/// The mended store, until it takes the other's place.
const MENDED: &str = "store.sqlite.mended";

pub(super) enum Condition {
    Sound,
    /// For this reason. What could be saved of it is being read.
    Damaged(String),
    /// A repair was interrupted as it put the mended store in place. That one is being read.
    HalfMended,
}

pub(super) struct Examined {
    pub(super) store: Store,
    pub(super) condition: Condition,
    pub(super) worlds: Vec<WorldRecord>,
    /// Names whose character was salvaged without its account.
    pub(super) lost_accounts: Vec<String>,
    /// The folder that has the copy of a SQLite store.
    scratch: Option<TempDir>,
}

impl Examined {
    pub(super) fn open(options: &Options) -> Result<Self, Error> {
        let data = &options.data;
        if let Some(url) = &options.store {
            return Self::new(Store::open(&url.0)?, Condition::Sound, None);
        }
        // `migrate` leaves one of these in its place.
        if ["migrated", "migrating"]
            .iter()
            .any(|end| data.join(format!("{STORE_FILE}.{end}")).exists())
        {
            return Err(Error::Migrated);
        }
        let examined = Self::copy(data, &[(STORE_FILE, STORE_FILE), (LOG, LOG)])?;
        if examined.worlds.is_empty() && data.join(MENDED).exists() {
            let mended = Self::copy(data, &[(MENDED, STORE_FILE)])?;
            return Ok(Self { condition: Condition::HalfMended, ..mended });
        }
        Ok(examined)
    }

    pub(super) fn is_local(&self) -> bool {
        self.scratch.is_some()
    }

    pub(super) fn mirror(&mut self, world: &str) -> Result<Option<Mirror>, Error> {
        Ok(if self.is_local() { None } else { self.store.mirror(world)? })
    }

    /// Refuses a world with a live lease in a shared store. For SQLite, the folder's lock will do.
    pub(super) fn check_stopped(&self, row: Option<&WorldRecord>) -> Result<(), Error> {
        let Some(row) = row.filter(|_| !self.is_local()) else { return Ok(()) };
        row.remaining.map_or(Ok(()), |left| {
            Err(Error::Running { world: row.name.clone(), seconds: left.as_secs() + 1 })
        })
    }

    /// Why the store must be written, if it must.
    pub(super) fn finding(
        &self,
        survey: &Survey,
        course: &Course,
        row: Option<&WorldRecord>,
        characters: &Characters,
    ) -> Option<Finding> {
        let found = |problem: &str, remedy: &str| Some(Finding::new("store", problem, remedy));
        let unreadable = characters.mendable(survey);
        match (&self.condition, row, course.stretch(survey)) {
            (Condition::Damaged(why), ..) => found(
                &format!("{STORE_FILE} is damaged: {why}"),
                "Make a new one from the rows that can be read, and the journal's characters.",
            ),
            (Condition::HalfMended, ..) => found("a repair of it was interrupted", "Finish that."),
            (_, None, Some(_)) => found(
                "it is lost, or has never seen this world",
                &format!(
                    "Rebuild it with every character who has played since tick {}. If this is the \
                     wrong store, give the server's own --store instead; and if you have a backup, \
                     restore that first, since it has the passwords.",
                    survey.salvage.stretches[0].first_tick
                ),
            ),
            (_, Some(row), Some(kept)) if kept.first_tick.0 > row.saved_tick => found(
                &format!(
                    "its last save is of tick {}, and the journal goes on from tick {}",
                    row.saved_tick, kept.first_tick
                ),
                "Accept the gap: take the characters that the journal has, and keep the others as \
                 saved, less any item that has turned up elsewhere since.",
            ),
            _ if matches!(course, Course::Afresh(Some(_))) => found(
                "its last save is of a realm that the journal no longer has",
                "Release the world's characters as they were saved.",
            ),
            _ if !unreadable.is_empty() => found(
                &format!("the saves of {} cannot be read", list(&unreadable)),
                "Take them from the journal.",
            ),
            _ => None,
        }
    }

    pub(super) fn write(
        mut self,
        world: &MendedWorld,
        epoch: Option<u32>,
        aside: &Aside,
    ) -> Result<(), Error> {
        self.store.mend_world(world, epoch)?;
        // Closing it moves its log into its file.
        drop(self.store);
        let Some(scratch) = self.scratch else { return Ok(()) };
        let (mended, path) = (aside.data.join(MENDED), aside.data.join(STORE_FILE));
        copy_durably(&scratch.path().join(STORE_FILE), &mended).map_err(Error::file(&mended))?;
        // The old log must never meet the new file, nor the old file be read without its log.
        [STORE_FILE, LOG, LOG_INDEX].into_iter().try_for_each(|name| aside.take(name))?;
        fs::rename(mended, &path).and_then(|()| sync_parent(&path)).map_err(Error::file(&path))
    }

    fn new(
        mut store: Store,
        condition: Condition,
        scratch: Option<TempDir>,
    ) -> Result<Self, Error> {
        let worlds = store.all_worlds()?;
        Ok(Self { store, condition, worlds, lost_accounts: Vec::new(), scratch })
    }

    /// Opens a copy of a SQLite store, given each file's name and its copy's.
    fn copy(data: &Path, files: &[(&str, &str)]) -> Result<Self, Error> {
        let copy = || {
            let folder = tempfile::tempdir().map_err(Error::file(&std::env::temp_dir()))?;
            for (from, to) in files.iter().map(|(from, to)| (data.join(from), to)) {
                if from.exists() {
                    copy_durably(&from, &folder.path().join(to)).map_err(Error::file(&from))?;
                }
            }
            Ok::<_, Error>(folder)
        };
        let scratch = copy()?;
        let path = scratch.path().join(STORE_FILE);
        let why = match Store::open_sqlite_checked(&path) {
            Err(net_store::Error::Failed(why)) => why.replace(&format!("{}: ", path.display()), ""),
            store => return Self::new(store?, Condition::Sound, Some(scratch)),
        };
        // The attempt may have changed that copy.
        let (damaged, scratch) = (copy()?, tempfile::tempdir().map_err(Error::file(&path))?);
        let (store, lost_accounts) = Store::salvage_sqlite(
            &damaged.path().join(STORE_FILE),
            &scratch.path().join(STORE_FILE),
        )?;
        Ok(Self { lost_accounts, ..Self::new(store, Condition::Damaged(why), Some(scratch))? })
    }
}
