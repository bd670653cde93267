//! The `waystone-viewer` command.

use std::process::ExitCode;

use clap::Parser;
use waystone_viewer::Options;

fn main() -> ExitCode {
    match waystone_viewer::run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
