//! What the debugger's commands take.

use std::path::PathBuf;

use clap::{Args, value_parser};
use waystone_core::Word;
use waystone_replay::When;

use super::{Range, Source, length};

#[derive(Args)]
pub(crate) struct Why {
    #[command(flatten)]
    pub(crate) source: Source,
    /// The tick or time to look back from [default: the last]
    #[arg(long, value_name = "N")]
    pub(crate) tick: Option<When>,
    /// A player, or a monster as events name it, such as 'Skeleton#1'
    #[arg(long, value_name = "NAME")]
    pub(crate) unit: String,
    /// Such as health, gold, position, target, items.bone, or a monster's decision
    #[arg(long, value_name = "FIELD")]
    pub(crate) field: String,
    /// The monster's zone, by its number or its land, if several have one of that name
    #[arg(long, value_name = "ZONE")]
    pub(crate) zone: Option<Word>,
    /// The tick or time to look back to [default: a minute or more, and on until there is a change]
    #[arg(long, value_name = "N")]
    pub(crate) from: Option<When>,
    /// The most changes to list
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=100_000))]
    pub(crate) limit: u32,
}

#[derive(Args)]
pub(crate) struct Branch {
    #[command(flatten)]
    pub(crate) source: Source,
    #[command(flatten)]
    pub(crate) range: Range,
    /// The scenario to write
    #[arg(long, value_name = "FILE")]
    pub(crate) out: PathBuf,
}

#[derive(Args)]
pub(crate) struct Content {
    #[command(flatten)]
    pub(crate) source: Source,
    /// The folder to write, which must hold no game
    #[arg(long, value_name = "DIR")]
    pub(crate) out: PathBuf,
    /// The game as it was at this tick or time [default: the first]
    #[arg(long, value_name = "N")]
    pub(crate) tick: Option<When>,
}

#[derive(Args)]
pub(crate) struct Export {
    #[command(flatten)]
    pub(crate) source: Source,
    /// The database to make, or to add to
    #[arg(long, value_name = "FILE")]
    pub(crate) sqlite: PathBuf,
    /// How often players' positions are sampled, in ticks or as a time; 0 for never
    #[arg(long, value_name = "N", default_value = "5s", value_parser = length)]
    pub(crate) every: u64,
}
