//! Decides whether a data folder may have its world, and takes the lease if so.
//!
//! Every check is made before the lease is asked for, so a folder that is refused disturbs nobody.

use std::sync::Arc;
use std::time::Duration;

use net_store::{Acquire, Journal, Lease, Mirror, Store, WorldRecord};
use waystone_core::{Hash, Realm, Rules, Tick};
use waystone_replay::Volume;

use super::BootOptions;
use super::recovery::Recovered;
use super::standby::Watch;
use crate::Error;

pub(crate) const DEFAULT_SEED: u64 = 1;

/// A server that does not have its world yet.
pub struct Startup {
    pub(super) volume: Arc<dyn Volume>,
    pub(super) options: BootOptions,
    /// A standby's warm copy.
    pub(super) followed: Option<Recovered>,
    pub(super) watch: Watch,
    pub(super) has_stood_by: bool,
}

/// How far a [`Startup`] has got.
pub enum Progress {
    /// It has the lease.
    Ready(Box<Leased>),
    /// Another folder has the world. Poll again soon.
    StandingBy {
        /// How many ticks it was behind the mirror, if there is one to follow.
        lag: Option<u64>,
    },
    /// The mirror does not follow on from this folder. Move its journal aside, if it has one, and
    /// make a new `Startup`.
    StartAgain {
        /// The id that the folder must have from now on.
        journal_id: u64,
    },
}

/// A journal, and the lease of its world.
pub struct Leased {
    pub(super) options: BootOptions,
    pub(super) recovered: Recovered,
    pub(super) lease: Lease,
}

impl Startup {
    /// For the journal on `volume`, if that has one.
    pub fn new(volume: Arc<dyn Volume>, options: BootOptions) -> Self {
        Self { volume, options, followed: None, watch: Watch::default(), has_stood_by: false }
    }

    /// Tries for the world. Only a standby is ever told to poll again. Anyone may, after an error
    /// that says that the store is unavailable.
    pub fn poll(&mut self, store: &mut Store, now: Duration) -> Result<Progress, Error> {
        self.watch.polling(now, self.options.lease);
        match self.try_for_world(store, now) {
            Err(Error::LeaseHeld(_)) if self.options.standby => {
                Ok(Progress::StandingBy { lag: None })
            }
            Err(error) => {
                self.watch = Watch::default();
                Err(error)
            }
            progress => progress,
        }
    }

    /// The last tick of a standby's copy.
    pub fn followed_tick(&self) -> Option<Tick> {
        Some(self.followed.as_ref()?.realm.tick())
    }

    pub(super) fn try_for_world(
        &mut self,
        store: &mut Store,
        now: Duration,
    ) -> Result<Progress, Error> {
        let BootOptions { world, journal_id, standby, force, .. } = &self.options;
        let (known, mirror) = (store.world(world)?, store.mirror(world)?);
        let owns = known.as_ref().is_some_and(|known| known.journal_id == *journal_id);
        if let Some(known) = known.as_ref().filter(|_| owns)
            && let Some(remaining) = known.remaining
            && known.is_from_another_folder(self.options.folder)
            && !(*standby || *force)
        {
            return Err(net_store::Error::LeaseHeld { world: world.clone(), remaining }.into());
        }
        match (known, mirror) {
            (Some(known), Some(mirror)) if self.options.keeps_mirror() && owns => {
                self.poll_mirror(store, &known, mirror, now)
            }
            (Some(known), Some(_)) if self.options.keeps_mirror() && !self.has_journal()? => {
                Ok(Progress::StartAgain { journal_id: known.journal_id })
            }
            (_, Some(_)) if !owns && (*standby || !*force && self.has_journal()?) => {
                Err(Error::OtherJournal(world.clone()))
            }
            (known, None) if *standby && !self.may_start(known.as_ref()) => {
                Ok(Progress::StandingBy { lag: None })
            }
            (known, mirror) => self.start_from_folder(store, known, mirror),
        }
    }

    /// Whether a standby may start a world that has no mirror. It must never replace another's.
    fn may_start(&self, known: Option<&WorldRecord>) -> bool {
        let BootOptions { journal_id, folder, mirror, .. } = &self.options;
        known.map_or(*mirror, |known| {
            known.journal_id == *journal_id && (*mirror || known.folder == *folder)
        })
    }

