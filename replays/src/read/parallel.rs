//! Verifies the stretches between keyframes side by side.
//!
//! Each stretch is played from its keyframe to where the next begins, and the two must meet at the
//! same record in the same state. From the first that does not, the journal is played in order, so
//! the result is always that of [`verify`](crate::verify).

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use waystone_core::Tick;

use super::summary::play_out;
use crate::format::Position;
use crate::{Journal, Replay, Result, Verified};

/// The most keyframes in a stretch, so that progress shows and a fault is soon found again.
const MOST_KEYFRAMES: usize = 24;

/// Where a replay is, once it has checked all that lies before its next tick.
#[derive(Debug, PartialEq, Eq)]
struct Seam {
    tick: Tick,
    /// Of the saved state, under a secret key. A world's own hash could be forged.
    digest: u64,
    place: (Tick, Position),
}

/// As [`verify`](crate::verify), with the same result, on up to `threads` threads that each hold a
/// world. Any of them may call `progress`, with how many more ticks it has played.
pub fn verify_in_parallel(
    journal: &Journal,
    threads: NonZeroUsize,
    progress: impl Fn(u64) + Sync,
) -> Result<Verified> {
    let mut replay = Replay::open(journal)?;
    // Found before the rest are indexed, since a damaged journal's keyframes may be out of order.
    let first = replay.catalog.find_keyframe(Tick(0))?;
    let starts = starts(&replay.catalog.keyframe_ticks(), threads);
    let catalog = replay.catalog.fork();
    let stretches = Stretches {
        seams: Vec::from_iter(starts.iter().map(|_| OnceLock::new())),
        starts,
        next: AtomicUsize::new(0),
        hasher: RandomState::new(),
    };
    let (helpers, mut end) = (threads.get().min(stretches.starts.len()).saturating_sub(1), None);
    thread::scope(|scope| {
        let help =
            || stretches.work(&mut Replay::at_keyframe(catalog.fork(), first).ok()?, &progress);
        // With no thread to be had, this one does it all.
        let spawned =
            (0..helpers).filter_map(|_| thread::Builder::new().spawn_scoped(scope, help).ok());
        let spawned = Vec::from_iter(spawned);
        end = stretches.work(&mut replay, &progress);
        for helper in spawned {
            end = end.take().or(helper.join().ok().flatten());
        }
    });
    let verified = match (stretches.first_unsound(), end) {
        (None, Some(end)) => end,
        (unsound, _) => {
            let mut replay = stretches.open(journal, unsound.unwrap_or(0))?;
            play_out(&mut replay, |_| {}, Err)?
        }
    };
    Ok(Verified { first_tick: first.tick, ..verified })
}

/// Each stretch costs the loading of a keyframe, so they begin long. They end short, so that the
/// threads finish together.
fn starts(keyframes: &[Tick], threads: NonZeroUsize) -> Vec<Tick> {
    let length = |left: usize| (left / threads / 2).clamp(1, MOST_KEYFRAMES);
    let rests = std::iter::successors(Some(keyframes), |rest| rest.get(length(rest.len())..));
    rests.filter_map(|rest| rest.first().copied()).collect()
}

struct Stretches {
    starts: Vec<Tick>,
    /// Where each began and ended, once it has been played with no error.
    seams: Vec<OnceLock<(Seam, Seam)>>,
    next: AtomicUsize,
    hasher: RandomState,
}

impl Stretches {
    /// Plays stretches until none is left or one fails. It gives the journal's end, if it got there.
    fn work(&self, replay: &mut Replay, progress: &impl Fn(u64)) -> Option<Verified> {
        loop {
            let index = self.next.fetch_add(1, Relaxed);
            let seams = self.seams.get(index)?;
            let Ok(played) = self.play(replay, index, progress) else {
                self.next.store(self.starts.len(), Relaxed);
                return None;
            };
            _ = seams.set(played);
            if index + 1 == self.starts.len() {
                return Some(replay.verified_from(self.starts[index]));
            }
        }
    }

    fn play(
        &self,
        replay: &mut Replay,
        index: usize,
        progress: &impl Fn(u64),
    ) -> Result<(Seam, Seam)> {
        // The first is taken by a replay that has not moved. To rewind could skip a keyframe.
        if index > 0 {
            replay.rewind(self.starts[index])?;
        }
        let (began, until) = (self.seam(replay)?, self.starts.get(index + 1));
        while until.is_none_or(|&until| replay.world().tick() < until) && replay.step()? {}
        let ended = self.seam(replay)?;
        progress(ended.tick.0 - began.tick.0);
        Ok((began, ended))
    }

    /// The first stretch that failed, or that does not meet the next.
    fn first_unsound(&self) -> Option<usize> {
        (0..self.seams.len()).find(|&index| {
            match (self.seams[index].get(), self.seams.get(index + 1)) {
                (None, _) => true,
                (Some(_), None) => false,
                (Some((_, ended)), Some(next)) => {
                    next.get().is_none_or(|(began, _)| began != ended)
                }
            }
        })
    }

    fn open(&self, journal: &Journal, index: usize) -> Result<Replay> {
        if index == 0 { Replay::open(journal) } else { Replay::near(journal, self.starts[index]) }
    }

    fn seam(&self, replay: &mut Replay) -> Result<Seam> {
        replay.read_ahead()?;
        let (tick, (_, state)) = (replay.world().tick(), replay.world().save());
        Ok(Seam { tick, digest: self.hasher.hash_one(state), place: replay.place() })
    }
}
