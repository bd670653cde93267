//! Counts the moments that the timeline marks, on a thread of its own and in bounded memory.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use egui_macroquad::egui::Color32;
use waystone_core::{Event, Tick, UnitId};
use waystone_replay::{Journal, Playback};

use crate::ui::theme;

/// When a journal outgrows this many bins, each comes to cover twice as many ticks.
const MOST_BINS: usize = 8192;

/// A kind of moment that has a lane on the timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mark {
    Kill,
    Death,
    Trade,
    Gate,
}

impl Mark {
    pub(super) const ALL: [Self; 4] = [Self::Kill, Self::Death, Self::Trade, Self::Gate];

    pub(super) fn of(event: &Event) -> Option<Self> {
        match event {
            Event::Died { unit: UnitId::Monster(_), .. } => Some(Self::Kill),
            Event::Died { unit: UnitId::Player(_), .. } => Some(Self::Death),
            Event::Traded { .. } => Some(Self::Trade),
            Event::Travelled { .. } => Some(Self::Gate),
            _ => None,
        }
    }

    pub(super) fn name(self) -> &'static str {
        ["Kills", "Deaths", "Trades", "Gates"][self as usize]
    }

    pub(super) fn colour(self) -> Color32 {
        [theme::GOLD, theme::MONSTER, theme::NPC, theme::SHIELD][self as usize]
    }
}

/// How many of each mark there are in each stretch of ticks.
#[derive(Default)]
pub(super) struct Bins {
    first: Tick,
    /// A bin covers two to the power of this many ticks.
    shift: u32,
    counts: Vec<[u32; 4]>,
    /// The last tick counted.
    pub(super) reached: Tick,
    /// Whether it has come to the end of the journal, at least once.
    pub(super) is_complete: bool,
}

impl Bins {
    pub(super) fn count(&mut self, tick: Tick, mark: Mark) {
        let offset = tick.0.saturating_sub(self.first.0);
        while offset >> self.shift >= MOST_BINS as u64 {
            let sum = |pair: &[[u32; 4]]| {
                std::array::from_fn(|lane| pair.iter().map(|bin| bin[lane]).sum())
            };
            self.counts = self.counts.chunks(2).map(sum).collect();
            self.shift += 1;
        }
        let bin = (offset >> self.shift) as usize;
        self.counts.resize(self.counts.len().max(bin + 1), [0; 4]);
        self.counts[bin][mark as usize] += 1;
    }

    /// The first tick of each bin, and its counts.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Tick, [u32; 4])> {
        self.counts
            .iter()
            .zip(0..)
            .map(|(&counts, bin): (_, u64)| (Tick(self.first.0 + (bin << self.shift)), counts))
    }
}

/// The counts so far. Its thread follows a growing journal, and ends when this is dropped.
pub(super) struct MarkIndex(Arc<Mutex<Bins>>);

impl MarkIndex {
    pub(super) fn start(journal: Journal, first: Tick) -> Self {
        let bins = Arc::new(Mutex::new(Bins { first, reached: first, ..Bins::default() }));
        let shared = Arc::downgrade(&bins);
        std::thread::spawn(move || {
            // The playhead meets the same faults, and reports them.
            let _ = count(&journal, &shared);
            shared.upgrade().inspect(|bins| lock(bins).is_complete = true);
        });
        Self(bins)
    }

    pub(super) fn bins(&self) -> MutexGuard<'_, Bins> {
        lock(&self.0)
    }
}

fn lock(bins: &Mutex<Bins>) -> MutexGuard<'_, Bins> {
    bins.lock().unwrap_or_else(PoisonError::into_inner)
}

fn count(journal: &Journal, shared: &Weak<Mutex<Bins>>) -> waystone_replay::Result<()> {
    let mut playback = Playback::open(journal)?;
    while let Some(bins) = shared.upgrade() {
        if playback.step()? {
            let (mut bins, world) = (lock(&bins), playback.world());
            bins.reached = world.tick();
            let marks = world.events().iter().filter_map(|happened| Mark::of(&happened.event));
            marks.for_each(|mark| bins.count(world.tick(), mark));
        } else {
            lock(&bins).is_complete = true;
            std::thread::sleep(Duration::from_millis(500));
            playback.refresh()?;
        }
    }
    Ok(())
}
