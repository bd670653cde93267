//! The `repair` command.

use std::path::Path;

use clap::Subcommand;

use crate::Outcome;

#[derive(Subcommand)]
pub(crate) enum Command {}

pub(crate) fn run(_data: &Path, command: Command) -> Outcome {
    match command {}
}
