//! The `waystone-viewer` command.

use std::process::ExitCode;

use clap::Parser;
use tracing_subscriber::filter::LevelFilter;
use waystone_viewer::Options;

fn main() -> ExitCode {
    // What the embedded server warns of, such as an NPC with nowhere to stand.
    let log =
        tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).without_time();
    log.with_max_level(LevelFilter::WARN).init();
    match waystone_viewer::run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
