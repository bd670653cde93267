//! The `backup` and `migrate` commands.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use net_server::{Secret, transfer};
use serde_json::json;
use waystone_replay::counted;

use crate::Outcome;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Copy a running or stopped world to a new folder, on which a server can start
    Backup {
        /// The folder to make
        dir: PathBuf,
        /// The world's PostgreSQL database [default: SQLite in the data folder]
        #[arg(long, value_name = "URL")]
        store: Option<String>,
        /// The world's secret key [default: server.key in the data folder]
        #[arg(long, value_name = "FILE")]
        key: Option<PathBuf>,
    },
    /// Move a stopped world from SQLite into PostgreSQL
    Migrate {
        /// The database to move it into
        #[arg(long, value_name = "URL")]
        store: String,
    },
}

pub(crate) fn run(data: &Path, command: Command) -> Outcome {
    match command {
        Command::Backup { dir, store, key } => {
            let backup = transfer::back_up(data, store.map(Secret).as_ref(), key.as_deref(), &dir)?;
            let mut text = format!(
                "world {:?} is backed up in {}: tick {}, {}",
                backup.world,
                dir.display(),
                backup.tick,
                counted(backup.characters, "character"),
            );
            if !backup.key {
                text += "\nIt has no secret key. Give the server's --key to include that.";
            }
            Ok((text, json!(backup)))
        }
        Command::Migrate { store } => {
            let moved = transfer::migrate(data, &Secret(store))?;
            let text = format!(
                "world {:?} is in PostgreSQL: {}, {}\n\
                 Start it with this --store from now on. The old store is kept as {}.",
                moved.world,
                counted(moved.accounts, "account"),
                counted(moved.characters, "character"),
                moved.kept,
            );
            Ok((text, json!(moved)))
        }
    }
}
