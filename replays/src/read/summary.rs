//! `verify` and `info`, which replay a whole journal.

use std::collections::BTreeSet;
use std::time::SystemTime;

use waystone_core::{Event, Hash, Name, Rules, Tick, ZoneId};

use crate::{Ending, Journal, Replay, ReplayWorld, Result};

/// What a sound journal replays to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The tick of its first keyframe.
    pub first_tick: Tick,
    /// The last tick in a whole record.
    pub last_tick: Tick,
    /// The hash at that tick.
    pub hash: Hash,
    /// Where and how it stops.
    pub ending: Ending,
}

/// Replays a whole journal, checking every hash and keyframe. `watch` is shown the world at the
/// first tick and after each step.
pub fn verify(journal: &Journal, watch: impl FnMut(&ReplayWorld)) -> Result<Verified> {
    play_out(&mut Replay::open(journal)?, watch, Err)
}

impl Replay {
    /// Plays to the end as [`verify`] does, but past divergences, and returns the first of those.
    pub(crate) fn play_through(
        &mut self,
        watch: impl FnMut(&ReplayWorld),
    ) -> Result<(Verified, Option<crate::Error>)> {
        let mut first = None;
        Ok((play_out(self, watch, |error| error.keep_if_divergence(&mut first))?, first))
    }

    /// What it has verified, once it has played to the end.
    pub(super) fn verified_from(&self, first_tick: Tick) -> Verified {
        let (last_tick, hash) = (self.world().tick(), self.world().hash());
        Verified { first_tick, last_tick, hash, ending: self.ending() }
    }
}

pub(super) fn play_out(
    replay: &mut Replay,
    mut watch: impl FnMut(&ReplayWorld),
    mut on_error: impl FnMut(crate::Error) -> Result<()>,
) -> Result<Verified> {
    let first_tick = replay.world().tick();
    watch(replay.world());
    loop {
        match replay.step() {
            Ok(true) => {}
            Ok(false) => break,
            Err(error) => on_error(error)?,
        }
        watch(replay.world());
    }
    Ok(replay.verified_from(first_tick))
}

/// What a journal holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Info {
    /// The number of its format.
    pub format: u16,
    /// The rules that it starts under.
    pub rules: Rules,
    /// The world's seed.
    pub seed: u64,
    /// The hash of the content that it starts with.
    pub content: Hash,
    /// Its zone, if it is of one alone.
    pub zone: Option<ZoneId>,
    /// Everyone who was ever online in it.
    pub players: BTreeSet<Name>,
    /// The most who were online at once.
    pub players_peak: usize,
    /// Its ticks, its last hash and its ending.
    pub extent: Verified,
    /// When the first and the last of its ticks that have a clock were played.
    pub times: Option<(SystemTime, SystemTime)>,
    /// The first divergence, if it does not replay as it was recorded.
    pub divergence: Option<crate::Error>,
}

/// Replays a whole journal to describe it. `watch` is as for [`verify`].
pub fn info(journal: &Journal, mut watch: impl FnMut(&ReplayWorld)) -> Result<Info> {
    let mut replay = Replay::open(journal)?;
    let (header, start) = (replay.header(), replay.world());
    let content = start.atlas().content_hash();
    let zone = start.standalone_zone();
    let mut players = BTreeSet::from_iter(start.players().iter().filter_map(|&id| start.name(id)));
    let (mut players_peak, mut times) = (0, None::<(SystemTime, _)>);
    let count = |world: &ReplayWorld| {
        times = world.time().map(|now| (times.map_or(now, |it| it.0), now)).or(times);
        players_peak = players_peak.max(world.players().len());
        players.extend(world.events().iter().filter_map(|happened| match happened.event {
            Event::Arrived { player, .. } => world.name(player),
            _ => None,
        }));
        watch(world);
    };
    let (extent, divergence) = replay.play_through(count)?;
    let (format, rules, seed) = (header.format, header.rules, header.seed);
    Ok(Info {
        format,
        rules,
        seed,
        content,
        zone,
        players,
        players_peak,
        extent,
        times,
        divergence,
    })
}
