//! Many zones, and what crosses them: travellers, parties, chat, dungeon copies, loot and serials.

mod chat;
mod copies;
mod directory;
mod inputs;
mod interventions;
mod jobs;
mod lockouts;
mod lone;
mod mint;
mod parties;
mod reload;
mod routing;
mod saving;
mod state;
mod viewing;

use std::sync::Arc;

use self::directory::Directory;
pub use self::jobs::ZoneJob;
use self::state::{Header, State};
use crate::codec::digest;
use crate::ledger::Ledger;
use crate::{
    Atlas, Cause, Event, Hash, Input, MonsterId, RealmEvent, Rng, Tick, ZoneId, ZoneInput,
};
use waystone_kernel::Hashed;

/// A whole world.
///
/// It is a plain value: [`Clone::clone`] saves it and [`Clone::clone_from`] restores it, copying
/// only the rows that differ. Serialising it to a text format shows all its state.
#[derive(Debug)]
pub struct Realm {
    atlas: Arc<Atlas>,
    state: State,
    directory: Directory,
    /// In the order of their ids.
    zones: Vec<ZoneJob>,
    hash: Hash,
    events: Vec<RealmEvent>,
    /// Lands generated ahead of a reload. It changes how long that takes, and nothing else.
    prepared: Option<Arc<Atlas>>,
}

impl Realm {
    /// A world at tick 0, with a zone for each open land and nobody in it.
    pub fn new(atlas: Arc<Atlas>) -> Self {
        Self::starting_at(atlas, Tick(0))
    }

    /// As [`Self::new`], with the clock already at `tick`.
    pub fn starting_at(atlas: Arc<Atlas>, tick: Tick) -> Self {
        let header = Header { tick, loot: Rng::new(atlas.seed(), u64::MAX), ..Header::default() };
        let mut realm = Self::around(atlas, State { header, ..State::default() }, Vec::new());
        realm.open_lands();
        realm.rehash();
        realm
    }

    /// Advances one tick, and returns what happened. Inputs take effect in the order given.
    pub fn step(&mut self, inputs: &[Input]) -> &[RealmEvent] {
        self.step_with(inputs, |_| {})
    }

    /// As [`Self::step`], but lets `run` [run](ZoneJob::run) the zones first, in any order or on
    /// any threads. The result is the same.
    pub fn step_with(
        &mut self,
        inputs: &[Input],
        run: impl FnOnce(&mut [ZoneJob]),
    ) -> &[RealmEvent] {
        self.events.clear();
        self.zones.iter_mut().for_each(|job| job.inputs.clear());
        self.deliver_mail();
        self.apply_inputs(inputs);
        self.state.header.tick = self.tick().next();
        self.zones.iter_mut().for_each(ZoneJob::schedule);
        run(&mut self.zones);
        self.zones.iter_mut().for_each(ZoneJob::run);
        self.zones.sort_unstable_by_key(ZoneJob::id);
        self.route_outboxes(inputs);
        self.expire_copies();
        self.sweep_lockouts();
        self.rehash();
        &self.events
    }

    /// What happened in the last step of this very value. Saving does not keep it.
    pub fn events(&self) -> &[RealmEvent] {
        &self.events
    }

    /// What a zone was given in the last step, if it stepped. Saving does not keep it.
    pub fn zone_inputs(&self, zone: ZoneId) -> Option<&[ZoneInput]> {
        let job = &self.zones[self.position(zone)?];
        job.has_stepped().then_some(&job.inputs)
    }

    /// As [`Zone::trace`](crate::Zone::trace), if there is such a zone.
    #[doc(hidden)]
    pub fn trace(&mut self, zone: ZoneId, monster: MonsterId) {
        self.position(zone).into_iter().for_each(|index| self.zones[index].trace(monster));
    }

    /// How many steps have been taken.
    pub fn tick(&self) -> Tick {
        self.state.header.tick
    }

    /// A fingerprint of the rules, the seed, the content and all state. It is already worked out.
    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// The rules, the seed, the content and the lands.
    pub fn atlas(&self) -> &Arc<Atlas> {
        &self.atlas
    }

    fn around(atlas: Arc<Atlas>, state: State, zones: Vec<ZoneJob>) -> Self {
        let (directory, hash) = (Directory::of(&state), Hash::default());
        Self { atlas, state, directory, zones, hash, events: Vec::new(), prepared: None }
    }

    fn rehash(&mut self) {
        let zones = self.zones.iter().fold(0_u64, |sum, job| sum.wrapping_add(job.hash().0));
        self.hash = Hash(digest(&(
            self.atlas.rules(),
            self.atlas.seed(),
            self.atlas.content_hash(),
            self.state.rehash(),
            zones,
        )));
    }

    fn position(&self, zone: ZoneId) -> Option<usize> {
        self.zones.binary_search_by_key(&zone, ZoneJob::id).ok()
    }

    /// Gives a zone an input for the tick that is about to run.
    fn send(&mut self, zone: ZoneId, input: ZoneInput) {
        if let Some(index) = self.position(zone) {
            self.zones[index].inputs.push(input);
        }
    }

    fn emit(&mut self, event: Event) {
        self.events.push(RealmEvent { zone: None, event });
    }

    /// Lets `write` make entries in the books, as events of `zone`.
    fn book(&mut self, zone: Option<ZoneId>, cause: Cause, write: impl FnOnce(&mut Ledger<'_>)) {
        let mut events = Vec::new();
        write(&mut Ledger { events: &mut events, cause });
        self.events.extend(events.into_iter().map(|event| RealmEvent { zone, event }));
    }
}

impl Clone for Realm {
    fn clone(&self) -> Self {
        Self {
            atlas: Arc::clone(&self.atlas),
            state: self.state.clone(),
            directory: self.directory.clone(),
            zones: self.zones().cloned().map(ZoneJob::new).collect(),
            hash: self.hash,
            events: Vec::new(),
            prepared: None,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.atlas.clone_from(&source.atlas);
        self.state.clone_from(&source.state);
        self.directory.clone_from(&source.directory);
        self.hash = source.hash;
        self.events.clear();
        // With dropped copies out of the way, each zone meets its own self and little differs.
        let mut theirs = source.zones.iter().map(ZoneJob::id).peekable();
        self.zones.retain(|job| theirs.next_if(|&id| id <= job.id()).is_some());
        self.zones.iter_mut().zip(&source.zones).for_each(|(ours, theirs)| ours.restore(theirs));
        let kept = self.zones.len();
        self.zones.extend(source.zones().skip(kept).cloned().map(ZoneJob::new));
    }
}