    fn has_journal(&self) -> Result<bool, Error> {
        Ok(!self.volume.list().map_err(Error::io("read the journal's folder"))?.is_empty())
    }

    /// Goes on from the folder's own journal, or else starts the world afresh.
    fn start_from_folder(
        &mut self,
        store: &mut Store,
        known: Option<WorldRecord>,
        mirror: Option<Mirror>,
    ) -> Result<Progress, Error> {
        self.followed = None;
        let options = &self.options;
        let (world, journal_id) = (&options.world, options.journal_id);
        let save = store.last_save(world, journal_id)?;
        let saved = self.saved_tick(save.map_or(0, |save| save.tick));
        let mirror_end = mirror.map(|mirror| Tick(mirror.tick));
        let Some(recovered) = Recovered::open(&self.volume, options, saved, mirror_end)? else {
            if mirror.is_some() && !options.force {
                return Err(Error::MirrorIgnored(world.clone()));
            }
            return self.start_afresh(store, known);
        };
        let known = known.ok_or_else(|| Error::OtherStore(world.clone()))?;
        if let Some(mirror) = mirror.filter(|_| known.journal_id == journal_id)
            && !recovered.passed_through(Tick(mirror.tick), Hash(mirror.hash))
        {
            return Err(Error::MirrorIgnored(world.clone()));
        }
        save.into_iter().try_for_each(|save| recovered.check_follows(save, saved))?;
        check_rules(&recovered.realm, options.rules)?;
        let mut request = self.request(Journal::Existing(journal_id), &recovered.realm);
        (request.last_tick, request.reinstate) = (Some(recovered.realm.tick().0), true);
        let lease = store.acquire(&request)?;
        if known.journal_id != journal_id {
            tracing::warn!(world, "this folder takes back its world from one that replaced it");
        }
        Ok(self.ready(recovered, lease))
    }

    fn start_afresh(
        &self,
        store: &mut Store,
        known: Option<WorldRecord>,
    ) -> Result<Progress, Error> {
        let options = &self.options;
        let seed = options.seed.or(known.map(|known| known.seed)).unwrap_or(DEFAULT_SEED);
        let embedded = || Ok(Arc::new(waystone_content::default_game_under(options.rules)));
        let atlas = options.atlas(seed, options.content.clone().unwrap_or_else(embedded)?)?;
        atlas.warnings().for_each(|warning| tracing::warn!(warning));
        let mut request =
            Acquire::new(&options.world, Journal::New(options.journal_id), seed, options.lease);
        (request.force, request.folder) = (options.force, options.folder);
        let lease = store.acquire(&request)?;

        let previous = lease.previous();
        if previous.is_some_and(|previous| previous.saved_tick > 0) {
            tracing::warn!(
                world = options.world,
                "STARTING AFRESH: the store knows this world, and the data folder has no journal \
                 of it. Characters are as last saved, and the rest of the world is new. If --data \
                 is mistyped, stop this server now, and start the real folder again"
            );
        }
        let ours = previous.filter(|previous| previous.journal_id == options.journal_id);
        let first = self.saved_tick(ours.map_or(0, |previous| previous.saved_tick));
        let recovered = Recovered::begin(&self.volume, options, Realm::starting_at(atlas, first))?;
        Ok(self.ready(recovered, lease))
    }

    /// A world that has never saved is as good as saved at its first tick.
    pub(super) fn saved_tick(&self, in_store: u64) -> Tick {
        Tick(in_store).max(self.options.first_tick)
    }

    pub(super) fn request(&self, journal: Journal, realm: &Realm) -> Acquire<'_> {
        let BootOptions { world, lease, force, folder, .. } = &self.options;
        let mut request = Acquire::new(world, journal, realm.atlas().seed(), *lease);
        (request.force, request.folder) = (*force, *folder);
        request
    }

    pub(super) fn ready(&self, recovered: Recovered, lease: Lease) -> Progress {
        Progress::Ready(Box::new(Leased { options: self.options.clone(), recovered, lease }))
    }
}

/// Refuses to take a world back to earlier rules.
pub(crate) fn check_rules(realm: &Realm, asked: Rules) -> Result<(), Error> {
    let world = realm.atlas().rules();
    if asked < world { Err(Error::EarlierRules { asked, world }) } else { Ok(()) }
}
