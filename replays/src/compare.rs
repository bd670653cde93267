//! Finds the first tick at which two journals differ.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use serde::Serialize;
use waystone_core::{Hash, Tick, ZoneId};

use crate::text::printable;
use crate::{Difference, Error, Journal, Replay, ReplayWorld, Result};

/// How two journals compare over the ticks that both hold.
#[derive(Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The ticks that were compared. If anything differs, it is at the last of them.
    pub ticks: RangeInclusive<Tick>,
    /// Every field that differs there.
    pub differences: Vec<Difference>,
    /// The inputs of that tick that only the first journal has, and only the second, as JSON.
    pub inputs: [Vec<String>; 2],
    /// For each journal that does not replay as it was recorded, the first sign of it.
    pub divergences: Vec<Error>,
}

/// Replays two journals side by side until they differ. A realm is compared with a zone alone by
/// its zone of that id, on that zone's clock. `watch` is shown the first at each tick compared.
///
/// A keyframe counts as it was recorded, so two machines that went different ways on the same
/// inputs show it there.
pub fn compare(
    left: &Journal,
    right: &Journal,
    mut watch: impl FnMut(&ReplayWorld),
) -> Result<Comparison> {
    let starts = [Replay::open(left)?, Replay::open(right)?];
    let zone = starts.iter().find_map(|start| start.world().standalone_zone());
    let first = starts.map(|start| clock(start.world(), zone)).into_iter().flatten().max();
    let first = first.unwrap_or_default();
    let mut sides = [Side::near(left, first)?, Side::near(right, first)?];
    let mut compared: Option<RangeInclusive<Tick>> = None;
    let (differences, inputs) = loop {
        let [ours, theirs] = sides.each_ref().map(|side| side.replay.world());
        let order = clock(ours, zone).cmp(&clock(theirs, zone));
        if let Some(now) = clock(ours, zone).filter(|_| order == Ordering::Equal) {
            let start = compared.map_or(now, |ticks| *ticks.start());
            compared = Some(start..=now);
            watch(ours);
            if fingerprint(ours, zone) != fingerprint(theirs, zone) {
                let known = start < now;
                let inputs =
                    if known { unshared_inputs(ours, theirs, zone) } else { Default::default() };
                break (ours.diff(theirs), inputs);
            }
        }
        if !sides[usize::from(order == Ordering::Greater)].step()? {
            break Default::default();
        }
    };
    let ticks = compared.ok_or_else(|| {
        let other = printable(right.path().display());
        let what = zone.map_or("tick".into(), |zone| format!("tick of zone {zone}"));
        left.refusal(format!("it shares no {what} with {other}"))
    })?;
    let divergences = sides.into_iter().filter_map(|side| side.divergence).collect();
    Ok(Comparison { ticks, differences, inputs, divergences })
}

struct Side {
    replay: Replay,
    divergence: Option<Error>,
}

impl Side {
    fn near(journal: &Journal, tick: Tick) -> Result<Self> {
        Ok(Self { replay: Replay::near(journal, tick)?, divergence: None })
    }

    /// Plays a tick, and takes in the keyframe that follows it, if there is one.
    fn step(&mut self) -> Result<bool> {
        let stepped = self.replay.step();
        let more = self.tolerate_divergence(stepped)?;
        let read = self.replay.read_ahead();
        self.tolerate_divergence(read).and(Ok(more))
    }

    fn tolerate_divergence(&mut self, result: Result<bool>) -> Result<bool> {
        result.or_else(|error| error.keep_if_divergence(&mut self.divergence).and(Ok(true)))
    }
}

/// The time in `zone`, or else in the whole world. There is none before the zone is made.
fn clock(world: &ReplayWorld, zone: Option<ZoneId>) -> Option<Tick> {
    zone.map_or(Some(world.tick()), |zone| Some(world.zone(zone)?.tick()))
}

fn fingerprint(world: &ReplayWorld, zone: Option<ZoneId>) -> Option<Hash> {
    zone.map_or(Some(world.hash()), |zone| Some(world.zone(zone)?.hash()))
}

fn unshared_inputs(
    left: &ReplayWorld,
    right: &ReplayWorld,
    zone: Option<ZoneId>,
) -> [Vec<String>; 2] {
    fn only<I: PartialEq + Serialize>(ours: &[I], theirs: &[I]) -> Vec<String> {
        let odd = ours.iter().filter(|input| !theirs.contains(input)).take(20);
        odd.filter_map(|input| serde_json::to_string(input).ok()).map(printable).collect()
    }
    [(left, right), (right, left)].map(|(ours, theirs)| match zone {
        Some(id) => only(
            ours.zone_inputs(id).unwrap_or_default(),
            theirs.zone_inputs(id).unwrap_or_default(),
        ),
        None => only(ours.inputs(), theirs.inputs()),
    })
}
