//! A small text format that says who stands where, and what they do when. `docs/scenarios.md`
//! specifies it.

mod actions;
mod roster;
mod runner;
mod script;
mod words;

use std::path::Path;

use waystone_content::{Diagnostic, Report, Source, SourceFile};
use waystone_core::{Atlas, Content, Input, Realm, Rules, Tick};

use self::runner::Runner;
use self::script::Script;

/// A scenario, at some tick of being played.
pub struct Scenario {
    source_file: SourceFile,
    script: Script,
    runner: Runner,
    /// How many of the script's actions have been played.
    played: usize,
}

impl Scenario {
    /// The scenario in a file, at tick 0, or every fault in it. It is played under `game`, or else
    /// the game that it holds, or else the default one.
    pub fn load(path: &Path, game: Option<Content>) -> Result<Self, Report> {
        Self::load_under(Rules::LATEST, path, game)
    }

    /// As [`Self::load`], played by `rules` and not by the latest.
    pub fn load_under(rules: Rules, path: &Path, game: Option<Content>) -> Result<Self, Report> {
        Self::new(rules, SourceFile::read(path)?, game)
    }

    /// As [`Self::load`], from a text that faults will call `name`.
    pub fn parse(
        name: &str,
        text: impl Into<Vec<u8>>,
        game: Option<Content>,
    ) -> Result<Self, Report> {
        Self::new(Rules::LATEST, SourceFile::new(Source::new(name, text))?, game)
    }

    /// The tick that it ends at.
    pub fn last_tick(&self) -> Tick {
        self.script.end
    }

    /// The world, with the events of the last step.
    pub fn realm(&self) -> &Realm {
        &self.runner.realm
    }

    /// What the last step was given.
    pub fn inputs(&self) -> &[Input] {
        &self.runner.inputs
    }

    /// Plays one tick, and says whether there was one. A line that cannot be turned into an input,
    /// such as one about an item that the player does not have, is an error.
    pub fn step(&mut self) -> Result<bool, Report> {
        let tick = self.realm().tick().next();
        if tick > self.script.end {
            return Ok(false);
        }
        self.runner.inputs.clear();
        let due = self.script.timeline[self.played..].iter().take_while(|timed| timed.tick <= tick);
        let diagnostics = Vec::from_iter(due.filter_map(|timed| {
            self.played += 1;
            let why = (timed.action)(&mut self.runner).err()?;
            Some(Diagnostic::new(timed.bytes.clone(), format!("at tick {tick}, {why}")))
        }));
        self.source_file.check(diagnostics)?;
        self.runner.step();
        Ok(true)
    }

    fn new(rules: Rules, source_file: SourceFile, game: Option<Content>) -> Result<Self, Report> {
        let (lines, own_game) = words::lines(source_file.text());
        let game = match (game, own_game) {
            (Some(game), _) => game,
            (None, Some(start)) => {
                waystone_content::load_sources([source_file.source_from(start)])?
            }
            (None, None) => waystone_content::default_game(),
        };
        let mut diagnostics = Vec::new();
        let seed = script::seed(&lines, &mut diagnostics);
        let atlas = Atlas::under(rules, seed, game).map_err(|faults| {
            source_file
                .check([Diagnostic::new(0..0, faults.to_string())])
                .expect_err("there is a diagnostic")
        })?;
        let script = Script::read(&lines, &atlas, &mut diagnostics);
        source_file.check(diagnostics)?;
        Ok(Self { source_file, script, runner: Runner::new(atlas), played: 0 })
    }
}
