//! A small text format that says who stands where, what they do when, and what must then be so.
//! `docs/scenarios.md` specifies it.

mod actions;
mod actor;
mod branch;
mod conditions;
mod controls;
mod invariants;
mod names;
mod pattern;
mod recording;
#[cfg(feature = "cli")]
mod rehearsal;
mod roster;
mod runner;
mod script;
mod spelling;
mod start;
mod tally;
mod turn;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use waystone_content::{Diagnostic, Report, Source, SourceFile};
use waystone_core::{Atlas, Content, Input, Name, Realm, Rules, Tick};

pub use self::branch::{Branch, branch};
use self::conditions::Account;
pub(crate) use self::pattern::Pattern;
pub use self::recording::Recording;
use self::roster::Roster;
use self::runner::Runner;
use self::script::{Script, Sequence, What};
pub(crate) use self::spelling::{Speller, as_input, giver};
use self::start::Start;
use self::tally::Tally;
use self::turn::Turn;
use self::words::MOST_TICKS;
#[cfg(feature = "cli")]
pub(crate) use self::{
    invariants::{Stock, add_goods},
    rehearsal::{Headings, Rehearsal},
};
use crate::text::printable;

/// How long a scenario with no `end` runs past its last line.
const TRAILING_TICKS: u64 = 100;
/// So many monsters have the same numbers in the default game as in the first release's.
const KEPT_NUMBERS: u32 = 3;

/// A scenario, at some tick of being played.
pub struct Scenario {
    source_file: SourceFile,
    script: Script,
    runner: Runner,
    /// How many of the script's sequences have begun.
    begun: usize,
    /// Those that have lines left.
    cursors: Vec<Cursor>,
    /// The tick that its times count from, which for a branch is not 0.
    origin: Tick,
    end: Tick,
    /// Where each line that is unmet starts.
    reported: BTreeSet<usize>,
    /// The `never` lines that could not have held at any tick so far, by position, and why not.
    idle: BTreeMap<usize, &'static str>,
    unmet: Vec<Unmet>,
    /// Whether nothing says which game or rules it is for, as in one from the first release.
    is_unpinned: bool,
}

/// How far a sequence has got.
struct Cursor {
    sequence: usize,
    next: usize,
    /// What its last line began, until that is over.
    turn: Option<Turn>,
}

/// An `expect` line that did not hold, or a `never` line that did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unmet {
    /// The tick that shows it.
    pub tick: Tick,
    /// The line's number, from 1.
    pub line: usize,
    /// The line as it is written.
    pub expected: String,
    /// What was so instead.
    pub found: String,
    /// The player whom it is about, if it is about one.
    pub player: Option<Name>,
}

impl Scenario {
    /// The scenario in a file, at its start, or every fault in it. It is played under `game`, or else
    /// the game that it holds, or else the default one.
    pub fn load(path: &Path, game: Option<Content>) -> Result<Self, Report> {
        Self::new(None, SourceFile::read(path)?, game)
    }

    /// As [`Self::load`], but played by `rules`, whatever its own `rules` line says.
    pub fn load_under(rules: Rules, path: &Path, game: Option<Content>) -> Result<Self, Report> {
        Self::new(Some(rules), SourceFile::read(path)?, game)
    }

    /// As [`Self::load`], but `game` is only for a scenario with no `game` line.
    #[doc(hidden)]
    pub fn load_with_default(path: &Path, game: Option<&Content>) -> Result<Self, Report> {
        let source_file = SourceFile::read(path)?;
        let game = game.filter(|_| words::lines(source_file.text()).1.is_none()).cloned();
        Self::new(None, source_file, game)
    }

    /// Whether the file can be read, and holds no game of its own or of a branch's.
    #[doc(hidden)]
    pub fn needs_a_game(path: &Path) -> bool {
        SourceFile::read(path).is_ok_and(|source_file| {
            let (lines, own_game) = words::lines(source_file.text());
            own_game.is_none() && !lines.into_iter().any(|mut line| line.eat("state"))
        })
    }

    /// As [`Self::load`], from a text that faults will call `name`.
    pub fn parse(
        name: &str,
        text: impl Into<Vec<u8>>,
        game: Option<Content>,
    ) -> Result<Self, Report> {
        Self::new(None, SourceFile::new(Source::new(name, text))?, game)
    }

    /// The tick that it ends at. With `then` lines and no `end`, that moves on until they are played.
    pub fn last_tick(&self) -> Tick {
        self.end
    }

