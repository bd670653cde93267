//! Parses a scenario's lines into timed steps.

use std::ops::Range;
use std::sync::Arc;

use waystone_content::Diagnostic;
use waystone_core::{Name, Rules, Tick};

use super::actions;
use super::conditions::Condition;
use super::pattern::{Names, Pattern};
use super::roster::Roster;
use super::runner::Action;
use super::words::{Parsed, Words};

/// Players join on this tick, so that what they do can start on the next.
const JOINING: u64 = 1;
/// Reading stops after this many faults, as the rest would not be shown.
const MOST_DIAGNOSTICS: usize = 200;
/// The most lines that all of a scenario's `repeat`s may come to.
const MOST_REPEATED: usize = 500_000;

#[derive(Default)]
pub(super) struct Script {
    /// In order of time, and then as written.
    pub(super) timeline: Vec<Sequence>,
    /// What must hold at no tick, and its line's bytes.
    pub(super) nevers: Vec<(Condition, Range<usize>)>,
    pub(super) patterns: Vec<Pattern>,
    pub(super) end: Option<Tick>,
    /// Whether a line that cannot be played is skipped.
    pub(super) is_lenient: bool,
}

/// A line with a time, and the `then` lines that follow it.
pub(super) struct Sequence {
    pub(super) tick: Tick,
    pub(super) steps: Vec<Arc<Step>>,
    /// Whether it ends in a `then` line, which is played out before the scenario ends.
    pub(super) ends_in_then: bool,
}

impl Sequence {
    fn new(tick: u64, steps: Vec<Arc<Step>>) -> Self {
        Self { tick: Tick(tick), steps, ends_in_then: false }
    }
}

/// One line that does or expects something.
pub(super) struct Step {
    pub(super) bytes: Range<usize>,
    pub(super) what: What,
    /// Whether it has `then` in place of a time.
    pub(super) is_then: bool,
}

pub(super) enum What {
    /// With the player who does it.
    Do(Action, Option<Name>),
    Expect(Condition),
}

/// The `seed` and `rules` lines are parsed first, because other lines are checked against the lands
/// that they generate.
pub(super) fn world(
    lines: &[Words<'_>],
    diagnostics: &mut Vec<Diagnostic>,
) -> (u64, Option<Rules>) {
    let (mut seed, mut rules) = (None, None);
    for mut words in lines.iter().cloned() {
        if words.eat("seed") {
            diagnostics
                .extend(once(&mut words, &mut seed, |words| words.number(0..=u64::MAX)).err());
        } else if words.eat("rules") {
            let read = |words: &mut Words<'_>| {
                words.word("a number")?.parse::<Rules>().map_err(|why| words.error(why.to_string()))
            };
            diagnostics.extend(once(&mut words, &mut rules, read).err());
        }
    }
    (seed.unwrap_or(1), rules)
}

