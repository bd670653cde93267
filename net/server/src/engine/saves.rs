//! Pending saves to the store. A save holds every changed character of one tick, and waits until
//! that tick is on disk, so the store never has half a trade or anything that the journal lacks.

use std::collections::{BTreeMap, BTreeSet};

use net_store::{Change, CharacterStatus, Lease, Store, name_key};
use waystone_core::{Character, Hash, Name, Realm, Tick, Ticks, codec};

use super::StoreJob;
use super::messages::Job;

/// The time between saves. It bounds the progress that is lost with the data folder.
const SAVE_EVERY: Ticks = Ticks(100);
/// The shorter interval after a logout, since that player cannot log in again until saved.
const SAVE_LEAVERS_EVERY: Ticks = Ticks(5);

#[derive(Debug, Default)]
pub(super) struct Saves {
    saved_tick: Tick,
    /// Each online character as the store has it, or is about to.
    sent: BTreeMap<Name, Vec<u8>>,
    /// Those who have left since the last save was taken.
    leavers: BTreeMap<Name, Change>,
    /// Those of them who were erased, by the keys of their names.
    erased: BTreeMap<String, Name>,
    /// Erased names that have a new owner. Only recovery from an old store meets any.
    reused: Vec<Name>,
    /// The save in flight. There is at most one.
    underway: Option<Underway>,
    /// Characters that were claimed but never joined, and that the store has yet to release.
    unclaimed: BTreeSet<Name>,
}

#[derive(Debug)]
struct Underway {
    tick: Tick,
    hash: Hash,
    leavers: BTreeSet<Name>,
    /// The changes, held back until their tick is on disk.
    held: Option<Vec<Change>>,
}

impl Saves {
    pub(super) fn saved_tick(&self) -> Tick {
        self.saved_tick
    }

    pub(super) fn left(&mut self, character: &Character) {
        let (name, bytes) = (character.sheet.name, codec::encode(character));
        let mut change = Change::new(name.to_string(), bytes, CharacterStatus::Released);
        change.erased = character.is_erased();
        self.note_owner(name);
        if change.erased {
            self.erased.extend(name_key(&change.name).map(|key| (key, name)));
        }
        self.sent.remove(&name);
        self.leavers.insert(name, change);
    }

    /// Notes that somebody has `name`, so that an earlier erasure of it is not saved over them.
    fn note_owner(&mut self, name: Name) {
        if !self.erased.is_empty()
            && let Some(erased) =
                name_key(name.0.as_str()).ok().and_then(|key| self.erased.remove(&key))
        {
            self.leavers.remove(&erased);
            self.reused.push(erased);
        }
    }

    /// Erases again those whom a store from a backup still has, under a name that has since been
    /// taken. Recovery calls it before claiming the new owners.
    pub(super) fn redo_erasures(
        &mut self,
        store: &mut Store,
        lease: &Lease,
    ) -> Result<(), net_store::Error> {
        self.reused.drain(..).try_for_each(|name| store.erase(lease, name.0.as_str()))
    }

    /// The job that releases a character who was claimed but never joined.
    pub(super) fn unclaim(&mut self, name: Name) -> StoreJob {
        self.unclaimed.insert(name);
        StoreJob(Job::Release(name))
    }

    /// Whether the store is yet to release this character. Until it has, what it hands out under
    /// that name may be out of date, or be released while in play.
    pub(super) fn is_departing(&self, name: Name) -> bool {
        self.leavers.contains_key(&name)
            || self.unclaimed.contains(&name)
            || self.underway.as_ref().is_some_and(|save| save.leavers.contains(&name))
    }

    /// Takes a save of `realm` if one is due, and says whether it did.
    pub(super) fn take_if_due(&mut self, realm: &Realm, last: bool) -> bool {
        let wait = match () {
            () if last => Ticks(1),
            () if self.leavers.is_empty() => SAVE_EVERY,
            () => SAVE_LEAVERS_EVERY,
        };
        let due = self.underway.is_none() && realm.tick() >= self.saved_tick + wait;
        if due {
            self.take(realm);
        }
        due
    }

    pub(super) fn take(&mut self, realm: &Realm) {
        realm
            .players()
            .iter()
            .filter_map(|&player| realm.name(player))
            .for_each(|name| self.note_owner(name));
        self.erased.clear();
        let leavers = self.leavers.keys().copied().collect();
        let mut changes = Vec::from_iter(std::mem::take(&mut self.leavers).into_values());
        for character in realm.players().iter().filter_map(|&player| realm.character(player)) {
            let (name, bytes) = (character.sheet.name, codec::encode(&character));
            if self.sent.get(&name) != Some(&bytes) {
                self.sent.insert(name, bytes.clone());
                changes.push(Change::new(name.to_string(), bytes, CharacterStatus::Online));
            }
        }
        self.underway =
            Some(Underway { tick: realm.tick(), hash: realm.hash(), leavers, held: Some(changes) });
    }

    /// The changes of the save that was waiting for `durable`, and their tick.
    pub(super) fn changes(&mut self, durable: Tick) -> Option<(Tick, Vec<Change>)> {
        let save = self.underway.as_mut().filter(|save| save.tick <= durable)?;
        Some((save.tick, save.held.take()?))
    }

    /// As [`Self::changes`], as a job.
    pub(super) fn release(&mut self, durable: Tick) -> Option<StoreJob> {
        let hash = self.underway.as_ref()?.hash;
        self.changes(durable).map(|(tick, changes)| StoreJob(Job::Save { tick, hash, changes }))
    }

    pub(super) fn saved(&mut self) {
        if let Some(save) = self.underway.take() {
            self.saved_tick = save.tick;
        }
    }

    pub(super) fn released(&mut self, name: Name) {
        self.unclaimed.remove(&name);
    }

    pub(super) fn is_settled(&self, tick: Tick) -> bool {
        self.saved_tick == tick && self.unclaimed.is_empty()
    }
}
