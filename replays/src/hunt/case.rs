//! A suspected exploit: how to try it again, and how to write it down.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;

use waystone_content::{Source, SourceFile};
use waystone_core::{Atlas, Rules, Word};

use super::starts::Start;
use super::trail::Trail;
use super::{Finding, Kind, gains, traps};
use crate::Scenario;
use crate::world::panic_message;

/// What a case is suspected of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Charge {
    Gain,
    UnansweredKill,
    Trap,
    Invariant,
    /// The `never` line at this position.
    Never(usize),
}

#[derive(Clone)]
pub(super) struct Case {
    pub(super) charge: Charge,
    pub(super) start: Start,
    pub(super) lines: Vec<Rc<str>>,
    /// What is repeated after them.
    pub(super) lap: Vec<Rc<str>>,
}

/// What playing a case showed.
pub(super) struct Evidence {
    pub(super) kind: Kind,
    pub(super) ids: BTreeSet<Word>,
    pub(super) summary: String,
    /// How often the lap was played.
    pub(super) laps: u32,
    /// A line that goes before each lap.
    pub(super) lap_heading: Option<String>,
    /// The scenario's last lines, which say what should have been.
    pub(super) ending: Vec<String>,
}

impl Evidence {
    fn new(kind: Kind, id: Option<Word>, summary: String, ending: Option<String>) -> Self {
        Self {
            kind,
            ids: id.into_iter().collect(),
            summary,
            laps: 0,
            lap_heading: None,
            ending: ending.into_iter().collect(),
        }
    }
}

impl Case {
    pub(super) fn of(charge: Charge, trail: &Trail) -> Self {
        let mut start = Start::clone(&trail.start);
        start.nevers = match charge {
            Charge::Never(index) => vec![start.nevers.swap_remove(index)],
            _ => Vec::new(),
        };
        Self { charge, start, lines: trail.lines.clone(), lap: Vec::new() }
    }

    /// Plays it from its start. None if the charge does not hold.
    pub(super) fn judge(&self, atlas: &Arc<Atlas>) -> Option<Evidence> {
        let broken = |why: String| {
            let summary = format!("An invariant is broken, which is a fault in Waystone: {why}.");
            Evidence::new(Kind::Invariant, None, summary, Some("expect invariants".into()))
        };
        let judged = catch_unwind(AssertUnwindSafe(|| {
            let mut trail = Trail::try_new(atlas, self.start.clone())?;
            self.lines.iter().for_each(|line| _ = trail.play(line));
            match self.charge {
                Charge::Gain => gains::confirm(&trail, &self.lap),
                Charge::Trap => traps::confirm(&trail),
                Charge::Invariant => trail.rehearsal.check_invariants().err().map(broken),
                Charge::UnansweredKill => {
                    trail.rehearsal.unanswered_kill().map(|(name, kind, why)| {
                        let summary = format!("{name} kills `{kind}` and is never hit: {why}.");
                        let expected = format!("expect {name} unanswered_kills = 0");
                        Evidence::new(Kind::UnansweredKill, Some(kind.0), summary, Some(expected))
                    })
                }
                Charge::Never(_) => trail.rehearsal.broken_nevers().next().map(|_| {
                    Evidence::new(
                        Kind::Never,
                        None,
                        format!(
                            "This can happen, and must not:{}",
                            self.start.nevers[0].trim_start_matches("never")
                        ),
                        None,
                    )
                }),
            }
        }));
        judged.unwrap_or_else(|panic| {
            (self.charge == Charge::Invariant)
                .then(|| broken(format!("it panics: {}", panic_message(&*panic))))
        })
    }

    /// None if its text, played as any scenario is, does not fail.
    pub(super) fn write(&self, atlas: &Arc<Atlas>, evidence: &Evidence) -> Option<Finding> {
        let mut text = format!("# {}\n", evidence.summary);
        if evidence.kind == Kind::Trap {
            text +=
                "# If you mend it with a lever, a key or a door, add the lines that use that.\n";
        }
        if atlas.seed() != 1 {
            text += &format!("seed {}\n", atlas.seed());
        }
        if atlas.rules() != Rules::LATEST {
            text += &format!("rules {}\n", atlas.rules());
        }
        text += &format!("lenient\n{}", self.start.text());
        text.extend(self.lines.iter().map(|line| format!("then {line}\n")));
        if !self.lap.is_empty() {
            let lap = evidence
                .lap_heading
                .as_deref()
                .into_iter()
                .chain(self.lap.iter().map(|line| &**line));
            let lap = String::from_iter(lap.map(|line| format!("    then {line}\n")));
            text += &format!("repeat {}\n{lap}done\n", evidence.laps);
        }
        text.extend(evidence.ending.iter().map(|line| format!("then {line}\n")));

        let mut scenario =
            Scenario::on(atlas, SourceFile::new(Source::new("finding", &*text)).ok()?).ok()?;
        let played = catch_unwind(AssertUnwindSafe(|| while scenario.step().unwrap_or(false) {}));
        let Evidence { kind, ids, summary, .. } = evidence;
        let finding =
            Finding { kind: *kind, ids: ids.clone(), summary: summary.clone(), scenario: text };
        (played.is_err() || !scenario.unmet().is_empty()).then_some(finding)
    }
}
