//! Cuts a range out of a journal, as a replay that stands alone.

use std::io::Write;
use std::ops::RangeInclusive;

use waystone_core::{Event, Hash, Tick, Zone, ZoneId};

use crate::{Focus, Journal, Problem, Recorder, Replay, ReplayWorld, Result};

/// What a clip holds. A clip of one zone goes by that zone's clock and hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clipped {
    /// The tick of its first keyframe.
    pub first_tick: Tick,
    /// Its last tick.
    pub last_tick: Tick,
    /// The hash at that tick.
    pub hash: Hash,
}

/// Writes to `out` the world as it is at the start of `ticks`, and each step up to their end. The
/// journal must hold both. `watch` is shown the world after each step.
///
/// With a `zone` it keeps that zone alone, for as much of the range as the zone exists, and so no
/// chat, no loot table and nothing that predicts loot. Errors of `out` name no file.
pub fn clip(
    journal: &Journal,
    ticks: RangeInclusive<Tick>,
    zone: Option<ZoneId>,
    out: impl Write,
    watch: impl FnMut(&ReplayWorld),
) -> Result<Clipped> {
    clip_on(journal.focus()?.unwrap_or_default(), journal, ticks, zone, out, watch)
}

/// As [`clip`], and a viewer will open it on `focus`.
pub fn clip_on(
    focus: Focus,
    journal: &Journal,
    ticks: RangeInclusive<Tick>,
    zone: Option<ZoneId>,
    out: impl Write,
    mut watch: impl FnMut(&ReplayWorld),
) -> Result<Clipped> {
    let (from, to) = ticks.into_inner();
    if from > to {
        return Err(refusal(journal, format!("a clip cannot run from tick {from} back to {to}")));
    }
    let mut replay = Replay::at(journal, from)?;
    let zone = zone.or(replay.world().standalone_zone());
    let mut clipper = Clipper { journal, replay: &mut replay, to, focus, watch: &mut watch };
    match zone {
        Some(zone) => clipper.cut_zone(zone, out),
        None => clipper.cut_realm(out),
    }
}

struct Clipper<'a> {
    journal: &'a Journal,
    replay: &'a mut Replay,
    to: Tick,
    focus: Focus,
    watch: &'a mut dyn FnMut(&ReplayWorld),
}

impl Clipper<'_> {
    fn cut_realm(&mut self, out: impl Write) -> Result<Clipped> {
        let first_tick = self.replay.world().tick();
        let mut recorder = self.focused(Recorder::new(out, self.replay.realm()?)?)?;
        while self.step()? {
            self.replay.world().time().map(|time| recorder.clock(time)).transpose()?;
            recorder.record(self.replay.realm()?, self.replay.world().inputs())?;
        }
        recorder.finish()?;
        Ok(Clipped { first_tick, last_tick: self.to, hash: self.replay.world().hash() })
    }

    fn cut_zone(&mut self, id: ZoneId, out: impl Write) -> Result<Clipped> {
        // Step a standalone copy too, to check that the clip will verify. A reload can break that.
        let mut alone = self.await_zone(id)?;
        let (first_tick, seed) = (alone.tick(), self.replay.world().atlas().seed());
        let mut recorder = self.focused(Recorder::of_zone(out, seed, &alone)?)?;
        while self.step()?
            && let world = self.replay.world()
            && let Some(zone) = world.zone(id)
        {
            if let Some(inputs) = world.zone_inputs(id) {
                alone.step(inputs);
                world.time().map(|time| recorder.clock(time)).transpose()?;
                recorder.record(&alone, inputs)?;
            }
            let public =
                |zone: &Zone| (zone.island().rules(), zone.island().content().without_secrets());
            let reloaded = world.events().iter().any(|happened| happened.event == Event::Reloaded);
            if alone.hash() != zone.hash() || reloaded && public(&alone) != public(zone) {
                let tick = world.tick();
                let why = format!(
                    "the content is reloaded at tick {tick}, and a clip of one zone cannot span that"
                );
                return Err(refusal(self.journal, why));
            }
        }
        recorder.finish()?;
        Ok(Clipped { first_tick, last_tick: alone.tick(), hash: alone.hash() })
    }

    fn focused<W: Write, I>(&self, mut recorder: Recorder<W, I>) -> Result<Recorder<W, I>> {
        if self.focus != Focus::default() {
            recorder.focus(&self.focus)?;
        }
        Ok(recorder)
    }

    /// The zone, as soon as it exists.
    fn await_zone(&mut self, id: ZoneId) -> Result<Zone> {
        loop {
            if let Some(zone) = self.replay.world().zone(id) {
                return Ok(zone.clone());
            }
            if !self.step()? {
                let zones = self.replay.world().zones().take(20);
                let zones = zones.map(|zone| format!("{} ({})", zone.id(), zone.land()));
                let zones = Vec::from_iter(zones).join(", ");
                let why = format!("there is no zone {id} in these ticks; the last has {zones}");
                return Err(refusal(self.journal, why));
            }
        }
    }

    fn step(&mut self) -> Result<bool> {
        if self.replay.world().tick() == self.to {
            return Ok(false);
        }
        if !self.replay.step()? {
            return Err(self.replay.no_such_tick(self.to));
        }
        (self.watch)(self.replay.world());
        Ok(true)
    }
}

fn refusal(journal: &Journal, why: String) -> crate::Error {
    crate::Error::from(Problem::Refused(why)).in_file(journal.path())
}
