//! Writes a moment of a journal, and what is done from there, as a scenario.
//!
//! Each input gets the plainest line that gives just that input. To be sure of it, the branch is played
//! from its own lines as they are written.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::RangeInclusive;
use std::sync::Arc;

use waystone_content::SourceFile;
use waystone_core::{Atlas, Content, Input, Name, PlayerId, Realm, Tick, ZoneInput, clean_text};

use super::actions::{self, input_line};
use super::roster::Roster;
use super::runner::Runner;
use super::spelling::{Speller, as_input, as_zone_input, giver};
use super::start::Start;
use super::tally::Tally;
use super::words::{self, MOST_TICKS};
use crate::error::InFile;
use crate::text::printable;
use crate::{Journal, Problem, Replay, ReplayWorld, Result, When};

/// The room that is kept for the comments, and for lines that are added by hand.
const SPARE_BYTES: usize = 4_096;

/// A world that is played on from some moment, and the scenario that would play it the same way.
pub struct Branch {
    runner: Runner,
    /// What its lines are read under.
    atlas: Arc<Atlas>,
    names: BTreeMap<Name, ()>,
    origin: Tick,
    /// When that was, or else the tick after, if the journal says.
    time: Option<When>,
    /// What its first step is given before all else.
    opening: Vec<Input>,
    state: String,
    lines: String,
}

/// The branch of `ticks`, with all that everyone did in them. `watch` is shown the world after each step.
pub fn branch(
    journal: &Journal,
    ticks: RangeInclusive<Tick>,
    mut watch: impl FnMut(&ReplayWorld),
) -> Result<Branch> {
    let (from, to) = ticks.into_inner();
    let refuse = |why: String| Err(journal.refusal(why));
    if from > to {
        return refuse(format!("a branch cannot run from tick {from} back to {to}"));
    }
    let mut replay = Replay::at(journal, from)?;
    let mut branch = Branch::new(replay.world(), None).in_file(journal.path())?;
    while replay.world().tick() < to {
        if !replay.step()? {
            return Err(replay.no_such_tick(to));
        }
        branch.step(Some(replay.world()), None);
        if branch.is_full() {
            let (most, last) = (SourceFile::MOST_BYTES >> 20, replay.world().tick().0 - 1);
            return refuse(format!(
                "a scenario may take {most} MiB and last a day, and from tick {from} that reaches tick {last}; \
                 branch a shorter range"
            ));
        }
        watch(replay.world());
    }
    Ok(branch)
}

impl Branch {
    /// Begins at `world`. With a `game`, the world is reloaded to that first.
    pub fn new(world: &ReplayWorld, game: Option<Content>) -> Result<Self> {
        let mut start = Start::of(world, game, None).map_err(Problem::Refused)?;
        let (state, names) = (start.lines()?, Roster::resuming(&start).names);
        let (atlas, opening) = (Arc::clone(start.realm.atlas()), std::mem::take(&mut start.inputs));
        let (origin, runner) = (world.tick(), Runner::resume(start, Tally::default()));
        let branch = Self {
            runner,
            atlas,
            names,
            origin,
            time: world.time().map(When::Time),
            opening,
            state,
            lines: String::new(),
        };
        if branch.is_full() {
            let why =
                "this world is too large for a scenario; clip one zone of it, and branch that";
            return Err(Problem::Refused(why.into()).into());
        }
        Ok(branch)
    }

    /// The world, with the events of the last step. For one zone it is a shell round that.
    pub fn realm(&self) -> &Realm {
        &self.runner.realm
    }

    /// The tick that it began at.
    pub fn first_tick(&self) -> Tick {
        self.origin
    }

    /// Whether it is of a whole realm, and so holds chat, loot tables and the state of the loot generator.
    pub fn holds_secrets(&self) -> bool {
        self.runner.lone.is_none()
    }

    /// Whether it has grown past what a scenario may be.
    pub fn is_full(&self) -> bool {
        self.state.len() + self.lines.len() + SPARE_BYTES > SourceFile::MOST_BYTES
            || self.length() > MOST_TICKS
    }

