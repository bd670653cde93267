//! What the designer's commands take.

use std::ops::Range;
use std::path::PathBuf;

use clap::{Args, value_parser};
use waystone_core::{Rules, Word};

use crate::files::has_extension;

const MOST_SEEDS: u64 = 10_000;

#[derive(Args)]
pub(crate) struct Test {
    /// A folder of scenarios, with its subfolders, or one scenario
    pub(crate) dir: PathBuf,
    /// The game, for scenarios that hold none [default: the one in DIR or above it, or else the built-in one]
    #[arg(long, value_name = "DIR")]
    pub(crate) content: Option<PathBuf>,
    /// Store each scenario's story beside it, in place of checking that
    #[arg(long)]
    pub(crate) update: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE.xml", value_parser = not_an_input)]
    pub(crate) junit: Option<PathBuf>,
    /// Where a failure leaves its replay
    #[arg(long, value_name = "DIR", default_value = "waystone-failures")]
    pub(crate) out: PathBuf,
}

#[derive(Args)]
pub(crate) struct Playtest {
    /// The game's folder [default: the built-in game]
    #[arg(long, value_name = "DIR")]
    pub(crate) content: Option<PathBuf>,
    /// Another game to play under the same seeds, and to compare with
    #[arg(long, value_name = "DIR")]
    pub(crate) against: Option<PathBuf>,
    /// The worlds' seeds, from A up to but not including B
    #[arg(long, value_name = "A..B", default_value = "0..100", value_parser = seeds)]
    pub(crate) seeds: Range<u64>,
    /// How long each world is played
    #[arg(long, value_name = "M", default_value_t = 30, value_parser = value_parser!(u32).range(1..=1_440), conflicts_with = "fight")]
    pub(crate) minutes: u32,
    /// How many bots play in each
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..=1_000), conflicts_with = "fight")]
    pub(crate) bots: u32,
    /// The page to write
    #[arg(long, value_name = "FILE.html", value_parser = not_an_input, conflicts_with = "fight")]
    pub(crate) out: Option<PathBuf>,
    /// The rules to play by
    #[arg(long, value_name = "N", default_value_t = Rules::LATEST)]
    pub(crate) rules: Rules,
    #[command(flatten)]
    pub(crate) threads: Threads,
    /// Only fight this kind of monster, once for each seed
    #[arg(long, value_name = "MONSTER", help_heading = FIGHT)]
    pub(crate) fight: Option<String>,
    /// The bots' level. They have their kit, and what trainers teach by then
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=10_000), requires = "fight", conflicts_with_all = WORLDS, help_heading = FIGHT)]
    pub(crate) level: u32,
    /// How many fight it together
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..), requires = "fight", conflicts_with_all = WORLDS, help_heading = FIGHT)]
    pub(crate) party: u32,
    /// Their class [default: each in turn]
    #[arg(long, value_name = "CLASS", requires = "fight", conflicts_with_all = WORLDS, help_heading = FIGHT)]
    pub(crate) class: Option<String>,
    /// More of each, as in a scenario's `player` line: "wears ash_blade has 5 health_potion"
    #[arg(long, value_name = "DETAILS", default_value = "", hide_default_value = true, requires = "fight", conflicts_with_all = WORLDS, help_heading = FIGHT)]
    pub(crate) with: String,
    /// They never step out of a warning
    #[arg(long, requires = "fight", conflicts_with_all = WORLDS, help_heading = FIGHT)]
    pub(crate) still: bool,
    /// Write the first fight that is lost, or else the first
    #[arg(long, value_name = "FILE.replay", value_parser = not_an_input, requires = "fight", conflicts_with_all = WORLDS, help_heading = FIGHT)]
    pub(crate) replay: Option<PathBuf>,
}

const FIGHT: &str = "One match-up";
/// Clap waives a requirement that another flag conflicts with, so these must be refused as well.
const WORLDS: [&str; 3] = ["minutes", "bots", "out"];

#[derive(Args)]
pub(crate) struct Hunt {
    /// The game's folder [default: the built-in game]
    #[arg(long, value_name = "DIR")]
    pub(crate) content: Option<PathBuf>,
    /// How long to search
    #[arg(long, value_name = "S", default_value_t = 60, value_parser = value_parser!(u64).range(1..=604_800))]
    pub(crate) seconds: u64,
    /// The folder to write findings to. It replaces no file there
    #[arg(long, value_name = "DIR")]
    pub(crate) out: PathBuf,
    /// Also search for this, as in a scenario's `never` line. It may be repeated
    #[arg(long, value_name = "CONDITION")]
    pub(crate) never: Vec<String>,
    /// A scenario of `never` lines, and of any `seed`, `rules` and `player` lines to start from
    #[arg(long, value_name = "FILE")]
    pub(crate) from: Option<PathBuf>,
    /// Pass over findings that turn on this recipe, quest, prop, ware, monster or land
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub(crate) allow: Vec<Word>,
    /// Stop at the first finding
    #[arg(long)]
    pub(crate) first: bool,
    /// Stop once each thread has made this many moves. On one thread, the search is then the same every time
    #[arg(long, value_name = "N")]
    pub(crate) moves: Option<u64>,
    /// The world's seed [default: 1]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// The rules to play by [default: the latest]
    #[arg(long, value_name = "N")]
    pub(crate) rules: Option<Rules>,
    #[command(flatten)]
    pub(crate) threads: Threads,
}

#[derive(Args)]
pub(crate) struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl Threads {
    pub(crate) fn count(&self) -> usize {
        self.threads.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        )
    }
}

fn seeds(text: &str) -> Result<Range<u64>, String> {
    let range = text
        .split_once("..")
        .and_then(|(from, to)| Some(from.trim().parse().ok()?..to.trim().parse().ok()?));
    let range = range.filter(|range: &Range<u64>| {
        (1..=MOST_SEEDS).contains(&range.end.saturating_sub(range.start))
    });
    range.ok_or(format!("give from 1 to {MOST_SEEDS} seeds, as in 0..100, which leaves out 100"))
}

/// Refuses an output that is named as a game's or a test's file is, so that a slip cannot replace one.
fn not_an_input(typed: &str) -> Result<PathBuf, &'static str> {
    let (path, inputs) = (
        PathBuf::from(typed),
        ["toml", "tmx", "tsx", "tx", "png", "glb", "json", "scenario", "story"],
    );
    if inputs.iter().any(|it| has_extension(&path, it)) {
        Err("that is the name of a game's or a test's file, which would be lost")
    } else {
        Ok(path)
    }
}
