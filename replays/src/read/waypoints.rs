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
    /// The state, with the keyframe before it as the dictionary.
    packed: Box<[u8]>,
    /// The state's length unpacked.
    state_bytes: usize,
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
        let waypoint =
            Waypoint { packed: packed[..].into(), state_bytes: state.len(), shell, bookmark };
        let mut kept = self.lock();
        let last = kept.by_tick.range(..tick).next_back().map(|(_, last)| last);
        let bytes = waypoint.bytes_after(last);
        kept.bytes += bytes;
        kept.by_tick.insert(tick, Arc::new(waypoint));
    }

    /// Drops those up to `tick`, where a pruned journal now begins, to make room for later ones.
    pub(super) fn forget_up_to(&self, tick: Tick) {
        let Kept { by_tick, bytes } = &mut *self.lock();
        if by_tick.keys().next().is_some_and(|&oldest| oldest <= tick) {
            *by_tick = by_tick.split_off(&tick.next());
            let lasts = std::iter::once(None).chain(by_tick.values().map(Some));
            *bytes = by_tick.values().zip(lasts).map(|(it, last)| it.bytes_after(last)).sum();
        }
    }

    /// The last one that is after `after` and before `before`.
    pub(super) fn between(&self, after: Tick, before: Tick) -> Option<Snapshot> {
        let last = |kept: &Kept| {
            let (&tick, waypoint) = kept.by_tick.range(..before).next_back()?;
            (tick > after).then(|| Arc::clone(waypoint))
        };
        let waypoint = last(&self.lock())?;
        let Waypoint { packed, state_bytes, shell, bookmark } = &*waypoint;
        let mut zstd = Decompressor::with_dictionary(&bookmark.keyframe).ok()?;
        let world = shell.load(&zstd.decompress(packed, *state_bytes).ok()?).ok()?;
        Some(Snapshot { world, bookmark: bookmark.clone() })
    }

    fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Waypoint {
    /// The memory that it keeps alive, but for what it shares with the `last` one before it.
    fn bytes_after(&self, last: Option<&Arc<Self>>) -> usize {
        let Self { packed, shell, bookmark, .. } = self;
        let has_keyframe =
            last.is_some_and(|it| Arc::ptr_eq(&it.bookmark.keyframe, &bookmark.keyframe));
        let has_atlas = last.is_some_and(|it| Arc::ptr_eq(&it.shell.atlas, &shell.atlas));
        let keyframe_bytes = if has_keyframe { 0 } else { bookmark.keyframe.len() };
        let atlas_bytes = if has_atlas { 0 } else { ATLAS_BYTES };
        packed.len() + keyframe_bytes + atlas_bytes
    }
}

#[cfg(test)]
mod tests {
    use waystone_core::{Atlas, Realm};

    use super::*;
    use crate::{FragileDisk, Journal, Playback, Writer};

    #[test]
    fn pruning_a_journal_frees_the_waypoints_of_the_ticks_that_went() {
        let game = waystone_content::parse("land = [{ id = 'field', radius = 40 }]").unwrap();
        let mut realm = Realm::new(Atlas::new(7, game).unwrap());
        let disk = Arc::new(FragileDisk::default());
        let mut writer = Writer::create(disk.clone(), &realm).unwrap();
        writer.rotate_at(0);
        for tick in 1..=250 {
            realm.step(&[]);
            writer.append(realm.tick(), &[], realm.hash()).unwrap();
            if tick == 200 {
                writer.keyframe(&realm).unwrap();
            }
        }
        writer.sync().unwrap();
        let journal = Journal::on(disk).with_waypoints();
        let waypoints = journal.waypoints.as_ref().unwrap();
        let ticks = || Vec::from_iter(waypoints.lock().by_tick.keys().map(|tick| tick.0));
        let mut playback = Playback::open(&journal).unwrap();
        while playback.step().unwrap() {}
        assert_eq!(ticks(), [120, 240]);
        let before = waypoints.lock().bytes;

        writer.prune(0, Tick(200)).unwrap();
        playback.refresh().unwrap();
        assert_eq!(ticks(), [240]);
        let after = waypoints.lock().bytes;
        assert!((ATLAS_BYTES..before).contains(&after), "{after} of {before} bytes are left");
    }
}
