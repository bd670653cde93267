//! A watchpoint that runs backwards: it replays from one keyframe after another, newest first.

use std::collections::VecDeque;
use std::time::SystemTime;

use waystone_core::{Tick, Verdict, Word};

use super::causes::{Causes, LEAD, set_off};
use super::{Given, RuleVerdict, Subject, Value};
use crate::text::printable;
use crate::{Error, Journal, Line, Replay, ReplayWorld, Result};

/// With no `from`, it looks back at least this far.
const LEAST_REACH: u64 = 1_200;
/// And further while the ticks, times the players and this many more, come to less than the budget.
const IDLE_COST: u64 = 20;
const BUDGET: u64 = 250_000;
/// The fields for which a rule that is set off counts as a change.
const DECISIONS: [&str; 4] = ["decision", "mind", "rule", "rules"];

/// What to ask [`why`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// The unit, as [`Subject::named`] takes it.
    pub unit: String,
    /// Its zone's number or land, if several monsters have that name.
    pub zone: Option<Word>,
    /// The field of its `dossier`, as [`Value::find`] takes it.
    pub field: String,
    /// The last tick to look at.
    pub tick: Tick,
    /// The first. With none, it looks back a minute, further in a small world, and on until it finds a change.
    pub from: Option<Tick>,
    /// The most changes to find.
    pub limit: usize,
}

impl Question {
    /// The last hundred changes at most, up to `tick`.
    pub fn new(unit: impl Into<String>, field: impl Into<String>, tick: Tick) -> Self {
        Self { unit: unit.into(), zone: None, field: field.into(), tick, from: None, limit: 100 }
    }
}

/// What [`why`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The unit's name.
    pub unit: String,
    /// The value at the tick that was asked about, in words.
    pub words: String,
    /// The same, as JSON.
    pub value: serde_json::Value,
    /// Newest first.
    pub changes: Vec<Change>,
    /// Every change from this tick on is listed.
    pub from: Tick,
    /// Whether the journal has ticks before that.
    pub has_earlier: bool,
    /// The first divergence that was met, if the journal does not replay as it was recorded.
    pub divergence: Option<Error>,
}

/// One change of a value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The tick that made it.
    pub tick: Tick,
    /// When that was, if the journal has a clock.
    pub time: Option<SystemTime>,
    /// The value before. It is null if the unit had just come into the world.
    pub from: serde_json::Value,
    /// The value after.
    pub to: serde_json::Value,
    /// What differs, in words.
    pub text: String,
    /// That tick's events about the unit.
    pub events: Vec<Line>,
    /// What led to those in the five seconds before, such as the swing that a blow belongs to.
    pub earlier: Vec<Line>,
    /// The inputs behind both.
    pub inputs: Vec<Given>,
    /// For a monster, the rules that fired, and for its `decision` all the rest too.
    pub rules: Vec<RuleVerdict>,
}

/// Finds when a value changed, from what to what, and what did it. `watch` is shown the world after
/// each step, and gives the search up by returning false.
pub fn why(
    journal: &Journal,
    question: &Question,
    mut watch: impl FnMut(&ReplayWorld) -> bool,
) -> Result<Answer> {
    crate::at_once(why_pausing(journal, question, async |world| watch(world)))
}

/// As [`why`], with a `watch` that may pause.
pub async fn why_pausing(
    journal: &Journal,
    question: &Question,
    mut watch: impl AsyncFnMut(&ReplayWorld) -> bool,
) -> Result<Answer> {
    let refuse = |why: String| journal.refusal(why);
    let (mut replay, mut divergence) = (Replay::near(journal, question.tick)?, None);
    while replay.world().tick() < question.tick && step(&mut replay, &mut divergence)? {}
    let world = replay.world();
    if world.tick() != question.tick {
        return Err(replay.no_such_tick(question.tick));
    }
    let subject = Subject::named(world, &question.unit, question.zone).map_err(refuse)?;
    let mut watchpoint = Watchpoint::new(subject, question);
    let value = watchpoint.read(world).map_err(refuse)?.unwrap_or_default();
    let located = subject.locate(world);
    let (unit, words, value) = world.narrate(located.map(|it| it.0.id()), |narrator| {
        let unit = located.map_or(question.unit.clone(), |(_, unit)| narrator.unit(unit));
        (printable(unit), value.words(narrator), value.json(narrator))
    });
    let reach = (BUDGET / (world.players().len() as u64 + IDLE_COST)).max(LEAST_REACH);

    let (mut changes, mut to) = (Vec::<Change>::new(), question.tick);
    let (from, has_earlier) = loop {
        // Each stretch starts early, so that what led up to its first changes is seen too.
        let is_first = replay.rewind(Tick(to.0.saturating_sub(u64::from(LEAD.0) + 1)))?;
        let start = replay.world().tick();
        let first = if is_first { start } else { start + LEAD }.next();
        let from = first.max(question.from.unwrap_or_default());
        watchpoint.begin(replay.world(), question.limit - changes.len()).map_err(refuse)?;
        while replay.world().tick() < to {
            if let Subject::Monster(zone, id) = subject {
                replay.trace(zone, id);
            }
            if !step(&mut replay, &mut divergence)? || !watch(replay.world()).await {
                return Err(refuse("the search was given up".into()));
            }
            watchpoint.follow(replay.world(), from).map_err(refuse)?;
        }
        changes.extend(watchpoint.found.drain(..).rev());
        let has_gone_far = match question.from {
            Some(wanted) => from <= wanted,
            None => !changes.is_empty() && question.tick.0 - from.0 >= reach,
        };
        if changes.len() >= question.limit {
            break (changes.last().map_or(from, |last| last.tick), true);
        } else if is_first || has_gone_far {
            break (from, !is_first || from > first);
        }
        to = Tick(from.0 - 1);
    };
    watchpoint.finish(&unit).map_err(refuse)?;
    Ok(Answer { unit, words, value, changes, from, has_earlier, divergence })
}

