//! The `waystone-viewer` command.

use std::process::ExitCode;

use tracing_subscriber::filter::LevelFilter;

fn main() -> ExitCode {
    // What the embedded server warns of, such as an NPC with nowhere to stand.
    let log =
        tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).without_time();
    log.with_max_level(LevelFilter::WARN).init();
    waystone_viewer::run(std::env::args_os())
}
