//! The process's log and signals.

use std::backtrace::Backtrace;
use std::io::{self, Write};
use std::time::Duration;
use std::{panic, process, thread};

use net_server::Stopper;
use tracing::Level;
use tracing_appender::non_blocking::{NonBlocking, NonBlockingBuilder, WorkerGuard};

/// The most lines that wait for an output. Any more are dropped.
const MOST_LINES: usize = 8192;
const LAST_WORDS: Duration = Duration::from_secs(5);

/// Writes to `output` from a thread, so that one which is closed or full holds up nothing.
/// Dropping the guard writes what is waiting.
pub(crate) fn lossy(output: impl Write + Send + 'static) -> (NonBlocking, WorkerGuard) {
    NonBlockingBuilder::default().buffered_lines_limit(MOST_LINES).finish(output)
}

/// Logs to standard error until the guard is dropped.
pub(crate) fn log(level: Level, json: bool) -> WorkerGuard {
    let (writer, guard) = lossy(io::stderr());
    let logs = tracing_subscriber::fmt().with_writer(writer).with_max_level(level);
    let logs = logs.with_target(false).log_internal_errors(false);
    if json {
        logs.json().flatten_event(true).init()
    } else {
        logs.init()
    }
    guard
}

/// A tick that panics is run again, and the usual hook would wait for standard error first.
pub(crate) fn log_panics() {
    panic::set_hook(Box::new(|panic| {
        tracing::error!(panic = ?panic.to_string(), backtrace = %Backtrace::capture());
    }));
}

/// Exits with `code` even if the last words cannot be written, so that the server can be restarted.
pub(crate) fn exit_soon(code: u8) {
    _ = thread::Builder::new().spawn(move || {
        thread::sleep(LAST_WORDS);
        process::exit(code.into())
    });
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
    thread::Builder::new().name("signals".into()).spawn(watch).map(drop)
}

#[cfg(not(unix))]
pub(crate) fn stop_on_signals(stopper: Stopper) -> io::Result<()> {
    ctrlc::set_handler(move || stopper.stop()).map_err(io::Error::other)
}
