//! What a repair found, as JSON and in words.

use std::fmt;

use serde::Serialize;
use waystone_core::clean_text;
use waystone_replay::counted;

/// The most names that the words list. The JSON has them all.
const MOST_LISTED: usize = 50;

/// What is wrong with a folder, and what mending it loses.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Nothing was wrong.
    pub sound: bool,
    /// What was wrong has been mended.
    pub mended: bool,
    /// What is wrong.
    pub findings: Vec<Finding>,
    /// What mending it loses.
    pub lost: Losses,
    /// The folder that has all that was replaced or removed.
    pub aside: Option<String>,
}

/// One thing that is wrong.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Where: `journal`, `store`, `world.json` or `server.key`.
    pub part: &'static str,
    /// What is wrong with it.
    pub problem: String,
    /// What mending it does.
    pub remedy: String,
}

/// What is lost, as far as can be known.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Losses {
    /// How many ticks of play are undone, at least.
    pub ticks: u64,
    /// The same, as time.
    pub seconds: f64,
    /// How many ticks lie between the store's save and the journal with no record of who left.
    pub gap_ticks: u64,
    /// Those who played in the ticks that are undone or unknown.
    pub characters: Vec<CharacterLoss>,
    /// Goods that lay on the ground.
    pub ground: Vec<String>,
    /// Names that become guests'. Any password or ban that they had is lost.
    pub passwords: Vec<String>,
    /// Structures that stood, each as its owner and kind.
    pub structures: Vec<String>,
}

/// What one character loses.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct CharacterLoss {
    /// Their name.
    pub name: String,
    /// Goods that they were last known to have, and will not.
    pub goods: Vec<String>,
    /// Commands of theirs, such as trades and purchases, that can be read but not replayed.
    pub commands: usize,
}

impl Finding {
    pub(super) fn new(part: &'static str, problem: impl ToString, remedy: impl ToString) -> Self {
        // A problem may quote a path, or damaged bytes.
        Self { part, problem: clean_text(&problem.to_string(), 4096), remedy: remedy.to_string() }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.sound {
            return write!(f, "Nothing is wrong.");
        }
        for Finding { part, problem, remedy } in &self.findings {
            writeln!(f, "{part}\n  wrong:  {problem}\n  remedy: {remedy}")?;
        }
        write!(f, "{}", self.lost)?;
        match &self.aside {
            Some(aside) => write!(f, "Mended. What was replaced is in {aside:?}."),
            None => write!(f, "Nothing has been changed. To mend it, give --yes."),
        }
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ticks, seconds, gap_ticks, characters, ground, passwords, structures } = self;
        let mut lines = Vec::new();
        if *ticks > 0 {
            lines.push(format!("the last {ticks} ticks of play ({seconds} s), or more"));
        }
        if *gap_ticks > 0 {
            lines.push(format!(
                "{gap_ticks} ticks that neither the store nor the journal has. Whoever logged out \
                 in them and has not been back is as they were before. Not all of those are known"
            ));
        }
        for CharacterLoss { name, goods, commands } in characters.iter().take(MOST_LISTED) {
            let commands = (*commands > 0)
                .then(|| format!("the outcome of {}", counted(*commands, "command")));
            let lost = Vec::from_iter(commands.into_iter().chain(goods.iter().cloned()));
            let lost = if lost.is_empty() { "no goods that are known".into() } else { list(&lost) };
            lines.push(format!("{name}: {lost}"));
        }
        if characters.len() > MOST_LISTED {
            lines.push(format!("{} more characters: see --json", characters.len() - MOST_LISTED));
        }
        if !ground.is_empty() {
            lines.push(format!("on the ground: {}", list(ground)));
        }
        if !structures.is_empty() {
            lines.push(format!("structures: {}", list(structures)));
        }
        if !passwords.is_empty() {
            lines.push(format!(
                "any password and ban of {}. These names become guests': where guests may play, \
                 ANYONE may play them, and elsewhere nobody can. Give each back with \
                 `net-server password NAME` before you let guests in",
                list(passwords)
            ));
        }
        if lines.is_empty() {
            return writeln!(f, "lost\n  no play that the folder or the store has a record of");
        }
        writeln!(f, "lost")?;
        lines.iter().try_for_each(|line| writeln!(f, "  {}", clean_text(line, usize::MAX)))
    }
}

pub(super) fn list(words: &[String]) -> String {
    match words.split_at_checked(MOST_LISTED).filter(|(_, more)| !more.is_empty()) {
        Some((first, more)) => format!("{} and {} more", first.join(", "), more.len()),
        None => words.join(", "),
    }
}
