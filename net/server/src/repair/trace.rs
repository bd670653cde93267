//! What the journal says of characters, items and saves.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use net_store::WorldRecord;
use waystone_core::inventory::Serial;
use waystone_core::{Character, Event, Input, Name, Realm, Tick, codec};
use waystone_replay::{Journal, ReplayWorld, Salvage, salvage};

use super::Error;
use crate::host::folder::JOURNAL;

/// All that can be read of a folder's journal.
#[derive(Default)]
pub(super) struct Survey {
    pub(super) salvage: Salvage,
    /// One for each of its stretches.
    pub(super) traces: Vec<Trace>,
}

/// What one stretch of the journal shows.
#[derive(Default)]
pub(super) struct Trace {
    /// Each character as they last left, or as the stretch ends, and when that was.
    pub(super) characters: BTreeMap<Name, (Tick, Character)>,
    /// When each item last came into the world, or was in it as the stretch began.
    pub(super) serials: BTreeMap<Serial, Tick>,
    /// The digest of each save that a character joined with.
    pub(super) joined_with: BTreeSet<u64>,
    /// The hash at each tick that some world of the store was saved at.
    hashes: BTreeMap<u64, u64>,
    /// The series of each start. The first release took its lease's epoch for that.
    series: BTreeSet<u32>,
}

impl Survey {
    pub(super) fn of(data: &Path, worlds: &[WorldRecord]) -> Result<Self, Error> {
        let (folder, mut traces) = (data.join(JOURNAL), Vec::<Trace>::new());
        if !folder.is_dir() {
            return Ok(Self::default());
        }
        let saves = BTreeSet::from_iter(worlds.iter().map(|world| world.saved_tick));
        let salvage = salvage(&Journal::at(folder), |stretch, world| {
            if stretch == traces.len() {
                traces.push(Trace::starting_at(world));
            }
            traces[stretch].follow(world, &saves);
        })?;
        for (trace, stretch) in traces.iter_mut().zip(&salvage.stretches) {
            let (tick, online) = (stretch.end.tick(), online(&stretch.end));
            trace.characters.extend(online.map(|who| (who.sheet.name, (tick, who))));
        }
        Ok(Self { salvage, traces })
    }

    /// The last stretch that runs through the world's save, and does not contradict it.
    pub(super) fn stretch_through(&self, world: &WorldRecord) -> Option<usize> {
        self.traces.iter().rposition(|trace| {
            let hash = trace.hashes.get(&world.saved_tick);
            hash.is_some_and(|&hash| world.saved_hash.is_none_or(|saved| saved == hash))
        })
    }

    /// Whether the world's last save is known to have come from this journal.
    pub(super) fn made_the_save_of(&self, world: &WorldRecord) -> bool {
        let had_lease = || self.traces.iter().any(|trace| trace.series.contains(&world.epoch));
        self.stretch_through(world).is_some() && (world.saved_hash.is_some() || had_lease())
    }
}

impl Trace {
    fn starting_at(world: &ReplayWorld) -> Self {
        let held = world.realm().into_iter().flat_map(serials_in);
        Self { serials: held.map(|serial| (serial, world.tick())).collect(), ..Self::default() }
    }

    fn follow(&mut self, world: &ReplayWorld, saves: &BTreeSet<u64>) {
        let tick = world.tick();
        if saves.contains(&tick.0) {
            self.hashes.insert(tick.0, world.hash().0);
        }
        for input in world.inputs() {
            match input {
                Input::Join(_, character) => _ = self.joined_with.insert(codec::digest(character)),
                Input::Reseed { series, .. } => _ = self.series.insert(*series),
                _ => {}
            }
        }
        for happened in world.events() {
            match &happened.event {
                Event::Left { character, .. } => {
                    self.characters.insert(character.sheet.name, (tick, (**character).clone()));
                }
                Event::Made { goods, .. } => self.serials.extend(goods.serial().zip(Some(tick))),
                _ => {}
            }
        }
    }
}

/// Each character that `traces` know, as they last know them.
pub(super) fn latest(traces: &[Trace]) -> BTreeMap<Name, &(Tick, Character)> {
    traces.iter().flat_map(|trace| &trace.characters).map(|(&name, last)| (name, last)).collect()
}

pub(super) fn online(realm: &Realm) -> impl Iterator<Item = Character> {
    realm.players().iter().filter_map(|&player| realm.character(player))
}

pub(super) fn serials_in(realm: &Realm) -> impl Iterator<Item = Serial> {
    realm.holdings().filter_map(|(.., goods)| goods.serial())
}