/// Says whether there was more to play.
fn step(replay: &mut Replay, divergence: &mut Option<Error>) -> Result<bool> {
    replay.step().or_else(|error| error.keep_if_divergence(divergence).map(|()| true))
}

/// Watches one value through a stretch of ticks.
struct Watchpoint<'a> {
    subject: Subject,
    field: &'a str,
    is_decision: bool,
    /// Whether the unit has been in a zone.
    has_seen_unit: bool,
    /// Whether it has had the field.
    has_seen_field: bool,
    /// None while the unit is not in the world.
    last: Option<Value>,
    last_verdicts: Vec<(usize, Verdict)>,
    causes: Causes,
    found: VecDeque<Change>,
    /// How many of the latest changes `found` keeps.
    room: usize,
}

impl<'a> Watchpoint<'a> {
    fn new(subject: Subject, question: &'a Question) -> Self {
        let field = question.field.trim();
        let is_decision = DECISIONS.iter().any(|it| it.eq_ignore_ascii_case(field));
        let field =
            if is_decision && !field.eq_ignore_ascii_case("mind") { DECISIONS[0] } else { field };
        Self {
            subject,
            field,
            is_decision,
            has_seen_unit: false,
            has_seen_field: false,
            last: None,
            last_verdicts: Vec::new(),
            causes: Causes::default(),
            found: VecDeque::new(),
            room: 0,
        }
    }

    /// The value, if the unit is in a zone. A field that it cannot have is an error.
    fn read(&mut self, world: &ReplayWorld) -> Result<Option<Value>, String> {
        let Some(dossier) = self.subject.dossier(world) else { return Ok(None) };
        let head = self.field.split('.').next().unwrap_or_default();
        if !std::mem::replace(&mut self.has_seen_unit, true) && dossier.find(head).is_none() {
            let names =
                dossier.children().filter(|(name, it)| **it != Value::Nothing || name == "target");
            return Err(format!(
                "there is no field `{}`; there are {}, and what is inside those, as in `items.bone`",
                printable(head),
                Vec::from_iter(names.map(|(name, _)| name)).join(", ")
            ));
        }
        let value = dossier.find(self.field);
        self.has_seen_field |= value.is_some();
        // A row that is empty says no more than one that is not there.
        let is_empty = |it: &Value| {
            matches!(it, Value::List(_) | Value::Fields(_)) && it.children().next().is_none()
        };
        Ok(Some(value.filter(|it| !is_empty(it)).cloned().unwrap_or_default()))
    }

    fn begin(&mut self, world: &ReplayWorld, room: usize) -> Result<(), String> {
        (self.last, self.causes, self.room) = (self.read(world)?, Causes::default(), room);
        Ok(())
    }

    /// Call after each step. Changes before `from` are not kept.
    fn follow(&mut self, world: &ReplayWorld, from: Tick) -> Result<(), String> {
        match (self.subject.locate(world), self.read(world)?) {
            (None, _) => self.last = None,
            // A traveller is in no zone for a tick.
            (_, None) => {}
            (Some((zone, unit)), Some(value)) => {
                let verdicts = if self.is_decision && world.zone_inputs(zone.id()).is_some() {
                    set_off(zone)
                } else {
                    Vec::new()
                };
                // A rule that lacks what it needs is set off again in every tick.
                let has_decided = verdicts
                    .iter()
                    .any(|it| it.1 == Verdict::Fired || !self.last_verdicts.contains(it));
                let before = self.last.take().unwrap_or_default();
                if world.tick() >= from && (has_decided || before != value) {
                    let mut change = world.narrate(Some(zone.id()), |narrator| Change {
                        tick: world.tick(),
                        time: world.time(),
                        from: before.json(narrator),
                        to: value.json(narrator),
                        text: describe(&before, &value, |it| it.words(narrator)),
                        ..Change::default()
                    });
                    let has_moved = matches!(value, Value::Metres(_) | Value::Angle(_))
                        || value.find("x").is_some();
                    self.causes.explain(world, (zone, unit), has_moved, &mut change);
                    change.rules.retain(|rule| self.is_decision || rule.fired);
                    self.found.push_back(change);
                    self.found.drain(..self.found.len().saturating_sub(self.room));
                }
                (self.last, self.last_verdicts) = (Some(value), verdicts);
            }
        }
        self.causes.follow(world);
        Ok(())
    }

    fn finish(&self, unit: &str) -> Result<(), String> {
        match (self.has_seen_unit, self.has_seen_field) {
            (false, _) => Err(format!("no player or monster called `{unit}` is in these ticks")),
            (_, false) => {
                Err(format!("{unit} has no `{}` in any of these ticks", printable(self.field)))
            }
            _ => Ok(()),
        }
    }
}

fn describe(before: &Value, after: &Value, words: impl Fn(&Value) -> String) -> String {
    let parts = before.differences(after).into_iter().map(|(path, from, to)| {
        format!("{path} {} -> {}", words(from), words(to)).trim_start().to_owned()
    });
    let text = Vec::from_iter(parts).join("; ");
    if text.is_empty() { format!("still {}", words(after)) } else { text }
}
