//! Parses a scenario's lines into timed actions.

use std::ops::Range;

use waystone_content::Diagnostic;
use waystone_core::{Atlas, Tick};

use super::actions;
use super::roster::Roster;
use super::runner::Action;
use super::words::{MOST_TICKS, Parsed, Words};

/// Players join on this tick, so that what they do can start on the next.
const JOINING: u64 = 1;
/// How long a scenario with no `end` runs past its last action.
const TRAILING_TICKS: u64 = 100;
/// Reading stops after this many faults, as the rest would not be shown.
const MOST_DIAGNOSTICS: usize = 200;

pub(super) struct Script {
    /// In order of time, and then as written.
    pub(super) timeline: Vec<TimedAction>,
    pub(super) end: Tick,
}

/// What one line does, and when.
pub(super) struct TimedAction {
    pub(super) tick: Tick,
    pub(super) bytes: Range<usize>,
    pub(super) action: Action,
}

/// The `seed` line is parsed first, because other lines are checked against the lands that it
/// generates.
pub(super) fn seed(lines: &[Words<'_>], diagnostics: &mut Vec<Diagnostic>) -> u64 {
    let mut seed = None;
    for mut words in lines.iter().cloned() {
        if words.eat("seed") {
            diagnostics
                .extend(once(&mut words, &mut seed, |words| words.number(0..=u64::MAX)).err());
        }
    }
    seed.unwrap_or(1)
}

fn once(
    words: &mut Words<'_>,
    value: &mut Option<u64>,
    read: impl FnOnce(&mut Words<'_>) -> Parsed<u64>,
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
        atlas: &Atlas,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut reader =
            Reader { roster: Roster::new(atlas), timeline: Vec::new(), time: 0, end: None };
        for line in lines {
            if diagnostics.len() < MOST_DIAGNOSTICS {
                diagnostics.extend(reader.line(&mut line.clone()).err());
            }
        }
        let Reader { mut timeline, end, .. } = reader;
        timeline.sort_by_key(|timed| timed.tick);
        let last = timeline.last().map_or(0, |timed| timed.tick.0);
        let end = Tick(end.unwrap_or((last + TRAILING_TICKS).min(MOST_TICKS)));
        if let Some(late) = timeline.iter().find(|timed| timed.tick > end) {
            let why = format!("this is at tick {}, after the end at tick {end}", late.tick);
            diagnostics.push(Diagnostic::new(late.bytes.clone(), why));
        }
        if lines.is_empty() {
            diagnostics
                .push(Diagnostic::new(0..0, "the scenario is empty; start with `player alice`"));
        }
        Self { timeline, end }
    }
}

struct Reader<'a> {
    roster: Roster<'a>,
    timeline: Vec<TimedAction>,
    /// The time of the last line that had one.
    time: u64,
    end: Option<u64>,
}

#[derive(Clone, Copy)]
enum Heading {
    Seed,
    Player,
    End,
    Game,
}

impl Reader<'_> {
    fn line(&mut self, words: &mut Words<'_>) -> Parsed<()> {
        let headings = [
            ("seed", Heading::Seed),
            ("player", Heading::Player),
            ("end", Heading::End),
            ("game", Heading::Game),
        ];
        let (tick, action) = if words
            .peek()
            .is_some_and(|word| word.starts_with(char::is_alphabetic))
        {
            match words.choose("a time or a heading", &headings)? {
                Heading::Seed => return Ok(()),
                Heading::Player => (JOINING, self.roster.add(words)?),
                Heading::End => return once(words, &mut self.end, |words| words.time(self.time)),
                Heading::Game => return words.finish(),
            }
        } else {
            self.time = words.time(self.time)?;
            (self.time.max(JOINING + 1), actions::read(words, &self.roster)?)
        };
        words.finish()?;
        self.timeline.push(TimedAction { tick: Tick(tick), bytes: words.bytes(), action });
        Ok(())
    }
}
