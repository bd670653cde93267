//! The `waystone-content` command.

mod draw;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use serde_json::json;
use waystone_content::{Fault, Report, read_assets};
use waystone_core::Atlas;

const EXAMPLE: &str = "Example:\n  waystone-content init my-game\n  waystone-content check my-game";

/// Starts, checks and draws the TOML files and maps of a Waystone game.
#[derive(Parser)]
#[command(version, after_help = EXAMPLE)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// End standard output with one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Write the default game's files, with a test and a JSON Schema for editors
    #[command(after_help = EXAMPLE)]
    Init {
        /// The folder to write to, which is made if need be
        dir: PathBuf,
    },
    /// Report every fault in a game's files, and warn of what nobody can reach or what pays for ever
    #[command(after_help = EXAMPLE)]
    Check {
        /// The game's folder [default: the built-in game]
        dir: Option<PathBuf>,
        /// Warn of the NPCs, monsters and camps that this seed's ground has no room for
        #[arg(long, value_name = "N", default_value_t = 1)]
        seed: u64,
    },
    /// Draw a land from above, with its spawns and leashes, and what cannot be reached
    #[command(
        after_help = "Example:\n  waystone-content draw my-game --land meadows --out meadows.png"
    )]
    Draw(draw::Arguments),
    /// Print the JSON Schema of a content file
    #[command(after_help = "Example:\n  waystone-content schema > my-game/waystone.schema.json")]
    Schema,
}

fn main() -> ExitCode {
    let Arguments { command, json } = Arguments::parse();
    let outcome = match command {
        Command::Init { dir } => init(&dir, json),
        Command::Check { dir, seed } => check(dir.as_deref(), seed, json),
        Command::Draw(arguments) => draw(&arguments, json),
        Command::Schema => print(waystone_content::schema().trim_end()),
    };
    outcome.unwrap_or_else(|error| {
        _ = writeln!(io::stderr(), "error: {error}");
        ExitCode::FAILURE
    })
}

/// Unlike `println!`, this does not panic on a closed pipe.
fn print(result: impl std::fmt::Display) -> io::Result<ExitCode> {
    writeln!(io::stdout(), "{result}").map(|()| ExitCode::SUCCESS)
}

fn init(dir: &Path, json: bool) -> io::Result<ExitCode> {
    let paths = waystone_content::init(dir)?;
    if json {
        print(json!({ "files": Vec::from_iter(paths.iter().map(|path| path.to_string_lossy())) }))
    } else {
        print(format_args!("wrote {} files to {dir:?}", paths.len()))
    }
}

fn check(dir: Option<&Path>, seed: u64, json: bool) -> io::Result<ExitCode> {
    let game = match waystone_content::load_or_default(dir) {
        Ok(game) => game,
        Err(report) => return refuse(&report, json),
    };
    let atlas = Atlas::new(seed, game).map_err(io::Error::other)?;
    let hash = atlas.content_hash().to_string();
    let unsent = dir.into_iter().flat_map(|dir| read_assets(atlas.content(), dir).warnings);
    let warnings = Vec::from_iter(waystone_content::warnings(&atlas).into_iter().chain(unsent));
    warn(&warnings)?;
    if json {
        print(json!({ "hash": hash, "faults": [], "warnings": warnings }))
    } else {
        print(format_args!("no faults; the content's hash is {hash}"))
    }
}

fn draw(arguments: &draw::Arguments, json: bool) -> io::Result<ExitCode> {
    let built_in = || Ok((waystone_content::default_game(), Vec::new()));
    let drawn = match arguments.dir.as_deref().map_or_else(built_in, waystone_content::load_listing)
    {
        Ok((game, inputs)) => draw::run(arguments, game, &inputs)?,
        Err(report) => return refuse(&report, json),
    };
    warn(&drawn.warnings)?;
    if json { print(drawn.json) } else { print(drawn.summary) }
}

fn warn(warnings: &[String]) -> io::Result<()> {
    warnings.iter().try_for_each(|warning| writeln!(io::stderr(), "warning: {warning}"))
}

fn refuse(report: &Report, json: bool) -> io::Result<ExitCode> {
    writeln!(io::stderr(), "{report}")?;
    if json {
        let faults = Vec::from_iter(report.faults().iter().map(fault_json));
        print(json!({ "hash": null, "faults": faults }))?;
    }
    Ok(ExitCode::FAILURE)
}

fn fault_json(fault: &Fault) -> serde_json::Value {
    let place = fault.place.as_ref();
    json!({
        "file": place.map(|place| &place.file),
        "line": place.map(|place| place.line),
        "column": place.map(|place| place.column),
        "message": fault.message,
        "help": fault.help,
    })
}
