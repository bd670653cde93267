//! Finding and mending what is wrong with a stopped data folder.
//!
//! [`repair`] reads everything, decides, and only then writes. Each write leaves a folder that the
//! server either refuses or can safely resume, and that another repair finishes.

mod aside;
mod characters;
mod course;
mod identity;
mod key;
mod losses;
mod report;
mod store;
mod trace;

use std::io;
use std::path::{Path, PathBuf};

use net_ops::FolderLock;
use net_store::{MendedWorld, WorldRecord};

use self::aside::Aside;
use self::characters::Characters;
use self::course::Course;
pub use self::report::{CharacterLoss, Finding, Losses, Report};
use self::store::{Condition, Examined};
use self::trace::Survey;
use crate::Secret;
use crate::engine::DEFAULT_SEED;
use crate::host::folder::{IDENTITY_FILE, Identity, JOURNAL, STORE_FILE};

/// What to repair.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The data folder.
    pub data: PathBuf,
    /// The world's PostgreSQL URL, if it has one.
    pub store: Option<Secret>,
    /// The world's name, for when neither the folder nor the store has it.
    pub world: Option<String>,
    /// Whether to mend what is found.
    pub mend: bool,
}

/// Why a folder was not repaired.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message explains its variant")]
pub enum Error {
    #[error("{0:?} holds no world: give the server's --data")]
    NoWorld(PathBuf),
    #[error("{0}\nOnly a stopped world can be repaired.")]
    Lock(#[from] net_ops::LockError),
    #[error(
        "world {world:?} may be running: its lease has {seconds} s left\n\
         Stop it and its standbys, and try again after that."
    )]
    Running { world: String, seconds: u64 },
    #[error(
        "the store's world {0:?} belongs to another data folder, and no other world there matches \
         this journal\nServe from that folder, or start on an empty one. If this folder is of \
         another world, give its --world and --store."
    )]
    OtherFolder(String),
    #[error("this world's store has moved to PostgreSQL: give its URL as --store")]
    Migrated,
    #[error("neither the folder nor the store says which world this is: give --world NAME")]
    Unnamed,
    #[error(
        "the journal has {name} in this world, and the store has them in world {world:?}\n\
         Start and stop that world first."
    )]
    InTwoWorlds { name: String, world: String },
    #[error("cannot read or write {path:?}: {cause}")]
    File { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Journal(#[from] waystone_replay::Error),
    #[error(transparent)]
    Store(#[from] net_store::Error),
    #[error(transparent)]
    Server(#[from] crate::Error),
}

impl Error {
    fn file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { path: path.into(), cause }
    }
}

/// Says what is wrong with a stopped data folder and what mending it would lose, and mends it if
/// asked to.
pub fn repair(options: &Options) -> Result<Report, Error> {
    let data = options.data.as_path();
    if ![JOURNAL, IDENTITY_FILE, STORE_FILE].iter().any(|name| data.join(name).exists()) {
        return Err(Error::NoWorld(data.into()));
    }
    let _lock = FolderLock::acquire(data)?;
    let mut store = Examined::open(options)?;
    let survey = Survey::of(data, &store.worlds)?;
    let (identity, row, misnamed) = identity::find(options, &store, &survey)?;
    let mirror = store.mirror(&identity.world)?;
    let mut characters = Characters::read(&mut store, &identity.world)?;
    let course = Course::choose(&survey, row.as_ref(), mirror, &characters);
    let key = key::examine(data, row.as_ref())?;

    let mut report = Report::default();
    report.findings.extend(misnamed.clone());
    report.findings.extend(key.as_ref().map(key::Mend::finding));
    let in_journal = course.finding(&survey, row.as_ref());
    report.findings.extend(in_journal.clone());
    let mut in_store = store.finding(&survey, &course, row.as_ref(), &characters);
    // Writing the store removes the mirror, so that waits until a journal has all of it.
    let ends = course.realm(&survey).map(|realm| realm.tick().0);
    if let Some(finding) = in_store.take_if(|_| mirror.is_some_and(|it| ends < Some(it.tick))) {
        let remedy = "Not yet: start and stop the server with --mirror, and then repair again.";
        report.findings.push(Finding::new("store", finding.problem, remedy));
    }
    if let Some(finding) = &in_store {
        report.findings.push(finding.clone());
        characters.bring_up_to_date(&survey, &course, row.as_ref())?;
    }
    if in_journal.is_some() || in_store.is_some() {
        report.lost = Losses::of(&survey, &course, row.as_ref(), &characters);
    }
    report.sound = report.findings.is_empty();
    if report.sound || !options.mend {
        return Ok(report);
    }

    store.check_stopped(row.as_ref())?;
    let aside = Aside::new(data, &report)?;
    if misnamed.is_some() {
        aside.keep(IDENTITY_FILE)?;
        identity.write(data)?;
    }
    key.into_iter().try_for_each(|key| key.apply(&aside))?;
    let world = in_store.map(|_| {
        let mut world = mended_world(&identity, row.as_ref(), &survey, &course);
        world.is_only_world = matches!(store.condition, Condition::Damaged(_));
        characters.write_to(&mut world, course.realm(&survey));
        world
    });
    // Ticks that are given up go first, or a second repair could resume them against a store that
    // is past telling. Earlier ticks go last, since the store is brought up to date from them.
    let mend_journal = || in_journal.iter().try_for_each(|_| course.apply(&survey, &aside));
    let is_rolled_back = !course.is_latest(&survey);
    if is_rolled_back {
        mend_journal()?;
    }
    if let Some(world) = world {
        store.write(&world, row.map(|row| row.epoch), &aside)?;
    }
    if !is_rolled_back {
        mend_journal()?;
    }
    (report.mended, report.aside) = (true, Some(aside.path().display().to_string()));
    Ok(report)
}

/// The world's row as it is to be, with no characters yet.
fn mended_world(
    identity: &Identity,
    row: Option<&WorldRecord>,
    survey: &Survey,
    course: &Course,
) -> MendedWorld {
    let mut world = MendedWorld::default();
    (world.name, world.journal_id) = (identity.world.clone(), identity.journal_id);
    (world.seed, world.tick, world.hash) = match course.realm(survey) {
        Some(realm) => (realm.atlas().seed(), realm.tick().0, Some(realm.hash().0)),
        None => {
            (row.map_or(DEFAULT_SEED, |row| row.seed), row.map_or(0, |row| row.saved_tick), None)
        }
    };
    world
}
