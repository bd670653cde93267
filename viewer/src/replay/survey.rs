//! Sums up a whole journal for the timeline, in the background and in bounded memory.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use waystone_core::Tick;
use waystone_replay::{Journal, Playback, World};

use crate::platform::{self, Job};

/// When a journal outgrows this many bins, each comes to cover twice as many ticks.
const MOST_BINS: usize = 8192;

/// What is kept of a stretch of ticks.
pub(super) trait Bin: Default + Send + 'static {
    fn absorb(&mut self, later: Self);
}

#[derive(Default)]
pub(super) struct Bins<T> {
    first: Tick,
    /// A bin covers two to the power of this many ticks.
    shift: u32,
    bins: Vec<T>,
    /// The last tick that has been read.
    pub(super) reached: Tick,
    /// Whether it has come to the end of the journal, at least once.
    pub(super) is_complete: bool,
}

impl<T: Bin> Bins<T> {
    pub(super) fn add(&mut self, tick: Tick, found: T) {
        let offset = tick.0.saturating_sub(self.first.0);
        while offset >> self.shift >= MOST_BINS as u64 {
            let mut old = std::mem::take(&mut self.bins).into_iter();
            while let Some(mut bin) = old.next() {
                bin.absorb(old.next().unwrap_or_default());
                self.bins.push(bin);
            }
            self.shift += 1;
        }
        let index = (offset >> self.shift) as usize;
        self.bins.resize_with(self.bins.len().max(index + 1), T::default);
        self.bins[index].absorb(found);
    }

    /// Each bin, with its first tick.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Tick, &T)> {
        self.bins
            .iter()
            .zip(0..)
            .map(|(bin, index): (_, u64)| (Tick(self.first.0 + (index << self.shift)), bin))
    }
}

/// The bins so far. Its job follows a growing journal, and ends when this is dropped.
pub(super) struct Survey<T>(Arc<Mutex<Bins<T>>>);

impl<T: Bin> Survey<T> {
    /// `read` is shown each tick after `first`.
    pub(super) fn start(
        journal: Journal,
        first: Tick,
        read: impl Fn(&World) -> T + Send + 'static,
    ) -> Self {
        let bins = Arc::new(Mutex::new(Bins { first, reached: first, ..Bins::default() }));
        let shared = Arc::downgrade(&bins);
        Job::start(async move || {
            // The playhead meets the same faults, and reports them.
            let _ = fill(&journal, &shared, read).await;
            shared.upgrade().inspect(|bins| lock(bins).is_complete = true);
        });
        Self(bins)
    }

    pub(super) fn bins(&self) -> MutexGuard<'_, Bins<T>> {
        lock(&self.0)
    }
}

fn lock<T>(bins: &Mutex<T>) -> MutexGuard<'_, T> {
    bins.lock().unwrap_or_else(PoisonError::into_inner)
}

async fn fill<T: Bin>(
    journal: &Journal,
    shared: &Weak<Mutex<Bins<T>>>,
    read: impl Fn(&World) -> T,
) -> waystone_replay::Result<()> {
    let mut playback = Playback::open(journal)?.without_snapshots();
    while let Some(bins) = shared.upgrade() {
        if playback.step()? {
            let (found, mut bins) = (read(playback.world()), lock(&bins));
            bins.reached = playback.tick();
            bins.add(playback.tick(), found);
        } else if platform::IS_BROWSER {
            // A file that was loaded does not grow.
            break;
        } else {
            lock(&bins).is_complete = true;
            std::thread::sleep(Duration::from_millis(500));
            playback.refresh()?;
        }
        platform::pause().await;
    }
    Ok(())
}
