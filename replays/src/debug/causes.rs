//! What lies behind a change: that tick's events and inputs, what led up to them, and a monster's rules.

use std::collections::BTreeMap;

use serde::Serialize;
use waystone_core::{
    Cause, Event, EventKind, Input, MonsterId, PlayerId, Tick, Ticks, UnitId, Verdict, Zone,
};

use super::{Change, UnitKey, unit_key};
use crate::scenario::{Speller, as_input, giver};
use crate::text::printable;
use crate::{Line, ReplayWorld};

/// How long before a change its causes are looked for.
pub(super) const LEAD: Ticks = Ticks::from_millis(5_000);

/// An input, in the words of a scenario.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Given {
    /// When it counted.
    pub tick: Tick,
    /// Such as `alice cast thrust`.
    pub text: String,
    /// Whether it is keys that were pressed earlier, and were still down.
    pub held: bool,
}

/// What became of one of a monster's rules in one tick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RuleVerdict {
    /// Its place among the monster's rules, from 1.
    pub rule: usize,
    /// The rule, in TOML.
    pub text: String,
    /// Whether it fired.
    pub fired: bool,
    /// That, or why it was passed over.
    pub verdict: String,
}

/// The last event of each kind by each unit that may lead to a later one, with the inputs behind it.
#[derive(Default)]
pub(super) struct Causes(BTreeMap<(UnitKey, EventKind), (Tick, Event, Inputs)>);

/// Each says whether it is keys that were held from before.
type Inputs = Vec<(Input, bool)>;

/// The kind of event by the same actor that `event` follows from.
fn forerunner(event: &Event) -> Option<EventKind> {
    use Event::*;
    match event {
        Hit { .. } | Missed { .. } | StatusApplied { .. } | Shoved { .. } | Thrown { .. } => {
            Some(EventKind::Swung)
        }
        Made { cause: Cause::Loot, .. } => Some(EventKind::Died),
        Made { cause: Cause::Crafted | Cause::Gathered, .. } | Built { .. } => {
            Some(EventKind::WorkBegan)
        }
        Arrived { .. } => Some(EventKind::Travelled),
        _ => None,
    }
}

impl Causes {
    /// Call after each step, and after any [`Self::explain`] of it.
    pub(super) fn follow(&mut self, world: &ReplayWorld) {
        use EventKind::{Died, Swung, Travelled, WorkBegan};
        for happened in world.events() {
            let (event, kind) = (&happened.event, happened.event.kind());
            if let (Swung | Died | Travelled | WorkBegan, Some(actor)) = (kind, event.roles().actor)
            {
                let player = actor.player().filter(|_| kind != Died);
                let inputs = player.map(|id| inputs_or_keys(world, id)).unwrap_or_default();
                self.0.insert(
                    (unit_key(happened.zone, actor), kind),
                    (world.tick(), event.clone(), inputs),
                );
            }
        }
    }

