//! Cuts a range out of a journal, as a replay that stands alone.

use std::io::Write;
use std::ops::RangeInclusive;

use waystone_core::{Event, Hash, Tick, Zone, ZoneId, ZoneInput};

use crate::{Focus, Journal, Recorder, Replay, ReplayWorld, Result};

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
    crate::at_once(clip_pausing(focus, journal, ticks, zone, out, async |world| watch(world)))
}

/// As [`clip_on`], with a `watch` that may pause.
pub async fn clip_pausing(
    focus: Focus,
    journal: &Journal,
    ticks: RangeInclusive<Tick>,
    zone: Option<ZoneId>,
    out: impl Write,
    watch: impl AsyncFnMut(&ReplayWorld),
) -> Result<Clipped> {
    let (from, to) = ticks.into_inner();
    if from > to {
        return Err(journal.refusal(format!("a clip cannot run from tick {from} back to {to}")));
    }
    let mut replay = Replay::at(journal, from)?;
    let zone = zone.or(replay.world().standalone_zone());
    let mut clipper = Clipper { replay: &mut replay, to, focus, watch };
    match zone {
        Some(zone) => clipper.cut_zone(zone, out).await,
        None => clipper.cut_realm(out).await,
    }
}

/// Writes a lone zone and the inputs of its next steps, after which it should have `last_hash`.
pub fn record_steps<W: Write>(
    out: W,
    seed: u64,
    zone: &Zone,
    steps: &[Vec<ZoneInput>],
    last_hash: Hash,
) -> Result<W> {
    let (mut recorder, mut tick) = (Recorder::of_zone(out, seed, zone)?, zone.tick());
    for (number, inputs) in (1..).zip(steps) {
        tick = tick.next();
        recorder.append(tick, inputs, (number == steps.len()).then_some(last_hash))?;
    }
    recorder.finish()
}

struct Clipper<'a, F> {
    replay: &'a mut Replay,
    to: Tick,
    focus: Focus,
    watch: F,
}

impl<F: AsyncFnMut(&ReplayWorld)> Clipper<'_, F> {
    async fn cut_realm(&mut self, out: impl Write) -> Result<Clipped> {
        let first_tick = self.replay.world().tick();
        let mut recorder = self.focused(Recorder::new(out, self.replay.realm()?)?)?;
        while self.step().await? {
            self.replay.world().time().map(|time| recorder.clock(time)).transpose()?;
            recorder.record(self.replay.realm()?, self.replay.world().inputs())?;
        }
        recorder.finish()?;
        Ok(Clipped { first_tick, last_tick: self.to, hash: self.replay.world().hash() })
    }

    async fn cut_zone(&mut self, id: ZoneId, out: impl Write) -> Result<Clipped> {
        // Step a standalone copy too, to check that the clip will verify. A reload can break that.
        let mut alone = self.await_zone(id).await?;
        let (first_tick, seed) = (alone.tick(), self.replay.world().atlas().seed());
        let mut recorder = self.focused(Recorder::of_zone(out, seed, &alone)?)?;
        while self.step().await?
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
                return Err(self.replay.journal().refusal(why));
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
    async fn await_zone(&mut self, id: ZoneId) -> Result<Zone> {
        loop {
            if let Some(zone) = self.replay.world().zone(id) {
                return Ok(zone.clone());
            }
            if !self.step().await? {
                let zones = self.replay.world().zones().take(20);
                let zones = zones.map(|zone| format!("{} ({})", zone.id(), zone.land()));
                let zones = Vec::from_iter(zones).join(", ");
                let why = format!("there is no zone {id} in these ticks; the last has {zones}");
                return Err(self.replay.journal().refusal(why));
            }
        }
    }

    async fn step(&mut self) -> Result<bool> {
        if self.replay.world().tick() == self.to {
            return Ok(false);
        }
        if !self.replay.step()? {
            return Err(self.replay.no_such_tick(self.to));
        }
        (self.watch)(self.replay.world()).await;
        Ok(true)
    }
}
