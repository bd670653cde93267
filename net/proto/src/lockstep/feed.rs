//! The server's recent history of one dungeon copy, shared by everyone in it.

use std::collections::VecDeque;

use waystone_core::{Hash, Intent, PlayerId, Tick, Zone, ZoneInput, codec};

use super::Run;

/// Between one and two times this many ticks are kept.
const KEPT_TICKS: usize = 200;
/// A run stops growing at about this many bytes.
const RUN_BYTES: usize = 500;

#[derive(Debug)]
pub(crate) struct Feed {
    /// The zone at `start`, and [`KEPT_TICKS`] later.
    oldest: Zone,
    next_oldest: Option<Zone>,
    start: Tick,
    /// The inputs of each tick after `start`, and the hash that they led to.
    steps: VecDeque<(Vec<ZoneInput>, Hash)>,
    /// Whether the newest tick had inputs or events. A client predicts any other exactly, and shows
    /// nothing for it.
    is_eventful: bool,
}

/// A tick's inputs, if they are few and are all intents.
fn intents(inputs: &[ZoneInput]) -> Option<Vec<(PlayerId, Intent)>> {
    let intent = |input: &ZoneInput| match *input {
        ZoneInput::Intent(player, intent) if inputs.len() <= 40 => Some((player, intent)),
        _ => None,
    };
    inputs.iter().map(intent).collect()
}

/// About what a tick adds to a run.
fn run_bytes(intents: Option<&[(PlayerId, Intent)]>) -> usize {
    2 + 10 * intents.map_or(0, <[_]>::len)
}

impl Feed {
    pub(crate) fn new(zone: &Zone, now: Tick) -> Self {
        let (oldest, steps) = (zone.clone(), VecDeque::new());
        Self { oldest, next_oldest: None, start: now, steps, is_eventful: true }
    }

    /// Adds the tick that `zone` has just taken.
    pub(crate) fn push(&mut self, zone: &Zone, inputs: &[ZoneInput]) {
        self.steps.push_back((inputs.to_vec(), zone.hash()));
        self.is_eventful = !inputs.is_empty();
        if self.steps.len().is_multiple_of(KEPT_TICKS)
            && let Some(oldest) = self.next_oldest.replace(zone.clone())
        {
            self.oldest = oldest;
            self.steps.drain(..KEPT_TICKS);
            self.start.0 += KEPT_TICKS as u64;
        }
    }

    pub(crate) fn note_event(&mut self) {
        self.is_eventful = true;
    }

    /// Whether a client that has applied `applied` would be the worse for a tick with no run.
    pub(crate) fn has_news(&self, applied: Tick) -> bool {
        let unheard =
            self.unheard(applied).map(|(inputs, _)| run_bytes(intents(inputs).as_deref()));
        self.is_eventful || unheard.sum::<usize>() > RUN_BYTES / 2
    }

    /// The newest tick's inputs, if they must go reliably.
    pub(crate) fn reliable_inputs(&self) -> Option<&[ZoneInput]> {
        self.steps.back().map(|(inputs, _)| &inputs[..]).filter(|inputs| intents(inputs).is_none())
    }

    /// Whether a client that has applied `applied` can still catch up.
    pub(crate) fn reaches_back_to(&self, applied: Tick) -> bool {
        applied >= self.start
    }

    /// Appends the ticks after `applied`.
    pub(crate) fn write(&self, applied: Tick, bytes: &mut Vec<u8>) {
        let unheard = self.unheard(applied);
        let mut run =
            Run { behind: unheard.len().saturating_sub(1) as u16, ticks: Vec::new(), hash: [0; 8] };
        let mut size = 0;
        for (inputs, hash) in unheard {
            let intents = intents(inputs);
            size += run_bytes(intents.as_deref());
            if size > RUN_BYTES {
                break;
            }
            run.ticks.push(intents);
            run.hash = hash.0.to_le_bytes();
        }
        codec::encode_into(&run, bytes);
    }

    /// The zone as it was at `tick`, if the history still reaches it.
    pub(crate) fn zone_at(&self, tick: Tick) -> Option<Zone> {
        let count = usize::try_from(tick.0.checked_sub(self.start.0)?)
            .ok()
            .filter(|&count| count <= self.steps.len())?;
        let mut zone = self.oldest.clone();
        self.steps.range(..count).for_each(|(inputs, _)| _ = zone.step(inputs));
        Some(zone)
    }

    fn unheard(&self, applied: Tick) -> impl ExactSizeIterator<Item = &(Vec<ZoneInput>, Hash)> {
        self.steps.range((applied.since(self.start).0 as usize).min(self.steps.len())..)
    }
}
