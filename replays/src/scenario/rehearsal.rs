//! A scenario that is written as it is played, one `then` line at a time. A clone is a saved moment.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use waystone_content::{Diagnostic, Report, Source, SourceFile};
use waystone_core::{Atlas, Character, MonsterKindId, Name, Realm, Rules};

use super::conditions::Condition;
use super::roster::Roster;
use super::runner::Runner;
use super::turn::Turn;
use super::words::{self, Words};
use super::{Scenario, actions, script};
use crate::text::printable;

#[derive(Clone)]
pub(crate) struct Rehearsal {
    runner: Runner,
    nevers: Arc<[(Condition, Range<usize>)]>,
    /// Those of `nevers` that have come about, by position.
    broken: BTreeSet<usize>,
}

/// What the lines at the head of a scenario say.
pub(crate) struct Headings {
    pub(crate) seed: u64,
    pub(crate) rules: Option<Rules>,
    /// Each as a line that is safe to print.
    pub(crate) players: Vec<String>,
    pub(crate) nevers: Vec<String>,
}

impl Headings {
    /// Their faults are left for [`Rehearsal::new`].
    pub(crate) fn of(text: &str) -> Self {
        let lines = words::lines(text).0;
        let headed = |heading: &str| {
            let rests =
                lines.iter().cloned().filter_map(|mut line| line.eat(heading).then(|| line.text()));
            Vec::from_iter(rests.map(|rest| {
                printable(format_args!(
                    "{heading} {}",
                    rest.trim_start_matches([',', ' ']).replace('\t', " ")
                ))
            }))
        };
        let (seed, rules) = script::world(&lines, &mut Vec::new());
        Self { seed, rules, players: headed("player"), nevers: headed("never") }
    }
}

impl Rehearsal {
    /// The players of `text` have just joined. It may have no line with a time or `then`.
    pub(crate) fn new(atlas: &Arc<Atlas>, name: &str, text: &str) -> Result<Self, Report> {
        let mut scenario = Scenario::on(atlas, SourceFile::new(Source::new(name, text))?)?;
        let is_a_heading = |line: &Words<'_>| {
            ["seed", "rules", "player", "never"].iter().any(|it| line.clone().eat(it))
        };
        let other = words::lines(text).0.into_iter().find(|line| !is_a_heading(line));
        let why = "a hunt starts from `seed`, `rules`, `player` and `never` lines only";
        scenario.source_file.check(other.map(|line| Diagnostic::new(line.bytes(), why)))?;
        scenario.step()?;
        let nevers = scenario.script.nevers.iter().enumerate();
        let broken = nevers.filter(|(_, it)| scenario.reported.contains(&it.1.start));
        let broken = broken.map(|(index, _)| index).collect();
        Ok(Self { runner: scenario.runner, nevers: scenario.script.nevers.into(), broken })
    }

    pub(crate) fn realm(&self) -> &Realm {
        &self.runner.realm
    }

    /// Plays what follows `then` until it is over, as a lenient scenario would. `watch` is shown
    /// each tick.
    pub(crate) fn play(&mut self, line: &str, mut watch: impl FnMut(&Realm)) {
        let atlas = Arc::clone(self.realm().atlas());
        let read = actions::read(&mut words::lines(line).0.remove(0), &mut self.roster(&atlas));
        self.runner.inputs.clear();
        // An id that reads as a number or a keyword cannot be written in a line.
        let Ok((action, player)) = read else { return };
        _ = self.runner.play_when_free(&action, player);
        let mut turn = Turn::new(player, &self.runner);
        loop {
            self.runner.step();
            self.runner.inputs.clear();
            watch(&self.runner.realm);
            let holds = |index: &usize| self.nevers[*index].0.breaks_never(&self.runner);
            self.broken.extend((0..self.nevers.len()).filter(holds));
            if turn.is_over(&mut self.runner) {
                return;
            }
        }
    }

    /// The positions of the `never` lines that have come about.
    pub(crate) fn broken_nevers(&self) -> impl Iterator<Item = usize> {
        self.broken.iter().copied()
    }

    /// For each `never` line, which of its parts hold.
    pub(crate) fn never_progress(&self) -> impl Iterator<Item = u64> {
        self.nevers.iter().map(|(condition, _)| condition.progress(&self.runner))
    }

    pub(crate) fn check_invariants(&self) -> Result<(), String> {
        self.runner.tally.invariants.check(self.realm())
    }

    /// Who has killed what without an answer, and why there was none.
    pub(crate) fn unanswered_kill(&self) -> Option<(Name, MonsterKindId, &'static str)> {
        self.players().into_iter().find_map(|name| {
            self.runner.tally.of(name).first_unanswered.map(|(kind, why)| (name, kind, why))
        })
    }

    /// Everyone, online or not.
    pub(crate) fn players(&self) -> Vec<Name> {
        self.runner.online.keys().chain(self.runner.offline.keys()).copied().collect()
    }

    /// As they would be saved.
    pub(crate) fn character(&self, name: Name) -> Option<Character> {
        let online = self.runner.online(name).ok().and_then(|id| self.realm().character(id));
        online.or_else(|| self.runner.offline.get(&name).cloned())
    }

    fn roster<'a>(&self, atlas: &'a Atlas) -> Roster<'a> {
        let mut roster = Roster::new(atlas);
        roster.names.extend(self.players().into_iter().map(|name| (name, ())));
        roster
    }
}
