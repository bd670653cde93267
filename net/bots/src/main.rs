//! The `net-bots` command.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use clap::Parser;
use net_bots::{Error, Swarm, SwarmConfig, SwarmStats};
use waystone_core::bot::Profile;
use waystone_core::clean_text;

/// It uses huge pages, and thousands of clients in one process are bound by memory.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Loads a Waystone server with bots that are real clients.
#[derive(Parser)]
#[command(version)]
#[command(after_help = "Example:\n  net-bots --server 127.0.0.1:7777 --count 100 --seconds 60")]
struct Arguments {
    /// The server, which must allow guests: HOST:PORT, or ws://HOST:PORT for its --web address
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7777", value_parser = Server::resolve)]
    server: Server,
    /// How many bots
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=30_000))]
    count: u32,
    /// How long to play, from when all have joined
    #[arg(long, value_name = "S")]
    seconds: u64,
    /// How they behave
    #[arg(long, value_name = "NAME", default_value = "play", value_parser = net_bots::profile_parser())]
    profile: Profile,
    /// They send what others do, but keep no world, so one machine can run more. They see nothing to fight
    #[arg(long)]
    light: bool,
    /// Bots are named this and a number
    #[arg(long, value_name = "NAME", default_value = "bot")]
    prefix: String,
    /// Seeds their choices
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// End with the figures as one line of JSON
    #[arg(long)]
    json: bool,
}

/// A server, as it was named and as it was looked up.
#[derive(Clone)]
struct Server {
    name: String,
    addresses: Vec<SocketAddr>,
    websocket: bool,
}

impl Server {
    fn resolve(name: &str) -> io::Result<Self> {
        let (websocket, address) = match name.split_once("://") {
            Some(("ws", address)) => (true, address.trim_end_matches('/')),
            Some(_) => return Err(io::Error::other("give HOST:PORT, or ws://HOST:PORT")),
            None => (false, name),
        };
        let addresses = net_udp::resolve_all(address)?;
        Ok(Self { name: clean_text(name, 300), addresses, websocket })
    }
}

fn config(arguments: &Arguments) -> SwarmConfig {
    let addresses = &arguments.server.addresses;
    let mut config = SwarmConfig::new(addresses[0], arguments.count);
    config.other_addresses = addresses[1..].to_vec();
    (config.websocket, config.light) = (arguments.server.websocket, arguments.light);
    (config.profile, config.seed) = (arguments.profile, arguments.seed);
    config.prefix.clone_from(&arguments.prefix);
    config
}

fn run(arguments: &Arguments) -> Result<SwarmStats, Error> {
    let config = config(arguments);
    let (mut swarm, interrupted) = (Swarm::new(&config)?, || INTERRUPTED.load(Ordering::Relaxed));
    swarm.join(interrupted)?;
    eprintln!("{} of {} bots are in", swarm.connected(), config.count);
    let start = Instant::now();
    if swarm.connected() > 0 {
        swarm.play(|_| interrupted() || start.elapsed().as_secs() >= arguments.seconds);
    }
    Ok(swarm.leave())
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // Without the handler, Ctrl-C still stops the bots, but with no figures.
    _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed));
    let stats = match run(&arguments) {
        Ok(stats) => stats,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    };
    for (trouble, count) in &stats.troubles {
        eprintln!("error: {count} bots at {}: {}", arguments.server.name, clean_text(trouble, 300));
    }
    let json = serde_json::json!(stats);
    _ = if arguments.json {
        writeln!(io::stdout(), "{json}")
    } else {
        writeln!(io::stdout(), "{stats}")
    };
    ExitCode::from(u8::from(!stats.troubles.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bots_are_light_or_use_a_websocket_only_when_the_flags_say_so() {
        let chosen = |flags: &str| {
            let line = format!("net-bots --count 1 --seconds 0 {flags}");
            let config = config(&Arguments::parse_from(line.split_whitespace()));
            (config.light, config.websocket)
        };
        assert_eq!(chosen(""), (false, false));
        assert_eq!(chosen("--light"), (true, false));
        assert_eq!(chosen("--server ws://127.0.0.1:1"), (false, true));
    }
}
