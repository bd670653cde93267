//! The `waystone-viewer` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    // Prints the network crates' warnings, such as the embedded server's about a misplaced NPC.
    #[cfg(feature = "udp")]
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_target(false)
        .without_time()
        .with_max_level(tracing_subscriber::filter::LevelFilter::WARN)
        .init();
    waystone_viewer::run(std::env::args_os())
}
