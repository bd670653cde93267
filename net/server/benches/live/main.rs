//! The real server, in a process of its own, under real bots on loopback. Each run prints a table.

#[cfg(unix)]
mod mirror;
#[allow(dead_code, reason = "the tests use all of it, and the benchmarks only a part")]
#[path = "../../tests/it/process.rs"]
mod process;
mod talkers;

use std::net::UdpSocket;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{fs, thread};

use clap::{Parser, Subcommand};
use net_bots::SwarmConfig;
use net_proto::MemoryCache;
use net_udp::Remote;
use waystone_core::Rng;
use waystone_core::bot::Profile;

use self::process::{Crowd, Server, until, verify_and_audit};

/// The bots run in this process, and allocate as `net-bots` does.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ANY_PORT: &str = "127.0.0.1:0";
const FIRST_GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../content/examples/first");

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    run: Option<Run>,
    /// How many bots, in steps
    #[arg(long, global = true, value_delimiter = ',', default_value = "100")]
    bots: Vec<u32>,
    /// How long each step is measured
    #[arg(long, global = true, default_value_t = 60)]
    seconds: u64,
    /// How the bots behave
    #[arg(long, global = true, default_value = "play", value_parser = net_bots::profile_parser())]
    profile: Profile,
    /// The bots keep no world
    #[arg(long, global = true)]
    light: bool,
    /// How long they play before the server's CPU is measured
    #[arg(long, global = true, default_value_t = 0)]
    warm_up: u64,
    /// How many more players say all that they may to the whole world
    #[arg(long, global = true, default_value_t = 0)]
    talkers: u32,
    /// Serve the default game, and not the first
    #[arg(long, global = true)]
    default_game: bool,
    /// Another build of net-server, to compare with
    #[arg(long, global = true, default_value = env!("CARGO_BIN_EXE_net-server"))]
    server: PathBuf,
    /// Cargo passes this
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Run {
    /// Tick time, bandwidth and memory
    Load,
    /// Memory and the size of the journal, at each tenth of the run
    Soak,
    /// SIGKILL at random moments
    Kills { times: u32 },
    /// One process after another takes the world over
    Handovers { times: u32 },
    /// On PostgreSQL: the server is killed and its folder deleted, and a standby takes over
    #[cfg(unix)]
    Failovers { times: u32 },
    /// On PostgreSQL: ticks, the wait for a confirmation and the store's size, without and with --mirror
    #[cfg(unix)]
    Mirror,
    /// Junk and half-finished handshakes
    Junk,
}

impl Arguments {
    fn serve(&self, data: &Path, players: u32, listen: &str, flags: &[&str]) -> Server {
        Server::spawn(self.server_command(data, players, listen, flags), data)
    }

    fn server_command(&self, data: &Path, players: u32, listen: &str, flags: &[&str]) -> Command {
        let mut command = Command::new(&self.server);
        command.args(process::command(data, flags).get_args());
        command.args(["--listen", listen, "--max-players", &players.to_string()]);
        if !self.default_game {
            command.args(["--content", FIRST_GAME]);
        }
        command
    }

    fn gather(&self, server: &Server, bots: u32) -> Crowd {
        let mut plan = SwarmConfig::new(server.address, bots);
        (plan.profile, plan.light) = (self.profile, self.light);
        Crowd::gather(&plan)
    }
}

fn main() {
    let arguments = Arguments::parse();
    if let None | Some(Run::Load) = arguments.run {
        println!(
            "| Bots | Ticks/s | Tick p50 | Tick p99 | Shedding | Down, each | Up, each | Dropped | CPU a player and tick | Server CPU | Server memory |"
        );
        println!("|{}", "--:|".repeat(11));
    }
    for &count in &arguments.bots {
        let (folder, time) = (tempfile::tempdir().unwrap(), Duration::from_secs(arguments.seconds));
        let data = folder.path().join("data");
        let start = || {
            let server = arguments.serve(&data, count + arguments.talkers, ANY_PORT, &[]);
            let crowd = arguments.gather(&server, count);
            (server, crowd)
        };
        match arguments.run {
            None | Some(Run::Load) => load(start(), &arguments),
            Some(Run::Soak) => soak(start(), &data, time),
            Some(Run::Kills { times }) => restart(start(), &arguments, &data, times, false),
            Some(Run::Handovers { times }) => restart(start(), &arguments, &data, times, true),
            #[cfg(unix)]
            Some(Run::Failovers { times }) => {
                mirror::failovers(&arguments, folder.path(), count, times)
            }
            #[cfg(unix)]
            Some(Run::Mirror) => mirror::cost(&arguments, folder.path(), count, time),
            Some(Run::Junk) => junk(start(), time),
        }
    }
}

/// A field of the server's status on Linux, in megabytes.
fn megabytes(server: &Server, field: &str) -> f64 {
    let status =
        fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix(field));
    line.and_then(|line| line.split_whitespace().nth(1)?.parse().ok()).unwrap_or(f64::NAN) * 1024e-6
}