    /// The world, with the events of the last step. For a branch of one zone it is a realm that only
    /// holds that zone and cannot be replayed, so record a scenario with a [`Recording`].
    pub fn realm(&self) -> &Realm {
        &self.runner.realm
    }

    /// What the last step was given.
    pub fn inputs(&self) -> &[Input] {
        &self.runner.inputs
    }

    /// Whether it has any `expect` or `never` line.
    #[doc(hidden)]
    pub fn expects_anything(&self) -> bool {
        let mut steps = self.script.timeline.iter().flat_map(|sequence| &sequence.steps);
        !self.script.nevers.is_empty() || steps.any(|step| matches!(step.what, What::Expect(_)))
    }

    /// The `expect` and `never` lines that have failed so far, each once.
    pub fn unmet(&self) -> &[Unmet] {
        &self.unmet
    }

    /// Checks what must hold of any world: that events account for all its goods, that nobody is in a
    /// wall or above their most health, and that it is the same once saved and loaded.
    pub fn check_invariants(&self) -> Result<(), String> {
        self.runner.tally.invariants.check(self.realm())
    }

    /// How each player who is online stands, since moving about and tidying a bag make no events.
    #[doc(hidden)]
    pub fn ending(&self) -> String {
        crate::story::ending(self.realm())
    }

    /// Whether it has named a monster by a number that meant another in the first release.
    #[doc(hidden)]
    pub fn may_mean_other_monsters(&self) -> bool {
        self.is_unpinned && self.runner.highest_number > KEPT_NUMBERS
    }

    /// Plays one tick, and says whether there was one. A line that cannot be turned into an input,
    /// such as one about an item that the player does not have, is an error.
    pub fn step(&mut self) -> Result<bool, Report> {
        let tick = self.realm().tick().next();
        if tick > self.end {
            let left = self
                .cursors
                .iter()
                .filter_map(|it| self.script.timeline[it.sequence].steps.get(it.next));
            let why = format!("the scenario ended at tick {}, before this line's turn", self.end);
            self.source_file.check(left.map(|step| Diagnostic::new(step.bytes.clone(), &why)))?;
            for (index, why) in std::mem::take(&mut self.idle) {
                let words = format!("this line checked nothing, as {why}");
                self.note_unmet(
                    self.script.nevers[index].1.clone(),
                    Account { words, tick: Some(self.end), player: None },
                );
            }
            return Ok(false);
        }
        let due = self
            .script
            .timeline
            .partition_point(|sequence| sequence.tick.0 <= tick.0 - self.origin.0);
        let begun = std::mem::replace(&mut self.begun, due)..due;
        self.cursors.extend(begun.map(|sequence| Cursor { sequence, next: 0, turn: None }));
        self.act(tick)?;
        self.runner.step();
        self.judge();
        Ok(true)
    }

    /// Plays the next line of each sequence that is ready, if it is an action.
    fn act(&mut self, tick: Tick) -> Result<(), Report> {
        let mut diagnostics = Vec::new();
        // A branch may have inputs waiting for its first tick.
        self.runner.inputs.retain(|_| tick == self.origin.next());
        for cursor in self.cursors.iter_mut().filter(|cursor| cursor.turn.is_none()) {
            let step = &self.script.timeline[cursor.sequence].steps[cursor.next];
            let What::Do(action, player) = &step.what else { continue };
            let played = match step.is_then {
                true => self.runner.play_when_free(action, *player),
                false => action(&mut self.runner),
            };
            let why = played.err().filter(|_| !self.script.is_lenient);
            diagnostics.extend(
                why.map(|why| {
                    Diagnostic::new(step.bytes.clone(), format!("at tick {tick}, {why}"))
                }),
            );
            (cursor.next, cursor.turn) = (cursor.next + 1, Some(Turn::new(*player, &self.runner)));
        }
        if self.script.end.is_none() && !self.cursors.is_empty() {
            self.end = self.end.max(trailing(self.origin, tick.0 - self.origin.0));
        }
        self.source_file.check(diagnostics)
    }

