//! One scenario as a test.

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Instant;
use std::{fmt, fs, io};

use serde::Serialize;
use similar::TextDiff;
use waystone_core::{Content, Name, Tick, clean_text};
use waystone_replay::{Journal, Recording, Scenario, Story};

use crate::arguments::Test;
use crate::files::{self, quoted, shown};

/// How much of a changed story is shown.
const MOST_DIFF_LINES: usize = 40;

#[derive(Default, Serialize)]
pub(super) struct Case {
    pub(super) scenario: String,
    pub(super) failures: Vec<Failure>,
    /// The replay that a failure left.
    replay: Option<String>,
    /// What is worth saying of one that passed.
    note: Option<&'static str>,
    #[serde(skip)]
    pub(super) seconds: f64,
}

#[derive(Default, Serialize)]
pub(super) struct Failure {
    line: Option<usize>,
    tick: Option<Tick>,
    pub(super) expected: String,
    found: String,
    #[serde(skip)]
    player: Option<Name>,
    /// What opens the replay at that tick.
    command: Option<String>,
}

impl Failure {
    fn new(tick: Option<Tick>, expected: &str, found: impl fmt::Display) -> Self {
        Self { tick, expected: expected.into(), found: found.to_string(), ..Self::default() }
    }
}

impl Case {
    /// `name` is its path within the folder of tests.
    pub(super) fn play(path: &Path, name: &Path, game: Option<&Content>, arguments: &Test) -> Self {
        let (mut case, began) = (Self { scenario: shown(path), ..Self::default() }, Instant::now());
        if let Err(error) = case.check(
            path,
            &arguments.out.join(name).with_extension("replay"),
            game,
            arguments.update,
        ) {
            case.failures.push(Failure::new(
                None,
                "a scenario that can be played and checked",
                error,
            ));
        }
        case.seconds = began.elapsed().as_secs_f64();
        case
    }

    /// A story that nothing is checked against, as when its scenario has been renamed.
    pub(super) fn orphan(story: &Path) -> Self {
        let found = "there is none; give the story its scenario's name, or delete it";
        let failures = vec![Failure::new(None, "a scenario of the same name", found)];
        Self { scenario: shown(story), failures, ..Self::default() }
    }

    fn check(
        &mut self,
        path: &Path,
        replay: &Path,
        game: Option<&Content>,
        updates: bool,
    ) -> Result<(), Box<dyn Error>> {
        let mut scenario = Scenario::load_with_default(path, game)?;
        let mut recording = Recording::of(&scenario)?;
        let stopped = loop {
            let tick = scenario.realm().tick();
            match catch_unwind(AssertUnwindSafe(|| scenario.step())) {
                Ok(Ok(true)) => recording.add(&scenario)?,
                Ok(Ok(false)) => {
                    break scenario
                        .check_invariants()
                        .err()
                        .map(|why| Failure::new(Some(tick), "the world's invariants", why));
                }
                Ok(Err(report)) => {
                    break Some(Failure::new(Some(tick), "a line that can be played", report));
                }
                Err(_) => {
                    break Some(Failure::new(
                        Some(tick),
                        "no panic",
                        "the next tick panics, which is a fault in Waystone",
                    ));
                }
            }
        };
        self.failures.extend(scenario.unmet().iter().map(|it| Failure {
            line: Some(it.line),
            player: it.player,
            ..Failure::new(Some(it.tick), &it.expected, &it.found)
        }));
        let bytes = recording.finish()?;
        match stopped {
            Some(failure) => self.failures.push(failure),
            None => self.check_story(&scenario, &bytes, &path.with_extension("story"), updates)?,
        }
        if !self.failures.is_empty() {
            files::save(replay, &bytes)?;
            self.replay = Some(shown(replay));
        }
        for failure in &mut self.failures {
            let follow = failure.player.map(|name| format!(" --follow={name}")).unwrap_or_default();
            failure.command = failure
                .tick
                .map(|tick| format!("waystone-viewer {} --tick {tick}{follow}", quoted(replay)));
        }
        Ok(())
    }

    fn check_story(
        &mut self,
        scenario: &Scenario,
        replay: &[u8],
        path: &Path,
        updates: bool,
    ) -> Result<(), Box<dyn Error>> {
        let stored = match fs::read_to_string(path) {
            Ok(text) => Some(tidy(&text)),
            Err(error) if error.kind() == io::ErrorKind::NotFound || updates => None,
            Err(error) => {
                return Err(format!("{}: {error}; --update writes it again", shown(path)).into());
            }
        };
        if stored.is_none() && !updates {
            self.note = (!scenario.expects_anything())
                .then_some("it has no `expect` line and no story, so it checks little");
            return Ok(());
        }
        let lines = Story::open(&Journal::in_memory(replay.to_vec()), Tick(0), Tick(u64::MAX))?;
        let told = lines
            .map(|line| Ok(format!("{}\n", line?)))
            .collect::<waystone_replay::Result<String>>()?;
        let told = tidy(&(told + &scenario.ending()));
        match stored {
            Some(stored) if stored == told => {}
            // A story that breaks an expectation is not one to keep.
            _ if updates && !self.failures.is_empty() => {}
            _ if updates => {
                files::save(path, told.as_bytes())?;
                self.note = Some("its story was written");
            }
            stored => self.failures.push(changed(
                &stored.unwrap_or_default(),
                &told,
                scenario.realm().tick(),
                path,
            )),
        }
        Ok(())
    }
}

/// Without what editors and checkouts add to a text.
fn tidy(story: &str) -> String {
    let lines = story.trim_start_matches('\u{feff}').trim_end().lines();
    lines.map(|line| clean_text(line.trim_end(), usize::MAX) + "\n").collect()
}

fn changed(stored: &str, told: &str, last: Tick, path: &Path) -> Failure {
    let same = stored.lines().zip(told.lines()).take_while(|(a, b)| a == b).count();
    let tick_of = |story: &str| {
        story.lines().nth(same)?.strip_prefix("t=")?.split(' ').next()?.parse().ok().map(Tick)
    };
    let tick = [stored, told].into_iter().filter_map(tick_of).min().unwrap_or(last).min(last);
    let diff =
        TextDiff::configure().timeout(std::time::Duration::from_secs(2)).diff_lines(stored, told);
    let diff = diff.unified_diff().context_radius(2).to_string();
    let mut lines = Vec::from_iter(diff.lines().take(MOST_DIFF_LINES));
    lines.extend(diff.lines().nth(MOST_DIFF_LINES).map(|_| "..."));
    let found = format!(
        "another (- stored, + now); if it is right, keep it with --update\n{}",
        lines.join("\n")
    );
    Failure::new(Some(tick), &format!("the story in {}", shown(path)), found)
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {}",
            if self.failures.is_empty() { "ok    " } else { "FAILED" },
            self.scenario
        )?;
        self.note.iter().try_for_each(|note| write!(f, ": {note}"))?;
        self.failures.iter().try_for_each(|failure| write!(f, "\n{failure}"))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(" (line {line})")).unwrap_or_default();
        let found = self.found.trim_start_matches("error: ").replace('\n', "\n    ");
        let when = self
            .tick
            .filter(|_| !found.starts_with("at tick"))
            .map(|tick| format!("at tick {tick}, "))
            .unwrap_or_default();
        write!(f, "  expected: {}{line}\n  happened: {when}{found}", self.expected)?;
        self.command.iter().try_for_each(|command| write!(f, "\n  watch it: {command}"))
    }
}
