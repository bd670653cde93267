//! Finds a character as they were at an earlier tick, by replaying the journal. It takes long, so
//! it runs on a thread of its own.

use std::time::{Duration, Instant};

use net_store::name_key;
use waystone_core::{Character, Event, Name, Tick};
use waystone_replay::{Journal, Replay};

use crate::engine::Past;

/// How long to search. It leaves the command time to finish before its sender gives up.
const MOST_TIME: Duration = Duration::from_secs(45);

/// The character of this name at `tick`, or as they had last left this world before it.
pub(super) fn find(journal: &Journal, name: Name, tick: Tick) -> Result<Past, String> {
    let (deadline, key) = (Instant::now() + MOST_TIME, name_key(name.0.as_str()).ok());
    let is_meant = |name: Name| name_key(name.0.as_str()).ok() == key;
    let (mut from, mut end) = (tick, tick);
    loop {
        let replay = Replay::near(journal, from).map_err(|error| error.to_string())?;
        let start = replay.world().tick();
        if start > tick {
            return Err(format!("the journal no longer has tick {tick}: it begins at {start}"));
        }
        if let Some((seen, character)) =
            search(replay, end, &is_meant).map_err(|error| error.to_string())?
        {
            return Ok(Past::new(tick, seen, character.sheet));
        }
        if start > from || start == Tick(0) || Instant::now() > deadline {
            return Err(format!(
                "{name} was not in this world from tick {start} to {tick}: \
                 name a tick at which they were, which `waystone-replay events` shows"
            ));
        }
        // A keyframe has no events, so its own tick is played again from the keyframe before.
        (from, end) = (Tick(start.0 - 1), start);
    }
}

/// Plays up to `end`, and returns the last that was seen of the character.
fn search(
    mut replay: Replay,
    end: Tick,
    is_meant: &impl Fn(Name) -> bool,
) -> waystone_replay::Result<Option<(Tick, Character)>> {
    let mut left = None;
    while replay.world().tick() < end && replay.step()? {
        for happened in replay.world().events() {
            if let Event::Left { character, .. } = &happened.event
                && is_meant(character.sheet.name)
            {
                left = Some((replay.world().tick(), Character::clone(character)));
            }
        }
    }
    let realm = replay.realm()?;
    let online = realm.players().iter().find(|&&player| realm.name(player).is_some_and(is_meant));
    let online = online.and_then(|&player| realm.character(player));
    Ok(online.map(|character| (realm.tick(), character)).or(left))
}
