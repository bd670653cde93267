//! Reads a scenario's lines into cues.

use std::ops::Range;

use waystone_content::Slip;
use waystone_core::{Atlas, Tick};

use super::cast::Cast;
use super::deeds::{self, Deed};
use super::words::{MOST_TICKS, Read, Words};

/// Players join on this tick, so that what they do can start on the next.
const JOINING: u64 = 1;
/// How long a scenario with no `end` runs past its last cue.
const CODA_TICKS: u64 = 100;
/// Reading stops after this many faults, as the rest would not be shown.
const MOST_SLIPS: usize = 200;

pub(super) struct Script {
    /// In order of time, and then as written.
    pub(super) cues: Vec<Cue>,
    pub(super) end: Tick,
}

/// What one line does, and when.
pub(super) struct Cue {
    pub(super) tick: Tick,
    pub(super) bytes: Range<usize>,
    pub(super) deed: Deed,
}

/// It is read before the rest, which is checked against the lands that it makes.
pub(super) fn seed(lines: &[Words<'_>], slips: &mut Vec<Slip>) -> u64 {
    let mut seed = None;
    for mut words in lines.iter().cloned() {
        if words.eat("seed") {
            slips.extend(once(&mut words, &mut seed, |words| words.number(0..=u64::MAX)).err());
        }
    }
    seed.unwrap_or(1)
}

fn once(
    words: &mut Words<'_>,
    value: &mut Option<u64>,
    read: impl FnOnce(&mut Words<'_>) -> Read<u64>,
) -> Read<()> {
    if value.is_some() {
        return Err(words.slip("this is repeated"));
    }
    *value = Some(read(words)?);
    words.finish()
}

impl Script {
    pub(super) fn read(lines: &[Words<'_>], atlas: &Atlas, slips: &mut Vec<Slip>) -> Self {
        let mut reader = Reader { cast: Cast::new(atlas), cues: Vec::new(), time: 0, end: None };
        for line in lines {
            if slips.len() < MOST_SLIPS {
                slips.extend(reader.line(&mut line.clone()).err());
            }
        }
        let Reader { mut cues, end, .. } = reader;
        cues.sort_by_key(|cue| cue.tick);
        let last = cues.last().map_or(0, |cue| cue.tick.0);
        let end = Tick(end.unwrap_or((last + CODA_TICKS).min(MOST_TICKS)));
        if let Some(late) = cues.iter().find(|cue| cue.tick > end) {
            let why = format!("this is at tick {}, after the end at tick {end}", late.tick);
            slips.push(Slip::new(late.bytes.clone(), why));
        }
        if lines.is_empty() {
            slips.push(Slip::new(0..0, "the scenario is empty; start with `player alice`"));
        }
        Self { cues, end }
    }
}

struct Reader<'a> {
    cast: Cast<'a>,
    cues: Vec<Cue>,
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
    fn line(&mut self, words: &mut Words<'_>) -> Read<()> {
        let headings = [
            ("seed", Heading::Seed),
            ("player", Heading::Player),
            ("end", Heading::End),
            ("game", Heading::Game),
        ];
        let (tick, deed) = if words.peek().is_some_and(|word| word.starts_with(char::is_alphabetic))
        {
            match words.choose("a time or a heading", &headings)? {
                Heading::Seed => return Ok(()),
                Heading::Player => (JOINING, self.cast.add(words)?),
                Heading::End => return once(words, &mut self.end, |words| words.time(self.time)),
                Heading::Game => return words.finish(),
            }
        } else {
            self.time = words.time(self.time)?;
            (self.time.max(JOINING + 1), deeds::read(words, &self.cast)?)
        };
        words.finish()?;
        self.cues.push(Cue { tick: Tick(tick), bytes: words.bytes(), deed });
        Ok(())
    }
}
