//! Carrying on a server's journal after a stop or a crash.

use std::io::{Read, Seek, SeekFrom};
use std::sync::Arc;

use waystone_core::{Realm, Tick};

use super::encoder::Encoder;
use super::segments::segments;
use crate::error::InFile;
use crate::format::{Position, Records, segment_name};
use crate::{Journal, Problem, Replay, ReplayWorld, Result, Volume, Writer};

/// Rebuilds the realm that a journal ends at, and a writer that carries on from there. A volume
/// with no journal gives `None`.
///
/// It loads the last keyframe at or before `from`, or else the first there is, and replays to the
/// end, checking hashes and calling `on_step` after each tick. Only then does it cut a torn tail
/// or remove a half-made segment, so damage is an error that changes nothing. What it returns
/// is durable.
pub fn recover(
    volume: Arc<dyn Volume>,
    from: Tick,
    mut on_step: impl FnMut(&Realm),
) -> Result<Option<(Realm, Writer)>> {
    let mut stepped = false;
    recover_watching(volume, from, |world| {
        if std::mem::replace(&mut stepped, true) {
            world.realm().into_iter().for_each(&mut on_step);
        }
    })
}

/// As [`recover`], but `on_world` is shown the keyframe that it starts from too, and each tick's
/// inputs with its realm.
pub fn recover_watching(
    volume: Arc<dyn Volume>,
    from: Tick,
    mut on_world: impl FnMut(&ReplayWorld),
) -> Result<Option<(Realm, Writer)>> {
    let mut replay = match Replay::near(&Journal::on(Arc::clone(&volume)), from) {
        Ok(replay) => replay,
        Err(error) if matches!(error.problem, Problem::NoSegments) => {
            return remove_after(&*volume, None).map(|()| None).in_file(volume.path());
        }
        Err(error) => return Err(error),
    };
    replay.realm()?;
    on_world(replay.world());
    while replay.step()? {
        on_world(replay.world());
    }
    let (realm, (segment, records)) = (replay.realm()?.clone(), replay.into_records());
    let (synced, end) = (records.synced(), records.position());
    drop(records);
    let path = volume.path().join(segment_name(segment));
    make_durable(&*volume, &segment_name(segment), synced, end).in_file(path)?;
    remove_after(&*volume, Some(segment)).in_file(volume.path())?;
    let encoder = Encoder::resume(end, realm.tick())?;
    Ok(Some((realm, Writer::around(volume, segment, encoder))))
}

/// Cuts a segment at `end`, and puts on disk what follows `synced`, or else all of it.
///
/// A killed process leaves writes that can be read but are not yet on disk. A failed sync leaves
/// some that no later sync would put there, so they are written again, in place.
fn make_durable(
    volume: &dyn Volume,
    name: &str,
    synced: Option<Position>,
    end: Position,
) -> Result<(), Problem> {
    let (mut file, from, mut bytes) =
        (volume.open(name)?, synced.map_or(0, |at| at.offset), vec![]);
    let length = file.seek(SeekFrom::End(0))?;
    file.seek(SeekFrom::Start(from))?;
    file.take(end.offset - from).read_to_end(&mut bytes)?;
    if length > end.offset {
        volume.truncate(name, end.offset)?;
    }
    volume.rewrite(name, from, &bytes)?;
    volume.sync_file(name)?;

    // The cache may have let those bytes go between the replay and the second reading.
    let mut records = Records::open(volume.open(name)?, true)?;
    synced.into_iter().try_for_each(|synced| records.seek(synced))?;
    while records.next()?.is_some() {}
    match records.position() {
        position if position == end => Ok(()),
        position => Err(Problem::damaged(position.offset, "it changed while it was recovered")),
    }
}

/// Removes the half-made segment that may follow the `last` whole one.
fn remove_after(volume: &dyn Volume, last: Option<Tick>) -> Result<(), Problem> {
    for (start, _) in segments(volume)?.into_iter().filter(|&(start, _)| Some(start) > last) {
        volume.remove(&segment_name(start))?;
    }
    Ok(volume.sync_folder()?)
}
