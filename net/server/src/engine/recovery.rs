//! The world that a data folder's journal ends at.

use std::collections::BTreeMap;
use std::sync::Arc;

use net_store::{Checkpoint, MirrorTick};
use waystone_core::{Character, Event, Hash, Realm, Tick};
use waystone_replay::{Volume, Writer, recover_watching};

use super::keyframes::KeyframeSchedule;
use super::{BootOptions, JournalWriter, mirror};
use crate::Error;

/// A journal that has been replayed to its end, and can be carried on.
pub(super) struct Recovered {
    pub(super) realm: Realm,
    pub(super) writer: JournalWriter,
    /// Everyone who has left since `first`, as they left.
    pub(super) leavers: Vec<(Tick, Character)>,
    first: Tick,
    /// The hash at each tick that was asked about, if the journal has that tick.
    hashes: BTreeMap<Tick, Hash>,
    keyframes: KeyframeSchedule,
}

impl Recovered {
    /// Replays the journal on `volume`, if there is one, from the store's last save. It notes the
    /// hash there and at `mark`.
    pub(super) fn open(
        volume: &Arc<dyn Volume>,
        options: &BootOptions,
        saved: Tick,
        mark: Option<Tick>,
    ) -> Result<Option<Self>, Error> {
        let (mut leavers, mut hashes, mut first) = (Vec::new(), BTreeMap::new(), None);
        let recovered = recover_watching(Arc::clone(volume), saved, |world| {
            first.get_or_insert(world.tick());
            if world.tick() == saved || Some(world.tick()) == mark {
                hashes.insert(world.tick(), world.hash());
            }
            leavers.extend(world.realm().into_iter().flat_map(leavers_of));
        })?;
        Ok(recovered.zip(first).map(|((realm, writer), first)| Self {
            realm,
            writer: JournalWriter::new(writer, options),
            leavers,
            first,
            hashes,
            keyframes: KeyframeSchedule::default(),
        }))
    }

    /// Starts a journal at `realm`.
    pub(super) fn begin(
        volume: &Arc<dyn Volume>,
        options: &BootOptions,
        realm: Realm,
    ) -> Result<Self, Error> {
        let writer = JournalWriter::new(Writer::create(Arc::clone(volume), &realm)?, options);
        let (leavers, hashes, keyframes) = Default::default();
        Ok(Self { first: realm.tick(), realm, writer, leavers, hashes, keyframes })
    }

    /// Whether the journal is known to have had this hash at this tick.
    pub(super) fn passed_through(&self, tick: Tick, hash: Hash) -> bool {
        (self.realm.tick(), self.realm.hash()) == (tick, hash)
            || self.hashes.get(&tick) == Some(&hash)
    }

    /// Whether it knows of everyone who has left since `saved`.
    pub(super) fn reaches_back_to(&self, saved: Tick) -> bool {
        self.first <= saved
    }

    /// Refuses a journal that has lost some of what happened since `saved`.
    pub(super) fn check_reaches_back_to(&self, saved: Tick) -> Result<(), Error> {
        let too_old = Error::StoreTooOld { saved, begins: self.first };
        if self.reaches_back_to(saved) { Ok(()) } else { Err(too_old) }
    }

    /// Refuses a journal that does not lead from the store's last save to its own end.
    pub(super) fn check_follows(&self, save: Checkpoint, saved: Tick) -> Result<(), Error> {
        self.check_reaches_back_to(saved)?;
        match save.hash {
            _ if self.realm.tick() < saved => {
                Err(Error::Outdated { ends: self.realm.tick(), saved })
            }
            Some(hash)
                if !self.passed_through(saved, Hash(hash)) && !self.began_afresh_at(saved) =>
            {
                Err(Error::Forked { saved })
            }
            _ => Ok(()),
        }
    }

    /// Whether the journal is a new world's, begun at the last save of one that was lost. Until its
    /// own first save, the store has the lost one's hash.
    fn began_afresh_at(&self, saved: Tick) -> bool {
        self.passed_through(saved, Realm::starting_at(Arc::clone(self.realm.atlas()), saved).hash())
    }

    /// Plays and writes ticks of the mirror, the first of which should be the journal's last.
    /// Returns false if they do not follow on from it. The store has saved the tick `saved`.
    pub(super) fn follow(&mut self, ticks: &[MirrorTick], saved: Tick) -> Result<bool, Error> {
        let is_here = |realm: &Realm, row: &MirrorTick| {
            (realm.tick().0, realm.hash().0) == (row.tick, row.hash)
        };
        let Some((_, rest)) = ticks.split_first().filter(|(row, _)| is_here(&self.realm, row))
        else {
            return Ok(false);
        };
        for row in rest {
            let tick = self.realm.tick().next();
            let Some(inputs) = row.inputs.as_deref().filter(|_| row.tick == tick.0) else {
                return Ok(false);
            };
            let (inputs, time) = mirror::decode_inputs(tick, inputs)?;
            self.realm.step(&inputs);
            if !is_here(&self.realm, row) {
                return Err(Error::MirrorDiffers { tick });
            }
            self.leavers.extend(leavers_of(&self.realm));
            self.writer.append(tick, time, &inputs, self.realm.hash())?;
            self.keyframes.on_step(&self.realm, &inputs);
            if self.keyframes.take_due() {
                self.writer.keyframe(&self.realm, saved)?;
            }
        }
        self.writer.sync()?;
        self.leavers.retain(|(tick, _)| *tick > saved);
        self.first = self.first.max(saved);
        Ok(true)
    }
}

fn leavers_of(realm: &Realm) -> impl Iterator<Item = (Tick, Character)> {
    realm.events().iter().filter_map(|event| match &event.event {
        Event::Left { character, .. } => Some((realm.tick(), Character::clone(character))),
        _ => None,
    })
}
