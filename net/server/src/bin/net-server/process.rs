//! The process's log and signals.

use std::io;

use net_server::Stopper;
use tracing::Level;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};

/// The most lines that wait for standard error. Any more are dropped.
const MOST_LINES: usize = 8192;

/// Logs to standard error from a thread, so that one which is closed or full holds up no tick.
/// Dropping the guard writes what is waiting.
pub(crate) fn log(level: Level, json: bool) -> WorkerGuard {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(MOST_LINES).finish(io::stderr());
    let logs = tracing_subscriber::fmt().with_writer(writer).with_max_level(level);
    let logs = logs.with_target(false).log_internal_errors(false);
    if json {
        logs.json().flatten_event(true).init()
    } else {
        logs.init()
    }
    guard
}

/// A hang-up stops only a server that logs to the terminal which has gone, so not one under `nohup`.
#[cfg(unix)]
pub(crate) fn stop_on_signals(stopper: Stopper) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    let has_terminal = io::IsTerminal::is_terminal(&io::stderr());
    let watch = move || {
        let stops = signals.forever().filter(|&signal| signal != SIGHUP || has_terminal);
        stops.for_each(|_| stopper.stop());
    };
    std::thread::Builder::new().name("signals".into()).spawn(watch).map(drop)
}

#[cfg(not(unix))]
pub(crate) fn stop_on_signals(stopper: Stopper) -> io::Result<()> {
    ctrlc::set_handler(move || stopper.stop()).map_err(io::Error::other)
}
