//! Packed worlds between a journal's keyframes, kept in memory, which make a seek short.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use waystone_core::Tick;
use zstd::bulk::{Compressor, Decompressor};

use super::replay::{Bookmark, Snapshot};
use crate::world::Shell;
use crate::{Replay, keyframe_due};

/// Four between each two keyframes. Playing this many takes about twice as long as loading a world.
const WAYPOINT_TICKS: u64 = 120;
/// Once they take this much, no more are left.
const MOST_BYTES: usize = 96 << 20;
/// About what the lands of one reload take, which a waypoint keeps alive.
const ATLAS_BYTES: usize = 8 << 20;
const ZSTD_LEVEL: i32 = 1;

/// Shared by the playbacks of one journal, on any threads.
#[derive(Clone, Default)]
pub(super) struct Waypoints(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    by_tick: BTreeMap<Tick, Arc<Waypoint>>,
    bytes: usize,
}

struct Waypoint {
    /// The state, with the keyframe before it as the dictionary, and its length unpacked.
    packed: (Box<[u8]>, usize),
    shell: Shell,
    bookmark: Bookmark,
}

impl Waypoints {
    /// Leaves one where `replay` has just stepped to, if one is due.
    pub(super) fn leave(&self, replay: &Replay) {
        let tick = replay.world().tick();
        let is_wanted = |kept: &Kept| kept.bytes < MOST_BYTES && !kept.by_tick.contains_key(&tick);
        if !tick.0.is_multiple_of(WAYPOINT_TICKS) || keyframe_due(tick) || !is_wanted(&self.lock())
        {
            return;
        }
        let ((shell, state), bookmark) = (replay.world().save(), replay.bookmark());
        let zstd = Compressor::with_dictionary(ZSTD_LEVEL, &bookmark.keyframe);
        let Ok(packed) = zstd.and_then(|mut zstd| zstd.compress(&state)) else { return };
        let mut kept = self.lock();
        let last = kept.by_tick.range(..tick).next_back().map(|(_, last)| last);
        let has_keyframe =
            last.is_some_and(|it| Arc::ptr_eq(&it.bookmark.keyframe, &bookmark.keyframe));
        let has_atlas = last.is_some_and(|it| Arc::ptr_eq(&it.shell.atlas, &shell.atlas));
        kept.bytes += packed.len();
        kept.bytes += if has_keyframe { 0 } else { bookmark.keyframe.len() };
        kept.bytes += if has_atlas { 0 } else { ATLAS_BYTES };
        let packed = (packed[..].into(), state.len());
        kept.by_tick.insert(tick, Arc::new(Waypoint { packed, shell, bookmark }));
    }

    /// The last one that is after `after` and before `before`.
    pub(super) fn between(&self, after: Tick, before: Tick) -> Option<Snapshot> {
        let last = |kept: &Kept| {
            let (&tick, waypoint) = kept.by_tick.range(..before).next_back()?;
            (tick > after).then(|| Arc::clone(waypoint))
        };
        let waypoint = last(&self.lock())?;
        let Waypoint { packed: (packed, length), shell, bookmark } = &*waypoint;
        let mut zstd = Decompressor::with_dictionary(&bookmark.keyframe).ok()?;
        let world = shell.load(&zstd.decompress(packed, *length).ok()?).ok()?;
        Some(Snapshot { world, bookmark: bookmark.clone() })
    }

    fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