    /// Plays one tick, on the inputs of the last step of `recorded`. A player who is `taken` over gives the
    /// inputs that come with them, in place of all their own.
    pub fn step(&mut self, recorded: Option<&ReplayWorld>, taken: Option<(PlayerId, &[Input])>) {
        self.runner.inputs.clear();
        self.time = self.time.or(recorded.and_then(ReplayWorld::time).map(When::Time));
        for input in std::mem::take(&mut self.opening) {
            self.give(&input);
            self.runner.keeps_content = true;
        }
        let player = taken.map(|(id, _)| id);
        let is_theirs = |input: &Input| {
            player.is_some()
                && giver(input) == player
                && !matches!(input, Input::Give(..) | Input::Intervene(..))
        };
        for input in recorded.map_or(&[][..], ReplayWorld::inputs) {
            if !(is_theirs(input) || self.runner.keeps_content && matches!(input, Input::Reload(_)))
            {
                self.give(input);
            }
        }
        if let Some((world, zone)) = recorded.and_then(|it| Some((it, it.standalone_zone()?))) {
            for input in world.zone_inputs(zone).unwrap_or_default() {
                match as_input(zone, input) {
                    Some(plain) if is_theirs(&plain) => {}
                    Some(plain) => self.give(&plain),
                    None => self.write(&input_line(&gist(input), input)),
                }
            }
        }
        taken.map_or(&[][..], |(_, inputs)| inputs).iter().for_each(|input| self.give(input));
        self.runner.step();
    }

    /// The scenario, with `conditions` to be expected at its end.
    pub fn scenario(&self, conditions: &[String]) -> String {
        let Self { origin, state, lines, .. } = self;
        let (end, hash) = (self.length(), self.realm().hash());
        let time = self.time.map(|time| format!(" ({time})")).unwrap_or_default();
        let secrets = match self.holds_secrets() {
            true => {
                "# It holds secrets: chat, loot tables, and what predicts the loot of the world that it came from.\n"
            }
            false => "",
        };
        let expected =
            String::from_iter(conditions.iter().map(|it| format!("{end} expect {it}\n")));
        format!(
            "# A branch from tick {origin}{time}, which its times count from.\n\
             # As it was written, it ends with the hash {hash}.\n{secrets}lenient\n\n{lines}{expected}end {end}\n\n\
             # The world at tick {origin}. Leave these lines as they are.\n{state}"
        )
    }

    fn length(&self) -> u64 {
        self.realm().tick().0 - self.origin.0
    }

    fn give(&mut self, input: &Input) {
        let (line, gist) = self.spell(input);
        let given = self.runner.inputs.len();
        // Rules 1 have one input for logging out and for being put out.
        let plainer = line
            .as_ref()
            .and_then(|line| Some(format!("{} logout", line.strip_prefix("operator kick ")?)));
        for line in
            plainer.into_iter().chain(line).filter(|line| clean_text(line, usize::MAX) == *line)
        {
            if self.play(&line).is_some()
                && self.runner.inputs[given..] == *std::slice::from_ref(input)
            {
                return self.note(&line);
            }
            self.runner.inputs.truncate(given);
        }
        match self.runner.lone.as_ref().map(|_| as_zone_input(input.clone())) {
            Some(input) => input.iter().for_each(|input| self.write(&input_line(&gist, input))),
            None => self.write(&input_line(&gist, input)),
        }
    }

    /// A line that may give `input`, and its gist.
    fn spell(&self, input: &Input) -> (Option<String>, String) {
        let Runner { realm, online, .. } = &self.runner;
        // One who joins in this tick is not yet in the realm.
        let name = |id| {
            let joining = || online.iter().find(|(_, it)| it.id == id).map(|(&name, _)| name);
            realm
                .name(id)
                .or_else(joining)
                .filter(|name| online.get(name).is_some_and(|it| it.id == id))
        };
        let speller = Speller {
            content: self.atlas.content(),
            name: &name,
            zone_of: &|id| realm.zone_of(id),
        };
        let line = match input {
            Input::Join(_, it) if self.runner.is_login(it.sheet.name, input) => {
                Some(format!("{} login", it.sheet.name))
            }
            _ => speller.line(input),
        };
        // The line of a player who is called `expect` could be read as a condition.
        (
            line.filter(|line| !line.to_ascii_lowercase().starts_with("expect ")),
            printable(speller.gist(input)),
        )
    }

    /// Plays what follows a line's time, as a scenario would.
    fn play(&mut self, line: &str) -> Option<()> {
        let (mut words, mut roster) = (words::lines(line).0.pop()?, Roster::new(&self.atlas));
        (roster.names, roster.is_lone) =
            (std::mem::take(&mut self.names), self.runner.lone.is_some());
        let read = actions::read(&mut words, &mut roster);
        self.names = roster.names;
        let (action, _) = read.ok().filter(|_| words.finish().is_ok())?;
        action(&mut self.runner).ok()
    }

    fn write(&mut self, line: &str) {
        self.play(line).expect("an `input` line can always be played");
        self.note(line);
    }

    fn note(&mut self, line: &str) {
        let tick = self.length() + 1;
        _ = writeln!(self.lines, "{tick} {line}");
    }
}

fn gist(input: &ZoneInput) -> String {
    match input {
        ZoneInput::Arrive(_, character, ..) => format!("{} arrives", character.sheet.name),
        ZoneInput::Grant(.., cause) => format!("the realm gives goods ({cause})"),
        _ => "the realm answers the zone".into(),
    }
}