    /// Checks the `never` lines, and the `expect` lines whose turn has come.
    fn judge(&mut self) {
        let (runner, script, mut unmet) = (&mut self.runner, &self.script, Vec::new());
        self.idle.retain(|&index, why| {
            script.nevers[index].0.lack(runner).inspect(|it| *why = it).is_some()
        });
        for (condition, bytes) in &script.nevers {
            if !self.reported.contains(&bytes.start) && condition.breaks_never(runner) {
                self.reported.insert(bytes.start);
                unmet.push((bytes.clone(), condition.account(runner)));
            }
        }
        self.cursors.retain_mut(|cursor| {
            let Sequence { steps, ends_in_then, .. } = &script.timeline[cursor.sequence];
            cursor.turn.take_if(|turn| !ends_in_then || turn.is_over(runner));
            while let Some(step) = steps.get(cursor.next).filter(|_| cursor.turn.is_none())
                && let What::Expect(condition) = &step.what
            {
                if condition.breaks_expect(runner) && self.reported.insert(step.bytes.start) {
                    unmet.push((step.bytes.clone(), condition.account(runner)));
                }
                cursor.next += 1;
            }
            cursor.next < steps.len() || cursor.turn.is_some()
        });
        unmet.into_iter().for_each(|(bytes, account)| self.note_unmet(bytes, account));
    }

    fn note_unmet(&mut self, bytes: Range<usize>, Account { words, player, tick }: Account) {
        let text = self.source_file.text();
        let line = text[..bytes.start].matches('\n').count() + 1;
        let causes = tick.is_none().then(|| self.runner.tally.causes(player, self.realm().tick()));
        let (expected, found) =
            (printable(text[bytes].trim()), printable(words + &causes.unwrap_or_default()));
        self.unmet.push(Unmet {
            tick: tick.unwrap_or(self.realm().tick()),
            line,
            expected,
            found,
            player,
        });
    }

    fn new(
        rules: Option<Rules>,
        source_file: SourceFile,
        game: Option<Content>,
    ) -> Result<Self, Report> {
        let (lines, own_game) = words::lines(source_file.text());
        let own_game =
            own_game.filter(|_| game.is_none()).map(|start| source_file.source_from(start));
        let mut game =
            game.or(own_game.map(|it| waystone_content::load_sources([it])).transpose()?);
        let (seed, own_rules) = script::world(&lines, &mut Vec::new());
        let fault =
            |diagnostic| source_file.check([diagnostic]).expect_err("there is a diagnostic");
        let rules = rules.or(own_rules);
        if let Some(start) = Start::read(&lines, || game.take(), rules).map_err(fault)? {
            let mut script = Self::script(&source_file, Roster::resuming(&start))?;
            let runner = Runner::resume(start, Tally::new(std::mem::take(&mut script.patterns)));
            return Ok(Self::of(source_file, script, runner));
        }
        let is_unpinned = rules.is_none() && game.is_none();
        let rules = rules.unwrap_or(Rules::LATEST);
        let game = game.unwrap_or_else(|| waystone_content::default_game_under(rules));
        let atlas = Atlas::under(rules, seed, game)
            .map_err(|faults| fault(Diagnostic::new(0..0, faults.to_string())))?;
        Ok(Self { is_unpinned, ..Self::on(&atlas, source_file)? })
    }

    /// In lands that are already generated, whatever its `seed`, `rules` and `game`.
    pub(crate) fn on(atlas: &Arc<Atlas>, source_file: SourceFile) -> Result<Self, Report> {
        let mut script = Self::script(&source_file, Roster::new(atlas))?;
        let runner =
            Runner::new(Arc::clone(atlas), Tally::new(std::mem::take(&mut script.patterns)));
        Ok(Self::of(source_file, script, runner))
    }

    fn script(source_file: &SourceFile, roster: Roster<'_>) -> Result<Script, Report> {
        let (lines, mut diagnostics) = (words::lines(source_file.text()).0, Vec::new());
        script::world(&lines, &mut diagnostics);
        let script = Script::read(&lines, roster, &mut diagnostics);
        source_file.check(diagnostics).map(|()| script)
    }

    fn of(source_file: SourceFile, script: Script, runner: Runner) -> Self {
        let (origin, last) =
            (runner.realm.tick(), script.timeline.last().map_or(0, |it| it.tick.0));
        let end =
            script.end.map_or(trailing(origin, last), |end| Tick(origin.0.saturating_add(end.0)));
        let (cursors, reported, unmet, is_unpinned) = Default::default();
        let idle = (0..script.nevers.len()).map(|index| (index, "no tick was played")).collect();
        Self {
            source_file,
            script,
            runner,
            begun: 0,
            cursors,
            origin,
            end,
            reported,
            idle,
            unmet,
            is_unpinned,
        }
    }
}

/// The end of a scenario whose last line is so many ticks from its start.
fn trailing(origin: Tick, last: u64) -> Tick {
    Tick(origin.0.saturating_add((last + TRAILING_TICKS).min(MOST_TICKS)))
}