fn once<T>(
    words: &mut Words<'_>,
    value: &mut Option<T>,
    read: impl FnOnce(&mut Words<'_>) -> Parsed<T>,
) -> Parsed<()> {
    if value.is_some() {
        return Err(words.error("this is repeated"));
    }
    *value = Some(read(words)?);
    words.finish()
}

impl Script {
    pub(super) fn read(
        lines: &[Words<'_>],
        roster: Roster<'_>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let (script, first_act) = (Self::default(), JOINING + u64::from(roster.recorded.is_none()));
        let mut reader = Reader {
            roster,
            script,
            first_act,
            time: Some(0),
            open: None,
            repeat: None,
            repeated: 0,
        };
        for line in lines {
            if diagnostics.len() < MOST_DIAGNOSTICS {
                diagnostics.extend(reader.line(&mut line.clone()).err());
            }
        }
        let Reader { roster, mut script, repeat, .. } = reader;
        // Only now, since a pattern may name a player of a line below.
        if !script.patterns.is_empty() {
            let names = Names::of(roster.content, roster.names.keys().copied());
            script.patterns.iter_mut().for_each(|it| it.learn_names(roster.atlas, &names));
        }
        diagnostics
            .extend(repeat.map(|it| Diagnostic::new(it.bytes, "this `repeat` has no `done`")));
        script.timeline.retain(|sequence| !sequence.steps.is_empty());
        script.timeline.sort_by_key(|sequence| sequence.tick);
        let late = script
            .end
            .and_then(|end| Some((end, script.timeline.iter().find(|it| it.tick > end)?)));
        if let Some((end, late)) = late {
            let why = format!("this is at tick {}, after the end at tick {end}", late.tick);
            diagnostics.push(Diagnostic::new(late.steps[0].bytes.clone(), why));
        }
        if lines.is_empty() {
            diagnostics
                .push(Diagnostic::new(0..0, "the scenario is empty; start with `player alice`"));
        }
        script
    }
}

struct Reader<'a> {
    roster: Roster<'a>,
    script: Script,
    /// The first tick on which anyone acts. A branch has its players from the start.
    first_act: u64,
    /// The time of the last line that did something, unless that was a `then`.
    time: Option<u64>,
    /// The sequence that a `then` line joins.
    open: Option<usize>,
    repeat: Option<Repeat>,
    repeated: usize,
}

struct Repeat {
    bytes: Range<usize>,
    times: usize,
    /// Its first step, in the open sequence.
    first: usize,
}

type Heading = fn(&mut Reader<'_>, &mut Words<'_>) -> Parsed<()>;

const HEADINGS: [(&str, Heading); 11] = [
    ("state", |_, words| words.word("some base64").map(drop)),
    ("seed", |_, words| Ok(_ = words.text())),
    ("rules", |_, words| Ok(_ = words.text())),
    ("player", |reader, words| {
        let what = What::Do(reader.roster.add(words)?, None);
        let steps = vec![Arc::new(Step { bytes: words.bytes(), what, is_then: false })];
        reader.script.timeline.push(Sequence::new(JOINING, steps));
        Ok(())
    }),
    ("end", |reader, words| {
        once(words, &mut reader.script.end, |words| words.time(reader.time).map(Tick))
    }),
    ("game", |_, _| Ok(())),
    ("then", |reader, words| {
        reader.time = None;
        let step = reader.step(words)?;
        reader.sequence().push(step);
        Ok(())
    }),
    ("repeat", |reader, words| {
        if reader.repeat.is_some() {
            return Err(words.error("one `repeat` cannot be inside another"));
        }
        reader.repeat =
            Some(Repeat { bytes: words.bytes(), times: 1, first: reader.sequence().len() });
        let times = words.number(1..=MOST_REPEATED)?;
        reader.repeat.iter_mut().for_each(|repeat| repeat.times = times);
        Ok(())
    }),
    ("done", |reader, words| {
        let Repeat { times, first, .. } =
            reader.repeat.take().ok_or_else(|| words.error("there is no `repeat` above this"))?;
        let lap = reader.sequence().split_off(first);
        reader.repeated += lap.len() * times;
        if reader.repeated > MOST_REPEATED {
            return Err(words.error(format!("a scenario may repeat {MOST_REPEATED} lines in all")));
        }
        reader.sequence().extend(std::iter::repeat_n(lap, times).flatten());
        Ok(())
    }),
    ("never", |reader, words| {
        let condition = Condition::read(words, &reader.roster, &mut reader.script.patterns)?;
        reader.script.nevers.push((condition, words.bytes()));
        Ok(())
    }),
    ("lenient", |reader, _| {
        reader.script.is_lenient = true;
        Ok(())
    }),
];

impl Reader<'_> {
    fn line(&mut self, words: &mut Words<'_>) -> Parsed<()> {
        if words.eat("expect") {
            return Err(words.error("this needs a time or `then` before it, as in `6s expect`"));
        }
        if words.peek().is_some_and(|word| word.starts_with(char::is_alphabetic)) {
            words.choose("a time or a heading", &HEADINGS)?(self, words)?;
            return words.finish();
        }
        let time = words.time(self.time)?;
        if self.repeat.is_some() {
            return Err(
                words.error("the lines of a `repeat` begin with `then`, and not with a time")
            );
        }
        self.time = Some(time);
        let step = self.step(words)?;
        let earliest = if matches!(step.what, What::Do(..)) { self.first_act } else { JOINING };
        self.open = Some(self.script.timeline.len());
        self.script.timeline.push(Sequence::new(time.max(earliest), vec![step]));
        words.finish()
    }

    fn step(&mut self, words: &mut Words<'_>) -> Parsed<Arc<Step>> {
        let mut rest = words.clone();
        let condition = rest
            .eat("expect")
            .then(|| Condition::read(&mut rest, &self.roster, &mut self.script.patterns));
        // A player may be called `expect`.
        let is_a_name =
            || self.roster.names.keys().any(|name| name.0.as_str().eq_ignore_ascii_case("expect"));
        let what = match condition.filter(|read| read.is_ok() || !is_a_name()) {
            Some(condition) => {
                *words = rest;
                What::Expect(condition?)
            }
            None => self.action(words)?,
        };
        Ok(Arc::new(Step { bytes: words.bytes(), what, is_then: self.time.is_none() }))
    }

    /// A branch's line may name what only its own game had. The rules then refuse it.
    fn action(&mut self, words: &mut Words<'_>) -> Parsed<What> {
        let (line, mut read) = (words.clone(), actions::read(words, &mut self.roster));
        if let Some(recorded) = self.roster.recorded.filter(|_| read.is_err()) {
            let content = std::mem::replace(&mut self.roster.content, recorded);
            *words = line;
            read = actions::read(words, &mut self.roster).or(read);
            self.roster.content = content;
        }
        read.map(|(action, player)| What::Do(action, player))
    }

    fn sequence(&mut self) -> &mut Vec<Arc<Step>> {
        let timeline = &mut self.script.timeline;
        let open = *self.open.get_or_insert_with(|| {
            timeline.push(Sequence::new(JOINING + 1, Vec::new()));
            timeline.len() - 1
        });
        timeline[open].ends_in_then = true;
        &mut timeline[open].steps
    }
}
