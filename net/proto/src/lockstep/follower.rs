//! The client's copy of a dungeon: one zone on confirmed inputs, and one run ahead on predicted
//! ones.

use std::collections::{BTreeMap, VecDeque};

use waystone_core::{Audience, Event, Hash, Intent, PlayerId, Tick, Zone, ZoneInput};

use super::Run;

/// Prediction stops this many ticks past the confirmed tick.
const MOST_AHEAD: usize = 40;
/// Ticks further than this past what is confirmed are not kept.
const MOST_WAITING: u64 = 1000;

/// The evidence that a client's dungeon and the server's diverged.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Desync {
    /// The world's seed.
    pub seed: u64,
    /// The zone at the last tick on which both agreed.
    pub agreed: Zone,
    /// The inputs of each tick from there to the desync.
    pub steps: Vec<Vec<ZoneInput>>,
    /// The client's zone after those.
    pub ours: Zone,
    /// The server's hash for that tick.
    pub expected: Hash,
    /// The server's zone for that tick, unless it no longer had it.
    pub theirs: Option<Zone>,
}

/// A tick that is not yet applied.
#[derive(Debug, Default)]
struct PendingTick {
    heard: bool,
    inputs: Option<Vec<ZoneInput>>,
    hash: Option<Hash>,
}

#[derive(Debug)]
pub(crate) struct Follower {
    confirmed: Zone,
    /// The realm's tick that `confirmed` is at.
    tick: Tick,
    waiting: BTreeMap<Tick, PendingTick>,
    agreed: Zone,
    since_agreed: Vec<Vec<ZoneInput>>,
    /// After a desync, the hash that `confirmed` should have had. `confirmed` then stops stepping.
    expected_hash: Option<Hash>,
    predicted: Zone,
    /// The hash of each tick that `predicted` is ahead, or none if it must start again.
    predicted_hashes: Option<VecDeque<Hash>>,
}

impl Follower {
    pub(crate) fn new(zone: Zone, tick: Tick) -> Self {
        let (agreed, predicted) = (zone.clone(), zone.clone());
        Self {
            confirmed: zone,
            tick,
            waiting: BTreeMap::new(),
            agreed,
            since_agreed: Vec::new(),
            expected_hash: None,
            predicted,
            predicted_hashes: None,
        }
    }

    pub(crate) fn tick(&self) -> Tick {
        self.tick
    }

    pub(crate) fn confirmed(&self) -> &Zone {
        &self.confirmed
    }

    /// The last tick that need not be sent again.
    pub(crate) fn heard(&self) -> Tick {
        let in_a_row =
            self.waiting.iter().zip(1..).take_while(|((tick, waiting), ahead)| {
                waiting.heard && tick.0 - self.tick.0 == *ahead
            });
        Tick(self.tick.0 + in_a_row.count() as u64)
    }

    /// Stores a run that was sent at `sent`.
    pub(crate) fn on_run(&mut self, sent: Tick, run: Run) {
        let (first, count) = (sent.0.saturating_sub(run.behind.into()), run.ticks.len());
        for (index, intents) in run.ticks.into_iter().enumerate() {
            let Some(waiting) = self.slot(Tick(first.saturating_add(index as u64))) else {
                continue;
            };
            waiting.heard = true;
            if let Some(intents) = intents {
                waiting.inputs = Some(
                    intents
                        .into_iter()
                        .map(|(player, intent)| ZoneInput::Intent(player, intent))
                        .collect(),
                );
            }
            if index + 1 == count {
                waiting.hash = Some(Hash(u64::from_le_bytes(run.hash)));
            }
        }
    }

    pub(crate) fn on_step(&mut self, tick: Tick, inputs: Vec<ZoneInput>) {
        if let Some(waiting) = self.slot(tick) {
            waiting.inputs = Some(inputs);
        }
    }

    /// Applies every tick that is complete, and returns how many rollbacks that caused.
    /// Effects are shown from here alone, so a rollback never shows one twice.
    pub(crate) fn confirm(&mut self, mut show: impl FnMut(Event)) -> u64 {
        let mut rollbacks = 0;
        while self.expected_hash.is_none()
            && let Some(entry) = self.waiting.first_entry()
            && *entry.key() == self.tick.next()
            && entry.get().heard
            && entry.get().inputs.is_some()
        {
            let PendingTick { inputs, hash, .. } = entry.remove();
            let inputs = inputs.unwrap_or_default();
            let events = self.confirmed.step(&inputs).iter();
            events
                .filter(|event| matches!(event.audience(), Audience::Near(_)))
                .cloned()
                .for_each(&mut show);
            self.tick = self.tick.next();
            self.since_agreed.push(inputs);
            if hash == Some(self.confirmed.hash()) {
                self.agreed.clone_from(&self.confirmed);
                self.since_agreed.clear();
            } else {
                self.expected_hash = hash;
            }
            let predicted_hash = self.predicted_hashes.as_mut().and_then(VecDeque::pop_front);
            if predicted_hash != Some(self.confirmed.hash()) {
                rollbacks += u64::from(predicted_hash.is_some());
                self.predicted_hashes = None;
            }
        }
        rollbacks
    }

    pub(crate) fn is_desynced(&self) -> bool {
        self.expected_hash.is_some()
    }

    pub(crate) fn evidence(&self, seed: u64, theirs: Option<Zone>) -> Option<Desync> {
        let (agreed, steps, ours) =
            (self.agreed.clone(), self.since_agreed.clone(), self.confirmed.clone());
        Some(Desync { seed, agreed, steps, ours, expected: self.expected_hash?, theirs })
    }

    /// The zone run on to `until`, with `me` holding what `intent_at` says and everyone else
    /// holding what they held.
    pub(crate) fn predict(
        &mut self,
        until: Tick,
        me: PlayerId,
        intent_at: impl Fn(Tick) -> Intent,
    ) -> &Zone {
        let predicted_hashes = self.predicted_hashes.get_or_insert_with(|| {
            self.predicted.clone_from(&self.confirmed);
            VecDeque::new()
        });
        while predicted_hashes.len() < MOST_AHEAD.min(until.since(self.tick).0 as usize) {
            let intent =
                intent_at(Tick(self.tick.0.saturating_add(predicted_hashes.len() as u64 + 1)));
            let change = self
                .predicted
                .intent(me)
                .filter(|&held| held != intent)
                .map(|_| ZoneInput::Intent(me, intent));
            self.predicted.step(change.as_slice());
            predicted_hashes.push_back(self.predicted.hash());
        }
        &self.predicted
    }

    fn slot(&mut self, tick: Tick) -> Option<&mut PendingTick> {
        (tick > self.tick && tick.0 - self.tick.0 <= MOST_WAITING)
            .then(|| self.waiting.entry(tick).or_default())
    }
}
