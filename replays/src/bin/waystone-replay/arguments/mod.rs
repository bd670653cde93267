//! What the command takes.

mod debug;
mod design;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, Parser, Subcommand, value_parser};
use waystone_core::bot::Profile;
use waystone_core::inventory::Serial;
use waystone_core::{Name, Rules, Tick, Word};
use waystone_replay::{Error, Journal, Problem, When};

pub(crate) use self::debug::{Branch, Content, Export, Why};
pub(crate) use self::design::{Hunt, Playtest, Test};

macro_rules! example {
    ($($line:literal),+) => { concat!("Example:", $("\n  waystone-replay ", $line),+) };
}

/// Records and examines Waystone replays, and tests and balances games. PATH is a replay file or a server's data folder.
///
/// Wherever a tick is taken, so is a time from the world's start (2:10, 130s), or for a server's journal a date and time
/// (2027-01-31T18:04:00Z).
#[derive(Parser)]
#[command(version, propagate_version = true)]
#[command(after_help = example!("simulate --bots 20 --ticks 6000 --out demo.replay", "verify demo.replay"))]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// End standard output with one JSON object
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

impl Arguments {
    /// Exits as for any wrong usage if a range runs backward.
    pub(crate) fn checked(self) -> Self {
        if let Command::Events(Events { range, .. })
        | Command::Clip(Clip { range, .. })
        | Command::Branch(Branch { range, .. }) = &self.command
            && let (Some(from), Some(to)) = (range.from, range.to)
            && match (from, to) {
                (When::Tick(from), When::Tick(to)) => from > to,
                (When::Time(from), When::Time(to)) => from > to,
                _ => false,
            }
        {
            clap::Error::raw(
                ErrorKind::ValueValidation,
                format!("--from {from} is after --to {to}\n"),
            )
            .exit();
        }
        self
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Let bots play with no network, flat out, and record it
    #[command(after_help = example!("simulate --seed 7 --bots 200 --ticks 72000 --out hour.replay"))]
    Simulate(Simulate),
    /// Play a hand-written scenario, and record it
    #[command(after_help = example!("record replays/scenarios/trade.scenario --out trade.replay"))]
    Record(Record),
    /// Replay, check every hash and keyframe, and name the first bad tick
    #[command(after_help = example!("verify waystone-data"))]
    Verify(Source),
    /// Print the versions, seed, length and players
    #[command(after_help = example!("info demo.replay"))]
    Info(Source),
    /// Print the whole world at one tick, in metres
    #[command(after_help = example!("state demo.replay --tick 1200"))]
    State(State),
    /// Print what happened, a line each
    #[command(after_help = example!("events demo.replay --player bot3 --from 1000 --to 2000"))]
    Events(Events),
    /// Find the first tick at which two replays differ, and exit 1 if there is one
    #[command(after_help = example!("diff client.replay waystone-data"))]
    Diff(Diff),
    /// Cut out a range that verifies by itself
    #[command(after_help = example!("clip waystone-data --from 1000 --to 2000 --zone meadows --out bug.replay"))]
    Clip(Clip),
    /// Count the items and gold that are held against the events that made and destroyed them
    #[command(after_help = example!("audit waystone-data", "audit waystone-data --item 1-17"))]
    Audit(Audit),
    /// Play the same inputs under other content, and compare kills, deaths, damage and loot
    #[command(after_help = example!("rerun demo.replay --content my-game"))]
    Rerun(Rerun),
    /// Find when a value of a player or a monster changed, and the events, inputs and rules that did it
    #[command(after_help = example!(
        "why demo.replay --tick 2:10 --unit bot3 --field health",
        "why waystone-data --tick 2027-01-31T18:04:00Z --unit 'Skeleton#1' --field decision"
    ))]
    Why(Why),
    /// Turn a range into a scenario, which can be edited, given `expect` lines and played under other content
    #[command(after_help = example!("branch demo.replay --from 2:00 --to 2:10 --out moment.scenario"))]
    Branch(Branch),
    /// Write the game that a journal holds, as TOML and maps
    #[command(after_help = example!("content demo.replay --out its-game"))]
    Content(Content),
    /// Put events, goods, sessions and positions in SQLite; run again, it adds what is new
    #[command(after_help = example!("export waystone-data --sqlite world.db"))]
    Export(Export),
    /// Play each scenario in a folder, check its `expect` lines and its stored story, and exit 1 if any fails
    #[command(after_help = example!("test my-game", "test my-game/tests --update"))]
    Test(Test),
    /// Let bots play many seeds, and report on levels, fights, deaths, gold and what nobody met
    #[command(after_help = example!(
        "playtest --content my-game --out report.html",
        "playtest --content my-game --against my-game-before",
        "playtest --content my-game --fight troll --level 3"
    ))]
    Playtest(Playtest),
    /// Search for exploits, write each as a scenario, and exit 1 if there is any
    #[command(after_help = example!(
        "hunt --content my-game --seconds 60 --out found",
        "hunt --content my-game --out found --never 'anyone in crypt and level < 3'"
    ))]
    Hunt(Hunt),
}

#[derive(Args)]
pub(crate) struct Source {
    /// A replay file, or a server's data folder
    pub(crate) path: PathBuf,
}

