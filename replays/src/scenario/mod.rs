//! A small text format that says who stands where, and what they do when. `docs/scenarios.md`
//! specifies it.

mod cast;
mod deeds;
mod script;
mod stage;
mod words;

use std::path::Path;

use waystone_content::{Manuscript, Report, Slip, Source};
use waystone_core::{Atlas, Content, Input, Realm, Tick};

use self::script::Script;
use self::stage::Stage;

/// A scenario, at some tick of being played.
pub struct Scenario {
    manuscript: Manuscript,
    script: Script,
    stage: Stage,
    /// How many of the script's cues have been played.
    played: usize,
}

impl Scenario {
    /// The scenario in a file, at tick 0, or every fault in it. It is played under `game`, or else
    /// the game that it holds, or else the default one.
    pub fn load(path: &Path, game: Option<Content>) -> Result<Self, Report> {
        Self::stage(Manuscript::read(path)?, game)
    }

    /// As [`Self::load`], from a text that faults will call `name`.
    pub fn parse(
        name: &str,
        text: impl Into<Vec<u8>>,
        game: Option<Content>,
    ) -> Result<Self, Report> {
        Self::stage(Manuscript::new(Source::new(name, text))?, game)
    }

    /// The tick that it ends at.
    pub fn last_tick(&self) -> Tick {
        self.script.end
    }

    /// The world, with the events of the last step.
    pub fn realm(&self) -> &Realm {
        &self.stage.realm
    }

    /// What the last step was given.
    pub fn inputs(&self) -> &[Input] {
        &self.stage.inputs
    }

    /// Plays one tick, and says whether there was one. A line that cannot be turned into an input,
    /// such as one about an item that the player does not have, is an error.
    pub fn step(&mut self) -> Result<bool, Report> {
        let tick = self.realm().tick().next();
        if tick > self.script.end {
            return Ok(false);
        }
        self.stage.inputs.clear();
        let due = self.script.cues[self.played..].iter().take_while(|cue| cue.tick <= tick);
        let slips = Vec::from_iter(due.filter_map(|cue| {
            self.played += 1;
            let why = (cue.deed)(&mut self.stage).err()?;
            Some(Slip::new(cue.bytes.clone(), format!("at tick {tick}, {why}")))
        }));
        self.manuscript.check(slips)?;
        self.stage.step();
        Ok(true)
    }

    fn stage(manuscript: Manuscript, game: Option<Content>) -> Result<Self, Report> {
        let (lines, own_game) = words::lines(manuscript.text());
        let game = match (game, own_game) {
            (Some(game), _) => game,
            (None, Some(start)) => waystone_content::load_sources([manuscript.source_from(start)])?,
            (None, None) => waystone_content::default_game(),
        };
        let mut slips = Vec::new();
        let seed = script::seed(&lines, &mut slips);
        let atlas = Atlas::new(seed, game).map_err(|faults| {
            manuscript.check([Slip::new(0..0, faults.to_string())]).expect_err("there is a slip")
        })?;
        let script = Script::read(&lines, &atlas, &mut slips);
        manuscript.check(slips)?;
        Ok(Self { manuscript, script, stage: Stage::new(atlas), played: 0 })
    }
}