    /// Fills in what the last step did to `unit`. If it `has_moved`, the keys that it holds count.
    pub(super) fn explain(
        &self,
        world: &ReplayWorld,
        (zone, unit): (&Zone, UnitId),
        has_moved: bool,
        change: &mut Change,
    ) {
        let (now, mut players) = (world.tick(), Vec::from_iter(unit.player()));
        let (mut inputs, mut earlier) = (Vec::new(), BTreeMap::new());
        for happened in world.events() {
            let (roles, key) = (happened.event.roles(), |it| unit_key(happened.zone, it));
            let is_about_it = roles.units().any(|it| key(it) == unit_key(Some(zone.id()), unit));
            if is_about_it || happened.event == Event::Reloaded {
                change.events.push(Line::new(world, happened));
                players.extend(roles.actor.and_then(UnitId::player));
                let cause = roles.actor.map(key).zip(forerunner(&happened.event));
                let cause = cause.and_then(|cause| self.0.get_key_value(&cause));
                let cause = cause.filter(|(_, it)| now.since(it.0) <= LEAD);
                earlier.extend(cause.map(|(key, it)| ((it.0, key), (it, happened.zone))));
            }
        }
        for ((tick, event, given), zone) in earlier.into_values() {
            let line = Line::new(world, &waystone_core::RealmEvent { zone, event: event.clone() });
            let time = line
                .time
                .map(|time| time - std::time::Duration::from_millis(now.since(*tick).to_millis()));
            change.earlier.push(Line { tick: *tick, time, ..line });
            inputs.extend(given.iter().cloned().map(|it| (*tick, it)));
        }
        players.sort_unstable();
        players.dedup();
        for id in players {
            let is_moving = has_moved && unit == UnitId::Player(id);
            let given = if is_moving { inputs_or_keys(world, id) } else { inputs_of(world, id) };
            inputs.extend(given.into_iter().map(|it| (now, it)));
        }
        let speller = Speller {
            content: world.atlas().content(),
            name: &|id| world.name(id),
            zone_of: &|id| world.zone_of(id),
        };
        let words =
            |input: &Input| printable(speller.line(input).unwrap_or_else(|| speller.gist(input)));
        change.inputs = inputs
            .iter()
            .map(|&(tick, (ref input, held))| Given { tick, text: words(input), held })
            .collect();
        change.rules = unit.monster().map(|id| verdicts(zone, id)).unwrap_or_default();
    }
}

/// The last step's inputs from or for a player.
fn inputs_of(world: &ReplayWorld, player: PlayerId) -> Inputs {
    let alone = world.standalone_zone().and_then(|id| Some((id, world.zone_inputs(id)?)));
    let alone = alone
        .into_iter()
        .flat_map(|(id, inputs)| inputs.iter().filter_map(move |it| as_input(id, it)));
    let is_theirs = |input: &Input| giver(input) == Some(player);
    let theirs =
        world.inputs().iter().filter(|it| is_theirs(it)).cloned().chain(alone.filter(is_theirs));
    theirs.map(|input| (input, false)).collect()
}

fn inputs_or_keys(world: &ReplayWorld, player: PlayerId) -> Inputs {
    let mut inputs = inputs_of(world, player);
    let keys =
        world.zone_of(player).and_then(|zone| zone.intent(player)).filter(|_| inputs.is_empty());
    inputs.extend(keys.map(|intent| (Input::Intent(player, intent), true)));
    inputs
}

/// The rules that were set off in the last step. The rest were only looked at.
pub(super) fn set_off(zone: &Zone) -> Vec<(usize, Verdict)> {
    let verdicts = zone.verdicts().iter().copied();
    verdicts.filter(|(_, it)| !matches!(it, Verdict::OtherPhase(_) | Verdict::Resting(_))).collect()
}

fn verdicts(zone: &Zone, id: MonsterId) -> Vec<RuleVerdict> {
    let rules = zone.monster(id).map_or(&[][..], |(_, kind)| &kind.rules);
    let judge = |(index, rule)| {
        let own = || zone.verdicts().iter().filter(|it| it.0 == index).map(|it| it.1);
        let fired = own().any(|it| it == Verdict::Fired);
        let verdict = match own().next() {
            _ if fired => "fired".into(),
            Some(Verdict::Unlucky) => "set off, and lost its chance".into(),
            Some(Verdict::Unmet(refusal)) => {
                format!(
                    "set off, without what it needs ({})",
                    refusal.words(zone.island().content())
                )
            }
            Some(Verdict::Capped) => "set off, when the zone had done all that a tick may".into(),
            Some(Verdict::OtherPhase(phase)) => format!("not for phase {phase}"),
            Some(Verdict::Resting(None)) => "spent for this fight".into(),
            Some(Verdict::Resting(Some(until))) => {
                format!(
                    "cooling down for {} s more",
                    until.since(zone.tick()).to_millis() as f64 / 1e3
                )
            }
            _ => "not set off".into(),
        };
        let text = printable(waystone_content::rule_text(rule));
        RuleVerdict { rule: index + 1, text, fired, verdict: printable(verdict) }
    };
    rules.iter().enumerate().map(judge).collect()
}