#[derive(Args)]
pub(crate) struct Simulate {
    /// The world's seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) seed: u64,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(..=20_000))]
    pub(crate) bots: u32,
    /// How long they play: ticks, of which 20 are a second, or a time such as 5m
    #[arg(long, value_name = "N", default_value_t = 6_000, value_parser = length)]
    pub(crate) ticks: u64,
    /// The replay to write
    #[arg(long, value_name = "FILE")]
    pub(crate) out: PathBuf,
    /// The game's folder [default: the built-in game]
    #[arg(long, value_name = "DIR")]
    pub(crate) content: Option<PathBuf>,
    /// The rules to play by
    #[arg(long, value_name = "N", default_value_t = Rules::LATEST)]
    pub(crate) rules: Rules,
    /// How they play: play, roam, twitch, crowd, dungeon or fight
    #[arg(long, value_name = "NAME", default_value_t)]
    pub(crate) profile: Profile,
    /// How many threads step the zones; the replay is the same for any number
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    pub(crate) threads: u16,
}

#[derive(Args)]
pub(crate) struct Record {
    /// A text file that says who stands where, and what they do when
    pub(crate) scenario: PathBuf,
    /// The replay to write
    #[arg(long, value_name = "FILE")]
    pub(crate) out: PathBuf,
    /// The game's folder [default: the scenario's own game, or else the built-in one]
    #[arg(long, value_name = "DIR")]
    pub(crate) content: Option<PathBuf>,
    /// The rules to play by [default: the scenario's own, or else the latest]
    #[arg(long, value_name = "N")]
    pub(crate) rules: Option<Rules>,
}

#[derive(Args)]
pub(crate) struct State {
    #[command(flatten)]
    pub(crate) source: Source,
    /// The tick or time [default: the last]
    #[arg(long, value_name = "N")]
    pub(crate) tick: Option<When>,
}

#[derive(Args)]
pub(crate) struct Range {
    /// The first tick or time [default: the journal's first]
    #[arg(long, value_name = "N")]
    pub(crate) from: Option<When>,
    /// The last tick or time [default: the journal's last]
    #[arg(long, value_name = "N")]
    pub(crate) to: Option<When>,
}

impl Range {
    /// The ticks that were given.
    pub(crate) fn ends(&self, journal: &Journal) -> Result<(Option<Tick>, Option<Tick>), Error> {
        let from = self.from.map(|when| when.tick_from(journal)).transpose()?;
        Ok((from, self.to.map(|when| when.tick_until(journal)).transpose()?))
    }

    /// Its ticks, which the journal must hold.
    pub(crate) fn within(&self, journal: &Journal) -> Result<RangeInclusive<Tick>, Error> {
        let ((from, to), (first, last)) = (self.ends(journal)?, journal.span()?.into_inner());
        match from.into_iter().chain(to).find(|tick| !(first..=last).contains(tick)) {
            Some(tick) => {
                Err(Error::from(Problem::NoSuchTick { tick, first, last }).in_file(journal.path()))
            }
            None => Ok(from.unwrap_or(first)..=to.unwrap_or(last)),
        }
    }
}

/// So many ticks.
fn length(text: &str) -> Result<u64, &'static str> {
    match text.parse() {
        Ok(When::Tick(Tick(ticks))) => Ok(ticks),
        _ => Err("give a number of ticks, or a time such as 2:10 or 130s"),
    }
}

#[derive(Args)]
pub(crate) struct Events {
    #[command(flatten)]
    pub(crate) source: Source,
    /// Only the events that name this player
    #[arg(long, value_name = "NAME")]
    pub(crate) player: Option<Name>,
    /// Also what happens to whoever that player is fighting
    #[arg(long, requires = "player")]
    pub(crate) foes: bool,
    #[command(flatten)]
    pub(crate) range: Range,
}

#[derive(Args)]
pub(crate) struct Diff {
    /// A replay file, or a server's data folder
    #[arg(value_name = "PATH")]
    pub(crate) left: PathBuf,
    /// Another
    #[arg(value_name = "PATH")]
    pub(crate) right: PathBuf,
}

#[derive(Args)]
pub(crate) struct Clip {
    #[command(flatten)]
    pub(crate) source: Source,
    #[command(flatten)]
    pub(crate) range: Range,
    /// Keep one zone, by its number or its land, with no chat and nothing that predicts loot
    #[arg(long, value_name = "ZONE")]
    pub(crate) zone: Option<Word>,
    /// Have the viewer open it on this player
    #[arg(long, value_name = "NAME")]
    pub(crate) follow: Option<Name>,
    /// The replay to write
    #[arg(long, value_name = "FILE")]
    pub(crate) out: PathBuf,
}

#[derive(Args)]
pub(crate) struct Audit {
    #[command(flatten)]
    pub(crate) source: Source,
    /// Print the history of the item with this serial, in place of the accounts
    #[arg(long, value_name = "SERIAL")]
    pub(crate) item: Option<Serial>,
    /// Characters also play in other worlds, so goods that change while they are away are no fault
    #[arg(long)]
    pub(crate) other_worlds: bool,
}

#[derive(Args)]
pub(crate) struct Rerun {
    #[command(flatten)]
    pub(crate) source: Source,
    /// The other game's folder [default: the built-in game]
    #[arg(long, value_name = "DIR")]
    pub(crate) content: Option<PathBuf>,
    /// Exit 1 if any event differs
    #[arg(long)]
    pub(crate) check: bool,
}
