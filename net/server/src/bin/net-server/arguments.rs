//! The command line.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand};
use net_server::{Config, Origin, Secret, WebConfig};
use waystone_core::Rules;

const EXAMPLES: &str = "Examples:
  net-server --bots 20                      serve on 127.0.0.1:7777, with company
  net-server --listen 0.0.0.0:7777          serve the network; players need accounts
  net-server --web 127.0.0.1:8080           also let browsers play
  net-server --take-over                    replace the running server, keeping its players
  net-server announce \"Back in a minute\"    tell the running server's players";

/// Runs one Waystone world, or gives a command to the one that is running.
#[derive(Parser)]
#[command(name = "net-server", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) serve: Serve,
    /// The data folder. One that has a world resumes it
    #[arg(long, global = true, value_name = "DIR", default_value = "waystone-data")]
    pub(crate) data: PathBuf,
    /// End with the result as one line of JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Serve {
    /// Where players connect; port 0 picks a free one [default: 127.0.0.1:7777]
    #[arg(long, value_name = "ADDR", value_parser = net_udp::resolve)]
    listen: Option<SocketAddr>,
    /// The address that the list of worlds gives, if not --listen
    #[arg(long, value_name = "HOST:PORT")]
    advertise: Option<String>,
    /// The seed of a new world [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A folder of content [default: the world's own, or for a new one the embedded game]
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,
    /// Keep the world on these rules, so that old clients can play. A world never goes back
    #[arg(long, value_name = "N", default_value_t = Rules::LATEST)]
    rules: Rules,
    /// The name of a new world [default: main]
    #[arg(long, value_name = "NAME")]
    world: Option<String>,
    /// Run this many bots of its own
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=10_000))]
    bots: u32,
    /// Let in players with no password, although not listening on loopback
    #[arg(long)]
    guests: bool,
    /// Refuse joins at this many players
    #[arg(long, value_name = "N", default_value_t = Config::MAX_PLAYERS)]
    max_players: usize,
    /// Remove the oldest segments when the journal passes this size [default: keep all]
    #[arg(long, value_name = "MB")]
    retain_mb: Option<u32>,
    /// Serve /metrics and /health here
    #[arg(long, value_name = "ADDR", value_parser = net_udp::resolve)]
    metrics: Option<SocketAddr>,
    /// Serve the viewer's page and its WebSocket here
    #[arg(long, value_name = "ADDR", value_parser = net_udp::resolve)]
    web: Option<SocketAddr>,
    /// The page, as `viewer/web/build` wrote it
    #[arg(long, value_name = "DIR", default_value = WebConfig::DIR, requires = "web")]
    web_dir: PathBuf,
    /// Let this site's pages connect too, such as https://play.example.com. May be repeated
    #[arg(long, value_name = "URL", requires = "web")]
    web_origin: Vec<Origin>,
    /// Believe the X-Forwarded-For of the reverse proxy at this address. May be repeated
    #[arg(long, value_name = "IP", requires = "web")]
    web_proxy: Vec<IpAddr>,
    /// Keep accounts in this PostgreSQL database [default: SQLite in the data folder]
    #[arg(long, value_name = "URL")]
    store: Option<String>,
    /// Also keep the journal's tail in the store, so that a lost machine loses nothing confirmed
    #[arg(long, requires = "store")]
    mirror: bool,
    /// Follow the world's mirror, and serve when its lease ends. With --mirror, also start a world that has none
    #[arg(long, requires = "store")]
    standby: bool,
    /// How long after this server falls silent another may take its world
    #[arg(long, value_name = "S", default_value_t = Config::LEASE.as_secs(), value_parser = clap::value_parser!(u64).range(1..=600))]
    lease_seconds: u64,
    /// The secret key, made if missing. A standby needs its world's [default: server.key in the data folder]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// Register with this Consul agent
    #[arg(long, value_name = "URL")]
    consul: Option<String>,
    /// Take the world from the process that has it
    #[arg(long)]
    take_over: bool,
    /// Stop cleanly after this long
    #[arg(long, value_name = "S")]
    seconds: Option<u64>,
    /// The least that is logged: error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    pub(crate) log: tracing::Level,
    /// Log as lines of JSON
    #[arg(long)]
    pub(crate) log_json: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    #[command(flatten)]
    Operate(crate::commands::Command),
    #[command(flatten)]
    Transfer(crate::transfer::Command),
    #[command(flatten)]
    Repair(crate::repair::Command),
    /// Exit 0 if a server or a standby is healthy, and otherwise say why not
    Health {
        /// Where it serves metrics
        #[arg(long, value_name = "ADDR", value_parser = net_udp::resolve)]
        metrics: SocketAddr,
    },
}

impl Serve {
    pub(crate) fn into_config(self, data: PathBuf) -> Config {
        let mut config = Config::new(data);
        config.listen = self.listen;
        config.advertise = self.advertise;
        config.seed = self.seed;
        config.content = self.content;
        config.rules = self.rules;
        config.world = self.world;
        config.bots = self.bots;
        config.guests = self.guests;
        config.max_players = self.max_players;
        config.retain_bytes = self.retain_mb.map(|mb| u64::from(mb) * 1_000_000);
        config.metrics = self.metrics;
        config.web = self.web.map(|address| {
            let mut web = WebConfig::new(address);
            (web.dir, web.origins, web.proxies) = (self.web_dir, self.web_origin, self.web_proxy);
            web
        });
        config.store = self.store.map(Secret);
        config.mirror = self.mirror;
        config.standby = self.standby;
        config.lease = Duration::from_secs(self.lease_seconds);
        config.key = self.key;
        config.consul = self.consul;
        config.take_over = self.take_over;
        config.lifetime = self.seconds.map(Duration::from_secs);
        config
    }
}
