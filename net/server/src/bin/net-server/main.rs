//! The `net-server` command.

mod arguments;
mod commands;
mod process;
mod repair;
mod transfer;

use std::error::Error;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::process::ExitCode;

use clap::Parser;
use net_server::{Config, Starting};
use serde_json::{Value, json};

use crate::arguments::{Arguments, Command};

/// Each tick's messages are made on one thread and freed on another, which the system's allocator
/// does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A command's result, as text and as JSON.
type Outcome = Result<(String, Value), Box<dyn Error>>;

fn main() -> ExitCode {
    let Arguments { command, serve, data, json } = Arguments::parse();
    let logging = process::log(serve.log, serve.log_json);
    let is_server = command.is_none();
    let outcome = match command {
        Some(Command::Operate(command)) => commands::run(&data, command),
        Some(Command::Transfer(command)) => transfer::run(&data, command),
        Some(Command::Repair(command)) => repair::run(&data, command),
        Some(Command::Health { metrics }) => health(metrics),
        None => run(serve.into_config(data)),
    };
    let code = u8::from(outcome.is_err());
    if is_server {
        process::exit_soon(code);
    }
    drop(logging);
    match &outcome {
        Ok((_, value)) if json => say(&value.to_string()),
        Ok((text, _)) => say(text),
        Err(error) => {
            _ = writeln!(
                io::stderr(),
                "error: {}",
                error.to_string().trim_start_matches("error: ")
            );
            if json {
                say(&json!({ "error": error.to_string() }).to_string());
            }
        }
    }
    ExitCode::from(code)
}

/// Ignores write errors, so that a closed standard output does not stop the server.
fn say(line: &str) {
    _ = writeln!(io::stdout(), "{line}");
}

fn health(metrics: SocketAddr) -> Outcome {
    net_ops::check_health(metrics)?;
    Ok(("ok".into(), json!({ "healthy": true })))
}

fn run(config: Config) -> Outcome {
    let starting = Starting::new(config)?;
    process::stop_on_signals(starting.stopper())?;
    process::log_panics();
    let metrics = starting.metrics_address().map(|address| format!("metrics on {address}\n"));
    let web = starting.web_address().map(|address| format!("page on http://{address}\n"));
    let mut more = String::from_iter(metrics.into_iter().chain(web));
    let (mut output, _flushing) = process::lossy(io::stdout());
    let mut announce = |line: &str| {
        _ = output.write_all(format!("{line}\n{}", std::mem::take(&mut more)).as_bytes());
    };
    let Some(server) = starting.wait(|| announce("standing by"))? else {
        return Ok(("stopped without serving".into(), json!({ "served": false })));
    };
    announce(&format!("listening on {}", server.address()));
    let summary = server.wait()?;
    let text = format!(
        "{} at tick {}, hash {}\nat its peak of {} players: {} ticks a second, p50 {:.1} ms, p99 {:.1} ms",
        if summary.handed_over { "handed over" } else { "stopped" },
        summary.tick,
        summary.hash,
        summary.players_peak,
        summary.ticks_per_second,
        summary.tick_ms_p50,
        summary.tick_ms_p99,
    );
    Ok((text, json!(summary)))
}
