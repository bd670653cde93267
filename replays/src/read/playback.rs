//! Random access to a journal, for a viewer.

use std::collections::BTreeMap;

use waystone_core::Tick;

use super::replay::Snapshot;
use crate::{Error, Journal, Replay, ReplayWorld, Result};

/// A step back replays at most this many ticks, once the ticks just before have been played.
const SNAPSHOT_TICKS: u64 = 16;
/// A snapshot costs as much as dozens of ticks, so a seek leaves them this far apart until it is
/// half as far from its goal.
const FAR_SNAPSHOT_TICKS: u64 = 128;
/// A seek further than this leaves none.
const LEAP_TICKS: u64 = 600;
/// Enough to span the usual 30 s between two keyframes.
const MOST_SNAPSHOTS: usize = 48;

/// Plays a journal from any tick, in both directions, and follows one that is still growing.
///
/// Its memory is a few dozen snapshots, and a few words for each keyframe. It shows what it can of
/// a journal that is damaged or no longer replays to its hashes; see [`Self::fault`].
pub struct Playback {
    replay: Replay,
    first: Tick,
    last: Tick,
    snapshots: BTreeMap<Tick, Snapshot>,
    takes_snapshots: bool,
    fault: Option<Error>,
    /// An error left the replay at an unknown position, so the next seek must reload.
    needs_reload: bool,
}

impl Playback {
    /// Opens a journal at its first tick.
    pub fn open(journal: &Journal) -> Result<Self> {
        let replay = Replay::open(journal)?;
        let (first, snapshots) = (replay.world().tick(), BTreeMap::new());
        let mut playback = Self {
            replay,
            first,
            last: first,
            snapshots,
            takes_snapshots: true,
            fault: None,
            needs_reload: false,
        };
        playback.measure()?;
        Ok(playback)
    }

    /// For one that only steps on: it is faster, and still leaves waypoints, but a step back is slow.
    #[doc(hidden)]
    #[must_use]
    pub fn without_snapshots(self) -> Self {
        Self { takes_snapshots: false, ..self }
    }

    /// The first tick. It rises if a live server prunes its journal.
    pub fn first_tick(&self) -> Tick {
        self.first
    }

    /// The last tick, as of opening or the last [refresh](Self::refresh).
    pub fn last_tick(&self) -> Tick {
        self.last
    }

    /// Whether its writer stopped on purpose. If not, it is cut short, or still being written.
    pub fn is_complete(&self) -> bool {
        self.replay.catalog.is_complete()
    }

    /// The tick it is at.
    pub fn tick(&self) -> Tick {
        self.world().tick()
    }

    /// The world at that tick, with the events that led to it, however it was reached.
    pub fn world(&self) -> &ReplayWorld {
        self.replay.world()
    }

    /// The first divergence met, or the damage that cuts the journal short.
    pub fn fault(&self) -> Option<&Error> {
        self.fault.as_ref()
    }

    /// Takes in what has been written since, and says whether the last tick moved.
    pub fn refresh(&mut self) -> Result<bool> {
        let last = self.last;
        self.needs_reload |= self.replay.catalog.refresh().is_err();
        self.measure()?;
        Ok(self.last != last)
    }

    /// Plays one tick, and says whether there was one.
    pub fn step(&mut self) -> Result<bool> {
        let more = self.tick() < self.last;
        self.seek(self.tick().next())?;
        // A waypoint past a fault would hide it from whoever starts there.
        let is_sound = more && self.fault.is_none();
        if let Some(waypoints) = self.replay.catalog.journal.waypoints.as_ref().filter(|_| is_sound)
        {
            waypoints.leave(&self.replay);
        }
        Ok(more)
    }

    /// Goes to `tick`, or to the nearest that there is.
    pub fn seek(&mut self, tick: Tick) -> Result<()> {
        let result = self.travel(tick.min(self.last).max(self.first));
        self.needs_reload = result.is_err();
        result
    }

    fn measure(&mut self) -> Result<()> {
        self.first = self.replay.catalog.find_keyframe(Tick(0))?.tick;
        let (last, damage) = self.replay.catalog.last_tick()?;
        (self.last, self.fault) = (last, self.fault.take().or(damage));
        self.snapshots.retain(|&tick, _| tick > self.first);
        if let Some(waypoints) = &self.replay.journal().waypoints {
            waypoints.forget_up_to(self.first);
        }
        // This comes last, or a growing file could end past what the replay can read. It fails if
        // that file was pruned, and the next seek then moves to another.
        self.needs_reload |= self.replay.reopen().is_err();
        Ok(())
    }

    fn travel(&mut self, target: Tick) -> Result<()> {
        let here = Some(self.tick()).filter(|&here| !self.needs_reload && here <= target);
        // Snapshots are for the steps back that are likely to follow, which a leap does not foretell.
        let is_leap = self.tick().0.abs_diff(target.0) > LEAP_TICKS;
        if here.is_none_or(|here| here.next() < target) {
            self.start_short_of(target, here)?;
        }
        while self.tick() < target {
            match self.replay.step() {
                Ok(true) if is_leap || !self.takes_snapshots => {}
                Ok(true) => self.remember(target),
                Ok(false) => return Err(self.replay.no_such_tick(target)),
                Err(error) => error.keep_if_divergence(&mut self.fault)?,
            }
        }
        Ok(())
    }

    /// Goes to the last keyframe, snapshot or waypoint before `target`, unless `here` is later. It
    /// starts short, so that the last step brings that tick's events.
    fn start_short_of(&mut self, target: Tick, here: Option<Tick>) -> Result<()> {
        let entry = self.replay.catalog.find_keyframe(Tick(target.0.saturating_sub(1)))?;
        let snapshot = self.snapshots.range(..target).next_back().filter(|it| *it.0 >= entry.tick);
        let latest = entry.tick.max(here.max(snapshot.map(|it| *it.0)).unwrap_or_default());
        let waypoints = self.replay.catalog.journal.waypoints.as_ref();
        match (waypoints.and_then(|waypoints| waypoints.between(latest, target)), snapshot) {
            (Some(waypoint), _) => self.replay.restore(waypoint),
            (_, Some((&tick, snapshot))) if here < Some(tick) => {
                self.replay.restore(snapshot.clone())
            }
            (_, None) if here < Some(entry.tick) => self.replay.jump(entry),
            _ => Ok(()),
        }
    }

    fn remember(&mut self, target: Tick) {
        let now = self.tick();
        let far = target.0 - now.0 > FAR_SNAPSHOT_TICKS / 2;
        if !now.0.is_multiple_of(if far { FAR_SNAPSHOT_TICKS } else { SNAPSHOT_TICKS }) {
            return;
        }
        self.snapshots.entry(now).or_insert_with(|| Snapshot {
            world: self.replay.world().clone(),
            bookmark: self.replay.bookmark(),
        });
        if self.snapshots.len() > MOST_SNAPSHOTS {
            let farthest = self.snapshots.keys().copied().max_by_key(|tick| tick.0.abs_diff(now.0));
            self.snapshots.retain(|&tick, _| Some(tick) != farthest);
        }
    }
}