/// The processor time that the server has used on Linux, in hundredths of a second.
fn centiseconds(server: &Server) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{}/stat", server.child.id())).unwrap_or_default();
    stat.split(' ').skip(13).take(2).flat_map(str::parse::<f64>).sum()
}

fn load((server, crowd): (Server, Crowd), arguments: &Arguments) {
    thread::sleep(Duration::from_secs(arguments.warm_up));
    let (before, time) = (centiseconds(&server), Duration::from_secs(arguments.seconds));
    match arguments.talkers {
        0 => thread::sleep(time),
        count => talkers::talk(server.address, count, time),
    }
    let (cpu, memory) =
        ((centiseconds(&server) - before) / time.as_secs_f64(), megabytes(&server, "VmHWM"));
    let (bots, summary) = (crowd.leave(), server.interrupt());
    let number = |key: &str| summary[key].as_f64().unwrap();
    let micros = cpu * 1e4 / number("ticks_per_second") / number("players_peak");
    println!(
        "| {} | {:.1} | {:.1} ms | {:.1} ms | {} | {:.1} KB/s | {:.2} KB/s | {} | {micros:.1} µs | {cpu:.0}% | {memory:.0} MB |",
        bots.connected,
        number("ticks_per_second"),
        number("tick_ms_p50"),
        number("tick_ms_p99"),
        number("thrift_peak"),
        bots.down_bytes_per_second / 1e3,
        bots.up_bytes_per_second / 1e3,
        bots.dropped,
    );
    eprintln!("{}", serde_json::json!(bots));
}

fn soak((server, crowd): (Server, Crowd), data: &Path, time: Duration) {
    for tenth in 1..=10 {
        thread::sleep(time / 10);
        let segments = fs::read_dir(data.join("journal")).unwrap();
        let journal: u64 = segments.map(|file| file.unwrap().metadata().unwrap().len()).sum();
        let (after, memory) = (time / 10 * tenth, megabytes(&server, "VmRSS"));
        println!("after {after:?}: {memory:.1} MB, and a journal of {} KB", journal / 1000);
    }
    println!("{}\n{}", crowd.leave(), server.interrupt());
}

fn restart(
    (mut server, crowd): (Server, Crowd),
    arguments: &Arguments,
    data: &Path,
    times: u32,
    hand_over: bool,
) {
    let (mut rng, listen) = (Rng::new(1, 0), server.address.to_string());
    let (mut slowest, players) = (Duration::ZERO, arguments.bots.iter().sum());
    until(|| crowd.playing.load(Relaxed) > 0);
    for _ in 0..times {
        thread::sleep(Duration::from_millis(
            rng.between(if hand_over { 3000 } else { 0 }, 6000).into(),
        ));
        if !hand_over {
            server.child.kill().unwrap();
            server.child.wait().unwrap();
        }
        let began = Instant::now();
        server =
            arguments.serve(data, players, &listen, hand_over.then_some("--take-over").as_slice());
        slowest = slowest.max(began.elapsed());
    }
    thread::sleep(Duration::from_secs(3));
    let (confirmed, bots) = (crowd.confirmed.clone(), crowd.leave());
    let (summary, (hash, confirmations)) = (server.interrupt(), verify_and_audit(data, &confirmed));
    assert_eq!(summary["hash"], hash);
    println!("{times} restarts; the slowest served after {slowest:.0?}");
    println!(
        "{bots}\nthe longest that a bot was out of the game is {:.0} ms",
        bots.longest_pause_ms
    );
    println!(
        "the journal verifies and balances, and has all {confirmations} confirmations of goods"
    );
}

fn junk((server, crowd): (Server, Crowd), time: Duration) {
    let (mut rng, began, mut rounds) = (Rng::new(1, 0), Instant::now(), 0);
    let cache = Arc::new(MemoryCache::default());
    for quarter in 1..=4 {
        while began.elapsed() < time / 4 * quarter {
            // It says hello, proves its address, and is never heard from again.
            let mut stranger = Remote::connect(server.address, None, None, cache.clone()).unwrap();
            stranger.poll();
            let socket = UdpSocket::bind(ANY_PORT).unwrap();
            for _ in 0..100 {
                let mut junk = vec![rng.below(8) as u8, b'W', b'A', b'Y', b'S', 1, 0];
                junk.extend((0..rng.below(1400)).map(|_| rng.bits() as u8));
                socket.send_to(&junk, server.address).unwrap();
            }
            thread::sleep(Duration::from_millis(5));
            stranger.poll();
            rounds += 1;
        }
        println!(
            "after {rounds} handshakes and {rounds}00 junk datagrams: {:.1} MB",
            megabytes(&server, "VmRSS")
        );
    }
    println!("{}\n{}", crowd.leave(), server.interrupt());
}
