//! The `repair` command.

use std::path::Path;

use clap::Subcommand;
use net_server::Secret;
use net_server::repair::{Options, repair};
use serde_json::json;

use crate::Outcome;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Say what is wrong with a stopped folder, and what mending it would lose
    Repair {
        /// Mend it. What is replaced is kept in the folder, under repair-N
        #[arg(long)]
        yes: bool,
        /// The PostgreSQL database that the server is given [default: SQLite in the data folder]
        #[arg(long, value_name = "URL")]
        store: Option<String>,
        /// The world's name, if both world.json and the store have lost it
        #[arg(long, value_name = "NAME")]
        world: Option<String>,
    },
}

pub(crate) fn run(data: &Path, Command::Repair { yes, store, world }: Command) -> Outcome {
    let mut options = Options::default();
    (options.data, options.store) = (data.into(), store.map(Secret));
    (options.world, options.mend) = (world, yes);
    let report = repair(&options)?;
    Ok((report.to_string(), json!(report)))
}
